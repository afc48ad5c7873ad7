"""Every version must open the sample of format 1. Never make it anew: add one for a new format."""

import json
import shutil

import pytest

from oddsaudit.history import records
from oddsaudit.history.store import History
from oddsaudit.simulation.tally import Tally
from tests.cli.typing_in import ROOT, oddsaudit

SAMPLE = ROOT / "tests" / "data" / "history" / "format-1"
STATUSES = ["agrees", "interrupted", "failed", "exact_changed", "exact_changed", "agrees"]


def test_the_sample_is_listed():
    status, out, err = oddsaudit("history", "--history", SAMPLE, "--format", "json")
    assert (status, err) == (0, "")
    assert [run["status"] for run in json.loads(out)] == STATUSES
    assert sum(run["alpha"] for run in json.loads(out)) == pytest.approx(0.01 * 6 / 7)


def test_the_samples_tallies_and_verdicts_are_read():
    history = History(SAMPLE)
    results = list(history.results(history.runs()))
    assert [each.claims[0].verdict for each in results] == ["confirmed"] * 2 + ["refuted"] * 2
    for each in results:
        tally, test = Tally.from_json(each.tallies["dreidel players=2"]), each.tests[0]
        assert tally.mean((test.metric, test.seat)) == test.estimate


def test_the_sample_can_be_continued_with_no_alarm_and_replayed(series):
    shutil.copytree(SAMPLE, series.history.folder)
    assert "changed from refuted to confirmed" in series.rerun()
    assert series.statuses == [*STATUSES, "agrees"]
    assert "no results to compare" in series.rerun("--replay", 2)


def test_a_released_series_of_all_games_replays_and_goes_on_with_its_own_config(series):
    shutil.copytree(SAMPLE.with_name("three-games"), series.history.folder)
    assert "as recorded" in series.rerun("--replay", 2, config=None)
    series.rerun(config=None)
    *_, second, third = series.history.runs()
    assert third.config.items() >= (second.config | {"run": 3}).items()
    assert third.games == second.games
    assert not [change for change in third.changes if change.kind in ("config", "exact")]


def test_the_docs_name_every_field_and_status():
    page = (ROOT / "docs" / "history-format.md").read_text(encoding="utf-8")
    models = [m for m in vars(records).values() if isinstance(m, type(records.Record))]
    fields = {name for model in models for name in model.model_fields}
    assert [name for name in fields if f"`{name}`" not in page] == []
    page = (ROOT / "docs" / "reruns.md").read_text(encoding="utf-8")
    assert [status for status in records.RunStatus if f"`{status}`" not in page] == []
