"""The two-sample and order tests, against SciPy, enumeration and their own levels."""

from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from oddsaudit.stats.samples import Sample, compare_samples, compare_shares, hypergeometric_p
from oddsaudit.stats.sequences import Neighbours, Repeats


def neighbours_p(values):
    neighbours = Neighbours()
    neighbours.add(*np.unique(np.asarray(values, float), return_inverse=True))
    return neighbours.compare(0.01).p


@pytest.mark.parametrize(
    "given", [(3, 10, 12, 40), (0, 50, 9, 900), (51_000, 10**5, 10**6, 2 * 10**6)]
)
def test_the_hypergeometric_tails_are_scipys(given):
    hits, draws, marked, population = given
    law = stats.hypergeom(population, marked, draws)
    expected = min(1, 2 * law.cdf(hits), 2 * law.sf(hits - 1))
    assert hypergeometric_p(*given) == pytest.approx(expected, rel=1e-5)


def test_an_event_that_our_simulator_missed_is_not_thereby_impossible():
    assert compare_shares(1, 1000, 0, 16_000, 0.01).p == pytest.approx(2 / 17)


def test_the_runs_test_is_that_of_all_orders():
    def runs(highs):
        return sum(place - 1 not in highs for place in highs)

    everyone = [runs(highs) for highs in combinations(range(14), 6)]
    seen = (0, 1, 2, 3, 8, 9)
    tail = np.mean(np.array(everyone) <= runs(seen))
    assert neighbours_p([place in seen for place in range(14)]) == pytest.approx(2 * tail)


def test_independent_games_keep_the_level_of_each_test():
    rng = np.random.default_rng(1)
    logs = rng.geometric(0.25, (300, 2000))
    others = (Sample.of(rng.geometric(0.25, 8000)) for _ in logs)
    two = [compare_samples(Sample.of(x), y, 0.01, 0).p for x, y in zip(logs, others, strict=True)]
    for p_values in two, [neighbours_p(log) for log in logs]:
        assert stats.binomtest(sum(p <= 0.05 for p in p_values), 300, 0.05, "greater").pvalue > 0.01


def test_a_link_that_high_against_low_misses_is_found_between_classes():
    rng = np.random.default_rng(1)
    halves = rng.integers(2, size=5000)
    assert neighbours_p(2 * halves + np.roll(halves, 1)) < 1e-9


@pytest.mark.parametrize("shorten", [lambda x: np.round(x, 1), lambda x: np.trunc(10 * x) / 10])
def test_rounding_is_no_difference_but_a_shift_beyond_it_is(shorten):
    rng = np.random.default_rng(1)
    ours, theirs = rng.integers(40, size=(2, 200_000)) / 8
    assert compare_samples(Sample.of(shorten(theirs)), Sample.of(ours), 0.01, 0.1).p > 0.01
    assert compare_samples(Sample.of(theirs + 0.25), Sample.of(ours), 0.01, 0.1).p < 1e-9


def test_a_stretch_that_repeats_is_found_in_a_stream_too_long_to_keep():
    games = np.random.default_rng(1).integers(2**63, size=600_000).astype(np.uint64)

    def found():
        repeats = Repeats()
        for places in np.array_split(np.arange(len(games)), 4):
            repeats.add(games[places], places)
        return repeats.longest

    assert found() is None
    games[500_000:500_600] = games[7:607]
    assert found().later - found().earlier == 500_000 - 7
