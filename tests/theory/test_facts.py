"""Summaries of a geometric law, against SciPy and against all samples of a few games."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import binom, chi2, geom, nbinom, norm

from oddsaudit.model.game import Kind, Metric
from oddsaudit.model.summary import Summary
from oddsaudit.stats.bounds import moment_bound
from oddsaudit.theory.facts import Chance, Deviation, exact_fact, exact_value
from oddsaudit.theory.values import Law, Value

COUNT, MONEY = Metric("spins", Kind.DISTRIBUTION, ""), Metric("money", Kind.MEAN, "")
CHANCE = Metric("wins", Kind.PROPORTION, "")
SPINS = geom(0.25)
MISS = Fraction(3, 4)
GEOMETRIC = Value(
    Fraction(4), Fraction(12), law=Law([0 * MISS, *(MISS**k / 4 for k in range(200))], MISS**200)
)
SHORT = Value(Fraction(5, 4), Fraction(3, 16), law=Law([0 * MISS, MISS, 1 - MISS]))


def fact(name="", level=None, value=GEOMETRIC, metric=COUNT):
    return exact_fact(Summary(name, level), metric, value)


@pytest.mark.parametrize("level", [0, 1, 2, 7, 199, 200])
def test_bars_and_tails_are_those_of_the_law(level):
    expected = {
        "": SPINS.pmf(level),
        "above": SPINS.sf(level),
        "at_least": SPINS.sf(level - 1),
        "below": SPINS.cdf(level - 1),
        "at_most": SPINS.cdf(level),
    }
    found = {name: float(fact(name, level).value) for name in expected}
    assert found == pytest.approx(expected, rel=1e-9, abs=0)


def test_past_the_listed_law_only_bounds_are_known_unless_nothing_is_left():
    tail = GEOMETRIC.law.tail
    for name, bounds, short in (
        ("", (0, tail), 0),
        ("above", (0, tail), 0),
        ("at_most", (1 - tail, 1), 1),
    ):
        found = fact(name, 201)
        assert (found.value, (found.low, found.high)) == (None, bounds)
        assert fact(name, 3, SHORT).value == short


@pytest.mark.parametrize("percent", [1, 25, 26, 50, 90, 99.9])
def test_a_quantile_is_the_least_value_that_reaches_its_share(percent):
    found = fact(f"q{percent}")
    assert found.low == found.high == found.value == SPINS.ppf(percent / 100)


def test_a_float_law_that_just_meets_the_share_leaves_both_values_open():
    found = fact("median", value=Value(1.5, law=Law([0.0, 0.5 - 1e-12, 0.5 + 1e-12], 0.0)))
    assert (found.low, found.value, found.high) == (1, 2, 2)
    found = fact("median", value=Value(1.5, law=Law([0.0, 0.5001, 0.4999], 0.0), residual=1e-3))
    assert (found.low, found.value, found.high) == (1, 1, 2)


def test_what_the_solver_does_not_give_is_said():
    assert "distribution" in fact("median", value=Value(4.0))
    assert "spread" in fact("sd", value=Value(4.0))
    assert "past the part" in fact("q99", value=Value(4.0, law=Law([0.9], 0.1)))


def test_the_range_is_the_laws_own():
    assert [(each.least, each.most) for each in (fact(), fact("median"))] == [(1, None)] * 2
    assert [
        (fact(name, value=SHORT).least, fact(name, value=SHORT).most) for name in ("", "q10")
    ] == [(1, 2)] * 2
    assert (fact(value=Value(4.0)).least, fact(value=Value(4.0), metric=MONEY).least) == (0, None)


def test_a_float_is_allowed_ten_digits_and_its_residual():
    found = fact(value=Value(-2.0, residual=1e-9), metric=MONEY)
    assert (float(found.low + 2), float(found.high + 2)) == pytest.approx(
        (-1.2e-9, 1.2e-9), abs=1e-15
    )
    assert fact(value=Value(0.0, residual=1e-9), metric=CHANCE).high == 0


def test_a_chance_has_the_spread_of_a_coin():
    coin = Value(Fraction(1, 5))
    assert fact("sd", value=coin, metric=CHANCE).value == pytest.approx(0.4)
    assert fact(value=coin, metric=CHANCE).kurtosis == pytest.approx(3 + binom(1, 0.2).stats("k"))


def test_a_chance_is_tested_by_the_binomial_law_from_its_nearer_bound():
    found = Chance.between(None, Fraction(2, 5), Fraction(1, 2))
    assert (found.least, found.most, found.is_counted, found.middle) == (
        0,
        1,
        True,
        Fraction(9, 20),
    )
    assert found.p_value(Fraction(605, 1000), 100, 0.01) == pytest.approx(
        2 * binom.sf(60, 100, 0.5)
    )
    assert found.p_value(Fraction(305, 1000), 100, 0.01) == pytest.approx(
        2 * binom.cdf(30, 100, 0.4)
    )
    assert found.p_value(Fraction(1, 3), 1, 0.01) == fact("median").p_value(4, 2, 0.01) == 1


def test_bounds_of_a_float_chance_may_pass_0_or_1_and_still_give_p_values():
    wide = Value(0.5, law=Law([0.0, 0.5, 0.5 - 1e-12, 1e-12], 0.0), residual=1e-9)
    assert fact("", 3, wide).p_value(-1e-8, 10, 0.01) == 0
    assert fact("median", value=wide).at_most(2) == (pytest.approx(1), 1)
    assert fact("median", value=SHORT).at_most(-1) == (0, 0)
    assert fact("median", value=Value(0.5, law=Law([MISS, 1 - MISS]))).at_most(-1) == (0, 0)


@pytest.mark.parametrize(
    ("name", "level", "metric", "width"),
    [
        ("", None, CHANCE, 2e-4),
        ("", 1, COUNT, 2e-4),
        ("above", 0, COUNT, 2e-4),
        ("sd", None, COUNT, 2e-4),
        ("sd", None, CHANCE, 2e-4 + 2 * 2e-4 / 0.4),
    ],
)
def test_every_summary_is_allowed_the_residual(name, level, metric, width):
    value = Value(0.2, 0.16, law=Law([0.8, 0.2], 0.0), residual=1e-4)
    found = fact(name, level, value, metric)
    assert (float(found.high - found.low), float(found.middle)) == pytest.approx(
        (width, found.value), rel=1e-5
    )
    assert (found.least, found.is_counted) == (0, name != "sd")
    assert fact("median", value=value).at_most(0) == pytest.approx((0.7999, 0.8001))


def test_only_a_count_is_a_whole_total_over_the_games():
    assert [fact(metric=metric).is_counted for metric in (COUNT, MONEY)] == [True, False]


def test_the_exact_value_alone_is_none_where_it_is_not_known():
    values = [exact_value(Summary(), COUNT, value) for value in (GEOMETRIC, None)]
    assert values == [4, None]
    assert exact_value(Summary("median"), COUNT, Value(4.0)) is None
    assert exact_value(Summary("above", 500), COUNT, GEOMETRIC) is None


def test_a_standard_deviation_is_tested_from_its_nearer_bound():
    normal = {"kurtosis": 3, "sixth": 15, "eighth": 105}
    found = Deviation(value=None, low=Fraction(1), high=Fraction(2), **normal)
    assert found.kurtosis_of_squares == pytest.approx(3 + chi2(1).stats("k"))
    games = 10**8
    edges = deviation_at(-2, games, 3), 2 * deviation_at(2, games, 3)
    ps = [found.p_value(edge, games, 0.01) for edge in edges]
    assert ps == pytest.approx([2 * norm.sf(2)] * 2, rel=1e-3)


def test_a_mean_of_few_games_gets_a_bound_and_of_many_the_normal_law():
    kurtosis = 3 + SPINS.stats("k")
    few, many = (fact().p_value(4 + 3 * math.sqrt(12 / n), n, 0.01) for n in (30, 1000))
    assert (few, many) == pytest.approx((moment_bound(3, 30, kurtosis), 2 * norm.sf(3)))
    # The spins of 300 games are negative binomial. Far out, the law's own bound is the tighter.
    gap = 5 * math.sqrt(12 * 300)
    true = nbinom.sf(900 + gap, 300, 0.25) + nbinom.cdf(900 - gap, 300, 0.25)
    assert true < fact().p_value(4 + gap / 300, 300, 0.01) < 20 * true < moment_bound(5, 300, 9)
    assert fact().p_value(4 - 3 * math.sqrt(12 / 1000), 1000, 0.01) == pytest.approx(many)


def test_a_quantile_is_tested_on_the_distribution_function():
    # Of 101 games, at most 51 are shorter than a median, and at least 50 are as short.
    too_long, too_short = (fact("median").p_value(edge, 101, 0.01) for edge in (4.5, 1.5))
    assert too_long == pytest.approx(2 * binom.cdf(51, 101, SPINS.cdf(4)))
    assert too_short == pytest.approx(2 * binom.sf(49, 101, SPINS.cdf(1)))
    assert fact("q99").p_value(30, 10, 0.01) == pytest.approx(2 * (1 - SPINS.cdf(29) ** 10))
    assert fact("q26").p_value(1.5, 2, 0.01) == pytest.approx(2 * (1 - 0.75**2))


SKEWED = [0.6, 0.3, 0.0, 0.08, 0.0, 0.0, 0.0, 0.02]
STATISTICS = {
    "": [np.mean],
    "sd": [np.std, lambda games: np.std(games, ddof=1)],
    "q70": [
        lambda games, method=method: np.quantile(games, 0.7, method=method)
        for method in ("inverted_cdf", "linear", "weibull", "higher", "lower")
    ],
}


@pytest.mark.parametrize("name", STATISTICS)
def test_no_p_value_comes_more_often_than_it_says(name):
    levels, games = np.flatnonzero(SKEWED), 7
    mean = np.average(range(8), weights=SKEWED)
    variance = np.average((np.arange(8) - mean) ** 2, weights=SKEWED)
    found = fact(name, value=Value(float(mean), float(variance), law=Law(SKEWED, 0.0)))
    samples = list(itertools.combinations_with_replacement(levels, games))
    chances = np.array([_chance_of(sample) for sample in samples])
    assert chances.sum() == pytest.approx(1)
    for statistic in STATISTICS[name]:
        estimates = [float(statistic(sample)) for sample in samples]
        ps = np.array(
            [
                1 if found.low <= x <= found.high else found.p_value(x, games, 0.01)
                for x in estimates
            ]
        )
        assert ps.min() < 0.05
        assert all(chances[ps <= p].sum() <= p * (1 + 1e-9) for p in ps)


def _chance_of(sample):
    ways = math.factorial(len(sample)) / math.prod(
        math.factorial(sample.count(x)) for x in set(sample)
    )
    return ways * math.prod(SKEWED[x] for x in sample)


def deviation_at(z, games, kurtosis):
    """The sd of 1 that is z standard errors of the sample variance too large."""
    return math.sqrt(1 + z * math.sqrt(kurtosis / games - (games - 3) / (games * (games - 1))))


def test_a_standard_deviation_is_tested_on_the_variance_of_the_sample_variance():
    kurtosis = 3 + SPINS.stats("k")
    squares = SPINS.expect(lambda x: ((x - 4) ** 2 / 12 - 1) ** 4) / (kurtosis - 1) ** 2
    for games, expected in (10**6, 2 * norm.sf(3)), (1000, moment_bound(3, 1000, squares)):
        edge = math.sqrt(12) * deviation_at(3, games, kurtosis)
        assert fact("sd").p_value(edge, games, 0.01) == pytest.approx(expected, rel=1e-4)
    # Too small, as by an author who divides by the number of games.
    edge = math.sqrt(12) * deviation_at(-3, 1000, kurtosis) * math.sqrt(999 / 1000)
    assert fact("sd").p_value(edge, 1000, 0.01) == pytest.approx(expected, rel=1e-4)
    assert fact("sd").p_value(0, 1, 0.01) == 1


@pytest.mark.parametrize(
    ("kurtosis", "games", "expected"),
    [(4, 10**4, 1 / 9), (4, 2 * 10**4, 2 * norm.sf(3)), (1.1, 10**6, 1 / 9)],
)
def test_without_a_law_a_standard_deviation_gets_chebyshev_for_long(kurtosis, games, expected):
    found = fact("sd", value=Value(0.0, 1.0, kurtosis), metric=MONEY)
    p = found.p_value(deviation_at(3, games, kurtosis), games, 0.01)
    assert p == pytest.approx(expected, rel=1e-4)


def test_a_constant_has_no_noise():
    constant = Value(Fraction(2), Fraction(0), residual=1e-9)
    assert [fact(name, value=constant).p_value(2.5, 3, 0.01) for name in ("", "sd")] == [0, 0]
