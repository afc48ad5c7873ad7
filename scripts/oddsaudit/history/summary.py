"""A rerun's part of summary.json. It tells of the last attempt, even one that made no report."""

import json
from contextlib import suppress
from pathlib import Path

from oddsaudit.files import write_atomically
from oddsaudit.history.records import Run
from oddsaudit.report.summary import FORMAT
from oddsaudit.workflow.bundles import SUMMARY


def with_outcome(summary: bytes, run: Run) -> bytes:
    """The other keys go on describing the report that lies beside the summary."""
    content = {"format": FORMAT}
    with suppress(ValueError, TypeError):
        content |= json.loads(summary)
    outcome = run.model_dump(mode="json", exclude={"seed", "config", "versions", "tables"})
    return f"{json.dumps(content | {'status': run.status, 'rerun': outcome}, indent=2)}\n".encode()


def note_failure(output: Path, run: Run) -> None:
    path = output / SUMMARY
    write_atomically(path, with_outcome(path.read_bytes() if path.exists() else b"", run))
