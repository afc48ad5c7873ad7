"""The true value of a summary, and how far an estimate of it from so many games can stray."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from oddsaudit.model.game import Kind, Metric
from oddsaudit.model.summary import Form, Summary
from oddsaudit.stats.bounds import Cumulants, mean_p, moment_bound, normal_p
from oddsaudit.stats.means import games_for_normal_law
from oddsaudit.theory.values import Law, Number, Value

# Solvers that work in floats promise ten digits.
FLOAT_PRECISION = Fraction(1, 10**10)
# Without a law, the squared deviations are taken to have this many times the quantity's kurtosis.
# The normal law has 5 and the exponential 24.
_SQUARES_TO_KURTOSIS = 50
_COIN_LIKE = 1.2  # below this kurtosis the squared deviations hardly vary, and are no normal mean


@dataclass(frozen=True, slots=True, kw_only=True)
class Fact:
    """What is known of a true value, against which a printed number is judged.

    The value lies from `low` to `high`. For a fraction the two are equal.
    """

    value: Number | None  # None where only the bounds are known
    low: Fraction
    high: Fraction
    least: int | None = None  # of what any games could give
    most: int | None = None
    is_counted: bool = False  # whether an estimate is a whole number over the number of games
    variance: float | None = None  # of one game
    kurtosis: float | None = None
    games: int | None = None  # of our own simulation, if the bounds come from one
    risk: float = 0.0  # the chance that such bounds miss

    @property
    def middle(self) -> Fraction:
        return (self.low + self.high) / 2

    def p_value(self, edge: Number, trials: int, alpha: float) -> float | None:
        """Twice the chance that an estimate from `trials` games strays as far as `edge`.

        `edge` lies outside the bounds. The result holds for a test at level `alpha`, and is None if
        the sampling error is not known.

        It holds for a test at level `alpha`. None if the sampling error is not known.
        """
        return None


@dataclass(frozen=True, slots=True, kw_only=True)
class Chance(Fact):
    """The fact of a probability, whose estimate follows the binomial law."""

    @classmethod
    def between(cls, value: Number | None, low: Fraction, high: Fraction) -> "Chance":
        """Makes the fact of a probability that lies from `low` to `high`."""
        variance = max(float((low + high) * (2 - low - high) / 4), 0.0)
        return cls(
            value=value,
            low=low,
            high=high,
            least=0,
            most=1,
            is_counted=True,
            variance=variance,
            kurtosis=1 / variance - 3 if variance else None,
        )

    def p_value(self, edge: Number, trials: int, alpha: float) -> float:
        from oddsaudit.stats.proportions import at_least, at_most  # slow to import

        if edge > self.high:
            tail = at_least(math.ceil(edge * trials), trials, min(float(self.high), 1.0))
        else:
            tail = at_most(math.floor(edge * trials), trials, max(float(self.low), 0.0))
        return min(1.0, 2 * tail)


@dataclass(frozen=True, slots=True, kw_only=True)
class Mean(Fact):
    """The fact of a mean. Its quantity's `law`, where known, sharpens the test on few games."""

    law: Cumulants | None = None

    def p_value(self, edge: Number, trials: int, alpha: float) -> float | None:
        if not self.variance:
            return self.variance
        distance = float(max(edge - self.high, self.low - edge))
        z = distance * math.sqrt(trials) / math.sqrt(self.variance)
        return mean_p(z, trials, self.kurtosis, alpha, self.law)


@dataclass(frozen=True, slots=True, kw_only=True)
class Deviation(Fact):
    """The fact of a standard deviation. Its square is nearly the mean of squared deviations."""

    sixth: float | None = None  # standardised moments, where the law gives them
    eighth: float | None = None

    @property
    def kurtosis_of_squares(self) -> float | None:
        """The kurtosis of the squared deviations; None if unknown or if they hardly vary."""
        if not (self.kurtosis and self.sixth and self.eighth) or self.kurtosis < _COIN_LIKE:
            return None
        return (self.eighth - 4 * self.sixth + 6 * self.kurtosis - 3) / (self.kurtosis - 1) ** 2

    def p_value(self, edge: Number, trials: int, alpha: float) -> float | None:
        if not self.high:
            return 0.0
        if self.kurtosis is None:
            return None
        if trials == 1:
            return 1.0
        # The author may have divided by the number of games, or by one less.
        ratio = float(edge / (self.high if edge > self.high else self.low or self.high))
        miss = ratio * ratio - 1 if ratio > 1 else 1 - ratio * ratio * trials / (trials - 1)
        z = max(miss, 0) / math.sqrt((self.kurtosis - (trials - 3) / (trials - 1)) / trials)
        if squares := self.kurtosis_of_squares:
            return mean_p(z, trials, squares, alpha)
        enough = games_for_normal_law(_SQUARES_TO_KURTOSIS * self.kurtosis, alpha)
        is_normal = self.kurtosis >= _COIN_LIKE and trials >= enough
        return normal_p(z) if is_normal else moment_bound(z, trials, None)


@dataclass(frozen=True, slots=True, kw_only=True)
class Quantile(Fact):
    """The fact of a quantile: the least value that `share` of games do not pass."""

    share: Fraction
    at_most: Callable[[int], tuple[float, float]]  # bounds on the distribution function

    def p_value(self, edge: Number, trials: int, alpha: float) -> float:
        """Tests a printed quantile by a binomial test on the distribution function.

        However a program rounds or interpolates, its quantile lies from the game of rank
        ⌊share·trials⌋ to that of rank ⌈share·trials⌉ + 1.
        """
        from oddsaudit.stats.proportions import at_least, at_most  # slow to import

        rank = self.share * trials
        if edge > self.high:
            shorter, _ = self.at_most(math.ceil(edge) - 1)
            tail = at_most(min(math.ceil(rank), trials - 1), trials, shorter)
        else:
            _, as_short = self.at_most(math.floor(edge))
            tail = at_least(max(math.floor(rank), 1), trials, as_short)
        return min(1.0, 2 * tail)


