"""All that a run's tables depend on, as its record keeps it: config, input files and versions."""

from contextlib import chdir
from pathlib import Path
from typing import Any

from oddsaudit import published
from oddsaudit.base.fingerprint import PACKAGE, files_hash
from oddsaudit.config.settings import Settings, locate, make_settings, name_of
from oddsaudit.history.records import Run
from oddsaudit.history.store import INPUTS, History
from oddsaudit.workflow.versions import all_versions

_FILE_KEYS = ("claims", "tops")


def current_versions() -> dict[str, str]:
    """With a hash of the code, since a checkout changes between releases."""
    sources = [*PACKAGE.rglob("*.py"), *published.FOLDER.glob("*.csv")]
    return {"code": files_hash(sources)} | all_versions()


def kept_config(history: History, settings: Settings, folder: Path) -> dict[str, Any]:
    """The config, naming the history's copies of the user's files. They are found from `folder`."""
    config = settings.to_json()
    del config["output"]
    with chdir(folder):
        for key in _FILE_KEYS:
            config[key] = [
                name_of(path) if path.parent == published.FOLDER else history.keep_input(path)
                for path in map(locate, config[key])
            ]
    return config


def settings_of(history: History, run: Run) -> Settings:
    """A run and its replays all start from the record, and so from the same data."""
    files = {
        key: [str(history.folder / n) if n.startswith(INPUTS) else n for n in run.config[key]]
        for key in _FILE_KEYS
    }
    return make_settings(run.config | files)
