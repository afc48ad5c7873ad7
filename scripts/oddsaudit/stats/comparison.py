"""Defines the result of testing one estimate against its exact value."""

from dataclasses import dataclass
from enum import StrEnum


class Agreement(StrEnum):
    """Is the verdict of a test. To agree takes a narrow interval, not just no rejection."""

    AGREES = "agrees"
    INCONCLUSIVE = "inconclusive"
    DISAGREES = "disagrees"
    NO_EXACT_VALUE = "no_exact_value"


@dataclass(frozen=True)
class Comparison:
    """Holds one test's result: the estimate, its interval from `low` to `high`, and the p-value."""

    test: str
    estimate: float
    exact: float
    se: float | None
    low: float
    high: float
    p: float
    margin: float | None  # None for a test that can only reject
    games_needed: int  # for the interval to fit in the margin
    can_agree: bool = True  # False with too few games to trust the interval
    score: float | None = None  # standard normal if both sides are right, so runs can be pooled
    detectable: float | None = None  # an error that is noticed with the chance POWER
    is_decisive: bool = False  # such as an impossible outcome: no second look could clear it
    least_games: int = 0  # with fewer it cannot agree, however wide the margin

    def verdict(self, rejected: bool) -> Agreement:
        """Returns "disagrees" if rejected, else "agrees" if the interval lies within the margin.

        Anything else is inconclusive.
        """
        if rejected:
            return Agreement.DISAGREES
        if self.margin is None or not self.can_agree:
            return Agreement.INCONCLUSIVE
        within = self.exact - self.margin <= self.low and self.high <= self.exact + self.margin
        return Agreement.AGREES if within else Agreement.INCONCLUSIVE
