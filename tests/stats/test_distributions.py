import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from oddsaudit.stats.distributions import bar_scores, compare_distribution, dkw_p, dkw_width, pool

CHANCES = np.array([0.5, 0.3, 0.15, 0.04, 0.01])


@pytest.mark.parametrize("alpha", [0.05, 1e-5])
def test_the_band_is_barely_wider_than_kolmogorovs(alpha):
    width = dkw_width(10**4, alpha)
    assert 0.9 * alpha < stats.kstwo.sf(width, 10**4) <= alpha
    assert dkw_p(10**4, width) == pytest.approx(alpha)
    assert dkw_p(10**4, 0) == 1


def test_chi_square_pools_the_tail_into_a_bin_and_gets_half_of_alpha():
    result = compare_distribution({0: 520, 1: 250, 2: 180, 3: 35, 4: 10, 99: 5}, CHANCES, 0.01)
    pearson = stats.chisquare([520, 250, 230], [500, 300, 200]).pvalue
    assert (result.test, result.exact, result.se, result.margin) == ("chi_square", 0, None, 0.005)
    assert (result.p, result.score) == pytest.approx((2 * pearson, stats.norm.isf(pearson)))
    assert (result.estimate, result.low) == pytest.approx((0.03, 0))
    assert result.high == pytest.approx(0.03 + math.sqrt(math.log(400) / 2000))
    assert result.is_decisive is False


def test_the_bins_can_be_made_larger():
    result = compare_distribution({0: 550, 1: 250, 2: 200}, CHANCES, 0.01, least=400)
    assert result.score == pytest.approx(stats.norm.isf(stats.chisquare([550, 450]).pvalue))


def test_a_shift_over_thousands_of_bins_fails_by_the_bound_as_its_interval_leaves_0():
    chances = np.append(np.full(4000, 1 / 4000), 0)
    for moved in range(1, 5):
        histogram = {k: 250 + (moved if k < 2000 else -moved) for k in range(4000)}
        result = compare_distribution(histogram, chances, 1e-4)
        assert result.p == pytest.approx(min(1, 4 * math.exp(-8 * moved**2)), abs=0, rel=1e-6)
        assert (result.p <= 1e-4) == (result.low > 0) == (moved > 1)
    assert result.low == pytest.approx(0.008 - math.sqrt(math.log(4e4) / 2e6))


@pytest.mark.parametrize("bins", [2, 30, 5000])
def test_the_detectable_gap_planted_in_a_distribution_is_caught_99_times_in_100(bins):
    """The gap is spread evenly over all bins, where chi-square sees it least."""
    games, alpha, rng = 10**6, 4e-5, np.random.default_rng(1)
    chances = np.append(np.full(bins, 1 / bins), 0)
    gap = compare_distribution({0: games}, chances, alpha).detectable
    assert gap == pytest.approx(dkw_width(games, alpha / 2) + dkw_width(games, 0.01))
    planted = chances[:-1] + np.repeat([1, -1], bins // 2) * gap / (bins // 2)
    for counts in rng.multinomial(games, planted, size=40).tolist():
        assert compare_distribution(dict(enumerate(counts)), chances, alpha).p <= alpha


def test_no_gap_is_called_detectable_that_could_not_exist():
    chances = np.array([0.5, 0.5, 0])
    gaps = [compare_distribution({0: n}, chances, 0.01).detectable for n in (10, 11)]
    assert gaps == [None, pytest.approx(2 * dkw_width(11, 0.01))]


def test_the_games_needed_leave_half_of_the_margin_for_the_gap():
    needed = compare_distribution({0: 5}, CHANCES, 0.01).games_needed
    assert dkw_width(needed, 0.005) <= 0.0025 < dkw_width(needed - 1, 0.005)


def test_an_impossible_outcome_fails_for_good_however_the_bins_are_pooled():
    chances = np.array([0.5, 0.0, 0.5, 0.0])
    for outcome in 1, 3, 50, -1:
        result = compare_distribution({0: 10**6, 2: 10**6, outcome: 1}, chances, 0.01)
        assert (result.p, result.is_decisive) == (0, True)
    assert compare_distribution({0: 9, -1: 1}, np.array([0.9, 0.1]), 0.01).p == 0


def test_a_perfect_fit_and_a_gross_miss_have_finite_scores():
    chances = np.array([0.5, 0.5, 0.0])
    perfect, gross = ({0: n, 1: 10**6 - n} for n in (500_000, 1))
    assert compare_distribution(perfect, chances, 0.01).p == 1
    assert -3.1 < compare_distribution(perfect, chances, 0.01).score < -3
    assert 37 < compare_distribution(gross, chances, 0.01).score < 38


def test_with_one_bin_the_bound_has_all_of_alpha():
    assert compare_distribution({0: 1000}, np.array([1.0, 0.0]), 0.01).p == 1
    result = compare_distribution({1: 150}, np.array([0.95, 0.05, 0.0]), 0.01)
    assert (result.test, result.score, result.high) == ("cdf_bound", None, 1)
    assert result.p == pytest.approx(2 * math.exp(-300 * 0.95**2), abs=0, rel=1e-6)
    assert result.low == pytest.approx(0.95 - dkw_width(150, 0.01))


def test_a_bars_score_is_its_binomial_tail_on_the_normal_scale():
    score = stats.norm.isf(stats.binom.sf(29, 100, 0.2))
    assert bar_scores(np.array([30, 70]), np.array([0.2, 0.8])) == pytest.approx([score, -score])
    assert bar_scores(np.array([9]), np.array([1 + 1e-15])) == [0]


def test_a_bin_closes_as_soon_as_it_is_full_and_the_rest_joins_the_last():
    assert pool(np.array([99, 1, 100, 60, 39, 1, 99.5]), 100) == [0, 2, 3]
    assert pool(np.array([40, 50]), 100) == [0]


@settings(max_examples=30)
@given(st.lists(st.floats(0, 300), min_size=1, max_size=30))
def test_every_pooled_bin_expects_enough_games(expected):
    bins = np.add.reduceat(expected, pool(np.array(expected), 100))
    assert bins.sum() == pytest.approx(sum(expected))
    assert len(bins) == 1 or bins.min() >= 100 - 1e-9
