"""Builds a past run again from its record, and checks that the same tables come out."""

from dataclasses import dataclass
from pathlib import Path

from oddsaudit.base.errors import InputError
from oddsaudit.history.conditions import current_versions, settings_of
from oddsaudit.history.drift import changed_conditions
from oddsaudit.history.edition import make_edition
from oddsaudit.history.records import Change, Run
from oddsaudit.history.store import History
from oddsaudit.history.workspace import build, output_of, private_folder
from oddsaudit.workflow.bundles import publish
from oddsaudit.workflow.launch import Launch


@dataclass(frozen=True)
class Replay:
    original: Run
    again: Run
    output: Path

    @property
    def differing_tables(self) -> list[str]:
        tables = self.original.tables
        return [name for name in tables if tables[name] != self.again.tables.get(name)]

    @property
    def changed_versions(self) -> list[Change]:
        return changed_conditions(self.original, self.again)


def replay(history: History, launch: Launch, original: Run) -> Replay:
    """Only reads the history, so it needs no lock, and leaves the series' own report alone."""
    run = original.model_copy(update={"versions": current_versions(), "error": None})
    with private_folder(launch) as folder:
        plan = build(launch, settings_of(history, run), folder)
        edition = make_edition(history, run, plan, folder)
    output = output_of(launch) / f"replay-{run.run}"
    publish(edition.files, output)
    return Replay(original, edition.run, output)


def past_run(history: History, number: int) -> Run:
    runs = history.runs()
    if not 1 <= number <= len(runs):
        extent = f"runs 1 to {len(runs)}" if runs else "no runs"
        raise InputError(f"there is no run {number}: {history.folder} holds {extent}")
    if not runs[number - 1].config:
        raise InputError(f"the record of run {number} is lost, so it cannot be replayed")
    return runs[number - 1]
