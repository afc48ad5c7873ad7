"""The lockstep kernel for a table of players, step by step."""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

from benchmarks.plain import old_maid as plain
from oddsaudit.base.compiled import kernel
from oddsaudit.games.old_maid.parameters import Parameters
from oddsaudit.games.old_maid.simulator import real_deck
from oddsaudit.games.old_maid.simulator.real_deck import LANES, empty_lanes, empty_workspace
from oddsaudit.simulation.words import bits_from
from tests.games.old_maid.circle_brute_force import hands_after_discards


@kernel
def deal(ranks, lanes, room, bits):
    real_deck.deal(ranks, lanes, room, bits)


@kernel
def take_turn(lanes, drawer, to_source, room):
    real_deck.take_turn(lanes, drawer, to_source, room)


def hands_in(lanes):
    held = np.unpackbits(lanes.hands, axis=1, bitorder="little")
    assert (held.sum(axis=1) == lanes.sizes).all()
    return [[np.flatnonzero(hand).tolist() for hand in hands] for hands in held.transpose(2, 0, 1)]


@pytest.mark.parametrize(
    "deck", [{"deck": "queen", "ranks": 2}, {"deck": "joker", "ranks": 2}, {"pairs": 3}], ids=str
)
def test_the_deal_favours_no_hands(deck):
    params = Parameters(players=3, **deck)
    lanes, bits, seen = empty_lanes(params), bits_from(np.random.default_rng(1)), Counter()
    for _ in range(20):
        deal(real_deck.order_of(params).ranks, lanes, empty_workspace(params), bits)
        seen.update(tuple(map(frozenset, hands)) for hands in hands_in(lanes))
    chances = hands_after_discards(tuple(plain.new_deck(params)), 3)
    assert seen.keys() <= chances.keys()
    expected = [float(seen.total() * chance) for chance in chances.values()]
    assert chisquare([seen[hands] for hands in chances], expected).pvalue > 1e-3


@pytest.mark.parametrize("to_source", [-1, 1])
@pytest.mark.parametrize(("players", "pairs"), [(2, 15), (3, 23), (8, 15), (3, 119)])
def test_each_draw_of_a_round_takes_the_card_that_its_word_points_to(players, pairs, to_source):
    params, rng = Parameters(players=players, pairs=pairs), np.random.default_rng(1)
    lanes, room = empty_lanes(params), empty_workspace(params)
    shares = rng.choice([0, 0.02, 0.1, 0.5, 1], (players, 1, LANES))
    held = rng.random((players, pairs + 1, LANES)) < shares
    lanes.hands[:], lanes.sizes[:] = np.packbits(held, axis=1, bitorder="little"), held.sum(axis=1)
    room.words[:], one = rng.bit_generator.random_raw(LANES), 2 ** int(room.precision)
    expected, fractions = hands_in(lanes), [word % one for word in room.words.tolist()]
    for drawer in range(players):
        take_turn(lanes, drawer, to_source, room)
        for lane, hands in enumerate(expected):
            others = (hands[(drawer + to_source * step) % players] for step in range(1, players))
            if offer := next(filter(None, others), None):
                place, fractions[lane] = divmod(fractions[lane] * len(offer), one)
                if hands[drawer]:
                    hands[drawer] = sorted({*hands[drawer]} ^ {offer.pop(place)})
        assert hands_in(lanes) == expected


@pytest.mark.parametrize("games", [1, 2, LANES - 1, LANES, LANES + 1, 5000])
def test_every_game_that_is_dealt_is_finished(games):
    tally = real_deck.simulate(Parameters(players=5, deck="joker"), games, np.random.default_rng(1))
    assert [sum(histogram.values()) for histogram in tally.histograms.values()] == [games] * 3
