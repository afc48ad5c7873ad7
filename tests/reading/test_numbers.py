"""A number keeps its value and its precision in every spelling, and a doubtful one is refused."""

from fractions import Fraction

import pytest


def column(name, *cells, separator="\t"):
    return f"cards{separator}{name}\n" + "".join(f"9{separator}{cell}\n" for cell in cells)


def values(reading):
    return [float(claim.printed.value) for claim in reading.claims]


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("54.3%", "0.543", "0.001"),
        ("54,3\u202f%", "0.543", "0.001"),
        ("54.30 %", "0.543", "0.0001"),
        ("54%", "0.54", "0.01"),
        ("104%", "1.04", "0.01"),
        ("54,286%", "0.54286", "0.00001"),
        ("0.543", "0.543", "0.001"),
        (",543", "0.543", "0.001"),
        ("1", "1", "1"),
        ("５４．３％", "0.543", "0.001"),
        ("≈ 54.3%*", "0.543", "0.001"),
        ("5.43E-01", "0.543", "0.001"),
        ("1.20×10⁻⁵", "0.000012", "0.0000001"),
        ("19/35", "19/35", "0"),
        ("19 ⁄ 35", "19/35", "0"),
        ("⅔", "2/3", "0"),
        ("66⅔%", "2/3", "0"),
        ("–0.05", "-0.05", "0.01"),
    ],
)
def test_a_chance_keeps_its_text_value_and_precision(read, text, value, unit):
    (claim,) = read(column("dealer wins", f" {text}\u00a0")).claims
    printed = claim.printed
    assert (printed.text, printed.value, printed.unit) == (text, Fraction(value), Fraction(unit))


@pytest.mark.parametrize(
    "text", ["3-May", "05. Mrz", "Apr-15", "3/5/2024", "2024-03-05", "03/05", "5.3.24", "45356"]
)
def test_a_fraction_that_became_a_date_is_refused(refusal, text):
    message = refusal(column("dealer wins", "54.3%", text))
    assert "line 3, column 2" in message
    assert "looks like a date" in message


@pytest.mark.parametrize(
    "text", ["1/0", "5 4", "1e99", "54.3%%", "٥", "3:2", "0.6–0.5", "1 in 0", "54.3 ±"]
)
def test_what_is_not_one_number_is_refused(refusal, text):
    assert "line 2, column 2" in refusal(column("dealer wins", text, "50%"))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["54.3", "0.0", "100"], [0.543, 0, 1]),
        (["45.2", "30.1", "0.8", "0.4", "0.1"], [0.452, 0.301, 0.008, 0.004, 0.001]),
        (["45.2", "30.1", "0.012"], [0.452, 0.301, 0.00012]),
        (["54.3", "3/5", "55.8%"], [0.543, 0.6, 0.558]),
    ],
)
def test_a_column_that_passes_one_is_in_percent(read, cells, expected):
    reading = read(column("dealer wins", *cells))
    assert values(reading) == expected
    assert "assumed percentages" in reading.remarks[0]


def test_a_float_that_passes_one_by_rounding_is_no_percentage(read):
    assert values(read(column("dealer wins", "1.0000000000000013", "0.5")))[1] == 0.5


def test_a_percent_sign_in_the_header_scales_small_numbers_too(read):
    assert values(read(column("dealer wins (%)", "0.8", "3/5", "66 2/3"))) == [0.008, 0.6, 2 / 3]


@pytest.mark.parametrize(
    "cells",
    [
        ["0.524", "54.3", "0.558"],
        ["0.524", "1.543", "0.558"],
        ["0.524", "54.3", "55.8", "0.537", "0.515"],
        ["52.4", "0.543", "55.8"],
    ],
)
def test_a_stray_number_does_not_rescale_its_column(refusal, cells):
    assert refusal(column("dealer wins", *cells)).startswith("t.csv, line 3, column 2")


def test_each_source_of_a_long_form_has_its_own_scale(read):
    content = "source,params,metric,printed\na,pairs=4,dealer,54.3\nb,pairs=4,dealer,0.543"
    assert values(read(content)) == [0.543, 0.543]


@pytest.mark.parametrize(
    ("cells", "separator", "expected"),
    [
        (["1,143", "0,857"], "\t", [1.143, 0.857]),
        (["1,143"], ";", [1.143]),
        (["1.143"], ";", [1.143]),
        (["1,143", "860.5"], "\t", [1143, 860.5]),
        (["1,143.5", "1 143,5", "1.143,5", "1'143"], "\t", [1143.5, 1143.5, 1143.5, 1143]),
        (["$1.14", "1 1/8"], "\t", [1.14, 1.125]),
    ],
)
def test_other_numbers_tell_decimals_from_thousands(read, cells, separator, expected):
    assert values(read(column("mean turns", *cells, separator=separator))) == expected


@pytest.mark.parametrize("cells", [["1,143"], ["1,143", "0.857"], ["1.143", "0,5"]])
def test_decimals_or_thousands_is_not_guessed(refusal, cells):
    assert "can have decimals or be 1143" in refusal(column("mean turns", *cells))


