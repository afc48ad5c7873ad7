"""Plays games by the table, many in lockstep, since each step waits on memory.

A lane holds one game: the slot that it has reached, and the position of its stream. `Games` has
each game as it stood when its current call began, which is where Python takes over.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import uint64 as u64
from numpy.typing import NDArray

from oddsaudit.base.compiled import kernel, lean_step, step
from oddsaudit.games.rules_file.simulator.draws import BITS, STRIDE, WIDEST, word_at
from oddsaudit.games.rules_file.simulator.table import LOW_HALF, OVER, Arrays

MOST_TURNS = 10**6
LANES = 128


class Games(NamedTuple):
    """Holds each game of a block as it stood when its current call began."""

    states: NDArray[np.int64]
    positions: NDArray[u64]
    turns: NDArray[np.int64]
    totals: NDArray[np.float64]  # a row for each game, a column for each key


class _Lanes(NamedTuple):
    """Holds the games that are being played side by side, one in each lane."""

    games: NDArray[u64]
    slots: NDArray[u64]
    positions: NDArray[u64]
    words: NDArray[np.int64]  # what their slots hold
    drawing: NDArray[u64]  # the lanes whose word is a draw
    ending: NDArray[u64]  # and the others


@kernel
def follow(table: Arrays, games: Games, waiting: Any, count: int) -> tuple[int, int, int]:
    """Plays the last of the first `count` games in `waiting`, until enough of them are stuck.

    A game is stuck at an unseen run, or at MOST_TURNS. Returns how many were never started, how
    many are stuck (they follow those in `waiting`), and the calls that the table served.
    """
    lanes = _Lanes(_lane(u64), _lane(u64), _lane(u64), _lane(np.int64), _lane(u64), _lane(u64))
    stuck = np.empty(2 * LANES, np.int64)
    live = stuck_count = served = 0
    while True:
        while live < LANES and count and stuck_count < LANES:
            count -= 1
            lanes.games[live] = game = waiting[count]
            lanes.slots[live], lanes.positions[live] = games.states[game], games.positions[game]
            live += 1
        if not live:
            break
        draws = _sort_lanes(table, lanes, live)
        _draw(table, lanes, draws)
        served += live - draws
        for place in range(live - draws - 1, -1, -1):  # so a lane that moves down is done with
            lane = lanes.ending[place]
            if _end_call(table, games, lanes, lane):
                continue
            if games.states[lanes.games[lane]] != OVER:
                stuck[stuck_count] = lanes.games[lane]
                stuck_count += 1
            live -= 1
            lanes.games[lane], lanes.slots[lane] = lanes.games[live], lanes.slots[live]
            lanes.positions[lane] = lanes.positions[live]
    for place in range(stuck_count):
        waiting[count + place] = stuck[place]
    return count, stuck_count, served


@step
def _lane(kind: Any) -> Any:
    return np.empty(LANES, kind)


@lean_step
def _sort_lanes(table: Arrays, lanes: _Lanes, live: int) -> int:
    """Loads each lane's word, and returns how many are draws. No branch waits for a load."""
    for lane in range(live):
        lanes.words[lane] = table.slots[lanes.slots[lane]]
    draws = u64(0)
    for lane in range(live):
        lanes.drawing[draws] = lanes.ending[u64(lane) - draws] = lane
        draws += u64(lanes.words[lane] > 0)
    return int(np.int64(draws))


@lean_step
def _draw(table: Arrays, lanes: _Lanes, draws: int) -> None:
    """Makes one draw in each lane that waits for one, and moves the lane to the outcome's slot."""
    for place in range(draws):
        lane = lanes.drawing[place]
        lanes.positions[lane] = position = lanes.positions[lane] + u64(STRIDE)
        word = lanes.words[lane]
        lanes.slots[lane] = (word & LOW_HALF) + _outcome(table.cuts, word >> 32, word_at(position))


@lean_step
def _outcome(cuts: NDArray[np.float64], shape: int, bits: int) -> int:
    """Turns random bits into the index that a draw of this shape gives, plain or weighted."""
    if shape <= WIDEST:
        return bits * shape >> BITS
    first, count = shape - WIDEST + 1, int(cuts[shape - WIDEST])
    point, outcome = bits / 2.0**BITS * cuts[first + count - 1], 0
    for index in range(count):
        outcome += cuts[u64(first + index)] <= point
    return outcome


@lean_step
def _end_call(table: Arrays, games: Games, lanes: _Lanes, lane: u64) -> bool:
    """Adds the call's scores and moves to the next state. False if the game leaves its lane."""
    if not lanes.words[lane]:
        return False
    game, ending = lanes.games[lane], -1 - lanes.words[lane]
    place, state = u64(ending >> 32), ending & LOW_HALF
    while table.keys[place] >= 0:
        games.totals[game, u64(table.keys[place])] += table.amounts[place]
        place += u64(1)
    lanes.slots[lane] = games.states[game] = state
    games.positions[game] = lanes.positions[lane]
    games.turns[game] += 1
    return bool((state != OVER) & (games.turns[game] < MOST_TURNS))
