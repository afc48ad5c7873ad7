"""Finds how many games a given precision takes. The planner uses this, so it imports no SciPy."""

import math
from statistics import NormalDist

DEFAULT_ALPHA = 0.01
SECOND_ALPHA = 1e-4  # of the tests that a second look repeats, together

# A simulation agrees only if its whole interval lies this close to the exact value.
PROPORTION_MARGIN = 0.005
MEAN_MARGIN_IN_SD = 0.01  # the same strictness: a fair coin's standard deviation is 0.5
CDF_MARGIN = 0.005

# Games in a chi-square bin. Far out in the tail, where Holm's levels lie, the usual 5 gives too
# many false alarms; the levels of a series of reruns lie further out still.
LEAST_EXPECTED = 100
LEAST_EXPECTED_IN_A_SERIES = 1000

POWER = 0.99


def critical_z(alpha: float) -> float:
    """Returns the normal deviate that is passed, in either direction, with chance `alpha`."""
    return -NormalDist().inv_cdf(alpha / 2)


def normal_score(p: float, difference: float) -> float:
    """Turns a two-sided p-value into the normal deviate that has it, with `difference`'s sign."""
    return math.copysign(critical_z(max(p, 1e-300)), difference)


def games_for_margin(sd: float, margin: float, alpha: float) -> int:
    """Returns the games at which the error plus the interval's half-width fit in `margin`."""
    return math.ceil((2 * critical_z(alpha) * sd / margin) ** 2)


def games_for_rare_event(margin: float, alpha: float) -> int:
    """Returns the games after which an event that never came is shown to be rarer than `margin`."""
    return math.ceil(math.log(alpha / 2) / math.log1p(-min(margin, 0.5)))


def detectable_error(se: float, alpha: float) -> float:
    """Returns the error that a test at level `alpha` notices with the chance POWER."""
    return (critical_z(alpha) + NormalDist().inv_cdf(POWER)) * se
