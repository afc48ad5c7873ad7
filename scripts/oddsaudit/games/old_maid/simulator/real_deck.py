"""Old Maid around a table, with a real deck or with pairs, a thousand games in lockstep.

A hand has a bit for each rank, so that taking a card and discarding a pair are the same XOR. Bit 0
is the odd rank: the maid, the joker or the three queens. Each game has a lane, which holds

    hands[seat, byte, lane]   eight ranks to a byte
    sizes[seat, lane]         the cards in that hand
    notes[row, lane]          the first rows of `outcomes`, as far as the game has come
    counts[row, lane]         the others, maid picks and turns, which may outgrow a byte

All lanes go round the table together. A seat's turn is a few loops over the lanes with no branches,
which the compiler vectorises; where that seat is out or the game is over, the card drawn is 0 and
changes nothing. After each round, the finished games give their lanes to new deals.

One random word makes several of a lane's choices: they are the leading digits of a fraction of 56
bits or more, each in the base of its number of options. A word serves at most 2³² sequences of
choices, and each has a chance within 2⁻⁵⁶ of its due.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy import int8 as i8
from numpy import uint8 as u8
from numpy import uint16 as u16
from numpy import uint64 as u64
from numpy.typing import NDArray

from oddsaudit.base.compiled import kernel, lean_step
from oddsaudit.games.old_maid.parameters import Parameters
from oddsaudit.games.old_maid.simulator.circle import new_deck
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
from oddsaudit.simulation.bits import aligned_zeros, list_marked, nth_bit, only_if, popcount
from oddsaudit.simulation.tally import Tally
from oddsaudit.simulation.words import Bits, Words, bits_from, fill

Bytes = NDArray[u8]

VERSION = 1  # raise it whenever a seed gives other games
SUPPORTS = {"players", "pairs", "deck", "ranks", "first", "draw_from"}
LANES = 960
_NOBODY = 0xFF
_CARDS_A_WORD = 4  # in the deal
# Rows of the workspace: the seat drawn from, its cards, how many to skip, one byte of its hand;
# the byte with the chosen card, the cards there, the skip among them; the card, and it in one byte.
_SOURCE, _OPTIONS, _SKIP, _OFFER, _AT, _CARDS_THERE, _SKIP_THERE, _CARD, _MOVED = range(9)


class TurnOrder(NamedTuple):
    """The deck, and the order of play. Seats count from 0."""

    ranks: NDArray[np.int64]  # of each card, in the order of dealing
    first: int
    to_source: int  # 1 to draw from the nearest later seat, −1 from the nearest earlier one
    turns_a_word: int


class TableLanes(NamedTuple):
    """The games in all lanes."""

    hands: Bytes
    sizes: Bytes
    notes: Bytes
    counts: NDArray[u16]
    whole: Bytes  # the rows of the first three, which are views of it


class Workspace(NamedTuple):
    """Room to work out one card in every lane."""

    rows: Bytes
    words: Words  # what is left of each lane's random fraction
    precision: u64  # the fraction's bits; times any number of options, they still fit a word


def simulate(params: Parameters, games: int, rng: np.random.Generator) -> Tally:
    order, free_lanes = order_of(params), np.empty(LANES, u16)
    playing, dealt, room = empty_lanes(params), empty_lanes(params), empty_workspace(params)
    play = partial(_play, order, playing, dealt, room, free_lanes, bits_from(rng))
    return tally_games(params, games, play)


def order_of(params: Parameters) -> TurnOrder:
    ranks = new_deck(params)[::-1].astype(np.int64)
    to_source = 1 if params.draw_from == "next" else -1
    return TurnOrder(ranks, params.first - 1, to_source, 32 // max(int(ranks[0]).bit_length(), 1))


def empty_lanes(params: Parameters) -> TableLanes:
    players, width = params.players, int(new_deck(params)[-1]) // 8 + 1
    whole = aligned_zeros((PICKS + players * (1 + width), LANES), u8)
    notes, sizes, hands = np.split(whole, [PICKS, PICKS + players])
    counts = aligned_zeros((ROWS, LANES), u16)
    return TableLanes(hands.reshape(players, width, LANES), sizes, notes, counts, whole)


def empty_workspace(params: Parameters) -> Workspace:
    precision = u64(58 if params.cards < 64 else 56)
    return Workspace(aligned_zeros((9, LANES), u8), aligned_zeros((LANES,), u64), precision)


@kernel
def _play(
    order: TurnOrder,
    playing: TableLanes,
    dealt: TableLanes,
    room: Workspace,
    free_lanes: NDArray[u16],
    bits: Bits,
    outcomes: Outcomes,
) -> None:
    """Play a game for each column of `outcomes`. New deals wait in the lanes of `dealt`."""
    players, games = len(playing.sizes), outcomes.shape[1]
    free, ready, started, finished = LANES, 0, 0, 0
    for lane in range(LANES):
        free_lanes[lane] = lane

    while finished < games:
        new = min(free, games - started)
        for i in range(new):
            if ready == 0:
                deal(order.ranks, dealt, room, bits)
                ready = LANES
            ready -= 1
            _start(dealt, u64(ready), playing, free_lanes[i])
        started += new

        for turn in range(players):
            if turn % order.turns_a_word == 0:
                fill(room.words, bits)
            take_turn(playing, (order.first + turn) % players, order.to_source, room)

        free = _find_finished(playing, room.rows, free_lanes)
        for i in range(free):
            _record(playing, free_lanes[i], outcomes, u64(finished + i))
        finished += free


@lean_step
def deal(ranks: NDArray[np.int64], lanes: TableLanes, room: Workspace, bits: Bits) -> None:
    """Give each card in turn a random one of the places still free in the hands, in every lane.

    Places are counted from seat 1's on, and `ends[seat]` is how many are free up to its last. A
    card goes to every seat from its owner's on, until `_survey` parts the hands.
    """
    hands, ends, rows = lanes.hands, lanes.sizes, room.rows
    players, cards, end = len(hands), len(ranks), 0
    for seat in range(players):
        end += (cards - seat + players - 1) // players
        for lane in range(LANES):
            ends[seat, lane] = end
        for byte in range(hands.shape[1]):
            for lane in range(LANES):
                hands[seat, byte, lane] = 0
    for dealt in range(cards):
        if dealt % _CARDS_A_WORD == 0:
            fill(room.words, bits)
        for lane in range(LANES):
            rows[_OPTIONS, lane] = cards - dealt
        _choose_skips(room)
        at, card = u64(ranks[dealt] >> 3), u8(1 << (ranks[dealt] & 7))
        for seat in range(players):
            for lane in range(LANES):
                is_within = rows[_SKIP, lane] < ends[seat, lane]
                ends[seat, lane] -= u8(is_within)
                hands[seat, at, lane] ^= only_if(is_within, card)
    _survey(lanes)


@lean_step
def _choose_skips(room: Workspace) -> None:
    """In each lane, choose a number below its options with the next digit of its fraction."""
    rows, words, precision = room
    fraction = (u64(1) << precision) - u64(1)
    for lane in range(LANES):
        scaled = (words[lane] & fraction) * u64(rows[_OPTIONS, lane])
        words[lane], rows[_SKIP, lane] = scaled, scaled >> precision


@lean_step
def _survey(lanes: TableLanes) -> None:
    """Part and count the hands. Note the maid's seat, the lowest empty seat and the pairs left."""
    hands, sizes, notes = lanes.hands, lanes.sizes, lanes.notes
    for lane in range(LANES):
        notes[FIRST_OUT, lane], notes[PAIRS_LEFT, lane] = _NOBODY, 0
    for seat in range(len(hands) - 1, -1, -1):
        for byte in range(hands.shape[1]):
            for lane in range(LANES):
                hand = u8(hands[seat, byte, lane] ^ only_if(seat > 0, hands[seat - 1, byte, lane]))
                hands[seat, byte, lane] = hand
                sizes[seat, lane] += popcount(hand)
        for lane in range(LANES):
            size, holder, out = sizes[seat, lane], notes[HOLDER, lane], notes[FIRST_OUT, lane]
            notes[HOLDER, lane] = u8(seat) if hands[seat, 0, lane] & 1 else holder
            notes[FIRST_OUT, lane] = out if size else u8(seat)
            notes[PAIRS_LEFT, lane] += size
    for lane in range(LANES):
        notes[PAIRS_LEFT, lane] >>= 1


