"""All that a run's tables depend on, as its record keeps it: config, input files and versions."""

from contextlib import chdir
from pathlib import Path
from typing import Any

from oddsaudit import published
from oddsaudit.base.fingerprint import PACKAGE, files_hash
from oddsaudit.config.settings import Settings, locate, make_settings, name_of, rename_files
from oddsaudit.history.records import Run
from oddsaudit.history.store import INPUTS, History
from oddsaudit.workflow.versions import all_versions


def current_versions() -> dict[str, str]:
    """With a hash of the code, since a checkout changes between releases."""
    sources = [*PACKAGE.rglob("*.py"), *published.FOLDER.glob("*.csv")]
    return {"code": files_hash(sources)} | all_versions()


def kept_config(history: History, settings: Settings, folder: Path) -> dict[str, Any]:
    """The config, naming the history's copies of the user's files. They are found from `folder`."""

    def keep(name: str) -> str:
        path = locate(name)
        return name_of(path) if path.parent == published.FOLDER else history.keep_input(path)

    with chdir(folder):
        config = settings.to_json(keep)
    del config["output"]
    return config


def settings_of(history: History, run: Run) -> Settings:
    """A run and its replays all start from the record, and so from the same data."""
    return make_settings(
        rename_files(run.config, lambda n: str(history.folder / n) if n.startswith(INPUTS) else n)
    )
