"""Writes a rerun's part of summary.json, which tells of the last attempt, even a failed one."""

import json
from contextlib import suppress
from pathlib import Path

from oddsaudit.base.files import write_atomically
from oddsaudit.history.records import Run
from oddsaudit.workflow.bundles import SUMMARY

# As in report/summary.py, whose libraries may be the very reason for a failure.
_FORMAT = 1
_FOR_THE_HISTORY_ALONE = {"seed", "config", "configfiles", "overrides", "versions", "tables"}


def outcome_entries(run: Run) -> dict[str, object]:
    """Returns the keys that a rerun adds to summary.json."""
    outcome = run.model_dump(mode="json", exclude=_FOR_THE_HISTORY_ALONE)
    return {"status": run.status.value, "rerun": outcome}


def note_failure(output: Path, run: Run) -> None:
    """Writes a failed run's outcome into summary.json.

    The other keys go on describing the last good report, which lies beside the summary.
    """
    entries: dict[str, object] = {"format": _FORMAT}
    with suppress(FileNotFoundError, ValueError, TypeError):
        entries |= json.loads((output / SUMMARY).read_bytes())
    write_atomically(output / SUMMARY, json.dumps(entries | outcome_entries(run), indent=2) + "\n")
