"""`exact` with --metric, --digits and --wide."""

import json
import re

import pytest

from tests.cli.typing_in import oddsaudit

WINNINGS = "exact", "dreidel", "players=2,3", "--metric", "winnings", "--wide", "--digits", 3
HEADS = ["players", *(f"winnings seat {seat}" for seat in (1, 2, 3))]
ROWS = [["2", "1.143", "0.857", ""], ["3", "1.361", "0.959", "0.680"]]  # the chapter's, mended


@pytest.mark.parametrize(
    ("form", "separator"),
    [("csv", ","), ("markdown", r"\|"), ("latex", "&"), ("table", r"\s{2,}")],
)
def test_a_handouts_table_is_one_command(form, separator):
    status, out, err = oddsaudit(*WINNINGS, "--format", form)
    lines = (line.strip("|\\ ") for line in out.splitlines() if re.search(r"\d", line))
    cells = [[c.strip() for c in re.split(separator, line) if c.strip()] for line in lines]
    assert (status, err, cells) == (0, "", [HEADS, ROWS[0][:3], ROWS[1]])


def test_json_has_rounded_numbers():
    first, second = json.loads(oddsaudit(*WINNINGS, "--format", "json").out)
    assert list(first.values()) == [2, 1.143, 0.857, None]
    assert second == dict(zip(HEADS, [3, 1.361, 0.959, 0.68], strict=True))


def test_metrics_are_columns_in_the_order_asked_for_beside_the_parameters_as_typed():
    words = "exact", "old_maid", "cards=3,5", "--wide", "--digits", 2, "--format", "csv"
    out = oddsaudit(*words, "--metric", "maid_holder_wins", "--metric", "dealer_wins").out
    assert out.splitlines()[0::2] == ["cards,maid_holder_wins,dealer_wins", "5,0.27,0.60"]


def test_summaries_are_columns_too():
    words = "exact", "dreidel", "players=2", "--summary", "mean,median,above=1", "--metric", "spins"
    out = oddsaudit(*words, "--wide", "--digits", 2, "--format", "csv").out
    assert out == "players,spins,spins median,spins above 1\n2,4.00,3.00,0.75\n"


def test_halves_round_up_and_a_fraction_has_as_many_digits_as_are_asked_for():
    def first_seat(digits, *rules):
        words = "exact", "dreidel", "players=2", *rules, "--metric", "takes_pot", "--wide"
        return oddsaudit(*words, "--digits", digits, "--format", "csv").out.split(",")[-2]

    assert first_seat(2, "gimel=2") == "0.63"  # 5/8
    assert first_seat(24) == "0." + "571428" * 3 + "571429"


def test_a_float_gets_no_false_digits():
    words = "exact", "dreidel_ruin", "players=3", "coins=6", "--metric", "spins", "--wide"
    value = oddsaudit(*words, "--digits", 30, "--format", "csv").out.split(",")[-1]
    assert len(re.sub(r"\D", "", value)) == 10


def test_the_long_table_keeps_its_columns():
    words = "exact", "dreidel", "players=2", "--format", "csv"
    whole, part = (
        oddsaudit(*words, *more).out.splitlines() for more in ([], ["--metric", "spins"])
    )
    assert part == [line for line in whole if ",spins," in line or line is whole[0]]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--metric", "winings"], "did you mean 'winnings'?"),
        (["--digits", "-1"], "digits must be a whole number from 0 to 30"),
        (["stop_after=2", "--metric", "spins"], "has none of the listed metrics"),
        (["--metric", "spins,winnings", "--summary", "median"], "winnings has none of these"),
    ],
)
def test_a_wrong_request_is_refused(words, cause):
    status, _, err = oddsaudit("exact", "dreidel", "players=2", *words)
    assert (status, cause in err) == (2, True)