@pytest.mark.parametrize(
    "text", ["1e6", "1,000,000", "1.000.000", "1 000 000", "1_000_000", "10^6", "10⁶", "1000000.0"]
)
def test_trials_have_everyday_spellings(read, text):
    assert read(f"cards;dealer;trials\n9;54.3%;{text}").claims[0].trials == 10**6


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [
        ("<55%", "0", "0.55"),
        ("≥ 0.5", "0.5", "1"),
        ("1 in 8,228", "2/16457", "2/16455"),
        ("1 in 8000", "1/8500", "1/7500"),
        ("1 in 100", "1/150", "1/95"),
        ("1 in 1.84", "1000/1845", "1000/1835"),
        ("3 in 10", "0.25", "0.35"),
        ("0.5428...", "0.54275", "0.5429"),
        ("53–55%", "0.525", "0.555"),
        ("27 of 50", "0.54", "0.54"),
        ("19/35 ≈ 0.543", "19/35", "19/35"),
        ("54.3%¹˒²", "0.5425", "0.5435"),
        ("0.543ᵃ", "0.5425", "0.5435"),
        ("0.510²", "0.5095", "0.5105"),
        ("54.3% [1]†", "0.5425", "0.5435"),
    ],
)
def test_a_number_stands_for_the_values_between_its_ends(read, text, low, high):
    (claim,) = read(column("dealer wins", text)).claims
    assert (claim.printed.low, claim.printed.high) == (Fraction(low), Fraction(high))


@pytest.mark.parametrize(
    ("text", "alike", "finer"),
    [("1 in 8228", "1 in 7,901", "1 in 7,900.6"), ("3 of 79006", "10 of 79006", "10.0 of 79006")],
)
def test_a_value_is_written_like_the_authors_ratio(read, text, alike, finer):
    printed, value = read(column("dealer wins", text)).claims[0].printed, Fraction(10, 79006)
    assert (printed.alike(value), printed.finer(value)) == (alike, finer)


def test_two_forms_that_differ_are_two_claims(read):
    assert values(read(column("dealer wins", "19/35 = 0.643"))) == [19 / 35, 0.643]


@pytest.mark.parametrize(
    "text", ["₪1.14", "1,14 €", "CHF 1.14", "1,14 kr", "R$ 1,14", "1.14 coins"]
)
def test_money_is_read_in_any_currency(read, text):
    assert values(read(f"players;seat;winnings\n2;1;{text}")) == [1.14]


# The largest standard error that 0.005 can stand for, and the same from a 95% interval.
ONE, FROM_INTERVAL = 0.0055, 0.0105 / 1.959964


@pytest.mark.parametrize(
    ("header", "cells", "se", "taken_as"),
    [
        ("dealer", "0.547 ± 0.005", ONE, "± taken as one standard error"),
        ("dealer", "54.7 +/- 0.5%", ONE, "± taken as one"),
        ("dealer (%)", "54,7 ± 0,5", ONE, "± taken as one"),
        ("dealer", "0.547(5)", ONE, "(5) taken as one"),
        ("dealer", "0.547 (0.005)", ONE, "(0.005) taken as one"),
        ("dealer (s.e.)", "0.547 (0.005)", ONE, ""),
        ("dealer", "0.547 [0.537, 0.557]", FROM_INTERVAL, "95% confidence"),
        ("dealer (99% CI)", "54.7% (53.7–55.7%)", 0.0105 / 2.575829, "99% confidence"),
        ("dealer\tStd. error", "54.7%\t0.5", ONE, ""),
        ("dealer\tSE", "54.7%\t0.005", ONE, ""),
        ("dealer\tmargin of error", "54.7%\t±1.0%", FROM_INTERVAL, "95% confidence"),
        ("dealer\t95% CI", "0.547\t0.537-0.557", FROM_INTERVAL, "95% confidence"),
        ("dealer\tlower\tupper", "54.7\t53.7\t55.7", FROM_INTERVAL, "95% confidence"),
        ("dealer\tturns\tdealer SE", "0.547\t3.3\t0.005", ONE, ""),
    ],
)
def test_a_stated_error_becomes_one_standard_error(read, header, cells, se, taken_as):
    reading = read(column(header, cells))
    claim, *others = reading.claims
    assert (claim.printed.value, reading.unchecked) == (Fraction("0.547"), ())
    assert float(claim.error.se) == pytest.approx(se)
    assert taken_as in claim.error.taken_as
    assert bool(taken_as) == bool(claim.error.taken_as)
    assert not any(other.error for other in others)


def test_a_row_of_errors_belongs_to_the_row_above(read):
    first, second = read("Cards,9,11\nDealer wins,0.547,0.552\nSE,0.005,0.007").claims
    assert (first.error.se, second.error.se) == (Fraction("0.0055"), Fraction("0.0075"))


@pytest.mark.parametrize(
    ("name", "games", "cell", "value"),
    [
        ("dealer wins", "50", "27", 0.54),
        ("dealer wins", "10000", "5,431", 0.5431),
        ("dealer wins", "10000", "54", 0.54),
        ("dealer wins", "1000000", "54.286", 0.54286),
        ("dealer wins", "50", "54", 0.54),
        ("dealer wins (%)", "50", "27", 0.27),
        ("number of dealer wins", "1000", "54", 0.054),
        ("dealer wins", "50", "27 (54%)", 0.54),
    ],
)
def test_a_whole_number_beside_its_games_is_a_count_or_a_percentage(read, name, games, cell, value):
    assert values(read(column(f"games\t{name}", f"{games}\t{cell}"))) == [value]
