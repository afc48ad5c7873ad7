"""What a spin pays, and the ledger that both kernels fill."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsaudit.base.compiled import lean_step, step
from oddsaudit.games.dreidel.parameters import Parameters
from oddsaudit.model.game import Key
from oddsaudit.simulation.tally import Sums, Tally, by_seat, from_counts

Floats = NDArray[np.float64]

NUN, HAY, SHIN, GIMEL = range(4)
# By face. Looking these up spares the processor a branch that it could never predict.
_SHARE_OF_POT = np.array([0.0, 0.5, 0.0, 1.0])
_PENALTIES = np.array([0.0, 0.0, 1.0, 0.0])
_LONGEST_IN_MEANS = 140  # a game lasts so many times the mean with a chance below 2⁻²⁰⁰


class Accounts(NamedTuple):
    """The running totals of the games that have ended."""

    sums: Floats  # a row for each seat: the sum of its winnings, and of their squares
    lengths: NDArray[np.int64]  # the games by their number of spins


def new_accounts(params: Parameters) -> Accounts:
    longest = params.stop_after or int(_LONGEST_IN_MEANS / params.top.gimel)
    return Accounts(np.zeros((params.players, 2)), np.zeros(longest + 1, np.int64))


@step
def gain(face: np.uint64, pot: float, penalty: float) -> float:
    """What goes from the pot to the spinner."""
    return float(_SHARE_OF_POT[face] * pot - _PENALTIES[face] * penalty)


@lean_step
def enter(accounts: Accounts, winnings: Floats, spins: int, games: int) -> None:
    """Record that so many games ended with these winnings, after so many spins."""
    for seat in range(len(winnings)):
        won = winnings[seat]
        accounts.sums[seat, 0] += games * won
        accounts.sums[seat, 1] += games * won * won
    accounts.lengths[np.uint64(min(spins, len(accounts.lengths) - 1))] += games


def to_tally(params: Parameters, games: int, accounts: Accounts) -> Tally:
    """Turn the accounts into a tally. Whoever spun last has taken the pot."""
    rows = enumerate(accounts.sums.tolist(), start=1)
    sums = {Key("winnings", seat): Sums.of(*row) for seat, row in rows}
    if params.stop_after:
        return Tally(games, sums=sums)
    lengths, last_spinner = accounts.lengths, np.zeros(params.players, np.int64)
    np.add.at(last_spinner, (np.arange(len(lengths)) - 1) % params.players, lengths)
    histograms = {Key("spins"): from_counts(lengths)}
    return Tally(games, by_seat("takes_pot", last_spinner), sums, histograms)
