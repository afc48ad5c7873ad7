import pytest

from tests.report.building import findings_of, text_of

QUESTION = "Which house rule shortens dreidel most?"


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def report(*params):
    sweeps = [{"game": "dreidel_ruin", "params": each, "trials": 100} for each in params]
    return text_of(findings_of(sweeps=sweeps, articles=False))


def test_the_rule_that_shortens_the_game_most_is_named_with_its_cost_in_fairness():
    # The reference values: 6.516 spins, chances of 47.449% and 49.312%, and 3.239% for no winner.
    table = {"players": 2, "coins": 5}
    text = report(
        table | {"ante_every": ["never", "round", "spin"]},
        table | {"ante": 3, "penalty": 9},  # shorter, but by two rules
        {"players": 2, "coins": 2, "penalty": 9},  # shorter, but at another table
    )
    assert f"{QUESTION} Ante every spin. Of 2 rules tried (2 players, 5 coins)" in text
    assert "from 44 spins to 6.5." in text
    assert "points to 1.9, and 3.2% of games have no winner." in text
    assert "The least fair is “ante every round”: seat 1 then wins" in text


def test_a_rule_that_lengthens_the_game_is_not_said_to_shorten_it():
    text = report({"players": 2, "coins": 3, "half": ["up", "down"]})
    assert f"{QUESTION} None of those tried." in text
