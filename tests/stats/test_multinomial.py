import itertools
import math
from collections import Counter

import numpy as np
import pytest
from scipy.stats import binomtest, chi2, chisquare

from oddsaudit.stats.multinomial import (
    evenness,
    exact_p,
    trials_to_detect,
)


@pytest.mark.parametrize(("outcomes", "trials"), [(4, 1), (4, 8), (3, 7), (5, 5)])
def test_the_exact_test_matches_a_list_of_all_sequences(outcomes, trials):
    sequences = itertools.product(range(outcomes), repeat=trials)
    ways = Counter(tuple(map(sequence.count, range(outcomes))) for sequence in sequences)
    for counts, own in ways.items():
        as_rare = sum(other for other in ways.values() if other <= own)
        assert exact_p(counts) == pytest.approx(as_rare / outcomes**trials, rel=1e-10)


def test_the_exact_test_on_two_outcomes_is_the_binomial_test():
    assert exact_p([80, 120]) == pytest.approx(binomtest(80, 200).pvalue, rel=1e-9)


def test_one_face_every_time_is_as_rare_as_it_can_be():
    assert math.isclose(exact_p([0, 200, 0, 0]), 4.0**-199, rel_tol=1e-9)


def test_past_200_trials_the_test_is_pearsons_and_the_two_are_close():
    exact, pearson = evenness([65, 45, 45, 45]), evenness([65, 45, 45, 46])
    assert (exact.test, pearson.test) == ("exact", "chi-square")
    assert pearson[1:] == pytest.approx(tuple(chisquare([65, 45, 45, 46])))
    assert exact.p == pytest.approx(chi2.sf(exact.chi_square, 3), abs=0.03)


@pytest.mark.parametrize("bias", [0.01, 0.05])
def test_the_trials_needed_give_the_promised_power(bias):
    trials = trials_to_detect(bias, 4, alpha=0.01, power=0.8)
    chances = [0.25 + bias] + [0.25 - bias / 3] * 3
    counts = np.random.default_rng(1).multinomial(trials, chances, size=50_000)
    assert np.mean(chisquare(counts, axis=1).pvalue <= 0.01) == pytest.approx(0.8, abs=0.02)
