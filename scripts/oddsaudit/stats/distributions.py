"""The chi-square test of a count's distribution, and a bound on the distance between CDFs."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc

from oddsaudit.stats.comparison import Comparison
from oddsaudit.stats.precision import CDF_MARGIN, LEAST_EXPECTED, POWER

Floats = NDArray[np.float64]


def dkw_width(trials: int, alpha: float) -> float:
    """The Dvoretzky–Kiefer–Wolfowitz bound: an empirical CDF is this near the true one."""
    return math.sqrt(math.log(2 / alpha) / (2 * trials))


def detectable_gap(trials: int, alpha: float) -> float:
    """A gap between the CDFs that, with chance POWER, leaves 0 outside the interval."""
    return dkw_width(trials, alpha) + dkw_width(trials, 1 - POWER)


def count_by_bin(histogram: Mapping[int, int], bins: int) -> Floats:
    """Games with outcome 0, 1, ...; the last bin takes all larger outcomes."""
    observed = np.zeros(bins)
    for outcome, games in histogram.items():
        observed[min(outcome, bins - 1)] += games
    return observed


def pool(expected: Floats, least: float) -> list[int]:
    """Where each pooled bin starts. Observed counts have no say: that would bias the test."""
    starts, filled = [0], 0.0
    for index, count in enumerate(expected.tolist()):
        filled += count
        if filled >= least:
            starts.append(index + 1)
            filled = 0.0
    return starts[:-1] or [0]  # what is left over joins the last full bin


def compare_distribution(
    histogram: Mapping[int, int], chances: Floats, alpha: float, least: int = LEAST_EXPECTED
) -> Comparison:
    """`chances` are those of 0, 1, ..., and last that of all larger outcomes.

    The estimate is the largest gap between the two CDFs, so its exact value is 0.
    """
    observed = count_by_bin(histogram, len(chances))
    trials = sum(histogram.values())
    gap = float(np.abs(np.cumsum(observed / trials - chances)).max())
    starts = pool(trials * chances, least)
    if min(histogram) < 0 or observed[chances == 0].any():
        p = 0.0
    elif len(starts) == 1:
        p = min(1.0, 2 * math.exp(-2 * trials * gap**2))  # DKW again: chi-square needs two bins
    else:
        seen, expected = (np.add.reduceat(x, starts) for x in (observed, trials * chances))
        p = float(chdtrc(len(starts) - 1, ((seen - expected) ** 2 / expected).sum()))
    width = dkw_width(trials, alpha)
    return Comparison(
        test="chi_square" if len(starts) > 1 else "cdf_bound",
        estimate=gap,
        exact=0.0,
        se=None,
        low=max(0.0, gap - width),
        high=min(1.0, gap + width),
        p=p,
        margin=CDF_MARGIN,
        games_needed=math.ceil((2 * dkw_width(1, alpha) / CDF_MARGIN) ** 2),
    )
