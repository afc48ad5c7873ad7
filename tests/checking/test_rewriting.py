"""The wrong ways of writing right games, on columns that are typed in."""

import pytest

from oddsaudit.checking.rewriting import Rewritten, rewritings
from oddsaudit.model.game import Key
from tests.checking.making import DUEL, Played, case_log, key_of

FOUR, RUIN = "dreidel players=4", "dreidel_ruin players=3 coins=3"


def offered(case, *headers):
    log = case_log(case, **{header: [1] for header in headers})
    return {each.diagnosis.description: each for each in rewritings(log)}


def games(sample):
    return dict(zip(sample.values.tolist(), sample.games.tolist(), strict=True))


def test_counts_may_be_off_by_one_or_hold_each_other():
    found = offered(RUIN, "spins", "first_exit")
    ours = Played(spins={9: 1}, first_exit={4: 1})

    def written(how):
        return [Rewritten(ours, how, 3).column(Key(m)).mean() for m in ("spins", "first_exit")]

    assert {words: (how.diagnosis.name, *written(how)) for words, how in found.items()} == {
        "The count of spins and first_exit is one too many": ("one_too_many", 10, 5),
        "The count of spins and first_exit is one too few": ("one_too_few", 8, 3),
        "The count of spins is one too many": ("one_too_many", 10, 4),
        "The count of spins is one too few": ("one_too_few", 8, 4),
        "The count of first_exit is one too many": ("one_too_many", 9, 5),
        "The count of first_exit is one too few": ("one_too_few", 9, 3),
        "The column of spins holds first_exit": ("holds_first_exit", 4, 4),
        "The column of first_exit holds spins": ("holds_spins", 9, 9),
        "The columns of spins and first_exit are swapped": ("swapped", 4, 9),
    }
    assert all(how.diagnosis.look_for for how in found.values())


def test_a_column_holds_only_a_metric_of_its_own_kind():
    assert list(offered("old_maid pairs=2", "dealer_wins")) == [
        "The column of dealer_wins holds maid_holder_wins"
    ]


def test_the_total_over_seats_is_that_of_the_metric_which_is_held():
    how = offered("old_maid pairs=2", "loses")["The column of loses holds first_out"]
    ours = Played(all_first_out={1: 7}, all_loses={0: 7})
    assert games(Rewritten(ours, how, 2).total("loses")) == {1: 7}


@pytest.mark.parametrize(
    ("words", "name", "seats"),
    [
        ("reversed: the last is written as the first", "seats_reversed", [4, 3, 2, 1]),
        ("reversed after seat 1, as if play went the other way", "seats_reversed", [1, 4, 3, 2]),
        ("shifted: seat 1’s results are written as seat 2’s", "seats_shifted", [4, 1, 2, 3]),
        ("shifted: seat 2’s results are written as seat 1’s", "seats_shifted", [2, 3, 4, 1]),
    ],
)
def test_each_order_of_seats_moves_winners_and_amounts_alike(words, name, seats):
    how = offered(FOUR, "takes_pot", "winnings_1")[
        f"The seats of takes_pot and winnings are {words}"
    ]
    amounts = {f"{kind}winnings_{s}": {s: 1} for s in range(1, 5) for kind in ("", "mean_")}
    ours = Played(takes_pot={0: 9, 1: 1, 2: 2, 3: 3, 4: 4}, spins={1: 5}, **amounts)
    written, keys = Rewritten(ours, how, 4), [key_of(f"winnings_{s}") for s in range(1, 5)]
    assert how.diagnosis.name == name and how.diagnosis.look_for
    assert games(written.column(Key("takes_pot"))) == dict(enumerate([9, *seats]))
    assert [written.column(key).mean() for key in keys] == seats
    assert [written.outline(key).mean() for key in keys] == seats
    assert games(written.column(Key("spins"))) == {1: 5}


def test_one_metric_alone_may_have_its_seats_wrong_and_two_seats_have_one_other_order():
    found = offered(DUEL, "takes_pot", "winnings_1")
    assert [list(how.orders) for how in found.values()] == [
        ["takes_pot", "winnings"],
        ["takes_pot"],
        ["winnings"],
    ]
    alone = Rewritten(Played(winnings_1={7: 1}), list(found.values())[1], 2)
    assert games(alone.column(Key("winnings", 1))) == {7: 1}
    assert alone.column(Key("takes_pot")) is None
