"""Each test of a log's columns, against SciPy and sums by hand."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from oddsaudit.checking import testing
from oddsaudit.model.game import Key
from oddsaudit.theory.values import Law, Value
from tests.checking.making import DUEL, case_log, examined, key_of, shuffled, stand_in

ALPHA = 0.05
Z = stats.norm.isf(ALPHA / 2)


def run(examination, header, aspect):
    return examination.tests()[examination.log.case, key_of(header), aspect](ALPHA)


def planned(examination):
    return [(*test.key, test.aspect) for test in examination.tests()]


def interval(hits, games, alpha=ALPHA):
    return tuple(stats.binomtest(hits, games).proportion_ci(1 - alpha))


def test_each_column_gets_the_tests_of_its_form():
    log = examined(DUEL, takes_pot=[1, 2, 1], spins=[1, 0, 3], takes_pot_2=[0, 1, 0])
    assert planned(log) == [
        ("takes_pot", 1, "mean"),
        ("takes_pot", 2, "mean"),
        ("spins", None, "mean"),
        ("spins", None, "shape"),
        ("spins", None, "possible"),
        ("takes_pot", None, "neighbours"),
        ("spins", None, "neighbours"),
        ("takes_pot", 2, "neighbours"),
        ("games", None, "repeats"),
    ]


def test_a_total_is_always_tested_and_a_sorted_log_never_for_its_order():
    log = examined(DUEL, takes_pot_1=[0, 0, 1, 1], takes_pot_2=[1, 1, 0, 0])
    assert planned(log) == [
        ("takes_pot", 1, "mean"),
        ("takes_pot", 2, "mean"),
        ("takes_pot", None, "possible"),
    ]


@pytest.mark.parametrize(
    "column", [{"takes_pot": shuffled({1: 70, 2: 30})}, {"takes_pot_2": shuffled({0: 70, 1: 30})}]
)
def test_a_share_gets_the_binomial_test(column):
    found = run(examined(DUEL, **column), "takes_pot_2", "mean")
    assert (found.test, found.estimate, found.exact) == ("binomial", 0.3, approx(3 / 7))
    assert found.p == approx(2 * stats.binom.cdf(30, 100, 3 / 7))
    assert (found.low, found.high) == approx(interval(30, 100))


def test_a_share_without_an_exact_value_gets_fishers_test(monkeypatch):
    stand_in(monkeypatch, takes_pot={1: 500, 2: 400})
    found = run(examined(DUEL, {}, takes_pot=shuffled({1: 70, 2: 30})), "takes_pot_2", "mean")
    assert (found.test, found.estimate, found.exact) == ("two_shares", 0.3, approx(4 / 9))
    assert found.p == approx(2 * stats.fisher_exact([[30, 70], [400, 500]], "less").pvalue)
    ours, theirs = interval(400, 900, ALPHA / 2), interval(30, 100, ALPHA / 2)
    assert found.low == approx(theirs[0] - (ours[1] - 4 / 9))


def test_a_mean_gets_the_z_test_with_the_exact_spread():
    found = run(examined(DUEL, spins=shuffled({1: 100, 8: 100})), "spins", "mean")
    se = math.sqrt(12 / 200)
    assert (found.test, found.estimate, found.exact, found.se) == ("z", 4.5, 4, approx(se))
    assert found.p == approx(2 * stats.norm.sf(0.5 / se))
    assert (found.low, found.high) == approx((4.5 - Z * se, 4.5 + Z * se))


def test_a_mean_of_rounded_amounts_is_tested_at_the_nearest_that_they_allow():
    amounts = shuffled({0.5: 200, 2.1: 200})  # a mean of 1.3, which may stand for 1.2
    solution = {Key("winnings", 1): Value(1)}
    found = run(examined(DUEL, solution, winnings_1=amounts), "winnings_1", "mean")
    se = stats.sem(amounts)
    assert (found.estimate, found.se) == approx((1.3, se))
    assert found.p == approx(2 * stats.norm.sf(0.2 / se))
    assert (found.low, found.high) == approx((1.3 - Z * se, 1.3 + Z * se))


def test_a_mean_without_an_exact_value_is_held_against_our_games(monkeypatch):
    ours = {0.5: 300, 1.5: 300}
    stand_in(monkeypatch, winnings_1=ours)
    amounts = shuffled({0.5: 100, 2.1: 100})
    found = run(examined(DUEL, {}, winnings_1=amounts), "winnings_1", "mean")
    se = np.std([*amounts, *shuffled(ours)]) * math.sqrt(1 / 200 + 1 / 600)
    assert (found.test, found.estimate, found.exact) == ("two_means", approx(1.3), 1)
    assert (found.p, found.high) == approx((2 * stats.norm.sf(0.2 / se), 1.3 + Z * se))


def test_equal_games_do_not_show_that_a_mean_is_constant():
    log = examined(DUEL, {Key("spins"): Value(4)}, spins=[3, 3])
    assert run(log, "spins", "mean") is None


@pytest.mark.parametrize(
    ("header", "aspect"), [("spins", "mean"), ("spins", "shape"), ("takes_pot_1", "mean")]
)
def test_with_neither_values_nor_games_there_is_no_test(monkeypatch, header, aspect):
    stand_in(monkeypatch)
    assert run(examined(DUEL, {}, **{header: [0, 1]}), header, aspect) is None


def test_a_count_is_held_against_its_exact_law():
    solution = {Key("spins"): Value(1, law=Law([0.25, 0.5, 0.25]))}
    found = run(examined(DUEL, solution, spins=shuffled({0: 100, 1: 230, 2: 70})), "spins", "shape")
    assert (found.test, found.estimate) == ("chi_square", approx(0.075))
    assert found.p == approx(2 * stats.chisquare([100, 230, 70], [100, 200, 100]).pvalue)
    assert found.high == approx(0.075 + math.sqrt(math.log(4 / ALPHA) / 800))


def test_every_negative_count_is_an_impossible_outcome():
    solution = {Key("spins"): Value(1, law=Law([0.25, 0.5, 0.25]))}
    found = run(examined(DUEL, solution, spins=[0, 1, -70_000, -5]), "spins", "shape")
    assert (found.p, found.is_decisive) == (0, True)
    assert testing._histogram(case_log(DUEL, spins=[1, -9, -5]).columns[Key("spins")].sample) == {
        -1: 2,
        1: 1,
    }


def test_amounts_are_held_against_our_games_but_for_their_rounding(monkeypatch):
    stand_in(monkeypatch, winnings_1={0.25: 500, 1.75: 500})
    found = run(examined(DUEL, winnings_1=shuffled({0.3: 60, 1.8: 40})), "winnings_1", "shape")
    assert (found.test, found.estimate) == ("two_samples", approx(0.1))
    assert found.high == approx(
        0.1 + math.sqrt(math.log(math.e / ALPHA) / 2 * (1 / 100 + 1 / 1000))
    )


@pytest.mark.parametrize("breaches", [0, 3])
def test_one_impossible_game_decides(breaches):
    log = examined(DUEL, takes_pot_1=[1] * 20, takes_pot_2=[1] * breaches + [0] * (20 - breaches))
    found = run(log, "takes_pot", "possible")
    assert (found.test, found.estimate, found.exact) == ("impossible", breaches / 20, 0)
    assert (found.p, found.is_decisive) == ((0, True) if breaches else (1, False))
    assert (found.low, found.high) == approx(interval(breaches, 20))
    assert (found.se, found.margin) == (None, None)


def test_a_repeated_run_is_weighed_by_the_likeliest_game():
    half = {"takes_pot": shuffled({1: 15, 2: 5}), "spins": shuffled({1: 2, 2: 2, 3: 2, 4: 14})}
    found = run(examined(DUEL, **{k: np.tile(v, 2) for k, v in half.items()}), "games", "repeats")
    likeliest = stats.beta.isf(1e-12 / 2, 28 + 1, 40 - 28)  # 28 of 40 games have 4 spins
    assert found.p == approx(min(1, 3 * 40**2 / 2 * likeliest**16))


def test_no_repeat_is_surer_than_the_bound_that_it_rests_on():
    found = run(examined(DUEL, spins=np.tile(np.arange(1, 301), 2)), "games", "repeats")
    assert (found.estimate, found.p) == (1, approx(1e-12 + 3 * 600**2 / 2**64, abs=1e-16))
    assert run(examined(DUEL, spins=[1, 2, 3]), "games", "repeats").p == 1


@pytest.mark.parametrize(("logged", "games"), [(3, 2**16), (2**20, 2**21)])
def test_our_own_games_are_fresh_for_each_look_and_never_more_than_enough(logged, games):
    log = case_log(DUEL, spins=[1])
    log.repeats.games = logged
    ours = testing.Examination(log, look=1).ours.experiment
    assert (ours.case, ours.trials, ours.run) == (log.case, games, 1)


def test_the_exact_values_are_the_solvers():
    solution = testing._solution.__wrapped__(case_log(DUEL, spins=[1]).case)
    assert solution[Key("spins")].mean == 4
