import math
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from oddsaudit.model.game import Key
from oddsaudit.model.registry import parse_identity
from oddsaudit.model.summary import Summary
from oddsaudit.simulation.summaries import Tallied
from oddsaudit.simulation.tally import Sums, Tally

CASE, SPINS = parse_identity("dreidel players=2"), Key("spins")
GAMES = np.random.default_rng(1).geometric(0.02, 500)


def sample_of(outcomes):
    return Tallied(
        Tally(len(outcomes), histograms={SPINS: Counter(outcomes.tolist())}), CASE, SPINS
    )


@pytest.mark.parametrize("percent", [10, 50, 90])
def test_a_quantile_and_its_interval_are_scipys(percent):
    value, _, *ends = sample_of(GAMES).estimate(Summary(f"q{percent}"), 0.05)
    assert value == np.quantile(GAMES, percent / 100, method="inverted_cdf")
    assert ends == list(stats.quantile_test(GAMES, p=percent / 100).confidence_interval(0.95))


def test_too_few_games_leave_a_quantile_unbounded():
    assert sample_of(np.array([5, 7, 9])).estimate(Summary("median"), 0.05) == (7, None, 0, None)


@pytest.mark.parametrize(
    ("name", "holds"),
    [("", np.equal), ("above", np.greater), ("at_least", np.greater_equal), ("below", np.less)],
)
def test_a_tail_is_a_share_of_the_games(name, holds):
    hits = holds(GAMES, 10)
    value, se, *ends = sample_of(GAMES).estimate(Summary(name, 10), 0.05)
    assert (value, se) == pytest.approx((hits.mean(), stats.sem(hits, ddof=0)))
    assert ends == pytest.approx(list(stats.binomtest(int(hits.sum()), 500).proportion_ci()))


def test_the_distribution_function_includes_the_value_itself():
    expected = stats.binomtest(int((GAMES <= 10).sum()), 500).proportion_ci(0.9)
    assert sample_of(GAMES).at_most(10, 0.1) == pytest.approx(tuple(expected))


def test_the_error_of_a_standard_deviation_is_that_of_the_bootstrap():
    value, se, low, high = sample_of(GAMES).estimate(Summary("sd"), 0.05)
    again = np.random.default_rng(2).choice(GAMES, (4000, 500)).std(axis=1, ddof=1)
    assert value == pytest.approx(GAMES.std(ddof=1))
    assert se == pytest.approx(again.std(), rel=0.05)
    assert np.log([value / low, high / value]) == pytest.approx([1.96 * se / value] * 2, rel=1e-3)


def test_money_has_a_mean_and_with_its_kurtosis_a_standard_deviation():
    money, key = np.array([1.0, 2.0, 4.0, 9.0]), Key("winnings", 1)
    sample = Tallied(Tally(4, sums={key: Sums.of(money.sum(), money @ money)}), CASE, key)
    value, _, *ends = sample.estimate(Summary(), 0.05)
    assert (value, *ends) == pytest.approx((4, *stats.ttest_1samp(money, 0).confidence_interval()))
    assert sample.estimate(Summary("sd"), 0.05).se is None
    # For the normal law, the sample variance has a relative variance of 2/(n − 1).
    sd, se, _, _ = sample.estimate(Summary("sd"), 0.05, kurtosis=3)
    assert 2 * se / sd == pytest.approx(math.sqrt(2 / 3))


@pytest.mark.parametrize("games", range(6, 40, 3))
def test_the_ranks_around_a_median_are_the_nearest_that_cover_it(games):
    _, _, *ends = sample_of(np.arange(games)).estimate(Summary("median"), 0.05)
    assert ends == list(stats.quantile_test(np.arange(games)).confidence_interval(0.95))
    assert sample_of(np.arange(games)).estimate(Summary("q1"), 0.05).value == 0


def test_moments_are_standardised():
    moments = [sample_of(GAMES).moment(order) for order in (4, 6)]
    assert moments == pytest.approx([np.mean(stats.zscore(GAMES) ** order) for order in (4, 6)])
    wins = Key("takes_pot", 1)
    assert Tallied(Tally(10, {wins: 2}), CASE, wins).moment(4) == pytest.approx(3.25)


def test_equal_games_do_not_bound_a_standard_deviation():
    assert sample_of(np.array([3, 3])).estimate(Summary("sd"), 0.05) == (0, None, None, None)
