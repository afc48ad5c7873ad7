import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from oddsaudit.stats.distributions import compare_distribution, pool
from oddsaudit.stats.means import compare_mean
from oddsaudit.stats.multiplicity import holm
from oddsaudit.stats.precision import detectable_error, games_for_margin
from oddsaudit.stats.proportions import binomial_p, clopper_pearson, compare_proportion


@given(st.integers(1, 40), st.data(), st.fractions(0, 1, max_denominator=9))
def test_the_binomial_p_is_twice_the_smaller_tail(trials, data, chance):
    hits = data.draw(st.integers(0, trials))
    law = [
        math.comb(trials, k) * chance**k * (1 - chance) ** (trials - k) for k in range(trials + 1)
    ]
    expected = min(1, 2 * sum(law[: hits + 1]), 2 * sum(law[hits:]))
    assert binomial_p(hits, trials, float(chance)) == pytest.approx(float(expected), rel=1e-9)


@pytest.mark.parametrize(
    ("hits", "trials"), [(1, 2), (7, 10), (999, 10**8), (1000, 10**9), (4 * 10**11, 10**12)]
)
def test_each_end_of_the_interval_leaves_half_of_alpha(hits, trials):
    low, high = clopper_pearson(hits, trials, 1e-5)
    assert stats.binom.sf(hits - 1, trials, low) == pytest.approx(5e-6, rel=1e-4)
    assert stats.binom.cdf(hits, trials, high) == pytest.approx(5e-6, rel=1e-4)


def test_no_hits_still_leave_an_interval():
    assert clopper_pearson(0, 100, 0.05) == pytest.approx((0, 1 - 0.025**0.01))
    assert clopper_pearson(100, 100, 0.05) == pytest.approx((0.025**0.01, 1))


@pytest.mark.parametrize(("hits", "exact"), [(1, 0.0), (10**9 - 1, 1.0)])
def test_one_counterexample_fails_a_certainty(hits, exact):
    assert compare_proportion(hits, 10**9, exact, 0.01).p == 0


def test_agreement_needs_enough_games_and_says_how_many():
    few = compare_proportion(500, 1000, 0.5, 0.01)
    enough = compare_proportion(few.games_needed // 2, few.games_needed, 0.5, 0.01)
    assert (few.verdict(False), enough.verdict(False)) == ("inconclusive", "agrees")
    assert enough.verdict(True) == "disagrees"
    assert few.games_needed == pytest.approx((2 * 2.5758 * 0.5 / 0.005) ** 2, rel=1e-4)


def test_the_z_test_uses_the_exact_variance():
    result = compare_mean(1.006, 10**6, 1.0, sd=2.0, kurtosis=3, alpha=0.05)
    assert (result.test, result.se) == ("z", 0.002)
    assert result.p == pytest.approx(2 * stats.norm.sf(3))
    assert (result.low, result.high) == pytest.approx(stats.norm.interval(0.95, 1.006, 0.002))


def test_one_rare_event_raises_no_alarm_and_shows_no_agreement():
    chance, games = 1e-8, 10**6  # one hit is ten standard errors, yet happens in 1 run in 100
    result = compare_mean(1 / games, games, chance, math.sqrt(chance), 1 / chance, alpha=1e-3)
    assert result.p > 0.01
    assert result.verdict(False) == "inconclusive"
    assert result.games_needed > 1 / chance


def test_a_constant_fails_on_any_real_difference():
    assert compare_mean(0.1 + 0.2, 10**6, 0.3, 0, None, 0.01).verdict(False) == "agrees"
    assert compare_mean(1e-12, 10**12, 0.0, 0, None, 0.01).p == 0
    assert compare_mean(0.3, 1, 0.3, 0, None, 0.01).verdict(False) == "inconclusive"


def test_chi_square_pools_the_tail_into_a_bin():
    chances = np.array([0.5, 0.3, 0.15, 0.04, 0.01])
    result = compare_distribution({0: 520, 1: 270, 2: 160, 3: 35, 4: 10, 99: 5}, chances, 0.01)
    assert result.p == pytest.approx(stats.chisquare([520, 270, 210], [500, 300, 200]).pvalue)
    assert result.estimate == pytest.approx(0.02)


def test_an_impossible_outcome_fails_however_the_bins_are_pooled():
    chances = np.array([0.5, 0.0, 0.5, 0.0])
    for outcome in 1, 3, 50, -1:
        assert compare_distribution({0: 10**6, 2: 10**6, outcome: 1}, chances, 0.01).p == 0


def test_one_bin_gives_a_finite_p():
    assert compare_distribution({0: 1000}, np.array([1.0, 0.0]), 0.01).p == 1
    assert compare_distribution({0: 150}, np.array([0.5, 0.5, 0.0]), 0.01).p < 1e-20


@given(st.lists(st.floats(0, 300), min_size=1, max_size=30))
def test_every_pooled_bin_expects_enough_games(expected):
    bins = np.add.reduceat(expected, pool(np.array(expected), 100))
    assert bins.sum() == pytest.approx(sum(expected))
    assert len(bins) == 1 or bins.min() >= 100 - 1e-9


def test_holm_steps_down_without_sidaks_sharpening():
    assert holm([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])
    with pytest.raises(ValueError, match="p-value"):
        holm([0.01, math.nan])


def test_the_detectable_error_is_detected_99_times_in_100():
    games, alpha = 10**6, 1e-5
    error = detectable_error(0.5 / math.sqrt(games), alpha)
    first_rejected = stats.binom.isf(alpha / 2, games, 0.5)
    assert stats.binom.sf(first_rejected, games, 0.5 + error) == pytest.approx(0.99, abs=0.001)


def test_half_a_unit_of_the_articles_last_digit_takes_about_70_million_games():
    assert games_for_margin(0.5, 0.0005, float(Fraction(1, 100) / 244)) == pytest.approx(
        6.7e7, 0.01
    )
