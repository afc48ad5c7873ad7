"""Two-player Old Maid with a switch for each bug. A hand is a row of cards, and its size."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from oddsaudit.base.compiled import kernel, step
from oddsaudit.games.old_maid.parameters import Parameters
from oddsaudit.model.game import Key
from oddsaudit.simulation.bits import below
from oddsaudit.simulation.tally import Tally, from_outcomes
from oddsaudit.simulation.words import Bits, bits_from, next_word

Numbers = NDArray[np.int64]

_MAID = 0
_FIRST, _DEALER = 0, 1


class Fault(IntEnum):
    NONE = 0
    DEALER_DRAWS_FIRST = 1
    NO_FIRST_DISCARD = 2
    BIASED_SHUFFLE = 3
    SHY_MAID = 4
    COIN_TOSS = 5


def simulate(fault: Fault, params: Parameters, games: int, rng: np.random.Generator) -> Tally:
    winner, holder, picks, turns, pairs_left = _play(fault, params.cards, games, bits_from(rng))
    hits = {
        Key("dealer_wins"): int((winner == _DEALER).sum()),
        Key("maid_holder_wins"): int((winner == holder).sum()),
    }
    counts = {"maid_picks": picks, "turns": turns, "pairs_left": pairs_left}
    return Tally(games, hits, histograms={Key(m): from_outcomes(x) for m, x in counts.items()})


@kernel
def _play(fault: Fault, cards: int, games: int, bits: Bits) -> Numbers:
    """A column for each game."""
    results = np.empty((5, games), np.int64)
    deck, hands = np.empty(cards, np.int64), np.empty((2, cards), np.int64)
    sizes = np.empty(2, np.int64)
    for game in range(games):
        _shuffle(fault, deck, bits)
        holder = _deal(fault, deck, hands, sizes)
        pairs_left = (sizes[_FIRST] + sizes[_DEALER]) // 2
        drawer = _DEALER if fault == Fault.DEALER_DRAWS_FIRST else _FIRST
        picks = turns = 0
        while sizes[_FIRST] and sizes[_DEALER]:
            card = _draw(fault, hands, sizes, 1 - drawer, bits)
            _take(card, hands, sizes, drawer)
            picks, turns, drawer = picks + (card == _MAID), turns + 1, 1 - drawer
        winner = _DEALER if sizes[_FIRST] else _FIRST
        if fault == Fault.COIN_TOSS:
            winner = below(2, next_word(bits))
        for row, result in enumerate((winner, holder, picks, turns, pairs_left)):
            results[row, game] = result
    return results


@step
def _shuffle(fault: Fault, deck: Numbers, bits: Bits) -> None:
    for place in range(len(deck)):
        deck[place] = (place + 1) // 2
    for place in range(len(deck)):
        choices = len(deck) if fault == Fault.BIASED_SHUFFLE else place + 1
        other = below(choices, next_word(bits))
        deck[place], deck[other] = deck[other], deck[place]


@step
def _deal(fault: Fault, deck: Numbers, hands: Numbers, sizes: Numbers) -> int:
    """Returns the seat that is dealt the maid."""
    sizes[_FIRST] = sizes[_DEALER] = holder = 0
    for place in range(len(deck)):
        card, seat = deck[place], place % 2
        if card == _MAID:
            holder = seat
        if fault == Fault.NO_FIRST_DISCARD:
            _keep(card, hands, sizes, seat)
        else:
            _take(card, hands, sizes, seat)
    return holder


@step
def _draw(fault: Fault, hands: Numbers, sizes: Numbers, seat: int, bits: Bits) -> int:
    place = below(sizes[seat], next_word(bits))
    if fault == Fault.SHY_MAID and hands[seat, place] == _MAID and below(100, next_word(bits)) == 0:
        place = below(sizes[seat], next_word(bits))
    return _remove(place, hands, sizes, seat)


@step
def _take(card: int, hands: Numbers, sizes: Numbers, seat: int) -> None:
    """Discard the card with its match, or else keep it."""
    for place in range(sizes[seat]):
        if hands[seat, place] == card:
            _remove(place, hands, sizes, seat)
            return
    _keep(card, hands, sizes, seat)


@step
def _keep(card: int, hands: Numbers, sizes: Numbers, seat: int) -> None:
    hands[seat, sizes[seat]] = card
    sizes[seat] += 1


@step
def _remove(place: int, hands: Numbers, sizes: Numbers, seat: int) -> int:
    card = int(hands[seat, place])
    sizes[seat] -= 1
    hands[seat, place] = hands[seat, sizes[seat]]
    return card
