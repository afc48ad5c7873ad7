"""How far a mean of few games can stray, by bounds that hold for any law with its moments."""

import math

from oddsaudit.stats.means import games_for_normal_law


def mean_p(z: float, games: float, kurtosis: float | None, alpha: float) -> float:
    """The chance that a mean misses by `z` standard errors or more, for a test at level `alpha`.

    By the normal law where the games are enough for it at that level, and otherwise by a bound.
    """
    if games >= games_for_normal_law(kurtosis, alpha):
        return normal_p(z)
    return moment_bound(z, games, kurtosis)


def normal_p(z: float) -> float:
    return math.erfc(z / math.sqrt(2))


def moment_bound(z: float, games: float, kurtosis: float | None) -> float:
    """P(|Z| ≥ z) is at most this, where Z is the standardised mean.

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
