"""Which suspects fit a log, in a world where each suspect's games are typed in."""

import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from oddsaudit.agreement.bugs import Bug
from oddsaudit.base.errors import InputError
from oddsaudit.checking import diagnosis, fit, suspects, testing
from oddsaudit.checking.diagnosis import diagnose
from oddsaudit.checking.estimating import FittedParameters
from oddsaudit.checking.result import Diagnosis
from oddsaudit.checking.rewriting import rewritings
from oddsaudit.checking.suspects import Suspect
from oddsaudit.checking.testing import Aspect
from oddsaudit.model.game import Key
from oddsaudit.model.registry import game_names
from tests.checking.making import DUEL, Played, examined, shuffled, stand_in

MAID = "old_maid pairs=2"


def bug(name, **more):
    return Bug(0, name, "", f"It is {name}", name, **{"look_for": f"Seek {name}"} | more)


def flags(yes, games=1000):
    return {0: games - yes, 1: yes}


def dealer(yes, games=1000):
    return Played(dealer_wins=flags(yes, games))


def log_of(yes, case=MAID, games=1000):
    return examined(case, {}, dealer_wins=shuffled(flags(yes, games)))


@pytest.fixture
def world(monkeypatch):
    """Takes the bugs, and games by a bug's simulator or a case's label; "" is for all others."""
    stand_in(monkeypatch)
    monkeypatch.setattr(diagnosis, "rewritings", lambda log: ())
    monkeypatch.setattr(diagnosis, "explanations", lambda logs: ())
    asked = []

    def make(games, *bugs):
        def reference(case, count, bug):
            asked.append((bug.simulator if bug else case.label, count))
            return games.get(asked[-1][0], games[""])

        monkeypatch.setattr(suspects, "reference", reference)
        monkeypatch.setattr(suspects, "bugs_of", dict.fromkeys(game_names(), bugs).__getitem__)
        return asked

    return make


@pytest.fixture
def any_support(monkeypatch):
    """Leaves the fit alone to decide."""
    monkeypatch.setattr(fit, "_support", lambda *_: math.inf)


def named(*cases, **more):
    return [each.name for each in diagnosed(*cases, **more)]


def diagnosed(*cases, failing=0, **p_by_aspect):
    log = cases[failing].log
    rejected = {
        testing.Test(log.case, next(iter(log.columns)), Aspect(aspect)): {"p": p}
        for aspect, p in (p_by_aspect or {"mean": 0}).items()
    }
    return diagnose(cases, rejected)


def test_a_diagnosis_says_what_to_look_for():
    assert Suspect(bug("cap")).diagnosis == ("cap", "It is cap", "Seek cap")
    assert Suspect(changes={"first": 2}).diagnosis == (
        "first=2",
        "Other rules: first=2",
        "The code for these rules. If they are meant, check again with first=2.",
    )


@pytest.mark.parametrize(
    ("rejected", "names"),
    [
        ({"repeats": 0, "neighbours": 0, "mean": 0}, ["reseeded"]),
        ({"neighbours": 1e-3}, ["state_carried"]),
        ({"neighbours": 0, "mean": 0}, ["state_carried"]),
        ({"neighbours": 1e-6, "mean": 0}, ["fits"]),
        ({"mean": 0}, ["fits"]),
    ],
)
def test_a_fault_in_the_order_of_games_comes_first_unless_it_is_faint(world, rejected, names):
    world({"": dealer(500), "fits": dealer(700)}, bug("fits"))
    assert named(log_of(700), **rejected) == names


def test_a_fit_is_the_least_p_value_times_the_tests(world):
    world({"": dealer(500)})
    p = stats.chi2_contingency([[560, 440], [500, 500]], correction=False).pvalue
    logs = [log_of(500), log_of(560, "old_maid pairs=3"), log_of(520, "old_maid pairs=4")]
    assert fit._fit(Suspect(), logs, 0) == approx(3 * 3 * p)
    assert fit._fit(Suspect(), logs[:1], 0) == 1


