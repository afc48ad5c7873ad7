import math
from itertools import product

import numpy as np
import pytest
from hypothesis import example, given, settings

from oddsaudit.games.old_maid.parameters import MAX_RANKS, Parameters
from oddsaudit.games.old_maid.solver import circle, duel
from oddsaudit.games.old_maid.solver.circle_deal import count_deals
from oddsaudit.games.old_maid.solver.circle_play import explore
from oddsaudit.games.old_maid.solver.circle_positions import Circle
from oddsaudit.model.game import Case, Key, Kind
from oddsaudit.theory.values import EVERYTHING, NEGLIGIBLE_TAIL, OutOfReachError, Wanted
from tests.games.old_maid.circle_brute_force import brute_force
from tests.games.old_maid.random_rules import solvable_games

LARGEST_PAIRS = {3: 208, 4: 33, 5: 16, 6: 11, 7: 9, 8: 7}  # as in docs/games.md
LARGEST_RANKS = {"joker": (27, 20, 9, 6, 4, 4), "queen": (28, 18, 9, 6, 5, 4)}  # from 3 players
SIDES = {"previous": -1, "next": 1}
seeded = settings(derandomize=True, deadline=None, max_examples=40)


def small_games():
    return solvable_games().filter(lambda params: params.uses_only(circle.SUPPORTS))


def all_keys(params):
    case = Case("old_maid", params)
    return {key: metric for metric in params.metrics() for key in case.keys_of(metric)}


def assert_same_chances(found, expected):
    """Equal to rounding, with 0 and 1 exactly where they are expected."""
    assert [float(x) for x in found] == pytest.approx([float(x) for x in expected], abs=1e-13)
    assert [(x == 0, x == 1) for x in found] == [(x == 0, x == 1) for x in expected]


def assert_matches_brute_force(params, deck):
    means, laws = brute_force(deck, params.players, params.first, params.draw_from)
    solution = circle.solve(params, EVERYTHING)
    assert solution.keys() == all_keys(params).keys()
    for key, metric in all_keys(params).items():
        value = solution[key]
        if metric.kind is Kind.PROPORTION:
            assert_same_chances([value.mean], [means[key]])
        else:
            assert value.mean == pytest.approx(means[key], abs=1e-12)
            expected = laws[key.metric]
            assert_same_chances([*value.law.chances, *[0] * 8][: len(expected)], expected)
    assert solution[Key("pairs_left")].law.chances == laws["pairs_left"]


@pytest.mark.parametrize(("players", "pairs"), [*product(range(2, 6), range(3)), (2, 3), (3, 3)])
def test_small_decks_match_brute_force_whoever_draws_first(players, pairs):
    for first, side in product(range(1, players + 1), SIDES):
        params = Parameters(players=players, pairs=pairs, first=first, draw_from=side)
        assert_matches_brute_force(params, (0, *list(range(1, pairs + 1)) * 2))


@pytest.mark.parametrize(
    ("deck", "ranks", "players"),
    [("queen", 2, players) for players in (2, 3, 4, 5)]
    + [("joker", 2, players) for players in (2, 3, 4, 5)]
    + [("queen", 1, 2), ("queen", 1, 4), ("joker", 1, 3), ("queen", 3, 3), ("joker", 3, 2)],
)
def test_decks_with_four_of_a_rank_match_brute_force(deck, ranks, players):
    fours = tuple(range(1, ranks + (deck == "joker"))) * 4
    cards = (0,) * (3 if deck == "queen" else 1) + fours
    for first in range(1, players + 1):
        side = "next" if first % 2 else "previous"
        params = Parameters(players=players, deck=deck, ranks=ranks, first=first, draw_from=side)
        assert_matches_brute_force(params, cards)


@pytest.mark.parametrize("pairs", [*range(8), 25, 100])
def test_the_articles_game_comes_out_as_from_its_own_solver(pairs):
    params = Parameters(pairs=pairs)
    general = circle.solve(params, EVERYTHING)
    for key, special in duel.solve(params, EVERYTHING).items():
        assert general[key].mean == pytest.approx(float(special.mean), rel=1e-12)
        if special.law:
            assert general[key].variance == pytest.approx(float(special.variance), rel=1e-10)
            listed = min(len(general[key].law.chances), len(special.law.chances))
            assert_same_chances(general[key].law.chances[:listed], special.law.chances[:listed])


@seeded
@given(small_games())
@example(Parameters(players=2, deck="joker", ranks=MAX_RANKS))
@example(Parameters(players=3, deck="joker", ranks=27))  # the most whose weights fit 64 bits
def test_every_deal_is_counted_once(params):
    _, ways = count_deals(Circle.of(params))
    sizes = [len(range(seat, params.cards, params.players)) for seat in range(params.players)]
    assert ways.sum() * math.prod(map(math.factorial, sizes)) == math.factorial(params.cards)


