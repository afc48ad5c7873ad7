"""The two-sample tests, against SciPy and their own levels."""

import math

import numpy as np
import pytest
from scipy import stats

from oddsaudit.stats.samples import (
    Sample,
    compare_means,
    compare_samples,
    compare_shares,
    hypergeometric_p,
    independence_p,
    log_likelihood,
)


def counted(*games):
    """So many games at 0, at 1, and so on."""
    return Sample.of(range(len(games)), games)


def test_a_sample_is_its_games_written_out():
    sample = Sample.of([3, 1, 7, 3, 2], [2, 1, 0, 3, 4])
    games = np.array([1, 2, 2, 2, 2, 3, 3, 3, 3, 3])
    assert np.array_equal(sample, Sample.of(games))
    assert (sample.size, sample.games_at(2), sample.games_at(7)) == (10, 4, 0)
    assert (sample.mean(), sample.sd()) == pytest.approx((games.mean(), games.std()))
    assert list(sample.up_to([0, 2, 2.5, 3])) == [0, 5, 5, 10]
    assert list(sample.between(np.array([1.5, 2.5]))) == [1, 4, 5]


@pytest.mark.parametrize(
    "given",
    [
        (3, 10, 12, 40),
        (0, 50, 9, 900),
        (9, 12, 15, 20),
        (7, 12, 15, 20),
        (4, 9, 9, 20),
        (80, 10**4, 100, 10**6),
        (51_000, 10**5, 10**6, 2 * 10**6),
    ],
)
def test_the_hypergeometric_tails_are_scipys(given):
    hits, draws, marked, population = given
    law = stats.hypergeom(population, marked, draws)
    expected = min(1, 2 * law.cdf(hits), 2 * law.sf(hits - 1))
    assert hypergeometric_p(*given) == pytest.approx(expected, rel=1e-5)


def test_an_event_that_our_simulator_missed_is_not_thereby_impossible():
    assert compare_shares(1, 1000, 0, 16_000, 0.01).p == pytest.approx(2 / 17)


@pytest.mark.parametrize("shorten", [lambda x: np.round(x, 1), lambda x: np.trunc(10 * x) / 10])
def test_rounding_is_no_difference_but_a_shift_beyond_it_is(shorten):
    rng = np.random.default_rng(1)
    ours, theirs = rng.integers(40, size=(2, 200_000)) / 8
    assert compare_samples(Sample.of(shorten(theirs)), Sample.of(ours), 0.01, 0.1).p > 0.01
    assert compare_samples(Sample.of(theirs + 0.25), Sample.of(ours), 0.01, 0.1).p < 1e-9


def test_pearsons_test_of_a_table_is_scipys():
    table = np.array([[10.0, 20, 30, 9], [25, 20, 15, 9], [5, 6, 7, 8]])
    assert independence_p(table) == pytest.approx(stats.chi2_contingency(table).pvalue)
    assert independence_p(table[:, :1]) == 1


def test_two_shares_get_fishers_test_and_both_samples_errors():
    found = compare_shares(30, 100, 160, 400, 0.02)
    theirs, ours = (stats.binomtest(*n).proportion_ci(0.99) for n in ((30, 100), (160, 400)))
    assert (found.test, found.estimate, found.exact) == ("two_shares", 0.3, 0.4)
    assert found.p == pytest.approx(2 * stats.fisher_exact([[30, 70], [160, 240]], "less").pvalue)
    assert found.se == pytest.approx(math.sqrt(0.24 / 80))
    assert found.low == pytest.approx(theirs.low - (ours.high - 0.4))
    assert found.high == pytest.approx(theirs.high + (0.4 - ours.low))
    assert (compare_shares(0, 9, 1, 9, 0.02).low, compare_shares(9, 9, 8, 9, 0.02).high) == (0, 1)


def test_two_shares_need_twice_the_games_of_one():
    z = stats.norm.isf(0.005)
    needed = compare_shares(50, 100, 200, 400, 0.02).games_needed
    assert needed == pytest.approx(2 * (2 * z * 0.5 / 0.005) ** 2, rel=0.01)


