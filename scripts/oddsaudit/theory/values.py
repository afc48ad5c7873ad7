"""What a solver is asked for, and what it returns."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate

from oddsaudit.model.game import Key

Number = Fraction | float

# A distribution is listed until this little is left: under one game in the largest sweep.
NEGLIGIBLE_TAIL = 1e-13


class OutOfReachError(Exception):
    """A case lies past the solver's limit. It is raised before any real work, and says why."""


@dataclass(frozen=True)
class Wanted:
    """The results that a caller needs. A solver may skip the rest, or return it anyway."""

    metrics: frozenset[str] | None = None  # None: all
    spread: bool = True  # variances and kurtoses
    laws: bool = True

    def any_of(self, *names: str) -> bool:
        return self.metrics is None or not self.metrics.isdisjoint(names)

    def covers(self, other: "Wanted") -> bool:
        """Whether this asks for all that `other` does. Only metrics that it lists are compared."""
        has_metrics = all(map(self.any_of, other.metrics or ()))
        return has_metrics and self.spread >= other.spread and self.laws >= other.laws


EVERYTHING = Wanted()


@dataclass(frozen=True)
class Law:
    """The distribution of a count: the chances of 0, 1, 2, ..., and of all larger values.

    A chance of exactly 0 says that the outcome is impossible, so never get one by subtraction.
    """

    chances: Sequence[Number]
    tail: Number = Fraction(0)

    def trimmed(self) -> "Law":
        """Returns the same law with its negligible last chances moved into the tail."""
        end, tail = len(self.chances), self.tail
        while tail + self.chances[end - 1] < NEGLIGIBLE_TAIL:
            end -= 1
            tail += self.chances[end]
        return Law(self.chances[:end], tail)

    @cached_property
    def at_most(self) -> list[Number]:
        """For each listed value, the chance of that or less."""
        return list(accumulate(self.chances))

    @cached_property
    def above(self) -> list[Number]:
        """For each listed value, the chance of more."""
        return list(accumulate(reversed(self.chances[1:]), initial=self.tail))[::-1]

    def moment(self, order: int) -> float | None:
        """A standardised moment of even order, of the listed part; None for a constant."""
        weighted = [(level, float(chance)) for level, chance in enumerate(self.chances) if chance]
        mean = math.fsum(level * chance for level, chance in weighted)
        second, moment = (math.fsum((x - mean) ** k * p for x, p in weighted) for k in (2, order))
        for _ in range(order // 2 if second else 0):
            moment /= second
        return moment if second else None

    def kurtosis(self) -> float | None:
        return self.moment(4)

    def quantile(self, share: Number) -> int | None:
        """The least value that `share` of games do not pass; None if it lies in the tail."""
        level = bisect_left(self.at_most, share)
        return level if level < len(self.chances) else None


@dataclass(frozen=True)
class Value:
    """An exact probability or mean: a Fraction, or a float with its residual."""

    mean: Number
    variance: Number | None = None  # not needed for a probability
    kurtosis: float | None = None  # tells when the normal law holds; default: from `law`
    law: Law | None = None
    residual: float | None = None  # of the equations that a float solves
    cut: float | None = None  # if states were left out, the chance that a game reaches one
    rounding: float = 0  # for a constant made of amounts that cancel, what floats may leave over


Solution = dict[Key, Value]
