"""A user's margin, and what a log is said to show, against sums by hand and SciPy."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from oddsaudit.checking import judging
from oddsaudit.checking.judging import judge_log
from oddsaudit.checking.margins import Nearness
from oddsaudit.checking.result import CheckResult
from oddsaudit.checking.testing import Examination
from oddsaudit.model.game import Key
from oddsaudit.theory.values import Value
from tests.checking.making import DUEL, case_log, game_log, geometric, key_of, shuffled, stand_in

ALPHA = 0.05
Z = stats.norm.isf(ALPHA / 2)


@pytest.fixture(autouse=True)
def no_diagnosis(monkeypatch):
    monkeypatch.setattr(judging, "diagnose", lambda cases, rejected: [])
    monkeypatch.setattr(judging, "describe", lambda cases, rejected: "", raising=False)


def run(margin, aspect="mean", solution=None, **column):
    examination = Examination(case_log(DUEL, **column), margin=margin)
    if solution is not None:
        examination.solution = solution
    return examination.tests()[examination.log.case, key_of(*column), aspect](ALPHA)


def pots(first, second, nobody=0, **more):
    return game_log(case_log(DUEL, takes_pot=shuffled({1: first, 2: second, 0: nobody}), **more))


def row(test, low, high, exact=0.0, margin=0.005, **more):
    cells = {"test": test, "low": low, "high": high, "exact": exact, "margin": margin}
    return cells | {"score": 0.0, "second_low": None, "second_high": None} | more


def test_a_margin_is_that_share_for_a_chance():
    found = run(0.02, takes_pot_1=shuffled({1: 57, 0: 43}))
    assert found.margin == approx(0.02)
    assert found.games_needed == approx((2 * Z / 0.02) ** 2 * 12 / 49, abs=1)


def test_a_margin_is_twice_as_many_standard_deviations_for_a_mean():
    found = run(0.02, spins=shuffled(geometric(1000)))
    assert found.margin == approx(0.04 * math.sqrt(12))
    assert found.games_needed == approx((2 * Z / 0.04) ** 2, abs=1)


def test_a_margin_is_that_share_for_a_distribution_function():
    found = run(0.02, "shape", spins=shuffled(geometric(1000)))
    assert found.margin == approx(0.02)
    assert found.games_needed == approx(2 * math.log(4 / ALPHA) / 0.02**2, abs=1)


def test_a_wide_margin_still_needs_the_games_for_the_normal_law(monkeypatch):
    per_kurtosis = (Z**3 / 2.1) ** 2
    assert run(0.5, spins=[1, 7]).games_needed == math.ceil((9 + 1 / 12) * per_kurtosis)
    stand_in(monkeypatch, spins={1: 10, 4: 78, 7: 10})  # a fifth of all are 3 off: kurtosis 5
    assert run(0.5, solution={}, spins=[4, 4]).games_needed == 2 * math.ceil(5 * per_kurtosis)


def test_a_rare_event_needs_the_games_that_would_have_shown_it():
    found = run(0.02, solution={Key("takes_pot", 1): Value(1e-6)}, takes_pot_1=[0, 0])
    assert found.games_needed == math.ceil(math.log(ALPHA / 2) / math.log(0.98))


@pytest.mark.parametrize(("games", "verdict"), [(35, "inconclusive"), (36, "agrees")])
def test_a_constant_agrees_once_an_exception_is_shown_to_be_rarer_than_the_margin(games, verdict):
    found = run(0.1, solution={Key("spins"): Value(3, variance=0)}, spins=[3] * games)
    assert (found.verdict(False), found.games_needed) == (verdict, 36)  # 0.9³⁶ < 2.5% < 0.9³⁵
    assert found.margin < 1e-8


def test_a_test_that_can_only_reject_gets_no_margin():
    assert run(0.02, "neighbours", spins=[1, 7, 7, 1, 2]).margin is None


def test_a_log_agrees_with_the_margin_that_it_names_and_with_no_smaller():
    log = pots(580, 420)
    high = stats.binomtest(580, 1000).proportion_ci(1 - 0.01 / 4).high
    assert 0.055 < high - 4 / 7 < 0.056
    assert judge_log(log).finding == (
        "Nothing disagrees in 4 tests. Every chance is within 5.6 points. About 380,000 more games "
        "would settle them, or --margin 5.6% if that is near enough."
    )
    passed, short = judge_log(log, margin=0.056), judge_log(log, margin=0.055)
    assert (passed.verdict, passed.gaps, passed.within) == ("agrees", [], 0.056)
    assert passed.finding.endswith("1,000 games are enough to agree within a margin of 5.6%.")
    assert (short.verdict, short.within) == ("inconclusive", 0.056)
    assert short.finding.endswith("5.6 points. About 2,100 more games would settle them.")


def test_a_real_difference_within_the_users_margin_agrees_and_is_named():
    log = pots(6000, 4000)  # 2.9 points off, give or take 1.5
    assert (judge_log(log).verdict, judge_log(log).within) == ("disagrees", None)
    assert judge_log(log, margin=0.04).verdict == "disagrees"
    found = judge_log(log, margin=0.05)
    assert (found.verdict, found.margin) == ("agrees", 0.05)
    assert found.gaps == ["off in takes_pot, but by less than the margin"]


def test_no_margin_forgives_an_impossible_game_or_a_part_of_the_faults():
    assert judge_log(pots(6000, 3999, nobody=1), margin=0.05).verdict == "disagrees"
    found = judge_log(pots(6000, 4000, spins=np.arange(10_000) % 2 + 1), margin=0.05)
    assert [test["verdict"] for test in found.tests[:2]] == ["disagrees"] * 2


def test_the_second_look_has_the_users_margin():
    found = judge_log(pots(80, 20), lambda first: pots(5714, 4286), margin=0.05)
    assert (found.verdict, found.margin) == ("agrees", 0.05)


def test_each_aspect_is_as_near_as_its_widest_interval_rounded_up():
    tests = [
        row("binomial", 0.4799, 0.51, 0.5),
        row("two_shares", 0.24, 0.26, 0.25),
        row("z", 3.9, 4.2, 4, margin=0.04),  # the standard deviation is 4
        row("chi_square", 0, 0.01),
        row("neighbours", -1, 1, margin=None),
    ]
    near = Nearness.of(tests, 0.005)
    assert near.sentence == (
        "Every chance is within 2.1 points, every mean is within 0.05 standard deviations and "
        "every distribution is within 1 point."
    )
    assert near.margin == 0.025


def test_nothing_is_said_of_means_that_too_few_games_leave_unbounded():
    tests = [row("z", -1, 1, margin=1), row("chebyshev", -1, 1, margin=1, score=None)]
    assert Nearness.of([*tests, row("cdf_bound", 0, 0.3, score=None)], 0.005).sentence == (
        "Every distribution is within 30 points."
    )
    assert (Nearness.of(tests, 0.005).sentence, Nearness.of(tests, 0.005).margin) == ("", None)
    assert Nearness.of([row("cdf_bound", 0, 1)], 0.005).sentence == ""


@pytest.mark.parametrize(("high", "margin"), [(0.5, 0.5), (0.51, None)])
def test_no_margin_is_named_that_the_option_would_refuse(high, margin):
    assert Nearness.of([row("cdf_bound", 0, high)], 0.005).margin == margin


def test_a_cleared_test_shows_what_its_second_look_does():
    test = row("binomial", 0.7, 0.9, 0.5, second_low=0.47, second_high=0.52, verdict="agrees")
    assert CheckResult("a", 1, [test]).within == 0.03


@pytest.mark.parametrize("solution", [{Key("winnings", 1): Value(1)}, {}])
def test_the_detectable_error_allows_for_the_rounding(monkeypatch, solution):
    stand_in(monkeypatch, winnings_1={0.5: 3000, 2.1: 3000})
    found = run(None, solution=solution, winnings_1=shuffled({0.5: 500, 2.1: 500}))
    assert found.detectable == approx((Z + stats.norm.ppf(0.99)) * found.se + 2 * 0.1)


def test_only_the_users_own_margin_forgives_a_real_difference():
    log = pots(1_146_857, 853_143)  # 4/7 and 0.2 points, which is 5.7 standard errors
    assert judge_log(log).verdict == "disagrees"
    assert judge_log(log, margin=0.005).verdict == "agrees"


def test_a_departure_is_described_from_the_rejected_tests_and_keeps_the_margin(monkeypatch):
    def describe(cases, rejected):
        return f"{cases[0].log.games} games, {len(rejected)} rejected"

    monkeypatch.setattr(judging, "describe", describe)
    assert judge_log(pots(500, 500)).departure == "1000 games, 2 rejected"
    assert judge_log(pots(571, 429)).departure == ""
    with_an_impossible_game = judge_log(pots(500, 500), lambda _: pots(57, 43, 1), margin=0.02)
    assert (with_an_impossible_game.games, with_an_impossible_game.margin) == (101, 0.02)
