"""The observed and expected shares that a log's figure shows, counted by hand."""

from collections import Counter

import pytest
from pytest import approx

from oddsaudit.checking.bars import bars_of
from oddsaudit.model.game import Key
from oddsaudit.theory.values import Law, Value
from tests.checking.making import DUEL, examined, shuffled, stand_in


def bars(solution=None, case=DUEL, **column):
    [found] = bars_of([examined(case, solution, **column)], {})
    return found


def test_seats_have_a_bar_each():
    found = bars(takes_pot=[1, 1, 2, 1])
    assert found[:4] == ("2 players", "Takes the pot (seat)", [1, 2], ["1", "2"])
    assert (found.observed, found.expected) == ([0.75, 0.25], approx([4 / 7, 3 / 7]))
    assert (found.games, found.is_exact) == (4, True)


def test_games_with_no_such_seat_count_as_nobodys():
    found = bars(takes_pot=[1, 7, 2, 3, 1, -4, 0, 1])
    assert (found.places, found.labels) == ([0, 1, 2], ["none", "1", "2"])
    assert (found.observed, found.expected) == ([0.5, 0.375, 0.125], approx([0, 4 / 7, 3 / 7]))


def test_nobody_has_a_bar_where_the_rules_expect_one():
    solution = {Key("takes_pot", 1): Value(0.5), Key("takes_pot", 2): Value(0.375)}
    assert bars(solution, takes_pot=[1, 2]).expected == [0.125, 0.5, 0.375]


def test_chances_that_miss_one_by_rounding_give_nobody_no_bar():
    solution = {Key("takes_pot", 1): Value(0.5), Key("takes_pot", 2): Value(0.5 - 2e-10)}
    assert bars(solution, takes_pot=[1, 2]).labels == ["1", "2"]


def test_a_flag_has_a_bar_for_no_and_one_for_yes():
    found = bars(takes_pot_2=[0, 0, 0, 1])
    assert found[1:4] == ("Takes the pot, seat 2", [0, 1], ["no", "yes"])
    assert (found.observed, found.expected) == ([0.75, 0.25], approx([4 / 7, 3 / 7]))


def test_a_count_has_bars_until_two_games_in_a_thousand_are_left():
    found = bars(spins=[1, 1, 2, 5])  # 0.75²² is the first power under 0.002
    assert (found.quantity, found.places, found.labels) == ("Spins", list(range(1, 23)), [])
    assert found.observed == [0.5, 0.25, 0, 0, 0.25] + [0] * 17
    assert found.expected == approx([0.25 * 0.75**n for n in range(21)] + [0.75**21])


def test_the_outer_bars_take_in_the_rare_values_beyond_them():
    solution = {Key("spins"): Value(3, law=Law([0.001, 0, 0.499, 0.4], 0.1))}
    found = bars(solution, spins=shuffled({1: 1, 2: 500, 3: 498, 50: 1}))
    assert (found.places, found.observed) == ([2, 3, 4], [0.501, 0.498, 0.001])
    assert found.expected == approx([0.5, 0.4, 0.1])


def test_a_long_count_shares_bars_of_one_whole_width(monkeypatch):
    stand_in(monkeypatch, spins={10: 1, 71: 3})
    found = bars({Key("spins"): Value(4)}, spins=[10, 11, 12, 71])  # 61 apart: bars of 3, from 9
    assert found.places == list(range(10, 71, 3))
    assert found.observed == [0.5, 0.25] + [0] * 18 + [0.25]
    assert (found.expected, found.is_exact) == ([0.25] + [0] * 19 + [0.75], False)


def test_amounts_have_bars_whose_width_is_a_power_of_two(monkeypatch):
    stand_in(monkeypatch, winnings_2={-1: 1, 0.5: 1})
    found = bars(winnings_2=[-0.9, 0.5, 0.55, 4])  # 5/30 is rounded up to 1/4
    assert (found.quantity, found.places) == ("Winnings, seat 2", [n / 4 for n in range(-4, 17)])
    seen, expected = (dict(zip(found.places, each, strict=True)) for each in found[4:6])
    assert +Counter(seen) == {-1: 0.25, 0.5: 0.5, 4: 0.25}
    assert +Counter(expected) == {-1: 0.5, 0.5: 0.5}


@pytest.mark.parametrize(("header", "value"), [("spins", 3), ("winnings_1", 1.0625)])
def test_a_constant_has_one_bar(monkeypatch, header, value):
    stand_in(monkeypatch, **{header: {value: 5}})
    found = bars({}, **{header: [value]})
    assert (found.places, found.observed, found.expected) == ([value], [1], [1])


def test_a_column_with_nothing_to_expect_has_no_bars(monkeypatch):
    stand_in(monkeypatch)
    assert bars_of([examined(DUEL, {}, spins=[1])], {}) == []


def test_of_many_columns_the_six_most_suspect_are_shown_in_the_logs_order():
    flags = {f"takes_pot_{seat}": [0, 1] for seat in range(1, 7)}
    log = examined("dreidel players=7", **flags, takes_pot=[1, 2], spins=[1, 2])
    p_values = {
        ("takes_pot", 2, "mean"): 0.9,
        ("takes_pot", 3, "mean"): 0.8,
        ("takes_pot", 3, "neighbours"): 0.95,
        ("takes_pot", 4, "neighbours"): 0.5,
        ("takes_pot", 5, "mean"): 0.85,
        ("takes_pot", 6, "mean"): 0.1,  # it speaks for the column of seats too
        ("spins", None, "shape"): 0.0,
    }
    rows = {(log.log.case, key[:2], key[2]): {"p": p} for key, p in p_values.items()}
    assert [each.quantity for each in bars_of([log], rows)] == [
        *(f"Takes the pot, seat {seat}" for seat in (3, 4, 5, 6)),
        "Takes the pot (seat)",
        "Spins",
    ]
