"""Tests whether games are independent, from a table of counts with a row for each batch.

Random bits that are used twice bias no estimate. Within a batch they make batches differ too much,
and between two batches they make those too alike. Two batches of n and m games differ by

    X² = Σ (share in one − share in the other)² / (share in all games · (1/n + 1/m))

summed over k classes of outcomes. For independent games that is chi-square with k − 1 degrees of
freedom, whatever their law, so no exact value is needed.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import chdtr, chdtrc, gammaln

from oddsaudit.stats.comparison import Comparison
from oddsaudit.stats.distributions import Floats, pool
from oddsaudit.stats.precision import LEAST_EXPECTED

SPREAD, REPEATS = BATCH_TESTS = "batch_spread", "batch_repeats"

# A stream that repeats may not do so again in a second look, so a repeat this clear needs none.
_DECISIVE = 1e-12


class _Differences(NamedTuple):
    """Holds the X² of one batch against each larger one, and last against all those together."""

    chi_square: Floats
    # With each class one game further apart. Whole numbers are often equal by chance, and the
    # lower tail of the continuous law holds for this one.
    padded: Floats
    freedom: int


def compare_batches(counts: Floats) -> list[Comparison]:
    """Tests whether batches differ too much or too little, and whether any two are too alike.

    `counts` has a row for each batch and a column for each class of outcomes. Each estimate is X²
    over its mean. With too few games there are no tests.
    """
    differences = list(_differences(counts))
    return [_spread(differences), _repeats(differences, counts)] if differences else []


def _differences(counts: Floats) -> Iterator[_Differences]:
    """Yields for each batch, from the smallest, how it differs from the larger ones."""
    counts = counts[counts.sum(axis=1).argsort(kind="stable")]
    shares = counts.sum(axis=0) / counts.sum()
    for batch, games in enumerate(counts[:-1].sum(axis=1)):
        starts = pool(games * shares, LEAST_EXPECTED)
        if len(starts) == 1:
            continue
        own, *larger = np.add.reduceat(counts[batch:], starts, axis=1)
        others = np.array([*larger, sum(larger)])
        other_games = others.sum(axis=1, keepdims=True)
        gaps = abs(own / games - others / other_games)
        variances = np.add.reduceat(shares, starts) * (1 / games + 1 / other_games)
        plain, padded = ((x**2 / variances).sum(axis=1) for x in (gaps, gaps + 1 / games))
        yield _Differences(plain, padded, len(starts) - 1)


def _spread(differences: list[_Differences]) -> Comparison:
    """Tests whether the batches differ more, or less, than independent games would.

    Each batch is set against the larger ones together: those terms are independent, so they add.
    """
    total = sum(each.chi_square[-1] for each in differences)
    padded = sum(each.padded[-1] for each in differences)
    freedom = sum(each.freedom for each in differences)
    p = min(1, 2 * chdtrc(freedom, total), 2 * chdtr(freedom, padded))
    return _ratio(SPREAD, total / freedom, p)


def _repeats(differences: list[_Differences], counts: Floats) -> Comparison:
    """Tests whether some two batches are too alike, or equal. Each way gets half of alpha."""
    pairs = sum(len(each.padded) - 1 for each in differences)
    closest = min(differences, key=lambda each: chdtr(each.freedom, each.padded[:-1].min()))
    other = closest.padded[:-1].argmin()
    p = min(1, 2 * pairs * chdtr(closest.freedom, closest.padded[other]), 2 * _tie_p(counts))
    return _ratio(REPEATS, closest.chi_square[other] / closest.freedom, p)


def _tie_p(counts: Floats) -> float:
    """Returns the p-value of any two batches having exactly equal counts; 1 if none have.

    The test is exact, so it works for small batches too, and has Bonferroni's correction. Given
    their outcomes, two batches of n games split every class evenly with the chance Π C(2c, c) /
    C(2n, n), where c is a class's count in one of them.
    """
    rows, copies = np.unique(counts, axis=0, return_counts=True)
    if not len(tied := rows[copies > 1]):
        return 1.0
    _, of_one_size = np.unique(counts.sum(axis=1), return_counts=True)
    log_chances = _log_even_splits(tied).sum(axis=1) - _log_even_splits(tied.sum(axis=1))
    return sum(math.comb(n, 2) for n in of_one_size) * math.exp(log_chances.min())


def _log_even_splits(halves: Floats) -> Floats:
    """Returns log C(2c, c) for each c: the ways to split 2c games into two equal halves."""
    return np.asarray(gammaln(2 * halves + 1) - 2 * gammaln(halves + 1))


def _ratio(test: str, ratio: float, p: float) -> Comparison:
    """Wraps a test of batches as a Comparison, whose estimate should be near 1."""
    return Comparison(
        test=test,
        estimate=float(ratio),
        exact=1.0,
        se=None,
        low=math.nan,
        high=math.nan,
        p=float(p),
        margin=None,
        games_needed=0,
        is_decisive=test == REPEATS and p < _DECISIVE,
    )
