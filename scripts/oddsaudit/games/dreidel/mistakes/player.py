"""Dreidel by the chapter's rules, with a switch for each bug."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from oddsaudit.base.compiled import kernel, step
from oddsaudit.games.dreidel.parameters import Parameters
from oddsaudit.model.game import Key
from oddsaudit.simulation.tally import Sums, Tally, by_seat, from_counts
from oddsaudit.simulation.words import Bits, bits_from, next_word

Floats = NDArray[np.float64]
Counts = NDArray[np.int64]

_NUN, _HAY, _SHIN, _GIMEL = range(4)
_CUT_AT = 20
_LONGEST = 1000  # a longer game has a chance below 10⁻¹²⁰, and would be counted as this long


class Fault(IntEnum):
    NONE = 0
    HALF_POT_ROUNDED = 1
    SHIN_UNPAID = 2
    CUT_SHORT = 3
    LOADED_TOP = 4


def simulate(fault: Fault, params: Parameters, games: int, rng: np.random.Generator) -> Tally:
    ledger, takes_pot = np.zeros((params.players, 2)), np.zeros(params.players, np.int64)
    lengths = np.zeros(_LONGEST + 1, np.int64)
    _play(fault, games, bits_from(rng), ledger, takes_pot, lengths)
    sums = {Key("winnings", seat): Sums.of(*row) for seat, row in enumerate(ledger.tolist(), 1)}
    return Tally(games, by_seat("takes_pot", takes_pot), sums, {Key("spins"): from_counts(lengths)})


@kernel
def _play(
    fault: Fault, games: int, bits: Bits, ledger: Floats, takes_pot: Counts, lengths: Counts
) -> None:
    players = len(ledger)
    gimel = 0.25025 if fault == Fault.LOADED_TOP else 0.25
    # By face: the share of the pot that the spinner takes, and what the spinner pays.
    share, fine = np.zeros(4), np.zeros(4)
    share[_HAY], share[_GIMEL] = 0.5, 1.0
    fine[_SHIN] = 0.0 if fault == Fault.SHIN_UNPAID else 1.0
    winnings = np.zeros(players)
    for _ in range(games):
        pot, seat, spins = float(players), 0, 0
        while not (fault == Fault.CUT_SHORT and spins == _CUT_AT):
            face, spins = _spin(gimel, bits), spins + 1
            won = share[face] * pot - fine[face]
            if fault == Fault.HALF_POT_ROUNDED:
                won = np.ceil(won)
            winnings[seat] += won
            pot -= won
            if face == _GIMEL:
                takes_pot[seat] += 1
                break
            seat = seat + 1 if seat + 1 < players else 0
        lengths[min(spins, _LONGEST)] += 1
        for seat in range(players):
            ledger[seat, 0] += winnings[seat]
            ledger[seat, 1] += winnings[seat] * winnings[seat]
            winnings[seat] = 0.0


@step
def _spin(gimel: float, bits: Bits) -> int:
    """The other three faces share equally what gimel leaves."""
    point, other = np.int64(next_word(bits) >> np.uint64(11)) * 2.0**-53, (1 - gimel) / 3
    return int(point >= other) + int(point >= 2 * other) + int(point >= 3 * other)
