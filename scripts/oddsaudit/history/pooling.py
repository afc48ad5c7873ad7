"""Estimates pooled over runs. They describe a series, and test nothing: it has no fixed end."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain

import pandas as pd

from oddsaudit.agreement.family import SHAPE_TESTS
from oddsaudit.history.records import Results
from oddsaudit.history.results import identity_of
from oddsaudit.model.rows import KeyRow, TestRow
from oddsaudit.model.tables import make_table


class PooledRow(KeyRow):
    runs: int
    trials: int
    estimate: float
    exact: float | None
    se: float | None
    z: float | None


def pooled_table(
    tests: Sequence[TestRow], results: Results, earlier: Iterable[Results]
) -> pd.DataFrame:
    """A row for each probability and mean of this run's `tests`.

    An earlier run is comparable if the same simulator code played the same case. Its verdict does
    not count, since leaving out the runs that disagree would flatter the rest.
    """
    samples = defaultdict(list)
    for run in chain([results], earlier):
        same = {
            game for game, code in run.simulators.items() if results.simulators.get(game) == code
        }
        for test in run.tests:
            if test.test not in SHAPE_TESTS and test.case.split()[0] in same:
                samples[test.case, test.metric, test.seat].append((test.trials, test.estimate))
    pooled = (
        _pool(row, samples[identity_of(row["game"], row["params"]), row["metric"], row["seat"]])
        for row in tests
        if row["test"] not in SHAPE_TESTS
    )
    return make_table(pooled, PooledRow.__annotations__)


def _pool(test: TestRow, samples: Sequence[tuple[int, float]]) -> dict[str, object]:
    games = sum(trials for trials, _ in samples)
    estimate = math.fsum(trials * mean for trials, mean in samples) / games
    se = test["se"] and test["se"] * math.sqrt(test["trials"] / games)
    z = (estimate - test["exact"]) / se if se and test["exact"] is not None else None
    return {**test, "runs": len(samples), "trials": games, "estimate": estimate, "se": se, "z": z}
