"""Clocks and the row type that all benchmarks share."""

import os
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Row:
    what: str
    measured: str  # the raw figures behind the ratio, with units
    ratio: float | None = None
    at_least: float | None = None
    at_most: float | None = None


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu_seconds: float
    megabytes: float


def cpu_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The least of several timings, since noise only ever adds time."""
    timings = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        timings.append(time.process_time() - start)
    return min(timings)


def run_process(command: Sequence[str], folder: Path | None = None) -> Usage:
    """Run a command that must succeed. Memory is its largest process's peak, as Linux counts it."""
    start = time.perf_counter()
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    cpu = usage.ru_utime + usage.ru_stime
    return Usage(time.perf_counter() - start, cpu, usage.ru_maxrss / 1024)
