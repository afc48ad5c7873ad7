"""Games of any size, one at a time: in runs of four spins while nobody leaves, else spin by spin.

A game starts on a fresh word of faces, and so do its last two players.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from oddsaudit.base.compiled import kernel, lean_step
from oddsaudit.games.dreidel_ruin.parameters import Parameters
from oddsaudit.games.dreidel_ruin.rules import Payments, spin
from oddsaudit.games.dreidel_ruin.simulator.endings import Integers, blank_endings, to_tally
from oddsaudit.games.dreidel_ruin.simulator.runs import Runs, first_row, pack, score_runs, unpack
from oddsaudit.games.dreidel_ruin.simulator.spinning import (
    RUNS,
    SPINS_PER_RUN,
    SPINS_PER_WORD,
    Spinner,
    make_spinner,
    spin_word,
)
from oddsaudit.simulation.tally import Tally
from oddsaudit.simulation.words import Bits, bits_from

NAME = "simulator"  # as histories know this kernel
VERSION = 1  # raise it whenever a seed gives other games
SUPPORTS = {"players", "coins", "stacks", "half", "out", "nun", "gimel", "hay", "shin"}
SUPPORTS |= {"ante", "penalty", "refill_at", "ante_every"}


class Prepared(NamedTuple):
    """All that is worked out once for a case, before any game."""

    purses: Integers  # after the opening ante
    payments: Payments
    spinner: Spinner
    runs: Runs


def simulate(params: Parameters, games: int, rng: np.random.Generator) -> Tally:
    params.require(SUPPORTS)
    endings = blank_endings(params.players, games)
    play_games(prepare(params), bits_from(rng), *endings)
    return to_tally(params, endings)


@lru_cache(maxsize=1)  # blocks of one case come in a row
def prepare(params: Parameters) -> Prepared:
    payments = params.payments
    runs = score_runs(params.players, sum(params.starting_coins), payments)
    return Prepared(np.array(params.first_purses), payments, make_spinner(params.top), runs)


@lean_step
def play_runs(
    packed: int, row: int, faces: int, unspun: int, setup: Prepared, bits: Bits
) -> tuple[int, int, int, int, int]:
    """Play runs of four spins on packed purses, and stop before one in which someone may leave.

    `faces` holds `unspun` faces that are drawn but not played. Returns the new values of the first
    four arguments, and the spins played.
    """
    runs, start, spins = setup.runs, RUNS * row, 0
    while True:
        if not unspun:
            faces, unspun = spin_word(setup.spinner, bits), SPINS_PER_WORD
        cell = np.uint64(start + (faces & (RUNS - 1)))
        if (packed - runs.dips[cell]) & runs.guards != runs.guards:
            return packed, start // RUNS, faces, unspun, spins
        packed, start = packed + runs.changes[cell], int(runs.moves[cell])
        faces >>= 2 * SPINS_PER_RUN
        unspun -= SPINS_PER_RUN
        spins += SPINS_PER_RUN


@lean_step
def play(
    seats: Integers, purses: Integers, setup: Prepared, bits: Bits
) -> tuple[int, int, int, int]:
    """Play one game, and return the players left, the spins, the first exit and the pot.

    `seats` and `purses` are room to work in. A winner ends up in their first place.
    """
    players, runs = len(seats), setup.runs
    for seat in range(players):
        seats[seat], purses[seat] = seat, setup.purses[seat]
    pot = players * setup.payments.ante
    turn = spins = first_exit = faces = unspun = 0
    while players > 1:
        if players <= runs.most_players and pot < runs.pots:
            first, packed = first_row(players, runs), pack(purses, players, runs.width)
            packed, row, faces, unspun, played = play_runs(
                packed + runs.guards, first + pot * players + turn, faces, unspun, setup, bits
            )
            if played:
                unpack(packed, purses, players, runs.width)
                pot, turn = divmod(row - first, players)
                spins += played
        elif not unspun:
            faces, unspun = spin_word(setup.spinner, bits), SPINS_PER_WORD
        for _ in range(SPINS_PER_RUN):
            before = players
            players, turn, pot = spin(faces & 3, seats, purses, players, turn, pot, setup.payments)
            faces, unspun, spins = faces >> 2, unspun - 1, spins + 1
            if players < before:
                first_exit = first_exit or spins
                if players <= 2:
                    unspun = 0
                    break
    return players, spins, first_exit, pot


@kernel
def play_games(
    setup: Prepared, bits: Bits, wins: Integers, spins: Integers, first_exits: Integers
) -> None:
    """Play a game for each element of `spins`, and write down how each ended."""
    seats, purses = np.zeros_like(wins), np.zeros_like(wins)
    for game in range(len(spins)):
        winners, spins[game], first_exits[game], _ = play(seats, purses, setup, bits)
        wins[seats[0]] += winners
