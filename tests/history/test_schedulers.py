"""The examples in docs/schedulers/, around a ./run that only notes how it was called."""

import json
import os
import re
import shutil
import subprocess

import pytest
import yaml

from oddsaudit.history.records import RunStatus, now
from tests.cli.typing_in import ROOT

EXAMPLES = ROOT / "docs" / "schedulers"
RUN = """#!/bin/sh
echo "$*"
[ "$5" = --start ] && touch "$4/series.json"
[ -f "$4/series.json" ] || exit 2
echo run >> "$4/runs"
exit "${STATUS:-0}"
"""


def shell(script, folder, **variables):
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), **variables}
    return subprocess.run(
        ["bash", "-ec", script], cwd=folder, env=environment, capture_output=True, text=True
    )


@pytest.fixture
def home(tmp_path):
    (tmp_path / "oddsaudit").mkdir()
    (tmp_path / "oddsaudit" / "run").write_text(RUN)
    (tmp_path / "oddsaudit" / "run").chmod(0o755)
    return tmp_path


def test_the_cron_job_is_silent_unless_something_is_wrong(home):
    command = (EXAMPLES / "crontab").read_text().splitlines()[-1].split(maxsplit=5)[-1]
    assert "exit status 2" in shell(command, home).stdout
    shell("mkdir oddsaudit-history && touch oddsaudit-history/series.json", home)
    assert shell(command, home).stdout == ""
    assert "exit status 1" in shell(command, home, STATUS="1").stdout


@pytest.mark.skipif(not shutil.which("jq"), reason="needs jq")
@pytest.mark.parametrize("status", RunStatus)
def test_the_documented_alert_is_silent_just_for_a_fresh_run_without_an_alarm(home, status):
    (alert,) = re.findall(r"^jq .*", (EXAMPLES.parent / "reruns.md").read_text(), re.MULTILINE)
    (home / "reports").mkdir()
    is_healthy = status in ("agrees", "inconclusive", "untested")
    for finished, is_silent in (now(), is_healthy), ("2020-01-01T00:00:00Z", False):
        summary = {"status": status, "rerun": {"finished": finished}}
        (home / "reports" / "summary.json").write_text(json.dumps(summary))
        assert (shell(alert, home).returncode == 0) == is_silent


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd's own checker")
def test_systemd_accepts_the_units(home):
    checked = shell(
        'systemd-analyze --user verify "$UNITS/oddsaudit.service" "$UNITS/oddsaudit.timer"',
        home,
        UNITS=str(EXAMPLES),
        XDG_RUNTIME_DIR=str(home),
    )
    assert checked.returncode == 0, checked.stderr
    assert "oddsaudit" not in checked.stderr


def test_the_github_workflow_carries_its_history_from_runner_to_runner(home):
    job = yaml.safe_load((EXAMPLES / "github-actions.yml").read_text())["jobs"]["rerun"]
    fetch, rerun, keep = (step["run"] for step in job["steps"] if "run" in step)
    commit = "git -c user.name=a -c user.email=a@example.org commit -m first"
    assert shell(f"git init && git add run && {commit}", home / "oddsaudit").returncode == 0

    def on_a_new_runner(**variables):
        shell("rm -rf runner && git clone oddsaudit runner", home)
        return [shell(s, home / "runner", **variables).returncode for s in (fetch, rerun, keep)]

    assert on_a_new_runner() == [0, 2, 0]
    assert on_a_new_runner(START="yes") == [0, 0, 0]
    assert on_a_new_runner(STATUS="1") == [0, 1, 0]
    assert shell("git show history:runs", home / "oddsaudit").stdout == "run\nrun\n"
