"""Spinning for many games at once, by counts and in lanes."""

from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import binom, chisquare

from oddsaudit.base.compiled import kernel
from oddsaudit.model.top import Top
from oddsaudit.simulation.bits import count_below
from oddsaudit.simulation.faces import lane_top, spin_lanes
from oddsaudit.simulation.words import bits_from


@kernel
def count_faces(top, times, bits, counts):
    for _ in range(times):
        spin_lanes(top, bits)
        for face in top.faces:
            counts[face] += 1


@kernel
def count_counts(draws, cut, times, bits, counts):
    for _ in range(times):
        counts[count_below(draws, cut, bits)] += 1


@pytest.mark.parametrize(
    "weights",
    [
        (1, 1, 1, 1),
        (302, 109, 255, 134),
        (0, 1, 2, 0),
        (1, 2, 0, 400_000),  # the first 16 bits cannot tell the rare faces apart
        (400_000, 1, 2, 0),
    ],
)
def test_each_face_comes_up_with_its_own_chance(weights):
    top, rng, counts = Top.weighted(*map(Fraction, weights)), np.random.default_rng(1), np.zeros(4)
    count_faces(lane_top(top, rng), 100_000, bits_from(rng), counts)
    chances = np.array(top, float)
    assert not counts[chances == 0].any()
    assert chisquare(counts[chances > 0], counts.sum() * chances[chances > 0]).pvalue > 1e-3


@pytest.mark.parametrize(("draws", "chance"), [(1, 1 / 3), (5, 0.5), (64, 0.8), (200, 0.01)])
def test_the_fractions_below_a_cut_are_binomial(draws, chance):
    counts, times = np.zeros(draws + 1), 100_000
    count_counts(
        draws, np.uint64(chance * 2**63), times, bits_from(np.random.default_rng(1)), counts
    )
    expected = times * binom.pmf(range(draws + 1), draws, chance)
    common = expected > 20
    assert chisquare(counts[common], expected[common], ddof=-1, sum_check=False).pvalue > 1e-3


@pytest.mark.parametrize("chance", [0, 1])
def test_no_fraction_is_below_0_and_all_are_below_1(chance):
    counts = np.zeros(101)
    count_counts(100, np.uint64(chance * 2**63), 10, bits_from(np.random.default_rng(1)), counts)
    assert counts[100 * chance] == 10
