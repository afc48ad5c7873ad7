import os
import subprocess
import sys
from concurrent.futures.process import BrokenProcessPool

import pytest

from oddsaudit.report import style
from oddsaudit.report.workers import in_workers

# The workers share the pipe, so it closes only when they have ended too.
_KILLED = """
import os, signal, time
from oddsaudit.report.workers import in_workers
with in_workers([dict, lambda: time.sleep(600)]) as coming:
    coming[0].result()
    os.kill(os.getpid(), signal.SIGKILL)
"""


@style.drawing("mine")
def draw(height):
    (figure := style.new_figure(height)).subplots()
    return figure


def test_a_figure_from_a_worker_is_the_one_that_this_process_draws():
    there = [draw(1), draw(2)]
    with in_workers([drawing.files for drawing in there]) as coming:
        for drawing, future, here in zip(there, coming, [draw(1), draw(2)], strict=True):
            drawing.coming, drawing.draw = future, None
            assert (str(drawing), drawing.files()) == (str(here), here.files())


@pytest.mark.parametrize(
    ("maker", "error"),
    [(lambda: 1 / 0, ZeroDivisionError), (lambda: os._exit(9), BrokenProcessPool)],
)
def test_a_worker_that_fails_or_dies_raises_an_error_here(maker, error):
    with pytest.raises(error), in_workers([maker]) as (future,):
        future.result()


def test_no_worker_outlives_a_killed_parent():
    ended = subprocess.run([sys.executable, "-c", _KILLED], capture_output=True, timeout=300)
    assert (ended.returncode, ended.stderr) == (-9, b"")
