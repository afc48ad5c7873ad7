"""All that a run's tables depend on, as its record keeps it: config, input files and versions."""

import subprocess
from contextlib import chdir, suppress
from pathlib import Path
from typing import Any

from oddsaudit import published
from oddsaudit.base.fingerprint import PACKAGE, files_hash
from oddsaudit.base.location import ROOT
from oddsaudit.base.terminal import say
from oddsaudit.config.settings import Settings, locate, make_settings, name_of, rename_files
from oddsaudit.history.records import Run
from oddsaudit.history.store import INPUTS, History
from oddsaudit.workflow.arguments import Launch, Sources
from oddsaudit.workflow.pins import pinned_environment
from oddsaudit.workflow.versions import all_versions


def current_versions() -> dict[str, str]:
    """With a hash of the code, since a checkout changes between releases."""
    sources = [*PACKAGE.rglob("*.py"), *published.FOLDER.glob("*.csv")]
    return {"code": files_hash(sources)} | all_versions()


def keep_conditions(history: History, settings: Settings, launch: Launch) -> dict[str, Any]:
    """Fields for a record. They name the history's copies of the user's files and the pins."""

    def keep(name: str) -> str:
        path = locate(name)
        if path.parent == published.FOLDER:
            return name_of(path)
        return history.keep_input(path.name, path.read_bytes())

    with chdir(launch.folder):
        config = settings.to_json(keep)
    del config["output"]
    files = launch.sources.files
    return {
        "config": config,
        "configfiles": files and tuple(map(str, files)),
        "overrides": launch.sources.overrides,
        "environment": history.keep_input("environment.lock.yml", pinned_environment().encode()),
        "commit": _commit(),
    }


def settings_of(history: History, run: Run) -> Settings:
    """A run and its replays all start from the record, and so from the same data."""
    return make_settings(_recorded_config(history, run))


def last_sources(history: History) -> Sources:
    """The config files and overrides of the last run; if the files are gone, what they held."""
    last = next((run for run in reversed(history.runs()) if run.config), None)
    if last is None:
        return Sources(files=())
    files = None if last.configfiles is None else tuple(map(Path, last.configfiles))
    gone = [str(file) for file in files or () if not file.exists()]
    if files is not None and not gone:
        return Sources(files, last.overrides)
    if gone:
        say(f"warning: {gone[0]} is gone, so this run has the config recorded for run {last.run}")
    kept = {"trials": None} | _recorded_config(history, last) | {"run": 0}
    return Sources(files, last.overrides, kept)


def _recorded_config(history: History, run: Run) -> dict[str, Any]:
    return rename_files(
        run.config, lambda name: str(history.folder / name) if name.startswith(INPUTS) else name
    )


def _commit() -> str | None:
    """Of a checkout, marked if any file differs from it."""
    command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    if (ROOT / ".git").exists():
        with suppress(OSError, subprocess.SubprocessError):
            answer = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
            return answer.stdout.strip()
    return None
