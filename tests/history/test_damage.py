"""A damaged field of a record is named, and the series goes on."""

import json
import shutil

import pytest

from oddsaudit.history.records import Run
from tests.cli.typing_in import ROOT, oddsaudit
from tests.history.quick import edit_results

SAMPLE = ROOT / "tests" / "data" / "history" / "every-kernel-d37801a"
WRONG_FOR_ANY_FIELD = [[None]]
DAMAGE = [
    *((name, WRONG_FOR_ANY_FIELD) for name in Run.model_fields),
    ("threshold", None),
    ("threshold", float("nan")),
    ("deviation", float("inf")),
    ("alpha", 0),
    ("run", 2),
    ("games", 10**30),
    ("started", "yesterday"),
    ("config", {"claims": 5}),
    ("config", {"logs": [{"name": "x"}]}),
]


def damage(folder, **fields):
    path = folder / "runs" / "000001.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


@pytest.mark.parametrize(("field", "value"), DAMAGE)
def test_a_damaged_field_is_named_and_the_other_runs_still_list(tmp_path, field, value):
    folder = shutil.copytree(SAMPLE, tmp_path / "history")
    damage(folder, **{field: value})
    status, out, err = oddsaudit("history", "--history", folder, "--format", "json")
    assert status == 0
    assert f"000001.json: the field {field} is damaged" in err or f"fields {field} " in err
    first, second = (run["status"] for run in json.loads(out))
    assert (first == "lost", second) == (field in ("run", "status", "alpha"), "inconclusive")
    assert oddsaudit("history", "--history", folder, "--run", 1).status == 0


def test_a_series_goes_on_past_damaged_fields(series):
    series.rerun("--start")
    damage(series.history.folder, threshold=None, started=7, versions=[])
    assert series.rerun().count("the fields started, versions and threshold are damaged") == 1
    assert {row["runs"] for row in series.table("pooled_tests")} == {"2"}


def test_damaged_results_are_named(series):
    series.rerun("--start")
    edit_results(series, lambda results: results["tallies"]["dreidel players=2"].pop("hits"))
    assert "the field tallies" in series.rerun("--replay", 1, status=3)
    edit_results(series, lambda results: results["tests"][0].update(trials=0))
    assert "the field tests is damaged" in series.rerun()


@pytest.mark.parametrize(("field", "value"), [("alpha", "0"), ("last_run", 10**15)])
def test_a_damaged_field_of_the_series_is_named(tmp_path, field, value):
    path = shutil.copytree(SAMPLE, tmp_path / "history") / "series.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {field: value}))
    status, _, err = oddsaudit("history", "--history", path.parent)
    assert (status, f"the field {field} is damaged" in err) == (3, True)
