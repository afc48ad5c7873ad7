import pytest

from oddsaudit.base.errors import InputError
from oddsaudit.model.ranges import parse_cases, parse_values


@pytest.mark.parametrize(
    ("given", "values"),
    [
        ("4", ["4"]),
        ("2, 3,5", ["2", "3", "5"]),
        ("0..3", ["0", "1", "2", "3"]),
        ("1..6:2,10", ["1", "3", "5", "10"]),
        ("0.5..1:1/4", ["0.5", "0.75", "1"]),
        ("up,down", ["up", "down"]),
        (range(2, 4), [2, 3]),
        (4, [4]),
    ],
)
def test_lists_and_ranges_include_both_ends(given, values):
    assert parse_values(given) == values


def test_the_last_name_varies_fastest_and_no_case_comes_twice():
    cases = parse_cases("dreidel", {"players": "2,3,2", "ante": "1..2"})
    assert [(case.params.players, case.params.ante) for case in cases] == [
        (2, 1),
        (2, 2),
        (3, 1),
        (3, 2),
    ]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"pairs": "5..1"}, "pairs is an empty range"),
        ({"pairs": "1..5:0"}, "empty range"),
        ({"pairs": "1..."}, "pairs is not a range"),
        ({"pairs": "0...5"}, "pairs is not a range"),
        ({"pairs": "1,000"}, "without it"),
        ({"pairs": "1,,2"}, "must be a number"),
        ({"pairs": []}, "from 1 to"),
        ({"pairs": "0..1e30"}, "at most 10,000"),
        ({"pairs": "0..5000", "players": "2..8"}, "35,007 cases"),
        ({"cards": "1..5001"}, "odd number of cards"),
    ],
)
def test_a_bad_range_is_refused_briefly_with_its_cause(given, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        parse_cases("old_maid", given)
    assert len(refusal.value.problems) <= 3
