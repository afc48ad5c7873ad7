"""Makes the tables of `oddsaudit history`: a series' runs, and one run's changes."""

from collections import Counter
from collections.abc import Sequence

import pandas as pd

from oddsaudit.base.wording import counted, listed
from oddsaudit.history.records import Change, Run
from oddsaudit.model.tables import make_table

COLUMNS = (
    *("run", "started", "status", "alpha", "finished", "seed", "code"),
    *("games", "deviation", "threshold", "note"),
)
_NOUNS = {"exact": "exact value", "verdict": "verdict", "config": "setting", "version": "version"}


def runs_table(runs: Sequence[Run]) -> pd.DataFrame:
    rows = (
        run.model_dump(mode="json")
        # A seed can be too long for a column of numbers.
        | {"seed": None if run.seed is None else str(run.seed)}
        | {"code": run.versions.get("code"), "note": run.error or _note(run)}
        for run in runs
    )
    return make_table(rows, COLUMNS).astype(
        {"games": "Int64", "deviation": float, "threshold": float}
    )


def _note(run: Run) -> str:
    """Sums up a run's second looks, alarms and changes in a few words."""
    looks = counted(len(run.second_looks), "second look") if run.second_looks else ""
    pooled = counted(len(run.pooled_alarms), "pooled alarm") if run.pooled_alarms else ""
    closed = f"{counted(len(run.closed_alarms), 'alarm')} closed" if run.closed_alarms else ""
    return "; ".join(filter(None, [looks, closed, pooled, changes_in_brief(run)]))


def changes_table(run: Run) -> pd.DataFrame:
    return make_table((change.model_dump() for change in run.changes), Change.model_fields)


def changes_in_brief(run: Run) -> str:
    """Counts a run's changes in words: "2 exact values and 1 version changed"."""
    counts = Counter(change.kind for change in run.changes)
    words = listed(counted(count, _NOUNS[kind]) for kind, count in counts.items())
    return words and f"{words} changed"
