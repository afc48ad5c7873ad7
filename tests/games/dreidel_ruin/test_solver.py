import math

import pytest
from hypothesis import assume, given

from oddsaudit.games.dreidel_ruin.solver import laws, metrics, solve, states, winning
from oddsaudit.games.dreidel_ruin.solver.limits import Budget, check_reach
from oddsaudit.model.game import Key
from oddsaudit.model.registry import parse_case
from oddsaudit.theory.values import EVERYTHING, NEGLIGIBLE_TAIL, OutOfReachError, Wanted
from tests.games.dreidel_ruin import brute_force
from tests.games.dreidel_ruin.random_rules import seeded, small_games

SPINS, FIRST_EXIT, NO_WINNER = Key("spins"), Key("first_exit"), Key("no_winner")
MEANS = Wanted(spread=False, laws=False)
LOADED = "nun=3 gimel=1 hay=5 shin=2"
TINY = [
    f"{size} half={half} {top}"
    for size in (
        "players=2 coins=3",
        "players=3 coins=1",
        "players=2 coins=3 out=at_zero",
        "players=3 coins=2 out=at_zero",
    )
    for half in ("up", "down")
    for top in ("", LOADED)
]
TINY += [
    "stacks=2+4 ante=2 penalty=3",
    "stacks=3+1 ante=0 half=down",
    "stacks=1+2+1 ante_every=round",
    "stacks=3+2+3 ante_every=spin out=at_zero",
    f"stacks=2+3 refill_at=3 penalty=0 {LOADED}",
]
LOPSIDED = [
    "players=4 coins=2 out=at_zero shin=0",
    "players=3 coins=1 nun=0 shin=0",
    "players=2 coins=3 nun=20000",
    "players=2 coins=3 gimel=20000",
    "players=2 coins=3 hay=20000 half=down",
    "players=3 coins=1 shin=1000",
]


def no_winner(solution):
    return solution[NO_WINNER].mean if NO_WINNER in solution else 0


def rules(label):
    return parse_case("dreidel_ruin", label).params


def wins(solution):
    return [value.mean for key, value in solution.items() if key.metric == "wins"]


@pytest.mark.parametrize("label", TINY + LOPSIDED)
def test_means_and_chances_match_a_brute_force_in_fractions(label):
    params = rules(label)
    solution, ends = solve(params, MEANS), brute_force.outcome(params)
    assert solution[SPINS].mean == pytest.approx(ends.pop("spins"), rel=1e-11)
    first_exit = brute_force.outcome(params, until=params.players - 1)["spins"]
    assert solution[FIRST_EXIT].mean == pytest.approx(first_exit, rel=1e-11)
    true_wins = [sum(p for end, p in ends.items() if end.turn == s) for s in range(params.players)]
    assert wins(solution) == pytest.approx(true_wins, abs=1e-11)
    assert no_winner(solution) == pytest.approx(1 - sum(true_wins), abs=1e-11)


@pytest.mark.parametrize("label", TINY)
def test_laws_match_a_brute_force_and_so_do_their_impossible_lengths(label):
    params = rules(label)
    solution = solve(params, EVERYTHING)
    for key, until in ((SPINS, 1), (FIRST_EXIT, params.players - 1)):
        truth = brute_force.length_chances(params, 12, until)
        listed = [*solution[key].law.chances, *[0] * 12][:12]
        assert listed == pytest.approx(truth, rel=1e-12, abs=0)


@seeded
@given(small_games())
def test_chances_add_up_to_one_and_laws_agree_with_the_moments(params):
    solution = solve(params, EVERYTHING)
    without_laws = solve(params, Wanted(laws=False))
    assert math.fsum(wins(solution)) + no_winner(solution) == pytest.approx(1, abs=1e-11)
    for key in (SPINS, FIRST_EXIT):
        value, law = solution[key], solution[key].law
        assert law.tail <= NEGLIGIBLE_TAIL
        assert math.fsum(law.chances) + law.tail == pytest.approx(1, abs=1e-11)
        first, second = (
            math.fsum((spins - value.mean) ** power * p for spins, p in enumerate(law.chances))
            for power in (1, 2)
        )
        assert abs(first) < 1e-10 * value.mean
        assert second == pytest.approx(value.variance, rel=1e-8)
        if value.variance:
            assert without_laws[key].kurtosis == pytest.approx(law.kurtosis(), rel=1e-5)
        assert value.residual < 1e-11 * value.mean


def test_a_game_without_chance_has_exact_answers():
    # Three rounds of shins: two take the coins, and the third puts seats 1 and 2 out.
    solution = solve(rules("players=3 coins=3 nun=0 gimel=0 hay=0"), EVERYTHING)
    assert wins(solution) == [0, 0, 1]
    assert (solution[SPINS].mean, solution[SPINS].variance) == (8, 0)
    assert solution[FIRST_EXIT].law.chances == [0] * 7 + [1]


