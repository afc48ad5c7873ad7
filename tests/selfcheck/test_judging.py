"""The self-check can fail: it notices tests that are blind, and tests that cry wolf.

Counts drawn from the exact law of five cards stand in for the simulators.
"""

import math
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import binom, binomtest, chisquare, kstest

from oddsaudit.agreement import family
from oddsaudit.agreement.bugs import Bug
from oddsaudit.agreement.checks import Subject
from oddsaudit.model.tables import records
from oddsaudit.selfcheck import calibration, design, detection
from oddsaudit.selfcheck.design import Planting, Rung
from oddsaudit.selfcheck.detection import climb
from oddsaudit.selfcheck.looking import both_looks
from oddsaudit.selfcheck.results import SelfcheckResults, name_check
from oddsaudit.simulation import blocks
from oddsaudit.simulation.blocks import Experiment, Purpose, play
from oddsaudit.stats.means import compare_mean
from oddsaudit.stats.proportions import binomial_p
from tests.agreement.making import DEALER, FIVE_CARDS, LEFT, PAIRS_LEFT, drawn, solved
from tests.selfcheck.making import families, rung

SUBJECT = Subject(FIVE_CARDS, 10**5, ("dealer_wins", "pairs_left"))
PLANTING, LADDER = Planting("old_maid", [SUBJECT]), (Rung(10**3, 3), Rung(10**5, 2))


def bug(dealer=0.6, **more):
    simulator = partial(drawn, dealer=dealer)
    return Bug(3, "lucky", "old_maid", "A lucky dealer", simulator, solve=solved, **more)


def failed(results):
    return [(row["check"], row.get("test")) for row in results.checks if row["verdict"] == "fails"]


@pytest.fixture
def clean(monkeypatch):
    monkeypatch.setattr(calibration, "clean_family", lambda: {SUBJECT: "old_maid_circle"})
    monkeypatch.setattr(blocks, "load_part", lambda *_: SimpleNamespace(simulate=drawn))


def distance_from_uniform(p_of, trials, chance):
    """Over every outcome, and a grid in place of the random number."""
    grid = (np.arange(20) + 0.5) / 20
    p_values, weights = np.transpose(
        sorted(
            (calibration.randomised(p_of(hits), hits, trials, chance, u), weight / len(grid))
            for hits, weight in enumerate(binom.pmf(range(trials + 1), trials, chance))
            for u in grid
        )
    )
    return abs(weights.cumsum() - p_values).max()


@pytest.mark.parametrize(("trials", "chance"), [(5, 0.5), (6, 0.3), (4, 0.1)])
def test_randomising_makes_the_right_binomial_p_uniform_and_no_wrong_one(trials, chance):
    def right(hits):
        return binomial_p(hits, trials, chance)

    assert distance_from_uniform(right, trials, chance) < 1 / 20
    assert distance_from_uniform(lambda hits: right(hits) / 2, trials, chance) > 0.15


@pytest.mark.parametrize("power", [0.8, 1.2])
def test_the_gap_from_uniformity_is_kolmogorovs(power):
    p_values = np.random.default_rng(0).random(300) ** power
    check, gap = (
        SelfcheckResults("quick", [], families(p_values=p_values)).checks[0],
        kstest(p_values, "uniform"),
    )
    assert (check["observed"], check["promised"]) == (pytest.approx(gap.statistic), 0)
    assert gap.pvalue <= check["p"] < 1.3 * gap.pvalue


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"rejections": 9, "misses": 27, "small": 27, "uncovered": 9}, []),
        ({"rejections": 11}, [("family_rejections", None)]),
        ({"alarms": 1}, [("family_alarms", None)]),
        ({"uncovered": 11}, [("family_coverage", None)]),
        ({"misses": 29}, [("coverage", "z")]),
        ({"small": 29}, [("dependence", "batch_spread")]),
        ({"p_values": np.linspace(0, 1, 300) ** 2}, [("uniformity", "z")]),
        ({"p_values": np.linspace(0, 1, 300) ** 0.5}, [("uniformity", "z")]),
    ],
)
def test_each_broken_promise_fails_its_own_check(given, expected):
    results = SelfcheckResults("quick", [], families(**given))
    assert failed(results) == expected
    assert results.summary()["status"] == ("failed" if expected else "passed")


