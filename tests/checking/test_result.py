"""A log's verdict and its sentences, from tests whose verdicts are typed in."""

import json
from dataclasses import asdict

import pytest

from oddsaudit.agreement.family import COLUMNS
from oddsaudit.checking import result
from oddsaudit.checking.result import Bars, CheckResult, Diagnosis

CAP, SEED = Diagnosis("cap", "Games are cut", "A loop"), Diagnosis("seed", "Reseeded", "srand")


def row(verdict, needed=None, params="players=2", trials=1000):
    cells = {"verdict": verdict, "trials_needed": needed, "params": params, "trials": trials}
    return cells | {"test": "constant"}


def checked(*verdicts, **more):
    return CheckResult("a.csv", 1000, [row(verdict) for verdict in verdicts], **more)


@pytest.mark.parametrize(
    ("verdicts", "verdict"),
    [
        (["agrees", "inconclusive", "disagrees"], "disagrees"),
        (["agrees", "inconclusive"], "inconclusive"),
        (["agrees", "not_rejected"], "agrees"),
        (["not_rejected"], "inconclusive"),
        ([], "inconclusive"),
    ],
)
def test_a_log_agrees_only_if_every_test_that_can_agree_does(verdicts, verdict):
    log = checked(*verdicts)
    assert (log.verdict, log.disagrees) == (verdict, verdict == "disagrees")


def test_a_log_with_a_problem_is_unreadable():
    assert checked("agrees", problems=["empty"]).verdict == "unreadable"


@pytest.mark.parametrize(
    ("verdicts", "sentence"),
    [
        (["disagrees", "agrees", "agrees"], "1 of 3 tests on 1,000 games disagrees."),
        (["disagrees", "agrees", "disagrees"], "2 of 3 tests on 1,000 games disagree."),
        (["agrees"], "Nothing disagrees in 1 test, and 1,000 games are enough to agree."),
    ],
)
def test_the_finding_counts_tests_and_games(verdicts, sentence):
    assert checked(*verdicts).finding == sentence


def test_the_missing_games_are_those_of_each_cases_neediest_test():
    tests = [
        row("inconclusive", 5000),
        row("inconclusive", 13_345),
        row("inconclusive", 3000),
        row("inconclusive", 900, "players=3", 500),
        row("agrees", None, "players=4", 0),
    ]
    log = CheckResult("a.csv", 1500, tests)
    assert log.games_missing == 12_345 + 400
    assert log.finding == "Nothing disagrees in 5 tests. About 13,000 more games would settle them."


def test_the_games_asked_for_are_never_too_few():
    log = CheckResult("a.csv", 1000, [row("inconclusive", 1000 + 10_400)])
    assert "About 11,000 more games" in log.finding


def test_the_short_form_has_the_first_cause_and_every_gap():
    wrong = checked("disagrees", diagnoses=[CAP, SEED], gaps=["not read: a", "sorted"])
    assert wrong.in_short == "Games are cut; not read: a; sorted"
    assert checked("disagrees").in_short == "No known mistake and no other rules fit"
    assert checked("disagrees", departure="Too long.").in_short == "Too long"
    impossible = checked("disagrees", departure="Too long.", evidence=["line 3: spins is 0", "x"])
    assert impossible.in_short == "line 3: spins is 0. Too long"
    assert checked(problems=["a.csv: empty", "bad"]).in_short == "empty"
    assert checked("agrees").in_short == ""


def test_a_result_survives_json():
    bars = Bars("2 players", "Spins", [1.0], [], [1.0], [0.25], 5, True)
    log = checked("agrees", diagnoses=[CAP], bars=[bars], remarks=["a note"])
    restored = CheckResult.restored(json.loads(json.dumps(asdict(log))))
    assert restored == log
    assert (restored.diagnoses[0].look_for, restored.bars[0].games) == ("A loop", 5)


def test_the_tables_name_each_rows_log():
    logs = [
        checked("agrees", "disagrees", diagnoses=[CAP]),
        CheckResult("b.csv", problems=["empty"]),
    ]
    tests = result.tests_table(logs)
    assert list(tests) == [*COLUMNS, "source"]
    assert tests[["source", "verdict"]].to_numpy().tolist() == [
        ["a.csv", "agrees"],
        ["a.csv", "disagrees"],
    ]
    roster = result.roster_table(logs)
    assert list(roster) == ["source", "verdict", "games", "diagnosis", "within"]
    assert roster.to_numpy().tolist() == [
        ["a.csv", "disagrees", 1000, "Games are cut", None],
        ["b.csv", "unreadable", 0, "empty", None],
    ]


def test_several_logs_have_their_worst_verdict_and_all_their_notes():
    right = checked("agrees", gaps=["gap"], remarks=["note"])
    wrong = checked("disagrees", diagnoses=[CAP], evidence=["line 2"], departure="Too long.")
    assert result.in_all([right, checked("inconclusive"), wrong]) == {
        "verdict": "disagrees",
        "diagnoses": [{"name": "cap", "description": "Games are cut", "look_for": "A loop"}],
        "departures": ["Too long."],
        "evidence": ["line 2"],
        "remarks": ["gap", "note"],
    }
    assert result.in_all([right, checked("inconclusive")])["verdict"] == "inconclusive"
    assert result.in_all([right])["verdict"] == "agrees"
