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
