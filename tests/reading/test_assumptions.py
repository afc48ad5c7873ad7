"""What is assumed is said, what is doubtful refutes nothing, and the user can settle both."""

import pytest

from oddsaudit.claims.table import audit_claims
from tests.reading.tables import brief

OF_THREE = "cards,dealer wins\n9,85.3%\n"  # right for three players
MEDIAN = "players,coins,spins\n2,3,12\n"  # right as a median


def verdicts(reading):
    return list(audit_claims(reading.claims).table["verdict"])


@pytest.mark.parametrize(
    ("content", "assumed"),
    [
        (OF_THREE, "two players, since none is given"),
        ("Three-player Old Maid\n" + OF_THREE, "players=3, as 'Three-player Old Maid' says"),
        ("10⁶ games\n" + OF_THREE, "1,000,000 games, as '10⁶ games' says"),
        ("cards,dealer\n9,54.3", "percentages, since the numbers pass 1"),
        ("cards,games,dealer\n9,50,27", "counts of games, since they are whole numbers"),
        ("players,Player 1\n2,1.143", "winnings, since a seat alone names no metric"),
        ("players,seat,winnings\n2,0,1.143", "seats counted from 0, since one is 0"),
        ("players,spins\n2,4", "the game dreidel, since none is named"),
        (MEDIAN, "the mean, since no other summary is named"),
        ("k,cards,dealer\n3,9,85.3%", "that the column 'k' does not change the game"),
    ],
)
def test_an_assumption_stands_beside_its_claim(read, content, assumed):
    assert assumed in read(content).claims[0].assumed


@pytest.mark.parametrize(
    ("content", "remedy"),
    [
        (OF_THREE + "Note: with 3 players the dealer does better.", {"players": "2"}),
        (OF_THREE + "* 3 players", {"players": "2"}),
        ("Old Maid for 3 or 4 players\n" + OF_THREE, {"players": "2"}),
        ("Old Maid with more than two players\n" + OF_THREE, {"players": "2"}),
        ("Old Maid for three\n" + OF_THREE, {"players": "2"}),
        ("Length in minutes\n" + MEDIAN, {"summary": "mean"}),
        ("Our house rules\n" + OF_THREE, {"first": "1"}),
        ("Shin is dearer\nplayers,seat,winnings\n2,1,1.055", {"shin": "1"}),
        ("Longest game\n" + MEDIAN, {"summary": "mean"}),
        ("Mean and median length\n" + MEDIAN, {"summary": "mean"}),
        ("3 players\nparams,metric,printed\npairs=4,dealer_wins,85.3%", {"players": "2"}),
        (
            "Some say that the game is at its best with 4 players.\nHere are ours.\n" + OF_THREE,
            {"players": "2"},
        ),
    ],
)
def test_unread_words_bar_a_refutation_until_the_user_settles_them(read, content, remedy):
    reading = read(content)
    assert verdicts(reading) == ["undecidable"]
    assert "=" in reading.claims[0].doubt
    assert verdicts(read(content, params=remedy)) == ["refuted"]


@pytest.mark.parametrize(
    "content",
    [
        "cards,dealer wins,remark\n9,85.3%,three players sat down",
        ",Comebacks\ncards,dealer\n9,85.3%",
        "cards,dealer wins %\n9,0.543",
        "cards,games,dealer wins\n9,150,54",
        "<html><h2>3 Players and odds</h2><table><tr><th>Cards<th>Dealer<tr><td>9<td>54.3%</table>",
        "cards,dealer wins,Error\n9,0.549,0.005",
        "game,players,coins,spins\ndreidel,2,3,16.11",
    ],
)
def test_a_number_with_two_readings_is_not_refuted(read, content):
    assert verdicts(read(content)) == ["undecidable"]


