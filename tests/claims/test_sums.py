from dataclasses import replace
from fractions import Fraction

import pytest

from oddsaudit.claims.auditing import audit_files
from oddsaudit.claims.sums import check_sums
from oddsaudit.model.claim import Origin
from tests.claims.making import claim


def seats(case, metric, *texts, **options):
    return [claim(case, metric, text, seat, **options) for seat, text in enumerate(texts, 1)]


def test_one_row_of_the_dreidel_table_does_not_add_up():
    sums = audit_files().sums
    assert list(sums["holds"]) == [True, False, True, True]
    assert list(sums.loc[1, ["params", "printed", "expected"]]) == ["players=3", "2.997", "3"]


@pytest.mark.parametrize(
    ("texts", "holds"),
    [
        (("57%", "43%"), True),
        (("57%", "44%"), True),
        (("57%", "45%"), False),
        (("57.0%", "44%"), False),
        (("4/7", "3/7"), True),
        (("4/7", "43%"), True),
        (("4/7", "429/1000"), False),
    ],
)
def test_each_number_is_allowed_its_own_rounding(texts, holds):
    assert list(check_sums(seats("dreidel players=2", "takes_pot", *texts))["holds"]) == [holds]


def test_the_total_follows_the_ante():
    assert check_sums(seats("dreidel players=2 ante=5", "winnings", "6", "4"))["holds"].all()


def test_only_whole_sets_of_one_source_with_a_fixed_total_are_checked():
    claims = [
        *seats("dreidel players=3", "winnings", "1.4", "1.0"),
        claim("dreidel players=3", "winnings", "0.7", seat=3, source="other"),
        *seats("dreidel players=2 stop_after=3", "winnings", "1", "9"),
    ]
    assert check_sums(claims).empty


def test_only_plain_numbers_of_one_origin_add_up():
    case = "dreidel players=2"
    assert check_sums(seats(case, "winnings", "1.43", "1.43", summary="sd")).empty
    assert check_sums(seats(case, "winnings", "1", "2", doubt="3 players?")).empty
    first, second = seats(case, "takes_pot", "57%", "50%")
    bound = replace(second.printed, ends=(Fraction(0), Fraction(1, 2)))
    for change in {"printed": bound}, {"origin": Origin.EXACT}, {"trials": 10}:
        assert check_sums([first, replace(second, **change)]).empty


def test_whole_floats_and_bare_chances_add_up_as_they_are_meant():
    floats = seats("dreidel players=2", "takes_pot", "0.5714285714285714", "0.4285714285714288")
    bare = seats("dreidel players=2", "takes_pot", "1", "1")
    assert [check_sums(each)["holds"][0] for each in (floats, bare)] == [True, False]


@pytest.mark.parametrize(
    ("texts", "reason"),
    [
        (("57%", "43%"), "the seats add up to 100%"),
        (("57%", "43.4%"), "the seats add up to 100.4%, not 100%; rounding explains that"),
        (("0.57", "0.45"), "the seats add up to 1.02, not 1; rounding does not explain that"),
    ],
)
def test_the_reason_is_in_the_authors_finest_digits(texts, reason):
    assert check_sums(seats("dreidel players=2", "takes_pot", *texts))["reason"][0] == reason


def test_a_set_printed_twice_is_checked_twice():
    right = seats("dreidel players=2", "winnings", "1.14", "0.86")
    wrong = seats("dreidel players=2", "winnings", "1.14", "0.68")
    assert list(check_sums(right + wrong)["holds"]) == [True, False]
    assert list(check_sums(right + wrong[:1])["holds"]) == [True]
