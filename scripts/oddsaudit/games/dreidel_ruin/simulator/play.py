"""Whole games, spin by spin while three or more are in, and four spins at a time for the last two.

The players still in fill the first places of `seats` and `purses`, in order of play. A purse is
what its owner can pay without leaving. Antes are only counted, in `antes`, and are taken from the
purses when someone may have run out. Whoever is then below zero leaves, and the pot gives back
any coin that it was credited with but that they did not have.

Most spins fall to the last two players. `duels[pot, run]` holds what a run of four spins does to
them, scored once by the same `spin`. The run in which one of them goes out is played singly.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsaudit.base.compiled import kernel, step
from oddsaudit.games.dreidel_ruin.parameters import Parameters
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

Integers = NDArray[np.int64]
Duels = NDArray[np.int16]

SUPPORTS = {"players", "coins", "half", "out", "nun", "gimel", "hay", "shin"}
GIMEL, HAY, SHIN = 1, 2, 3
GAIN, POT, DIP, OTHERS_DIP = range(4)  # of `duels`; a dip is the most that a purse falls on the way


class Rules(NamedTuple):
    purse: int  # after the first ante
    round_up: int  # 1 or 0
    refund: int  # 1 if a player who leaves could not pay, 0 if they paid their last coin


def simulate(params: Parameters, games: int, rng: np.random.Generator) -> Tally:
    params.require(SUPPORTS)
    wins = np.zeros(params.players, np.int64)
    spins, first_exits = np.zeros((2, games), np.int64)
    rules, spinner, duels = prepare(params)
    play_games(rules, spinner, duels, bits_from(rng), wins, spins, first_exits)
    lengths = {Key("spins"): from_outcomes(spins), Key("first_exit"): from_outcomes(first_exits)}
    return Tally(games, hits=by_seat("wins", wins), histograms=lengths)


@lru_cache(maxsize=1)  # blocks of one case come in a row
def prepare(params: Parameters) -> tuple[Rules, Spinner, Duels]:
    must_keep = int(params.out == "at_zero")
    rules = Rules(params.coins - 1 - must_keep, int(params.half == "up"), 1 - must_keep)
    duels = np.zeros((params.players * params.coins + 1, RUNS, 4), np.int16)
    score_duels(rules, duels)
    return rules, make_spinner(params.top), duels


@step
def spin(face: int, pot: int, players: int, rules: Rules) -> tuple[int, int, int]:
    """The spinner's gain, the ante then due from everyone, and the new pot. Free of branches."""
    half = (pot + rules.round_up) >> 1
    taken = pot * (face == GIMEL) + half * (face == HAY) - (face == SHIN)
    ante = int(taken == pot)
    return taken, ante, pot - taken + players * ante


@step
def settle(
    seats: Integers, purses: Integers, players: int, turn: int, antes: int
) -> tuple[int, int, int]:
    """Take the antes from the purses, and drop the players who leave.

    Returns the number who stay, the place of whoever spins next, and the poorest purse.
    """
    staying, next_turn, poorest = 0, 0, 1 << 30
    for place in range(players):
        purse = purses[place] - antes
        stays = purse >= 0
        seats[staying], purses[staying] = seats[place], purse
        poorest = min(poorest, purse if stays else poorest)
        next_turn += stays & (place < turn)
        staying += stays
    return staying, next_turn if next_turn < staying else 0, poorest


@kernel
def score_duels(rules: Rules, duels: Duels) -> None:
    for first_pot in range(1, len(duels)):
        for run in range(RUNS):
            pot, gain, others_gain, dip, others_dip = first_pot, 0, 0, 0, 0
            for turn in range(SPINS_PER_RUN):
                taken, ante, pot = spin(run >> 2 * turn & 3, pot, 2, rules)
                gain += (0 if turn % 2 else taken) - ante
                others_gain += (taken if turn % 2 else 0) - ante
                dip, others_dip = max(dip, -gain), max(others_dip, -others_gain)
            duel = duels[first_pot, run]
            duel[GAIN], duel[POT], duel[DIP], duel[OTHERS_DIP] = gain, pot, dip, others_dip


@step
def duel(
    purses: Integers, turn: int, pot: int, duels: Duels, spinner: Spinner, bits: Bits
) -> tuple[int, int, int]:
    """Play runs until one would end the game. Returns their spins, the pot, and that last run."""
    purse, coins, spins = purses[turn], purses[0] + purses[1] + pot, 0
    while True:
        faces = spin_word(spinner, bits)
        for _ in range(SPINS_PER_WORD // SPINS_PER_RUN):
            row, run = np.uint64(pot), faces & RUNS - 1
            others = coins - pot - purse
            if purse < duels[row, run, DIP] or others < duels[row, run, OTHERS_DIP]:
                purses[turn], purses[1 - turn] = purse, others
                return spins, pot, run
            purse, pot = purse + duels[row, run, GAIN], duels[row, run, POT]
            faces >>= 2 * SPINS_PER_RUN
            spins += SPINS_PER_RUN


@step
def play(
    seats: Integers, purses: Integers, rules: Rules, spinner: Spinner, duels: Duels, bits: Bits
) -> tuple[int, int, int]:
    """One game. Returns the spins, the first exit and the pot; the winner is in the first place."""
    players = pot = len(seats)
    for seat in range(players):
        seats[seat], purses[seat] = seat, rules.purse
    turn = spins = first_exit = antes = 0
    poorest = rules.purse  # a lower bound on every purse, which `settle` makes exact
    while players > 1:
        if players == 2:
            played, pot, faces = duel(purses, turn, pot, duels, spinner, bits)
            spins, poorest = spins + played, min(purses[0], purses[1])
        else:
            faces = spin_word(spinner, bits)
        for _ in range(SPINS_PER_WORD):
            taken, ante, pot = spin(faces & 3, pot, players, rules)
            faces >>= 2
            spins, antes = spins + 1, antes + ante
            purses[np.uint64(turn)] += taken
            poorest = min(poorest, purses[np.uint64(turn)])
            turn = (turn + 1) * (turn + 1 < players)
            if poorest < antes:
                staying, turn, poorest = settle(seats, purses, players, turn, antes)
                left, players, antes = players - staying, staying, 0
                if left:
                    pot -= rules.refund * left
                    first_exit = first_exit or spins
                    if players <= 2:
                        break
    return spins, first_exit, pot


@kernel
def play_games(
    rules: Rules,
    spinner: Spinner,
    duels: Duels,
    bits: Bits,
    wins: Integers,
    spins: Integers,
    first_exits: Integers,
) -> None:
    seats, purses = np.zeros_like(wins), np.zeros_like(wins)
    for game in range(len(spins)):
        spins[game], first_exits[game], _ = play(seats, purses, rules, spinner, duels, bits)
        wins[seats[0]] += 1