@pytest.mark.parametrize(
    "title",
    [
        "Table 2. Old Maid under the standard rules",
        "Who wins at Old Maid? (Ann, 2016)",
        "Old Maid, 1 to 51 cards",
        "Two games of chance",
        "Who wins Old Maid?",
        "Results",
        "Sheet1",
        "Old Maid at our family party",
        "Belmont School, maths club",
        "# Exported: 2018-11-07 10:15",
        "```csv",
        "Homework 3 (first draft)",
        "Chance of winning the card game Old Maid",
        "Table 3: The dealer's chance of winning, by deck size (rounded to three decimals)",
        "Old Maid, by Ann Lee, 12 March 2024",
        "The rules are simple, and all of the players know them by heart.\nTable 1",
    ],
)
def test_an_ordinary_title_bars_no_refutation(read, title):
    assert verdicts(read(f"{title}\n{OF_THREE}")) == ["refuted"]


def test_a_typed_parameter_comes_after_the_table_and_before_its_title(read):
    content = "4 players\ncards,players,dealer\n9,2,54.3%\n9,-,85.3%"
    assert verdicts(read(content, params={"people": "3"})) == ["confirmed"] * 2
    assert verdicts(read("4 players\n" + OF_THREE, params={"players": "3"})) == ["confirmed"]


def test_the_user_can_name_a_metric_a_summary_and_a_seat(read):
    params = {"metric": "spins", "summary": "median"}
    assert verdicts(read("Coins,2 players\n3,12", params=params)) == ["confirmed"]
    assert verdicts(read("players,winnings\n2,0.857", params={"seat": "2"})) == ["confirmed"]


def test_the_user_can_say_what_columns_mean(read):
    columns = {"Leute": "players", "X": "median spins", "Ante paid": "ignore", "3": "coins=3"}
    reading = read("LEUTE,coins,x,Ante paid\n2,3,12,7", columns=columns)
    assert brief(reading) == ["dreidel_ruin coins=3 players=2 spins median 12"]
    assert reading.unchecked == ()
    assert any("--column '3'" in remark for remark in reading.remarks)


def test_numbers_that_head_columns_can_be_given_a_meaning(read):
    columns = {"2": "players=2", "3": "players=3"}
    reading = read("Mean spins\ncoins,2,3\n2,7.48,16.93", columns=columns)
    assert verdicts(reading) == ["confirmed"] * 2


def test_bad_options_come_together(refusal):
    message = refusal(
        OF_THREE, params={"plyers": "3", "metric": "luck"}, columns={"a": "delaer_wins"}
    )
    for cause in ("did you mean 'players'", "metric='luck'", "did you mean 'dealer_wins'"):
        assert cause in message


def test_a_missing_parameter_is_refused_with_its_column_or_a_value(refusal):
    assert "--column 'N=players'" in refusal("N,Player 1\n2,1.143")
    assert "players=2" in refusal("Player 1,Player 2\n1.143,0.857")


@pytest.mark.parametrize(
    ("sentence", "numbers"),
    [
        ("With 9 cards and 2 to 4 players it is 45.3% (Table 2, p. 81).", ["45.3%"]),
        ("In 2016 we played 10,000 games; the dealer won 5,431 of them.", ["5,431"]),
        ("Player 2 wins 19/35, or 0.54 ± 0.01 at 95% confidence [3].", ["19/35", "0.54 ± 0.01"]),
        ("A game lasts 1900 spins, and 1 in 8,228 ends at once.", ["1900", "1 in 8,228"]),
        ("The dealer wins 54 games in every hundred.", ["54"]),
        ("On average 2.5 cards and 4 pairs left remain.", ["2.5", "4"]),
        ("1. See https://example.org/2016/12/a.html of 14 December 2016.", []),
    ],
)  # fmt: skip
def test_a_sentence_has_its_results_listed_and_not_its_labels(read, sentence, numbers):
    reading = read(f"cards;dealer\n9;54.3%\n\n{sentence}")
    assert [number.printed for number in reading.unchecked] == numbers
    assert all(number.context == sentence for number in reading.unchecked)


def test_a_documents_bad_table_is_set_aside_and_the_others_are_read(read):
    table = "<table><tr><th>Cards<th>Dealer wins<tr><td>{}<td>54.3%</table>"
    reading = read(f"<html>{table.format(8)}{table.format(9)}</html>")
    assert brief(reading) == ["old_maid pairs=4 dealer_wins 0.543"]
    assert [number.printed for number in reading.unchecked] == ["8", "54.3%"]
    assert "odd number of cards" in reading.unchecked[0].reason
