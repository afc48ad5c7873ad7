"""Which rules go together, and that all engines play every combination alike."""

import numpy as np
import pytest
from hypothesis import given, settings

from oddsaudit.base.errors import InputError
from oddsaudit.games.old_maid import simulator, solver
from oddsaudit.games.old_maid.simulator import circle
from oddsaudit.model.game import Case
from oddsaudit.model.registry import parse_case
from oddsaudit.theory.values import EVERYTHING, OutOfReachError
from tests.games.old_maid.random_rules import solvable_games
from tests.games.test_engines import verdicts


@settings(derandomize=True, deadline=None, max_examples=40)
@given(solvable_games())
def test_the_simulators_match_the_solver_under_any_rules(params):
    for tally in (
        simulator.simulate(params, 50_000, np.random.default_rng(1)),
        circle.simulate(params, 10_000, np.random.default_rng(2)),
    ):
        table = verdicts(Case("old_maid", params), tally, alpha=1e-5)
        assert set(table["verdict"]) <= {"agrees", "inconclusive"}


@pytest.mark.parametrize(
    ("given", "same"),
    [
        ("deck=joker cards=53", "deck=joker"),
        ("deck=joker cards=33", "deck=joker ranks=8"),
        ("deck=queen cards=31 ranks=8", "deck=queen ranks=8"),
        ("pairs=3 ranks=13 draw_from=previous", "pairs=3"),
    ],
)
def test_two_ways_to_name_a_deck_give_one_case(given, same):
    assert parse_case("old_maid", given) == parse_case("old_maid", same)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("deck=joker cards=51", "has 53 cards, not 51"),
        ("deck=queen ranks=8 cards=51", "has 31 cards, not 51"),
        ("deck=joker ranks=0", "ranks must be a whole number from 1"),
        ("pairs=3 ranks=4", "ranks goes with deck=queen or deck=joker"),
        ("pairs=3 players=3 holder=1", "holder needs two players and deck=pairs"),
        ("deck=joker holder=1", "holder needs two players and deck=pairs"),
        ("pairs=3 holder=3", "holder must be a whole number from 1 to 2"),
        ("pairs=3 draw_from=left", "'previous' or 'next'"),
    ],
)
def test_rules_that_do_not_go_together_are_refused(given, cause):
    with pytest.raises(InputError, match=cause):
        parse_case("old_maid", given)


def test_a_deck_whose_deals_would_overflow_is_refused_before_any_work():
    params = parse_case("old_maid", "players=3 deck=joker ranks=28").params
    for ask in (solver.nanoseconds, solver.solve):
        with pytest.raises(OutOfReachError, match="too many ranks"):
            ask(params, EVERYTHING)
