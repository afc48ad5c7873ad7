"""Files in people's own words get their right result, by the options that the messages give."""

import json
import shlex
from collections import Counter

import pandas as pd
import pytest

from tests.cli.typing_in import INPUTS, oddsaudit
from tests.reading.following import examples

FIT = {"confirmed", "within_noise"}
SENTENCE = "--pattern 'With {players} players, the first player wins the pot {takes_pot} of'"


def audit(command, *more):
    """The audit's rows, and what it says beside them."""
    file, *words = shlex.split(command)
    _, out, err = oddsaudit("audit", INPUTS / "words" / file, *words, *more, "--format", "json")
    return json.loads(out or "[]"), err


def chosen(message, metric):
    """The words of the message's example, with this one of its choices."""
    return next(words for words in examples(message) if words[-1].endswith(f"={metric}"))


def verdicts(rows):
    return Counter(row["verdict"] for row in rows)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("ran_it_many_times.md", {"undecidable": 1}),
        ("ran_it_many_times.md --trials 100000", {"within_noise": 1}),
        ("profit.md", {"confirmed": 4}),
        (
            "average_lines.txt --game dreidel players=4 --trials 20000 "
            "--pattern 'Player {seat} won an average of {winnings}'",
            {"within_noise": 4},
        ),
        (
            "headerless.txt --game dreidel_ruin --column 1=players --column 2=coins "
            "--column 3=spins",
            {"confirmed": 2, "refuted": 1},
        ),
        ("runs_of_games.csv", {"within_noise": 1}),
        ("solver_tolerance.csv", {"refuted": 2}),
        ("solver_tolerance.csv --tolerance 1e-6", {"confirmed": 2}),
        ("solver_tolerance.csv --tolerance 1e-9", {"refuted": 2}),
    ],
)
def test_each_sample_gets_its_verdicts(command, expected):
    assert verdicts(audit(command)[0]) == expected


def test_a_table_in_another_games_words_is_not_refuted_and_the_remedy_confirms_it():
    rows, _ = audit("chance_of_winning.md")
    assert verdicts(rows) == {"undecidable": 4}
    rows, _ = audit("chance_of_winning.md", *chosen(rows[0]["reason"], "takes_pot"))
    assert {(row["metric"], row["verdict"]) for row in rows} == {("takes_pot", "confirmed")}


def test_lettered_seats_take_one_more_try():
    command = "lettered_seats.md --game dreidel players=3 --seats A,B,C"
    rows, err = audit(command)
    assert not rows
    metric, games, _ = err.splitlines()
    rows, _ = audit(command, *chosen(metric, "takes_pot"), *examples(games)[0])
    assert len(rows) == 12
    assert [row["printed"] for row in rows if row["verdict"] not in FIT] == ["0.234"]
    assert verdicts(rows)["refuted"] == 1


def test_a_wrong_sentence_is_refuted_once_the_titles_words_are_waived():
    command = f"sentences.md --game dreidel seat=1 {SENTENCE}"
    rows, _ = audit(command)
    assert [row["verdict"] for row in rows] == ["confirmed", "confirmed", "undecidable"]
    rows, _ = audit(command, *examples(rows[2]["reason"])[0])
    assert [row["verdict"] for row in rows] == ["confirmed", "confirmed", "refuted"]


def test_the_pattern_that_a_refusal_offers_reads_the_sentences():
    _, err = audit("sentences.md")
    rows, _ = audit("sentences.md", *examples(err.splitlines()[0])[0])
    found = [(row["params"], row["metric"], row["seat"]) for row in rows]
    assert found == [(f"players={players}", "takes_pot", 1) for players in (2, 3, 4)]


def test_the_columns_that_a_refusal_offers_read_a_table_without_a_header():
    _, err = audit("headerless.txt")
    message = err.splitlines()[0].replace("--game GAME", "--game dreidel_ruin")
    for meaning in ("players", "coins", "spins"):
        message = message.replace("MEANING", meaning, 1)
    rows, _ = audit("headerless.txt", *examples(message)[0])
    assert [row["verdict"] for row in rows] == ["confirmed", "confirmed", "refuted"]


def test_the_non_dealers_wins_count_towards_the_diagnosis():
    rows, err = audit("non_dealer.txt")
    assert verdicts(rows) == {"refuted": 3}
    assert "All 3 refuted numbers fit other rules: first=2" in err


def test_a_solvers_tolerance_is_hinted_at_with_an_option_that_works():
    rows, _ = audit("solver_tolerance.csv")
    assert all("agree to 7 digits" in row["hint"] for row in rows)
    rows, _ = audit("solver_tolerance.csv", *examples(rows[0]["hint"])[0])
    assert verdicts(rows) == {"confirmed": 2}
    assert rows[0]["should_print"].startswith("16.1083067")


def test_a_reason_shows_only_digits_that_are_right():
    (row,), _ = audit("false_digits.csv")
    shown = row["reason"].split(",")[0].split()[-1]
    assert shown == row["should_print"] == f"{24 / 11:.{len(shown) - 2}f}"
    assert 8 < len(shown) < 16


def test_net_amounts_add_up_to_nothing_and_read_back_from_the_template(tmp_path):
    _, err = audit("profit.md", "--template", tmp_path / "t.csv")
    assert "sum:" not in err
    rows, _ = audit(str(tmp_path / "t.csv"))
    assert [(row["summary"], row["verdict"]) for row in rows] == [("net", "confirmed")] * 4


def test_a_template_is_prefilled_with_all_that_a_sentence_says(tmp_path):
    audit("sentences.md", "--template", tmp_path / "t.csv")
    rows = pd.read_csv(tmp_path / "t.csv", dtype=str).fillna("")
    assert rows[["game", "params", "metric", "seat", "printed"]].to_numpy().tolist()[2:] == [
        ["dreidel", "players=4", "takes_pot", "1", "39.6%"],
        ["dreidel", "", "", "", "4"],
    ]
    assert verdicts(audit(str(tmp_path / "t.csv"))[0]) == {"confirmed": 2, "refuted": 1}


def test_one_doubt_is_printed_once_and_only_where_it_bears_on_the_result():
    table = "Old Maid; dealer starts\nCards,Dealer wins\n5,{}\n9,{}\n"
    _, out, err = oddsaudit("audit", "-", stdin=table.format("40%", "45%"))
    assert " ".join((out + err).split()).count("has words that were not read") == 1
    right = table.format("60%", "54%")
    assert "not read" not in "".join(oddsaudit("audit", "-", stdin=right)[1:])
    status, _, err = oddsaudit("audit", "-", "--strict", stdin=right)
    assert (status, err.count("not read")) == (2, 1)


def test_numbers_that_were_taken_as_simulated_name_the_option_that_calls_them_exact(tmp_path):
    file = tmp_path / "a.csv"
    file.write_text("Simulated dreidel\nplayers,seat,winnings\n2,2,0.875\n")
    doubted, told = oddsaudit("audit", file), oddsaudit("audit", file, "origin=exact")
    assert (doubted[0], "say origin=exact" in doubted[2]) == (0, True)
    assert (told[0], "origin=exact" in told[2]) == (1, False)