def test_the_table_of_checks_has_each_rate_with_its_promise_and_its_test():
    controls = [
        rung("control", trials, 0, control=True, planting="dreidel_any_top") for trials in (1, 2)
    ]
    others = [rung("caught", 1, 5, planting="dreidel_any_top")]
    others.append(rung("control", 1, 0, control=True, planting="old_maid"))
    results = SelfcheckResults("quick", [*controls, *others], families(misses=20, rejections=2))
    rows = records(results.tables()["calibration"])
    assert [(row["game"], row["planting"], row["samples"], row["count"]) for row in rows] == [
        ("dreidel", "dreidel", 300, None),
        ("dreidel", "dreidel", 300, 20),
        ("dreidel", "dreidel_any_top", 10, 0),
        ("old_maid", "old_maid", 5, 0),
        *((None, None, 300, count) for count in (0, 2, 0, 0)),
    ]
    promises = [0, 0.05, 1.01e-7, 1.01e-7, 0.05, 0.0101, 1.01e-6, 0.01]
    assert [row["promised"] for row in rows] == pytest.approx(promises, rel=1e-9)
    numbers = 20 / 300, *binomtest(20, 300).proportion_ci(), binom.sf(19, 300, 0.05), "holds"
    assert [rows[1][k] for k in ("observed", "low", "high", "p", "verdict")] == pytest.approx(
        numbers
    )
    assert results.tables()["calibration"]["count"].dtype == "Int64"
    assert [name_check(row) for row in results.checks[1:6]] == [
        "Dreidel: intervals of the z test cover",
        "Dreidel, any top: the control raises no alarm",
        "Old Maid: the control raises no alarm",
        "The batch spread test keeps its level",
        "First looks keep their level",
    ]


def test_a_survivor_fails_the_selfcheck_unless_it_has_an_excuse():
    rungs = [rung("slow", 1, 4), rung("slow", 2, 5), rung("slight", 2, 0, excuse="Too small.")]
    rungs += [rung("missed", 2, 4), rung("control", 2, 1, control=True)]
    results = SelfcheckResults("full", rungs, families(alarms=2))
    assert results.summary() == {
        "status": "failed",
        "size": "full",
        "bugs": 3,
        "survivors": ["slight", "missed"],
        "families": 300,
        "false_alarms": 2,
        "failures": [
            "the bug missed survived",
            "“Dreidel: the control raises no alarm” fails",
            "“Clean families raise no alarm” fails",
        ],
    }
    assert list(results.tables()["planted_bugs"]["alarms"]) == [4, 5, 0, 4, 1]


def test_a_clean_run_gives_one_sample_of_each_kind_on_streams_of_its_own(clean):
    [run] = calibration.play_families(range(7, 8), seed=5)
    tally = play(Experiment(FIVE_CARDS, 10**5, 5, 7, Purpose.CALIBRATION))
    hits, counts = tally.hits[DEALER], list(tally.histograms[LEFT].values())
    rng = np.random.default_rng(np.random.SeedSequence(5, spawn_key=(3, 7)))
    p_values = {
        "binomial": calibration.randomised(
            binomial_p(hits, 10**5, 0.6), hits, 10**5, 0.6, rng.random()
        ),
        "z": math.erfc(abs(tally.mean(LEFT) - 1.2) / math.sqrt(2 * 0.56 / 10**5)),
        "chi_square": chisquare(counts, 10**5 * PAIRS_LEFT).pvalue,
    }
    assert run.pop("samples") == [
        {"planting": "old_maid_circle", "test": test, "p": pytest.approx(p), "covered": p > 0.05}
        for test, p in p_values.items()
    ]
    assert [len(p_values) for p_values in run.pop("of_batches").values()] == [1, 1]
    assert run == {"rejected": False, "alarm": False, "covered": True}


def test_a_family_counts_as_rejected_even_if_a_second_look_cleared_it():
    sound = {"test": "z", "verdict": "agrees", "second_trials": None, "p": 0.5}
    sound |= {"low": 1, "exact": 1, "high": 1}
    no_interval = sound | {"test": "batch_spread", "low": None, "high": None}
    for cells, expected in [
        ({}, (False, False, True)),
        ({"second_trials": 40, "low": 2}, (True, False, False)),
        ({"verdict": "disagrees", "high": 0}, (True, True, False)),
    ]:
        found = calibration.examine([sound, no_interval, sound | cells], [])
        assert (found["rejected"], found["alarm"], found["covered"]) == expected
    assert found["of_batches"] == {"batch_spread": [0.5], "batch_repeats": []}