@lean_step
def _start(dealt: TableLanes, deal: u64, playing: TableLanes, lane: u16) -> None:
    """Move a deal into a free lane."""
    for row in range(FIRST_OUT, len(dealt.whole)):
        playing.whole[u64(row), lane] = dealt.whole[u64(row), deal]
    playing.counts[PICKS, lane] = playing.counts[TURNS, lane] = 0


@lean_step
def take_turn(lanes: TableLanes, drawer: int, to_source: int, room: Workspace) -> None:
    """Let one seat draw a card in every lane where it is still playing."""
    _find_source(lanes.sizes, drawer, to_source, room.rows)
    _choose_skips(room)
    _find_card(lanes, drawer, room.rows)
    _move_card(lanes, drawer, room.rows)
    _note_draw(lanes, drawer, room.rows)


@lean_step
def _find_source(sizes: Bytes, drawer: int, to_source: int, rows: Bytes) -> None:
    """Find the nearest seat with cards in each lane, by going from the farthest to the nearest."""
    for lane in range(LANES):
        rows[_SOURCE, lane], rows[_OPTIONS, lane] = _NOBODY, 1
    for distance in range(len(sizes) - 1, 0, -1):
        seat = u8((drawer + to_source * distance) % len(sizes))
        for lane in range(LANES):
            size, source, options = sizes[seat, lane], rows[_SOURCE, lane], rows[_OPTIONS, lane]
            rows[_SOURCE, lane], rows[_OPTIONS, lane] = (seat, size) if size else (source, options)