@pytest.mark.parametrize(
    ("right", "suspect", "fits"),
    [
        (500, 625, True),  # its fit is 0.0012
        (500, 624, False),  # 0.00099
        (640, 671, True),  # 0.49 is 37 times the fit of the right rules, 0.013
        (640, 667, False),  # 0.34 is not 30 times that
        (660, 672, True),  # 0.53 is enough, however well the right rules fit
        (660, 671, False),
    ],
)
@pytest.mark.usefixtures("any_support")
def test_a_suspect_must_fit_and_do_far_better_than_the_right_rules(world, right, suspect, fits):
    world({"": dealer(right), "it": dealer(suspect)}, bug("it"))
    assert ("it" in named(log_of(700))) == fits


def test_every_column_counts_among_the_tests_of_a_fit(world):
    world({"": Played(dealer_wins=flags(500), maid_holder_wins=flags(500))})
    log = examined(
        MAID, {}, dealer_wins=shuffled(flags(560)), maid_holder_wins=shuffled(flags(500))
    )
    p = stats.chi2_contingency([[560, 440], [500, 500]], correction=False).pvalue
    assert fit._fit(Suspect(), [log], 0) == approx(2 * 3 * p)


@pytest.mark.usefixtures("any_support")
def test_the_right_rules_are_judged_by_their_worst_case(world):
    world({"": dealer(500), "pairs=2": dealer(660), "it": dealer(650)}, bug("it"))
    assert named(log_of(700), log_of(700, "old_maid pairs=3")) == ["it"]


def test_the_five_likeliest_are_named_and_other_rules_pay_for_each_departure(world):
    # In log-likelihood 680 costs 0.93, 675 costs 1.44, 670 costs 2.07 and 660 costs 3.63.
    games = {str(yes): dealer(yes) for yes in (660, 680, 670, 700, 675)}
    world({"": dealer(500), "pairs=2 first=2": dealer(700), **games}, *map(bug, games))
    assert named(log_of(700)) == ["700", "680", "675", "first=2", "670"]


def test_the_likelihood_adds_up_over_cases_and_columns(world):
    world({"": Played(dealer_wins=flags(500), turns={1: 500, 2: 500})})
    logs = [log_of(700), examined("old_maid pairs=3", {}, turns=shuffled({1: 60, 2: 40}))]
    assert fit.log_likelihood(Suspect(), logs) == approx(1100 * np.log(0.5))


def test_other_rules_depart_in_two_things_at_most(world):
    world({})
    log = examined("dreidel_ruin players=2 coins=3", {}, spins=[1])
    assert {len(each.changes) for each in suspects.suspects_for([log])} == {1, 2}


def test_a_change_that_makes_another_game_is_no_cause(world):
    world({"": dealer(500), "pairs=2 holder=1": dealer(700)})
    assert named(log_of(700)) == []


def test_rules_are_judged_in_the_cases_that_can_be_played_so(world):
    world({"": dealer(500), "players=3 pairs=2 first=3": dealer(700)})
    logs = log_of(0), log_of(700, "old_maid players=3 pairs=2")
    (found,) = diagnosed(*logs)
    assert found[:2] == ("first=3", "Other rules: first=3, in the cases that can be played so")
    assert [each.description for each in diagnosed(logs[1])] == ["Other rules: first=3"]
    assert diagnosed(logs[0], log_of(500, "old_maid players=3 pairs=2")) == []


def test_rules_under_which_a_file_fails_do_not_fit(world, monkeypatch):
    def refuse(*_):
        raise InputError("a negative weight")

    monkeypatch.setattr(suspects, "reference", refuse)
    assert named(log_of(700)) == []


def test_a_far_less_likely_suspect_is_not_named(world, any_support):
    # In log-likelihood 654 costs 4.79, and 652 costs 5.21.
    games = {str(yes): dealer(yes) for yes in (652, 654, 700)}
    world({"": dealer(500), **games}, *map(bug, games))
    assert named(log_of(700)) == ["700", "654"]


def chi_square(*table):
    return stats.chi2_contingency(table, correction=False).statistic


def test_support_is_the_gain_on_a_rival_that_knows_only_how_far_the_log_departs(world):
    world({"": dealer(500), "it": dealer(680)})
    right, left = (chi_square([700, 300], [yes, 1000 - yes]) for yes in (500, 680))
    gain = (1 + math.log(right) - left) / 2
    assert fit._support(Suspect(bug("it")), [log_of(700)] * 2) == approx(2 * gain)


