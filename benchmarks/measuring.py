"""Clocks and the row type that all benchmarks share."""

import importlib
import math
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

    @property
    def is_missed(self) -> bool:
        low, high = self.at_least or 0, self.at_most or math.inf
        return self.ratio is not None and not low <= self.ratio <= high

    def as_markdown(self) -> str:
        ratio = "" if self.ratio is None else f"{self.ratio:,.{0 if self.ratio >= 20 else 2}f}"
        bounds = [f"{sign} {x:g}" for sign, x in (("≥", self.at_least), ("≤", self.at_most)) if x]
        target = " ".join(bounds + ["MISSED"] * self.is_missed)
        return f"| {self.what} | {self.measured} | {ratio} | {target} |"


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu_seconds: float
    megabytes: float


def rows_of(part: str) -> list[Row]:
    return list(importlib.import_module(f"benchmarks.{part}").measure())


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
