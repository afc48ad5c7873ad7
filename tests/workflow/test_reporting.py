"""What `oddsaudit report` shows of a build."""

import os
import pty
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from oddsaudit.workflow.watching import tell_causes
from tests.project import copy_project
from tests.workflow.stagehand import Stagehand, finish, wait_for_orphans

CONFIG = """
articles: false
claims: [mine.csv]
sweeps: [{game: dreidel, params: {players: 2}, metrics: [winnings], trials: 1e6}]
"""


@pytest.fixture
def stage(tmp_path):
    stage = Stagehand(copy_project(tmp_path, CONFIG))
    (tmp_path / "mine.csv").write_text("cards,dealer wins\n5,60.0%\n11,58.5%\n")
    yield stage
    stage.close()


def on_a_terminal(project, *words):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "oddsaudit", *words]
    environment = project.environment | {"TERM": "xterm"}
    with subprocess.Popen(command, cwd=project.folder, env=environment, stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # that is how a terminal ends
            while more := os.read(ours, 4096):
                shown += more
    os.close(ours)
    return process.returncode, shown.decode()


def test_a_build_shows_a_bar_and_ends_with_its_findings_whatever_the_files_dates(stage, tmp_path):
    next_year = time.time() + 365 * 86400
    os.utime(tmp_path / "mine.csv", (next_year, next_year))
    (tmp_path / "default").mkdir()
    status, shown = on_a_terminal(stage.project, "report")
    assert (status, "Building" in shown, "Rule:" in shown) == (0, True, False)
    assert "Rule: simulate" in (tmp_path / "results" / "logs" / "report.log").read_text()
    assert stage.project.oddsaudit("report").stdout.splitlines() == [
        "simulation agrees with theory (1,000,000 games; tests: 2 agreeing)",
        "published numbers: 1 confirmed and 1 refuted",
        "  refuted: 58.5%, which should read 55.8% "
        "(old_maid pairs=5 dealer_wins; mine.csv, line 3, column 2)",
        f"the report is {tmp_path / 'reports' / 'report.pdf'}",
    ]
    assert "Nothing to be done" in stage.project.oddsaudit("report", "--verbose").stdout
    drawn = stage.project.oddsaudit("report", "--rulegraph").stdout
    assert ("digraph" in drawn, "the report is" in drawn) == (True, False)


def test_a_failure_shows_its_cause_and_names_the_log(stage, tmp_path):
    stage.project.edit("workflow/jobs/solve.py", "    write_solution(", "    1 / 0, (")
    assert finish(
        stage.start("oddsaudit", "report", "--until", "solve"), status=3
    ).splitlines() == [
        "error: division by zero",
        f"error: Snakemake failed; see {tmp_path / 'results' / 'logs' / 'report.log'}",
    ]


def test_the_cause_under_one_of_snakemakes_own_errors_is_shown(tmp_path, capsys):
    (tmp_path / "log").write_text("Job 3: Solving\nWorkflowError:\nThe clock is skewed.\n\nBye\n")
    tell_causes(tmp_path / "log")
    assert capsys.readouterr().err == "WorkflowError: The clock is skewed.\n"


@pytest.mark.parametrize("words", [[], ["--verbose"]])
def test_ctrl_c_shows_no_traceback(stage, words):
    command, _ = stage.start_and_hold(["settings/solve"], "oddsaudit", "report", *words)
    os.killpg(command.pid, signal.SIGINT)
    assert "KeyboardInterrupt" not in finish(command, status=130)
    wait_for_orphans(command)
