"""Old Maid for any circle of players and any deck, played card by card.

Suits never matter, so a card is its rank, and rank 0 is the one with a card too many: the maid, or
the three queens. Seats count from 0. A hand holds a rank at most once, and is kept so that picking,
finding, adding and removing a card each take constant time, whatever the deck:

    ranks[seat]         every rank in some order; the first sizes[seat] of them are the hand
    places[seat, rank]  where that rank stands in ranks[seat]

A card enters or leaves a hand by one swap across the hand's edge, so a match needs no branch.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsaudit.base.compiled import kernel, step
from oddsaudit.games.old_maid.parameters import Parameters
from oddsaudit.model.game import Key
from oddsaudit.simulation.tally import Tally, by_seat, from_outcomes
from oddsaudit.simulation.words import Bits, bits_from, next_word

# Unsigned, so that indexing by a rank or a place needs no check for a negative value.
Cards = NDArray[np.uint32]

SUPPORTS = {"players", "pairs", "deck", "first"}
MAID = 0
_BATCH = 1 << 14  # games whose outcomes are held at once


class Hands(NamedTuple):
    ranks: Cards
    places: Cards
    sizes: Cards


def simulate(params: Parameters, games: int, rng: np.random.Generator) -> Tally:
    params.require(SUPPORTS)
    deck = new_deck(params)
    hands = empty_hands(params.players, deck)
    tally, bits = Tally(0), bits_from(rng)
    for played in range(0, games, _BATCH):
        outcomes = np.empty((6, min(_BATCH, games - played)), np.int64)
        _play_games(deck, hands, params.first - 1, bits, outcomes)
        tally += _tally(params, outcomes)
    return tally


def new_deck(params: Parameters) -> Cards:
    copies = {
        "pairs": [1] + [2] * (params.cards // 2),
        "joker": [1] + [4] * 13,
        "queen": [3] + [4] * 12,
    }[params.deck]
    return np.repeat(np.arange(len(copies), dtype=np.uint32), copies)


def empty_hands(players: int, deck: Cards) -> Hands:
    in_order = np.tile(np.unique(deck), (players, 1))
    return Hands(in_order, in_order.copy(), np.zeros(players, np.uint32))


def _tally(params: Parameters, outcomes: NDArray[np.int64]) -> Tally:
    loser, first_out, holder, picks, turns, pairs_left = outcomes
    hits = by_seat("loses", np.bincount(loser, minlength=params.players))
    hits |= by_seat("first_out", np.bincount(first_out, minlength=params.players))
    hits[Key("dealer_wins")] = int(np.count_nonzero(loser != params.players - 1))
    counts = {"turns": turns, "pairs_left": pairs_left}
    if params.deck != "queen":
        hits[Key("maid_holder_wins")] = int(np.count_nonzero(loser != holder))
        counts["maid_picks"] = picks
    histograms = {Key(name): from_outcomes(count) for name, count in counts.items()}
    return Tally(len(loser), hits, histograms=histograms)


@kernel
def _play_games(
    deck: Cards, hands: Hands, first: int, bits: Bits, outcomes: NDArray[np.int64]
) -> None:
    for game in range(outcomes.shape[1]):
        for row, outcome in enumerate(_play(deck, hands, first, bits)):
            outcomes[row, game] = outcome


@step
def _play(deck: Cards, hands: Hands, first: int, bits: Bits) -> tuple[int, int, int, int, int, int]:
    deal(deck, hands, bits)
    cards, holder, first_out = _survey(hands)
    pairs_left = cards // 2
    turns = picks = 0
    drawer = _with_cards(hands, first - 1, 1)
    while cards > 1:
        source = _with_cards(hands, drawer, -1)
        card, matched = draw(hands, drawer, source, bits)
        cards -= 2 * matched
        turns += 1
        picks += card == MAID
        if first_out < 0 and hands.sizes[source] == 0:
            first_out = source
        if first_out < 0 and hands.sizes[drawer] == 0:
            first_out = drawer
        drawer = _with_cards(hands, drawer, 1)
    return drawer, first_out, holder, picks, turns, pairs_left


@step
def deal(deck: Cards, hands: Hands, bits: Bits) -> None:
    """Shuffle (Fisher–Yates) and deal in one pass. Players discard as their cards arrive."""
    players = len(hands.sizes)
    for seat in range(players):
        hands.sizes[seat] = 0
    seat = 0
    for top in range(len(deck) - 1, -1, -1):
        chosen = _pick(top + 1, bits)
        card = deck[chosen]
        deck[chosen], deck[top] = deck[top], card
        _take_or_shed(hands, seat, card)
        seat = seat + 1 if seat + 1 < players else 0


@step
def draw(hands: Hands, drawer: int, source: int, bits: Bits) -> tuple[int, bool]:
    """Move a random card. Returns it, and whether it met its match."""
    card = hands.ranks[source, _pick(hands.sizes[source], bits)]
    _take_or_shed(hands, source, card)
    return card, _take_or_shed(hands, drawer, card)


@step
def _take_or_shed(hands: Hands, seat: int, rank: int) -> bool:
    """Add a rank to a hand that lacks it, or remove it from one that holds it. Was it held?"""
    place, size = hands.places[seat, rank], hands.sizes[seat]
    held: bool = place < size
    edge = np.uint32(size - held)
    other = hands.ranks[seat, edge]
    hands.ranks[seat, place], hands.places[seat, other] = other, place
    hands.ranks[seat, edge], hands.places[seat, rank] = rank, edge
    hands.sizes[seat] = edge + (not held)
    return held


@step
def _survey(hands: Hands) -> tuple[int, int, int]:
    """The cards in play, the maid's seat, and the lowest seat without cards (or −1)."""
    cards, holder, empty = 0, -1, -1
    for seat in range(len(hands.sizes) - 1, -1, -1):
        cards += hands.sizes[seat]
        if hands.places[seat, MAID] < hands.sizes[seat]:
            holder = seat
        if hands.sizes[seat] == 0:
            empty = seat
    return cards, holder, empty


@step
def _with_cards(hands: Hands, seat: int, direction: int) -> int:
    """The nearest seat with cards after (1) or before (−1) this one, itself at worst."""
    players = len(hands.sizes)
    while True:
        seat += direction
        seat = 0 if seat == players else players - 1 if seat < 0 else seat
        if hands.sizes[seat]:
            return seat


@step
def _pick(count: int, bits: Bits) -> np.uint64:
    """A number below `count`, which is under 2¹⁴. Each one's chance is within 2⁻⁵⁰ of 1/count."""
    return (next_word(bits) >> np.uint64(14)) * np.uint64(count) >> np.uint64(50)
