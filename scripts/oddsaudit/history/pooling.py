"""Pools evidence over runs, to find a lasting bias that is too small for any one run.

Each test's scores are added up, and the sum is held against a boundary that may be watched for
ever. Second looks leave a run's share of alpha almost unspent, so the pools that begin in that run
divide it. No share is used twice, and so the whole series stays within its alpha.
"""

import math
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from oddsaudit.agreement.family import NOT_REJECTED, SHAPE_TESTS
from oddsaudit.history.drift import moved_quantities
from oddsaudit.history.records import PooledAlarm, Results, Run, TestedRecord
from oddsaudit.history.results import with_case
from oddsaudit.model.rows import KeyRow, TestRow
from oddsaudit.model.tables import make_table
from oddsaudit.stats.batches import BATCH_TESTS
from oddsaudit.stats.comparison import Agreement
from oddsaudit.stats.distributions import Floats
from oddsaudit.stats.precision import SECOND_ALPHA
from oddsaudit.stats.sequential import boundary, reaches

# A run's own false alarms take SECOND_ALPHA of its share, and its tests of independence less.
_LEFT_FOR_POOLS = 1 - 2 * SECOND_ALPHA


class PooledRow(KeyRow):
    """Is a row of pooled.csv: an estimate from the games of all comparable runs."""

    runs: int
    trials: int
    estimate: float
    exact: float | None
    se: float | None
    z: float | None


class PooledTestRow(KeyRow):
    """Is a row of pooled_tests.csv: one test's sum of scores against its boundary."""

    test: str
    since: int
    runs: int
    alpha: float
    score_sum: float
    boundary: float
    verdict: str


class PoolName(NamedTuple):
    """Identifies a pool across runs, by case, metric, seat and whether it tests a shape.

    The test's own name is no part of it, since which test is used depends on the games.
    """

    case: str
    metric: str
    seat: int | None
    of_shape: bool


@dataclass
class Pool:
    """Holds one test of the latest run, with what it found in each comparable run, oldest first.

    A long series has millions of such numbers, so they are kept in arrays.
    """

    name: PoolName
    test: TestRow
    has_open_alarm: bool = False
    games: int = 0
    totals: "array[float]" = field(default_factory=lambda: array("d"))  # games × estimate, by run
    scores: "array[float]" = field(default_factory=lambda: array("d"))
    scored_runs: "array[int]" = field(default_factory=lambda: array("i"))
    alpha: float = 0  # from the share of the run that gave the first score

    @property
    def sums(self) -> Floats:
        return np.cumsum(self.scores)

    @property
    def boundaries(self) -> Floats:
        return boundary(np.arange(1, len(self.scores) + 1), self.alpha)

    @property
    def reach(self) -> float:
        """Returns the sum of scores as a share of its boundary, which it meets at 1."""
        return float(reaches(self.scores, self.alpha)[-1]) if self.scores else 0

    @property
    def is_outside(self) -> bool:
        """Tells whether the sum of scores is now at or past its boundary."""
        return self.reach >= 1

    @property
    def disagrees(self) -> bool:
        """Tells whether the pool is past its boundary, or has an earlier alarm still open."""
        return self.has_open_alarm or self.is_outside

    @property
    def estimate(self) -> PooledRow | None:
        """Returns the estimate from all the pool's games together; None for a distribution."""
        test = self.test
        if test["test"] in SHAPE_TESTS:
            return None
        games = self.games
        mean = math.fsum(self.totals) / games
        se = test["se"] and test["se"] * math.sqrt(test["trials"] / games)
        z = (mean - test["exact"]) / se if se and test["exact"] is not None else None
        return {
            **_key_of(test),
            "runs": len(self.totals),
            "trials": games,
            "estimate": mean,
            "exact": test["exact"],
            "se": se,
            "z": z,
        }

    @property
    def evidence(self) -> PooledTestRow:
        """Returns the pool's row with its sum of scores, its boundary and its verdict."""
        return {
            **_key_of(self.test),
            "test": self.test["test"],
            "since": self.scored_runs[0],
            "runs": len(self.scores),
            "alpha": self.alpha,
            "score_sum": float(self.sums[-1]),
            "boundary": float(self.boundaries[-1]),
            "verdict": Agreement.DISAGREES.value if self.disagrees else NOT_REJECTED,
        }


def alpha_of_pool(alpha_of_run: float, scored_tests: int) -> float:
    """Returns the false-alarm rate of a pool that begins in a run with so many scored tests."""
    return alpha_of_run * _LEFT_FOR_POOLS / scored_tests


def gather_pools(
    tests: Sequence[TestRow],
    latest: Results,
    series: Iterable[tuple[Run, Results]],
    standing: Iterable[PooledAlarm] = (),
) -> list[Pool]:
    """Returns a pool for each of the latest `tests`, filled from the runs in `series`.

    `series` has all finished runs, the latest last. A run is comparable if the same version of a
    kernel played the case, and its scores count if the exact values were the same too. Its verdict
    does not matter, nor does a second look: leaving out what was rejected would flatter the rest.
    Closing an alarm empties its pool.
    """
    alarmed = set(map(_name_of_alarm, standing))
    pools: dict[PoolName, Pool] = {}
    for row in tests:
        if row["test"] not in BATCH_TESTS:
            name = _name(TestedRecord.model_validate(with_case(row)))
            pools[name] = Pool(name, row, name in alarmed)
    for run, results in series:
        for name in pools.keys() & map(_name_of_alarm, run.closed_alarms):
            pools[name] = Pool(name, pools[name].test, name in alarmed)
        same = {case for case, _ in results.kernels.items() & latest.kernels.items()}
        moved = moved_quantities(results.exact, latest.exact)
        scored = sum(test.score is not None for test in results.tests)
        for test in results.tests:
            if test.case in same and test.test not in BATCH_TESTS and _name(test) in pools:
                pool = pools[_name(test)]
                pool.games += test.trials
                pool.totals.append(test.trials * test.estimate)
                if test.score is not None and test.quantity not in moved:
                    pool.alpha = pool.alpha or alpha_of_pool(run.alpha, scored)
                    pool.scores.append(test.score)
                    pool.scored_runs.append(run.run)
    return list(pools.values())


def pooled_tables(pools: Sequence[Pool]) -> dict[str, pd.DataFrame]:
    """Returns the tables `pooled`, of estimates, and `pooled_tests`, of sums of scores."""
    estimates = filter(None, (pool.estimate for pool in pools))
    evidence = (pool.evidence for pool in pools if pool.scores)
    return {
        "pooled": make_table(estimates, PooledRow.__annotations__),
        "pooled_tests": make_table(evidence, PooledTestRow.__annotations__),
    }


def _name(test: TestedRecord) -> PoolName:
    return PoolName(test.case, test.metric, test.seat, test.test in SHAPE_TESTS)


def _name_of_alarm(alarm: PooledAlarm) -> PoolName:
    return PoolName(alarm.case, alarm.metric, alarm.seat, alarm.of_shape)


def _key_of(row: KeyRow) -> KeyRow:
    return {
        "game": row["game"],
        "params": row["params"],
        "metric": row["metric"],
        "seat": row["seat"],
        "level": row["level"],
    }
