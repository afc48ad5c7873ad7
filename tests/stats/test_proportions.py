import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from oddsaudit.stats.proportions import (
    at_least,
    at_most,
    binomial_p,
    clopper_pearson,
    compare_proportion,
    detectable_chance,
)


@pytest.mark.parametrize("chance", [Fraction(0), Fraction(2, 7), Fraction(1, 2), Fraction(1)])
@pytest.mark.parametrize("trials", [1, 2, 13])
def test_the_tails_are_sums_of_the_law_and_p_is_twice_the_smaller(trials, chance):
    law = {
        k: math.comb(trials, k) * chance**k * (1 - chance) ** (trials - k)
        for k in range(trials + 1)
    }
    for hits in range(-1, trials + 2):
        upper = float(sum(p for k, p in law.items() if k >= hits))
        lower = float(sum(p for k, p in law.items() if k <= hits))
        found = [each(hits, trials, float(chance)) for each in (at_least, at_most, binomial_p)]
        assert found == pytest.approx([upper, lower, min(1, 2 * upper, 2 * lower)], rel=1e-9)


@pytest.mark.parametrize("alpha", [0.9, 1e-5, 1e-200])
@pytest.mark.parametrize(
    ("hits", "trials"), [(1, 10**13), (70, 500), (999, 10**8), (1000, 10**9), (6 * 10**11, 10**12)]
)
def test_each_end_of_the_interval_leaves_half_of_alpha(hits, trials, alpha):
    low, high = clopper_pearson(hits, trials, alpha)
    assert stats.binom.sf(hits - 1, trials, low) == pytest.approx(alpha / 2, rel=1e-4, abs=0)
    assert stats.binom.cdf(hits, trials, high) == pytest.approx(alpha / 2, rel=1e-4, abs=0)


@pytest.mark.parametrize("trials", [1, 2, 5])
def test_the_interval_is_scipys_for_a_handful_of_games(trials):
    for hits in range(trials + 1):
        expected = stats.binomtest(hits, trials).proportion_ci(0.95)
        assert clopper_pearson(hits, trials, 0.05) == pytest.approx(tuple(expected))


@pytest.mark.parametrize(("hits", "exact"), [(1, 0.0), (10**9 - 1, 1.0)])
def test_one_counterexample_fails_a_certainty_for_good(hits, exact):
    result = compare_proportion(hits, 10**9, exact, 0.01)
    assert (result.p, result.is_decisive, result.score) == (0, True, None)
    assert not compare_proportion(int(exact) * 10**9, 10**9, exact, 0.01).is_decisive


def test_a_proportion_is_held_against_its_exact_chance():
    result = compare_proportion(2_120, 10_000, 0.2, 0.05)
    assert (result.test, result.estimate, result.exact) == ("binomial", 0.212, 0.2)
    assert (result.se, result.score, result.margin) == pytest.approx((0.004, 3, 0.005))
    assert result.p == pytest.approx(2 * stats.binom.sf(2_119, 10_000, 0.2))
    assert (result.low, result.high) == pytest.approx(
        stats.binomtest(2_120, 10_000).proportion_ci()
    )
    assert result.detectable == detectable_chance(10_000, 0.05)
    assert result.is_decisive is False


def test_agreement_needs_enough_games_and_says_how_many():
    few = compare_proportion(500, 1000, 0.5, 0.01)
    enough = compare_proportion(few.games_needed // 2, few.games_needed, 0.5, 0.01)
    assert (few.verdict(False), enough.verdict(False)) == ("inconclusive", "agrees")
    assert enough.verdict(True) == "disagrees"
    assert few.games_needed == pytest.approx((2 * 2.5758 * 0.5 / 0.005) ** 2, rel=1e-4)


@pytest.mark.parametrize("margin", [0.005, 0.3])
def test_an_event_that_never_happens_agrees_from_just_the_games_that_were_asked_for(margin):
    needed = compare_proportion(0, 1, 0.0, 0.01, margin).games_needed
    verdicts = [
        compare_proportion(0, n, 0.0, 0.01, margin).verdict(False) for n in (needed - 1, needed)
    ]
    assert verdicts == ["inconclusive", "agrees"]


@pytest.mark.parametrize("chance", [0.001, 0.3])
def test_a_proportion_has_a_score_once_it_has_the_games_for_the_normal_law(chance):
    kurtosis = float(stats.bernoulli.stats(chance, moments="k")) + 3
    enough = math.ceil(kurtosis * (stats.norm.isf(0.5e-5) ** 3 / 2.1) ** 2)
    assert compare_proportion(0, enough - 1, chance, 1e-5).score is None
    assert compare_proportion(0, enough, chance, 1e-5).score < 0


@pytest.mark.parametrize("alpha", [0.01, 4e-5, 1e-10])
@pytest.mark.parametrize("trials", [150, 1000, 10**5])
def test_the_detectable_error_planted_in_any_chance_is_caught_99_times_in_100(trials, alpha):
    error, hits = detectable_chance(trials, alpha), np.arange(trials + 1)
    powers = []
    for exact in np.linspace(0.002, 1 - error, 60):  # errors downwards mirror these
        first_rejected = int(stats.binom.isf(alpha / 2, trials, exact)) + 1
        assert binomial_p(hits[first_rejected], trials, exact) <= alpha
        powers.append(stats.binom.sf(first_rejected - 1, trials, exact + error))
    assert 0.99 <= min(powers) < 0.999


def test_the_detectable_error_of_a_chance_is_stated_while_it_is_below_a_half():
    assert detectable_chance(10**4, 0.05) == pytest.approx((1.959964 + 2.326348) / 200 + 1e-4)
    assert [detectable_chance(games, 0.05) is None for games in (22, 23)] == [True, False]
