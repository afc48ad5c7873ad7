"""Builds a past run again from its record, and compares the results with those recorded."""

from dataclasses import dataclass
from pathlib import Path

from oddsaudit.base.errors import InputError
from oddsaudit.history.conditions import current_versions, settings_of
from oddsaudit.history.differences import Difference, differences
from oddsaudit.history.edition import make_edition
from oddsaudit.history.records import Run
from oddsaudit.history.store import History
from oddsaudit.history.workspace import build, private_folder
from oddsaudit.workflow.arguments import Launch
from oddsaudit.workflow.bundles import publish


@dataclass(frozen=True)
class Replay:
    """Holds a past run, the same run built again, and how their results differ."""

    original: Run
    again: Run
    output: Path
    differences: list[Difference] | None  # None if the original left no results

    @property
    def is_alarm(self) -> bool:
        """Tells whether the replay raises an alarm itself, or differs for no known cause."""
        unexplained = (each for each in self.differences or () if each.cause is None)
        return self.again.status.is_alarm or any(unexplained)


def replay(history: History, launch: Launch, original: Run) -> Replay:
    """Builds a past run again, publishes it in a folder of its own, and compares the results.

    It only reads the history, so it needs no lock, and leaves the series' own report alone.
    """
    output = launch.folder / launch.settings().output / f"replay-{original.run}"
    run = original.model_copy(update={"versions": current_versions(), "error": None})
    with private_folder(launch) as folder:
        plan = build(launch, settings_of(history, run), folder, f"replay-{history.folder.name}")
        edition = make_edition(history, run, plan, folder)
    publish(edition.files, output)
    recorded = next(history.results([original]), None)
    changed = {name for name, now in run.versions.items() if original.versions.get(name) != now}
    found = differences(recorded, edition.results, changed) if recorded else None
    return Replay(original, edition.run, output, found)


def past_run(history: History, number: int) -> Run:
    """Returns the record of a run to replay, or raises InputError if its config is lost."""
    run = history.run(number)
    if not run.config:
        raise InputError(f"the config of run {number} is lost, so it cannot be replayed")
    return run
