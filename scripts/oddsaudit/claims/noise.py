"""Holds one printed number against its fact, allowing for rounding and for the author's noise."""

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
    """What is known of the author's sampling error: the number of games, or else the error."""

    trials: int | None = None
    se: float | None = None
    runs: int | None = None  # whose spread gave the error

    @classmethod
    def of(cls, claim: Claim) -> "Noise | None":
        """None for a number that gets no allowance for noise."""
        if claim.origin is Origin.EXACT:
            return None
        if claim.trials is not None:
            return cls(claim.trials)
        if claim.runs and claim.error and _shows_no_spread(claim.error.se, claim.printed):
            return cls()
        if claim.error is not None:
            return cls(se=float(claim.error.se), runs=claim.runs)
        return cls() if claim.origin is Origin.SIMULATED else None

    def p_value(self, fact: Fact, edge: Number, alpha: float) -> float | None:
        if self.trials:
            return fact.p_value(edge, self.trials, alpha)
        if self.se is None:
            return _p_of_at_least(FEWEST_GAMES, fact, edge, alpha)
        distance = float(max(edge - fact.high, fact.low - edge))
        p = self._p_at_its_word(distance)
        if not (fact.variance and fact.kurtosis):
            return p
        # The stated error is an estimate too, and far too small after few games or rare events.
        games = self._games_implied(fact.variance, fact.kurtosis, _size(fact, float(edge)))
        games = max(1.0, games / self._understatement(alpha) ** 2)
        if games >= 4 * games_for_normal_law(fact.kurtosis, alpha):
            return p
        z = distance * math.sqrt(games) / math.sqrt(fact.variance)
        return max(p, moment_bound(z, games, fact.kurtosis))

    def covers(self, gap: Fraction, alpha: float) -> bool:
        """Whether the stated error, taken at its word, explains this gap."""
        return self._p_at_its_word(float(gap)) > alpha

    def _p_at_its_word(self, distance: float) -> float:
        """The p-value by the stated error alone: Student's t if it comes from the spread of runs.

        That spread may have been divided by their number, as NumPy does, and not by one less.
        """
        if not self.se:
            return 0.0
        if self.runs is None or self.runs < 2:
            return normal_p(distance / self.se)
        from scipy.special import stdtr  # slow to import, and seldom needed

        t = distance / self.se * math.sqrt(1 - 1 / self.runs)
        return 2 * float(stdtr(self.runs - 1, -t))

    def _understatement(self, alpha: float) -> float:
        """The factor by which the spread of so few runs may understate the error, at this level."""
        if self.runs is None or self.runs < 2:
            return 1.0
        from scipy.special import stdtrit

        return -float(stdtrit(self.runs - 1, alpha / 2)) / critical_z(alpha)

    def _games_implied(self, variance: float, kurtosis: float, size: float) -> float:
        """The fewer of two counts: by the exact variance, and by the events that the author saw.

        An estimate that is k errors away from nothing rests on about k² events, and an event comes
        about once in `kurtosis` games.
        """
        square = max((self.se or 0) ** 2, 1e-300)
        by_events = max(kurtosis * size * size / square, _FEWEST_BEHIND_AN_ERROR)
        return max(1.0, min(variance / square, by_events, _MOST_GAMES))


def _shows_no_spread(se: Fraction, printed: Printed) -> bool:
    """Whether an error was printed as 0. A few runs can tie by chance, which tells no error."""
    is_half_a_digit = (2 * se).numerator == 1 and str((2 * se).denominator).rstrip("0") == "1"
    return (is_half_a_digit and se <= printed.unit) or se <= FLOAT_ERROR * abs(printed.value)


class Held(NamedTuple):
    """One number held against its fact, before its source's other numbers are thought of."""

    gap: Fraction
    p: float | None = None
    impossible: Code | None = None

    def fits(self, alpha: float) -> bool:
        return self.gap == 0 or (self.p or 0) > alpha