@seeded
@given(small_games())
def test_a_draw_keeps_the_cards_in_play_or_discards_one_pair(params):
    rules = Circle.of(params)
    dealt, _ = count_deals(rules)
    play = explore(rules, dealt, params.first - 1, SIDES[params.draw_from])
    chain = play.chain
    pairs = np.repeat(np.arange(len(chain.stages) - 1)[::-1], np.diff(chain.stages))
    origins = np.repeat(np.arange(len(pairs)), np.diff(chain.first_draws))
    assert (2 * pairs[play.starts] + 1 == rules.hand_sizes(dealt).sum(axis=1)).all()
    assert set(pairs[origins] - pairs[chain.targets]) <= {0, 1}
    assert np.bincount(origins, chain.chances, len(pairs)) == pytest.approx(1.0 * (pairs > 0))


@seeded
@given(small_games())
def test_chances_add_up_to_one_and_laws_agree_with_moments(params):
    solution = circle.solve(params, EVERYTHING)
    for metric in ("loses", "first_out"):
        seats = [solution[Key(metric, seat + 1)] for seat in range(params.players)]
        assert sum(value.mean for value in seats) == pytest.approx(1, abs=1e-14)
        assert all(value.residual < 1e-13 for value in seats)
    for value in (value for value in solution.values() if value.law):
        chances = np.array(value.law.chances, float)
        levels = np.arange(len(chances))
        assert value.law.tail <= NEGLIGIBLE_TAIL
        assert chances.sum() + value.law.tail == pytest.approx(1, abs=1e-14)
        assert chances @ levels == pytest.approx(value.mean, abs=1e-9)
        assert chances @ (levels - float(value.mean)) ** 2 == pytest.approx(value.variance, 1e-8)
        if value.variance and value.residual is not None:
            assert value.kurtosis == pytest.approx(value.law.kurtosis(), 1e-5)


def test_outcomes_too_rare_for_a_float_are_still_possible():
    # The game can be over at the deal, with a chance near 2⁻¹²⁰⁰, or after any number of turns.
    solution = circle.solve(Parameters(pairs=1200, first=2), Wanted(frozenset({"turns"})))
    assert min(solution[Key("turns")].law.chances) > 0


def test_only_what_is_wanted_is_worked_out():
    params = Parameters(players=3, pairs=4)
    solution = circle.solve(params, Wanted(frozenset({"turns"}), spread=False, laws=False))
    turns = solution[Key("turns")]
    assert turns.mean == circle.solve(params, EVERYTHING)[Key("turns")].mean
    assert (turns.variance, turns.law) == (None, None)
    assert Key("maid_picks") not in solution


@pytest.mark.parametrize(("players", "pairs"), LARGEST_PAIRS.items())
def test_the_limit_is_where_the_manual_says(players, pairs):
    circle.check_reach(Circle.of(Parameters(players=players, pairs=pairs)))
    with pytest.raises(OutOfReachError, match=r"about [\d.]+ million positions"):
        circle.solve(Parameters(players=players, pairs=pairs + 1), EVERYTHING)


@pytest.mark.parametrize("deck", LARGEST_RANKS)
def test_the_limit_of_real_decks_is_where_the_manual_says(deck):
    for players, ranks in enumerate(LARGEST_RANKS[deck], start=3):
        circle.check_reach(Circle.of(Parameters(players=players, deck=deck, ranks=ranks)))
        with pytest.raises(OutOfReachError):
            circle.solve(Parameters(players=players, deck=deck, ranks=ranks + 1), EVERYTHING)


@pytest.mark.parametrize(
    "rules",
    [
        {"players": 5, "deck": "queen"},
        {"players": 8, "deck": "joker"},
        {"players": 8, "pairs": 5000},
        {"players": 8, "deck": "joker", "ranks": 60, "draw_from": "next"},
    ],
)
def test_a_game_far_past_the_limit_is_refused(rules):
    with pytest.raises(OutOfReachError, match=r"limit is 1\.5 million"):
        circle.solve(Parameters(**rules), EVERYTHING)


@pytest.mark.parametrize(("players", "pairs"), [(3, 60), (4, 18), (5, 11), (6, 8), (7, 7), (8, 6)])
@pytest.mark.parametrize("to_source", SIDES.values())
def test_the_estimate_of_a_games_size_is_never_much_too_low(players, pairs, to_source):
    rules = Circle.of(Parameters(players=players, pairs=pairs))
    positions = len(explore(rules, count_deals(rules)[0], 1, to_source).drawers)
    assert 1 / 3 < positions / rules.estimated_positions() < 1.2
