"""The memory that pooling takes late in a long series: run 521, with 4,500 tests in each run."""

import sys
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

import numpy as np

from benchmarks.measuring import Row, run_process
from oddsaudit.history.chapter import history_chapter
from oddsaudit.history.pooling import gather_pools, pooled_tables
from oddsaudit.history.records import ExactRecord, Results, Run, RunStatus, TestedRecord, now
from oddsaudit.history.store import History
from oddsaudit.model.rows import TestRow

RUNS, CASES, SEATS = 521, 450, 10
_CASES = [f"dreidel ante={ante} players={SEATS}" for ante in range(2, 2 + CASES)]


def measure() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        _write_series(History(Path(folder)))
        usage = run_process([sys.executable, "-m", "benchmarks.pools", folder])
    yield Row(
        f"Pooling {RUNS} runs of {CASES * SEATS:,} tests: peak memory, against 600 MB",
        f"{usage.megabytes:.0f} MB, in {usage.cpu_seconds:.0f} s",
        usage.megabytes / 600,
        at_most=1,
    )


def _write_series(history: History) -> None:
    """Every run has the same results, which costs pooling no less."""
    scores = iter(np.random.default_rng(1).normal(0, 0.01, CASES * SEATS).tolist())
    about = [{"case": c, "metric": "winnings", "seat": s + 1} for c in _CASES for s in range(SEATS)]
    found = {"test": "z", "trials": 10**6, "estimate": 1.0, "p": 0.5, "verdict": "agrees"}
    results = Results(
        simulators={},
        kernels=dict.fromkeys(_CASES, "fair_top 1"),
        tallies={},
        exact=tuple(
            ExactRecord.model_validate(each | {"part": "mean", "value": 1}) for each in about
        ),
        tests=tuple(
            TestedRecord.model_validate(a | found | {"score": next(scores)}) for a in about
        ),
        claims=(),
        statements=(),
    )
    history.start(Fraction(1, 100))
    for number in range(1, RUNS + 1):
        share = 0.01 / (number * (number + 1))
        run = Run(run=number, status=RunStatus.AGREES, alpha=share, started=now())
        with history.recording(run, results):
            pass


def _pool(history: History) -> None:
    """What a rerun does with its history: the pools, their tables and their chapter."""
    runs = history.runs()
    latest = next(history.results(runs[-1:]))
    cells = {"game": "dreidel", "level": None, "exact": 1.0, "se": 0.001}
    rows = [dict(test) | cells | {"params": test.case.partition(" ")[2]} for test in latest.tests]
    pools = gather_pools(cast(list[TestRow], rows), latest, history.with_results(runs))
    pooled_tables(pools)
    history_chapter(runs, pools, Fraction(1, 100))


if __name__ == "__main__":
    _pool(History(Path(sys.argv[1])))
