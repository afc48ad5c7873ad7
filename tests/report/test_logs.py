"""The config's `logs` in the report."""

import shutil

import pytest

from oddsaudit.base.errors import InputError
from oddsaudit.config.settings import load_settings
from tests.cli.typing_in import INPUTS
from tests.report.building import findings_of, text_of


@pytest.fixture(autouse=True)
def _beside_two_logs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(INPUTS / "logs" / "winner_and_spins.csv", "right.csv")
    (tmp_path / "wrong.csv").write_text("n<b>,length\n" + "1,0\n1,3\n1,1\n" * 5)


def test_each_log_gets_a_line_a_page_and_its_tests():
    wrong = {"file": "wrong.csv", "game": "dreidel", "params": {"players": 2}}
    findings = findings_of(articles=False, logs=["right.csv", wrong])
    roster = findings.tables["logs"].to_numpy().tolist()
    assert [row[:3] for row in roster] == [
        ["right.csv", "inconclusive", 200],
        ["wrong.csv", "disagrees", 15],
    ]
    assert set(findings.tables["log_tests"]["game"]) == {"dreidel_ruin", "dreidel"}
    text = text_of(findings)
    assert "Do the 2 simulators play by the rules? 1 does not." in text
    assert "Line 2: length is 0, which the rules exclude (5 such games)." in text
    assert "Not read: n<b>." in text
    assert "Wins, seat 1 chance 0.5350 0.5200" in text


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"file": "right.csv", "run": "python mine.py"}, "log 1: a config runs no command"),
        ({"file": "right.csv", "gam": "dreidel"}, "log 1: unknown key 'gam'"),
        ({"file": "wrong.csv", "game": "dreidel"}, "wrong.csv: players is missing"),
        ("wrong.csv", "do not tell the game"),
        ("lost.csv", "there is no such file"),
    ],
)
def test_a_bad_entry_is_refused_before_any_work(entry, cause):
    with pytest.raises(InputError, match=cause):
        load_settings([], kept={"logs": [entry]})
