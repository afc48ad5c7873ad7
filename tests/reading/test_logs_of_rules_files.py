"""A rules file is a game like any other to `check`, whatever names it uses."""

import random
from pathlib import Path

import pandas as pd
import pytest

import oddsaudit
from tests.cli import typing_in

RULES = Path(__file__).parents[1] / "data" / "rules_files"
ODD_NAMES = '''"""A game with awkward names"""
METRICS = {"total": "count", "games": "count", "first_out": "chance by seat", "we_wins": "chance"}


def start(rng, score, players: int, n: int):
    roll = rng.randint(1, n)
    score("total", roll)
    score("games")
    score("first_out", seat=1 + roll % players)
    score("we_wins", roll == 1)
'''


def left_center_right(rng, most_dice):
    chips, seat, turns = [3, 3], 0, 0
    while all(chips):
        for face in rng.choices("LCR...", k=min(most_dice, chips[seat])):
            chips[seat] -= face != "."
            chips[1 - seat] += face in "LR"
        seat, turns = 1 - seat, turns + 1
    return f"{'Ann' if chips[0] else 'Bo'} wins after {turns} turns\n"


def battle(rng, ties_to_attacker):
    attackers, rolls = 2, 0
    while attackers:
        rolls += 1
        if max(rng.choices(range(6), k=attackers)) + ties_to_attacker > rng.randrange(6):
            break
        attackers -= 1
    return {"Attacker wins": attackers > 0, "attacker_losses": 2 - attackers, "rolls": rolls}


@pytest.mark.parametrize(("most_dice", "status"), [(3, 0), (2, 1)])
def test_sentences_about_a_game_with_seats_are_checked(most_dice, status):
    rng = random.Random(1)
    log = "".join(left_center_right(rng, most_dice) for _ in range(2000))
    options = "--seats", "Ann,Bo", "--pattern", "{winner} wins after {turns} turns"
    found = typing_in.oddsaudit("check", RULES / "lcr.py", "players=2", "-", *options, stdin=log)
    assert (found.status, "on 2,000 games" in found.out) == (status, bool(status))
    assert "not read" not in found.out


@pytest.mark.parametrize(("ties_to_attacker", "verdict"), [(0, "inconclusive"), (1, "disagrees")])
def test_a_game_without_players_is_checked(ties_to_attacker, verdict):
    def play(rng):
        return battle(rng, ties_to_attacker)

    table = oddsaudit.check(RULES / "risk.py", play, trials=2000, attackers=2, defenders=1)
    assert table.attrs["verdict"] == verdict
    assert set(table["metric"]) >= {"attacker_wins", "attacker_losses", "rolls"}


def test_a_games_own_names_come_first_and_none_is_guessed_at(tmp_path):
    (tmp_path / "awkward.py").write_text(ODD_NAMES)
    rolls = pd.Series(random.Random(1).choices(range(1, 7), k=600))
    log = pd.DataFrame({"total": rolls, "games": 1, "n": 6, "winner": 2 - rolls % 2})
    log["we_lost"] = rolls == 6
    with pytest.warns(match="not read: winner and we_lost"):
        table = oddsaudit.check(tmp_path / "awkward.py", log, players=2)
    assert set(table["metric"]) == {"total", "games"}
    assert table.attrs["verdict"] != "disagrees"
