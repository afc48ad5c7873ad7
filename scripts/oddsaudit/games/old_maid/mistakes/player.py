"""Old Maid under any rules, with a switch for each bug.

A hand is a row of cards, and its size. A card is a number, and two cards match if `ranks` holds
the same for both. Card 0 is the maid, the joker or a queen.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsaudit.base.compiled import kernel, lean_step
from oddsaudit.games.old_maid.parameters import Parameters
from oddsaudit.model.game import Key
from oddsaudit.simulation.bits import below
from oddsaudit.simulation.tally import Tally, by_seat, from_outcomes
from oddsaudit.simulation.words import Bits, bits_from, next_word

Numbers = NDArray[np.int64]

SUPPORTS = {"players", "pairs", "deck", "ranks", "first", "draw_from", "holder"}
_MAID = 0
_NOBODY = -1


class MaidFault(IntEnum):
    """The bug that the player is to have. `BUGS` describes each."""

    NONE = 0
    DEALER_DRAWS_FIRST = 1
    NO_FIRST_DISCARD = 2
    BIASED_SHUFFLE = 3
    SHY_MAID = 4
    COIN_TOSS = 5
    DEALER_DEALT_FIRST = 6
    SEAT_1_CALLED_DEALER = 7
    MAID_PAIRS = 8
    SKIP_AFTER_EXIT = 9
    CYCLIC_SHUFFLE = 10


class Packing(NamedTuple):
    """The order of a new deck, which shows through a biased shuffle."""

    by_suit: bool = False  # and else by rank
    maid_last: bool = False


class DrawingRules(NamedTuple):
    """Who draws first and from whom, and who starts with the maid. Seats count from 0."""

    players: int
    first: int
    towards_source: int  # −1 to draw from the previous seat, 1 from the next
    holder: int  # of the maid, where there is no deal; else _NOBODY


class CardTable(NamedTuple):
    """Each card's rank, each seat's row of cards, and how many of them the seat holds."""

    ranks: Numbers
    hands: Numbers
    sizes: Numbers


def simulate(
    fault: MaidFault, packing: Packing, params: Parameters, games: int, rng: np.random.Generator
) -> Tally:
    """Play so many games with this bug, shuffling a new deck that is packed in this order."""
    params.require(SUPPORTS)
    players = params.players
    first = players if fault == MaidFault.DEALER_DRAWS_FIRST else params.first
    towards_source = 1 if params.draw_from == "next" else -1
    rules = DrawingRules(players, first - 1, towards_source, (params.holder or 0) - 1)
    loser, first_out, holder, *counts = _play(
        fault, rules, _ranks(fault, params), _new_deck(packing, params), games, bits_from(rng)
    )
    dealer = 0 if fault == MaidFault.SEAT_1_CALLED_DEALER else players - 1
    hits = {
        Key("dealer_wins"): int((loser != dealer).sum()),
        Key("maid_holder_wins"): int((loser != holder).sum()),
        **by_seat("loses", np.bincount(loser, minlength=players)),
        **by_seat("first_out", np.bincount(first_out, minlength=players)),
    }
    keys = map(Key, ("maid_picks", "turns", "pairs_left"))
    return Tally(games, hits, histograms=dict(zip(keys, map(from_outcomes, counts), strict=True)))


def _ranks(fault: MaidFault, params: Parameters) -> Numbers:
    """Give each card its rank. Rank 0 is short of cards: the maid, or the three queens."""
    of_a_rank = 2 if params.deck == "pairs" else 4
    missing = -params.cards % of_a_rank
    ranks = (np.arange(params.cards) + missing) // of_a_rank
    if fault == MaidFault.MAID_PAIRS and params.deck != "queen":
        ranks[_MAID] = 1
    return ranks


def _new_deck(packing: Packing, params: Parameters) -> Numbers:
    """List the cards in the order that they have before the shuffle."""
    others = np.arange(1, params.cards)
    if packing.by_suit:
        suits = (others - params.cards) % (2 if params.deck == "pairs" else 4)
        others = others[np.argsort(suits, kind="stable")]
    return np.insert(others, len(others) if packing.maid_last else 0, _MAID)


@kernel
def _play(
    fault: MaidFault, rules: DrawingRules, ranks: Numbers, new_deck: Numbers, games: int, bits: Bits
) -> Numbers:
    """Play the games, and return a column for each.

    Its rows are the loser, the seat out first, the maid's first seat, the maid picks, the turns and
    the pairs left after the deal.
    """
    results, deck = np.empty((6, games), np.int64), np.empty(len(ranks), np.int64)
    hands = np.empty((rules.players, len(deck)), np.int64)
    table = CardTable(ranks, hands, np.empty(rules.players, np.int64))
    for game in range(games):
        _shuffle(fault, new_deck, deck, bits)
        holder = _deal(fault, rules, deck, table)
        pairs_left = int(table.sizes.sum()) // 2
        loser, first_out, picks, turns = _draw_to_the_end(fault, rules, table, bits)
        if fault == MaidFault.COIN_TOSS:
            loser = rules.players - 1 - below(rules.players, next_word(bits))
            first_out = 1 - loser if rules.players == 2 else first_out
        for row, result in enumerate((loser, first_out, holder, picks, turns, pairs_left)):
            results[row, game] = result
    return results


@lean_step
def _shuffle(fault: MaidFault, new_deck: Numbers, deck: Numbers, bits: Bits) -> None:
    """Fill `deck` with the cards of the new deck, shuffled."""
    for place in range(len(deck)):
        deck[place] = new_deck[place]
    for place in range(len(deck)):
        choices = len(deck) if fault == MaidFault.BIASED_SHUFFLE else place + 1
        other = below(choices - (fault == MaidFault.CYCLIC_SHUFFLE), next_word(bits))
        deck[place], deck[other] = deck[other], deck[place]


@lean_step
def _deal(fault: MaidFault, rules: DrawingRules, deck: Numbers, table: CardTable) -> int:
    """Deal the deck, discarding pairs, and return the seat that is dealt the maid."""
    for seat in range(rules.players):
        table.sizes[seat] = 0
    holder = 0
    in_turn = rules.players - 1 if fault == MaidFault.DEALER_DEALT_FIRST else 0
    for card in deck:
        seat, in_turn = in_turn, _beside(in_turn, 1, rules.players)
        if rules.holder != _NOBODY:
            seat = rules.holder if card == _MAID else card % 2
        if card == _MAID:
            holder = seat
        if fault == MaidFault.NO_FIRST_DISCARD:
            _keep(card, table, seat)
        else:
            _take(card, table, seat)
    return holder


@lean_step
def _draw_to_the_end(
    fault: MaidFault, rules: DrawingRules, table: CardTable, bits: Bits
) -> tuple[int, int, int, int]:
    """Play out a deal. Return the loser, the seat out first, the maid picks and the turns."""
    sizes = table.sizes
    still_in, first_out = rules.players, _NOBODY
    for seat in range(rules.players - 1, -1, -1):
        if not sizes[seat]:
            still_in, first_out = still_in - 1, seat
    drawer, picks, turns = _nearest_with_cards(sizes, rules.first - 1, 1), 0, 0
    while still_in > 1:
        source = _nearest_with_cards(sizes, drawer, rules.towards_source)
        card = _draw(fault, table, source, bits)
        _take(card, table, drawer)
        picks, turns = picks + (card == _MAID), turns + 1
        exits = (sizes[source] == 0) + (sizes[drawer] == 0)
        if exits and first_out == _NOBODY:
            first_out = drawer if sizes[source] else source
        still_in -= exits
        drawer = _nearest_with_cards(sizes, drawer, 1)
        if exits and fault == MaidFault.SKIP_AFTER_EXIT:
            drawer = _nearest_with_cards(sizes, drawer, 1)
    return drawer, first_out, picks, turns


@lean_step
def _beside(seat: int, direction: int, players: int) -> int:
    """The next seat round the table (direction 1), or the previous one (−1)."""
    seat += direction
    return players - 1 if seat < 0 else 0 if seat == players else seat


@lean_step
def _nearest_with_cards(sizes: Numbers, seat: int, direction: int) -> int:
    seat = _beside(seat, direction, len(sizes))
    while not sizes[seat]:
        seat = _beside(seat, direction, len(sizes))
    return seat


@lean_step
def _draw(fault: MaidFault, table: CardTable, seat: int, bits: Bits) -> int:
    """Take a random card out of this seat's hand, and return it."""
    place = below(table.sizes[seat], next_word(bits))
    is_shunned = fault == MaidFault.SHY_MAID and table.hands[seat, place] == _MAID
    if is_shunned and below(100, next_word(bits)) == 0:
        place = below(table.sizes[seat], next_word(bits))
    return _remove(place, table, seat)


@lean_step
def _take(card: int, table: CardTable, seat: int) -> None:
    """Discard the card with its match, or else keep it."""
    for place in range(table.sizes[seat]):
        if table.ranks[table.hands[seat, place]] == table.ranks[card]:
            _remove(place, table, seat)
            return
    _keep(card, table, seat)


@lean_step
def _keep(card: int, table: CardTable, seat: int) -> None:
    """Add a card to a hand, even if it has a match there."""
    table.hands[seat, table.sizes[seat]] = card
    table.sizes[seat] += 1


@lean_step
def _remove(place: int, table: CardTable, seat: int) -> int:
    """Take the card at this place out of a hand, and return it."""
    card = int(table.hands[seat, place])
    table.sizes[seat] -= 1
    table.hands[seat, place] = table.hands[seat, table.sizes[seat]]
    return card
