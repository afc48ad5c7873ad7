"""A suspect's support, against SciPy's χ² and densities."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from oddsaudit.checking.severity import Misfit, in_bins, in_column, in_mean, support
from oddsaudit.stats.samples import Sample


def pearson(*table):
    return stats.chi2_contingency(table, correction=False).statistic


def test_support_is_a_ratio_of_normal_densities():
    from_right, from_suspect = np.array([5, -3, 1]), np.array([0.5, 1, -1])
    rival = stats.norm.logpdf(from_right, scale=np.sqrt(35 / 3)).sum()
    assert support(Misfit(35, 2.25, 3)) == approx(stats.norm.logpdf(from_suspect).sum() - rival)


@pytest.mark.parametrize(
    ("right", "freedom", "counts"),
    [(10.82, 1, False), (10.83, 1, True), (16.26, 3, False), (16.27, 3, True), (99, 0, False)],
)
def test_only_what_departs_at_one_in_a_thousand_counts(right, freedom, counts):
    found = support(Misfit(right, 0, freedom))
    assert found > 0 if counts else found == 0


def test_bins_that_are_empty_in_both_are_left_out():
    logged, right, suspect = np.array([[30, 70, 0], [500, 500, 0], [300, 699, 1]])
    expected = pearson([30, 70], [500, 500]), pearson([30, 70, 0], [300, 699, 1]), 2
    assert in_bins(logged, right, suspect) == approx(expected)


def test_a_gap_in_the_mean_is_lessened_by_rounding():
    logged, right = Sample.of([1, 3], [50, 50]), Sample.of([0, 2], [150, 150])
    variance = np.repeat([1, 3, 0, 2], [50, 50, 150, 150]).var() * (1 / 100 + 1 / 300)
    assert in_mean(logged, right, logged, 0.25) == approx((0.75**2 / variance, 0, 1))
    assert in_mean(logged, logged, right, 0.25) == approx((0, 0.75**2 / variance, 1))


def test_equal_constants_have_no_misfit():
    same = Sample.of([2] * 9)
    assert in_mean(same, same, same, 0) == (0, 0, 1)


def test_the_shape_counts_only_beyond_the_mean():
    games = [100, 500, 400], [300, 400, 300], [130, 440, 430]
    values = [np.repeat([0, 1, 2], each) for each in games]
    # The test of a trend in a table is the games times the squared correlation.
    trends = [
        2000 * stats.pearsonr(np.append(values[0], other), np.repeat([0, 1], 1000))[0] ** 2
        for other in values[1:]
    ]
    rests = [pearson(games[0], other) - t for other, t in zip(games[1:], trends, strict=True)]
    mean, shape = in_column(*map(Sample.of, values), 0)
    assert (mean, shape) == (approx((*trends, 1)), approx((*rests, 1)))


def test_a_shape_that_shows_less_than_the_mean_has_no_misfit():
    logged, other = Sample.of([0, 9], [20, 10]), Sample.of([0], [1000])  # too few for two bins
    assert list(in_column(logged, other, other, 0))[1] == (0, 0, -1)
