"""The lockstep kernel for real decks, step by step."""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

from benchmarks.plain import old_maid as plain
from oddsaudit.base.compiled import kernel
from oddsaudit.games.old_maid.parameters import Parameters
from oddsaudit.games.old_maid.simulator import real_deck
from oddsaudit.games.old_maid.simulator.outcomes import ROWS
from oddsaudit.games.old_maid.simulator.real_deck import LANES, Lanes
from oddsaudit.simulation.words import bits_from
from tests.games.old_maid.circle_brute_force import hands_after_discards


@kernel
def deal(cards, lanes, bits):
    real_deck.deal(cards, lanes, bits)


@kernel
def take_turn(lanes, drawer, to_source, words, turn):
    real_deck.take_turn(lanes, drawer, to_source, words, turn)


def empty_lanes(players):
    return Lanes(np.zeros((players, LANES), np.uint16), np.zeros((ROWS, LANES), np.uint16))


def hands_in(lanes):
    return [
        [[rank for rank in range(16) if mask >> rank & 1] for mask in masks]
        for masks in lanes.hands.T.tolist()
    ]


@pytest.mark.parametrize("deck", ["queen", "joker"])
def test_the_deal_favours_no_hands(deck):
    cards = tuple(plain.new_deck(Parameters(deck=deck, ranks=2)))
    lanes, bits, seen = empty_lanes(3), bits_from(np.random.default_rng(1)), Counter()
    for _ in range(20):
        deal(len(cards), lanes, bits)
        seen.update(tuple(map(frozenset, hands)) for hands in hands_in(lanes))
    chances = hands_after_discards(cards, 3)
    assert seen.keys() <= chances.keys()
    expected = [float(seen.total() * chance) for chance in chances.values()]
    assert chisquare([seen[hands] for hands in chances], expected).pvalue > 1e-3


@pytest.mark.parametrize("to_source", [-1, 1])
@pytest.mark.parametrize("players", [2, 3, 8])
def test_each_draw_of_a_round_takes_the_card_that_its_word_points_to(players, to_source):
    rng, lanes = np.random.default_rng(1), empty_lanes(players)
    shape = lanes.hands.shape
    lanes.hands[:] = rng.integers(0, 2**16, shape) >> rng.integers(0, 24, shape)
    lanes.hands[:, 0] = 2**16 - 1
    words = rng.bit_generator.random_raw(LANES)
    expected, fractions = hands_in(lanes), [word % 2**58 for word in words.tolist()]
    for drawer in range(players):
        take_turn(lanes, drawer, to_source, words, np.zeros((4, LANES), np.uint16))
        for lane, hands in enumerate(expected):
            others = (hands[(drawer + to_source * step) % players] for step in range(1, players))
            if offer := next(filter(None, others), None):
                place, fractions[lane] = divmod(fractions[lane] * len(offer), 2**58)
                if hands[drawer]:
                    plain.take(hands[drawer], offer.pop(place))
                    hands[drawer].sort()
        assert hands_in(lanes) == expected


@pytest.mark.parametrize("games", [1, 2, LANES - 1, LANES, LANES + 1, 5000])
def test_every_game_that_is_dealt_is_finished(games):
    tally = real_deck.simulate(Parameters(players=5, deck="joker"), games, np.random.default_rng(1))
    assert [sum(histogram.values()) for histogram in tally.histograms.values()] == [games] * 3
