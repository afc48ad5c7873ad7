"""Runs one job from its command line. Each job imports only what it needs."""

import importlib
import json
from pathlib import Path

from oddsaudit.base.errors import RunError
from oddsaudit.base.files import DamagedFileError
from oddsaudit.base.fingerprint import files_hash
from oddsaudit.model.registry import open_game


def run_job(job: str, settings_file: str, output: str, *words: str) -> None:
    given = json.loads(Path(settings_file).read_bytes())
    inputs: dict[str, list[Path]] = {}
    for word in words:
        if word.startswith("--"):
            files = inputs.setdefault(word.removeprefix("--"), [])
        else:
            files.append(Path(word))
    try:
        for path in given["rules"]:
            open_game(path)
        module = importlib.import_module(f"oddsaudit.workflow.jobs.{job}")
        module.run(Path(output), **given["settings"], **inputs)
    except DamagedFileError as error:
        error.path.unlink(missing_ok=True)
        raise RunError(f"{error}. It is removed, and the next build makes it again.") from None
    finally:
        _confirm(given["sources"], Path(output))


def _confirm(sources: dict[str, list[str]], output: Path) -> None:
    """The output is named by these hashes. Checked last, since a job loads parts as it goes."""
    if any(files_hash(map(Path, files)) != planned for planned, files in sources.items()):
        output.unlink(missing_ok=True)
        raise RunError("the code or an input file changed during the build; start it again")