@pytest.mark.parametrize(("slack", "gap"), [(0, 0.02), (0.005, 0.015), (0.05, 0)])
@pytest.mark.parametrize("side", [1, -1])
def test_two_means_get_the_z_test_of_their_gap_less_the_rounding(slack, gap, side):
    theirs, ours = counted(*(4900, 9800, 5300)[::side]), counted(20_000, 40_000, 20_000)
    together = np.repeat([0, 1, 2], (theirs.games + ours.games).astype(int))
    se, z = together.std() * math.sqrt(1 / 20_000 + 1 / 80_000), stats.norm.isf(0.005)
    mean = 1 + 0.02 * side
    found = compare_means(theirs, ours, 0.01, slack)
    assert (found.test, found.exact) == ("two_means", 1)
    assert found.p == pytest.approx(2 * stats.norm.sf(gap / se))
    ends = found.low, found.estimate, found.high
    assert ends == pytest.approx((mean - z * se, mean, mean + z * se))
    assert found.games_needed == pytest.approx(2 * (2 * z / 0.01) ** 2, rel=0.01)


def test_two_means_of_skewed_games_cannot_agree_until_the_normal_law_holds():
    def can_agree(scale):
        sample = Sample.of([5, 25], [99 * scale, scale])
        return compare_means(sample, sample, 0.01, 0).can_agree

    # The kurtosis is 98, and each unit of it takes 66 games: 6,500 on average, or 13,000 each.
    assert [can_agree(scale) for scale in (120, 140)] == [False, True]
    assert compare_means(counted(5), counted(9), 0.01, 0) is None
    assert compare_means(counted(1), counted(0, 1), 0.01, 0).p > 0.1


def test_two_samples_get_pearsons_test_and_the_gap_of_kolmogorov_and_smirnov():
    table = np.array([[300, 500, 200], [1400, 1700, 900]])
    games = [np.repeat([0, 1, 2], row) for row in table]
    gap, width = stats.ks_2samp(*games).statistic, math.sqrt(math.log(math.e / 0.1) / 1600)
    found = compare_samples(*map(Sample.of, games), 0.1, 0)
    assert (found.test, found.exact, found.se, found.margin) == ("two_samples", 0, None, 0.005)
    ends = found.low, found.estimate, found.high
    assert ends == pytest.approx((gap - width, gap, gap + width))
    assert found.p == pytest.approx(2 * stats.chi2_contingency(table).pvalue)
    assert found.games_needed == pytest.approx(4 * math.log(math.e / 0.1) / 0.005**2, abs=1)


def test_samples_too_small_for_two_bins_are_told_apart_by_their_gap_alone():
    apart = compare_samples(counted(12, 0), counted(0, 24), 0.01, 0)
    assert (apart.p, apart.high) == pytest.approx((2 * math.e * math.exp(-2 * 8), 1))
    alike = compare_samples(counted(6, 6), counted(12, 12), 0.01, 0)
    assert (alike.p, alike.low, alike.estimate) == (1, 0, 0)


def test_a_bin_expects_25_games_of_the_smaller_sample():
    theirs, ours = counted(2, 18, 45, 35), counted(100, 100, 400, 400)
    pooled = stats.chi2_contingency([[65, 35], [600, 400]], correction=False).pvalue
    assert compare_samples(theirs, ours, 0.01, 0).p == pytest.approx(2 * pooled)


def test_independent_samples_keep_the_level():
    rng = np.random.default_rng(1)
    logs = rng.geometric(0.25, (300, 2000))
    others = (Sample.of(rng.geometric(0.25, 8000)) for _ in logs)
    two = [compare_samples(Sample.of(x), y, 0.01, 0).p for x, y in zip(logs, others, strict=True)]
    assert stats.binomtest(sum(p <= 0.05 for p in two), 300, 0.05, "greater").pvalue > 0.01


@pytest.mark.parametrize(
    ("games", "bins"),
    [
        ((6, 2, 3, 7), [6, 5, 7]),
        ((200, 9, 9, 582), [200, 600]),
        ((200, 10, 10, 580), [200, 20, 580]),
    ],
)
def test_a_models_likelihood_is_multinomial_on_the_logs_own_bins(games, bins):
    model = Sample.of([-5, 0.4, 0.6, 2.4, 2.6, 9], [1, 2, 4, 8, 16, 32])
    expected = np.array([3, 12, 48] if len(bins) == 3 else [3, 60]) + 0.5
    found = log_likelihood(counted(*games), model)
    assert found == pytest.approx(bins @ np.log(expected / expected.sum()))
