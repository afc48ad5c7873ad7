"""What is said of logs that real programs wrote, and of bugs that are in no catalogue."""

import random
import re
from pathlib import Path

import pandas as pd
import pytest

import oddsaudit
from benchmarks import unlisted
from benchmarks.unlisted import UNLISTED, is_true_cause, is_true_description
from tests.games.making import all_bugs

pytestmark = pytest.mark.xdist_group("check")  # our own games are played once
ROOT = Path(__file__).parents[2]
LOGS = ROOT / "tests" / "data" / "inputs" / "logs"


def said(game, log, **options):
    """Returns the description, and the causes."""
    found = oddsaudit.check(game, LOGS / log if isinstance(log, str) else log, **options).attrs
    assert found["verdict"] == "disagrees"
    return *found["departures"], [each["description"] for each in found["diagnoses"]]


def test_a_constant_case_is_no_reseeding_and_hides_no_cause_of_the_others():
    departure, causes = said("dreidel_ruin", "constant_case.csv", players=2)
    assert causes == ["Other rules: out=at_zero, in the cases that can be played so"]
    assert "too short" in departure


def test_a_column_that_holds_another_metric_is_named():
    _, causes = said("dreidel_ruin", "first_exit_as_spins.csv", players=3, coins=3)
    assert causes == ["The column of spins holds first_exit"]


def test_a_spinner_that_rounds_gets_the_chances_of_its_faces():
    columns = {"money": "winnings"}
    _, (cause,) = said("dreidel", "rounded_spinner.jsonl", players=4, columns=columns)
    assert cause.startswith("The faces are not equally likely")
    intervals = re.findall(r"(\w+) has about \S+ \((\S+)% to (\S+)%\)", cause)
    sixths = {"nun": 1, "gimel": 2, "hay": 2, "shin": 1}  # a rounded number from 0 to 3
    assert [face for face, *_ in intervals] == list(sixths)
    assert all(float(low) < 100 * sixths[face] / 6 < float(high) for face, low, high in intervals)


def test_a_turn_too_many_is_described_and_gets_no_cause():
    departure, causes = said("dreidel_ruin", "ghost_turn.csv", players=4, coins=3, half="down")
    assert re.fullmatch(
        r"The games are 5\.8% too short, .*: 76\.9 spins .*, not 81\.6\.", departure
    )
    assert causes == []


def test_a_game_without_a_deal_is_not_offered_as_a_cause():
    with pytest.warns(UserWarning, match="not read: rounds"):
        departure, causes = said("old_maid", "always_first_card.csv", cards=11)
    assert re.match(r"The chance of “loses” for seat \d is 2\.1 points too", departure)
    assert causes == []


def test_a_parameter_of_a_rules_file_is_fitted_from_means_alone():
    rng = random.Random(1)

    def game():  # shin costs 2
        pot, money = 2, [0, 0]
        for spin in range(4):
            gain = [0, pot, pot / 2, -2][face := rng.randrange(4)]
            money[spin % 2] += gain
            pot = 2 if face == 1 else pot - gain
        return money

    log = pd.DataFrame([game() for _ in range(5000)], columns=["winnings_1", "winnings_2"])
    _, causes = said(ROOT / "config" / "rules" / "divided_pot.py", log, players=2)
    (found,) = filter(None, (re.search(r"penalty is .* \((\S+) to (\S+)\)", c) for c in causes))
    assert 1 < float(found[1]) <= 2 <= float(found[2]) < 3


@pytest.fixture
def quick_truth(monkeypatch):
    monkeypatch.setattr(unlisted, "_TRUE_GAMES", 20_000)


@pytest.mark.parametrize("bug", UNLISTED)
def test_an_unlisted_bug_gets_its_true_cause_or_none(bug):
    checked = UNLISTED[bug].check(seed=1, games=3000)
    causes = [is_true_cause(bug, each.description) for each in checked.diagnoses]
    assert checked.departure and all(causes)
    assert bool(causes) == (bug in unlisted._TRUE_CAUSES)
    assert bug not in {each.name for each in all_bugs()}


@pytest.mark.parametrize(
    ("text", "is_true"),
    [
        # The rolls average 5 for 6, and seat 1 wins 25/61 for 36/91, which is 1.4 points more.
        ("The mean of “rolls” is 0.9 too low, give or take 0.3: 5.1, not 6.0.", True),
        ("The mean of “rolls” is 0.9 too high, give or take 3: 6.9, not 6.0.", False),
        ("The mean of “rolls” is 0.5 too low, give or take 0.3: 5.5, not 6.0.", False),
        ("Each seat’s chance of “wins” is within 3.0 points; “rolls” is off too.", True),
        ("Each seat’s chance of “wins” is within 0.5 points.", False),
        ("The rules exclude at least 50 of 100 games.", False),
        ("The games are not independent.", False),
    ],
)
def test_the_benchmark_tells_a_true_description_from_a_false_one(quick_truth, text, is_true):
    assert is_true_description("five_sided_die", text, seed=1, games=100) == is_true
