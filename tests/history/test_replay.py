"""A replay is held against the recorded counts and values, not against the tables' bytes."""

import shutil

import pytest

from oddsaudit.history import conditions
from tests.history.quick import add_a_win, edit_results, nudge_the_solver
from tests.workflow.stagehand import contents

CARDS = "sweeps=[{game: old_maid, params: {cards: 5}, trials: 1e4}]"


def upgrade(monkeypatch, library):
    versions = conditions.all_versions()
    monkeypatch.setattr(conditions, "all_versions", lambda: versions | {library: "99.0"})


@pytest.fixture
def started(series):
    series.rerun("--start", "--config", CARDS)
    return series


def test_a_replay_gives_the_same_tables_whatever_became_of_config_and_claims(series):
    series.rerun("--start")
    series.rerun("--config", "seed=5", "trials=2e6")
    original = contents(series.output / "tables")
    series.claim("55.8%", cards=11)
    series.rerun()
    shutil.move("history", "moved")
    before = contents("moved"), series.summary

    assert "are as recorded" in series.rerun("--history", "moved", "--replay", 2)
    assert contents(series.output / "replay-2" / "tables") == original
    assert (contents("moved"), series.summary) == before


def test_other_last_digits_and_a_metric_more_are_no_difference(started):
    def as_an_older_version(results):
        del results["tallies"]["old_maid pairs=2"]["hits"][0]
        results["tests"][0]["p"] *= 1 + 1e-9
        results["exact"][0] |= {"fraction": None, "value": results["exact"][0]["value"] + 1e-13}

    edit_results(started, as_an_older_version)
    assert "are as recorded" in started.rerun("--replay", 1)


def test_one_game_more_won_is_an_alarm_that_a_new_scipy_does_not_explain(started, monkeypatch):
    edit_results(started, add_a_win)
    upgrade(monkeypatch, "scipy")
    said = started.rerun("--replay", 1, status=1)
    assert "no change explains this:\n  the counts of old_maid pairs=2 differ" in said


def test_other_source_code_explains_no_counts_of_the_same_kernel(started):
    edit_results(started, add_a_win)
    edit_results(started, lambda results: results["simulators"].update(old_maid="commented"))
    assert "no change explains this:\n  the counts" in started.rerun("--replay", 1, status=1)


def test_a_retuned_kernel_explains_other_counts(started):
    edit_results(started, add_a_win)
    edit_results(started, lambda results: results["kernels"].update({"old_maid pairs=2": "duel 0"}))
    said = started.rerun("--replay", 1)
    assert "the kernel has changed from duel 0 to duel 1:\n  the counts of old_maid" in said


def test_another_verdict_is_an_alarm_unless_the_methods_changed(started, monkeypatch):
    edit_results(started, lambda results: results["tests"][0].update(verdict="disagrees"))
    assert "changed from disagrees to" in started.rerun("--replay", 1, status=1)
    upgrade(monkeypatch, "scipy")
    assert "no alarm, as the methods have changed" in started.rerun("--replay", 1)


def test_no_change_of_code_excuses_another_exact_value(series, monkeypatch):
    series.rerun("--start")
    nudge_the_solver(monkeypatch)
    monkeypatch.setattr(conditions, "files_hash", lambda files: "edited")
    said = series.rerun("--replay", 1, status=1)
    assert "since run 1, the version of code changed" in said
    assert "the exact mean of dreidel players=2 winnings seat 1 changed" in said
