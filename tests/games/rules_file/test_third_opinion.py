"""The general solver, on the plain examples, against the special solvers under every house rule."""

from fractions import Fraction
from itertools import zip_longest

import pytest

from oddsaudit.model.game import Key
from oddsaudit.model.registry import parse_case
from oddsaudit.theory.solving import solve
from tests.games.rules_file.making import EXAMPLES, case_of

TOP = "nun=3 gimel=1 hay=2 shin=1.5"
SAME_GAMES = {
    ("dreidel", "divided_pot"): [
        "players=2 stop_after=1",
        "players=3 stop_after=5 ante=0.5 penalty=2",
        f"players=2 stop_after=4 {TOP}",
    ],
    ("dreidel_ruin", "family_dreidel"): [
        "players=2 coins=4",
        "players=3 coins=2 half=down",
        "players=3 coins=2 out=at_zero",
        "players=3 coins=3 ante=2",
        "players=2 coins=3 ante=0",
        "players=3 coins=2 penalty=3",
        "players=3 coins=2 refill_at=1",
        "players=3 coins=2 ante_every=round",
        "players=3 coins=3 ante_every=spin out=at_zero penalty=0",
        f"players=2 coins=3 {TOP}",
    ],
    ("old_maid", "family_old_maid"): [
        "pairs=0",
        "pairs=3",
        "pairs=3 players=3 first=2",
        "pairs=3 players=4 draw_from=next",
        "pairs=4 holder=2 first=2",
        "deck=queen ranks=2 players=3",
        "deck=joker ranks=2 players=3 draw_from=next",
    ],
}
PAIRS = [(*games, params) for games, cases in SAME_GAMES.items() for params in cases]


@pytest.mark.parametrize(("game", "example", "params"), PAIRS)
def test_both_solvers_give_the_same_values(game, example, params):
    special, general = (
        solve(parse_case(game, params)),
        solve(case_of(EXAMPLES / f"{example}.py", params)),
    )
    assert special
    for key, theirs in special.items():
        ours = general[key]
        assert ours.mean == pytest.approx(theirs.mean, rel=1e-9, abs=1e-12), key
        if isinstance(ours.mean, Fraction) and isinstance(theirs.mean, Fraction):
            assert ours.mean == theirs.mean
        if theirs.variance is not None and ours.variance is not None:
            assert ours.variance == pytest.approx(theirs.variance, rel=1e-8, abs=1e-12), key
        if theirs.law:
            bars = zip_longest(ours.law.chances, theirs.law.chances, fillvalue=0)
            assert max(abs(one - other) for one, other in bars) < 1e-11, key


def test_unequal_stacks_are_one_changed_line(tmp_path):
    text = (EXAMPLES / "family_dreidel.py").read_text()
    (tmp_path / "stacks.py").write_text(text.replace("(coins - ante,) * players", "(0, 2, 1)"))
    general = solve(case_of(tmp_path / "stacks.py", "players=3 coins=1"))
    for key, value in solve(parse_case("dreidel_ruin", "stacks=1+3+2")).items():
        assert general[key].mean == pytest.approx(value.mean, rel=1e-9)


@pytest.mark.parametrize(("game", "example"), SAME_GAMES)
def test_every_rule_of_the_built_in_game_is_tried(game, example):
    tried = {
        name for params in SAME_GAMES[game, example] for name in parse_case(game, params).given
    }
    assert tried | {"stacks"} >= set(
        type(parse_case(game, SAME_GAMES[game, example][0]).params).model_fields
    )


def means(example, params):
    return {
        key: value.mean for key, value in solve(case_of(EXAMPLES / f"{example}.py", params)).items()
    }


def test_the_other_examples_give_what_their_rules_must():
    lots = means("evening_dreidel", "players=2 rounds=2 draw_lots=true refilled_by=spinner")
    assert lots[Key("purse", 1)] == lots[Key("purse", 2)]
    # From a pot of 5 the first spin gives 0, 5 less the next ante, 3 or −1.
    assert means("evening_dreidel", "players=1 rounds=1")[Key("purse", 1)] == 10 + Fraction(6, 4)
    knockout = means("knockout_dreidel", "players=2 coins=2")
    assert knockout[Key("wins", 1)] + knockout[Key("wins", 2)] == pytest.approx(1)
    places, built_in = means("joker_places", ""), solve(parse_case("old_maid", "players=3 pairs=3"))
    holder_wins = built_in[Key("maid_holder_wins")].mean
    assert places[Key("loses_by_place", 1)] == pytest.approx(1 - holder_wins)
    assert sum(places[Key("finishes_as", seat)] for seat in (1, 2, 3)) == pytest.approx(1 + 2 + 3)
