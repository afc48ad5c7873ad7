"""The result of holding one estimate against its exact value."""

from dataclasses import dataclass
from enum import StrEnum


class Agreement(StrEnum):
    AGREES = "agrees"
    INCONCLUSIVE = "inconclusive"
    DISAGREES = "disagrees"
    NO_EXACT_VALUE = "no_exact_value"


@dataclass(frozen=True)
class Comparison:
    test: str
    estimate: float
    exact: float
    se: float | None
    low: float
    high: float
    p: float
    margin: float
    games_needed: int  # for the interval to fit in the margin
    can_agree: bool = True  # False with too few games to trust the interval

    def verdict(self, rejected: bool) -> Agreement:
        if rejected:
            return Agreement.DISAGREES
        within = self.exact - self.margin <= self.low and self.high <= self.exact + self.margin
        return Agreement.AGREES if within and self.can_agree else Agreement.INCONCLUSIVE
