"""What the self-check plays, fixed before any game. The planner uses this, so it stays light.

None of it follows a build's own sweeps: it always examines the tests of the default report.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from oddsaudit.agreement.checks import Subject, level_of_each
from oddsaudit.model.registry import make_case

ALPHA = 0.01
COVERAGE = 0.95
CLEAN_TRIALS = 10**5  # enough for the normal law, so that every mean gets its z test
DEFAULT_TRIALS = {"old_maid": 10**7, "dreidel": 10**8}
_OLD_MAID_METRICS = ("dealer_wins", "maid_holder_wins", "maid_picks", "turns", "pairs_left")
_PLANTED_IN = {"old_maid": [{"cards": 5}, {"cards": 51}], "dreidel": [{"players": 4}]}


class Rung(NamedTuple):
    trials: int  # for each case, in each repeat
    repeats: int


@dataclass(frozen=True)
class Size:
    ladders: Mapping[str, tuple[Rung, ...]]  # by game
    families: int
    shares: int  # jobs for each game's bugs, and for the families; no result depends on it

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


SIZES = {
    "quick": Size(
        ladders={
            "old_maid": (Rung(10**4, 5), Rung(10**5, 3)),
            "dreidel": (Rung(10**4, 5), Rung(10**5, 5), Rung(10**6, 5)),
        },
        families=5,
        shares=1,
    ),
    "full": Size(
        ladders={
            "old_maid": (Rung(10**4, 50), Rung(10**5, 20), Rung(10**6, 10)),
            "dreidel": (
                *(Rung(10**4, 100), Rung(10**5, 100), Rung(10**6, 50)),
                *(Rung(10**7, 20), Rung(10**8, 5)),
            ),
        },
        families=300,
        shares=3,
    ),
}


def default_family(trials: int = CLEAN_TRIALS) -> list[Subject]:
    """The cases and metrics of config/config.yaml; a test holds the two equal."""
    return [
        *(_subject("old_maid", {"cards": cards}, trials) for cards in range(1, 52, 2)),
        *(_subject("dreidel", {"players": players}, trials) for players in range(2, 6)),
    ]


def default_level() -> float:
    """The p-value at which one test alone makes the default build fail."""
    return level_of_each(default_family(), ALPHA)


def planted_family(game: str, trials: int) -> list[Subject]:
    """A part of the default family: an alarm here would be an alarm there too."""
    return [_subject(game, params, trials) for params in _PLANTED_IN[game]]


def _subject(game: str, params: Mapping[str, object], trials: int) -> Subject:
    metrics = _OLD_MAID_METRICS if game == "old_maid" else None
    return Subject(make_case(game, params), trials, metrics)
