"""The result of holding one estimate against its exact value."""

from dataclasses import dataclass
from enum import StrEnum


class Verdict(StrEnum):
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

    def verdict(self, rejected: bool) -> Verdict:
        if rejected:
            return Verdict.DISAGREES
        within = self.exact - self.margin <= self.low and self.high <= self.exact + self.margin
        return Verdict.AGREES if within and self.can_agree else Verdict.INCONCLUSIVE
