"""The rerun command's budget, refusals, alarms and replays."""

import json
import shutil
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from oddsaudit.config.settings import make_settings
from oddsaudit.games.dreidel import solver
from oddsaudit.history import conditions
from oddsaudit.model.game import Key
from oddsaudit.report import summary
from oddsaudit.workflow.jobs import render
from tests.cli.typing_in import oddsaudit
from tests.workflow.stagehand import contents


def nudge_the_solver(monkeypatch):
    """By far too little for a simulation, or a float, to show."""
    solve, key = solver.solve, Key("winnings", 1)

    def nudged(params, wanted):
        solution = solve(params, wanted)
        return solution | {
            key: replace(solution[key], mean=solution[key].mean + Fraction(1, 10**30))
        }

    monkeypatch.setattr(solver, "solve", nudged)


def fail_to_draw(html):
    raise ZeroDivisionError("no picture")


def test_the_levels_of_any_number_of_runs_add_up_to_less_than_alpha():
    levels = [make_settings({"alpha": "0.05", "run": run}).family_alpha for run in range(1, 1001)]
    assert sum(map(Fraction, levels)) == pytest.approx(0.05 * 1000 / 1001, rel=1e-12)


def test_each_run_has_its_share_of_alpha_and_fresh_games_and_they_pool(series):
    estimates = []
    for words in ["--start"], [], ["--config", "trials=2e6"]:
        series.rerun(*words)
        estimates.append(float(series.table("tests")[0]["estimate"]))
    assert [run.alpha for run in series.history.runs()] == [0.01 / 2, 0.01 / 6, 0.01 / 12]
    assert len(set(estimates)) == 3

    pooled, last = series.table("pooled")[0], series.table("tests")[0]
    assert (pooled["runs"], pooled["trials"]) == ("3", "4000000")
    assert float(pooled["estimate"]) == pytest.approx((sum(estimates) + estimates[2]) / 4, 1e-14)
    assert float(pooled["se"]) == pytest.approx(float(last["se"]) / 2**0.5)


def test_alpha_may_be_lowered_midway_but_not_raised_past_the_series_own(series):
    series.rerun("--start")
    assert "began with 0.01" in series.rerun("--config", "alpha=0.05", status=2)
    series.rerun("--config", "alpha=0.001")
    series.rerun()
    assert [run.alpha for run in series.history.runs()] == [0.01 / 2, 0.001 / 6, 0.01 / 12]


def test_a_missing_history_is_refused_and_not_made(series):
    assert "--start" in series.rerun(status=2)
    assert oddsaudit("history", "--history", "history").status == 2
    assert "error" in series.rerun("--start", "--config", "trials=0", status=2)
    assert not series.history.folder.exists()


def test_bad_input_uses_no_number_and_changes_no_file(series):
    series.rerun("--start")
    before = contents(".")
    for words, cause in [
        (["--start"], "holds a series already"),
        (["--config", "trails=5"], "trails"),
        (["--config", "run=1"], "must not set run"),
        (["--config", "claims=absent.csv"], "no such file"),
        (["--no-such-flag"], "--no-such-flag"),
        (["--cores", "many"], "number of cores"),
        (["--profile", "absent"], "absent"),
        (["--unlock"], "takes no --unlock"),
        (["--cores", "1", "audit"], "takes no target"),
        (["--replay", "2"], "there is no run 2"),
        (["--replay", "1", "--start"], "not both"),
        (["--history", "results/h", "--start"], "keep the history elsewhere"),
        (["--history", "mine.csv", "--start"], "a file is in its way"),
    ]:
        assert cause in series.rerun(*words, status=2)
    assert contents(".") == before


def test_a_dry_run_plans_the_next_run_and_uses_no_number(series, capfd):
    series.rerun("--start")
    before = contents(".")
    series.rerun("--dry-run")
    assert "Simulating dreidel players-2" in capfd.readouterr().out
    assert contents(".") == before


def test_a_newer_format_is_refused_untouched(series):
    series.history.folder.mkdir()
    (series.history.folder / "series.json").write_text('{"format": 2, "budget": "unheard of"}')
    before = contents(".")
    assert "has format 2" in series.rerun(status=2)
    assert "upgrade oddsaudit" in oddsaudit("history", "--history", "history").err
    assert contents(".") == before


