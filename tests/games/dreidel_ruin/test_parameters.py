import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import assume, given
from pydantic import ValidationError

from oddsaudit.base.errors import InputError
from oddsaudit.games.dreidel_ruin.parameters import Parameters
from oddsaudit.games.dreidel_ruin.solver import solve
from oddsaudit.model.game import Key
from oddsaudit.model.registry import make_case, parse_case, parse_identity
from oddsaudit.theory.values import Wanted
from tests.games.dreidel_ruin.brute_force import FACES, moves, surely_ends
from tests.games.dreidel_ruin.random_rules import RULES, seeded, small_games

TOPS = [dict(zip(FACES, shown, strict=True)) for shown in product((0, 1), repeat=4) if any(shown)]


def is_accepted(rules):
    try:
        Parameters(**rules)
    except ValidationError as error:
        assert "never end" in str(error)
        return False
    return True


@pytest.mark.parametrize("top", TOPS, ids=lambda top: "+".join(filter(top.get, top)))
def test_a_game_is_refused_exactly_when_a_search_finds_that_it_may_not_end(top):
    sizes = [(2, 1), (2, 2), (2, 3), (2, 5), (3, 1), (3, 2), (3, 3), (4, 1), (4, 2)]
    if not (top["nun"] or top["shin"]):  # the delicate tops, which reach few tables
        sizes += [(3, 4), (3, 5), (4, 3), (5, 1), (5, 2), (6, 1)]
    for (players, coins), half, out in product(sizes, RULES["half"], RULES["out"]):
        if (coins, out) != (1, "at_zero"):
            rules = {"players": players, "coins": coins, "half": half, "out": out, **top}
            assert is_accepted(rules) == surely_ends(unchecked(rules))


def test_so_is_a_game_under_any_house_rules():
    rng, outcomes = random.Random(1), Counter()
    for _ in range(600):
        rules = {name: rng.choice(values) for name, values in RULES.items()} | rng.choice(TOPS)
        rules |= {"players": rng.choice((2, 2, 3)), "coins": rules["ante"] + rng.choice((1, 2))}
        rules["penalty"] *= rng.choice((0, 1))
        ends = surely_ends(unchecked(rules))
        assert is_accepted(rules) == ends, rules
        outcomes[ends] += 1
    assert outcomes[True] > 100 and outcomes[False] > 100


def unchecked(rules):
    return Parameters.model_construct(**rules | {face: Fraction(rules[face]) for face in FACES})


def test_stacks_are_one_case_however_they_are_written():
    case = parse_case("dreidel_ruin", "stacks=3+5+8")
    assert (case.label, case.params.players) == ("stacks=3+5+8", 3)
    assert parse_identity(case.identity) == case == make_case("dreidel_ruin", {"stacks": [3, 5, 8]})
    equal = parse_case("dreidel_ruin", "stacks=5+5+5")
    assert equal == parse_case("dreidel_ruin", "players=3 coins=5")
    assert equal.identity == "dreidel_ruin coins=5 players=3"


@seeded
@given(small_games())
def test_a_game_that_can_end_without_a_winner_has_that_metric(params):
    assume(sum(params.starting_coins) < 10)
    names = [metric.name for metric in params.metrics()]
    if "no_winner" not in names:
        assert all(table.seats_in for row in moves(params).values() for table in row)
    assert (params.seat_total(params.METRICS[0]) is None) == ("no_winner" in names)


@pytest.mark.parametrize(
    ("label", "reason"),
    [
        ("players=3 coins=1 out=at_zero", "needs 2 coins"),
        ("stacks=5+2 ante=3", "ante=3 needs 3 coins or more for every player"),
        ("players=2 coins=5 ante=0 penalty=0", "never ends: shin costs nothing, and there is no"),
        ("players=2 coins=5 penalty=0 gimel=0 half=down", "nothing empties the pot"),
        ("players=9 coins=99 nun=0 shin=0 ante_every=spin", "may never end"),
        ("players=2 coins=5 penalty=1.5", "penalty must be a whole number"),
        ("players=2", "coins is missing"),
        ("stacks=7", "as in 3.5.8, not '7'"),
        ("stacks=3+0", "from 1 to 500 coins"),
        ("stacks=3+5 players=3", "contradicts players"),
        ("stacks=3+5 coins=3", "contradicts coins"),
        ("players=1 coins=5", "players must be"),
        ("players=2 coins=0", "coins must be"),
        ("players=2 coins=5 half=even", "'up' or 'down'"),
        ("players=2 coins=5 nun=0 gimel=0 hay=0 shin=0", "at least one"),
        ("players=20 coins=500", "would take roughly"),
        ("players=2 coins=5 nun=1e9", "would take roughly"),
        ("players=2 coins=5 gimel=1e9", "would take roughly"),
        ("players=2 coins=5 hay=1e9", "would take roughly"),
        ("players=2 coins=5 gimel=0 shin=1e-9 half=down", "would take roughly"),
        ("players=2 coins=1 nun=0 shin=0 gimel=1e-9", "would take roughly"),
    ],
)
def test_a_bad_or_astronomically_long_game_is_refused_with_its_reason(label, reason):
    with pytest.raises(InputError, match=reason):
        parse_case("dreidel_ruin", label)


@pytest.mark.parametrize(
    "rules",
    [
        {},
        {"half": "down"},
        {"ante": 2, "penalty": 3},
        {"half": "down", "refill_at": 1},
        {"ante_every": "round"},
        {"ante_every": "spin", "penalty": 0},
    ],
    ids=str,
)
def test_no_accepted_top_makes_games_far_longer_than_the_limit_assumes(rules):
    checked = 0
    for weights in product((0, 1, 300), repeat=4):
        try:
            params = Parameters(
                players=3, coins=3, **rules, **dict(zip(FACES, weights, strict=True))
            )
        except ValidationError:
            continue
        spins = solve(params, Wanted(frozenset({"spins"}), spread=False, laws=False))[Key("spins")]
        assert spins.mean < 4 * params.typical_spins()
        checked += 1
    assert checked > 60
