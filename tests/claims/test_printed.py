from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oddsaudit.model.printed import Printed
from tests.claims.making import printed


@pytest.mark.parametrize(
    ("model", "value", "text"),
    [
        ("58.5%", "19/35", "54.3%"),
        ("58,5 %", "19/35", "54,3 %"),
        ("0.500", "19/35", "0.543"),
        ("1/2", "19/35", "19/35"),
        ("12", "1725/2", "863"),
        ("0.10", "-1/8", "-0.13"),
        ("0.10", "-1/1000", "0.00"),
    ],
)
def test_a_value_is_written_in_the_authors_format(model, value, text):
    assert printed(model).alike(Fraction(value)) == text


def test_a_thousands_comma_is_not_taken_for_a_decimal_one():
    assert Printed("1,234.5", Fraction(2469, 2), 1).alike(Fraction(5, 4)) == "1.3"


def test_a_bare_percentage_stays_bare():
    assert Printed("58.5", Fraction(585, 1000), 1, percent=True).alike(Fraction(19, 35)) == "54.3"


def test_a_fraction_too_long_to_read_is_written_with_decimals():
    assert printed("1/2").alike(Fraction(10**5000 + 1, 3 * 10**5000)) == "0.3333333333"


@settings(derandomize=True, deadline=None)
@given(st.fractions(-1000, 1000), st.integers(0, 40), st.sampled_from(["", "%"]))
def test_what_is_written_stands_for_the_value(value, decimals, sign):
    written = printed(printed(f"{0:.{decimals}f}{sign}").alike(value))
    assert written.decimals == decimals
    assert written.low <= value <= written.high
