"""An option, a heading or a paragraph is not stretched until it refutes a right number."""

import pytest

from oddsaudit.claims.table import audit_claims

RUNS = "# Dreidel\n\nMean winnings, 3 players. Five runs of 2,000 games.\n\n"


def verdicts(reading):
    return list(audit_claims(reading.claims).table["verdict"])


@pytest.mark.parametrize("headers", ["Dealer wins,E[T]", "Dealer wins,Mean", "Value,E[T]"])
def test_a_typed_metric_skips_a_column_that_it_is_not_meant_for(read, headers):
    reading = read(f"Pairs,{headers}\n4,54.29%,3.302", params={"metric": "dealer_wins"})
    assert verdicts(reading) == ["confirmed"]
    assert [number.printed for number in reading.unchecked] == ["3.302"]


def test_a_typed_metric_names_the_column_beside_another_metric(read):
    reading = read("Pairs,Dealer wins,E[T]\n4,54.29%,3.302", params={"metric": "turns"})
    assert verdicts(reading) == ["confirmed", "confirmed"]


@pytest.mark.parametrize(("words", "verdict"), [("Monte Carlo", "undecidable"), ("", "refuted")])
def test_a_heading_can_say_that_the_numbers_are_simulated(read, words, verdict):
    table = "<table><tr><th>Players<th>Player 1<tr><td>3<td>1.3724</table>"
    assert verdicts(read(f"<h1>Dreidel {words}</h1>{table}")) == [verdict]


@pytest.mark.parametrize(("rows", "games"), [("1.43", [10000]), ("1.43\n1.33", [2000, 2000])])
def test_each_of_several_rows_holds_one_run(read, rows, games):
    assert [claim.trials for claim in read(f"{RUNS}Player 1\n{rows}").claims] == games


def test_a_paragraph_that_was_read_whole_casts_no_doubt(read):
    assert verdicts(read(f"{RUNS}Player 3\n0.866")) == ["refuted"]


@pytest.mark.parametrize(
    ("words", "first"),
    [
        ("had it play Old Maid 500 times", "undecidable"),
        ("it got through 500 hands", "undecidable"),
        ("sent it to 500 readers", "refuted"),
        ("my aunt won 500 times", "refuted"),
    ],
)
def test_a_small_count_of_games_excuses_only_a_gap_that_it_explains(read, words, first):
    text = f"I wrote a script over lunch and {words}.\n\nPairs,Dealer wins\n2,61.2%\n5,75.2%"
    assert verdicts(read(text)) == [first, "refuted"]


@pytest.mark.parametrize(
    ("params", "verdict"),
    [({}, "undecidable"), ({"penalty": 1}, "undecidable"), ({"ante": 2}, "confirmed")],
)
def test_typing_what_was_read_does_not_settle_the_rest_of_a_sentence(read, params, verdict):
    text = (
        "We each put two chocolate coins in the pot to start, and a shin costs one.\n\n"
        "Four of us played. I worked out the rest on paper.\n\nPlayers,Seat,Winnings\n2,1,2.37"
    )
    assert verdicts(read(text, game="dreidel", params=params)) == [verdict]


def table_of_runs(header, names, last):
    rows = zip((*names, "Mean", last), (1.59, 1.64, 1.617, 0.025), strict=True)
    return f"Dreidel with 4 players\n{header},Player 1\n" + "".join(f"{a},{b}\n" for a, b in rows)


@pytest.mark.parametrize(
    ("header", "names", "last"),
    [
        ("Run", ("1", "2"), "Standard error"),
        ("Run", ("Run 1", "Run 2"), "SD"),
        ("No.", ("1", "2"), "Streuung"),
        ("Pupil", ("Ann", "Bo"), "Range"),
    ],
)
def test_an_ignored_column_still_shows_which_rows_sum_up_runs(read, header, names, last):
    table, columns = table_of_runs(header, names, last), {header: "ignore"}
    reading = read(table, columns=columns)
    assert verdicts(reading) == ["undecidable"] * 3
    (number,) = reading.unchecked
    assert number.printed == "0.025"
    assert f"--column '{last}=ignore'" in number.reason
    reading = read(table, columns=columns | {last: "ignore"}, trials=10_000)
    assert verdicts(reading) == ["within_noise"] * 3
    assert not reading.unchecked


def test_a_wrong_run_is_refuted_once_its_games_are_given(read):
    table = table_of_runs("Run", ("1", "2"), "SE").replace("1.59", "1.29")
    reading = read(table, columns={"Run": "ignore"}, trials=10_000)
    assert verdicts(reading) == ["refuted", "within_noise", "within_noise"]


@pytest.mark.parametrize(("columns", "unchecked"), [({}, 1), ({"Min": "ignore"}, 0)])
def test_an_unknown_column_shows_those_rows_too(read, columns, unchecked):
    table = "Players,Run,Player 1\n4,1,1.59\n4,2,1.64\n4,Min,1.2"
    reading = read(table, columns=columns, trials=10_000)
    assert verdicts(reading) == ["within_noise"] * 2
    assert [number.printed for number in reading.unchecked].count("1.2") == unchecked


@pytest.mark.parametrize(
    ("column", "row", "cause"),
    [
        ("Median spins", "SD", "summary is given as median and as sd"),
        ("Player 1", "Player 2", "seat is given as 1 and as 2"),
    ],
)
def test_a_number_whose_row_contradicts_its_column_is_not_checked(read, column, row, cause):
    reading = read(f"Dreidel, 3 players\n,{column}\n{row},3.5")
    assert not reading.claims
    assert cause in reading.unchecked[0].reason
