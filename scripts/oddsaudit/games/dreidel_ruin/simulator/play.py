"""Whole games: in runs of four spins while that is safe, and otherwise spin by spin.

A game starts on a fresh word of faces, and so do its last two players.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from oddsaudit.base.compiled import kernel, lean_step
from oddsaudit.games.dreidel_ruin.parameters import Parameters
from oddsaudit.games.dreidel_ruin.simulator.rules import Integers, Rules, rules_of, spin
from oddsaudit.games.dreidel_ruin.simulator.runs import Runs, first_row, pack, score_runs, unpack
from oddsaudit.games.dreidel_ruin.simulator.spinning import (
    RUNS,
    SPINS_PER_RUN,
    SPINS_PER_WORD,
    Spinner,
    make_spinner,
    spin_word,
)
from oddsaudit.model.game import Key
from oddsaudit.simulation.tally import Tally, by_seat, from_outcomes
from oddsaudit.simulation.words import Bits, bits_from

VERSION = 1  # raise it whenever a seed gives other games
SUPPORTS = {"players", "coins", "stacks", "half", "out", "nun", "gimel", "hay", "shin"}
SUPPORTS |= {"ante", "penalty", "refill_at", "ante_every"}


class Setup(NamedTuple):
    purses: Integers  # after the opening ante
    rules: Rules
    spinner: Spinner
    runs: Runs


def simulate(params: Parameters, games: int, rng: np.random.Generator) -> Tally:
    params.require(SUPPORTS)
    wins = np.zeros(params.players, np.int64)
    spins, first_exits = np.zeros((2, games), np.int64)
    play_games(prepare(params), bits_from(rng), wins, spins, first_exits)
    hits = by_seat("wins", wins)
    if params.may_have_no_winner:
        hits[Key("no_winner")] = games - int(wins.sum())
    lengths = {Key("spins"): from_outcomes(spins), Key("first_exit"): from_outcomes(first_exits)}
    return Tally(games, hits=hits, histograms=lengths)


@lru_cache(maxsize=1)  # blocks of one case come in a row
def prepare(params: Parameters) -> Setup:
    rules, coins = rules_of(params), np.array(params.starting_coins)
    runs = score_runs(params.players, int(coins.sum()), rules)
    return Setup(coins - rules.ante - rules.must_keep, rules, make_spinner(params.top), runs)


@lean_step
def play_runs(
    packed: int, row: int, faces: int, unspun: int, setup: Setup, bits: Bits
) -> tuple[int, int, int, int, int]:
    """Play runs until one is not safe. Returns the new arguments, and the spins played."""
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
def play(seats: Integers, purses: Integers, setup: Setup, bits: Bits) -> tuple[int, int, int, int]:
    """One game. Returns the players left, the spins, the first exit and the pot."""
    players, runs = len(seats), setup.runs
    for seat in range(players):
        seats[seat], purses[seat] = seat, setup.purses[seat]
    pot = players * setup.rules.ante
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
            players, turn, pot = spin(faces & 3, seats, purses, players, turn, pot, setup.rules)
            faces, unspun, spins = faces >> 2, unspun - 1, spins + 1
            if players < before:
                first_exit = first_exit or spins
                if players <= 2:
                    unspun = 0
                    break
    return players, spins, first_exit, pot


@kernel
def play_games(
    setup: Setup, bits: Bits, wins: Integers, spins: Integers, first_exits: Integers
) -> None:
    seats, purses = np.zeros_like(wins), np.zeros_like(wins)
    for game in range(len(spins)):
        winners, spins[game], first_exits[game], _ = play(seats, purses, setup, bits)
        wins[seats[0]] += winners
