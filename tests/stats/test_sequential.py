import numpy as np
import pytest
from scipy import integrate, stats

from oddsaudit.stats.sequential import boundary, reaches


@pytest.mark.parametrize(("scores", "alpha"), [(1, 0.05), (52, 2e-5), (5000, 1e-3)])
def test_on_the_boundary_the_mixture_of_likelihood_ratios_is_one_over_alpha(scores, alpha):
    total = boundary(scores, alpha)

    def weighted(bias):
        return np.exp(bias * total - scores * bias**2 / 2) * stats.norm.pdf(bias, scale=10**-0.5)

    mixture, _ = integrate.quad(weighted, -4, 4, points=[total / scores, 0])
    assert mixture == pytest.approx(1 / alpha, rel=1e-6)


def test_the_reach_is_the_size_of_the_sum_so_far_over_the_boundary():
    assert reaches([1, -4, 1], 0.1) == pytest.approx([1, 3, 2] / boundary([1, 2, 3], 0.1))


def test_walks_watched_at_every_step_cross_less_often_than_alpha_but_not_far_less():
    walks = np.random.default_rng(1).standard_normal((1000, 1000))
    crossed = (reaches(walks, 0.2) >= 1).any(axis=1)
    assert 0.1 < crossed.mean() < 0.2