@pytest.mark.parametrize(
    ("who", "yes", "names"),
    [
        ("it", 652, ["it"]),  # a support of 0.08
        ("it", 651, []),  # −0.03, though it fits
        ("pairs=2 first=2", 652, ["first=2"]),
        ("pairs=2 first=2", 651, []),
        ("pairs=2 draw_from=next first=2", 676, ["draw_from=next first=2"]),  # 2.04
        ("pairs=2 draw_from=next first=2", 675, []),  # 1.98
    ],
)
def test_a_suspect_is_named_only_if_its_support_passes_its_cost(world, who, yes, names):
    world({"": dealer(500), who: dealer(yes)}, bug("it"))
    assert named(log_of(700)) == names


def test_impossible_games_support_a_suspect_that_has_as_many(world):
    right, cut = {1: 500, 2: 500}, {0: 12, 1: 488, 2: 500}
    world({"": Played(takes_pot=right), "it": Played(takes_pot=cut)})
    log = examined(DUEL, {}, takes_pot=shuffled(cut))
    gain = (1 + math.log(chi_square([12, 988], [0, 1000]))) / 2
    assert fit._support(Suspect(bug("it")), [log]) == approx(gain)


def test_an_amount_of_which_only_sums_are_kept_is_judged_by_its_mean(world):
    right, near = {0: 500, 2: 500}, {0.6: 500, 2.6: 500}
    world({"": Played(mean_winnings_1=right), "it": Played(mean_winnings_1=near)})
    log = examined(DUEL, {}, winnings_1=shuffled({0.51: 500, 2.51: 500}))
    # Rounding to two decimals explains 0.01 of each gap.
    far, close = ((gap - 0.01) ** 2 * 500 / (1 + gap**2 / 4) for gap in (0.51, 0.09))
    assert fit._fit(Suspect(bug("it")), [log], 0) == approx(2 * stats.chi2.sf(close, 1))
    assert fit._support(Suspect(bug("it")), [log]) == approx((1 + math.log(far) - close) / 2)


def test_a_constant_amount_fits_the_same_constant(world):
    world({"": Played(mean_winnings_1={2: 1000})})
    assert fit._fit(Suspect(), [examined(DUEL, {}, winnings_1=[2] * 9)], 0) == 1


@pytest.mark.parametrize(
    ("right", "logged", "names"),
    [
        ((600, 300, 100), (100, 600, 300), ["seats_shifted"]),
        ((600, 300, 100), (100, 300, 600), ["seats_reversed"]),
        ((450, 450, 100), (100, 450, 450), ["seats_reordered"]),  # both fit
    ],
)
def test_an_order_of_the_seats_is_named_only_if_no_other_fits(
    world, monkeypatch, right, logged, names
):
    world({"": Played(takes_pot=dict(enumerate(right, 1)))})
    monkeypatch.setattr(diagnosis, "rewritings", rewritings)
    log = examined("dreidel players=3", {}, takes_pot=shuffled(dict(enumerate(logged, 1))))
    assert named(log) == names


def test_a_known_mistake_comes_before_the_rewriting_that_it_amounts_to(world, monkeypatch):
    right, short = {1: 500, 2: 500}, {0: 500, 1: 500}
    near = {0: 540, 1: 460}  # 3.2 behind in log-likelihood
    world({"": Played(spins=right), "it": Played(spins=near)}, bug("it"))
    monkeypatch.setattr(diagnosis, "rewritings", rewritings)
    assert named(examined(DUEL, {}, spins=shuffled(short))) == ["it", "one_too_few"]


@pytest.mark.parametrize(
    ("supports", "names"),
    [
        ((3.1, 3.1, 9.1), ["ante", "penalty"]),  # the simplest
        ((2.9, 2.9, 9.1), ["top"]),
        ((2.9, 2.9, 8.9), []),
    ],
)
def test_each_fitted_value_must_pay_its_cost(world, monkeypatch, supports, names):
    fits = {"ante": ["ante"], "penalty": ["penalty"], "top": ["gimel", "hay", "shin"]}
    offered = [
        (
            FittedParameters(each, np.full(len(each), 2.0), np.eye(len(each))),
            Diagnosis(name, "", ""),
        )
        for name, each in fits.items()
    ]
    support = dict(zip(("ante", "penalty", "gimel"), supports, strict=True))
    world({"": Played(spins={1: 9})})
    monkeypatch.setattr(diagnosis, "explanations", lambda logs: offered * (logs[0].games == 9))
    monkeypatch.setattr(diagnosis, "suspects_for", lambda _: ())
    monkeypatch.setattr(fit, "_support", lambda who, _: support[min(who.changes)])
    assert named(examined(DUEL, {}, spins=[1] * 9)) == names


