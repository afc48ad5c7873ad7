"""A known mistake in a game's simulator, which the self-check plants."""

from collections.abc import Callable
from dataclasses import dataclass

from oddsaudit.model.game import Case
from oddsaudit.model.registry import game_names, has_part, load_part
from oddsaudit.simulation.blocks import Experiment, Simulator
from oddsaudit.theory.solving import solve
from oddsaudit.theory.values import Solution

TOO_SMALL = "Its effect is too small for so few games to show every time."


@dataclass(frozen=True)
class Bug:
    """Each changes one thing: the player, its streams or the theory."""

    number: int  # chooses its random streams, so it is unique and never changes
    name: str
    game: str
    description: str
    simulator: Simulator
    experiment: type[Experiment] = Experiment
    solve: Callable[[Case], Solution] = solve
    excuse: str | None = None  # why it may survive; without one, a survivor fails the self-check
    is_control: bool = False


def bugs_of(game: str) -> tuple[Bug, ...]:
    return load_part(game, "mistakes").BUGS if has_part(game, "mistakes") else ()


def all_bugs() -> list[Bug]:
    return sorted((bug for game in game_names() for bug in bugs_of(game)), key=lambda b: b.number)
