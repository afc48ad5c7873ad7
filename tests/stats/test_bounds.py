import math

import numpy as np
import pytest
from scipy.stats import binom, norm

from oddsaudit.stats.bounds import mean_p, moment_bound
from oddsaudit.stats.means import games_for_normal_law


@pytest.mark.parametrize("chance", [0.5, 0.1, 0.001])
@pytest.mark.parametrize("games", [1, 5, 30, 1000])
def test_the_bound_holds_for_binomial_laws_however_skewed(chance, games):
    hits, variance = np.arange(games + 1), chance * (1 - chance)
    zs = abs(hits - games * chance) / math.sqrt(games * variance)
    for z in zs[:60]:
        true = binom.pmf(hits, games, chance)[zs >= z].sum()
        assert true <= moment_bound(z, games, 1 / variance - 3) * (1 + 1e-9)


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


def test_the_normal_law_is_used_just_where_it_holds():
    enough = games_for_normal_law(9, 0.001)
    assert mean_p(3, enough, 9, 0.001) == pytest.approx(2 * norm.sf(3))
    assert mean_p(3, enough - 1, 9, 0.001) == moment_bound(3, enough - 1, 9)
