"""python -m oddsaudit.workflow.jobs JOB SETTINGS OUTPUT [--NAME INPUT...]..."""

import gc
import sys

from oddsaudit.base.terminal import errors_as_messages
from oddsaudit.workflow.running import run_job

gc.set_threshold(100_000)  # the imports make many objects and no garbage
with errors_as_messages():
    run_job(*sys.argv[1:])
gc.freeze()  # spares a last collection, which takes as long as a short job
