"""Every version must open the sample of format 1. Never make it anew: add one for a new format."""

import json
import re
import shutil
from pathlib import Path

import pytest

from oddsaudit.history import records
from oddsaudit.history.store import History
from oddsaudit.model.registry import parse_case, parse_identity
from oddsaudit.simulation.kernels import kernel_of
from oddsaudit.simulation.tally import Tally
from tests.cli.typing_in import ROOT, oddsaudit
from tests.history.quick import add_a_win, edit_results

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


@pytest.mark.parametrize(
    ("release", "excused"),
    [("7c1aefd", "the kernel has changed from circle 1 to real_deck 1"), ("d37801a", None)],
)
def test_a_release_replays_with_the_same_counts_wherever_the_kernel_is_the_same(
    series, release, excused
):
    shutil.copytree(SAMPLE.with_name(f"every-kernel-{release}"), series.history.folder)
    then = next(series.history.results(series.history.runs())).kernels
    now = {case: kernel_of(parse_identity(case)) for case in then}
    said = series.rerun("--replay", 1, config=None)
    assert set(re.findall("the counts of (.*) differ", said)) == {
        case for case in then if then[case] != now[case]
    }
    assert excused is None or excused in said


def test_other_counts_in_a_releases_run_are_an_alarm(series):
    shutil.copytree(SAMPLE.with_name("every-kernel-d37801a"), series.history.folder)
    edit_results(series, add_a_win)
    assert "the counts of old_maid pairs=2 differ" in series.rerun("--replay", 1, status=1)


def test_the_pools_of_a_release_carry_on(series):
    shutil.copytree(SAMPLE.with_name("every-kernel-d37801a"), series.history.folder)
    series.rerun(config=None)
    first, _, third = series.history.results(series.history.runs())
    pools = series.table("pooled_tests")
    assert len(pools) == len(first.tests)
    for pool in pools:
        case = parse_case(pool["game"], pool["params"]).identity
        is_same = first.kernels[case] == third.kernels[case]
        assert (pool["since"], pool["runs"]) == (("1", "3") if is_same else ("3", "1"))
    assert first.kernels["dreidel players=2"] == third.kernels["dreidel players=2"]


def test_the_docs_name_every_field_and_status():
    page = Path(records.__file__).with_name("FORMAT.md").read_text(encoding="utf-8")
    models = [*records.StoredModel.__subclasses__(), *records.MetricRecord.__subclasses__()]
    fields = {name for model in models for name in model.model_fields}
    assert [name for name in fields if f"`{name}`" not in page] == []
    page = (ROOT / "docs" / "reruns.md").read_text(encoding="utf-8")
    assert [status for status in records.RunStatus if f"`{status}`" not in page] == []
