"""Fitted parameters, against closed forms and logs whose true values are known."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from oddsaudit.checking import estimating
from oddsaudit.checking.estimating import FittedParameters, LoggedMoments, estimate, explanations
from tests.checking.making import DUEL, Played, case_log, geometric, shuffled

FAIR = dict.fromkeys(("nun", "gimel", "hay", "shin"), 1.0)


@pytest.fixture
def by_formula(monkeypatch):
    """Our games have no noise: the spins are geometric, and seat 1 wins ln(penalty) ± 1."""

    def reference(case, games):
        assert games > 0
        mean = math.log(case.params.penalty or 1)
        spins = geometric(10**9, float(case.params.top.gimel))
        return Played(spins=spins, mean_winnings_1={mean - 1: 1, mean + 1: 1})

    monkeypatch.setattr(estimating, "reference", reference)


def winning(mean, games=100, case=DUEL):
    return case_log(case, winnings_1=mean + shuffled({-2: games // 2, 2: games // 2}))


def test_a_parameter_gets_the_estimate_and_the_variance_of_a_regression(by_formula):
    found = estimate([winning(0.5), winning(0.5, 400, "dreidel players=3")], {"penalty": 1})
    # The weights are 100/4 and 400/4, and the prior's is 1/4. We play 4,096 and 16,384 games.
    variance = (125 * (1 + 100 / 4096) + 1 / 4) / 125.25**2
    assert (found.names, *found.values) == (["penalty"], approx(math.exp(0.5), rel=1e-5))
    assert found.covariance.tolist() == [[approx(variance, rel=1e-4)]]


def test_a_step_changes_a_value_by_a_factor_of_e_at_most(by_formula):
    assert estimate([winning(9)], {"penalty": 1}).values == approx([math.exp(4)])


@pytest.mark.parametrize("log", [winning(0.5), case_log(DUEL, winnings_1=[1] * 9)])
def test_what_a_log_cannot_show_stays_as_stated_with_a_wide_interval(by_formula, log):
    found = estimate([log], {"ante": 3})
    assert (*found.values, *found.covariance[0]) == approx((3, 4))


def test_nothing_is_fitted_if_a_step_leads_to_no_game_or_a_column_is_lacking(by_formula):
    assert estimate([winning(20)], {"penalty": 9e5}) is None
    assert estimate([case_log(DUEL, takes_pot=[1, 2])], {"penalty": 1}) is None


@pytest.mark.parametrize(("nanoseconds", "is_fitted"), [(36_000, True), (37_000, False)])
def test_slow_games_are_not_fitted(by_formula, monkeypatch, nanoseconds, is_fitted):
    log = winning(0.5)  # for which we play 4,096 games
    monkeypatch.setattr(type(log.case.params), "nanoseconds", lambda _: nanoseconds)
    assert bool(estimate([log, log], {"penalty": 1})) == is_fitted


def test_only_the_parameter_that_is_off_is_offered(by_formula):
    # e^0.7 is 2.01, and 3.29 standard errors are 0.33 in the logarithm.
    ((found, diagnosis),) = explanations([winning(0.7, 400)])
    assert found.names == ["penalty"]
    assert diagnosis == (
        "fitted_penalty",
        "The parameter penalty is about 2.0 (1.4 to 2.8), not 1",
        "The value of penalty in the code. If it is meant, check again with it.",
    )
    assert list(explanations([winning(0.3, 400)])) == []


def test_lengths_alone_tell_the_chance_of_gimel_and_of_no_other_face(by_formula):
    ((found, diagnosis),) = explanations([case_log(DUEL, spins=shuffled(geometric(2000, 1 / 3)))])
    assert (found.names, diagnosis.name) == (["gimel", "hay", "shin"], "fitted_top")
    assert diagnosis.description.startswith("The faces are not equally likely: gimel has about 33.")
    assert diagnosis.description.count("about") == 1


def test_faces_that_the_columns_cannot_tell_apart_are_not_named(by_formula, monkeypatch):
    noise = FittedParameters(["gimel", "hay", "shin"], np.array([1, 0.05, 0.95]), np.eye(3) / 1000)
    monkeypatch.setattr(estimating, "estimate", lambda _, start: "hay" in start and noise)
    ((_, top),) = explanations([case_log(DUEL, spins=shuffled(geometric(2000, 1 / 3)))])
    assert "gimel has about 33" in top.description
    assert top.description.count("about") == 1


@pytest.mark.parametrize(
    ("rules", "fitted"),
    [
        ([DUEL], [["ante"], ["penalty"], ["gimel", "hay", "shin"]]),
        ([f"{DUEL} penalty=0 nun=0 ante=0.5"], [["ante"], ["hay", "shin"]]),
        ([DUEL, f"{DUEL} ante=2", "dreidel players=3"], [["penalty"], ["gimel", "hay", "shin"]]),
        ([DUEL, f"{DUEL} hay=2"], [["ante"], ["penalty"]]),
        (["dreidel_ruin players=2 coins=3"], [["gimel", "hay", "shin"]]),
    ],
)
def test_whole_numbers_zeros_and_what_differs_by_case_are_not_fitted(monkeypatch, rules, fitted):
    asked = []
    monkeypatch.setattr(estimating, "estimate", lambda logs, start: asked.append(list(start)))
    assert list(explanations([case_log(each, spins=[1]) for each in rules])) == []
    assert asked == fitted


def test_a_face_has_the_interval_of_the_delta_method():
    found = FittedParameters(
        ["gimel", "hay", "shin"], np.array([2.0, 1, 1]), np.diag([0.01, 0.04, 0.04])
    )
    # Gimel has 2/5, with the slopes 0.24, −0.08 and −0.08.
    reach = stats.norm.isf(0.0005 / 4) * (0.24**2 * 0.01 + 2 * 0.08**2 * 0.04) ** 0.5
    assert reach == approx(0.1208, abs=1e-4)
    (fair,), (loaded,) = (estimating._of_top(found, FAIR | more) for more in ({}, {"gimel": 0.9}))
    assert fair.description == "The faces are not equally likely: gimel has about 40% (28% to 52%)"
    assert loaded.description.startswith("The faces are not as likely as stated: nun has")
    assert "round for a floor" in fair.look_for
    assert list(estimating._of_top(found, FAIR | {"gimel": 1.2})) == []  # 28.6%


def test_the_interval_of_a_face_ends_at_zero():
    found = FittedParameters(["shin"], np.array([0.03]), np.array([[1.0]]))
    (top,) = estimating._of_top(found, FAIR)
    assert top.description.endswith("and shin has about 1.0% (0.0% to 4.6%)")


@pytest.mark.parametrize(
    ("value", "sd", "simplest"),
    [
        (1.9, 0.021, "2"),
        (1.9, 0.02, "11/6"),
        (0.34, 0.01, "1/3"),
        (0.084, 0.01, "1/12"),
        (0.0771, 0.01, "0.0771"),
    ],
)
def test_the_simplest_fraction_near_a_value_is_tried_first(value, sd, simplest):
    found = FittedParameters(["ante"], np.array([value]), np.array([[sd**2]]))
    assert found.candidates() == [{"ante": simplest}, {"ante": str(value)}]


def test_the_moments_are_seats_means_quartiles_and_signs(monkeypatch):
    monkeypatch.setattr(estimating, "reference", lambda *_: Played(winnings_1={1: 1}))
    columns = {"winnings_1": [-0.5, 0, 0, 1, 2], "winnings_2": [0, 0, 0, 0, 1]}
    log = case_log(DUEL, takes_pot=[1, 1, 2, 2, 2], spins=[1, 2, 3, 4, 5], **columns)
    means = [m.of(log.columns[m.key].opening).mean() for m in estimating._moments(log)]
    assert means == approx([0.4, 0.6, 3, 0.6, 0.4, 0.2, 0.5, 0.4, 0.8, 0.2])


def test_the_noise_of_the_moments_is_their_correlation_with_ours_added(by_formula):
    first, second = np.random.default_rng(0).normal(size=(2, 100))
    log = case_log(DUEL, winnings_1=first, winnings_2=first + second)
    expected = np.corrcoef(first, first + second) * (1 + 100 / 4096)
    assert LoggedMoments(log).covariance == approx(expected, rel=1e-4)


def test_a_whole_number_is_tried_before_any_fraction():
    found = FittedParameters(
        ["penalty"], np.array([2.3]), np.array([[0.1**2]])
    )  # from 1.79 to 2.95
    assert found.candidates()[0] == {"penalty": "2"}


def test_an_interval_has_two_digits_of_its_width_and_a_chance_stays_within_100_percent():
    narrow = FittedParameters(
        ["penalty"], np.array([20.0]), np.array([[0.001**2]])
    )  # 3.29 × 0.02 each way
    (fitted,) = estimating._of_parameter(narrow, 1)
    assert "about 20.00 (19.93 to 20.07)" in fitted.description
    lopsided = FittedParameters(["gimel"], np.array([97.0]), np.array([[1.0]]))  # 97% ± 3.66 × 2.91
    (top,) = estimating._of_top(lopsided, FAIR)
    assert "gimel has about 97% (86% to 100%)" in top.description


def test_two_faces_trade_four_fifths_of_the_first_ones_weight(monkeypatch):
    asked = []
    monkeypatch.setattr(LoggedMoments, "tell_apart", lambda _, *rules: asked.append(rules))
    log = case_log(DUEL, spins=[1])
    assert estimating._faces_alike([log], {"nun": 0, "gimel": 5, "hay": 2}) == {"gimel", "hay"}
    assert asked == [({"gimel": "5", "hay": "2"}, {"gimel": "1", "hay": "6"})]


@pytest.mark.parametrize(("errors", "are_apart"), [(3.32, False), (3.34, True)])
def test_rules_are_told_apart_beyond_the_noise_of_the_log_and_of_our_games(
    by_formula, errors, are_apart
):
    # The log's mean has the error 0.2. With our 4,096 games, 3.29 errors become 3.33.
    moments = LoggedMoments(winning(0.5))
    other = {"penalty": f"{math.exp(0.2 * errors):.6f}"}
    assert moments.tell_apart({"penalty": "1"}, other) == are_apart


def test_rules_that_are_no_game_are_not_told_apart(by_formula):
    assert not LoggedMoments(winning(0.5)).tell_apart({"penalty": "1"}, {"gimel": "0"})
