"""The rerun command's budget, refusals, alarms and replays."""

import json
import os
from fractions import Fraction
from importlib.metadata import version
from pathlib import Path

import pytest
import yaml
from scipy.stats import norm

from oddsaudit.config.settings import make_settings
from oddsaudit.history import conditions
from oddsaudit.report import summary
from oddsaudit.workflow.jobs import render
from tests.cli.typing_in import oddsaudit
from tests.history.quick import CONFIG, nudge_the_solver
from tests.workflow.stagehand import contents

MANY_CASES = "sweeps=[{game: old_maid, params: {pairs: {from: 1, to: 100}}}]"
UNLUCKY = "sweeps=[{game: old_maid, params: {pairs: 13}, metrics: [pairs_left]}]"


def fail_to_draw(*_):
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


def test_a_run_tests_at_the_share_that_its_record_shows(series):
    series.rerun("--start")
    series.rerun()
    tests, run = series.table("tests"), series.history.runs()[-1]
    z = norm.isf(0.01 / 6 / len(tests) / 2)
    reach = (float(tests[0]["high"]) - float(tests[0]["estimate"])) / float(tests[0]["se"])
    assert (run.alpha, run.threshold, reach) == pytest.approx((0.01 / 6, z, z))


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
        (["--config", "trials=1e13", MANY_CASES], "at most 10,000"),
        (["--no-such-flag"], "--no-such-flag"),
        (["--cores", "many"], "number of cores"),
        (["--profile", "absent"], "absent"),
        (["--unlock"], "takes no --unlock"),
        (["--executor", "touch"], "takes no --executor touch"),
        (["--close-alarms", "mended"], "has no open pooled alarm"),
        (["--close-alarms", " "], "needs a reason"),
        (["--close-alarms", "mended", "--replay", "1"], "neither --start nor --replay"),
        (["--cores", "1", "mine.yaml"], "--configfile mine.yaml"),
        (["--config", "sweeps=[{game: dreidel, params: {players: 2}, trials: 10,000}]"], "'000'"),
        (["--cores", "1", "audit"], "takes no target"),
        (["--replay", "2"], "there is no run 2"),
        (["--replay", "1", "--start"], "not both"),
        (["--history", "results/h", "--start"], "keep the history elsewhere"),
        (["--history", "mine.csv", "--start"], "a file is in its way"),
    ]:
        assert cause in series.rerun(*words, status=2)
    assert contents(".") == before


@pytest.mark.parametrize("flag", ["--dry-run", "--executor=dryrun"])
def test_a_dry_run_plans_the_next_run_and_uses_no_number(series, flag):
    series.rerun("--start")
    before = contents(".")
    planned = oddsaudit("rerun", "--history", "history", flag)
    said = planned.out + planned.err
    assert (planned.status, said.count("Simulating cases of dreidel")) == (0, 1)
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
        patch.setattr(render, "render_report", fail_to_draw)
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
    monkeypatch.setattr(render, "render_report", fail_to_draw)
    series.rerun("--start", status=3)
    assert (series.summary["format"], series.summary["status"]) == (summary.FORMAT, "failed")
    assert series.summary["rerun"]["error"] == "no picture"


def test_a_chance_rejection_is_cleared_by_a_second_look_and_stays_on_record(series):
    """Run 1 of seed 1 strays by 4.4 standard errors here."""
    said = series.rerun("--start", "--config", UNLUCKY, "trials=1e5")
    (run,) = series.history.runs()
    (look,) = run.second_looks
    assert (look.name, look.second_trials) == ("old_maid pairs=13 pairs_left", 400_000)
    assert look.p < 1e-4 < look.second_p
    assert run.deviation > run.threshold
    assert str(look) in said
    assert str(look) in oddsaudit("history", "--history", "history", "--run", 1).out
    (row,) = [row for row in series.table("tests") if row["second_p"]]
    assert (float(row["p"]), float(row["second_p"])) == (look.p, look.second_p)


def test_a_rerun_that_names_no_config_has_the_files_and_overrides_of_the_last(series):
    series.rerun("--start", "--config", "seed=7", "trials=1e4")
    Path("config.yaml").write_text(CONFIG + "title: Edited")
    series.rerun("--config", "trials=2e4", config=None)
    series.rerun(config=None)
    series.rerun()
    runs = series.history.runs()
    assert [run.seed for run in runs] == [7, 7, 7, 1]
    assert [run.games for run in runs] == [10**4, 2 * 10**4, 2 * 10**4, 10**6]
    assert runs[1].config["title"] == "Edited"


def test_a_series_whose_files_are_gone_goes_on_from_its_record(series):
    series.rerun("--start")
    Path("config.yaml").unlink()
    Path("mine.csv").unlink()
    assert "config.yaml is gone" in series.rerun(config=None)
    first, second = series.history.runs()
    assert second.config == first.config | {"run": 2}


@pytest.mark.parametrize("gone", [["mine.csv"], ["mine.csv", "config.yaml"]])
def test_a_file_that_an_override_names_is_taken_from_the_history_once_it_is_gone(series, gone):
    series.rerun("--start", "--config", "claims=[mine.csv]")
    for name in gone:
        Path(name).unlink()
    assert "mine.csv is gone, so this run reads the history's copy" in series.rerun(config=None)
    series.rerun("--config", "seed=3", config=None)
    first, _, third = series.history.runs()
    assert third.config == first.config | {"run": 3, "seed": 3}
    assert "no such file" in series.rerun("--config", "claims=[new.csv]", config=None, status=2)


def test_a_history_named_default_is_no_profile(series):
    for words in ["--start"], []:
        series.rerun("--history", "default", *words)
    assert len(list(Path("default/runs").glob("*.json"))) == 2


def test_a_profiles_config_is_honoured(series):
    Path("mine").mkdir()
    Path("mine/config.yaml").write_text("configfile: [config.yaml]\nconfig: {seed: 9}\n")
    series.rerun("--start", "--profile", "mine", config=None)
    assert [(run.seed, run.games) for run in series.history.runs()] == [(9, 10**6)]


def test_a_run_records_the_versions_that_rebuild_its_environment(series):
    series.rerun("--start")
    (run,) = series.history.runs()
    pins = (series.history.folder / run.environment).read_text()
    assert f"scipy=={version('scipy')}" in yaml.safe_load(pins)["dependencies"][-1]["pip"]
    assert "/" not in pins


def test_a_run_that_could_not_publish_is_not_begun(series, monkeypatch):
    series.rerun("--start")
    monkeypatch.setattr(os, "access", lambda path, mode: Path(path) != series.output)
    assert "reports cannot be written to" in series.rerun(status=3)
    assert series.statuses == ["agrees"]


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
    listing = oddsaudit("history", "--history", "history").out
    assert "1 setting changed" in listing
    assert all(f"\n{column} " in listing for column in listing.split("\n")[0].split()[1:])

    shown = oddsaudit("history", "--history", "history", "--run", 2)
    assert f"the config's seed changed from 1 to {2**100}" in shown.out
    changes = oddsaudit("history", "--history", "history", "--run", 2, "--format", "json").out
    assert [change["kind"] for change in json.loads(changes)] == ["config"]
    assert oddsaudit("history", "--history", "history", "--run", 3).status == 2
