"""The sentences on a log that disagrees. Their numbers are worked out beside each."""

from fractions import Fraction

import pytest
from pytest import approx
from scipy import stats

from oddsaudit.checking import departure, testing
from oddsaudit.checking.departure import describe
from oddsaudit.checking.testing import Aspect
from oddsaudit.model.game import Key
from oddsaudit.stats.samples import Sample
from oddsaudit.theory.values import Law, Value
from tests.checking.making import DUEL, examined, key_of, shuffled, stand_in

Z = stats.norm.isf(0.0005)  # 3.29
MAID, RUIN = "old_maid pairs=2", "dreidel_ruin players=2 coins=3"
HALF = Value(Fraction(1, 2))


SHARED_ALPHA = departure._alpha


@pytest.fixture(autouse=True)
def _each_statement_has_an_error_rate_of_a_thousandth(monkeypatch):
    monkeypatch.setattr(departure, "_alpha", lambda exam: exam.log and 1e-3)


def log_of(case, solution, **columns):
    exact = {key_of(header): value for header, value in solution.items()}
    return examined(case, exact, **{header: shuffled(each) for header, each in columns.items()})


def rejected(log, p=0.0, **aspects):
    return {
        testing.Test(log.log.case, key_of(header), Aspect(aspect)): {"p": p, "estimate": -0.314}
        for header, aspect in aspects.items()
    }


def described(log, **aspects):
    return describe([log], rejected(log, **aspects))


def reach_of(hits, games, alpha=1e-3):
    low, high = stats.binomtest(hits, games).proportion_ci(1 - alpha)
    return max(hits / games - low, high - hits / games)


def test_a_length_is_told_in_percent_and_the_rest_is_bounded():
    exact = {"spins": Value(40, 100), "wins_1": HALF, "wins_2": HALF, "first_exit": Value(5, 1)}
    games = {"wins": {1: 5100, 2: 4900}, "first_exit": {3: 5000, 7: 5000}}
    log = log_of(RUIN, exact, spins={48: 5000, 52: 5000}, **games)
    # 3.29 × 10/100 is 0.823% of 40. A chance of 51% has the reach 1.65 points; 3.29 × 2/100.
    assert described(log, spins="mean") == (
        "The games are 25.00% too long, give or take 0.83: 50.00 spins on average, not 40.00. "
        "Each seat’s chance of “wins” is within 2.7 points; "
        "the mean of “first_exit” is within 0.066."
    )


@pytest.mark.parametrize(
    ("header", "sentence"),
    [
        # 3.29 × 1/10 is 0.329, or 8.23% of 4.
        (
            "turns",
            "The games are 25.0% too short, give or take 8.3: 3.00 turns on average, not 4.00.",
        ),
        (
            "maid_picks",
            "The mean of “maid_picks” is 1.00 too low, give or take 0.33: 3.00, not 4.00.",
        ),
    ],
)
def test_only_a_length_is_short(header, sentence):
    log = log_of(MAID, {header: Value(4)}, **{header: {2: 50, 4: 50}})
    assert described(log, **{header: "mean"}) == sentence


def test_a_length_that_must_be_zero_has_no_percent():
    log = log_of(MAID, {"turns": Value(0, 0)}, turns={2: 100})
    assert described(log, turns="mean") == (
        "The mean of “turns” is 2.0 too high, give or take 0.0: 2.0, not 0.0."
    )


def test_the_clearest_seat_leads_and_other_faults_are_listed():
    thirds = {f"loses_{seat}": Value(Fraction(1, 3)) for seat in (1, 2, 3)}
    exact = thirds | {"dealer_wins": HALF, "maid_holder_wins": HALF, "turns": Value(2, 1)}
    flags = {"dealer_wins": {0: 440, 1: 560}, "maid_holder_wins": {0: 480, 1: 520}}
    log = log_of(
        f"{MAID} players=3", exact, loses={1: 400, 2: 200, 3: 400}, turns={2: 1000}, **flags
    )
    assert (reach_of(200, 1000), reach_of(520, 1000)) == approx((0.0443, 0.0524), abs=2e-4)
    assert described(log, loses_1="mean", dealer_wins="mean", turns="shape") == (
        "The chance of “loses” for seat 2 is 13.3 points too low, give or take 4.5: 20.0%, not "
        "33.3%. “dealer_wins” and “turns” are off too; the chance of “maid_holder_wins” is within "
        "7.3 points."
    )


