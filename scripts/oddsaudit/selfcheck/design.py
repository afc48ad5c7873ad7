"""What the self-check plays, fixed before any game. The planner uses this, so it stays light.

None of it follows a build's own sweeps: each game's `examined` module names its cases.
"""

from dataclasses import dataclass, replace
from types import ModuleType
from typing import NamedTuple

from oddsaudit.agreement.checks import Subject, alpha_of_each
from oddsaudit.model.registry import game_names, has_part, load_part
from oddsaudit.stats.precision import DEFAULT_ALPHA

COVERAGE = 0.95
CLEAN_TRIALS = 10**5  # enough for the normal law, so that every mean gets its z test
_FEWEST_TRIALS = 10**4


class Rung(NamedTuple):
    trials: int  # for each case, in each repeat
    repeats: int


@dataclass(frozen=True)
class Size:
    name: str
    families: int
    shares: int  # jobs for each game's bugs, and for the families; no result depends on it

    @property
    def ladders(self) -> dict[str, list[Rung]]:
        """By game. Each rung has ten times the games of the one below."""
        return {
            game: [Rung(_FEWEST_TRIALS * 10**i, n) for i, n in enumerate(part.REPEATS[self.name])]
            for game, part in examined().items()
        }

    @property
    def bug_jobs(self) -> dict[str, tuple[str, slice]]:
        """A game, and which of its bugs."""
        return {
            f"{game}-{share}": (game, slice(share, None, self.shares))
            for game in self.ladders
            for share in range(self.shares)
        }

    @property
    def family_jobs(self) -> dict[str, range]:
        return {f"clean-{i}": range(i, self.families, self.shares) for i in range(self.shares)}

    @property
    def jobs(self) -> list[str]:
        return [*self.bug_jobs, *self.family_jobs]


SIZES = {"quick": Size("quick", families=5, shares=1), "full": Size("full", families=300, shares=3)}


def examined() -> dict[str, ModuleType]:
    games = (game for game in game_names() if has_part(game, "examined"))
    return {game: load_part(game, "examined") for game in games}


def default_family(trials: int = CLEAN_TRIALS) -> list[Subject]:
    return [replace(each, trials=trials) for part in examined().values() for each in part.REPORTED]


def default_alpha_of_each() -> float:
    """The p-value at which one test alone makes the default build fail."""
    return alpha_of_each(default_family(), DEFAULT_ALPHA)


def planted_family(game: str, trials: int) -> list[Subject]:
    """A part of the default family: an alarm here would be an alarm there too."""
    return [replace(each, trials=trials) for each in examined()[game].PLANTED_IN]