def test_what_adds_nothing_to_a_fitting_suspect_is_not_named(world):
    same = bug("same", same_as=lambda params: {"first": params.players})
    twice = bug("twice", other_forms=("twice again",))
    world({"": dealer(700), "pairs=2": dealer(500)}, same, twice)
    assert named(log_of(700)) == ["same", "twice", "draw_from=next"]


def test_a_suspect_may_fit_in_another_form_than_its_first(world):
    world({"": dealer(500), "other": dealer(700)}, bug("it", other_forms=("other",)))
    assert named(log_of(700)) == ["it"]


def test_a_bug_is_a_suspect_only_if_it_applies_and_says_what_to_look_for(world):
    bugs = [
        bug("silent", look_for=""),
        bug("three", applies_to=lambda params: params.pairs == 3),
        bug("four", applies_to=lambda params: params.pairs == 4),
    ]
    world({"": dealer(500)} | {each.name: dealer(700) for each in bugs}, *bugs)
    assert named(log_of(700), log_of(700, "old_maid pairs=3")) == ["three"]


def test_a_game_may_offer_other_rules_of_its_own(world):
    world({"": dealer(500), "deck=queen": dealer(700)})
    assert named(log_of(700, "old_maid pairs=25")) == ["deck=queen"]


def test_other_rules_come_from_those_that_the_game_leaves_open(world):
    case = "players=2 coins=3 ante=1 out=cannot_pay penalty=1 refill_at=0 ante_every=never"
    world({})
    log = examined(f"dreidel_ruin {case}", {}, spins=[1])
    assert [each.changes for each in suspects.suspects_for([log])] == [{"half": "down"}]


def test_rules_that_lack_a_column_or_cannot_be_played_do_not_fit(world):
    world({"": Played()})
    assert fit._fit(Suspect(), [log_of(700)], 0) == 0
    assert fit._fit(Suspect(changes={"first": 3}), [log_of(700)], 0) == 0


@pytest.mark.parametrize(("nanoseconds", "few", "all"), [(1, 2048, 65_536), (1e6, 100, 1024)])
@pytest.mark.usefixtures("any_support")
def test_few_games_screen_each_suspect(world, monkeypatch, nanoseconds, few, all):
    log = log_of(700)
    monkeypatch.setattr(type(log.log.case.params), "nanoseconds", lambda _: nanoseconds)
    games = {"": dealer(500), "near": dealer(600), "fits": dealer(700)}
    asked = world(games, bug("far"), bug("near"), bug("fits"))
    assert named(log) == ["fits"]
    assert [[n for who, n in asked if who == name] for name in ("far", "near", "fits")] == [
        [few],
        [few, all],
        [few, all, all],
    ]


def test_a_suspect_that_fails_one_case_is_not_played_for_the_next(world):
    asked = world({"": dealer(500)}, bug("far"))
    assert named(log_of(500), log_of(700, "old_maid pairs=3"), failing=1) == []
    assert [who for who, _ in asked].count("far") == 1


@pytest.mark.parametrize(
    ("columns", "caps"),
    [
        ({"spins": [3, 17, 5], "takes_pot": [1, 99, 1]}, [17]),
        ({"spins": [0, -3]}, [1]),
        ({"spins": [10**9]}, [10**7]),
        ({"takes_pot": [1]}, [10, 15, 20, 25, 30, 40, 50, 100, 200, 500, 1000]),
    ],
)
def test_a_cap_is_tried_at_the_longest_game_or_else_at_round_numbers(world, columns, caps):
    world({}, replace(bug("cap"), with_cap=lambda cap: cap))
    assert [each.bug for each in suspects.suspects_for([examined(DUEL, {}, **columns)])] == caps