def test_all_statements_on_a_case_share_the_error_rate(monkeypatch):
    monkeypatch.setattr(departure, "_alpha", SHARED_ALPHA)
    log = log_of(MAID, {"turns": Value(4)}, turns={2: 50, 4: 50})
    # Mean, shape, neighbours and repeats give eight statements; 3.84 × 1/10 is 9.59% of 4.
    assert stats.norm.isf(1e-3 / 8 / 2) == approx(3.836, abs=1e-3)
    assert "25.0% too short, give or take 9.6:" in described(log, turns="mean")


@pytest.mark.parametrize(("p", "end"), [(9e-4, "is off too."), (1e-3, "is within 0.33.")])
def test_a_second_fault_that_is_less_sure_than_the_rest_gets_a_bound(p, end):
    exact = {"turns": Value(4), "pairs_left": Value(2, 1)}
    log = log_of(MAID, exact, turns={3: 100}, pairs_left={2: 100})
    faults = rejected(log, turns="mean") | rejected(log, p, pairs_left="mean")
    assert describe([log], faults).endswith(f"“pairs_left” {end}")


def test_a_rejected_chance_leads_even_if_its_interval_reaches_the_right_one():
    log = log_of(MAID, {"dealer_wins": HALF}, dealer_wins={0: 455, 1: 545})
    assert described(log, dealer_wins="mean") == (
        "The chance of “dealer_wins” is 4.5 points too high, give or take 5.3: 54.5%, not 50.0%."
    )


def test_a_shape_is_told_by_its_clearest_level_if_the_mean_is_right():
    law = Law([0.125, 0.1875, 0.3125, 0.3125], 0.0625)
    log = log_of(MAID, {"turns": Value(2, 1.25, law=law)}, turns={1: 350, 2: 300, 3: 350})
    assert reach_of(0, 1000, 1e-3 / 5) == approx(0.00917, abs=1e-5)  # five levels share the 0.1%
    assert described(log, turns="shape") == (
        "The chance of “turns” being at most 0 is 12.50 points too low, give or take 0.92: 0.00%, "
        "not 12.50%. The mean of “turns” is within 0.12."
    )


@pytest.mark.parametrize(("threes", "start"), [(600, "The chance of"), (610, "The games are")])
def test_a_mean_that_is_barely_off_yields_to_a_clearer_shape(threes, start):
    # The mean is 0.20 or 0.22 too high, and twice its reach is 0.213.
    right = Value(2, 1, law=Law([0.125, 0, 0.75, 0, 0.125]))
    log = log_of(MAID, {"turns": right}, turns={1: 1000 - threes, 3: threes})
    assert described(log, turns="shape").startswith(start)


def test_without_exact_values_our_own_error_is_added(monkeypatch):
    stand_in(monkeypatch, takes_pot={1: 300, 2: 100}, winnings_1={-1: 200, 5: 200})
    log = log_of(DUEL, {}, takes_pot={1: 60, 2: 40}, winnings_1={0.5: 50, 1.5: 50}, spins={1: 100})
    ours = Z * (0.75 * 0.25 / 400) ** 0.5
    chance = approx((reach_of(60, 100) ** 2 + ours**2) ** 0.5)
    assert list(departure._gaps(log)) == [
        (Key("takes_pot", 1), True, 0.6, 0.75, chance, None),
        (Key("takes_pot", 2), True, 0.4, 0.25, chance, None),
        (Key("winnings", 1), False, 1, 2, approx(Z * (9 / 100 + 9 / 400) ** 0.5 + 0.1), None),
    ]


@pytest.mark.parametrize("hits", [10, 190])
def test_the_reach_of_a_skewed_mean_is_the_longer_arm_of_wilsons_interval(hits):
    low, high = stats.binomtest(hits, 200).proportion_ci(0.999, method="wilson")
    reach = departure._reach_of_mean(Sample.of([0, 3], [200 - hits, hits]), 0, 1, 1e-3) / 3
    # Wilson's variance bends where ours goes straight on, so ours is a little longer.
    assert 1 < reach / max(hits / 200 - low, high - hits / 200) < 1.05


def test_a_column_that_nothing_is_known_of_has_no_gap(monkeypatch):
    stand_in(monkeypatch)
    log = log_of(DUEL, {}, takes_pot={1: 9}, spins={1: 9})
    assert [*departure._gaps(log), *departure._gaps_in_shape(log, Key("spins"))] == []


