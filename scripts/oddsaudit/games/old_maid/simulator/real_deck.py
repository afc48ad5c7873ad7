"""Old Maid with a real deck around a table, a thousand games in lockstep.

A hand is 16 bits, one for each rank, so that taking a card and discarding a pair are the same XOR.
Bit 0 is the odd rank: the joker, or the three queens. Each game has a lane, and `Lanes` holds

    hands[seat, lane]
    notes[row, lane]     the rows of `outcomes`, as far as the game has come

All lanes go round the table together. A seat's turn is a few loops over the lanes with no branches,
which the compiler vectorises; where that seat is out or the game is over, the card drawn is 0 and
changes nothing. After each round, the finished games give their lanes to new deals.

One random word makes all of a lane's choices for a round, or for dealing a rank: they are the
leading digits of a 58-bit fraction, each in the base of its number of options. Every sequence of
choices then has a chance within 2⁻⁵⁸ of its due.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy import int16 as i16
from numpy import uint8 as u8
from numpy import uint16 as u16
from numpy import uint64 as u64
from numpy.typing import NDArray

from oddsaudit.base.compiled import kernel, step
from oddsaudit.games.old_maid.parameters import Parameters
from oddsaudit.games.old_maid.simulator.outcomes import (
    FIRST_OUT,
    HOLDER,
    LOSER,
    PAIRS_LEFT,
    PICKS,
    ROWS,
    TURNS,
    Outcomes,
    tally_games,
)
from oddsaudit.simulation.bits import popcount
from oddsaudit.simulation.tally import Tally
from oddsaudit.simulation.words import Bits, Words, bits_from, fill

Masks = NDArray[u16]

VERSION = 1  # raise it whenever a seed gives other games
SUPPORTS = {"players", "deck", "ranks", "first", "draw_from"}
MOST_CARDS = 63
LANES = 960
_NOBODY = 0xFF
_MAID = 1
_PRECISION = 58  # bits; times a number below 64, they still fit a word
# Rows of `turn`: the hand drawn from, its seat, how many of its cards to skip, and the card drawn.
_OFFER, _SOURCE, _SKIP, _CARD = range(4)


class Rules(NamedTuple):
    players: int
    cards: int
    first: int
    to_source: int  # 1 to draw from the nearest later seat, −1 from the nearest earlier one


class Lanes(NamedTuple):
    hands: Masks
    notes: Masks


def simulate(params: Parameters, games: int, rng: np.random.Generator) -> Tally:
    to_source = 1 if params.draw_from == "next" else -1
    rules = Rules(params.players, params.cards, params.first - 1, to_source)
    return tally_games(params, games, partial(_play, rules, bits_from(rng)))


@kernel
def _play(rules: Rules, bits: Bits, outcomes: Outcomes) -> None:
    playing, dealt = empty_lanes(rules.players), empty_lanes(rules.players)
    words, turn = np.empty(LANES, u64), np.empty((4, LANES), u16)
    free_lanes = np.arange(LANES).astype(u16)
    games = outcomes.shape[1]
    free, ready, started, finished = LANES, 0, 0, 0

    while finished < games:
        new = min(free, games - started)
        for i in range(new):
            if ready == 0:
                deal(rules.cards, dealt, bits)
                ready = LANES
            ready -= 1
            _start(dealt, u64(ready), playing, free_lanes[i])
        started += new

        fill(words, bits)
        for seat in range(rules.first, rules.first + rules.players):
            take_turn(playing, seat % rules.players, rules.to_source, words, turn)

        free = _find_finished(playing, turn, free_lanes)
        for i in range(free):
            _record(playing, free_lanes[i], outcomes, u64(finished + i))
        finished += free


@step
def empty_lanes(players: int) -> Lanes:
    return Lanes(np.zeros((players, LANES), u16), np.zeros((ROWS, LANES), u16))


@step
def deal(cards: int, lanes: Lanes, bits: Bits) -> None:
    """Give each card in turn a random one of the places still free in the hands, in every lane.

    Places are counted from seat 1's on, and `ends[seat]` is how many are free up to its last.
    """
    hands = lanes.hands
    players = len(hands)
    words, places = np.empty(LANES, u64), np.empty((4, LANES), u16)
    ends, end = np.empty((players, LANES), u16), 0
    for seat in range(players):
        end += len(range(seat, cards, players))
        for lane in range(LANES):
            ends[seat, lane], hands[seat, lane] = end, 0
    for rank in range(cards // 4, -1, -1):
        fill(words, bits)
        _choose_places(4 * rank + cards % 4, words, places)
        _give_rank(u16(1 << rank), places, ends, hands)
    # So far `hands[seat]` has taken the cards of all earlier seats too.
    for seat in range(players - 1, 0, -1):
        for lane in range(LANES):
            hands[seat, lane] ^= hands[seat - 1, lane]
    _survey(lanes)


@step
def _choose_places(free: int, words: Words, places: Masks) -> None:
    """For four cards in turn. Those past the end of the deck get a place in nobody's hand."""
    for lane in range(LANES):
        word = words[lane]
        for copy in range(4):
            word, place = _next_digit(word, u8(max(free - copy, 1)))
            places[copy, lane] = place if copy < free else _NOBODY


@step
def _next_digit(word: u64, base: u8) -> tuple[u64, u16]:
    scaled = (word & u64((1 << _PRECISION) - 1)) * u64(base)
    return scaled, u16(scaled >> u64(_PRECISION))


