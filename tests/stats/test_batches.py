import numpy as np
import pytest
from scipy import stats

from oddsaudit.stats.batches import compare_batches

# Geometric, in exact floats: the last bit of a chance can change what a seed draws.
LAW = np.array([*(0.25 * 0.75**k for k in range(11)), 0.75**11])


def counts(sizes, seed, law=LAW):
    return np.random.default_rng(seed).multinomial(sizes, law).astype(float)


def test_with_classes_that_need_no_pooling_the_spread_is_pearsons_test_of_homogeneity():
    table = counts([3000, 1000, 2000, 5000], 1, [0.2, 0.3, 0.5]) * 2
    pearson, (spread, _) = stats.chi2_contingency(table), compare_batches(table)
    assert (spread.test, spread.exact, spread.se, spread.margin) == ("batch_spread", 1, None, None)
    assert spread.estimate == pytest.approx(pearson.statistic / pearson.dof)
    assert spread.p == pytest.approx(2 * pearson.pvalue)
    assert np.isnan([spread.low, spread.high]).all()


def test_the_closest_pair_is_corrected_for_all_pairs():
    table = np.array([[500, 500], [900, 1100], [2300, 1700], [4400, 3600], [7198, 8802]], float)
    share = table[:, 0].sum() / table.sum()
    sd = np.sqrt(share * (1 - share) * (1 / 2000 + 1 / 16000))
    _, repeats = compare_batches(table)
    assert (repeats.test, repeats.is_decisive) == ("batch_repeats", False)
    assert repeats.estimate == pytest.approx((0.000125 / sd) ** 2)
    assert repeats.p == pytest.approx(2 * 10 * stats.chi2.cdf((0.000625 / sd) ** 2, 1))


def test_batches_that_are_all_too_alike_fail_in_the_lower_tail():
    table = np.array([[2, 3, 5], [2, 3, 5], [2, 3, 5], [6, 9, 15]]) * 1000.0
    table[0] += [10, -10, 0]
    spread, _ = compare_batches(table)
    # Each batch against the larger ones together, with every class one game further apart.
    gaps = [([11, 11, 1], 50_000), ([1, 1, 1], 40_000), ([1, 1, 1], 30_000)]
    shares = table.sum(axis=0) / table.sum()
    padded = sum(sum(np.square(g) / shares) / 1e8 / (1e-4 + 1 / others) for g, others in gaps)
    assert spread.p == pytest.approx(2 * stats.chi2.cdf(padded, 6))
    pearson = stats.chi2_contingency(table[[0, 3]])
    assert compare_batches(table[[0, 3]])[1].estimate == pytest.approx(pearson.statistic / 2)


def test_independent_games_keep_the_promise_of_both_p_values():
    sizes = [256, 256, 512, 1024, 2048, 4096, 8192, 3616]
    spread, repeats = np.transpose(
        [[test.p for test in compare_batches(counts(sizes, seed))] for seed in range(2000)]
    )
    assert stats.kstest(spread, "uniform", alternative="greater").pvalue > 0.01
    assert 0.04 < np.mean(spread < 0.1) < 0.14
    assert np.mean(repeats < 0.1) < 0.1
    assert max(*spread, *repeats) == 1


def test_equal_counts_in_two_classes_are_no_sign_of_anything():
    spread, repeats = compare_batches(np.full((2, 2), 5000.0))
    chance_of_a_tie = stats.hypergeom.pmf(5000, 20_000, 10_000, 10_000)
    assert repeats.p == pytest.approx(2 * chance_of_a_tie)
    assert 2 * chance_of_a_tie < spread.p < 4.1 * chance_of_a_tie


def test_small_batches_that_are_equal_in_every_class_are_a_repeat():
    tied, plain = [40, 30, 12, 9, 5, 3, 1], [90, 10, 0, 0, 0, 0, 0]
    large = counts([10**4, 2 * 10**4], 1, np.divide(tied, 100))
    _, repeats = compare_batches(np.array([tied, tied, plain, plain, *large]))
    chance = stats.multivariate_hypergeom.pmf(tied, np.multiply(tied, 2), 100)
    assert repeats.p == pytest.approx(2 * 6 * chance)


def test_games_that_count_twice_double_the_spread():
    spread, repeats = compare_batches(2 * counts([10**5] * 40, 1))
    assert spread.estimate == pytest.approx(2, rel=0.15)
    assert (spread.p < 1e-15, spread.is_decisive, repeats.p > 0.01) == (True, False, True)


def test_a_simulator_that_always_starts_from_one_seed_fails_both_tests():
    spread, repeats = compare_batches(np.tile(counts([10**5], 1), (8, 1)))
    assert (spread.estimate, repeats.estimate) == pytest.approx((0, 0))
    assert (spread.p < 1e-15, spread.is_decisive, repeats.is_decisive) == (True, False, True)


def test_a_batch_that_replays_most_of_another_is_too_alike():
    *others, shared, rest = counts([10**5] * 10 + [98_000, 2000], 1)
    spread, repeats = compare_batches(np.array([*others, shared + rest, shared]))
    assert (spread.p > 0.01, repeats.p < 1e-6) == (True, True)


def test_batches_too_small_for_two_classes_are_passed_over():
    small, large = counts([150, 150], 1), counts([10**4] * 2, 2)
    assert compare_batches(small) == compare_batches(large[:1]) == []
    assert len(compare_batches(np.vstack([small, large]))) == 2