def test_amounts_near_a_level_widen_its_reach(monkeypatch):
    stand_in(monkeypatch, winnings_1={-1.504: 100, -1.5: 300, -1.496: 50, 2.5: 550})
    log = log_of(DUEL, {}, winnings_1={-1.5: 900, 2.51: 100})
    low, high = departure._gaps_in_shape(log, Key("winnings", 1))
    ours = stats.norm.isf(0.00025) * (0.4 * 0.6 / 1000) ** 0.5
    reach = (reach_of(900, 1000, 5e-4) ** 2 + ours**2) ** 0.5 + 0.15
    assert (low[2:], high.level) == (approx((0.9, 0.4, reach, -1.5)), 2.5)
    assert high.reach == approx(reach_of(900, 1000, 5e-4))  # nothing lies near 2.5
    assert departure._how_far(low, log) == (
        "the chance of “winnings” for seat 1 being at most −1.5 is 50 points too high, "
        "give or take 22: 90%, not 40%"
    )


def test_at_most_a_hundred_levels_are_tried(monkeypatch):
    stand_in(monkeypatch, spins={0: 1})
    log = log_of(DUEL, {}, spins=dict.fromkeys(range(101), 1))
    levels = [gap.level for gap in departure._gaps_in_shape(log, Key("spins"))]
    assert levels == list(range(0, 101, 2))


@pytest.mark.parametrize("aspects", [{"takes_pot": "possible"}, {"takes_pot_1": "mean"}])
def test_impossible_games_are_told_if_nothing_else_is_clear(aspects):
    exact = {"takes_pot_1": HALF, "takes_pot_2": HALF, "spins": Value(2, 1)}
    log = log_of(DUEL, exact, takes_pot={0: 3, 1: 497, 2: 500}, spins={2: 1000})
    assert described(log, **aspects) == (
        "The rules exclude at least 3 of 1,000 games. Each seat’s chance of “takes_pot” is within "
        "5.6 points; the mean of “spins” is within 0.11."
    )


def test_a_clear_gap_is_told_before_impossible_games():
    log = log_of(DUEL, {"spins": Value(4, 1)}, spins={-1: 1, 2: 99})
    assert described(log, spins="possible").startswith("The games are 51% too short")


def test_a_gap_just_past_its_reach_is_clear_enough_to_be_told():
    log = log_of(DUEL, {"spins": Value(2.7, 1)}, spins={-1: 1, 2: 99})  # 0.73, with a reach of 0.53
    assert described(log, spins="possible").startswith("The games are 27% too short")


def test_a_fault_that_the_second_look_lacks_is_not_made_up():
    log = log_of(DUEL, {"winnings_1": Value(1, 1)}, winnings_1={1: 100})
    assert described(log, spins="mean") == (
        "What disagreed at the first look could not be tested again. "
        "The mean of “winnings” for seat 1 is within 0.33."
    )


def test_of_several_cases_the_one_with_most_faults_is_told():
    exact = {"turns": Value(4, 1), "pairs_left": Value(4, 1)}
    games = {"turns": {2: 100}, "pairs_left": {3: 100}}
    logs = [log_of(f"old_maid pairs={pairs}", exact, **games) for pairs in (2, 3, 4)]
    faults = rejected(logs[0], turns="mean") | rejected(logs[1], turns="mean", pairs_left="mean")
    assert describe(logs[:2], faults) == (
        "With 3 pairs, the games are 50.0% too short, give or take 8.3: 2.00 turns on average, "
        "not 4.00. “pairs_left” is off too; 1 other case is off too."
    )
    faults |= rejected(logs[2], turns="mean")
    assert describe(logs, faults).endswith("; 2 other cases are off too.")


def test_games_that_are_not_independent_get_no_bounds():
    log = log_of(DUEL, {}, spins={1: 9})
    sentence = "The games are not independent: {}. So the other tests cannot be relied on.".format
    links = rejected(log, 1e-3, spins="neighbours") | rejected(log, 1e-4, winnings_2="neighbours")
    assert describe([log], links) == sentence(
        "“winnings” for seat 2 depends on the game before (correlation −0.31, not 0)"
    )
    assert describe([log], links | rejected(log, games="repeats")) == sentence(
        "whole runs of them come twice"
    )


def test_a_faint_link_beside_a_plain_fault_is_not_told():
    log = log_of(
        MAID, {"turns": Value(4), "pairs_left": Value(2, 1)}, turns={3: 100}, pairs_left={2: 100}
    )
    faults = rejected(log, turns="mean") | rejected(log, 1e-4, pairs_left="neighbours")
    assert describe([log], faults).endswith("not 4.0. The mean of “pairs_left” is within 0.33.")


def test_the_bound_for_all_seats_is_that_of_the_seat_which_may_be_furthest():
    sure, unsure = (Key("winnings", 1), False, 3, 1, 0.5), (Key("winnings", 2), False, 1, 1, 4)
    assert departure._how_near([departure.Gap(*sure), departure.Gap(*unsure)]) == (
        "each seat’s mean of “winnings” is within 4.0"
    )
