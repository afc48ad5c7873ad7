"""A series with a rules file in it."""

import shutil
from pathlib import Path

import pytest

from tests.games.rules_file.making import EXAMPLES

CONFIG = """
articles: false
sweeps: [{game: games/six.py, params: {players: 2}, metrics: [wins], trials: 1e4}]
claims: [{file: six.csv, game: games/six.py}]
"""
RULES = Path("games/six.py")


@pytest.fixture
def started(series):
    RULES.parent.mkdir()
    shutil.copy(EXAMPLES / "first_six.py", RULES)
    Path("config.yaml").write_text(CONFIG)
    Path("six.csv").write_text("players,rolls\n2,6.0\n")
    series.rerun("--start")
    return series


def edit(old, new):
    assert old in RULES.read_text()
    RULES.write_text(RULES.read_text().replace(old, new))


def pooled_since(series):
    return {row["since"] for row in series.table("pooled_tests")}


def test_pools_go_on_after_a_comment_and_start_anew_after_other_code(started):
    edit("# whose turn it is", "# the seat to roll\n")
    edit("in turn, and", "one after another, and")
    started.rerun()
    assert pooled_since(started) == {"1"}
    edit("== sides", "== 1")
    started.rerun()
    assert pooled_since(started) == {"3"}


def test_a_replay_runs_the_historys_copy(started):
    edit("sides: int = 6", "sides: int = 4")
    assert "the exact mean of six wins seat 1 changed" in started.rerun(status=1)
    assert "are as recorded" in started.rerun("--replay", 1, config=None)


def test_a_series_goes_on_from_its_copy_once_the_file_is_gone(started):
    shutil.rmtree("games")
    assert started.rerun(config=None).count("games/six.py is gone") == 1
    assert pooled_since(started) == {"1"}
    assert started.summary["config"]["sweeps"][0]["game"] == "six.py"
