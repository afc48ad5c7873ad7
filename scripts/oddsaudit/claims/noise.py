"""Measures how far a printed number is from its true value, and whether noise explains that.

Noise is the sampling error of the author's own simulation. `Fact` is the true value, as bounds.
"""

import math
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from oddsaudit.claims.verdicts import Code
from oddsaudit.model.claim import Claim, Origin
from oddsaudit.model.printed import Printed, spans_a_count
from oddsaudit.stats.bounds import moment_bound, normal_p
from oddsaudit.stats.means import games_for_normal_law
from oddsaudit.stats.precision import critical_z
from oddsaudit.theory.facts import Chance, Fact
from oddsaudit.theory.values import Number

FLOAT_ERROR = Fraction(1, 10**12)  # what the author's own arithmetic may lose
_SMALLEST_FLOAT = Fraction(math.ulp(0))  # floats near it have fewer digits
FEWEST_GAMES = 100  # of a simulation whose size is not given
ORDINARY = 0.05  # a miss that comes this often is ordinary
_FEWEST_BEHIND_AN_ERROR = 10
_MOST_GAMES = 10**16
_NO_GAP = Fraction(0)


class Noise(NamedTuple):
    """Holds what is known of the author's sampling error: the number of games, or else the error.

    With every field None, the number was simulated, but the author does not say how precisely.
    """

    trials: int | None = None
    se: float | None = None
    runs: int | None = None  # whose spread gave the error

    @classmethod
    def of(cls, claim: Claim) -> "Noise | None":
        """Returns the claim's sampling error, or None if nothing says that it was simulated."""
        if claim.origin is Origin.EXACT:
            return None
        if claim.trials is not None:
            return cls(claim.trials)
        if claim.runs and claim.error and _shows_no_spread(claim.error.se, claim.printed):
            return cls()
        if claim.error is not None:
            return cls(se=float(claim.error.se), runs=claim.runs)
        return cls() if claim.origin is Origin.SIMULATED else None

    @property
    def has_size(self) -> bool:
        """Tells whether the author gave a number of games or an error, not just "simulated"."""
        return any(self)

    def p_value(self, fact: Fact, edge: Number, alpha: float) -> float | None:
        """Returns the two-sided chance that this noise takes an estimate as far off as `edge`.

        `edge` is the end of the printed number's range that is nearest to the true value. The
        p-value holds for a test at level `alpha`, and is None if the sampling error is not known.
        """
        if self.trials:
            return fact.p_value(edge, self.trials, alpha)
        if self.se is None:
            return _p_of_at_least(FEWEST_GAMES, fact, edge, alpha)
        distance = float(max(edge - fact.high, fact.low - edge))
        p = self._p_by_stated_error(distance)
        if not (fact.variance and fact.kurtosis):
            return p
        # The stated error is an estimate too, and far too small after few games or rare events.
        games = self._games_implied(
            fact.variance, fact.kurtosis, _distance_from_nothing(fact, float(edge))
        )
        games = max(1.0, games / self._understatement(alpha) ** 2)
        if games >= 4 * games_for_normal_law(fact.kurtosis, alpha):
            return p
        z = distance * math.sqrt(games) / math.sqrt(fact.variance)
        return max(p, moment_bound(z, games, fact.kurtosis))

    def covers(self, gap: Fraction, alpha: float) -> bool:
        """Tells whether the stated error, if it can be trusted, explains a gap of this size."""
        return self._p_by_stated_error(float(gap)) > alpha

    def _p_by_stated_error(self, distance: float) -> float:
        """Returns the p-value of a miss by `distance`, trusting the author's standard error.

        An error from the spread of a few runs calls for Student's t. That spread may have been
        divided by their number, as NumPy does, and not by one less.
        """
        if not self.se:
            return 0.0
        if self.runs is None or self.runs < 2:
            return normal_p(distance / self.se)
        from scipy.special import stdtr  # slow to import, and seldom needed

        t = distance / self.se * math.sqrt(1 - 1 / self.runs)
        return 2 * float(stdtr(self.runs - 1, -t))

    def _understatement(self, alpha: float) -> float:
        """Returns the factor by which an error taken from a few runs may be too small."""
        if self.runs is None or self.runs < 2:
            return 1.0
        from scipy.special import stdtrit

        return -float(stdtrit(self.runs - 1, alpha / 2)) / critical_z(alpha)

    def _games_implied(self, variance: float, kurtosis: float, size: float) -> float:
        """Estimates how many games stand behind the stated error, erring towards few.

        It takes the lesser of two counts: by the exact variance, and by the events that the author
        saw. An estimate that is k errors away from nothing rests on about k² events, and an event
        comes about once in `kurtosis` games.
        """
        square = max((self.se or 0) ** 2, 1e-300)
        by_events = max(kurtosis * size * size / square, _FEWEST_BEHIND_AN_ERROR)
        return max(1.0, min(variance / square, by_events, _MOST_GAMES))


def _shows_no_spread(se: Fraction, printed: Printed) -> bool:
    """Tells whether the author's error was printed as zero, as in "0.50 ± 0.00".

    A few runs can tie by chance, which says nothing about the real error.
    """
    is_half_a_digit = (2 * se).numerator == 1 and str((2 * se).denominator).rstrip("0") == "1"
    return (is_half_a_digit and se <= printed.unit) or se <= FLOAT_ERROR * abs(printed.value)


