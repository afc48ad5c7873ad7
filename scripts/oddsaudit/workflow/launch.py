"""Starts Snakemake on settings that are already checked, and waits for it."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import chdir, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import IO, Any

import yaml

from oddsaudit.base.errors import RunError
from oddsaudit.base.files import digest, is_writable, write_atomically
from oddsaudit.base.terminal import Status
from oddsaudit.config.settings import Settings
from oddsaudit.workflow.arguments import Launch
from oddsaudit.workflow.bundles import failures, is_published
from oddsaudit.workflow.plan import Plan

_SECONDS_TO_STOP = 30
_SECONDS_TO_DRAIN = 2  # a job that outlives Snakemake keeps its pipes open


def build_report(launch: Launch) -> Status:
    plan = Plan(launch.settings())
    if run_snakemake(launch, plan.settings, launch.folder) == 0:
        return Status.FINE
    # A finding only if the build got as far as publishing a report that shows a failure.
    with chdir(launch.folder):
        bundles = (Path(task.output) for task in plan.bundles)
        if any(is_published(b, plan.settings.output) and failures(b) for b in bundles):
            return Status.FINDING
    check_room(launch.folder)
    return Status.COULD_NOT_RUN


def run_snakemake(
    launch: Launch,
    settings: Settings,
    folder: Path,
    targets: Sequence[str] = (),
    log: IO[bytes] | None = None,
) -> int:
    """Snakemake gets one plain file in place of the user's config, which it might misread."""
    # Every key is stated, so that none comes from the default config.
    config = yaml.safe_dump({"trials": None, **settings.to_json()}, default_flow_style=None)
    words = launch.arguments
    end = words.index("--") if "--" in words else len(words)
    targets = [*words[end + 1 :], *targets]
    ending = ["--", *targets] if targets else []
    with TemporaryDirectory() as scratch:
        # A cluster's nodes read the file too, so it lies in the working folder.
        place = Path(scratch) if launch.options.dryrun else folder / "results" / "settings"
        write_atomically(file := place / f"{digest(config)[:12]}.yaml", config)
        _move_unwritable_caches(launch.folder / "results" / "cache")
        # These come last, and so replace the user's.
        own = "--nolock", "--directory", str(folder), "--configfile", str(file), "--config"
        snakemake = sys.executable, "-P", "-m", "snakemake"
        return _wait_for([*snakemake, *words[:end], *own, *ending], log)


def check_room(folder: Path) -> None:
    """After a failure: on a full disk, no log could take the cause."""
    disk = os.statvfs(folder)
    if disk.f_blocks and disk.f_bavail * disk.f_frsize < 2**20:
        raise RunError(f"{folder}: No space left on device")


def _move_unwritable_caches(spare: Path) -> None:
    """Snakemake cannot start without its cache, and a service's home is often read-only."""
    caches = Path(os.getenv("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111
    if not is_writable(caches / "snakemake" / "snakemake" / "source-cache"):
        os.environ["XDG_CACHE_HOME"] = str(spare)
        os.environ.setdefault("MPLCONFIGDIR", str(spare / "matplotlib"))


def _wait_for(command: Sequence[str], log: IO[bytes] | None) -> int:
    """Output for a pipe passes through this process: if the pipe closed, jobs would die of it."""
    streams = sys.stdout, sys.stderr
    out, err = (log or (None if stream.isatty() else subprocess.PIPE) for stream in streams)
    snakemake = subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=out, stderr=err, text=True, errors="replace"
    )
    pipes = zip((snakemake.stdout, snakemake.stderr), streams, strict=True)
    relays = [Thread(target=_relay, args=ends, daemon=True) for ends in pipes if ends[0]]
    try:
        for relay in relays:
            relay.start()
        return snakemake.wait()
    except KeyboardInterrupt:
        snakemake.send_signal(signal.SIGINT)  # on which it cancels a cluster's jobs
        with suppress(subprocess.TimeoutExpired):
            snakemake.wait(_SECONDS_TO_STOP)
        raise
    finally:
        snakemake.kill()
        snakemake.wait()
        for relay in filter(Thread.is_alive, relays):
            relay.join(_SECONDS_TO_DRAIN)


def _relay(source: IO[str], target: Any) -> None:
    with source:
        for line in source:
            with suppress(OSError):
                target.write(line)
