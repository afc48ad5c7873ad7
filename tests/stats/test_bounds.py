import math

import numpy as np
import pytest
from scipy.stats import binom, entropy, norm

from oddsaudit.stats.bounds import Cumulants, mean_p, moment_bound
from oddsaudit.stats.means import games_for_normal_law


@pytest.mark.parametrize("chance", [0.5, 0.1, 0.001])
@pytest.mark.parametrize("games", [1, 5, 30, 1000])
def test_the_bound_holds_for_binomial_laws_however_skewed(chance, games):
    hits, variance = np.arange(games + 1), chance * (1 - chance)
    zs = abs(hits - games * chance) / math.sqrt(games * variance)
    coin = Cumulants.of([1 - chance, chance], 0, chance, math.sqrt(variance))
    for z in zs[:60]:
        true = binom.pmf(hits, games, chance)[zs >= z].sum()
        assert true <= moment_bound(z, games, 1 / variance - 3) * (1 + 1e-9)
        assert true <= coin.bound(z, games) * (1 + 1e-9)


@pytest.mark.parametrize(("z", "chance"), [(4, 0.01), (3, 0.05)])
def test_the_bound_is_met_by_a_law_of_four_points(z, chance):
    inner = (1 - chance * z**2) / (1 - chance)  # the square of the other two points
    kurtosis = chance * z**4 + (1 - chance) * inner**2
    assert moment_bound(z, 1, kurtosis) == pytest.approx(chance)


def test_the_bound_takes_the_fourth_moment_of_the_mean():
    # The mean of 10 games with kurtosis 13 has kurtosis 4.
    assert moment_bound(5, 10, 13) == pytest.approx(moment_bound(5, 1, 4))


@pytest.mark.parametrize("kurtosis", [None, math.inf, 1e9])
def test_without_a_useful_kurtosis_the_bound_is_chebyshevs(kurtosis):
    bounds = [moment_bound(z, 10, kurtosis) for z in (0, 1, 1.25, 5)]
    assert bounds == pytest.approx([1, 1, 0.64, 0.04])


def test_chernoffs_bound_for_a_coin_is_that_of_the_relative_entropy():
    coin = Cumulants.of([0, 0.7, 0, 0.3], 0, 1.6, 2 * math.sqrt(0.21))
    sides = [math.exp(-100 * entropy([x, 1 - x], [0.3, 0.7])) for x in (0.4, 0.2)]
    z = 0.1 / math.sqrt(0.21 / 100)
    assert coin.bound(z, 100) == pytest.approx(sum(sides), rel=0.03)
    assert coin._replace(unlisted=1e-6).bound(50, 100) == pytest.approx(1e-4)
    assert coin.bound(0, 100) == pytest.approx(2)
    assert mean_p(5, 100, 1.8, 0.01, coin) == coin.bound(5, 100)


def test_the_normal_law_is_used_just_where_it_holds():
    enough = games_for_normal_law(9, 0.001)
    assert mean_p(3, enough, 9, 0.001) == pytest.approx(2 * norm.sf(3))
    assert mean_p(3, enough - 1, 9, 0.001) == moment_bound(3, enough - 1, 9)
