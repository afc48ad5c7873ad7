"""Which games cannot happen, how many there are, and where the first one stands."""

import pytest

from oddsaudit.checking.impossible import exclusions_for
from oddsaudit.model.game import Key
from oddsaudit.stats.samples import Sample
from oddsaudit.theory.values import Law, Value
from tests.checking.making import DUEL, case_log

MAY_ALL_LEAVE = "dreidel_ruin players=2 coins=2 ante_every=spin"


def rule_for(case, solution, **columns):
    [rule] = exclusions_for(case_log(case, **columns), solution)
    return rule


def seats(*chances):
    return {Key("takes_pot", seat): Value(chance) for seat, chance in enumerate(chances, 1)}


@pytest.mark.parametrize(
    ("column", "line", "words"),
    [
        ([1, 3, 0, 3], 3, "is 3, and there is no such seat (3 such games)"),
        ([1, 1, 0], 4, "names no seat, but it is always one of the players (1 such game)"),
        ([1, 2, 1], 3, "is 2, which the rules exclude (1 such game)"),
        ([-2, 1], 2, "is -2, and there is no such seat (1 such game)"),
    ],
)
def test_an_impossible_seat_is_named_with_the_line_of_its_first_game(column, line, words):
    rule = rule_for(DUEL, seats(0.5, 0), takes_pot=column)
    assert (rule.key, rule.is_total) == (Key("takes_pot"), False)
    assert rule.first_breach() == (line, f"takes_pot {words}")


def test_a_seat_is_named_as_the_log_counts_it():
    rule = rule_for(DUEL, seats(0, 1), takes_pot=[2, 1])
    rule.outcomes.first_seat = 0
    assert rule.first_breach() == (3, "takes_pot is 0, which the rules exclude (1 such game)")


def test_without_exact_values_every_seat_is_possible():
    assert rule_for(DUEL, {}, takes_pot=[1, 2, 3]).breaches() == 1


def test_nobody_may_win_where_the_rules_allow_it():
    assert rule_for(MAY_ALL_LEAVE, {}, wins=[0, 1, 2]).breaches() == 0


@pytest.mark.parametrize(("chance", "breaches"), [(0, 1), (0.5, 0), (1, 2)])
def test_a_certain_yes_or_no_excludes_the_other(chance, breaches):
    rule = rule_for(DUEL, seats(chance), takes_pot_1=[0, 1, 0])
    assert (rule.key, rule.breaches()) == (Key("takes_pot", 1), breaches)


@pytest.mark.parametrize(
    ("law", "excluded"),
    [
        (Law([0, 0.5, 0, 0.25], 0.25), [-1, 0, 2]),
        (Law([0.5, 0, 0.5]), [-1, 1, 3, 4, 99]),
        (None, [-1]),
    ],
)
def test_a_count_is_impossible_if_it_is_negative_or_has_no_chance(law, excluded):
    rule = rule_for(DUEL, {Key("spins"): Value(2, law=law)}, spins=[1])
    assert [n for n in (-1, 0, 1, 2, 3, 4, 99) if rule.breaches(Sample.of([n]))] == excluded


def test_an_impossible_count_is_named():
    rule = rule_for(DUEL, {}, spins=[4, -1, 4, -7])
    assert rule.first_breach() == (3, "spins is -1, which the rules exclude (2 such games)")


def test_money_must_add_up_to_the_antes_but_for_a_last_digit_in_each_seat():
    # Two seats printed to 0.01 may be off by 0.02, and 0.00002 more is left for floats.
    rule = rule_for(DUEL, {}, winnings_1=[1.25] * 5, winnings_2=[0.75, 0.77, 0.73, 0.78, 0.72])
    assert (rule.key, rule.is_total) == (Key("winnings"), True)
    words = "money is not conserved: the winnings add up to 2.03, not 2 (2 such games)"
    assert rule.first_breach() == (5, words)


def test_a_total_has_room_of_a_hundred_thousandth_beside_its_digits():
    # Whole numbers under 1,000 are taken to six digits: 2 × 0.001 here, and 0.002 for floats.
    rule = rule_for(f"{DUEL} ante=100", {}, winnings_1=[150], winnings_2=[50])
    assert [rule.breaches(Sample.of([total])) for total in (200.0039, 200.0041)] == [0, 1]


def test_exactly_one_of_the_seats_columns_says_yes():
    log = case_log(DUEL, takes_pot_1=[1, 0, 1, 0], takes_pot_2=[0, 1, 1, 0])
    [rule] = (each for each in exclusions_for(log, {}) if each.is_total)
    words = "the columns of takes_pot add up to 2, not 1 (2 such games)"
    assert rule.first_breach() == (4, words)
