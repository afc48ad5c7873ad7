"""Records and restores all that a run's tables depend on: config, input files and versions."""

import subprocess
from collections import defaultdict
from collections.abc import Mapping
from contextlib import chdir, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from oddsaudit import published
from oddsaudit.base.errors import Problems
from oddsaudit.base.fingerprint import PACKAGE, files_hash
from oddsaudit.base.location import DEFAULT_CONFIG, ROOT
from oddsaudit.base.terminal import say
from oddsaudit.config.loading import read_config, read_overrides
from oddsaudit.config.settings import Config, Settings, locate, make_settings, name_of, rename_files
from oddsaudit.history.records import Run
from oddsaudit.history.store import INPUTS, History
from oddsaudit.workflow.arguments import Launch, Sources
from oddsaudit.workflow.pins import pinned_environment
from oddsaudit.workflow.versions import all_versions


def current_versions() -> dict[str, str]:
    """Returns the versions in use, with a hash of our code, which changes between releases."""
    sources = [*PACKAGE.rglob("*.py"), *published.FOLDER.glob("*.csv")]
    return {"code": files_hash(sources)} | all_versions()


def keep_conditions(history: History, settings: Settings, launch: Launch) -> dict[str, Any]:
    """Copies a run's input files and library pins into the history.

    Returns the fields of the run's record that describe its conditions, and name those copies.
    """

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
    """Returns a run's settings from its record, with the history's copies as its files.

    A run and its replays all start from these, and so from the same data.
    """
    return make_settings(_recorded_config(history, run))


def continued_sources(history: History, launch: Launch) -> Sources:
    """Returns the last run's config files and overrides, with any new overrides on top.

    What is gone of them, or of the files that they name, is taken from the last run's record.
    """
    last = next((run for run in reversed(history.runs()) if run.config), None)
    if last is None:
        return launch.sources
    files = None if last.configfiles is None else tuple(map(Path, last.configfiles))
    sources = Sources(files, last.overrides).with_overrides(launch.sources.overrides)
    recorded, problems = _recorded_config(history, last), Problems()
    config = read_config(DEFAULT_CONFIG, problems)
    if gone := [str(file) for file in files or () if not file.exists()]:
        say(f"warning: {gone[0]} is gone, so this run has the config recorded for run {last.run}")
    if gone or files is None:
        config |= {"trials": None} | recorded | {"run": 0}
    else:
        for file in files:
            config |= read_config(file, problems)
    config |= read_overrides(sources.overrides, problems)
    problems.raise_any()
    launch.folder.mkdir(parents=True, exist_ok=True)
    with chdir(launch.folder):
        return replace(sources, kept=_with_copies(config, recorded))


def _with_copies(config: dict[str, Any], recorded: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the config with the history's copy, of the same name, for each file that is gone."""
    copies = defaultdict(list)

    @cache
    def note(copy: str) -> str:
        copies[Path(copy).name].append(copy)
        return copy

    @cache  # several entries may name one rules file
    def find(name: str) -> str:
        namesakes = copies[Path(name).name]
        copy = namesakes.pop(0) if namesakes else name
        if copy == name or locate(name).exists():
            return name
        say(f"warning: {name} is gone, so this run reads the history's copy")
        return copy

    rename_files(recorded, note)
    try:
        return rename_files(_complete(config), find)
    except ValueError:  # checking the settings will name every fault
        return config


def _complete(config: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the config with `claims`, `tops` and `logs` all there and all lists."""
    lists = {key: config[key] for key in ("claims", "tops", "logs") if key in config}
    checked = Config.model_validate(lists)
    return {**config, "claims": checked.claims, "tops": checked.tops, "logs": checked.logs}


def _recorded_config(history: History, run: Run) -> dict[str, Any]:
    """Returns a run's recorded config, with full paths to the history's copies of its files."""

    def in_history(name: str) -> str:
        return str(history.folder / name) if name.startswith(INPUTS) else name

    return rename_files(_complete(run.config), in_history)


def _commit() -> str | None:
    """Returns the git commit of this checkout, marked if any file differs; None outside one."""
    command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    if (ROOT / ".git").exists():
        with suppress(OSError, subprocess.SubprocessError):
            answer = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
            return answer.stdout.strip()
    return None