def test_a_number_stays_used_when_its_record_is_damaged_or_deleted(series):
    series.rerun("--start")
    series.rerun()
    series.rerun()
    runs = series.history.folder / "runs"
    (runs / "000001.results.json.gz").write_bytes(b"\x1f\x8b")
    (runs / "000002.json").write_text('{"run": 2, "sta')
    for path in runs.glob("000003.*"):
        path.unlink()
    assert series.rerun().count("missing or damaged") >= 3
    assert series.statuses == ["agrees", "lost", "lost", "agrees"]
    assert sum(run.alpha for run in series.history.runs()) == pytest.approx(0.01 * 4 / 5)
    assert "cannot be replayed" in series.rerun("--replay", 2, status=2)

    (series.history.folder / "series.json").unlink()
    assert "restore its series.json" in series.rerun(status=2)
    assert "holds a series already" in series.rerun("--start", status=2)


def test_a_changed_exact_value_is_an_alarm_that_a_failed_run_does_not_swallow(series, monkeypatch):
    series.rerun("--start")
    nudge_the_solver(monkeypatch)
    with monkeypatch.context() as patch:
        patch.setattr(render, "to_pdf", fail_to_draw)
        series.rerun(status=3)
    assert "the exact mean of dreidel players=2 winnings seat 1 changed" in series.rerun(status=1)
    assert series.summary["status"] == "exact_changed"
    assert [change["kind"] for change in series.summary["rerun"]["changes"]] == ["exact"]
    series.rerun()
    assert series.statuses == ["agrees", "failed", "exact_changed", "agrees"]


def test_a_case_that_left_the_sweep_is_held_against_its_last_run(series, monkeypatch):
    series.rerun("--start")
    series.rerun("--config", "sweeps=[]")
    nudge_the_solver(monkeypatch)
    series.rerun(status=1)
    assert series.statuses == ["agrees", "untested", "exact_changed"]


def test_a_new_verdict_config_or_library_is_told_but_is_no_alarm(series, monkeypatch):
    series.rerun("--start")
    series.claim("66.0%")
    versions = conditions.all_versions()
    monkeypatch.setattr(conditions, "all_versions", lambda: versions | {"numpy": "99.0"})
    said = series.rerun("--config", "seed=7")
    assert "old_maid pairs=2 dealer_wins (mine.csv) changed from confirmed to refuted" in said
    assert "the config's seed changed from 1 to 7" in said
    assert "the config's claims changed" in said
    assert f"the version of numpy changed from {versions['numpy']} to 99.0" in said
    assert len(series.summary["rerun"]["changes"]) == 4
    assert (series.summary["status"], series.summary["claims"]["refuted"]) == ("agrees", 1)


def test_a_first_run_that_fails_leaves_a_summary_to_alert_on(series, monkeypatch):
    monkeypatch.setattr(render, "to_pdf", fail_to_draw)
    series.rerun("--start", status=3)
    assert (series.summary["format"], series.summary["status"]) == (summary.FORMAT, "failed")
    assert series.summary["rerun"]["error"] == "no picture"


def test_a_replay_gives_the_same_tables_whatever_became_of_config_and_claims(series):
    series.rerun("--start")
    series.rerun("--config", "seed=5", "trials=2e6")
    original = contents(series.output / "tables")
    series.claim("55.8%", cards=11)
    series.rerun()
    shutil.move("history", "moved")
    before = contents("moved"), series.summary

    assert "the same, byte for byte" in series.rerun("--history", "moved", "--replay", 2)
    assert contents(series.output / "replay-2" / "tables") == original
    assert (contents("moved"), series.summary) == before


def test_a_replay_on_changed_code_names_the_tables_that_differ(series, monkeypatch):
    series.rerun("--start")
    nudge_the_solver(monkeypatch)
    monkeypatch.setattr(conditions, "files_hash", lambda files: "edited")
    said = series.rerun("--replay", 1, status=1)
    assert "since run 1, the version of code changed" in said
    assert said.endswith("these differ from its own: tables/exact.csv\n")


def test_a_run_adds_its_record_to_the_disk_and_nothing_else(series):
    series.rerun("--start")
    Path("reports/.mine.draft").write_text("not ours")
    before = set(contents("."))
    series.rerun()
    added = {"history/runs/000002.json", "history/runs/000002.results.json.gz"}
    assert set(contents(".")) == before | added


def test_the_history_command_lists_the_runs(series):
    series.rerun("--start")
    series.rerun("--config", f"seed={2**100}")
    first, second = json.loads(oddsaudit("history", "--history", "history", "--format", "json").out)
    assert list(first)[:4] == ["run", "started", "status", "alpha"]
    assert (second["run"], second["alpha"], second["seed"]) == (2, 0.01 / 6, str(2**100))
    assert "1 setting changed" in oddsaudit("history", "--history", "history").out
