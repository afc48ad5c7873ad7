"""What a spin pays, and the ledger that both simulators fill.

A ledger has a row for each seat: the sum of its winnings, and of their squares.
"""

import numpy as np
from numpy.typing import NDArray

from oddsaudit.base.compiled import step
from oddsaudit.games.dreidel.parameters import Parameters
from oddsaudit.model.game import Key
from oddsaudit.simulation.tally import Sums, Tally, by_seat, from_counts

Floats = NDArray[np.float64]
Counts = NDArray[np.int64]

NUN, HAY, SHIN, GIMEL = range(4)
# By face. Looking these up spares the processor a branch that it could never predict.
_SHARE_OF_POT = np.array([0.0, 0.5, 0.0, 1.0])
_PENALTIES = np.array([0.0, 0.0, 1.0, 0.0])


@step
def gain(face: np.uint64, pot: float, penalty: float) -> float:
    """What goes from the pot to the spinner."""
    return float(_SHARE_OF_POT[face] * pot - _PENALTIES[face] * penalty)


@step
def next_seat(seat: np.uint64, players: int) -> np.uint64:
    return np.uint64(seat + np.uint64(1) if np.int64(seat) + 1 < players else np.uint64(0))


@step
def enter(ledger: Floats, winnings: Floats, games: int) -> None:
    """Record that so many games ended with these winnings."""
    for seat in range(len(winnings)):
        ledger[seat, 0] += games * winnings[seat]
        ledger[seat, 1] += games * winnings[seat] * winnings[seat]


@step
def lengthened(lengths: Counts, spins: int) -> Counts:
    """A copy of the counts of games by length, with room for `spins`."""
    longer = np.zeros(2 * spins, np.int64)
    for length in range(len(lengths)):
        longer[length] = lengths[length]
    return longer


def to_tally(params: Parameters, games: int, ledger: Floats, lengths: Counts) -> Tally:
    sums = {Key("winnings", seat): Sums.of(*row) for seat, row in enumerate(ledger.tolist(), 1)}
    if params.stop_after:
        return Tally(games, sums=sums)
    last_spinner = np.zeros(params.players, np.int64)
    np.add.at(last_spinner, (np.arange(len(lengths)) - 1) % params.players, lengths)
    histograms = {Key("spins"): from_counts(lengths)}
    return Tally(games, by_seat("takes_pot", last_spinner), sums, histograms)
