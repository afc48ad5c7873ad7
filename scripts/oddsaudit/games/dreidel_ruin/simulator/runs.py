"""Four spins at a time, for as long as nobody leaves.

All purses are packed in one integer, `width` bits to each, the top one of which is a guard. A row
of the tables stands for a number of players, a pot and whose turn it is. For each run of four
faces, scored once by the rules of single spins, it holds:

    dips      the most that each purse falls on the way, packed
    changes   what each purse has gained at the end, packed
    moves     the row after the run

A dip that is larger than its purse clears the guard bit when it is subtracted. Someone leaves
during that run, so it is played spin by spin, as are tables too large to pack and pots with no row.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsaudit.base.compiled import kernel, lean_step
from oddsaudit.games.dreidel_ruin.rules import Payments, ante_due, gain
from oddsaudit.games.dreidel_ruin.simulator.endings import Integers
from oddsaudit.games.dreidel_ruin.simulator.spinning import RUNS, SPINS_PER_RUN

_MOST_ROWS = 2048  # 10 MB


class Runs(NamedTuple):
    """What each run of four spins does at each table, and how the purses are packed."""

    width: int
    guards: int  # the top bit of every purse
    most_players: int
    pots: int  # those below this have rows
    dips: Integers  # [RUNS·row + run]; flat, since the next lookup waits for this one
    changes: Integers
    moves: NDArray[np.uint32]  # RUNS·row


def score_runs(players: int, coins: int, payments: Payments) -> Runs:
    """Build the tables for a game of so many players, with so many coins in all."""
    width = coins.bit_length() + 1
    most_players = min(players, 63 // width)
    guards = sum(1 << (width * place - 1) for place in range(1, most_players + 1))
    turns = sum(range(2, most_players + 1))
    pots = min(coins + 1, _MOST_ROWS // turns)
    dips, changes = np.zeros((2, pots * turns * RUNS), np.int64)
    runs = Runs(width, guards, most_players, pots, dips, changes, np.zeros(len(dips), np.uint32))
    _score_all(runs, payments)
    return runs


@lean_step
def first_row(players: int, runs: Runs) -> int:
    """The tables' first row for so many players. Their rows then go by pot, and then by turn."""
    return runs.pots * (players * (players - 1) // 2 - 1)


@lean_step
def pack(amounts: Integers, players: int, width: int) -> int:
    """Put the players' amounts into one integer, `width` bits to each."""
    packed = 0
    for place in range(players):
        packed += amounts[place] << (width * place)
    return packed


@lean_step
def unpack(packed: int, purses: Integers, players: int, width: int) -> None:
    """Copy packed purses into `purses`, without their guard bits."""
    for place in range(players):
        purses[place] = (packed >> (width * place)) & ((1 << (width - 1)) - 1)


@kernel
def _score_all(runs: Runs, payments: Payments) -> None:
    """Fill every cell of the tables."""
    changes, dips = np.zeros((2, runs.most_players), np.int64)
    for players in range(2, runs.most_players + 1):
        for index in range(runs.pots * players):
            for run in range(RUNS):
                _score(run, players, index, runs, payments, changes, dips)


@lean_step
def _score(
    run: int,
    players: int,
    index: int,
    runs: Runs,
    payments: Payments,
    changes: Integers,
    dips: Integers,
) -> None:
    """Fill one cell of the tables. `changes` and `dips` are room to work in."""
    pot, turn = divmod(index, players)
    for place in range(players):
        changes[place] = dips[place] = 0
    for shift in range(0, 2 * SPINS_PER_RUN, 2):
        taken = gain((run >> shift) & 3, pot, payments)
        changes[turn] += taken
        turn, pot = turn + 1, pot - taken
        ante = ante_due(pot, turn == players, payments)
        for place in range(players):
            changes[place] -= ante
            dips[place] = max(dips[place], -changes[place])
        turn, pot = turn * (turn < players), pot + players * ante
    too_deep = 1 << (runs.width - 1)  # for any purse
    for place in range(players):
        dips[place] = min(dips[place], too_deep) if pot < runs.pots else too_deep
    first = first_row(players, runs)
    cell = RUNS * (first + index) + run
    runs.dips[cell] = pack(dips, players, runs.width)
    runs.changes[cell] = pack(changes, players, runs.width)
    runs.moves[cell] = RUNS * (first + min(pot, runs.pots - 1) * players + turn)