def test_a_seat_that_cannot_win_has_a_chance_of_exactly_zero():
    assert wins(solve(rules("players=3 coins=1 nun=0 shin=0 hay=2"), MEANS)) == [1, 0, 0]


def test_a_sure_ending_without_a_winner_has_a_chance_of_exactly_one():
    solution = solve(rules("players=3 coins=2 gimel=0 hay=0 penalty=0 ante_every=spin"), MEANS)
    assert (wins(solution), no_winner(solution)) == ([0, 0, 0], 1)


def test_the_only_seat_that_can_win_is_not_sure_to_if_all_can_leave():
    solution = solve(rules("players=2 coins=1 hay=0 shin=0 ante_every=spin"), MEANS)
    assert [*wins(solution), no_winner(solution)] == pytest.approx([0.5, 0, 0.5])


def test_a_chance_below_rounding_is_neither_impossible_nor_certain():
    solution = solve(rules("players=3 coins=4 shin=1e12 nun=1e-20 gimel=0 hay=0"), EVERYTHING)
    assert all(0 < chance < 1 for chance in wins(solution))
    assert solution[SPINS].variance > 0


def test_only_what_is_wanted_is_solved():
    solution = solve(rules("players=3 coins=2"), Wanted(frozenset({"spins"}), False, False))
    assert list(solution) == [SPINS]
    assert (solution[SPINS].variance, solution[SPINS].law) == (None, None)


@pytest.mark.parametrize("label", ["players=4 coins=10", "players=6 coins=3"])
def test_a_familys_game_is_within_reach(label):
    params = rules(label)
    check_reach(params, EVERYTHING)
    assert laws._looks_affordable(states.explore(params).chain, params.typical_spins())


@pytest.mark.parametrize(
    ("label", "reason"),
    [
        ("players=8 coins=10", "states, and"),
        ("players=5 coins=8 ante_every=round", "states, and"),
        ("stacks=500+400+1", "states, and"),
        ("players=20 coins=50", "states, and"),
        ("players=4 coins=15 nun=1000", "steps to solve"),
    ],
)
def test_a_large_game_is_out_of_reach_before_any_work(label, reason, monkeypatch):
    monkeypatch.delattr(metrics, "explore")
    with pytest.raises(OutOfReachError, match=reason):
        solve(rules(label), EVERYTHING)


@pytest.mark.parametrize("metric", ["wins", "spins"])
def test_equations_that_overrun_their_budget_are_stopped(metric, monkeypatch):
    monkeypatch.setattr(metrics, "Budget", lambda: Budget(20_000))
    with pytest.raises(OutOfReachError, match="do not settle"):
        solve(rules("players=3 coins=5"), Wanted(frozenset({metric})))


@pytest.mark.parametrize("label", ["players=4 coins=3", "stacks=2+6+3 ante_every=round"])
def test_rounds_and_sweeps_find_the_same_chances(label, monkeypatch):
    by_rounds = wins(solve(rules(label), MEANS))
    monkeypatch.setattr(winning, "_MOSTLY_SHIN", 0)
    assert wins(solve(rules(label), MEANS)) == pytest.approx(by_rounds, abs=1e-13)


@seeded
@given(small_games())
def test_a_seat_can_win_exactly_if_a_brute_force_finds_a_way(params):
    assume(sum(params.starting_coins) < 10)
    tables = {table for row in brute_force.moves(params).values() for table in row}
    winners = {table.turn for table in tables if len(table.seats_in) == 1}
    explored = states.explore(params)
    assert {seat for seat in range(params.players) if winning.can_win(explored, seat)} == winners


def test_the_law_of_the_first_exit_is_the_same_with_and_without_that_of_the_length():
    params = rules("players=4 coins=3")
    alone = solve(params, Wanted(frozenset({"first_exit"})))[FIRST_EXIT].law
    together = solve(params, EVERYTHING)[FIRST_EXIT].law
    assert [*together.chances, together.tail] == pytest.approx(
        [*alone.chances, alone.tail], rel=1e-12, abs=0
    )


def test_a_long_law_stops_early_with_its_tail(monkeypatch):
    monkeypatch.setattr(laws, "MOST_LEVELS", 1000)
    law = solve(rules("players=2 coins=5"), EVERYTHING)[SPINS].law
    assert NEGLIGIBLE_TAIL < law.tail <= laws.LARGEST_TAIL
    assert math.fsum(law.chances) + law.tail == pytest.approx(1, abs=1e-13)


def test_a_law_that_is_too_long_gives_way_to_a_kurtosis():
    spins = solve(rules("players=2 coins=5 nun=5000"), EVERYTHING)[SPINS]
    assert spins.law is None
    assert spins.kurtosis > 3
