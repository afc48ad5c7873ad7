"""python -m oddsaudit.workflow.jobs JOB ARGUMENT...; each job imports only what it needs."""

import gc
import importlib
import sys

from oddsaudit.base.errors import RunError
from oddsaudit.base.files import DamagedFileError
from oddsaudit.base.terminal import errors_as_messages


def main(job: str, *arguments: str) -> None:
    gc.set_threshold(100_000)  # the imports make many objects and no garbage
    with errors_as_messages():
        try:
            importlib.import_module(f"oddsaudit.workflow.jobs.{job}").run(*arguments)
        except DamagedFileError as error:
            error.path.unlink(missing_ok=True)
            raise RunError(f"{error}. It is removed, and the next build makes it again.") from None
    gc.freeze()  # spares a last collection, which takes as long as a short job


main(*sys.argv[1:])
