"""A log's tests as one family, its second look, and what is said of it."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from oddsaudit.checking import judging
from oddsaudit.checking.judging import judge_log
from tests.checking.making import DUEL, case_log, game_log, shuffled, stand_in


@pytest.fixture(autouse=True)
def diagnosis_that_tells_what_it_was_given(monkeypatch):
    def diagnose(cases, rejected):
        return [[(each.log.games, each.look) for each in cases], [test.key for test in rejected]]

    monkeypatch.setattr(judging, "diagnose", diagnose)


def pots(first, second, nobody=0, **more):
    return game_log(case_log(DUEL, takes_pot=shuffled({1: first, 2: second, 0: nobody})), **more)


def never(log):
    raise AssertionError("no second look was due")


def interval(hits, games, alpha):
    return approx(tuple(stats.binomtest(hits, games).proportion_ci(1 - alpha)))


def test_the_tests_share_alpha_and_get_holms_correction():
    found = judge_log(pots(66, 34, remarks=["a note"]), never, alpha=0.04)
    assert (found.source, found.games, found.remarks) == ("games.csv", 100, ["a note"])
    assert (found.verdict, found.diagnoses, found.evidence) == ("inconclusive", [], [])
    assert [row["test"] for row in found.tests] == ["binomial"] * 2 + ["neighbours", "repeats"]
    first, p = found.tests[0], 2 * stats.binom.sf(65, 100, 4 / 7)
    assert [first[name] for name in ("params", "seat", "trials")] == ["players=2", 1, 100]
    assert (first["p"], first["p_holm"]) == approx((p, 4 * p))
    assert (first["low"], first["high"]) == interval(66, 100, 0.04 / 4)
    assert (found.gaps, found.bars[0].observed) == ([], [0.66, 0.34])


def test_a_file_has_one_look_at_the_level_that_is_asked_for():
    log = pots(71, 29)  # four times its p is 2.5%
    assert judge_log(log).verdict == "inconclusive"
    found = judge_log(log, alpha=0.05)
    assert found.verdict == "disagrees"
    assert found.diagnoses == [[(100, 0)], [("takes_pot", 1), ("takes_pot", 2)]]


def test_a_second_look_that_disagrees_too_is_what_gets_diagnosed():
    first = pots(80, 20)
    found = judge_log(first, lambda log: pots(320, 80) if log is first else None)
    assert (found.verdict, found.games, found.diagnoses[0]) == ("disagrees", 100, [(400, 1)])
    assert found.remarks == ["a second look at 400 fresh games disagreed too"]
    row = found.tests[0]
    assert (row["estimate"], row["second_trials"], row["second_estimate"]) == (0.8, 400, 0.8)
    assert (row["second_low"], row["second_high"]) == interval(320, 400, 1e-4 / 2)
    assert [row["second_trials"] for row in found.tests] == [400, 400, None, None]
    assert found.bars[0].games == 100


def test_a_second_look_can_clear_a_log():
    found = judge_log(pots(80, 20), lambda _: pots(230, 170))
    assert (found.verdict, found.diagnoses) == ("inconclusive", [])
    assert found.remarks == ["a second look at 400 fresh games disagreed no more"]


def test_without_fresh_games_the_first_look_stands():
    found = judge_log(pots(80, 20), lambda _: None)
    assert found.verdict == "disagrees"
    assert found.remarks == ["no second look, since the program played the same games again"]


def test_an_impossible_game_needs_no_second_look():
    found = judge_log(game_log(case_log(DUEL, takes_pot=[1, 2, 5, 1])), never)
    assert found.verdict == "disagrees"
    assert found.evidence == ["line 4: takes_pot is 5, and there is no such seat (1 such game)"]


def test_an_impossible_game_of_the_second_look_makes_that_the_log():
    found = judge_log(pots(80, 20), lambda _: pots(230, 169, 1, remarks=["a note"]), alpha=0.05)
    note = "these are the second look's games, since one of them was impossible"
    assert (found.verdict, found.games, found.remarks) == ("disagrees", 400, ["a note", note])
    assert (found.tests[0]["low"], found.tests[0]["high"]) == interval(230, 400, 0.05 / 5)


def test_the_evidence_is_the_five_earliest_findings():
    cases = [case_log(f"dreidel players={n}", takes_pot=[1] * (9 - n) + [0]) for n in range(2, 9)]
    lines = [words.partition(":")[0] for words in judge_log(game_log(*cases)).evidence]
    assert lines == [f"line {n}" for n in range(3, 8)]


def test_a_repeat_is_evidence_only_if_chance_does_not_explain_it():
    repeated = case_log(DUEL, spins=np.tile(np.arange(1, 101), 2))
    by_chance = case_log("dreidel players=3", spins=[1] * 40)
    assert judge_log(game_log(by_chance, repeated)).evidence == [
        "line 102: 64 games or more repeat those from line 2 on"
    ]


def test_what_no_test_covers_is_named(monkeypatch):
    stand_in(monkeypatch)
    log = case_log(DUEL, winnings_1=[1, 1, 1, 1], takes_pot=[1, 1, 2, 2])
    monkeypatch.setattr(judging.Examination, "_mean", lambda *_: None)
    assert judge_log(game_log(log, unread=["pot", "pot"])).gaps == [
        "not read: pot and winnings_1",
        "independence not tested, since equal values of takes_pot stand together",
    ]