def exact_fact(summary: Summary, metric: Metric, value: Value) -> Fact | str:
    """Works out a summary's fact from the solver's value, or says in words why it cannot."""
    if not summary.needs_law:
        is_chance = metric.kind is Kind.PROPORTION
        fact = _chance(value.mean, value.residual) if is_chance else _mean(metric, value)
        return _deviation(fact, value) if summary.form(metric) is Form.SD else fact
    if value.law is None:
        return "the solver gives the mean of this case, but not its distribution"
    if summary.share:
        return _quantile(summary.share, value.law, value.residual)
    return _chance_of(*summary.outcomes, value.law, value.residual)


def exact_value(summary: Summary, metric: Metric, value: Value | None) -> Number | None:
    """Works out a summary, such as the median, from the solver's value; None if it cannot."""
    fact = value and exact_fact(summary, metric, value)
    return fact.value if isinstance(fact, Fact) else None


def _bounds(number: Number, residual: float | None) -> tuple[Fraction, Fraction]:
    """The least and most that a solver's number may truly be. A fraction is exact."""
    if not isinstance(number, float):
        return Fraction(number), Fraction(number)
    slack = abs(Fraction(number)) * FLOAT_PRECISION + Fraction(residual or 0)
    return Fraction(number) - slack, Fraction(number) + slack


def _chance(number: Number, residual: float | None) -> Chance:
    return Chance.between(number, *_bounds(number, residual if number else None))


def _chance_of(start: int, stop: int | None, law: Law, residual: float | None) -> Chance:
    """The chance of an outcome from `start` up to but without `stop`."""
    last = len(law.chances) - 1
    if stop == 0 or (start, stop) == (0, None):
        return _chance(Fraction(stop is None), None)
    if stop is None and start - 1 <= last:
        return _chance(law.above[start - 1], residual)
    if stop is not None and stop - 1 <= last:
        return _chance(law.chances[start] if start else law.at_most[stop - 1], residual)
    # The outcomes reach past the listed law, into its tail.
    if not law.tail:
        return _chance(Fraction(start == 0), None)
    tail = Fraction(law.tail)
    return Chance.between(None, *((Fraction(0), tail) if start else (1 - tail, Fraction(1))))


def _mean(metric: Metric, value: Value) -> Mean:
    low, high = _bounds(value.mean, value.residual)
    is_count, law = metric.kind is Kind.DISTRIBUTION, value.law
    least, most = _support(law) if law else (0 if is_count else None, None)
    variance = None if value.variance is None else max(float(value.variance), 0.0)
    return Mean(
        value=value.mean,
        low=low,
        high=high,
        least=least,
        most=most,
        is_counted=is_count,
        variance=variance,
        kurtosis=value.kurtosis or (law.kurtosis() if law and variance else None),
        law=_cumulants(law, float(value.mean), variance) if law and variance else None,
    )


def _cumulants(law: Law, mean: float, variance: float) -> Cumulants:
    """Puts a distribution into the form from which the tails of a mean's estimate are bounded."""
    return Cumulants.of(list(map(float, law.chances)), float(law.tail), mean, math.sqrt(variance))


def _support(law: Law) -> tuple[int, int | None]:
    """The least and the largest possible outcome. The largest is None if the law has a tail."""
    possible = [level for level, chance in enumerate(law.chances) if chance]
    return min(possible, default=0), None if law.tail else max(possible, default=None)


def _deviation(mean: Fact, value: Value) -> Deviation | str:
    """Makes the fact of a standard deviation from that of the mean, or says why it cannot."""
    if mean.variance is None:
        return "the solver gives the mean of this case, but not its spread"
    sd = math.sqrt(mean.variance)
    low, high = _bounds(sd, value.residual if sd else None)
    if isinstance(mean, Chance) and sd:  # near 1, the error of a chance is large beside its sd
        slack = (mean.high - mean.low) / Fraction(sd)
        low, high = low - slack, high + slack
    sixth, eighth = (value.law.moment(order) if value.law else None for order in (6, 8))
    return Deviation(
        value=sd,
        low=max(low, Fraction(0)),
        high=high,
        least=0,
        kurtosis=mean.kurtosis,
        sixth=sixth,
        eighth=eighth,
    )


def _quantile(share: Fraction, law: Law, residual: float | None) -> Quantile | str:
    """Makes the fact of a quantile from the distribution, or says why it cannot."""
    # In floats, a distribution function that just meets the share leaves two values open.
    slack = FLOAT_PRECISION + Fraction(residual or 0) if isinstance(law.at_most[-1], float) else 0
    low, level, high = (law.quantile(share + shift) for shift in (-slack, 0, slack))
    if low is None or level is None or high is None:
        return "this quantile lies past the part of the distribution that the solver lists"

    def at_most(outcome: int) -> tuple[float, float]:
        chance = _chance_of(0, max(outcome + 1, 0), law, residual)
        return max(float(chance.low), 0.0), min(float(chance.high), 1.0)

    least, most = _support(law)
    return Quantile(
        value=Fraction(level),
        low=Fraction(low),
        high=Fraction(high),
        least=least,
        most=most,
        share=share,
        at_most=at_most,
    )