@step
def _give_rank(card: u16, places: Masks, ends: Masks, hands: Masks) -> None:
    for seat in range(len(hands)):
        for lane in range(LANES):
            end = before = ends[seat, lane]
            for copy in range(4):
                end = u16(end - u16(i16(places[copy, lane]) < i16(end)))
            ends[seat, lane] = end
            hands[seat, lane] |= _choose(u16(before ^ end) & 1 != 0, card, u16(0))


@step
def _survey(lanes: Lanes) -> None:
    """Note the maid's seat, the lowest seat without cards, and the pairs in play."""
    hands, notes = lanes
    for lane in range(LANES):
        notes[FIRST_OUT, lane], notes[PAIRS_LEFT, lane] = _NOBODY, 0
    for seat in range(len(hands) - 1, -1, -1):
        for lane in range(LANES):
            hand = hands[seat, lane]
            notes[HOLDER, lane] = _choose(hand & _MAID != 0, u16(seat), notes[HOLDER, lane])
            notes[FIRST_OUT, lane] = _choose(hand == 0, u16(seat), notes[FIRST_OUT, lane])
            notes[PAIRS_LEFT, lane] += u16(popcount(hand))
    for lane in range(LANES):
        notes[PAIRS_LEFT, lane] //= 2


@step
def _start(dealt: Lanes, deal: u64, playing: Lanes, lane: u16) -> None:
    for seat in range(len(dealt.hands)):
        playing.hands[seat, lane] = dealt.hands[seat, deal]
    for row in range(FIRST_OUT, ROWS):
        playing.notes[row, lane] = dealt.notes[row, deal]


@step
def take_turn(lanes: Lanes, drawer: int, to_source: int, words: Words, turn: Masks) -> None:
    _find_source(lanes.hands, drawer, to_source, turn)
    _choose_card(lanes.hands, drawer, words, turn)
    _move_card(lanes.hands, drawer, turn)
    _note_draw(lanes, drawer, turn)


@step
def _find_source(hands: Masks, drawer: int, to_source: int, turn: Masks) -> None:
    """Go from the farthest seat to the nearest, so that the nearest with cards remains."""
    for lane in range(LANES):
        turn[_OFFER, lane] = 0
    for distance in range(len(hands) - 1, 0, -1):
        seat = (drawer + to_source * distance) % len(hands)
        for lane in range(LANES):
            hand = hands[seat, lane]
            turn[_OFFER, lane] = _choose(hand != 0, hand, turn[_OFFER, lane])
            turn[_SOURCE, lane] = _choose(hand != 0, u16(seat), turn[_SOURCE, lane])


@step
def _choose_card(hands: Masks, drawer: int, words: Words, turn: Masks) -> None:
    for lane in range(LANES):
        turn[_SKIP, lane] = max(u16(popcount(turn[_OFFER, lane])), u16(1))
    for lane in range(LANES):
        words[lane], turn[_SKIP, lane] = _next_digit(words[lane], u8(turn[_SKIP, lane]))
    for lane in range(LANES):
        offer = _choose(hands[drawer, lane] != 0, turn[_OFFER, lane], u16(0))
        rest, skip, card = _halve(offer, turn[_SKIP, lane], u16(1), 8)
        rest, skip, card = _halve(rest, skip, card, 4)
        rest, skip, card = _halve(rest, skip, card, 2)
        rest, skip, card = _halve(rest, skip, card, 1)
        turn[_CARD, lane] = card & offer


@step
def _halve(cards: u16, skip: u16, card: u16, width: int) -> tuple[u16, u16, u16]:
    lower = u16(popcount(u16(cards & (1 << width) - 1)))
    if i16(lower) <= i16(skip):
        return u16(cards >> width), u16(skip - lower), u16(card << width)
    return cards, skip, card


@step
def _move_card(hands: Masks, drawer: int, turn: Masks) -> None:
    for seat in range(len(hands)):
        for lane in range(LANES):
            is_involved = (seat == drawer) | (turn[_SOURCE, lane] == u16(seat))
            hands[seat, lane] ^= _choose(is_involved, turn[_CARD, lane], u16(0))


@step
def _note_draw(lanes: Lanes, drawer: int, turn: Masks) -> None:
    hands, notes = lanes
    for lane in range(LANES):
        card, out = turn[_CARD, lane], notes[FIRST_OUT, lane]
        notes[TURNS, lane] += u16(card != 0)
        notes[PICKS, lane] += u16(card & _MAID)
        emptied = _choose(hands[drawer, lane] == 0, u16(drawer), u16(_NOBODY))
        emptied = _choose(turn[_OFFER, lane] == card, turn[_SOURCE, lane], emptied)
        notes[FIRST_OUT, lane] = _choose(out == _NOBODY, emptied, out)


@step
def _find_finished(lanes: Lanes, turn: Masks, finished: Masks) -> int:
    """List the lanes in which one seat alone has cards, and return how many they are."""
    hands, notes = lanes
    for lane in range(LANES):
        turn[0, lane] = 0
    for seat in range(len(hands)):
        for lane in range(LANES):
            has_cards = hands[seat, lane] != 0
            turn[0, lane] += u16(has_cards)
            notes[LOSER, lane] = _choose(has_cards, u16(seat), notes[LOSER, lane])
    found = u64(0)
    for lane in range(LANES):
        finished[found] = lane
        found += u64(turn[0, lane] == 1)
    return int(np.int64(found))


@step
def _record(lanes: Lanes, lane: u16, outcomes: Outcomes, game: u64) -> None:
    """Copy a game's outcome, and clear its last card so that it is found only once."""
    for row in range(ROWS):
        outcomes[row, game] = lanes.notes[row, lane]
    lanes.hands[lanes.notes[LOSER, lane], lane] = 0


@step
def _choose(condition: bool, if_so: u16, if_not: u16) -> u16:
    return if_so if condition else if_not