def test_calibration_notices_a_wrong_standard_error_in_the_production_test(clean, monkeypatch):
    def too_sure(estimate, trials, exact, sd, *others):
        return compare_mean(estimate, trials, exact, sd / 50, *others)

    monkeypatch.setattr(family, "compare_mean", too_sure)
    results = SelfcheckResults("quick", [], calibration.play_families(range(5), seed=1))
    assert failed(results) == [
        *(("uniformity", "z"), ("coverage", "z")),
        *(("family_rejections", None), ("family_alarms", None), ("family_coverage", None)),
    ]


def test_the_second_look_has_streams_of_its_own():
    lucky, streams = bug(0.7).simulator, Experiment(FIVE_CARDS, 1, 5, 7, Purpose.PLANTED_BUGS)
    _, (row, *_) = both_looks({SUBJECT: solved(FIVE_CARDS)}, 0.01, streams, lucky)
    first, again = replace(streams, trials=10**5), replace(streams, trials=4 * 10**5, run=2**31 + 7)
    assert [row["estimate"], row["second_estimate"]] == [
        play(each, lucky).mean(DEALER) for each in (first, again)
    ]


def test_a_bug_climbs_only_until_every_repeat_catches_it():
    assert [row["alarms"] for row in climb(bug(0.9), PLANTING, LADDER, seed=1)] == [3]
    missed, caught = climb(bug(0.62, excuse="Slight."), PLANTING, LADDER, seed=1)
    assert caught == {
        "game": "old_maid",
        "params": "pairs=2",
        "metric": "dealer_wins",
        "seat": None,
        "test": "binomial",
        "planting": "old_maid",
        "number": 3,
        "bug": "lucky",
        "description": "A lucky dealer",
        "control": False,
        "excuse": None,
        "trials": 10**5,
        "alpha": pytest.approx(0.03 / 244),
        "repeats": 2,
        "alarms": 2,
        "rate": 1,
        "low": pytest.approx(0.025**0.5),
        "high": 1,
        "tests_rejecting": 1,
    }
    assert (missed["alarms"], missed["excuse"], missed["tests_rejecting"]) == (0, "Slight.", 0)
    assert [missed[name] for name in ("params", "metric", "seat", "test")] == ["", "", None, ""]


def test_no_two_repeats_of_any_bugs_share_a_stream():
    seen = []

    class Noted(Experiment):
        def stream(self, block):
            seen.append((self.seed, self.run, self.purpose))
            return super().stream(block)

    list(climb(bug(experiment=Noted), PLANTING, LADDER, seed=9))
    assert sorted(set(seen)) == [(9, 30_000 + run, Purpose.PLANTED_BUGS) for run in range(5)]


def test_blind_tests_catch_nothing(monkeypatch):
    monkeypatch.setattr(family, "holm", lambda p_values: [1.0] * len(p_values))
    results = SelfcheckResults("quick", list(climb(bug(0.9), PLANTING, LADDER, 1)), families())
    assert results.failures == ["the bug lucky survived"]


def test_a_bug_is_planted_once_where_it_applies_and_the_control_everywhere(monkeypatch):
    control, general = bug(is_control=True), bug(0.9)
    circular = replace(general, name="circular", applies_to=lambda params: params.players > 2)
    monkeypatch.setattr(
        detection, "bugs_of", lambda game: {"old_maid": (control, general, circular)}[game]
    )
    planted = [(where.name, each.name) for where, each in detection.planted_bugs("old_maid")]
    assert planted == [
        *(
            ("old_maid", name)
            for name in ("lucky", "lucky", "old_maid_bits_reused", "old_maid_one_stream")
        ),
        *(("old_maid_circle", name) for name in ("lucky", "circular")),
        *(("old_maid_circle", f"old_maid_circle_{name}") for name in ("bits_reused", "one_stream")),
    ]
    monkeypatch.setattr(detection, "plantings", lambda: [PLANTING])
    [row] = detection.plant_bugs("old_maid", slice(1, 2), design.Size((2,), 10, 0, 1), 1)
    assert (row["trials"], row["alarms"]) == (10**4, 2)
