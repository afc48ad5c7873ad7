import math

import pytest
from scipy import stats

from oddsaudit.model.game import Key
from oddsaudit.model.registry import parse_identity
from oddsaudit.simulation.estimates import estimate, sample_sd
from oddsaudit.simulation.tally import Sums, Tally

CASE, SPINS, POT = parse_identity("dreidel players=2"), Key("spins"), Key("takes_pot", 1)
TALLY = Tally(5, {POT: 2}, histograms={SPINS: {1: 2, 2: 2, 9: 1}})


@pytest.mark.parametrize(("key", "level", "hits"), [(POT, None, 2), (SPINS, 9, 1), (SPINS, 0, 0)])
def test_a_chance_or_a_bar_has_the_exact_binomial_interval(key, level, hits):
    share, interval = hits / 5, stats.binomtest(hits, 5).proportion_ci(0.9)
    expected = share, math.sqrt(share * (1 - share) / 5), *interval
    assert estimate(TALLY, CASE, key, level, 0.1) == pytest.approx(expected)


@pytest.mark.parametrize("games", [[1, 1, 2, 2, 9], [1, 4]])
def test_a_mean_has_students_interval(games):
    tally = Tally(len(games), histograms={SPINS: {n: games.count(n) for n in games}})
    interval = stats.ttest_1samp(games, 0).confidence_interval(0.9)
    expected = stats.tmean(games), stats.sem(games), *interval
    assert estimate(tally, CASE, SPINS, None, 0.1) == pytest.approx(expected)


def test_one_game_has_no_spread_even_if_its_square_was_rounded_down():
    key = Key("winnings", 1)
    tally = Tally(1, sums={key: Sums.of(0.1, 0.00999999)})
    assert estimate(tally, CASE, key, None, 0.1) == (0.1, None, None, None)
    assert sample_sd(tally, key) == 0
