"""The self-check can fail: it notices tests that are blind, and tests that cry wolf."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binom, kstest

from oddsaudit.agreement import family
from oddsaudit.agreement.bugs import all_bugs
from oddsaudit.selfcheck import calibration, design
from oddsaudit.selfcheck.chapter import selfcheck_chapter
from oddsaudit.selfcheck.detection import climb
from oddsaudit.selfcheck.results import Results
from oddsaudit.stats.means import compare_mean
from oddsaudit.stats.proportions import binomial_p

BUGS = all_bugs()

BY_NAME = {bug.name: bug for bug in BUGS}
LADDER = design.Rung(10**4, 3), design.Rung(10**5, 3)


def families(count=300, alarms=0, misses=0, p_values=None):
    p_values = (np.arange(count) + 0.5) / count if p_values is None else p_values
    return [
        {
            "alarm": run < alarms,
            "covered": True,
            "samples": [{"game": "dreidel", "test": "z", "p": p, "covered": run >= misses}],
        }
        for run, p in enumerate(p_values)
    ]


def failed(results):
    return [(row["check"], row.get("test")) for row in results.checks if row["verdict"] == "fails"]


def distance_from_uniform(p_of, trials, chance):
    """Over every outcome, and a grid in place of the random number."""
    grid = (np.arange(40) + 0.5) / 40
    p_values, weights = np.transpose(
        sorted(
            (calibration.randomised(p_of(hits), hits, trials, chance, u), weight / len(grid))
            for hits, weight in enumerate(binom.pmf(range(trials + 1), trials, chance))
            for u in grid
        )
    )
    return abs(weights.cumsum() - p_values).max()


@pytest.mark.parametrize(("trials", "chance"), [(7, 0.5), (10, 0.3), (12, 0.04)])
def test_randomising_makes_the_right_binomial_p_uniform_and_no_wrong_one(trials, chance):
    def right(hits):
        return binomial_p(hits, trials, chance)

    assert distance_from_uniform(right, trials, chance) < 1 / 40
    assert distance_from_uniform(lambda hits: right(hits) / 2, trials, chance) > 0.15


def test_the_gap_from_uniformity_is_kolmogorovs():
    p_values = np.random.default_rng(0).random(300)
    check = Results("quick", [], families(p_values=p_values)).checks[0]
    assert check["observed"] == pytest.approx(kstest(p_values, "uniform").statistic)
    assert check["p"] >= kstest(p_values, "uniform").pvalue


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"alarms": 3, "misses": 15}, []),
        ({"alarms": 15}, [("family_alarms", None)]),
        ({"misses": 45}, [("coverage", "z")]),
        ({"p_values": np.linspace(0, 1, 300) ** 2}, [("uniformity", "z")]),
        ({"p_values": np.linspace(0, 1, 300) ** 0.5}, [("uniformity", "z")]),
    ],
)
def test_each_broken_promise_fails_its_own_check(given, expected):
    results = Results("quick", [], families(**given))
    assert failed(results) == expected
    assert results.summary()["status"] == ("failed" if expected else "passed")


def test_calibration_notices_a_wrong_standard_error_in_the_production_test(monkeypatch):
    def too_sure(estimate, trials, exact, sd, *others):
        return compare_mean(estimate, trials, exact, sd / 4, *others)

    monkeypatch.setattr(family, "compare_mean", too_sure)
    monkeypatch.setattr(calibration, "default_family", lambda: design.default_family()[:4])
    results = Results("quick", [], calibration.play_families(range(10), seed=1))
    assert failed(results) == [
        ("uniformity", "z"),
        ("coverage", "z"),
        ("family_alarms", None),
        ("family_coverage", None),
    ]
    assert [len(samples) for samples in results.samples.values()] == [4 * 10] * 3


def test_a_bug_climbs_only_until_every_repeat_catches_it():
    assert [row["alarms"] for row in climb(BY_NAME["shin_unpaid"], LADDER, seed=1)] == [3]
    *_, last = rows = list(climb(BY_NAME["cut_short"], LADDER, seed=1))
    assert [row["trials"] for row in rows] == [10**4, 10**5]
    assert (last["alarms"], last["metric"], last["test"]) == (3, "spins", "chi_square")


def test_blind_tests_fail_the_selfcheck_unless_the_bug_has_an_excuse(monkeypatch):
    monkeypatch.setattr(family, "holm", lambda p_values: [1.0] * len(p_values))
    bugs = BY_NAME["shin_unpaid"], BY_NAME["stream_used_twice"]
    results = Results("quick", [row for bug in bugs for row in climb(bug, LADDER, 1)], families())
    assert results.summary()["survivors"] == ["shin_unpaid", "stream_used_twice"]
    assert results.summary()["failures"] == ["the bug shin_unpaid survived"]

    chapter = selfcheck_chapter(results)
    assert [(answer.short, answer.tone) for answer in chapter.answers] == [
        ("Do not count on it.", "bad")
    ]
    assert "The self-check failed:</b> the bug shin_unpaid survived" in chapter.body
    assert chapter.body.count("It should have been caught every time.") == 1


def test_a_control_that_raises_alarms_fails_the_selfcheck():
    control = replace(BY_NAME["dreidel_control"], simulator=BY_NAME["shin_unpaid"].simulator)
    results = Results("quick", list(climb(control, LADDER, seed=1)), families())
    assert failed(results) == [("control", None)]
