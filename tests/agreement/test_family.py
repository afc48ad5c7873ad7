from dataclasses import replace

import pytest

from oddsaudit.agreement.checks import Subject
from oddsaudit.agreement.family import Evidence, judge_family
from oddsaudit.model.game import Key
from oddsaudit.model.registry import parse_identity
from oddsaudit.simulation.tally import Tally
from oddsaudit.stats.proportions import clopper_pearson
from oddsaudit.theory.solving import solve

GAMES = 10**6


def evidence(pairs, dealer_wins):
    case = parse_identity(f"old_maid pairs={pairs}")
    tally = Tally(GAMES, {Key("dealer_wins"): dealer_wins})
    return Evidence(Subject(case, GAMES, ("dealer_wins",)), solve(case), tally)


def test_a_deviation_that_fails_alone_passes_in_a_larger_family():
    suspect = evidence(2, 601_300)  # p = 0.008
    assert list(judge_family([suspect], 0.01)["verdict"]) == ["disagrees"]
    table = judge_family([suspect, evidence(3, 600_000)], 0.01)
    assert list(table["verdict"]) == ["agrees", "agrees"]
    assert table["p_holm"][0] == pytest.approx(2 * table["p"][0])
    assert (table["low"][0], table["high"][0]) == clopper_pearson(601_300, GAMES, 0.005)


def test_a_sweeps_own_margin_decides_agreement():
    exact = evidence(2, 600_000)
    strict = replace(exact, subject=replace(exact.subject, margin=0.0005))
    (row,) = judge_family([strict], 0.01).to_dict("records")
    assert (row["verdict"], row["margin"]) == ("inconclusive", 0.0005)
    assert row["trials_needed"] == pytest.approx((2 * 2.5758 / 0.0005) ** 2 * 0.24, rel=1e-4)


def test_a_case_without_an_exact_value_gets_an_interval_and_no_test():
    table = judge_family([replace(evidence(2, 600_000), solution={})], 0.01)
    assert list(table["verdict"]) == ["no_exact_value"]
    assert table[["exact", "p", "p_holm"]].isna().all(axis=None)
    assert table["low"][0] < 0.6 < table["high"][0]
