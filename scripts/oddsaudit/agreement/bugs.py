"""Describes known mistakes in simulators. The self-check plants them, and `check` seeks them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsaudit.model.game import Case
from oddsaudit.model.registry import has_part, load_part
from oddsaudit.simulation.blocks import Experiment, Simulator
from oddsaudit.theory.solving import solve
from oddsaudit.theory.values import Solution

# Plays like a Simulator, but keeps a per-seat mean's values: a row for each game.
Amounts = Callable[[Any, int, np.random.Generator], Mapping[str, NDArray[np.float64]]]

TOO_SMALL = "Its effect is too small for so few games to show every time."


@dataclass(frozen=True)
class Bug:
    """Holds a known mistake, with code that makes it: a wrong simulator, streams or solver."""

    number: int  # chooses its random streams, so it is unique and never changes
    name: str
    game: str
    description: str
    simulator: Simulator
    experiment: type[Experiment] = Experiment
    solve: Callable[[Case], Solution] = solve
    excuse: str | None = None  # why it may survive with fewer games than its report plays
    is_control: bool = False
    applies_to: Callable[[Any], bool] = lambda _: True  # the parameters under which it can show
    look_for: str = ""  # in the code; without this, the bug is no diagnosis
    amounts: Amounts | None = None
    other_forms: tuple[Simulator, ...] = ()  # where its effect depends on the rest of a program
    with_cap: Callable[[int], "Bug"] | None = None  # for a cap on the length: at another length
    same_as: Callable[[Any], Mapping[str, object]] | None = None  # other rules that it amounts to


def bugs_of(game: str) -> tuple[Bug, ...]:
    """Returns the known mistakes that a game lists in its `mistakes` module, if it has one."""
    return load_part(game, "mistakes").BUGS if has_part(game, "mistakes") else ()
