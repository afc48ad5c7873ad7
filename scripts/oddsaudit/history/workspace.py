"""A private working folder for each run. What a killed run leaves there can reach no other run."""

import re
import shutil
import signal
import subprocess
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager, suppress
from pathlib import Path

import yaml
from filelock import FileLock

from oddsaudit.base.errors import RunError
from oddsaudit.config.settings import Settings, locate, make_settings
from oddsaudit.workflow.launch import Launch
from oddsaudit.workflow.locks import is_held
from oddsaudit.workflow.plan import Plan

_FOLDER = re.compile(r"run-[0-9a-f]{12}")
_SECONDS_TO_STOP = 30


@contextmanager
def private_folder(launch: Launch) -> Iterator[Path]:
    """Removes those of dead runs first. After a failure its logs stay, until the next run."""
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


def output_of(launch: Launch) -> Path:
    return launch.folder / launch.settings.output


def build(launch: Launch, settings: Settings, folder: Path) -> Plan:
    """Has Snakemake solve, simulate, test and audit. It publishes nothing."""
    plan, config_file = Plan(settings), folder / "config.yaml"
    config_file.write_text(_complete(settings.to_json()), encoding="utf-8")
    # These come last, and so replace the user's, whose content is in the file.
    private = "--directory", str(folder), "--configfile", str(config_file), "--config"
    if status := _run([*launch.command, *private, "--", plan.test.output, plan.audit.output]):
        ending = f"was killed by signal {-status}" if status < 0 else "failed"
        raise RunError(f"Snakemake {ending}; its logs are in {folder} until the next rerun")
    return plan


def dry_run(launch: Launch, settings: Settings) -> None:
    """`launch` has the flag. The user's files are named in full, as the folder is another."""
    with chdir(launch.folder):
        config = settings.to_json(lambda name: str(locate(name)))
    with private_folder(launch) as folder:
        build(launch, make_settings(config), folder)


def _complete(config: Mapping[str, object]) -> str:
    """Every key is stated, so that none comes from the default config."""
    return yaml.safe_dump({"trials": None, **config}, default_flow_style=None, sort_keys=False)


def _is_in_use(folder: Path) -> bool:
    return (folder / "lock").exists() and is_held(folder / "lock")


def _run(command: Sequence[str]) -> int:
    with subprocess.Popen(command, stdin=subprocess.DEVNULL) as snakemake:
        try:
            return snakemake.wait()
        except KeyboardInterrupt:
            snakemake.send_signal(signal.SIGINT)  # on which it cancels a cluster's jobs
            with suppress(subprocess.TimeoutExpired):
                snakemake.wait(_SECONDS_TO_STOP)
            raise
        finally:
            snakemake.kill()
