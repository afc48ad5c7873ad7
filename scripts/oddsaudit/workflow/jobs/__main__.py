"""python -m oddsaudit.workflow.jobs JOB SETTINGS OUTPUT [--NAME INPUT...]..."""

import gc
import os
import signal
import sys

from oddsaudit.base.terminal import errors_as_messages
from oddsaudit.workflow.running import run_job

if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a job at once, with no traceback
# Most jobs are short, and these spare a sixth of their start.
gc.set_threshold(1_000_000)  # the imports make many objects and no garbage
os.environ["PYDANTIC_DISABLE_PLUGINS"] = "1"  # the search for them reads every installed package
sys.modules.setdefault("coverage", None)  # type: ignore[arg-type]  # Numba imports it if it can
with errors_as_messages():
    run_job(*sys.argv[1:])
gc.freeze()  # spares a last collection, which takes as long as a short job
