"""Facts from made-up tallies."""

from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from oddsaudit.claims.facts import Question
from oddsaudit.claims.simulated import sampled_fact
from oddsaudit.model.game import Key
from oddsaudit.model.registry import parse_identity
from oddsaudit.model.summary import Summary
from oddsaudit.simulation.summaries import Tallied
from oddsaudit.simulation.tally import Sums, Tally

CASE, SPINS, MONEY = parse_identity("dreidel players=2"), Key("spins"), Key("winnings", 1)
GAMES = np.random.default_rng(1).poisson(300, 4000)


def fact_of(name, outcomes=GAMES, level=None):
    tally = Tally(len(outcomes), histograms={SPINS: Counter(outcomes.tolist())})
    return sampled_fact(
        Question(CASE, SPINS, Summary(name, level)), Tallied(tally, CASE, SPINS), 0.1
    )


def money(mean, sd, games=100):
    sums = Sums(Fraction(games * mean), Fraction(games * mean**2 + (games - 1) * sd**2))
    return sampled_fact(
        Question(CASE, MONEY), Tallied(Tally(games, sums={MONEY: sums}), CASE, MONEY), 0.1
    )


def bounds(fact):
    return float(fact.low), float(fact.high)


@pytest.mark.parametrize(("name", "level"), [("", None), ("sd", None), ("q60", None), ("above", 9)])
def test_a_sampled_fact_has_only_bounds_and_knows_their_risk(name, level):
    fact = fact_of(name, level=level)
    assert (fact.value, fact.games, fact.risk, fact.least) == (None, 4000, 0.1, 0)


def test_a_mean_has_students_interval_and_the_samples_moments():
    fact = fact_of("")
    assert bounds(fact) == pytest.approx(
        tuple(stats.ttest_1samp(GAMES, 0).confidence_interval(0.9))
    )
    assert (fact.variance, fact.kurtosis) == pytest.approx(
        (GAMES.var(ddof=1), 3 + stats.kurtosis(GAMES))
    )


def test_a_standard_deviation_has_the_moments_of_the_squared_deviations():
    squares = (GAMES - GAMES.mean()) ** 2
    assert fact_of("sd").kurtosis_of_squares == pytest.approx(3 + stats.kurtosis(squares))


def test_a_quantile_splits_its_level_between_its_bounds_and_the_distribution_function():
    outcomes = np.arange(1000)
    fact = fact_of("median", outcomes)
    assert bounds(fact) == tuple(stats.quantile_test(outcomes).confidence_interval(0.95))
    assert fact.at_most(99) == pytest.approx(tuple(stats.binomtest(100, 1000).proportion_ci(0.95)))


@pytest.mark.parametrize(("name", "power"), [("", 1), ("sd", 2)])
def test_the_normal_law_needs_100_games_for_each_unit_of_kurtosis(name, power):
    block = np.array([0] * 8 + [1, 4])
    needed = 100 * (3 + stats.kurtosis((block - block.mean()) ** power))
    assert fact_of(name, np.tile(block, int(needed // 10))) is None
    assert fact_of(name, np.tile(block, int(needed // 10) + 1)) is not None


def test_money_is_trusted_only_30_errors_clear_of_zero():
    assert [money(mean, sd) is None for mean, sd in ((29, 10), (5, 0), (31, 10))] == [
        True,
        True,
        False,
    ]
    assert (money(-31, 10).least, money(-31, 10).is_counted) == (None, False)
