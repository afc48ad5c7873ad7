"""Fixes what the self-check plays, before any game. The planner uses this, so it stays light.

None of it follows a build's own sweeps. Each game's `examined` module names its cases: REPORTED,
those of the default report, and PLANTINGS, a few from the shipped reports for each simulator.
"""

from dataclasses import dataclass, replace
from types import ModuleType
from typing import NamedTuple

from oddsaudit.agreement.checks import Subject, alpha_of_each
from oddsaudit.model.registry import RULES_FILES, game_names, has_part, load_part
from oddsaudit.stats.precision import DEFAULT_ALPHA

COVERAGE = 0.95
CLEAN_TRIALS = 10**5  # enough for the normal law, so that every mean gets its z test
_FEWEST_TRIALS = 10**4


class Planting(NamedTuple):
    """Holds the cases of one simulator in which bugs are planted, as their report sweeps them."""

    name: str
    subjects: list[Subject]

    @property
    def game(self) -> str:
        return self.subjects[0].case.game

    @property
    def trials(self) -> int:
        return self.subjects[0].trials


class Rung(NamedTuple):
    """Is one step of a ladder: a number of games at which a bug is tried, and how often."""

    trials: int  # for each case, in each repeat
    repeats: int


@dataclass(frozen=True)
class Size:
    """Says how thorough a self-check is, and how it is split into jobs."""

    repeats: tuple[int, ...]  # at each rung, from the highest
    shortfall: int  # a ladder ends at its report's games, divided by this
    families: int
    shares: int  # jobs for each game's bugs, and for the families; no result depends on it

    def ladder(self, planting: Planting) -> list[Rung]:
        """Returns the rising numbers of games to try a bug at, each ten times the one before."""
        top = planting.trials // self.shortfall
        rungs = [Rung(top // 10**step, repeats) for step, repeats in enumerate(self.repeats)]
        return [rung for rung in reversed(rungs) if rung.trials >= _FEWEST_TRIALS]

    @property
    def bug_jobs(self) -> dict[str, tuple[str, slice]]:
        """Returns for each job that plants bugs its game, and its slice of that game's bugs."""
        return {
            f"{game}-{share}": (game, slice(share, None, self.shares))
            for game in _examined()
            for share in range(self.shares)
        }

    @property
    def family_jobs(self) -> dict[str, range]:
        """Returns for each job that simulates the clean family the runs that it plays."""
        return {f"clean-{i}": range(i, self.families, self.shares) for i in range(self.shares)}

    @property
    def jobs(self) -> list[str]:
        return [*self.bug_jobs, *self.family_jobs]


SIZES = {
    "quick": Size(repeats=(2, 2, 2), shortfall=100, families=5, shares=1),
    "full": Size(repeats=(3, 5, 10, 20, 20), shortfall=1, families=300, shares=3),
}


def plantings() -> list[Planting]:
    """Returns every game's sets of cases in which bugs are planted."""
    return [Planting(*each) for part in _examined().values() for each in part.PLANTINGS.items()]


def default_family() -> list[Subject]:
    """Returns the cases that the default report simulates."""
    return [subject for part in _examined().values() for subject in part.REPORTED]


def default_alpha_of_each() -> float:
    """Returns the p-value at which the default build's first look rejects one test alone."""
    return alpha_of_each(default_family(), DEFAULT_ALPHA)


def clean_family() -> dict[Subject, str]:
    """Returns the cases that are simulated with no bug, each with its planting's name.

    They are the default report's, and those of the house rules in which bugs are planted.
    """
    names = {subject: subject.case.game for subject in default_family()}
    names |= {subject: name for name, subjects in plantings() for subject in subjects}
    return {replace(subject, trials=CLEAN_TRIALS): name for subject, name in names.items()}


def _examined() -> dict[str, ModuleType]:
    """Returns each `examined` module, by the game in which its bugs are planted."""
    folders = (name for name in (*game_names(), RULES_FILES) if has_part(name, "examined"))
    parts = (load_part(folder, "examined") for folder in folders)
    return {Planting(*next(iter(part.PLANTINGS.items()))).game: part for part in parts}