def as_meant(claim: Claim, is_chance: bool) -> Claim:
    """A bare 0 or 1 as a chance stands for 0% or 100%, not for half of all chances."""
    printed = claim.printed
    if is_chance and printed.decimals == 0 and not (printed.percent or printed.ends):
        return replace(claim, printed=replace(printed, decimals=2))
    return claim


def hold(claim: Claim, fact: Fact, alpha: float) -> Held:
    """`alpha` is the least level at which the p-value may be used."""
    printed, noise = claim.printed, Noise.of(claim)
    has_p = noise is not None or fact.games is not None
    if (distance := gap(printed, fact, claim.tolerance)) == 0:
        return Held(distance, 1.0 if has_p else None)
    low, high = ends(printed, claim.tolerance)
    if (fact.least is not None and high < fact.least) or (
        fact.most is not None and low > fact.most
    ):
        return Held(distance, 0.0 if has_p else None, Code.OUT_OF_RANGE)
    if noise is None:
        return Held(distance, fact.risk if has_p else None)
    if claim.runs and not any(noise):  # they tied, which very few games can do
        return Held(distance)
    if fact.is_counted and noise.trials and not spans_a_count(low, high, noise.trials):
        return Held(distance, fact.risk, Code.NO_SUCH_COUNT)
    p = noise.p_value(fact, low if low > fact.high else high, alpha)
    return Held(distance, None if p is None else min(1.0, p + fact.risk))


def ends(printed: Printed, tolerance: Fraction = _NO_GAP) -> tuple[Fraction, Fraction]:
    """The values that a number stands for: by its digits, or within `tolerance` of it as a share.

    The last digits of a float stand for nothing.
    """
    slack = abs(printed.value) * tolerance
    if printed.decimals is not None:
        slack = max(slack, abs(printed.value) * FLOAT_ERROR, _SMALLEST_FLOAT)
    if not slack:
        return printed.low, printed.high
    return min(printed.low, printed.value - slack), max(printed.high, printed.value + slack)


def gap(printed: Printed, fact: Fact, tolerance: Fraction = _NO_GAP) -> Fraction:
    """The distance from the exact value to the printed interval; 0 inside it or on its edge."""
    if printed.low <= fact.high and fact.low <= printed.high:
        return _NO_GAP
    low, high = ends(printed, tolerance)
    return max(low - fact.high, fact.low - high, _NO_GAP)


def scale(printed: Printed, fact: Fact) -> float:
    """What a miss is measured by: 1 for a chance, or else the larger of the two values."""
    size = 1 if isinstance(fact, Chance) else max(abs(printed.value), abs(fact.middle))
    return float(size) or 1.0


@lru_cache(maxsize=1 << 12)
def reach(noise: Noise, fact: Fact, alpha: float) -> float:
    """The largest gap, on either side, that a test at level `alpha` lets pass."""

    def passes(distance: float) -> bool:
        above, below = fact.high + Fraction(distance), fact.low - Fraction(distance)
        edges = [above] * (fact.most is None or above <= fact.most)
        edges += [below] * (fact.least is None or below >= fact.least)
        return any((noise.p_value(fact, edge, alpha) or 0) + fact.risk > alpha for edge in edges)

    low, high = 1e-30, 1e30
    while high > 1.005 * low:
        middle = math.sqrt(low * high)
        low, high = (middle, high) if passes(middle) else (low, middle)
    return low


def ordinary_games(printed: Printed, fact: Fact) -> int | None:
    """The largest simulation of which this miss is ordinary noise, to two digits; None if none."""
    low, high = ends(printed)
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
    """The p-value for a simulation of so many games or more.

    A share needs a whole count, which more games reach more easily: one event in a million games
    may be ordinary where one in a hundred is not. So take the most games that need no more.
    """
    if isinstance(fact, Chance) and (share := Fraction(edge if edge > fact.high else 1 - edge)):
        games = min(math.floor(math.ceil(share * games) / share), _MOST_GAMES)
    return fact.p_value(edge, games, alpha)


def _size(fact: Fact, estimate: float) -> float:
    return min(estimate, 1 - estimate) if isinstance(fact, Chance) else abs(estimate)
