"""A rerun, in a process of its own, that is killed at each of its writes or runs out of room."""

import multiprocessing
import os
import resource
import signal
from itertools import count
from pathlib import Path
from unittest.mock import ANY

import pytest

from oddsaudit.history import rerun
from tests.workflow.stagehand import contents

# The children only run code that this thread has run before, and end without tidying up.
pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork.*:DeprecationWarning")


def in_a_child(work):
    child = multiprocessing.get_context("fork").Process(target=work)
    child.start()
    child.join()
    return child.exitcode


def die_before_rename(number, folders):
    """Every write ends in a rename, so this leaves each state that a kill can leave."""
    rename, renames = os.replace, count(1)

    def rename_or_die(source, target):
        if any(folder in target.parents for folder in folders) and next(renames) == number:
            os.kill(os.getpid(), signal.SIGKILL)
        rename(source, target)

    os.replace = lambda source, target: rename_or_die(source, Path(target))


def test_a_kill_at_any_write_loses_no_run_reuses_no_number_and_needs_no_repair(series):
    series.rerun("--start")
    runs, played = series.history.folder / "runs", set()
    for number in count(1):
        earlier = contents(runs)

        def doomed(number=number):
            die_before_rename(number, [series.history.folder, series.output])
            series.rerun()

        ending = in_a_child(doomed)
        assert earlier.items() <= contents(runs).items()
        if ending == 0:
            break
        assert ending == -signal.SIGKILL
        assert (series.output / "report.html").read_text().endswith(": No.")
        reserved = len(series.statuses)

        series.rerun()
        assert series.summary["run"] == reserved + 1 == len(series.statuses)
        assert not [name for name in contents(".") if name.endswith(".draft")]
        played.add((series.output / "tables" / "tests.csv").read_text())

    assert number > len(contents(series.output)) + 3  # the report's files, and the history's
    assert len(played) == number - 1
    assert set(series.statuses) == {"agrees", "interrupted"}
    assert sum(run.alpha for run in series.history.runs()) < 0.01


@pytest.mark.parametrize(
    ("stage", "room", "statuses"),
    [("private_folder", 0, []), ("build", 3000, ["failed"]), ("publish", 3000, ["failed"])],
)
def test_a_disk_that_fills_up_keeps_the_history_and_the_report(series, stage, room, statuses):
    series.rerun("--start")
    before, step = contents(series.output), getattr(rerun, stage)

    def cramped_step(*arguments):
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
        return step(*arguments)

    def cramped():
        setattr(rerun, stage, cramped_step)
        assert "File too large" in series.rerun(status=3)

    assert in_a_child(cramped) == 0
    assert contents(series.output) == before | {"summary.json": ANY}
    assert series.summary["status"] == ("failed" if room else "agrees")
    series.rerun()
    assert series.statuses == ["agrees", *statuses, "agrees"]
