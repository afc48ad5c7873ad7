"""The reference values come from a separate solver, to 12 digits."""

import csv
from collections import defaultdict
from fractions import Fraction
from pathlib import Path

import pytest

from oddsaudit.model.game import Key
from oddsaudit.model.registry import parse_case
from oddsaudit.theory.solving import solve
from oddsaudit.theory.values import Wanted

REFERENCE = defaultdict(list)
with (Path(__file__).parents[1] / "data" / "reference_values.csv").open() as file:
    for row in csv.DictReader(file):
        REFERENCE[row["game"], row["params"]].append(row)


@pytest.mark.parametrize(("game", "params"), REFERENCE)
def test_every_reference_value_is_matched(game, params):
    case = parse_case(game, params)
    assert case.label == params
    solution = solve(case, Wanted(spread=False, laws=False))
    for row in REFERENCE[game, params]:
        mean = solution[Key(row["metric"], int(row["seat"]) if row["seat"] else None)].mean
        assert float(mean) == pytest.approx(float(row["value"]), rel=1e-11, abs=1e-11)
        if row["fraction"]:
            assert isinstance(mean, Fraction)
            assert mean == Fraction(row["fraction"])
