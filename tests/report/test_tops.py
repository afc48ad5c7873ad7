"""The config's `tops` in the report."""

import shutil

import pytest

from oddsaudit.base.errors import InputError
from oddsaudit.config.settings import load_settings
from tests.cli.typing_in import INPUTS
from tests.report.building import findings_of


@pytest.fixture(autouse=True)
def _beside_the_samples(tmp_path, monkeypatch):
    shutil.copytree(INPUTS / "tops", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def test_an_entry_takes_the_commands_options_and_its_unchecked_numbers_reach_the_table():
    trace = {"file": "spin_trace.csv", "columns": {"result": "face"}}
    lines = {"file": "labelled_spins.txt", "pattern": "spin: {face}"}
    findings = findings_of(articles=False, tops=[trace, "percent_name.csv", lines, trace])
    assert [finding.top.spins for finding in findings.tops.findings] == [5, 95, 96, 5]
    unchecked = findings.tables["unchecked"]
    assert list(unchecked["printed"]) == ["7", "4", "8", "2", "9"]
    assert set(unchecked["file"]) == {"spin_trace.csv"}


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ("[{file: spin_trace.csv, colums: {a: b}}]", "tops entry 1: unknown key 'colums'"),
        ("[{file: spin_trace.csv, pattern: '{}'}]", "needs a named field"),
        ("[labelled_spins.txt]", "--pattern 'spin: {face}'"),
        ("[n_and_N.csv, {file: n_and_N.csv, pattern: '{face}'}]", "comes twice"),
    ],
)
def test_a_bad_entry_is_refused_before_any_work(entries, cause):
    with pytest.raises(InputError, match=cause):
        load_settings([], [f"tops={entries}"])
