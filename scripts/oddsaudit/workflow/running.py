"""Runs one job from its command line. Each job imports only what it needs."""

import importlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from oddsaudit.base.errors import RunError
from oddsaudit.base.files import DamagedFileError
from oddsaudit.base.fingerprint import files_hash


def run_job(job: str, settings_file: str, output: str, *words: str) -> None:
    """Makes the job's output, or else those of its parts that no earlier job has made."""
    given = json.loads(Path(settings_file).read_bytes())
    if not given["parts"]:
        _make(Path(output), job, given, given["settings"] | _inputs_in(words))
    for part, settings in given["parts"].items():
        if not Path(part).exists():
            _make(Path(part), job, given, settings)


def _inputs_in(words: tuple[str, ...]) -> dict[str, list[Path]]:
    """Reads words of the form --NAME FILE..., and returns the files by name."""
    inputs: dict[str, list[Path]] = {}
    for word in words:
        if word.startswith("--"):
            files = inputs.setdefault(word.removeprefix("--"), [])
        else:
            files.append(Path(word))
    return inputs


def _make(output: Path, job: str, given: Mapping[str, Any], arguments: Mapping[str, Any]) -> None:
    """Calls the job's `run`. `given` is the content of its settings file."""
    try:
        for path in given["rules"]:
            from oddsaudit.model.registry import open_game  # slow to import, for publishing

            open_game(path)
        importlib.import_module(f"oddsaudit.workflow.jobs.{job}").run(output, **arguments)
    except DamagedFileError as error:
        error.path.unlink(missing_ok=True)
        raise RunError(f"{error}. It is removed, and the next build makes it again.") from None
    finally:
        _confirm(given["sources"], output)


def _confirm(sources: dict[str, list[str]], output: Path) -> None:
    """Removes the output if the code or the user's files no longer have the hashes in its name.

    This is checked after the work, since a job loads the modules of a game as it goes.
    """
    if any(files_hash(map(Path, files)) != planned for planned, files in sources.items()):
        output.unlink(missing_ok=True)
        raise RunError("the code or an input file changed during the build; start it again")
