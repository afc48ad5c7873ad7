"""Short games with few coins, hundreds at a time in lockstep.

Games with the same number of players left share a stage, in which each game has a lane:

    stages[players, row, lane]   a byte each: the turn, the pot, and each place's purse and seat
    spins[players, lane]         the spins so far

As in `rules`, the players still in fill the first places, and a purse is what its owner can pay and
stay in. The places of a stage spin in turn, each in a loop over the lanes with no branches, which
the compiler vectorises. A game stops when a purse falls below zero, and after a few more spins of
its stage it moves down to the next, without that player.
"""

from typing import NamedTuple

import numpy as np
from numpy import int8 as i8
from numpy import uint8 as u8
from numpy import uint64 as u64
from numpy.typing import NDArray

from oddsaudit.base.compiled import kernel, lean_step
from oddsaudit.games.dreidel_ruin.parameters import Parameters
from oddsaudit.games.dreidel_ruin.rules import GIMEL, HAY, SHIN, Payments, ante_due
from oddsaudit.games.dreidel_ruin.simulator.endings import (
    Endings,
    Integers,
    blank_endings,
    to_tally,
)
from oddsaudit.simulation.bits import aligned_zeros, list_marked, only_if
from oddsaudit.simulation.faces import LANES, LaneTop, lane_top, spin_lanes
from oddsaudit.simulation.tally import Tally
from oddsaudit.simulation.words import Bits, bits_from

Bytes = NDArray[i8]

VERSION = 1  # raise it whenever a seed gives other games
SUPPORTS = {"players", "coins", "stacks", "half", "out", "nun", "gimel", "hay", "shin"}
SUPPORTS |= {"ante", "penalty", "refill_at", "ante_every"}
_WIDTH = 2 * LANES + 64  # half the lanes wait; a power of two would share few cache sets
_TURN, _POT, _PURSE = range(3)  # rows; each place has its purse, and its seat in the next row
_PLACE, _BY_SHIN, _STOPPED = 31, 64, -128  # the parts of a turn: whose it is, and two flags


class Stages(NamedTuple):
    """All games in play, by stage and lane, and room to work in."""

    stages: Bytes
    spins: NDArray[np.uint32]
    sizes: Integers  # by stage, the lanes in use
    antes: Bytes  # by lane: what each player owes after this spin,
    played: Bytes  # and the spins that `spins` does not count yet
    stopped: NDArray[np.uint16]  # a list of lanes


def simulate(params: Parameters, games: int, rng: np.random.Generator) -> Tally:
    params.require(SUPPORTS)
    players, payments = params.players, params.payments
    room = Stages(
        aligned_zeros((players + 1, _PURSE + 2 * players, _WIDTH), i8),
        aligned_zeros((players + 1, _WIDTH), np.uint32),
        np.zeros(players + 1, np.int64),
        aligned_zeros((LANES,), i8),
        aligned_zeros((LANES,), i8),
        np.zeros(LANES, np.uint16),
    )
    places = np.column_stack([params.first_purses, range(players)])
    opening = np.array([0, players * params.ante, *places.flat], i8)
    endings = blank_endings(players, games)
    _play(opening, payments, lane_top(params.top, rng), room, bits_from(rng), endings)
    return to_tally(params, endings)


@kernel
def _play(
    opening: Bytes,
    payments: Payments,
    top: LaneTop,
    room: Stages,
    bits: Bits,
    endings: Endings,
) -> None:
    """Play a game from the rows of `opening` for each element of `endings.spins`."""
    seats, games = len(room.sizes) - 1, len(endings.spins)
    started = exits = finished = 0
    while finished < games:
        while started < games and room.sizes[seats] < LANES:
            lane = u64(room.sizes[seats])
            for row in range(len(opening)):
                room.stages[u64(seats), row, lane] = opening[row]
            room.spins[seats, lane] = 0
            room.sizes[seats] += 1
            started += 1
        players = _next_stage(room.sizes)
        _spin_rounds(players, payments, top, room, bits)
        for i in range(_find_stopped(players, room, top.faces) - 1, -1, -1):
            lane, stage = u64(room.stopped[i]), room.stages[u64(players)]
            if players == seats:
                endings.first_exits[exits] = room.spins[u64(players), lane]
                exits += 1
            if players == 2:
                endings.spins[finished] = room.spins[2, lane]
                finished += 1
                for row in (_PURSE, _PURSE + 2):
                    endings.wins[u8(stage[row + 1, lane])] += stage[row, lane] >= 0
            else:
                _move_down(u64(players), lane, payments, room)
            _close_gap(u64(players), lane, room)


@lean_step
def _next_stage(sizes: Integers) -> int:
    """Choose the lowest stage that is full, or else the highest that has any games."""
    highest = 0
    for players in range(2, len(sizes)):
        if sizes[players] >= LANES:
            return players
        highest = players if sizes[players] else highest
    return highest


