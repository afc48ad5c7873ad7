"""A log that was sorted, rounded or printed net of the ante is known for what it is."""

import io
from pathlib import Path

import numpy as np
import pytest

import oddsaudit
from oddsaudit.reading.logs.reader import make_log_options, read_log
from oddsaudit.reading.logs.sources import open_logs

SAMPLES = Path(__file__).parents[1] / "data" / "inputs" / "logs"
LENGTHS = [3, 5, 8, 9, 12, 12, 20, 31, 47, 104, 230]


def case(header, cells):
    reading = make_log_options(
        "dreidel", {"players": 2}, {"net_1": "net"} if "net" in header else {}
    )
    text = io.StringIO("\n".join(map(str, [header, *cells])))
    return read_log(next(open_logs(text, reading.meanings.knows)), reading).cases[0]


@pytest.mark.parametrize(
    ("cells", "is_sorted"),
    [
        (LENGTHS, True),
        (LENGTHS[::-1], True),
        (sorted(LENGTHS, key=str), True),
        (LENGTHS[:10], True),
        (LENGTHS[:9], False),
        ([*LENGTHS, 4], False),
        ([7] * 12, False),
    ],
)
def test_a_column_in_order_is_sorted_however_few_of_its_values_are_equal(cells, is_sorted):
    assert (case("spins", cells).sorted_by == "spins") == is_sorted


GAMES = range(1, 13)
PRIZES = [1, 1, 2, 2.5, 3, 3, 4, 7, 9, 9, 10, 12]
STABLY_SORTED = [2, 5, 1, 3, 4, 6, 7, 8, 9, 10, 11, 12]


@pytest.mark.parametrize(
    ("games", "others", "is_sorted"),
    [
        (STABLY_SORTED, PRIZES, True),
        (STABLY_SORTED, [f"${prize}" for prize in PRIZES], True),
        (STABLY_SORTED, "aabbccddeeff", True),
        (GAMES, PRIZES[::-1], True),
        (GAMES, PRIZES, False),  # a clock, or a running total
        ([*range(1, 7)] * 2, PRIZES, False),
        (STABLY_SORTED, range(120, 0, -10), False),
        (STABLY_SORTED, [1] + [0] * 11, False),
        (STABLY_SORTED, [*PRIZES[1:], 1], False),
    ],
)
def test_a_log_may_be_sorted_by_a_column_that_is_not_read(games, others, is_sorted):
    rows = [f"{game},{game % 3 + 1},{other}" for game, other in zip(games, others, strict=True)]
    assert case("game,spins,other", rows).sorted_by == ("other" if is_sorted else None)


def test_sorted_amounts_may_differ_past_the_digits_that_are_kept():
    assert case("winnings_1", np.repeat([0.5, 1.0000001, 1.0000002, 3], 5)).sorted_by


@pytest.mark.parametrize(
    ("header", "cells", "unit"),
    [
        ("net_1", [-0.9688, 2.062, 0.03125], 1e-3),
        ("net_1", [-0.969, 9.06, 0.0312], 1e-2),
        ("net_1", [9.12345, 1], 1e-4),  # 10.12345 is kept to six digits
        ("winnings_1", [12, 0.062, 1.6], 1),
    ],
)
def test_amounts_are_allowed_a_unit_of_the_last_digit_as_printed(header, cells, unit):
    assert case(header, cells).rounding("winnings") == pytest.approx(unit)


def test_net_winnings_to_four_digits_are_not_blamed():
    table = oddsaudit.check("dreidel", SAMPLES / "net_four_digits.csv", players=4)
    assert (table.attrs["verdict"], set(table["trials"])) == ("inconclusive", {2000})


def test_a_small_sorted_log_is_not_blamed_and_its_order_is_said_to_be_untested():
    with pytest.warns(UserWarning, match="independence not tested"):
        table = oddsaudit.check("dreidel_ruin", SAMPLES / "sorted_lengths.csv", players=2, coins=10)
    assert table.attrs["verdict"] == "inconclusive"


@pytest.mark.parametrize("row", ["−0.5;0.5", "-0,5;0,5", "-$0.50;$0.50"])
def test_net_amounts_are_known_by_their_sum_however_they_are_written(row):
    options = make_log_options("dreidel", {"players": 2}, {})
    text = io.StringIO("net_1;net_2\n" + f"{row}\n" * 3)
    (log,) = read_log(next(open_logs(text, options.meanings.knows)), options).cases
    assert [each.sample.mean() for each in log.columns.values()] == [0.5, 1.5]
