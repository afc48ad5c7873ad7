"""Dreidel with any top, one game at a time.

A spin is 63 random bits held against three thresholds, so each face's chance is within 2⁻⁶² of
its share, and a face of weight 0 never comes up.
"""

import numpy as np
from numpy import uint64 as u64

from oddsaudit.base.compiled import kernel, step
from oddsaudit.games.dreidel.parameters import Parameters
from oddsaudit.games.dreidel.simulator.scoring import (
    GIMEL,
    Counts,
    Floats,
    enter,
    gain,
    lengthened,
    next_seat,
    to_tally,
)
from oddsaudit.simulation.tally import Tally
from oddsaudit.simulation.words import Bits, bits_from, next_word

Thresholds = tuple[u64, u64, u64]

VERSION = 1  # raise it whenever a seed gives other games
SUPPORTS = {"players", "ante", "penalty", "nun", "gimel", "hay", "shin", "stop_after"}
_UNTIL_GIMEL = -1


def simulate(params: Parameters, games: int, rng: np.random.Generator) -> Tally:
    params.require(SUPPORTS)
    top = params.top
    nun, hay, shin = (u64(int(x * 2**63)) for x in (top.nun, top.nun + top.hay, 1 - top.gimel))
    first_pot, penalty = float(params.players * params.ante), float(params.penalty)
    ledger = np.zeros((params.players, 2))
    stop_after = params.stop_after or _UNTIL_GIMEL
    bits = bits_from(rng)
    lengths = _play((nun, hay, shin), first_pot, penalty, stop_after, games, bits, ledger)
    return to_tally(params, games, ledger, lengths)


@kernel
def _play(
    thresholds: Thresholds,
    first_pot: float,
    penalty: float,
    stop_after: int,
    games: int,
    bits: Bits,
    ledger: Floats,
) -> Counts:
    players = len(ledger)
    lengths, winnings = np.zeros(1, np.int64), np.empty(players)
    ends_on = u64(GIMEL if stop_after == _UNTIL_GIMEL else GIMEL + 1)
    antes_after = np.zeros(4)
    antes_after[GIMEL] = first_pot
    for _ in range(games):
        for index in range(players):
            winnings[index] = 0.0
        pot, seat, spins = first_pot, u64(0), 0
        while spins != stop_after:
            face = _spin(thresholds, bits)
            won = gain(face, pot, penalty)
            winnings[seat] += won
            pot = pot - won + antes_after[face]
            seat = next_seat(seat, players)
            spins += 1
            if face == ends_on:
                break
        enter(ledger, winnings, 1)
        if spins >= len(lengths):
            lengths = lengthened(lengths, spins)
        lengths[spins] += 1
    return lengths


@step
def _spin(thresholds: Thresholds, bits: Bits) -> u64:
    point = next_word(bits) >> u64(1)
    nun, hay, shin = thresholds
    return u64(point >= nun) + u64(point >= hay) + u64(point >= shin)
