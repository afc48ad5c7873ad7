"""Evidence adds up over runs, and the whole series stays within its alpha."""

import math

import numpy as np
import pytest

from benchmarks import series as experiment
from oddsaudit.history.pooling import gather_pools, pooled_tables
from oddsaudit.history.records import ExactRecord
from oddsaudit.model.tables import records as rows_in
from tests.history.making import ABOUT, CASE, finished, row


def tables_of(series, tests=None):
    pools = gather_pools(tests or [row()], series[-1][1], series)
    return {name: rows_in(table) for name, table in pooled_tables(pools).items()}


def test_estimates_are_weighted_by_their_games():
    series = [finished(1, row(trials=1200, estimate=4.5)), finished(2, row())]
    numbers = {"runs": 2, "trials": 1600, "estimate": 4.4, "exact": 4, "se": 0.1, "z": 4}
    assert tables_of(series)["pooled"] == [pytest.approx({**CASE, "metric": "spins", **numbers})]


@pytest.mark.parametrize("cells", [{"se": 0.0}, {"se": None}, {"exact": None}])
def test_a_constant_or_a_number_with_no_exact_value_has_no_deviation(cells):
    assert tables_of([finished(1, row())], [row(**cells)])["pooled"][0]["z"] is None


def test_the_scores_are_summed_and_held_against_the_boundary_of_the_first_runs_share():
    both = [row(seat=2), row("chi_square", seat=2)]
    series = [
        finished(n, both[0] | {"score": -0.5 * n}, both[1] | {"score": 1}, row(metric="other"))
        for n in (2, 3, 5)
    ]
    tables, alpha = tables_of(series, both), 0.01 / 6 * 0.9998 / 2
    limit = math.sqrt(13 * (math.log(1.3) + 2 * math.log(1 / alpha)))
    common = {**CASE, "metric": "spins", "seat": 2, "since": 2, "runs": 3, "alpha": alpha}
    common |= {"boundary": limit, "verdict": "not_rejected"}
    assert tables["pooled_tests"] == [
        pytest.approx(common | {"test": "z", "score_sum": -5}),
        pytest.approx(common | {"test": "chi_square", "score_sum": 3}),
    ]
    assert len(tables["pooled"]) == 1


@pytest.mark.parametrize("score", [1, -1])
def test_a_steady_bias_raises_an_alarm_in_the_run_that_crosses_the_boundary(score):
    series = [finished(n, row(score=score)) for n in range(1, 20)]
    verdicts = [tables_of(series[:k])["pooled_tests"][0]["verdict"] for k in (18, 19)]
    assert verdicts == ["not_rejected", "disagrees"]  # the boundary is at 18.04, then 18.39


def test_a_changed_kernel_or_exact_value_starts_a_new_pool_with_a_new_share():
    tests = row(score=1), row(metric="winnings", score=1)
    series = [
        finished(1, *tests, kernel="same 0"),
        finished(2, *tests, exact=4.001),
        *(finished(number, *tests) for number in (3, 4)),
    ]
    tables = tables_of(series, tests)
    assert [(pool["since"], pool["runs"]) for pool in tables["pooled_tests"]] == [(3, 2), (2, 3)]
    assert tables["pooled_tests"][0]["alpha"] == pytest.approx(0.01 / 12 / 2, rel=1e-3)
    assert [pool["runs"] for pool in tables["pooled"]] == [3, 3]


def test_runs_of_a_release_without_second_looks_lend_their_spent_shares_to_no_pool():
    series = [finished(1, row()), finished(2, row()), finished(3, row(score=1))]
    [pool] = tables_of(series)["pooled_tests"]
    assert (pool["since"], pool["alpha"]) == (3, pytest.approx(0.01 / 12, rel=1e-3))
    assert tables_of(series[:2])["pooled_tests"] == []
    assert not gather_pools([row()], series[0][1], series[:1])[0].disagrees


def test_a_mean_is_one_pool_whichever_test_it_got_and_dependence_is_none():
    tests = [row(), row("batch_spread", estimate=2)]
    series = [finished(1, row("chebyshev")), finished(2, *tests)]
    [pooled] = tables_of(series, tests)["pooled"]
    assert (pooled["runs"], pooled["estimate"]) == (2, pytest.approx(4.1))


def test_an_exact_value_that_is_no_longer_solved_for_ends_no_pool():
    run, results = finished(1, row(score=1))
    more = (*results.exact, ExactRecord(**ABOUT, part="variance", value=12))
    series = [(run, results.model_copy(update={"exact": more})), finished(2, row(score=1))]
    assert tables_of(series)["pooled_tests"][0]["runs"] == 2


def test_a_small_lasting_bias_is_found_and_a_sudden_one_as_often_as_by_one_look():
    rng = np.random.default_rng(1)
    assert experiment.lasting_bias(100, rng)[0] >= 0.9
    now, one_look = experiment.sudden_bias(100, 10, rng)
    assert now == pytest.approx(one_look, abs=0.01)
    assert one_look > 0.9


def test_clean_series_alarm_less_often_than_a_lenient_alpha():
    assert 0 < experiment.clean(150, 200, np.random.default_rng(1), alpha=0.5, tests=5) < 0.5
