import math
from dataclasses import replace

import pytest
from scipy import stats

from oddsaudit.agreement.checks import Subject, alpha_of_each
from oddsaudit.agreement.family import (
    Evidence,
    convergence_table,
    judge_comparisons,
    judge_family,
    name_test,
)
from oddsaudit.model.game import Key
from oddsaudit.model.registry import parse_identity
from oddsaudit.model.tables import records
from oddsaudit.simulation.tally import Sums, Tally
from oddsaudit.stats.comparison import Comparison
from oddsaudit.stats.proportions import clopper_pearson
from oddsaudit.theory.values import Value
from tests.agreement.making import GAMES, LEFT, dealer_wins, pairs_left

DREIDEL = parse_identity("dreidel players=2")


def rows(*family, alpha=0.01, **more):
    return records(judge_family(family, alpha, **more))


def winnings(value, games=GAMES, variance=4.0, margin=None):
    """Both seats won 1.003 on average, with this variance among their games."""
    keys = DREIDEL.keys_of(DREIDEL.metrics["winnings"])
    sums = Sums.of(1.003 * games, 1.003**2 * games + variance * (games - 1))
    tally = Tally(games, sums=dict.fromkeys(keys, sums))
    return Evidence(
        Subject(DREIDEL, games, ("winnings",), margin), dict.fromkeys(keys, value), tally
    )


def test_a_family_has_a_check_for_each_seat_and_two_for_a_distribution():
    everything = Subject(DREIDEL, 1)
    assert [(check.key, check.of_shape) for check in everything.checks()] == [
        *((Key(name, seat), False) for name in ("winnings", "takes_pot") for seat in (1, 2)),
        (Key("spins"), False),
        (Key("spins"), True),
    ]
    assert alpha_of_each([everything, Subject(DREIDEL, 1, ("spins",))], 0.04) == 0.005
    assert alpha_of_each([], 0.04) == 0.04


def test_a_deviation_that_fails_alone_passes_in_a_larger_family():
    suspect = dealer_wins(601_300)  # p = 0.008
    assert [row["verdict"] for row in rows(suspect)] == ["disagrees"]
    first, other = rows(suspect, dealer_wins(600_000, pairs=3))
    assert (first["verdict"], other["verdict"], first["trials_needed"]) == (
        "agrees",
        "agrees",
        None,
    )
    assert (first["params"], first["trials"], first["exact"]) == ("pairs=2", GAMES, 0.6)
    assert first["p_holm"] == pytest.approx(2 * first["p"])
    assert (first["low"], first["high"]) == clopper_pearson(601_300, GAMES, 0.005)


def test_a_p_of_just_alpha_is_rejected_and_a_test_with_no_margin_never_agrees():
    tests = [({"trials": 9}, Comparison("any", 1, 1, 0, 1, 1, p, None, 0)) for p in (0.25, 0.75)]
    assert list(judge_comparisons(tests, 0.5)["verdict"]) == ["disagrees", "not_rejected"]


def test_a_sweeps_own_margin_decides_agreement():
    exact = dealer_wins(600_000)
    [row] = rows(replace(exact, subject=replace(exact.subject, margin=0.0005)))
    assert (row["verdict"], row["margin"]) == ("inconclusive", 0.0005)
    assert row["trials_needed"] == pytest.approx((2 * 2.5758 / 0.0005) ** 2 * 0.24, rel=1e-4)


def test_a_margin_applies_to_amounts_but_not_to_counts():
    assert rows(winnings(Value(1, 4), margin=0.5))[0]["margin"] == 0.5
    counts = pairs_left([200, 400, 400])
    mean, _ = rows(replace(counts, subject=replace(counts.subject, margin=0.5)))
    assert mean["margin"] == pytest.approx(0.01 * math.sqrt(0.56))


@pytest.mark.parametrize(("games", "needed"), [(99, 100), (100, 200), (150, 300)])
def test_games_that_should_have_been_enough_are_to_be_doubled(games, needed):
    wide = Comparison("z", 1, 1, 1, 0, 2, p=1, margin=0.5, games_needed=100)
    assert list(judge_comparisons([({"trials": games}, wide)], 0.01)["trials_needed"]) == [needed]


