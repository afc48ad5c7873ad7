"""The list of planted bugs. Each changes one thing: the player, its streams or the theory."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

import numpy as np

from oddsaudit.games.model import Case, Key
from oddsaudit.selfcheck.planted import dreidel, old_maid
from oddsaudit.simulation.blocks import Experiment, Simulator
from oddsaudit.theory.solving import solve
from oddsaudit.theory.values import Solution, Value

_TOO_SMALL = "Its effect is too small for so few games to show every time."
_NO_BIAS = (
    "Repeated games bias no estimate. They only make its spread a little larger than the tests "
    "assume, and more games do not help. The way in which streams are seeded has to prevent this."
)


@dataclass(frozen=True)
class Bug:
    name: str
    game: str
    description: str
    simulator: Simulator
    experiment: type[Experiment] = Experiment
    solve: Callable[[Case], Solution] = solve
    excuse: str | None = None  # why it may survive; without one, a survivor fails the self-check
    is_control: bool = False


class _StreamUsedTwice(Experiment):
    def stream(self, block: int) -> np.random.Generator:
        return super().stream(block - 1 if block == self.blocks[-1] > 0 else block)


def _solve_with_wrong_term(case: Case) -> Solution:
    """The dealer's lead over 1/2 is divided by (p+1)(p+2), where (p+1)(p+3) is right."""
    solution, key, half = solve(case), Key("dealer_wins"), Fraction(1, 2)
    pairs = int(case.given["pairs"])
    lead = (solution[key].mean - half) * Fraction(pairs + 3, pairs + 2)
    return solution | {key: Value(half + lead)}


def _cards(fault: old_maid.Fault = old_maid.Fault.NONE) -> Simulator:
    return partial(old_maid.simulate, fault)


def _spins(fault: dreidel.Fault = dreidel.Fault.NONE) -> Simulator:
    return partial(dreidel.simulate, fault)


BUGS = (
    Bug("old_maid_control", "old_maid", "No bug (control)", _cards(), is_control=True),
    Bug(
        "wrong_first_player",
        "old_maid",
        "The dealer draws first",
        _cards(old_maid.Fault.DEALER_DRAWS_FIRST),
    ),
    Bug(
        "no_first_discard",
        "old_maid",
        "Pairs are not discarded after the deal",
        _cards(old_maid.Fault.NO_FIRST_DISCARD),
    ),
    Bug(
        "biased_shuffle",
        "old_maid",
        "The shuffle swaps each card with any card",
        _cards(old_maid.Fault.BIASED_SHUFFLE),
        excuse=_TOO_SMALL,
    ),
    Bug(
        "shy_maid",
        "old_maid",
        "One draw of the maid in 100 is made again",
        _cards(old_maid.Fault.SHY_MAID),
        excuse=_TOO_SMALL,
    ),
    Bug("coin_toss", "old_maid", "A coin toss names the winner", _cards(old_maid.Fault.COIN_TOSS)),
    Bug(
        "wrong_term",
        "old_maid",
        "The dealer’s formula has p + 2 for p + 3",
        _cards(),
        solve=_solve_with_wrong_term,
    ),
    Bug("dreidel_control", "dreidel", "No bug (control)", _spins(), is_control=True),
    Bug(
        "half_pot_rounded",
        "dreidel",
        "Half the pot is rounded up",
        _spins(dreidel.Fault.HALF_POT_ROUNDED),
    ),
    Bug("shin_unpaid", "dreidel", "Shin costs nothing", _spins(dreidel.Fault.SHIN_UNPAID)),
    Bug("cut_short", "dreidel", "Games are cut at 20 spins", _spins(dreidel.Fault.CUT_SHORT)),
    Bug(
        "loaded_top",
        "dreidel",
        "Gimel is 0.1% too likely, at 25.025%",
        _spins(dreidel.Fault.LOADED_TOP),
        excuse=_TOO_SMALL,
    ),
    Bug(
        "stream_used_twice",
        "dreidel",
        "The last two blocks share a random stream",
        _spins(),
        experiment=_StreamUsedTwice,
        excuse=_NO_BIAS,
    ),
)