@lean_step
def _spin_rounds(players: int, payments: Payments, top: LaneTop, room: Stages, bits: Bits) -> None:
    """Play a few whole rounds in one stage: more with fewer players, who last longer."""
    stage, antes = room.stages[players], room.antes
    for spin in range(players * max(1, 32 // (players * players))):
        spin_lanes(top, bits)
        _spin(top.faces, players, spin % players, payments, room)
        for row in range(_PURSE, _PURSE + 2 * players, 2):
            for lane in range(LANES):
                purse = stage[u64(row), lane] = i8(stage[u64(row), lane] - antes[lane])
                stage[_TURN, lane] |= purse & _STOPPED
    for lane in range(LANES):
        room.spins[players, lane] += u8(room.played[lane])
        room.played[lane] = 0


@lean_step
def _spin(faces: NDArray[u8], players: int, place: int, payments: Payments, room: Stages) -> None:
    """Spin in each lane where it is this place's turn, and add any antes due to the pot."""
    stage, ends_round, purses = room.stages[players], place == players - 1, u64(_PURSE + 2 * place)
    low_pot = i8(127 if ends_round and payments.ante_every_round else min(payments.refill_at, 127))
    following, fine = i8(0 if ends_round else place + 1), i8(-payments.penalty)
    ante, all_antes = i8(payments.ante), i8(players * payments.ante)
    round_up, antes = u8(payments.round_up), room.antes
    # Two short loops vectorise where one long one does not. In between, `antes` holds the takings.
    for lane in range(LANES):
        pot, face = stage[_POT, lane], only_if(stage[_TURN, lane] == i8(place), faces[lane])
        taken = only_if(face == GIMEL, u8(pot)) | only_if(face == SHIN, u8(fine))
        antes[lane] = taken | only_if(face == HAY, u8(u8(pot + round_up) >> 1))
    for lane in range(LANES):
        turn, taken = stage[_TURN, lane], antes[lane]
        purse, pot = i8(stage[purses, lane] + taken), i8(stage[_POT, lane] - taken)
        is_turn = turn == i8(place)
        is_due = is_turn & (purse >= 0) & (pot <= low_pot)
        passed = i8(following | only_if(bool(purse < 0), u8(_BY_SHIN)))
        stage[_TURN, lane], stage[purses, lane] = passed if is_turn else turn, purse
        stage[_POT, lane] = pot + only_if(is_due, u8(all_antes))
        antes[lane] = only_if(is_due, u8(ante))
        room.played[lane] += i8(is_turn)


@lean_step
def _find_stopped(players: int, room: Stages, marks: NDArray[u8]) -> int:
    """List the lanes of a stage in which someone has to leave, and return how many they are."""
    stage = room.stages[players]
    for lane in range(LANES):
        marks[lane] = stage[_TURN, lane] < 0
    return list_marked(marks[: room.sizes[players]], room.stopped)


@lean_step
def _move_down(players: u64, lane: u64, payments: Payments, room: Stages) -> None:
    """Copy a game to the next stage without one broke player. With more, it arrives stopped."""
    left = players - u64(1)
    stage, below, new = room.stages[players], room.stages[left], u64(room.sizes[left])
    leaver = 0
    for place in range(np.int64(players)):
        leaver = place if stage[u64(_PURSE + 2 * place), lane] < 0 else leaver
    flags = stage[_TURN, lane]
    pot = stage[_POT, lane] + stage[u64(_PURSE + 2 * leaver), lane] + payments.must_keep
    turn = flags & _PLACE
    # A shin that puts the spinner out comes before the ante, which is therefore still to pay.
    ante = ante_due(pot, turn == 0, payments) * (flags & _BY_SHIN != 0)
    turn, signs = turn - (leaver < turn), 0
    for place in range(np.int64(left)):
        row, old = u64(_PURSE + 2 * place), u64(_PURSE + 2 * (place + (place >= leaver)))
        purse = stage[old, lane] - ante
        below[row, new], below[row + u64(1), new] = purse, stage[old + u64(1), lane]
        signs |= purse
    below[_TURN, new] = turn * (turn < np.int64(left)) | signs & _STOPPED
    below[_POT, new] = pot + np.int64(left) * ante
    room.spins[left, new] = room.spins[players, lane]
    room.sizes[left] += 1


@lean_step
def _close_gap(players: u64, lane: u64, room: Stages) -> None:
    """Give a lane whose game has left to the last game of its stage."""
    room.sizes[players] -= 1
    stage, last = room.stages[players], u64(room.sizes[players])
    for row in range(_PURSE + 2 * np.int64(players)):
        stage[row, lane] = stage[row, last]
    room.spins[players, lane] = room.spins[players, last]