def test_the_games_needed_fit_in_a_column_of_whole_numbers():
    assert rows(winnings(Value(1, 4), margin=1e-12))[0]["trials_needed"] == 10**18


def test_a_case_without_an_exact_value_gets_an_interval_and_keeps_its_share_of_alpha():
    alone, tested = rows(replace(dealer_wins(600_000, pairs=3), solution={}), dealer_wins(601_300))
    assert (alone["verdict"], alone["test"], alone["estimate"]) == ("no_exact_value", "none", 0.6)
    assert (alone["exact"], alone["p"], alone["p_holm"]) == (None, None, None)
    assert (alone["low"], alone["high"]) == clopper_pearson(600_000, GAMES, 0.005)
    assert (alone["params"], alone["trials"]) == ("pairs=3", GAMES)
    assert alone["se"] == pytest.approx(math.sqrt(0.24 / GAMES))
    assert tested["p_holm"] == pytest.approx(2 * tested["p"])


def test_a_distribution_with_no_exact_law_has_a_row_for_its_mean_alone():
    [row] = rows(replace(pairs_left([200, 400, 400]), solution={LEFT: Value(1.2, 0.56)}))
    assert (row["test"], row["estimate"]) == ("chebyshev", 1.2)  # its kurtosis is unknown too


def test_a_distribution_is_tested_on_its_law_with_bins_of_the_size_asked_for():
    evidence = pairs_left([230, 380, 390])
    (mean, fine), (_, coarse) = rows(evidence), rows(evidence, least_expected=300)
    assert (mean["test"], mean["se"]) == ("z", pytest.approx(math.sqrt(0.56 / 1000)))
    assert fine["p"] == pytest.approx(2 * stats.chisquare([230, 380, 390], [200, 400, 400]).pvalue)
    assert coarse["score"] == pytest.approx(
        stats.norm.isf(stats.chisquare([610, 390], [600, 400])[1])
    )
    assert fine["high"] == pytest.approx(0.03 + math.sqrt(math.log(800) / 2000))


@pytest.mark.parametrize(("value", "se"), [(Value(1, 9), 0.003), (Value(1), 0.002)])
def test_a_mean_is_tested_on_the_exact_variance_or_else_on_that_of_its_games(value, se):
    row = rows(winnings(value))[0]
    assert (row["se"], row["score"]) == pytest.approx((se, 0.003 / se))
    assert row["high"] == pytest.approx(1.003 + se * stats.norm.isf(0.01 / 4))


def test_the_solvers_kurtosis_says_whether_the_normal_law_holds():
    tests = [rows(winnings(Value(1, 4, kurtosis)))[0]["test"] for kurtosis in (3, 10**6)]
    assert tests == ["z", "chebyshev"]


def test_only_an_exact_variance_makes_a_constant():
    assert rows(winnings(Value(1, -1e-18), games=1))[0]["test"] == "constant"
    assert rows(winnings(Value(1), games=1))[0]["verdict"] == "no_exact_value"


def test_convergence_shows_each_mean_whenever_the_games_have_doubled_and_at_the_end():
    evidence = pairs_left([4, 0, 0], [0, 4, 0], [0, 0, 4], [0, 0, 4], [0, 0, 4])
    steps = [
        (r["metric"], r["trials"], r["estimate"]) for r in records(convergence_table([evidence]))
    ]
    assert steps == [("pairs_left", *step) for step in [(4, 0), (8, 0.5), (16, 1.25), (20, 1.4)]]


def test_convergence_has_every_case():
    table = convergence_table([dealer_wins(6, 10), dealer_wins(7, 10, pairs=3)])
    assert list(table["estimate"]) == [0.6, 0.7]


def test_a_tests_name_tells_a_mean_from_its_distribution():
    mean, shape = rows(pairs_left([200, 400, 400]))
    assert name_test(mean).endswith(": pairs left")
    assert name_test(shape) == f"{name_test(mean)}, distribution"
    assert name_test(mean | {"test": "batch_spread"}) == "Old Maid, 2 pairs: independence of games"