@pytest.mark.parametrize(
    ("seen", "expected", "final", "screening"),
    [
        (1, 0, 0, 1),  # few games may lack a rare fault, but many must show it
        (0, 0, 1, 1),
        (9, 1, *[3 * 2 * stats.hypergeom.sf(8, 3000, 10, 1000)] * 2),
    ],
)
def test_a_suspect_must_give_the_same_impossible_games(world, seen, expected, final, screening):
    world({"": Played(takes_pot={0: expected, 1: 1000, 2: 1000 - expected})})
    log = examined(DUEL, {}, takes_pot=shuffled({0: seen, 1: 500, 2: 500 - seen}))
    assert fit._fit(Suspect(), [log], 0) == approx(final)
    assert fit._fit(Suspect(), [log], 0, is_screening=True) == approx(screening)


@pytest.mark.parametrize(("total", "p"), [(2, 0), (3, 1)])
def test_a_suspect_must_give_the_same_wrong_total(world, total, p):
    world({"": Played(winnings_1={1: 9}, winnings_2={2: 9}, all_winnings={total: 9})})
    log = examined(DUEL, {}, winnings_1=[1] * 9, winnings_2=[2] * 9)
    assert fit._fit(Suspect(), [log], 0) == p


def test_rounded_amounts_fit_a_suspect_that_does_not_round(world):
    world({"": Played(winnings_1={0.25: 500, 1.75: 500})})
    log = examined(DUEL, {}, winnings_1=shuffled({0.3: 500, 1.8: 500}))
    assert fit._fit(Suspect(), [log], 0) == 1


@pytest.mark.parametrize(
    ("ours", "steps", "is_named"),
    [
        ({1: 500, 3: 500}, shuffled({1: 50, 3: 50}), True),
        ({1: 500, 3: 500}, shuffled({1: 95, 3: 5}), False),  # it grows, but by other steps
        ({1: 500, 3: 500}, [1, 1, 1], False),  # one game can be as long
        ({1: 500, 3: 500}, [1, 3], True),
        ({1: 999, 9: 1}, [1] * 8, False),
        ({0: 500, 2: 500}, [0] * 7 + [2] * 2, False),  # 4 is under half of the 9 to expect
        ({0: 500, 2: 500}, [0] * 5 + [2] * 2, True),
        ({0: 50}, [0] * 99 + [1], False),
        ({2: 10**6}, [2] * 10, True),
        ({2: 10**6}, [3] + [2] * 9, False),  # the first game is a step too
        ({20: 1000}, [21] * 100, False),  # counts are not rounded
        ({0: 500, 1: 500}, [1, 1], True),
    ],
)
def test_running_totals_outgrow_one_game_by_steps_that_are_right(
    world, monkeypatch, ours, steps, is_named
):
    world({"": Played()})
    stand_in(monkeypatch, spins=ours)
    found = named(examined(DUEL, {}, spins=np.cumsum(steps)), neighbours=0)
    assert found == ["running_totals" if is_named else "state_carried"]


@pytest.mark.parametrize(("off", "is_named"), [(0.19, True), (0.21, False)])
def test_a_step_between_two_rounded_totals_may_be_off_by_both(world, monkeypatch, off, is_named):
    stand_in(monkeypatch, winnings_1={0.5 + off: 1000})
    log = examined(DUEL, {}, winnings_1=np.arange(1, 101) / 2)
    assert (named(log, neighbours=0) == ["running_totals"]) == is_named


def test_the_case_that_disagrees_is_the_one_searched_for_running_totals(world, monkeypatch):
    stand_in(monkeypatch, spins={2: 1000})
    logs = (
        examined(DUEL, {}, spins=[2] * 9),
        examined("dreidel players=3", {}, spins=range(2, 20, 2)),
    )
    assert named(*logs, failing=1, neighbours=0) == ["running_totals"]


