import pytest

from oddsaudit.base import wording


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (wording.significant(0.0604), "0.060"),
        (wording.significant(0.0999), "0.10"),
        (wording.significant(855.97), "856"),
        (wording.significant(-3.14e-7), "−3.1×10⁻⁷"),
        (wording.fixed(-0.00001), "0.000"),
        (wording.games(10**7), "10⁷"),
        (wording.games(12_345), "12,345"),
        (wording.level(1 - 0.01 / 12), "99.9167%"),
        (wording.level(0.025), "2.5%"),
        (wording.listed("abc"), "a, b and c"),
        (wording.listed("abcde", most=3), "a, b and 3 more"),
        (wording.span([4, 4]), "4"),
    ],
)
def test_numbers_and_lists_read_as_a_person_writes_them(text, expected):
    assert text == expected
