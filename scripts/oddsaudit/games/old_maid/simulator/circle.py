"""Old Maid for any circle of players and any deck, played card by card.

Suits never matter, so a card is its rank, and rank 0 is the one with a card too many: the maid, or
the three queens. Seats count from 0. A hand holds a rank at most once, and is kept so that picking,
finding, adding and removing a card each take constant time, whatever the deck:

    ranks[seat]         every rank in some order; the first sizes[seat] of them are the hand
    places[seat, rank]  where that rank stands in ranks[seat]

A card enters or leaves a hand by one swap across the hand's edge, so a match needs no branch.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsaudit.base.compiled import kernel, step
from oddsaudit.games.old_maid.parameters import Parameters
from oddsaudit.games.old_maid.simulator.outcomes import Outcomes, tally_games
from oddsaudit.simulation.tally import Tally
from oddsaudit.simulation.words import Bits, bits_from, next_word

# Unsigned, so that indexing by a rank or a place needs no check for a negative value.
Cards = NDArray[np.uint32]

VERSION = 1  # raise it whenever a seed gives other games
SUPPORTS = {"players", "pairs", "deck", "ranks", "first", "draw_from", "holder"}
MAID = 0
_NOBODY = -1


class Hands(NamedTuple):
    """The cards that each seat holds."""

    ranks: Cards
    places: Cards
    sizes: Cards


class Order(NamedTuple):
    """Who draws first and from whom, and who starts with the maid."""

    first: int
    to_source: int  # 1 to draw from the nearest later seat, −1 from the nearest earlier one
    holder: int  # the seat that is given the maid; nobody, if the cards are dealt


def simulate(params: Parameters, games: int, rng: np.random.Generator) -> Tally:
    params.require(SUPPORTS)
    deck = new_deck(params)
    hands = empty_hands(params.players, deck)
    holder = params.holder - 1 if params.holder else _NOBODY
    order = Order(params.first - 1, 1 if params.draw_from == "next" else -1, holder)
    return tally_games(params, games, partial(_play_games, deck, hands, order, bits_from(rng)))


def new_deck(params: Parameters) -> Cards:
    """List each card's rank, lowest first."""
    copies = {
        "pairs": [1] + [2] * (params.cards // 2),
        "joker": [1] + [4] * params.ranks,
        "queen": [3] + [4] * (params.ranks - 1),
    }[params.deck]
    return np.repeat(np.arange(len(copies), dtype=np.uint32), copies)


def empty_hands(players: int, deck: Cards) -> Hands:
    in_order = np.tile(np.unique(deck), (players, 1))
    return Hands(in_order, in_order.copy(), np.zeros(players, np.uint32))


@kernel
def _play_games(deck: Cards, hands: Hands, order: Order, bits: Bits, outcomes: Outcomes) -> None:
    """Play a game for each column of `outcomes`."""
    for game in range(outcomes.shape[1]):
        for row, outcome in enumerate(_play(deck, hands, order, bits)):
            outcomes[row, game] = outcome


@step
def _play(
    deck: Cards, hands: Hands, order: Order, bits: Bits
) -> tuple[int, int, int, int, int, int]:
    """Play one game, and return its column of `outcomes`."""
    if order.holder == _NOBODY:
        deal(deck, hands, bits)
    else:
        _share_out(hands, order.holder)
    cards, holder, first_out = _survey(hands)
    pairs_left = cards // 2
    turns = picks = 0
    drawer = _with_cards(hands, order.first - 1, 1)
    while cards > 1:
        source = _with_cards(hands, drawer, order.to_source)
        card, matched = draw(hands, drawer, source, bits)
        cards -= 2 * matched
        turns += 1
        picks += card == MAID
        if first_out == _NOBODY and hands.sizes[source] == 0:
            first_out = source
        if first_out == _NOBODY and hands.sizes[drawer] == 0:
            first_out = drawer
        drawer = _with_cards(hands, drawer, 1)
    return drawer, first_out, holder, pairs_left, picks, turns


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
def _share_out(hands: Hands, holder: int) -> None:
    """Give both players a card of every rank, but the maid to the holder alone."""
    for seat in range(2):
        hands.sizes[seat] = hands.ranks.shape[1]
    _take_or_shed(hands, 1 - holder, MAID)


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
    """Count the cards in play, and find the maid's seat and the lowest one without cards."""
    cards, holder, empty = 0, _NOBODY, _NOBODY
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
    """Draw a number below `count`, itself under 2¹⁴. Each has a chance within 2⁻⁵⁰ of 1/count."""
    return (next_word(bits) >> np.uint64(14)) * np.uint64(count) >> np.uint64(50)
