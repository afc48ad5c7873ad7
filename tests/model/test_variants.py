import math

from oddsaudit.model.registry import parse_identity
from oddsaudit.model.variants import changed, rule_changes


def variants_of(case):
    return filter(None, (changed(case, changes) for changes in rule_changes([case])))


def test_every_other_choice_of_rules_comes_once_and_the_nearest_first():
    case = parse_identity("dreidel_ruin players=3 coins=9")
    changes = list(rule_changes([case]))
    assert len({tuple(each.items()) for each in changes}) == len(changes)
    assert len(changes) == math.prod(map(len, case.params.VARIANTS.values())) - 1
    assert list(map(len, changes)) == sorted(map(len, changes))


def test_a_stated_rule_is_kept_even_if_it_is_the_default():
    open_case = parse_identity("dreidel_ruin players=2 coins=3")
    stated = parse_identity("dreidel_ruin players=2 coins=3 half=up")
    assert {other.params.half for other in variants_of(open_case)} == {"up", "down"}
    assert {other.params.half for other in variants_of(stated)} == {"up"}


def test_rules_that_cannot_be_played_are_left_out():
    case = parse_identity("old_maid players=3 pairs=2")
    assert {other.params.first for other in variants_of(case)} - {1} == {2, 3}


def test_none_takes_a_parameter_away():
    case = parse_identity("old_maid pairs=26")
    assert changed(case, {"deck": "joker"}) is None
    assert changed(case, {"deck": "joker", "pairs": None}).label == "deck=joker"
