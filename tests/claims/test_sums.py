import pytest

from oddsaudit.claims.auditing import audit_files
from oddsaudit.claims.sums import check_sums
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


def test_a_set_printed_twice_is_checked_twice():
    right = seats("dreidel players=2", "winnings", "1.14", "0.86")
    wrong = seats("dreidel players=2", "winnings", "1.14", "0.68")
    assert list(check_sums(right + wrong)["holds"]) == [True, False]
