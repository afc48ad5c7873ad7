"""The tests of a log's order, against enumeration, SciPy and their own levels."""

from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from oddsaudit.stats.sequences import Neighbours, Repeat, Repeats, mixed


def neighbours(values, batches=1):
    found = Neighbours()
    for batch in np.array_split(np.asarray(values, float), batches):
        found.add(*np.unique(batch, return_inverse=True))
    return found.compare(0.01)


def repeats(games, batches=1):
    found = Repeats()
    for places in np.array_split(np.arange(len(games)), batches):
        found.add(games[places], places)
    return found


def distinct_games(count):
    return np.random.default_rng(1).integers(2**63, size=count).astype(np.uint64)


@pytest.mark.parametrize("batches", [1, 3, 14])
def test_the_runs_test_is_that_of_all_orders(batches):
    def runs(highs):
        return sum(place - 1 not in highs for place in highs)

    everyone = np.array([runs(highs) for highs in combinations(range(14), 6)])
    seen = (0, 1, 2, 3, 8, 9)
    found = neighbours([place in seen for place in range(14)], batches)
    assert found.p == pytest.approx(2 * np.mean(everyone <= runs(seen)))
    assert found.estimate == pytest.approx(1 - runs(seen) / everyone.mean())


def test_the_estimate_is_the_correlation_of_neighbours():
    highs = (np.random.default_rng(1).random(10_000) < 0.2).cumsum() % 2
    found, reach = neighbours(highs), stats.norm.isf(0.005) / 100
    assert (found.test, found.exact, found.se) == ("neighbours", 0, 0.01)
    assert (found.margin, found.games_needed) == (None, 0)
    assert found.estimate == pytest.approx(np.corrcoef(highs[1:], highs[:-1])[0, 1], abs=1e-3)
    assert (found.low, found.high) == pytest.approx(
        (found.estimate - reach, found.estimate + reach)
    )


def test_games_that_are_all_alike_have_no_order():
    assert neighbours([3] * 9) is None
    assert neighbours([-9] * 9) is None
    assert neighbours([3] * 8 + [4]).p == 1


@pytest.mark.parametrize("seed", range(6))
def test_with_enough_games_the_runs_test_and_pearsons_share_the_level(seed):
    values = np.random.default_rng(seed).choice(3, 3000, p=[0.5, 0.25, 0.25])
    pearson = stats.chi2_contingency(stats.contingency.crosstab(values[:-1], values[1:]).count)
    either = min(1, 2 * pearson.pvalue, 2 * neighbours(values > 0).p)
    assert neighbours(values, batches=7).p == pytest.approx(either)


def test_independent_games_keep_the_level():
    logs = np.random.default_rng(1).geometric(0.25, (300, 2000))
    small = sum(neighbours(log).p <= 0.05 for log in logs)
    assert stats.binomtest(small, 300, 0.05, "greater").pvalue > 0.01


def test_a_link_that_high_against_low_misses_is_found_between_classes():
    rng = np.random.default_rng(1)
    halves = rng.integers(2, size=5000)
    assert neighbours(2 * halves + np.roll(halves, 1)).p < 1e-9


@pytest.mark.parametrize("batches", [1, 7, 1000])
@pytest.mark.parametrize(("length", "width"), [(15, None), (16, 16), (255, 64), (300, 256)])
def test_the_first_of_the_longest_repeats_is_found_however_the_stream_is_cut(
    length, width, batches
):
    games = distinct_games(1000)
    games[600 : 600 + length] = games[:length]
    assert repeats(games, batches).longest == (width and Repeat(width, 0, 600))


def test_a_repeat_counts_by_the_chance_that_any_two_runs_match():
    games = distinct_games(1000)
    clean = repeats(games).compare(0.5, 0.01)
    assert (clean.test, clean.p, clean.estimate, clean.exact) == ("repeats", 1, 0, 0)
    games[600:616] = games[:16]
    found, pairs, widths = repeats(games, 3), 1000**2 / 2, 3
    rare = found.compare(0.25, 0.01)
    assert rare.p == pytest.approx(widths * pairs * 0.25**16)
    assert (rare.estimate, rare.low, rare.high, rare.margin, rare.games_needed) == (
        1,
        1,
        1,
        None,
        0,
    )
    assert (found.compare(0.9, 0.01).p, found.compare(0.9, 0.01).estimate) == (1, 0)
    # However rare the games, two different runs may have one hash.
    assert found.compare(1e-9, 0.01).p * 2**64 == pytest.approx(widths * 1000**2)


def test_no_two_pairs_of_small_words_have_one_hash():
    first, second = np.indices((300, 300), np.uint64).reshape(2, -1)
    assert len(np.unique(mixed(first, second))) == 300**2


def test_a_stretch_that_repeats_is_found_in_a_stream_too_long_to_keep():
    games = distinct_games(600_000)
    assert repeats(games, 4).longest is None
    games[500_000:500_600] = games[7:607]
    found = repeats(games, 4).longest
    assert found.later - found.earlier == 500_000 - 7
