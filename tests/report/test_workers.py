import os
import subprocess
import sys
from concurrent.futures.process import BrokenProcessPool

import pytest

from oddsaudit.report.workers import in_workers

# The workers share the pipe, so it closes only when they have ended too.
_KILLED = """
import os, signal, time
from oddsaudit.report.workers import in_workers
with in_workers([dict, lambda: time.sleep(600)]) as coming:
    coming[0].result()
    os.kill(os.getpid(), signal.SIGKILL)
"""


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
