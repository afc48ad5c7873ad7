"""Gives each run a private working folder, so that what a killed run leaves reaches no other."""

import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from oddsaudit.config.settings import Settings, locate, make_settings
from oddsaudit.workflow.arguments import Launch
from oddsaudit.workflow.launch import run_snakemake
from oddsaudit.workflow.locks import is_held
from oddsaudit.workflow.plan import Plan

_FOLDER = re.compile(r"run-[0-9a-f]{12}")
_TARGET = "evidence"


@contextmanager
def private_folder(launch: Launch) -> Iterator[Path]:
    """Makes a working folder for one run, and removes it afterwards, with those of dead runs.

    After a failure its logs stay, until the next run.
    """
    parent = launch.folder / "results" / "reruns"
    parent.mkdir(parents=True, exist_ok=True)
    folder = parent / f"run-{uuid.uuid4().hex[:12]}"
    in_use = FileLock(folder / "lock")
    # Other series may work here too, and must not find the new folder before it is locked.
    with FileLock(parent / "lock"):
        for other in parent.iterdir():
            if _FOLDER.fullmatch(other.name) and not _is_in_use(other):
                shutil.rmtree(other, ignore_errors=True)
        folder.mkdir()
        in_use.acquire()
    try:
        yield folder
        shutil.rmtree(folder, ignore_errors=True)
    finally:
        for results in folder.glob("results/*"):
            if results.name != "logs":
                shutil.rmtree(results, ignore_errors=True)
        in_use.release()


def build(launch: Launch, settings: Settings, folder: Path, log_name: str) -> Plan:
    """Has Snakemake solve, simulate, test and audit. It publishes nothing."""
    ended = run_snakemake(launch, settings, folder, log_name, [_TARGET])
    ended.check()
    return ended.plan


def dry_run(launch: Launch, settings: Settings) -> None:
    """Has Snakemake list what a run would do, in a temporary folder.

    `launch` must have the dry-run flag. The user's files are named in full, as the folder is
    another.
    """
    with chdir(launch.folder):
        settings = make_settings(settings.to_json(lambda name: str(locate(name))))
    with TemporaryDirectory() as folder:
        build(launch, settings, Path(folder), "dry-run")


def _is_in_use(folder: Path) -> bool:
    return (folder / "lock").exists() and is_held(folder / "lock")
