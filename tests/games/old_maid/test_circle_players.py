"""The compiled simulator and the plain player, card by card."""

import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

from benchmarks.plain import old_maid as plain
from oddsaudit.base.compiled import kernel
from oddsaudit.games.old_maid import simulator
from oddsaudit.games.old_maid.parameters import MAX_PAIRS, Parameters
from oddsaudit.games.old_maid.simulator import circle as compiled
from oddsaudit.model.game import Case, Key
from oddsaudit.simulation.words import bits_from
from tests.games.old_maid.circle_brute_force import hands_after_discards
from tests.games.old_maid.random_rules import random_games

seeded = settings(derandomize=True, deadline=None, max_examples=40)
seeds = st.integers(0, 2**32)


def any_game():
    return random_games(lambda players: 160)


@kernel
def deal(deck, hands, bits):
    compiled.deal(deck, hands, bits)


@kernel
def draw(hands, drawer, source, bits):
    return compiled.draw(hands, drawer, source, bits)


def held(hands):
    return [
        set(ranks[:size].tolist()) for ranks, size in zip(hands.ranks, hands.sizes, strict=True)
    ]


@seeded
@given(any_game(), seeds)
def test_the_compiled_deal_and_draws_conserve_cards(params, seed):
    rng = np.random.default_rng(seed)
    deck = compiled.new_deck(params)
    hands = compiled.empty_hands(params.players, deck)
    for _ in range(2):  # the second game starts from what the first left behind
        deal(deck, hands, bits_from(rng))
        assert sorted(deck) == sorted(plain.new_deck(params))
        dealt = [Counter(deck[::-1][seat :: params.players]) for seat in range(params.players)]
        expected = [{rank for rank, cards in hand.items() if cards % 2} for hand in dealt]
        assert held(hands) == expected
        while len(seats := np.flatnonzero(hands.sizes)) > 1:
            drawer, source = rng.choice(seats, 2, replace=False)
            card, matched = draw(hands, drawer, source, bits_from(rng))
            assert matched == (card in expected[drawer])
            expected[source].remove(card)
            expected[drawer] ^= {card}
            assert held(hands) == expected
        assert [hand for hand in expected if hand] == [{compiled.MAID}]


def test_the_compiled_shuffle_favours_no_deal():
    params, bits, games = (
        Parameters(players=3, pairs=2),
        bits_from(np.random.default_rng(1)),
        10_000,
    )
    hands = compiled.empty_hands(3, compiled.new_deck(params))
    seen = Counter()
    for _ in range(games):
        deal(compiled.new_deck(params), hands, bits)  # a sorted deck shows a poor shuffle best
        seen[tuple(map(frozenset, held(hands)))] += 1
    chances = hands_after_discards((0, 1, 1, 2, 2), 3)
    expected = [float(games * chance) for chance in chances.values()]
    assert chisquare([seen[deal] for deal in chances], expected).pvalue > 1e-3


@seeded
@given(any_game(), seeds)
def test_every_game_is_tallied_once_under_every_metric(params, seed):
    case = Case("old_maid", params)
    keys = {key for metric in params.metrics() for key in case.keys_of(metric)}
    for tally in (
        compiled.simulate(params, 20, np.random.default_rng(seed)),
        simulator.simulate(params, 20, np.random.default_rng(seed)),
        plain.simulate(params, 20, random.Random(seed)),
    ):
        assert {*tally.hits, *tally.histograms} == keys
        for metric in ("loses", "first_out"):
            assert sum(n for key, n in tally.hits.items() if key.metric == metric) == 20
        assert tally.hits[Key("dealer_wins")] + tally.hits[Key("loses", params.players)] == 20
        assert all(sum(histogram.values()) == 20 for histogram in tally.histograms.values())


def test_a_block_depends_on_its_random_stream_alone():
    params, games = Parameters(players=3, pairs=4), 140_001
    first, again, other = (
        compiled.simulate(params, games, np.random.default_rng(seed)) for seed in (1, 1, 2)
    )
    assert first == again != other
    assert first.games == sum(first.histograms[Key("turns")].values()) == games


@pytest.mark.parametrize("players", [2, 8])
def test_the_largest_deck_is_played_to_the_end(players):
    params = Parameters(players=players, pairs=MAX_PAIRS)
    tally = compiled.simulate(params, 10, np.random.default_rng(1))
    # A pair is split unless both of its cards go to one seat; the mean's standard error is 11.
    assert tally.mean(Key("pairs_left")) == pytest.approx(MAX_PAIRS * (1 - 1 / players), abs=60)
    assert tally.mean(Key("turns")) >= tally.mean(Key("pairs_left"))
