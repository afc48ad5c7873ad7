import csv
import io
import json
import re
from fractions import Fraction

import pandas as pd
import pytest

import oddsaudit as library
from oddsaudit.games.dreidel import simulator
from tests.cli.typing_in import INPUTS, oddsaudit

KEYS = ["game", "params", "metric", "seat", "level"]


def test_exact_prints_fractions_for_a_person_and_a_tidy_table_for_a_program():
    assert "19/35" in oddsaudit("exact", "old_maid", "cards=9").out
    status, out, _ = oddsaudit("exact", "old_maid", "cards=9", "--format", "csv")
    first = next(csv.DictReader(io.StringIO(out)))
    assert status == 0
    assert list(first)[:9] == [*KEYS, "value", "fraction", "sd", "method"]
    assert list(first.values())[:5] == ["old_maid", "pairs=4", "dealer_wins", "", ""]
    assert float(first["value"]) == float(Fraction(first["fraction"])) == 19 / 35


def test_simulate_follows_its_seed_and_gives_the_same_table_as_python():
    command = "simulate", "dreidel", "players=4", "--trials", "1e6", "--format", "json"
    status, out, err = oddsaudit(*command, "--seed", 7)
    table = library.simulate("dreidel", players=4, trials=1e6, seed=7)
    assert (status, err) == (0, "10 agrees\n")
    assert [row["estimate"] for row in json.loads(out)] == list(table["estimate"])
    assert oddsaudit(*command).out != out


def rows_of(*command):
    return json.loads(oddsaudit(*command, "--format", "json").out)


def test_exact_takes_lists_and_ranges():
    rows = rows_of("exact", "old_maid", "pairs=2..4:2,5")
    dealer = {row["params"]: row["fraction"] for row in rows if row["metric"] == "dealer_wins"}
    assert dealer == {"pairs=2": "3/5", "pairs=4": "19/35", "pairs=5": "43/77"}
    lines = oddsaudit("exact", "dreidel", "players=2", "gimel=1,9").out.splitlines()
    medians = [line.split()[-2] for line in lines if " spins " in line]
    assert medians == ["3", "1"]
    assert set(library.exact("dreidel", players=range(2, 4))["params"]) == {
        "players=2",
        "players=3",
    }


def test_exact_prints_the_summaries_asked_for():
    rows = rows_of("exact", "dreidel", "players=2", "--summary", "q90,sd", "--summary", "above=2")
    spins = {row["summary"]: row for row in rows if row["metric"] == "spins"}
    assert {name: row["value"] for name, row in spins.items()} == {
        "q90": 9,
        "sd": pytest.approx(12**0.5),
        "above": 9 / 16,
    }
    assert (spins["above"]["level"], spins["above"]["fraction"]) == (2, "9/16")
    assert {row["metric"] for row in rows} == {"spins", "winnings"}
    assert list(library.exact("dreidel", players=2, summary="median")["value"]) == [3]
    outcome = oddsaudit("exact", "dreidel", "players=2", "--summary", "above=500")
    assert "1 of these are out of reach" in outcome.err


def test_simulate_gives_summaries_with_intervals_also_where_nothing_is_exact():
    command = "simulate", "old_maid", "players=5", "deck=joker", "--trials", "1e4"
    assert re.search(r"turns +median +\d+ +\d+ +\d+\n", oddsaudit(*command).out)
    assert "summary" not in rows_of(*command)[0]
    rows = [row for row in rows_of(*command, "--summary", "sd,q90,above=20") if row["summary"]]
    assert len(rows) == 9
    assert all(row["low"] <= row["estimate"] <= row["high"] and not row["exact"] for row in rows)


def test_simulated_summaries_stand_beside_their_exact_values():
    table = library.simulate("dreidel", players=3, trials=1e5, summary=["sd", "median", "below=3"])
    rows = table[table["test"] == "summary"]
    assert len(rows) == 6
    assert ((rows["low"] <= rows["exact"]) & (rows["exact"] <= rows["high"])).all()
    assert (rows["high"] - rows["low"] < 0.1 * rows["exact"]).all()


def test_simulate_exits_1_on_a_disagreement(monkeypatch):
    right = simulator.simulate

    def shin_unpaid(params, games, rng):
        return right(params.model_copy(update={"penalty": Fraction(0)}), games, rng)

    monkeypatch.setattr(simulator, "simulate", shin_unpaid)
    status, out, _ = oddsaudit("simulate", "dreidel", "players=4", "--trials", "1e6")
    assert status == 1
    assert "disagrees" in out


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("exact old_maid", "pairs (or cards) is missing"),
        ("exact old_maid 51", "KEY=VALUE"),
        ("exact old_maid pairs=1 pairs=2", "given twice"),
        ("exact old-maid pairs=1", "did you mean 'old_maid'"),
        ("exact old_maid players=8 deck=joker", "It can be simulated"),
        ("exact old_maid players=2..8 deck=joker", "players=5 deck=joker has no exact value"),
        ("exact old_maid pairs=3..1", "empty range"),
        ("exact dreidel players=2 --summary mode", "unknown summary 'mode'"),
        ("exact dreidel players=2 stop_after=3 --summary median", "has no count"),
        ("simulate dreidel players=2 --trials 0", "trials must be a whole number"),
        ("simulate dreidel players=2 --trials 5 --seed x", "seed must be a number"),
        ("report --config trials=0", "trials must be a whole number"),
        ("report --configfile nowhere.yaml", "nowhere.yaml: No such file"),
    ],
)
def test_bad_input_exits_2_with_its_cause(command, cause):
    status, out, err = oddsaudit(*command.split())
    assert (status, out) == (2, "")
    assert cause in err


def test_help_shows_examples_and_version_works():
    assert oddsaudit("--version").out == f"oddsaudit {library.__version__}\n"
    for command in "exact", "simulate", "report":
        assert f"  oddsaudit {command} " in oddsaudit(command, "--help").out


def test_the_python_functions_return_the_commands_tables():
    printed = oddsaudit("exact", "dreidel", "players=3", "--format", "csv").out
    expected = pd.read_csv(io.StringIO(printed), converters={"value": float})
    assert list(library.exact("dreidel", players=3)["value"]) == list(expected["value"])
    assert list(library.audit(INPUTS / "side_by_side.csv")["verdict"]) == ["confirmed"] * 52
    with pytest.raises(library.InputError, match="odd number of cards"):
        library.exact("old_maid", cards=52)
