"""Bounds how far a mean of few games can stray, however skewed its law."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from oddsaudit.stats.means import games_for_normal_law

_TILTS = np.geomspace(1e-3, 10, 60)


class Cumulants(NamedTuple):
    """Holds ln E[exp(t·X)] and ln E[exp(−t·X)] of a standardised count X, on a grid of t."""

    upward: tuple[float, ...]
    downward: tuple[float, ...]
    unlisted: float  # the chance of the outcomes that were left out

    @classmethod
    def of(cls, chances: Sequence[float], unlisted: float, mean: float, sd: float) -> Self:
        """Computes the cumulants from the chances of 0, 1, 2, … and the count's mean and sd."""
        levels = np.flatnonzero(chances)
        logs, scores = np.log(np.take(chances, levels)), (levels - mean) / sd
        upward, downward = (
            tuple(float(np.logaddexp.reduce(logs + tilt * scores)) for tilt in tilts)
            for tilts in (_TILTS, -_TILTS)
        )
        return cls(upward, downward, unlisted)

    def bound(self, z: float, games: int) -> float:
        """Bounds the chance that the mean of so many games is off by `z` standard errors or more.

        It adds Chernoff's bound on each side, and the chance of any unlisted outcome.
        """
        shift = _TILTS * z / math.sqrt(games)
        exponents = (min(0.0, np.min(side - shift)) for side in (self.upward, self.downward))
        return sum(math.exp(games * each) for each in exponents) + games * self.unlisted


def mean_p(
    z: float, games: int, kurtosis: float | None, alpha: float, law: Cumulants | None = None
) -> float:
    """Returns the chance that a mean is off by `z` standard errors or more.

    That is by the normal law if the games are enough for a test at level `alpha`, and otherwise by
    a bound.
    """
    if games >= games_for_normal_law(kurtosis, alpha):
        return normal_p(z)
    return min(moment_bound(z, games, kurtosis), law.bound(z, games) if law else 1.0)


def normal_p(z: float) -> float:
    """Returns the two-sided p-value of a normal deviate `z` of 0 or more."""
    return math.erfc(z / math.sqrt(2))


def moment_bound(z: float, games: float, kurtosis: float | None) -> float:
    """Bounds P(|Z| ≥ z) for a standardised mean Z, from the variance and any kurtosis alone.

    Chebyshev's inequality gives 1/z². Z² has mean 1 and variance v = 2 + (kurtosis − 3)/games,
    so Cantelli's gives v / (v + (z² − 1)²).
    """
    if z <= 1:
        return 1.0
    square = z * z
    if kurtosis is None or math.isinf(kurtosis):
        return 1 / square
    v = 2 + (kurtosis - 3) / games
    return min(1 / square, v / (v + (square - 1) * (square - 1)))
