"""One series of real reruns that meets one fault after another, as an unattended one would.

Builds are dear, so these tests run in order, and each goes on from the wreck of the one before.
tests/history/test_crashes.py kills a rerun at each of its writes, and leaves it no room on disk.
"""

import os
import signal

import psutil
import pytest

from oddsaudit.history.store import History
from tests.project import DREIDEL_BUG, copy_project
from tests.workflow.stagehand import Stagehand, contents, finish, wait_for_orphans

pytestmark = pytest.mark.xdist_group("series")

RERUN = ("oddsaudit", "rerun", "--history", "history", "--cores", 2)
CONFIG = """
articles: false
sweeps:
  - {game: dreidel, params: {players: 2}, metrics: [winnings], trials: 1e6}
"""


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    stage = Stagehand(copy_project(tmp_path_factory.mktemp("series"), CONFIG))
    yield stage
    stage.close()


@pytest.fixture(scope="module")
def project(stage):
    """After run 1, which has no environment but the way to the copy and to compiled kernels."""
    names = "PYTHONPATH", "ODDSAUDIT_CACHE", "MPLCONFIGDIR"
    bare = ["env", "-i", *(f"{name}={stage.project.environment[name]}" for name in names)]
    finish(stage.start(*RERUN, "--start", wrapper=bare), status=0)
    return stage.project


@pytest.fixture
def report_is_kept(project):
    before = report(project)
    yield
    assert report(project) == before


def report(project):
    files = contents(project.folder / "reports")
    del files["summary.json"]
    return files


def statuses(project):
    return [run.status for run in History(project.folder / "history").runs()]


def test_a_series_starts_with_no_environment_and_no_terminal(project):
    assert project.summary()["status"] == statuses(project)[0] == "agrees"
    assert "Has the series of reruns raised an alarm? No." in project.pages()[0]


def test_a_killed_run_neither_blocks_nor_replaces_the_next_where_a_planted_bug_shows(
    stage, project
):
    second, job = stage.start_and_hold(["settings/simulate"], *RERUN)
    assert "another rerun is at work" in finish(stage.start(*RERUN), status=3)
    assert statuses(project) == ["agrees", "running"]
    second.kill()
    second.wait()
    assert statuses(project) == ["agrees", "interrupted"]

    file, sound, planted = DREIDEL_BUG
    project.edit(file, sound, planted)
    assert "alarm in run 3: disagrees" in finish(stage.start(*RERUN), status=1)
    project.edit(file, planted, sound)
    assert statuses(project) == ["agrees", "interrupted", "disagrees"]
    assert (project.summary()["status"], project.summary()["run"]) == ("disagrees", 3)
    assert "Has the series of reruns raised an alarm? Yes, in this run." in project.pages()[0]

    before = [contents(project.folder / name) for name in ("reports", "history")]
    assert job.is_running()
    stage.release(job)
    wait_for_orphans(second)
    assert [contents(project.folder / name) for name in ("reports", "history")] == before


@pytest.mark.usefixtures("report_is_kept")
def test_a_killed_snakemake_is_a_failure_that_the_summary_tells_of(stage, project):
    command, job = stage.start_and_hold(["--shards"], *RERUN)
    (snakemake,) = psutil.Process(command.pid).children()
    snakemake.kill()
    assert "Snakemake was killed by signal 9" in finish(command, status=3)
    job.kill()
    summary = project.summary()
    assert summary["status"] == statuses(project)[-1] == "failed"
    assert summary["rerun"]["run"] == len(statuses(project)) > summary["run"]


@pytest.mark.usefixtures("report_is_kept")
def test_a_killed_job_fails_the_run(stage, project):
    command, job = stage.start_and_hold(["settings/solve"], *RERUN)
    job.kill()
    assert "Snakemake failed" in finish(command, status=3)
    assert statuses(project)[-1] == "failed"


@pytest.mark.usefixtures("report_is_kept")
@pytest.mark.parametrize("order", [signal.SIGTERM, signal.SIGINT], ids=["systemd", "Ctrl-C"])
def test_a_run_that_is_told_to_stop_records_that(stage, project, order):
    command, job = stage.start_and_hold(["results/audits/"], *RERUN)
    os.killpg(command.pid, order)
    assert finish(command, status=3).splitlines()[1:] == ["error: stopped by a signal"]
    assert project.summary()["status"] == statuses(project)[-1] == "interrupted"
    wait_for_orphans(command)
    assert not job.is_running() or job.status() == psutil.STATUS_ZOMBIE


@pytest.mark.usefixtures("report_is_kept")
def test_a_failed_render_is_no_alarm(stage, project):
    template, sound, broken = "history/chapter.html.j2", "{{ run.run }}", "{{ run.no_such_field }}"
    project.edit(template, sound, broken)
    command = stage.start(*RERUN)
    command.wait()
    project.edit(template, broken, sound)
    assert "no_such_field" in finish(command, status=3)
    assert "no_such_field" in project.summary()["rerun"]["error"]


def test_after_all_that_the_next_run_completes_and_tidies_up(stage, project):
    mine = project.folder / "results" / "reruns" / "my notes"
    mine.mkdir()
    earlier = contents(project.folder / "history" / "runs")
    used = statuses(project)
    # The planted bug came and went with no new version, so its pools are still in alarm.
    said = finish(stage.start(*RERUN, "--close-alarms", "the bug is out again"), status=0)
    assert len(said.splitlines()) < 8
    assert "Rule: simulate" in (project.folder / "results/logs/rerun-history.log").read_text()

    assert statuses(project) == [*used, "agrees"]
    assert project.summary()["run"] == len(used) + 1
    assert earlier.items() < contents(project.folder / "history" / "runs").items()
    assert {row["runs"] for row in project.table("pooled")} == {"1"}
    assert "for the reason “the bug is out again”" in " ".join(project.pages())
    assert {path.name for path in mine.parent.iterdir()} == {"lock", "my notes"}


def test_a_comment_in_every_source_file_ends_no_pool(stage, project):
    for source in (project.folder / "scripts").rglob("*.py"):
        source.write_text(source.read_text() + "# a comment\n")
    assert "the version of code changed" in finish(stage.start(*RERUN), status=0)
    assert {row["runs"] for row in project.table("pooled_tests")} == {"2"}
