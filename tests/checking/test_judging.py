"""What `oddsaudit.check` finds in logs, frames and functions."""

import random
import runpy
from collections import namedtuple
from itertools import count

import numpy as np
import pandas as pd
import pytest

import oddsaudit
from benchmarks.suite import FOLDER
from oddsaudit.agreement.family import COLUMNS

pytestmark = pytest.mark.xdist_group("check")
DREIDEL = runpy.run_path(str(FOLDER / "dreidel.py"))["games"]
RUIN = runpy.run_path(str(FOLDER / "dreidel_ruin.py"))["games"]
OLD_MAID = runpy.run_path(str(FOLDER / "old_maid.py"))["games"]


@pytest.fixture(scope="module")
def right():
    return pd.DataFrame(DREIDEL("none", 30_000, 1))


def check(source, **more):
    return oddsaudit.check("dreidel", source, players=4, **more)


def named(table):
    return [diagnosis["name"] for diagnosis in table.attrs["diagnoses"]]


def spins(rng, gimel=0.25):
    return {"spins": next(spin for spin in count(1) if rng.random() < gimel)}


def test_the_table_has_the_columns_of_tests_csv_and_the_source(right):
    table = check(right)
    assert list(table) == [*COLUMNS, "source"]
    assert table.attrs["verdict"] == "inconclusive"
    means = table[(table["metric"] == "winnings") & (table["test"] == "z")]
    assert means["estimate"].tolist() == pytest.approx(right.iloc[:, 2:].mean(), rel=1e-5)


def test_the_games_that_it_asks_for_settle_it():
    def geometric(games):
        return pd.DataFrame({"spins": np.random.default_rng(1).geometric(0.25, games)})

    needed = int(check(geometric(5000))["trials_needed"].max())
    assert check(geometric(needed // 8)).attrs["verdict"] == "inconclusive"
    assert check(geometric(needed)).attrs["verdict"] == "agrees"


@pytest.mark.parametrize("style", ["{:.1f}", "{:.2f}", "{:.3g}"])
def test_printing_fewer_digits_is_no_fault(right, style):
    assert check(right.iloc[:, 2:].map(style.format)).attrs["verdict"] != "disagrees"


def test_whole_halves_show_in_the_values_long_before_the_means():
    table = check(pd.DataFrame(DREIDEL("half_pot_floored", 3000, 1)))
    assert set(table.loc[table["verdict"] == "disagrees", "test"]) == {"two_samples"}


@pytest.mark.parametrize(
    ("column", "value", "words"),
    [
        ("winnings_2", 7.25, "money is not conserved"),
        ("takes_pot", 5, "takes_pot is 5, and there is no such seat"),
        ("spins", 0, "spins is 0, which the rules exclude"),
        ("spins", -70_000, "spins is -70000, which the rules exclude"),
    ],
)
def test_one_impossible_game_is_found_with_its_place(right, column, value, words):
    log = right.head(500).copy()
    log.loc[[299, 400], column] = value
    found = check(log).attrs
    assert found["verdict"] == "disagrees"
    assert found["evidence"][0].startswith(f"row 300: {words}")


def test_an_unknown_mistake_gets_no_diagnosis(right):
    table = check(right.head(2000)[["spins"]] * 2)
    assert (table.attrs["verdict"], named(table)) == ("disagrees", [])


def test_money_that_is_written_in_another_way_is_named(right):
    money = right.iloc[:500, 2:]
    assert named(check(money + 9)) == ["purses"]
    assert named(check(money.round())) == ["rounded_to_whole"]


def test_a_real_deck_is_tried_where_only_the_cards_were_stated():
    def play(rng):
        deck = list(range(13)) * 4
        deck.pop()
        rng.shuffle(deck)
        return {
            "pairs_left": sum(deck[seat::2].count(r) % 2 for seat in (0, 1) for r in range(13)) // 2
        }

    assert named(oddsaudit.check("old_maid", play, cards=51, trials=100)) == ["deck=queen"]


def test_a_sorted_log_is_not_blamed_but_the_gap_is_named(right):
    with pytest.warns(UserWarning, match="independence not tested"):
        assert check(right.sort_values("spins")).attrs["verdict"] == "inconclusive"


def test_a_column_that_was_not_read_is_warned_of(right):
    with pytest.warns(UserWarning, match="not read: pot"):
        check(right.head(100).assign(pot=3))


def test_one_game_over_and_over_is_no_sign_of_reseeding():
    log = pd.DataFrame([next(RUIN("none", 1, 1))] * 200)
    assert named(oddsaudit.check("dreidel_ruin", log, players=3, coins=3)) == []


def test_one_diagnosis_must_fit_every_case():
    def log(*mistakes):
        sizes = zip((2, 3), mistakes, strict=True)
        parts = (pd.DataFrame(OLD_MAID(m, 1000, 1, pairs=n)).assign(pairs=n) for n, m in sizes)
        return oddsaudit.check("old_maid", pd.concat(parts))

    assert named(log("maid_pairs", "maid_pairs")) == ["maid_pairs"]
    assert named(log("maid_pairs", "none")) == []


def test_past_the_solvers_reach_our_simulator_stands_in():
    def checked(mistake):
        games = OLD_MAID(mistake, 10**4, 1, players=8, pairs=25)
        results = ({"loser": game["loser"], "turns": game["turns"]} for game in games)
        return oddsaudit.check("old_maid", lambda: next(results), players=8, pairs=25, trials=500)

    right, wrong = checked("none"), checked("draw_from=next")
    assert {"two_shares", "two_means", "two_samples"} <= set(right["test"])
    assert (right.attrs["verdict"], named(wrong)[:1]) == ("inconclusive", ["draw_from=next"])


def test_a_function_gets_the_parameters_that_it_takes_and_a_seeded_generator():
    result = namedtuple("Result", "spins")

    def play(rng, gimel):
        assert isinstance(rng, random.Random)
        return result(**spins(rng, gimel / (gimel + 3)))

    table = check(play, gimel=2, trials=2000)
    assert (table.attrs["verdict"], set(table["source"])) == ("inconclusive", {"play"})
    assert table.equals(check(play, gimel=2, trials=2000))
    assert not table.equals(check(play, gimel=2, trials=2000, seed=2))


@pytest.mark.parametrize(("unlucky", "verdict"), [(1000, "inconclusive"), (10**6, "disagrees")])
def test_a_function_is_blamed_only_if_fresh_games_disagree_too(unlucky, verdict):
    calls = count()
    table = check(lambda rng: spins(rng, 0.35 if next(calls) < unlucky else 0.25), trials=1000)
    assert table.attrs["verdict"] == verdict
    assert set(table["second_trials"].dropna()) == {4000}


def test_what_is_no_source_is_refused():
    with pytest.raises(oddsaudit.InputError, match="not a list"):
        check([1, 2])
    with pytest.raises(oddsaudit.InputError, match=r"'n'.* may take players and rng"):
        check(lambda n: {"spins": n})
    with pytest.raises(oddsaudit.InputError, match="no column is known"):
        check(lambda: None, trials=5)
