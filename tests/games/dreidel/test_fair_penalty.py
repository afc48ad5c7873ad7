from fractions import Fraction

import pytest

from oddsaudit.games.dreidel.section.fair_penalty import fair_penalty
from oddsaudit.model.registry import parse_case
from oddsaudit.theory.solving import solve


def fair(label):
    return fair_penalty(parse_case("dreidel", label).params)


@pytest.mark.parametrize(
    ("label", "penalty"),
    [
        ("players=2", Fraction(21, 8)),
        ("players=2 ante=4 penalty=7", Fraction(21, 2)),
        ("players=4 stop_after=8", 2),
        ("players=3 stop_after=6", Fraction(3, 2)),
        ("players=2 stop_after=2 hay=0 shin=0 penalty=5", 5),  # every penalty is fair
        ("players=2 stop_after=2 hay=0 shin=0 penalty=0", 0),
    ],
)
def test_the_fair_penalty_is_found(label, penalty):
    assert fair(label) == penalty


def test_every_seat_wins_the_same_at_the_fair_penalty_of_a_loaded_top():
    rules = "players=2 nun=3 gimel=1 hay=2 shin=4"
    solution = solve(parse_case("dreidel", f"{rules} penalty={fair(rules)}"))
    assert [value.mean for key, value in solution.items() if key.metric == "winnings"] == [1, 1]


@pytest.mark.parametrize(
    "label", ["players=3", "players=4", "players=3 stop_after=4", "players=2 shin=0"]
)
def test_lines_that_share_no_point_give_no_fair_penalty(label):
    assert fair(label) is None
