"""Runs Snakemake, and shows the user its own output, or else a bar and what went wrong."""

import re
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread
from typing import IO, Any

from oddsaudit.base.terminal import say

_SECONDS_TO_STOP_UNASKED, _SECONDS_TO_STOP = 10, 30
_SECONDS_TO_DRAIN = 2  # a job that outlives Snakemake keeps its pipes open
_SECONDS_BETWEEN_LOOKS = 0.2
_STEPS = re.compile(r"^(\d+) of (\d+) steps", re.MULTILINE)
# An error's cause may stand in the lines below it, as it does under "WorkflowError:".
_ERROR = re.compile(r"^(?:error: .*|\w*(?:Error|Exception)\b.*(?:\n\S.*)?)", re.MULTILINE)
_OWN_ERROR = re.compile(r"^error: .*", re.MULTILINE)
_MOST_ERRORS = 10


def run_aloud(command: Sequence[str]) -> int:
    """Runs Snakemake with its output shown, and returns its exit status.

    Output for a pipe passes through this process: if the pipe closed, jobs would die of it.
    """
    streams = sys.stdout, sys.stderr
    out, err = (None if stream.isatty() else subprocess.PIPE for stream in streams)
    relays = []
    try:
        with _running(command, out, err) as snakemake:
            for ends in zip((snakemake.stdout, snakemake.stderr), streams, strict=True):
                if ends[0]:
                    relays.append(Thread(target=_relay, args=ends, daemon=True))
                    relays[-1].start()
            return snakemake.wait()
    finally:
        for relay in filter(Thread.is_alive, relays):
            relay.join(_SECONDS_TO_DRAIN)


def run_logged(command: Sequence[str], log: Path) -> int:
    """Runs Snakemake with its output in `log`, and returns its exit status.

    A terminal gets a bar of the jobs, which vanishes when they are done.
    """
    log.parent.mkdir(parents=True, exist_ok=True)
    log.unlink(missing_ok=True)  # a killed build's Snakemake may still be writing to it
    with (
        log.open("wb") as written,
        log.open(errors="replace") as growing,
        _running(command, written, written) as snakemake,
        _bar() as show,
    ):
        while True:
            with suppress(subprocess.TimeoutExpired):
                return snakemake.wait(_SECONDS_BETWEEN_LOOKS)
            for done, total in _STEPS.findall(growing.read()):
                show(int(done), int(total))


def tell_causes(log: Path) -> None:
    """Prints the errors in Snakemake's log: our jobs' own if there are any, else all others."""
    text = log.read_text(errors="replace")
    errors = _OWN_ERROR.findall(text) or _ERROR.findall(text)
    for error in list(dict.fromkeys(errors))[:_MOST_ERRORS]:
        say(error.replace("\n", " "))


@contextmanager
def _running(command: Sequence[str], out: Any, err: Any) -> Iterator[subprocess.Popen[str]]:
    """Starts Snakemake, and ends it with the block. After Ctrl-C it gets time to stop its jobs."""
    snakemake = subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=out, stderr=err, text=True, errors="replace"
    )
    try:
        yield snakemake
    except KeyboardInterrupt:
        # Ctrl-C has reached it too, and a second signal would break into its tidying up.
        with suppress(subprocess.TimeoutExpired):
            snakemake.wait(_SECONDS_TO_STOP_UNASKED)
        snakemake.send_signal(signal.SIGINT)  # on which it cancels a cluster's jobs
        with suppress(subprocess.TimeoutExpired):
            snakemake.wait(_SECONDS_TO_STOP)
        raise
    finally:
        snakemake.kill()
        snakemake.wait()


@contextmanager
def _bar() -> Iterator[Callable[[int, int], None]]:
    """Shows a progress bar on a terminal, and yields the function that moves it."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = "Building", BarColumn(), MofNCompleteColumn(), "jobs", TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        jobs = bar.add_task("", total=None)
        yield lambda done, total: bar.update(jobs, completed=done, total=total)


def _relay(source: IO[str], target: Any) -> None:
    """Copies lines from `source` to `target`, and reads on even if the target is closed."""
    with source:
        for line in source:
            with suppress(OSError):
                target.write(line)
