"""Evidence pooled over runs, which finds a lasting bias that is too small for any one run.

Each test's scores are added up, and the sum is held against a boundary that may be watched for
ever. Second looks leave a run's share of alpha almost unspent, so the pools that begin in that run
divide it. No share is used twice, and so the whole series stays within its alpha.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from oddsaudit.agreement.family import NOT_REJECTED, SHAPE_TESTS
from oddsaudit.history.drift import has_moved
from oddsaudit.history.records import Results, Run, Tested
from oddsaudit.history.results import exact_key, with_case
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
    runs: int
    trials: int
    estimate: float
    exact: float | None
    se: float | None
    z: float | None


class PooledTestRow(KeyRow):
    test: str
    since: int
    runs: int
    alpha: float
    score_sum: float
    boundary: float
    verdict: str


class Score(NamedTuple):
    run: int
    value: float
    alpha: float  # what a pool gets if it begins with this score


@dataclass
class Pool:
    """One test of the latest run, with what it found in each comparable run, oldest first."""

    test: TestRow
    samples: list[Tested] = field(default_factory=list)
    scores: list[Score] = field(default_factory=list)

    @property
    def sums(self) -> Floats:
        return np.cumsum([score.value for score in self.scores])

    @property
    def boundaries(self) -> Floats:
        return boundary(np.arange(1, len(self.scores) + 1), self.scores[0].alpha)

    @property
    def reaches(self) -> Floats:
        """After each run, how far the sum had gone towards the boundary. 1 or more is an alarm."""
        return reaches([score.value for score in self.scores], self.scores[0].alpha)

    @property
    def disagrees(self) -> bool:
        return bool(self.scores and self.reaches[-1] >= 1)

    @property
    def estimate(self) -> PooledRow | None:
        """Of all the games together; None for a distribution."""
        test = self.test
        if test["test"] in SHAPE_TESTS:
            return None
        games = sum(sample.trials for sample in self.samples)
        mean = math.fsum(sample.trials * sample.estimate for sample in self.samples) / games
        se = test["se"] and test["se"] * math.sqrt(test["trials"] / games)
        z = (mean - test["exact"]) / se if se and test["exact"] is not None else None
        return {
            **_key_of(test),
            "runs": len(self.samples),
            "trials": games,
            "estimate": mean,
            "exact": test["exact"],
            "se": se,
            "z": z,
        }

    @property
    def evidence(self) -> PooledTestRow:
        return {
            **_key_of(self.test),
            "test": self.test["test"],
            "since": self.scores[0].run,
            "runs": len(self.scores),
            "alpha": self.scores[0].alpha,
            "score_sum": float(self.sums[-1]),
            "boundary": float(self.boundaries[-1]),
            "verdict": Agreement.DISAGREES.value if self.disagrees else NOT_REJECTED,
        }


def alpha_of_pool(alpha_of_run: float, scored_tests: int) -> float:
    return alpha_of_run * _LEFT_FOR_POOLS / scored_tests


def gather_pools(
    tests: Sequence[TestRow], latest: Results, series: Iterable[tuple[Run, Results]]
) -> list[Pool]:
    """A pool for each of the latest `tests`. `series` has all finished runs, the latest last.

    A run is comparable if the same simulator code played the same case, and its scores count if
    the exact values were the same too. Its verdict does not matter, nor does a second look:
    leaving out what was rejected would flatter the rest.
    """
    against_exact = (row for row in tests if row["test"] not in BATCH_TESTS)
    pools = {_name(Tested.model_validate(with_case(row))): Pool(row) for row in against_exact}
    exact = {exact_key(value): value for value in latest.exact}
    for run, results in series:
        same = {game for game, code in results.simulators.items() & latest.simulators.items()}
        moved = {
            (old.case, old.metric, old.seat)
            for old in results.exact
            if has_moved(old, exact.get(exact_key(old), old))
        }
        scored = sum(test.score is not None for test in results.tests)
        for test in results.tests:
            pool = pools.get(_name(test))
            if pool and pool.test["game"] in same:
                pool.samples.append(test)
                if test.score is not None and (test.case, test.metric, test.seat) not in moved:
                    pool.scores.append(Score(run.run, test.score, alpha_of_pool(run.alpha, scored)))
    return list(pools.values())


def pooled_tables(pools: Sequence[Pool]) -> dict[str, pd.DataFrame]:
    estimates = filter(None, (pool.estimate for pool in pools))
    evidence = (pool.evidence for pool in pools if pool.scores)
    return {
        "pooled": make_table(estimates, PooledRow.__annotations__),
        "pooled_tests": make_table(evidence, PooledTestRow.__annotations__),
    }


def _name(test: Tested) -> tuple[object, ...]:
    """Which test is used depends on the games, so only its kind is part of a pool's name."""
    return test.case, test.metric, test.seat, test.test in SHAPE_TESTS, test.test in BATCH_TESTS


def _key_of(row: KeyRow) -> KeyRow:
    return {
        "game": row["game"],
        "params": row["params"],
        "metric": row["metric"],
        "seat": row["seat"],
        "level": row["level"],
    }
