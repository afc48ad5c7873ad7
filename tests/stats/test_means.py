import math

import pytest
from scipy import stats

from oddsaudit.stats.means import compare_mean, games_for_normal_law


def test_the_z_test_uses_the_exact_variance():
    result = compare_mean(0.994, 10**6, 1.0, sd=2.0, kurtosis=3, alpha=0.05)
    assert (result.test, result.estimate, result.exact, result.se) == ("z", 0.994, 1, 0.002)
    assert (result.p, result.score) == pytest.approx((2 * stats.norm.sf(3), -3))
    assert (result.low, result.high) == pytest.approx(stats.norm.interval(0.95, 0.994, 0.002))
    assert result.margin == 0.02
    assert result.games_needed == math.ceil((2 * stats.norm.isf(0.025) / 0.01) ** 2)


def test_the_detectable_error_planted_in_a_mean_is_caught_99_times_in_100():
    """Sums of exponential games follow the gamma law, so the power is exact."""
    games, alpha = 10**6, 1e-5
    error = compare_mean(1, games, 1, 1, 9, alpha).detectable
    for sign in 1, -1:
        totals = stats.gamma(games, loc=sign * error * games)
        nearest = [totals.ppf(0.5 - sign * (0.5 - q)) / games for q in (0.0095, 0.0105)]
        assert [compare_mean(x, games, 1, 1, 9, alpha).p <= alpha for x in nearest] == [False, True]


@pytest.mark.parametrize("alpha", [1e-3, 1e-7])
def test_from_the_games_for_the_normal_law_on_a_skewed_mean_keeps_its_alpha(alpha):
    """A gamma law of small shape is nearly as skewed as its kurtosis allows."""
    shape = 1e-3
    games = games_for_normal_law(3 + 6 / shape, alpha)
    law, z = stats.gamma(games * shape), stats.norm.isf(alpha / 2)
    excess = (law.cdf(law.mean() - z * law.std()) + law.sf(law.mean() + z * law.std())) / alpha
    assert 1 < excess < 1.06
    assert games == math.ceil((3 + 6 / shape) * (z**3 / 2.1) ** 2)


def test_an_unknown_kurtosis_is_taken_as_30_and_a_huge_one_asks_for_finitely_many_games():
    assert games_for_normal_law(None, 0.01) == games_for_normal_law(30, 0.01)
    assert games_for_normal_law(math.inf, 0.01) == 10**18


def test_with_too_few_games_only_chebyshevs_bound_is_used_and_nothing_agrees():
    enough = games_for_normal_law(400, 0.04)
    assert compare_mean(1, enough, 1, 1, 400, 0.04, margin=1).verdict(False) == "agrees"
    result = compare_mean(1, enough - 1, 1, 1, 400, 0.04, margin=1)
    assert (result.verdict(False), result.p, result.games_needed) == ("inconclusive", 1, enough)
    far = compare_mean(1.15, 100, 1, 1, 400, 0.04)
    assert (far.test, far.score, far.detectable) == ("chebyshev", None, None)
    assert (far.p, far.low, far.high) == pytest.approx((1 / 1.5**2, 0.65, 1.65))


def test_one_rare_event_raises_no_alarm_and_shows_no_agreement():
    chance, games = 1e-8, 10**6  # one hit is ten standard errors, yet happens in 1 run in 100
    result = compare_mean(1 / games, games, chance, math.sqrt(chance), 1 / chance, alpha=1e-3)
    assert result.p > 0.01
    assert result.verdict(False) == "inconclusive"
    assert result.games_needed > 1 / chance


def test_a_constant_fails_for_good_on_any_real_difference():
    rounded = compare_mean(0.1 + 0.2, 10**6, 0.3, 0, None, 0.01)
    assert (rounded.test, rounded.se, rounded.p) == ("constant", 0, 1)
    assert (rounded.verdict(False), rounded.is_decisive) == ("agrees", False)
    assert rounded.estimate == rounded.low == rounded.high == 0.1 + 0.2
    assert compare_mean(0, 10**6, 0, 0, None, 0.01).p == 1
    for estimate, exact in (1e-12, 0), (0.001 + 1e-11, 0.001):
        wrong = compare_mean(estimate, 10**12, exact, 0, None, 0.01)
        assert (wrong.p, wrong.is_decisive) == (0, True)


def test_a_constant_agrees_once_an_exception_in_200_games_would_have_shown():
    needed = compare_mean(3, 1, 3, 0, None, 0.01).games_needed
    assert 0.995**needed <= 0.005 < 0.995 ** (needed - 1)
    verdicts = [compare_mean(3, n, 3, 0, None, 0.01).verdict(False) for n in (needed - 1, needed)]
    assert verdicts == ["inconclusive", "agrees"]
