"""A pooled alarm stands until it is mended or closed."""

import json
from dataclasses import replace

import pytest

from oddsaudit.games.dreidel.simulator import any_top, fair_top
from oddsaudit.stats.means import compare_mean
from tests.cli.typing_in import oddsaudit
from tests.history.quick import nudge_the_solver

SEAT_1 = "sweeps=[{game: dreidel, params: {players: 2}, metrics: [winnings], trials: 1e4}]"
OTHER_CASE = "sweeps=[{game: dreidel, params: {players: 3}, metrics: [takes_pot], trials: 1e4}]"


@pytest.fixture
def run(series, monkeypatch):
    """Reruns with this score for both seats' winnings, and returns what was said."""

    def rerun(score, *words, status=0, sweeps=SEAT_1):
        def scored(*args):
            return replace(compare_mean(*args), score=score)

        monkeypatch.setattr("oddsaudit.agreement.family.compare_mean", scored)
        return series.rerun(*words, "--config", "claims=[]", sweeps, status=status)

    return rerun


@pytest.fixture
def alarmed(series, run):
    """After two runs that agree, with a sum of 16 and a boundary of 12.1."""
    run(8.0, "--start")
    assert "winnings, seat 2 (since run 2)" in run(8.0, status=1)
    assert "disagrees" not in {row["verdict"] for row in series.table("tests")}
    return series


def as_a_release_wrote_them(series):
    for path in (series.history.folder / "runs").glob("*.json"):
        record = json.loads(path.read_text())
        del record["open_alarms"], record["closed_alarms"], record["reason_for_closing"]
        path.write_text(json.dumps(record))


def pools(series):
    return {(row["since"], row["runs"], row["verdict"]) for row in series.table("pooled_tests")}


def test_an_alarm_stands_when_its_sum_drifts_back_and_when_its_case_leaves(alarmed, run):
    assert "(since run 2)" in run(-16.0, status=1)
    assert {row["score_sum"] for row in alarmed.table("pooled_tests")} == {"0.0"}
    assert pools(alarmed) == {("1", "3", "disagrees")}
    assert (alarmed.output / "report.html").read_text() == "run 3: Yes, and it stands."

    run(0.0, sweeps=OTHER_CASE, status=1)
    assert alarmed.summary["status"] == "disagrees"
    assert len(alarmed.summary["rerun"]["pooled_alarms"]) == 2


@pytest.mark.parametrize("sweeps", [SEAT_1, OTHER_CASE])
def test_a_new_version_ends_the_alarm_of_that_kernel_alone(alarmed, run, monkeypatch, sweeps):
    monkeypatch.setattr(any_top, "VERSION", any_top.VERSION + 1)
    run(0.0, sweeps=sweeps, status=1)
    monkeypatch.setattr(fair_top, "VERSION", fair_top.VERSION + 1)
    run(0.0, sweeps=sweeps)
    assert ("1", "4", "not_rejected") not in pools(alarmed)


@pytest.mark.parametrize("sweeps", [SEAT_1, OTHER_CASE])
def test_a_changed_exact_value_ends_its_own_alarm_alone(alarmed, run, monkeypatch, sweeps):
    nudge_the_solver(monkeypatch)
    run(0.0, sweeps=sweeps, status=1)
    assert [alarm.seat for alarm in alarmed.history.runs()[-1].open_alarms] == [2]


def test_closing_is_recorded_and_starts_new_pools_on_the_share_of_its_run(alarmed, run):
    assert "closed the alarm on Dreidel" in run(1.0, "--close-alarms", "bad memory")
    run(1.0)
    assert pools(alarmed) == {("3", "2", "not_rejected")}
    alpha = float(alarmed.table("pooled_tests")[0]["alpha"])
    assert alpha == pytest.approx(0.01 / 12 * 0.9998 / 2)
    assert "“bad memory”" in oddsaudit("history", "--history", "history", "--run", 3).out
    assert "2 alarms closed" in oddsaudit("history", "--history", "history").out
    assert "are as recorded" in run(1.0, "--replay", 3)


def test_a_run_that_fails_closes_nothing(alarmed, run, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("oddsaudit.workflow.jobs.render.render_report", None)
        run(0.0, "--close-alarms", "bad memory", status=3)
    run(-16.0, status=1)


def test_an_alarm_that_a_release_left_open_stands(alarmed, run):
    as_a_release_wrote_them(alarmed)
    assert "winnings, seat 1 (since run 2)" in run(0.0, sweeps=OTHER_CASE, status=1)


def test_an_alarm_that_lapsed_under_a_release_stays_lapsed(alarmed, run):
    run(-16.0, status=1)
    as_a_release_wrote_them(alarmed)
    third = alarmed.history.folder / "runs" / "000003.json"
    lapsed = {"status": "inconclusive", "pooled_alarms": []}
    third.write_text(json.dumps(json.loads(third.read_text()) | lapsed))
    run(-16.0, "--replay", 3)
    run(0.0)
    assert pools(alarmed) == {("1", "4", "not_rejected")}