@lean_step
def _find_card(lanes: TableLanes, drawer: int, rows: Bytes) -> None:
    """Skip the chosen number of the source's cards, byte by byte, and find the next one's bit."""
    hands, sizes = lanes.hands, lanes.sizes
    for byte in range(hands.shape[1]):
        for seat in range(len(hands)):
            if seat != drawer:
                for lane in range(LANES):
                    is_source = rows[_SOURCE, lane] == u8(seat)
                    rows[_OFFER, lane] |= only_if(is_source, hands[seat, byte, lane])
        for lane in range(LANES):
            offer, skip = rows[_OFFER, lane], rows[_SKIP, lane]
            found = rows[_AT, lane], rows[_CARDS_THERE, lane], rows[_SKIP_THERE, lane]
            found = (u8(byte), offer, skip) if i8(skip) >= 0 else found
            rows[_AT, lane], rows[_CARDS_THERE, lane], rows[_SKIP_THERE, lane] = found
            rows[_OFFER, lane], rows[_SKIP, lane] = 0, skip - popcount(offer)
    for lane in range(LANES):
        card = nth_bit(rows[_CARDS_THERE, lane], rows[_SKIP_THERE, lane])
        rows[_CARD, lane] = only_if(sizes[drawer, lane] != 0, card)


@lean_step
def _move_card(lanes: TableLanes, drawer: int, rows: Bytes) -> None:
    """Take the card from the source. The drawer keeps it, or discards it with its match."""
    hands, sizes = lanes.hands, lanes.sizes
    for byte in range(hands.shape[1]):
        for lane in range(LANES):
            card = rows[_MOVED, lane] = only_if(rows[_AT, lane] == u8(byte), rows[_CARD, lane])
            hand = hands[drawer, byte, lane] = u8(hands[drawer, byte, lane] ^ card)
            sizes[drawer, lane] += u8(1) if u8(hand & card) else only_if(card != 0, u8(-1))
        for seat in range(len(hands)):
            if seat != drawer:
                for lane in range(LANES):
                    card = only_if(rows[_SOURCE, lane] == u8(seat), rows[_MOVED, lane])
                    hands[seat, byte, lane] ^= card
                    sizes[seat, lane] -= u8(card != 0)


@lean_step
def _note_draw(lanes: TableLanes, drawer: int, rows: Bytes) -> None:
    """Count the turn and any pick of the maid, and note the first seat to go out."""
    sizes, notes = lanes.sizes, lanes.notes
    for lane in range(LANES):
        card = rows[_CARD, lane]
        lanes.counts[TURNS, lane] += u16(card != 0)
        lanes.counts[PICKS, lane] += u16((card == 1) & (rows[_AT, lane] == 0))
    for lane in range(LANES):
        source, out = rows[_SOURCE, lane], notes[FIRST_OUT, lane]
        emptied = u8(_NOBODY) if sizes[drawer, lane] else u8(drawer)
        emptied = source if rows[_OPTIONS, lane] == 1 else emptied
        notes[FIRST_OUT, lane] = emptied if out == _NOBODY else out


@lean_step
def _find_finished(lanes: TableLanes, rows: Bytes, finished: NDArray[u16]) -> int:
    """List the lanes in which one seat alone has cards, and return how many they are."""
    sizes, notes = lanes.sizes, lanes.notes
    for lane in range(LANES):
        rows[_OPTIONS, lane] = 0
    for seat in range(len(sizes)):
        for lane in range(LANES):
            size, loser = sizes[seat, lane], notes[LOSER, lane]
            rows[_OPTIONS, lane] += u8(size != 0)
            notes[LOSER, lane] = u8(seat) if size else loser
    for lane in range(LANES):
        rows[_OPTIONS, lane] = rows[_OPTIONS, lane] == 1
    return list_marked(rows[_OPTIONS], finished)


@lean_step
def _record(lanes: TableLanes, lane: u16, outcomes: Outcomes, game: u64) -> None:
    """Copy a game's outcome, and clear its last card so that it is found only once."""
    for row in range(ROWS):
        outcomes[row, game] = lanes.notes[row, lane] if row < PICKS else lanes.counts[row, lane]
    lanes.sizes[lanes.notes[LOSER, lane], lane] = 0
