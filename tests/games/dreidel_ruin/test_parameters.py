from fractions import Fraction
from itertools import product

import pytest
from pydantic import ValidationError

from oddsaudit.base.errors import InputError
from oddsaudit.games.dreidel_ruin.parameters import Parameters
from oddsaudit.games.dreidel_ruin.solver import solve
from oddsaudit.model.game import Key
from oddsaudit.model.registry import parse_case
from oddsaudit.theory.values import Wanted
from tests.games.dreidel_ruin.brute_force import FACES, surely_ends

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
    for (players, coins), half, out in product(sizes, *Parameters.VARIANTS.values()):
        if (coins, out) != (1, "at_zero"):
            rules = {"players": players, "coins": coins, "half": half, "out": out, **top}
            assert is_accepted(rules) == surely_ends(Parameters.model_construct(**exact(rules)))


def exact(rules):
    return rules | {face: Fraction(rules[face]) for face in FACES}


@pytest.mark.parametrize(
    ("label", "reason"),
    [
        ("players=3 coins=1 out=at_zero", "needs 2 coins"),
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


@pytest.mark.parametrize("half", ["up", "down"])
def test_no_accepted_top_makes_games_far_longer_than_the_limit_assumes(half):
    checked = 0
    for weights in product((0, 1, 300), repeat=4):
        try:
            params = Parameters(
                players=3, coins=3, half=half, **dict(zip(FACES, weights, strict=True))
            )
        except ValidationError:
            continue
        spins = solve(params, Wanted(frozenset({"spins"}), spread=False, laws=False))[Key("spins")]
        assert spins.mean < 4 * params.typical_spins()
        checked += 1
    assert checked > 60