class Miss(NamedTuple):
    """Says how far one printed number is from its true value, before any multiple-test correction.

    `gap` is 0 if the true value rounds to the number. `p` is None if no test applies. `impossible`
    says why no simulation at all could give the number.
    """

    gap: Fraction
    p: float | None = None
    impossible: Code | None = None

    def fits(self, alpha: float) -> bool:
        """Tells whether rounding explains the number, or noise does at level `alpha`."""
        return self.gap == 0 or (self.p or 0) > alpha


def as_meant(claim: Claim, is_chance: bool) -> Claim:
    """Returns the claim with a chance printed as a bare 0 or 1 read as 0.00 or 1.00.

    By its digits alone, a 0 would stand for every chance below a half.
    """
    printed = claim.printed
    if is_chance and printed.decimals == 0 and not (printed.percent or printed.ends):
        return replace(claim, printed=replace(printed, decimals=2))
    return claim


def miss_of(claim: Claim, fact: Fact, alpha: float) -> Miss:
    """Compares a claim with its true value: the gap, and its p-value if either side has noise.

    `alpha` is the least level at which the p-value may be used.
    """
    printed, noise = claim.printed, Noise.of(claim)
    has_p = noise is not None or fact.games is not None
    if (distance := gap(printed, fact, claim.tolerance)) == 0:
        return Miss(distance, 1.0 if has_p else None)
    low, high = printed_range(printed, claim.tolerance)
    if (fact.least is not None and high < fact.least) or (
        fact.most is not None and low > fact.most
    ):
        return Miss(distance, 0.0 if has_p else None, Code.OUT_OF_RANGE)
    if noise is None:
        return Miss(distance, fact.risk if has_p else None)
    if claim.runs and not noise.has_size:  # the runs tied, which very few games can do
        return Miss(distance)
    if fact.is_counted and noise.trials and not spans_a_count(low, high, noise.trials):
        return Miss(distance, fact.risk, Code.NO_SUCH_COUNT)
    p = noise.p_value(fact, low if low > fact.high else high, alpha)
    return Miss(distance, None if p is None else min(1.0, p + fact.risk))


def printed_range(printed: Printed, tolerance: Fraction = _NO_GAP) -> tuple[Fraction, Fraction]:
    """Returns the least and the greatest value that a number stands for: 0.535 and 0.545 for 0.54.

    `tolerance` widens that to a share of the number. The range is never finer than a float's error.
    """
    slack = abs(printed.value) * tolerance
    if printed.decimals is not None:
        slack = max(slack, abs(printed.value) * FLOAT_ERROR, _SMALLEST_FLOAT)
    if not slack:
        return printed.low, printed.high
    return min(printed.low, printed.value - slack), max(printed.high, printed.value + slack)


def gap(printed: Printed, fact: Fact, tolerance: Fraction = _NO_GAP) -> Fraction:
    """Returns the distance from the true value to the printed range; 0 inside it or on its edge."""
    if printed.low <= fact.high and fact.low <= printed.high:
        return _NO_GAP
    low, high = printed_range(printed, tolerance)
    return max(low - fact.high, fact.low - high, _NO_GAP)


def scale(printed: Printed, fact: Fact) -> float:
    """Returns the size to compare a miss with: 1 for a chance, else the larger value."""
    size = 1 if isinstance(fact, Chance) else max(abs(printed.value), abs(fact.middle))
    return float(size) or 1.0


@lru_cache(maxsize=1 << 12)
def largest_passing_gap(noise: Noise, fact: Fact, alpha: float) -> float:
    """Returns the largest error, up or down, that a test at level `alpha` would take for noise."""

    def passes(distance: float) -> bool:
        """Tells whether a miss by `distance`, up or down, would be taken for noise."""
        above, below = fact.high + Fraction(distance), fact.low - Fraction(distance)
        edges = []
        if fact.most is None or above <= fact.most:
            edges.append(above)
        if fact.least is None or below >= fact.least:
            edges.append(below)
        return any((noise.p_value(fact, edge, alpha) or 0) + fact.risk > alpha for edge in edges)

    low, high = 1e-30, 1e30
    while high > 1.005 * low:
        middle = math.sqrt(low * high)
        low, high = (middle, high) if passes(middle) else (low, middle)
    return low


def ordinary_games(printed: Printed, fact: Fact) -> int | None:
    """Returns the most games, to two digits, in which a miss of this size is ordinary noise.

    Returns None if it is too large even for `FEWEST_GAMES`.
    """
    low, high = printed_range(printed)
    edge = low if low > fact.high else high

    def is_ordinary(games: float) -> bool:
        return (_p_of_at_least(round(games), fact, edge, ORDINARY) or 0) >= ORDINARY

    fewest, most = float(FEWEST_GAMES), float(_MOST_GAMES)
    if not is_ordinary(fewest):
        return None
    while most > 1.005 * fewest:
        middle = math.sqrt(fewest * most)
        fewest, most = (middle, most) if is_ordinary(middle) else (fewest, middle)
    return int(float(f"{fewest:.2g}"))


def _p_of_at_least(games: int, fact: Fact, edge: Number, alpha: float) -> float | None:
    """Returns the p-value of reaching `edge` in a simulation of `games` games or more.

    A share needs a whole count, which more games reach more easily: one event in a million games
    may be ordinary where one in a hundred is not. So take the most games that need no more.
    """
    if isinstance(fact, Chance) and (share := Fraction(edge if edge > fact.high else 1 - edge)):
        games = min(math.floor(math.ceil(share * games) / share), _MOST_GAMES)
    return fact.p_value(edge, games, alpha)


def _distance_from_nothing(fact: Fact, estimate: float) -> float:
    """Returns how far an estimate is from 0, or for a chance from the nearer of 0 and 1."""
    return min(estimate, 1 - estimate) if isinstance(fact, Chance) else abs(estimate)
