"""Plays games by the table, many in lockstep, since each step waits on memory.

A lane holds one game: the slot that it has reached, and the position of its stream. `Games` has
each game as it stood when its current call began, which is where Python takes over.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import uint64 as u64
from numpy.typing import NDArray

from oddsaudit.base.compiled import kernel, lean_step
from oddsaudit.games.rules_file.simulator.draws import BITS, STRIDE, WIDEST, word_at
from oddsaudit.games.rules_file.simulator.table import LOW_HALF, OVER, Arrays

MOST_TURNS = 10**6
LANES = 64


class Games(NamedTuple):
    states: NDArray[np.int64]
    positions: NDArray[u64]
    turns: NDArray[np.int64]
    totals: NDArray[np.float64]  # a row for each game, a column for each key


@kernel
def follow(table: Arrays, games: Games, waiting: Any, count: int) -> tuple[int, int, int]:
    """Plays the last of the first `count` games in `waiting`, until enough of them are stuck.

    A game is stuck at an unseen run, or at MOST_TURNS. Returns how many were never started, how
    many are stuck (they follow those in `waiting`), and the calls that the table served.
    """
    lanes, slots = np.empty(LANES, np.int64), np.empty(LANES, np.int64)
    positions, words = np.empty(LANES, u64), np.empty(LANES, np.int64)
    stuck = np.empty(2 * LANES, np.int64)
    live = stuck_count = served = 0
    while True:
        while live < LANES and count and stuck_count < LANES:
            count -= 1
            lanes[live] = game = waiting[count]
            slots[live], positions[live] = games.states[game], games.positions[game]
            live += 1
        if not live:
            break
        for lane in range(live):  # a loop of its own lets all these loads wait at once
            words[lane] = table.slots[slots[lane]]
        for lane in range(live - 1, -1, -1):
            word, game = words[lane], lanes[lane]
            if word > 0:
                positions[lane] += u64(STRIDE)
                drawn = _outcome(table.cuts, word >> 32, word_at(positions[lane]))
                slots[lane] = (word & LOW_HALF) + drawn
                continue
            if word < 0:
                served += 1
                slots[lane] = _end_call(table, games, game, -1 - word, positions[lane])
                if slots[lane] != OVER and games.turns[game] < MOST_TURNS:
                    continue
            if games.states[game] != OVER:
                stuck[stuck_count] = game
                stuck_count += 1
            live -= 1
            lanes[lane], slots[lane], positions[lane] = lanes[live], slots[live], positions[live]
    waiting[count : count + stuck_count] = stuck[:stuck_count]
    return count, stuck_count, served


@lean_step
def _outcome(cuts: NDArray[np.float64], shape: int, bits: int) -> int:
    if shape <= WIDEST:
        return bits * shape >> BITS
    first, count = shape - WIDEST + 1, int(cuts[shape - WIDEST])
    point, outcome = bits / 2.0**BITS * cuts[first + count - 1], 0
    for index in range(count):
        outcome += cuts[first + index] <= point
    return outcome


@lean_step
def _end_call(table: Arrays, games: Games, game: int, ending: int, position: u64) -> int:
    """Adds the call's scores, and returns the next state."""
    place = ending >> 32
    while table.keys[place] >= 0:
        games.totals[game, table.keys[place]] += table.amounts[place]
        place += 1
    games.states[game], games.positions[game] = ending & LOW_HALF, position
    games.turns[game] += 1
    return ending & LOW_HALF
