"""Time and peak memory of one simulation job, start-up included, as its games grow."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir

from benchmarks.measuring import Row, Usage, run_process
from oddsaudit.model.registry import parse_identity
from oddsaudit.simulation.blocks import Experiment
from oddsaudit.workflow.tasks import Task

_JOBS = {"old_maid cards=51": 10**7, "dreidel players=4": 10**8}
_MOST_MEGABYTES = 300


def measure() -> Iterator[Row]:
    for name, games in _JOBS.items():
        _job(name, 1)  # compiles
        usages = [_job(name, times * games) for times in (1, 10, 100)]
        what = f"`{name}`, one job of 1, 10 and 100 times {games:,} games"
        seconds = ", ".join(f"{usage.cpu_seconds:.1f}" for usage in usages)
        yield Row(f"{what}: time", f"{seconds} s", usages[-1].cpu_seconds / usages[0].cpu_seconds)
        megabytes = [usage.megabytes for usage in usages]
        yield Row(
            f"{what}: peak memory, over {_MOST_MEGABYTES} MB",
            f"{', '.join(f'{peak:.0f}' for peak in megabytes)} MB",
            max(megabytes) / _MOST_MEGABYTES,
            at_most=1,
        )


def _job(name: str, games: int) -> Usage:
    blocks = [0, len(Experiment(parse_identity(name), games).blocks)]
    settings = {"case": name, "trials": games, "streams": [1, 0, 0], "blocks": blocks}
    task = Task("simulate", "shard.json", settings, {})
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        task.write_settings()
        return run_process([sys.executable, "-m", "oddsaudit.workflow.jobs", *task.arguments])
