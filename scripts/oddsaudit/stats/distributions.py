"""Tests a count's distribution: by chi-square, and by a bound on the distance between CDFs."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc, ndtri

from oddsaudit.stats.comparison import Comparison
from oddsaudit.stats.precision import CDF_MARGIN, LEAST_EXPECTED, POWER, normal_score
from oddsaudit.stats.proportions import binomial_p

Floats = NDArray[np.float64]

# Counts can fit perfectly, and p can underflow; either would have an infinite score.
_SCORED = 1e-300, 1 - 1e-3


def dkw_width(trials: int, alpha: float) -> float:
    """Returns how far an empirical CDF may be from the true one, except with chance `alpha`.

    This is the Dvoretzky–Kiefer–Wolfowitz bound.
    """
    return math.sqrt(math.log(2 / alpha) / (2 * trials))


def dkw_p(trials: int, gap: float) -> float:
    """Bounds the chance that an empirical CDF is ever `gap` from the true one, by DKW."""
    return min(1.0, 2 * math.exp(-2 * trials * gap**2))


def detectable_gap(trials: int, alpha: float) -> float:
    """Returns the gap between two CDFs that the DKW test notices with the chance POWER."""
    return dkw_width(trials, alpha) + dkw_width(trials, 1 - POWER)


def count_by_bin(histogram: Mapping[int, int], bins: int) -> Floats:
    """Counts the games with outcome 0, 1, …; the last bin takes all larger outcomes."""
    observed = np.zeros(bins)
    for outcome, games in histogram.items():
        observed[min(outcome, bins - 1)] += games
    return observed


def pool(expected: Floats, least: float) -> list[int]:
    """Merges neighbouring bins until each expects `least` games, and returns where each starts.

    Observed counts have no say, since that would bias the test.
    """
    starts, filled = [0], 0.0
    for index, count in enumerate(expected.tolist()):
        filled += count
        if filled >= least:
            starts.append(index + 1)
            filled = 0.0
    return starts[:-1] or [0]  # what is left over joins the last full bin


def bar_scores(observed: Floats, chances: Floats) -> list[float]:
    """Returns for each bar its own binomial test's result, as a signed normal deviate."""
    trials = int(observed.sum())
    return [
        normal_score(binomial_p(int(count), trials, min(1, chance)), count - trials * chance)
        for count, chance in zip(observed.tolist(), chances.tolist(), strict=True)
    ]


def compare_distribution(
    histogram: Mapping[int, int], chances: Floats, alpha: float, least: int = LEAST_EXPECTED
) -> Comparison:
    """Tests a histogram against the exact `chances` of 0, 1, … and last of all larger outcomes.

    Chi-square is keen on a few wrong bins, and the DKW bound on a shift that is spread over
    thousands, so each gets half of `alpha`. The estimate is the largest gap between the two CDFs.
    """
    observed = count_by_bin(histogram, len(chances))
    trials = sum(histogram.values())
    gap = float(np.abs(np.cumsum(observed / trials - chances)).max())
    pearson = chi_square_p(observed, trials * chances, least)
    p_values = [dkw_p(trials, gap)] + ([] if pearson is None else [pearson])
    is_impossible = min(histogram) < 0 or bool(observed[chances == 0].any())
    each = alpha / len(p_values)
    width, detectable = dkw_width(trials, each), detectable_gap(trials, each)
    return Comparison(
        test="cdf_bound" if pearson is None else "chi_square",
        estimate=gap,
        exact=0.0,
        se=None,
        low=max(0.0, gap - width),
        high=min(1.0, gap + width),
        p=0.0 if is_impossible else min(1.0, len(p_values) * min(p_values)),
        margin=CDF_MARGIN,
        games_needed=math.ceil((2 * dkw_width(1, alpha / 2) / CDF_MARGIN) ** 2),
        score=None if pearson is None else -float(ndtri(np.clip(pearson, *_SCORED))),
        detectable=detectable if detectable < 1 else None,
        is_decisive=is_impossible,
    )


def chi_square_p(observed: Floats, expected: Floats, least: int) -> float | None:
    """Returns Pearson's p-value on bins merged to expect `least` games; None if one is left."""
    starts = pool(expected, least)
    if len(starts) == 1:
        return None
    observed, expected = np.add.reduceat(observed, starts), np.add.reduceat(expected, starts)
    return float(chdtrc(len(starts) - 1, ((observed - expected) ** 2 / expected).sum()))
