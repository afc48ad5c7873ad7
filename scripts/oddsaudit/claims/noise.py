"""How far an author's own simulation could have strayed from the exact value."""

import math
from fractions import Fraction

from oddsaudit.claims.facts import Fact
from oddsaudit.model.printed import Printed


def gap(printed: Printed, fact: Fact) -> Fraction:
    """The distance from the exact value to the printed interval; 0 inside it or on its edge."""
    return max(printed.low - fact.high, fact.low - printed.high, Fraction(0))


def sd(fact: Fact) -> float | None:
    """The standard deviation of one game, where it is known."""
    if fact.is_chance:
        return math.sqrt(max(float(fact.middle * (1 - fact.middle)), 0.0))
    return None if fact.variance is None else math.sqrt(max(fact.variance, 0))


def p_value(printed: Printed, fact: Fact, trials: int) -> float | None:
    """Twice the chance that `trials` games stray as far as the printed interval's nearer edge.

    None for a mean whose variance is not known.
    """
    distance = gap(printed, fact)
    if distance == 0:
        return 1.0
    if fact.is_chance:
        return min(1.0, 2 * _binomial_tail(printed, fact, trials))
    spread = sd(fact)
    if spread is None:
        return None
    return math.erfc(float(distance) / spread * math.sqrt(trials / 2)) if spread else 0.0


def could_be_counted(printed: Printed, trials: int) -> bool:
    """Whether any whole number of games out of `trials` prints like this."""
    return math.ceil(printed.low * trials) <= math.floor(printed.high * trials)


def _binomial_tail(printed: Printed, fact: Fact, trials: int) -> float:
    from oddsaudit.stats.proportions import at_least, at_most  # slow to import

    if printed.low > fact.high:
        return at_least(math.ceil(printed.low * trials), trials, min(float(fact.high), 1.0))
    return at_most(math.floor(printed.high * trials), trials, max(float(fact.low), 0.0))
