"""A plain build that is killed, doubled or finds its files damaged, and one that is huge."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from oddsaudit.base.files import write_atomically
from oddsaudit.config.settings import load_settings
from oddsaudit.model.game import Key
from oddsaudit.model.registry import parse_case
from oddsaudit.simulation.blocks import Experiment, play
from oddsaudit.workflow.plan import Plan
from tests.project import copy_project
from tests.workflow.stagehand import Stagehand, contents, finish, wait_for_orphans

FOUR_SHARDS = """
articles: false
sweeps:
  - {game: dreidel, params: {players: [2, 3, 4, 5]}, metrics: [winnings], trials: 1e5}
"""
BUILD = ("snakemake", "--cores", 2)


@pytest.fixture
def stage(tmp_path):
    stage = Stagehand(copy_project(tmp_path, FOUR_SHARDS))
    yield stage
    stage.close()


def test_a_killed_build_resumes_from_its_sound_shards_and_merges_no_other(stage):
    project, results = stage.project, stage.project.folder / "results"
    first, orphan = stage.start_and_hold(["settings/simulate", "players-5"], *BUILD)

    assert not list(project.folder.glob(".snakemake/locks/*"))
    theirs = project.folder / ".snakemake" / "locks" / "0.output.lock"
    theirs.write_text("a file of another workflow\n")
    assert "another build is running" in finish(stage.start(*BUILD), status=3)

    first.kill()
    finish(first, status=-signal.SIGKILL)
    sound, truncated, altered = sorted(results.glob("shards/*/*.json"))
    written = sound.stat().st_mtime_ns
    truncated.write_bytes(truncated.read_bytes()[:-40])
    shard = json.loads(altered.read_text())
    shard["content"]["segments"][-1][2]["sums"][0][2] = "0"
    altered.write_text(json.dumps(shard))

    output = finish(stage.start(*BUILD), status=0)
    assert output.count("is truncated or corrupt") == 2
    assert output.count("(Rule: simulate)") == 1
    assert sound.stat().st_mtime_ns == written
    assert theirs.exists()
    rows = project.table("tests")
    assert len(rows) == 2 + 3 + 4 + 5
    for row in rows:
        tally = play(Experiment(parse_case("dreidel", row["params"]), 10**5))
        assert float(row["estimate"]) == tally.mean(Key("winnings", int(row["seat"])))

    before = contents(results / "shards"), contents(project.folder / "reports")
    stage.release(orphan)
    wait_for_orphans(first)
    assert (contents(results / "shards"), contents(project.folder / "reports")) == before


def test_a_dry_run_removes_nothing_and_writes_no_result(tmp_path, monkeypatch):
    project = copy_project(tmp_path)
    monkeypatch.chdir(tmp_path)
    plan = Plan(load_settings([Path("config/config.yaml")]))
    for name in ".snakemake/locks/0.output.lock", plan.audit.output:
        write_atomically(Path(name), "damaged, or another workflow's")
    before = contents("results"), contents(".snakemake/locks")
    assert project.oddsaudit("report", "--dry-run").returncode == 0
    assert (contents("results"), contents(".snakemake/locks")) == before


def test_a_build_needs_no_home_no_reader_and_no_config_in_utf_8(tmp_path):
    project = copy_project(tmp_path)
    (tmp_path / "mine.yaml").write_text("claims: [café.csv]", encoding="utf-16")
    (tmp_path / "none.yaml").write_text("# nothing yet")
    (tmp_path / "café.csv").write_text("cards,dealer wins\n5,60.0%\n")
    words = ["audit", "--configfile", "mine.yaml", "none.yaml", "--config", "output=2026.10"]
    environment = project.environment | {"HOME": str(tmp_path / "none.yaml"), "XDG_CACHE_HOME": ""}
    with subprocess.Popen(
        [sys.executable, "-m", "oddsaudit", "report", *words],
        cwd=tmp_path,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as build:
        build.stdout.close()
    assert build.returncode == 0
    assert [row["verdict"] for row in project.table("audit", "2026.10")] == ["confirmed"]


def test_a_trillion_games_a_case_make_a_number_of_jobs_that_a_scheduler_takes(tmp_path):
    project = copy_project(tmp_path, config=None)
    jobs = project.planned_jobs("--quiet", "rules", "--config", "trials=1e12")
    assert 8 * 30 <= jobs["simulate"] <= 2000
