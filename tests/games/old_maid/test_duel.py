from fractions import Fraction

import numpy as np
import pytest

from oddsaudit.base.compiled import kernel
from oddsaudit.games.old_maid.parameters import Parameters
from oddsaudit.games.old_maid.simulator.duel import _LANES, _SKIP, _choose_cards, _draw_cards
from oddsaudit.games.old_maid.solver.duel import solve
from oddsaudit.model.game import Key
from oddsaudit.theory.values import EVERYTHING, Wanted
from tests.games.old_maid.circle_brute_force import brute_force
from tests.games.old_maid.shipped import closed_forms

COUNTS = "maid_picks", "turns", "pairs_left"


@pytest.mark.parametrize("given", [{}, {"holder": 1}, {"holder": 2}, {"draw_from": "next"}])
@pytest.mark.parametrize("first", [1, 2])
@pytest.mark.parametrize("pairs", range(5))
def test_small_decks_equal_the_enumeration_of_real_cards(pairs, first, given):
    means, laws = brute_force((0, *range(1, pairs + 1), *range(1, pairs + 1)), 2, first, **given)
    solution = solve(Parameters(pairs=pairs, first=first, **given), EVERYTHING)
    assert {key: value.mean for key, value in solution.items()} == {k: means[k] for k in solution}
    for metric in COUNTS:
        chances = [*solution[Key(metric)].law.chances, *[0] * 8]
        assert chances[: len(laws[metric])] == laws[metric]


@pytest.mark.parametrize("pairs", [0, 1, 2, 9, 25, 26, 300])
@pytest.mark.parametrize("metric", COUNTS)
def test_a_law_adds_up_to_one_and_has_the_stated_mean_and_variance(pairs, metric):
    value = solve(Parameters(pairs=pairs), Wanted(frozenset({metric})))[Key(metric)]
    chances = np.array(value.law.chances, dtype=float)
    levels = np.arange(len(chances))
    total = sum(value.law.chances) + value.law.tail
    assert total == (1 if pairs <= 25 else pytest.approx(1, abs=1e-13))
    assert 0 <= value.law.tail < 1e-13
    assert chances @ levels == pytest.approx(float(value.mean), abs=1e-9)
    variance = chances @ (levels - float(value.mean)) ** 2
    assert variance == pytest.approx(float(value.variance), abs=1e-8)


def test_two_thousand_pairs_are_solved_in_fractions():
    solution = solve(Parameters(pairs=2000), Wanted(spread=False, laws=False))
    assert solution[Key("dealer_wins")].mean == closed_forms(2000).dealer
    # A given pair is split when its cards fall among 2,001 places on one side and 2,000 opposite.
    assert solution[Key("pairs_left")].mean == 2000 * Fraction(2 * 2001 * 2000, 4001 * 4000)


def test_a_draw_takes_the_card_that_its_random_bits_point_to():
    rng = np.random.default_rng(1)
    masks = rng.integers(1, 2**32, (2, _LANES)) >> rng.integers(0, 28, (2, _LANES)) | 1 << 3
    randoms = rng.integers(0, 2**32, _LANES)
    masks[1, :2], randoms[:2] = 2**32 - 1, (0, 2**32 - 1)
    hands = np.stack([masks >> 8 * byte & 0xFF for byte in range(4)], axis=1).astype(np.uint8)
    notes = np.zeros((_SKIP + 1, _LANES), np.uint8)
    halves = np.concatenate([randoms >> 16, randoms & 0xFFFF]).astype(np.uint16)

    @kernel
    def turn(hands, notes, halves):
        _choose_cards(hands, 1, notes, halves)
        _draw_cards(hands, 0, notes)

    turn(hands, notes, halves)
    after = sum(hands[:, byte].astype(np.int64) << 8 * byte for byte in range(4))
    for lane, (other, random) in enumerate(zip(masks[1].tolist(), randoms.tolist(), strict=True)):
        cards = [1 << bit for bit in range(32) if other >> bit & 1]
        assert list(after[:, lane] ^ masks[:, lane]) == [cards[len(cards) * random >> 32]] * 2
