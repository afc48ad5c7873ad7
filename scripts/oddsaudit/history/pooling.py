"""Estimates pooled over runs. They describe a series, and test nothing: it has no fixed end."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain

import pandas as pd

from oddsaudit.agreement.family import SHAPE_TESTS
from oddsaudit.history.records import Results
from oddsaudit.history.results import with_case
from oddsaudit.model.tables import KEY_COLUMNS, make_table
from oddsaudit.report.findings import Row

COLUMNS = (*KEY_COLUMNS, "runs", "trials", "estimate", "exact", "se", "z")


def pooled_table(
    tests: Sequence[Row], results: Results, earlier: Iterable[Results]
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
    rows = (with_case(row) for row in tests if row["test"] not in SHAPE_TESTS)
    pooled = (_pool(row, samples[row["case"], row["metric"], row["seat"]]) for row in rows)
    return make_table(pooled, COLUMNS)


def _pool(test: Row, samples: Sequence[tuple[int, float]]) -> Row:
    games = sum(trials for trials, _ in samples)
    estimate = math.fsum(trials * mean for trials, mean in samples) / games
    se = test["se"] and test["se"] * math.sqrt(test["trials"] / games)
    z = (estimate - test["exact"]) / se if se and test["exact"] is not None else None
    return test | {"runs": len(samples), "trials": games, "estimate": estimate, "se": se, "z": z}