@pytest.mark.parametrize(
    ("first", "second", "names"),
    [
        ((9.3, 10.6), (10.7, 9.4), ["purses"]),  # 9 more for each
        ((9.45, 10.75), (10.55, 9.25), []),  # each is off by 0.15, fifteen last digits
        ((9.4, 10.7), (10.6, 9.3), ["purses"]),  # by one last digit
        ((9.6, 10.9), (10.4, 9.1), []),
        ((9.2, 10.7), (10.6, 9.4), ["purses"]),  # totals 0.3 apart
        ((9.1, 10.7), (10.6, 9.5), []),  # 0.5 apart
        ((0.5, 1.8), (1.8, 0.5), []),  # 0.3 too much is no more than rounding gives
        ((0.6, 1.9), (1.9, 0.6), ["purses"]),
        ((0, 2), (1, 0), ["rounded_to_whole"]),
        ((0, 1), (2, 1), []),  # the total is right
        ((1, 2), (1, 2), []),  # 4 is more than rounding gives
        ((0, 3), (1, 0), []),  # 3 is no rounding of 1.6
        ((0, 2), (1, 0.5), []),
    ],
)
def test_money_that_is_right_but_for_the_way_it_is_written(
    world, monkeypatch, first, second, names
):
    world({"": Played()})
    stand_in(monkeypatch, winnings_1={0.3: 500, 1.6: 500}, winnings_2={1.7: 500, 0.4: 500})
    games = shuffled({0: 100, 1: 100})
    log = examined(DUEL, {}, winnings_1=np.take(first, games), winnings_2=np.take(second, games))
    assert named(log) == names


@pytest.mark.parametrize(("off", "names"), [(0.19, ["purses"]), (0.21, [])])
def test_a_purse_may_be_off_by_two_last_digits(world, monkeypatch, off, names):
    world({"": Played()})
    stand_in(monkeypatch, winnings_1={0.5 + off: 1000}, winnings_2={1.5 - off: 1000})
    assert named(examined(DUEL, {}, winnings_1=[9.5] * 200, winnings_2=[10.5] * 200)) == names


@pytest.mark.parametrize(("yes", "are_right"), [(578, True), (585, False)])
def test_amounts_are_right_unless_a_test_rejects_them_at_its_share(monkeypatch, yes, are_right):
    # The z test gives 0.00047 and 0.00014, and each of four tests has the level 0.00025.
    stand_in(monkeypatch, winnings_1=flags(500), winnings_2=flags(500))
    log = examined(DUEL, {}, winnings_1=shuffled(flags(yes)), winnings_2=shuffled(flags(500)))
    columns = {key: each.sample for key, each in log.log.columns.items()}
    assert diagnosis._are_right(log, columns, 0, 0) == are_right


@pytest.mark.parametrize("runs", [1, 2, 9])
def test_a_constant_or_nearly_constant_column_is_no_sign_of_reseeding(world, runs):
    world({"": Played()})
    assert named(examined(DUEL, {}, spins=1 + np.arange(200) * runs // 200)) == []


@pytest.mark.parametrize(
    ("support", "aspect", "names"),
    [(2.1, "neighbours", ["seats_reversed"]), (1.9, "neighbours", []), (2.1, "mean", [])],
)
def test_a_rewriting_needs_a_support_of_two_and_must_touch_all_that_is_off(
    world, monkeypatch, support, aspect, names
):
    world({"": Played(takes_pot={1: 700, 2: 300}, spins={1: 1000})})
    monkeypatch.setattr(diagnosis, "rewritings", rewritings)
    monkeypatch.setattr(fit, "_support", lambda *_: support)
    log = examined(DUEL, {}, takes_pot=shuffled({1: 300, 2: 700}), spins=[1] * 1000)
    faults = (Key("takes_pot", 1), Aspect.MEAN), (Key("spins"), Aspect(aspect))
    rejected = {testing.Test(log.log.case, *fault): {"p": 1e-4} for fault in faults}
    assert [each.name for each in diagnose([log], rejected)] == names


def test_suspects_that_are_judged_in_different_cases_are_ranked_by_their_gain(world, any_support):
    # Both suit the second case alike, and the first has nothing to add to either.
    games = {"pairs=2": dealer(700), "it": dealer(700), "players=3 pairs=2 first=3": dealer(700)}
    world({"": dealer(500), **games}, bug("it"))
    logs = log_of(700), log_of(700, "old_maid players=3 pairs=2")
    assert named(*logs, failing=1) == ["it", "first=3"]


def test_once_one_form_of_a_mistake_fits_its_other_forms_are_not_played(world, any_support):
    asked = world({"": dealer(500), "it": dealer(700)}, bug("it", other_forms=("twin",)))
    assert named(log_of(700)) == ["it"]
    assert "twin" not in dict(asked)


def test_support_rests_on_as_many_games_as_the_fit(world):
    asked = world({"": dealer(500), "it": dealer(680)})
    fit._support(Suspect(bug("it")), [log_of(700)])
    assert {games for _, games in asked} == {65_536}
