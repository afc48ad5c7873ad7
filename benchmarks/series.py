"""How soon a series of reruns finds a bias, and how seldom it cries wolf.

No game is played. Seeded normal scores stand for the tests of each run, and go through the code
that gives a rerun its share of alpha, its two looks and its pools.
"""

import math
from collections.abc import Iterator
from functools import cache

import numpy as np
from scipy.special import erfc

from benchmarks.measuring import Row
from oddsaudit.agreement.family import judge_comparisons
from oddsaudit.agreement.looks import LEAST_FACTOR, conclude
from oddsaudit.config.settings import make_settings
from oddsaudit.history.pooling import alpha_of_pool
from oddsaudit.model.rows import TestRow
from oddsaudit.model.tables import rows_of
from oddsaudit.stats.comparison import Comparison
from oddsaudit.stats.distributions import Floats
from oddsaudit.stats.precision import DEFAULT_ALPHA
from oddsaudit.stats.sequential import reaches

TESTS = 244  # as in the default report
SEED = 1


def measure() -> Iterator[Row]:
    rng = np.random.default_rng(SEED)
    found, one_look = lasting_bias(2000, rng)
    yield Row(
        "A bias of 1 standard error in one test is found within 52 runs",
        f"{found:.1%} of 2,000 series; by single runs with one look, {one_look:.1%}",
        found,
        at_least=0.9,
    )
    for run in 1, 52, 520:
        found, one_look = sudden_bias(1000, run, rng)
        yield Row(
            f"A sudden bias of 7 in run {run} is found in that run, against one look",
            f"{found:.1%} and {one_look:.1%} of 1,000 series",
            found / one_look,
            at_least=0.99,
        )
    alarms = clean(5000, 520, rng)
    yield Row(
        "Clean series of 520 runs raise an alarm, against alpha",
        f"{alarms:.2%} of 5,000 series",
        alarms / DEFAULT_ALPHA,
        at_most=1,
    )


def lasting_bias(series: int, rng: np.random.Generator) -> tuple[float, float]:
    """The share of series in which the biased test raises an alarm: now, and with one look."""
    bias = np.eye(1, TESTS)[0]
    outcomes = [_alarms(bias, 52, rng, DEFAULT_ALPHA) for _ in range(series)]
    now, one_look = np.mean([(0 in now, 0 in first) for now, first in outcomes], axis=0)
    return now, one_look


def sudden_bias(series: int, run: int, rng: np.random.Generator) -> tuple[float, float]:
    """The same within one run, with no help from the pool."""
    bias, share = 7 * np.eye(1, TESTS)[0], _share(DEFAULT_ALPHA, run)
    outcomes = [_two_looks(rng.normal(bias), bias, share, rng) for _ in range(series)]
    now, one_look = np.mean([(0 in now, 0 in first) for now, first in outcomes], axis=0)
    return now, one_look


def clean(
    series: int,
    runs: int,
    rng: np.random.Generator,
    alpha: float = DEFAULT_ALPHA,
    tests: int = TESTS,
) -> float:
    return sum(bool(_alarms(np.zeros(tests), runs, rng, alpha)[0]) for _ in range(series)) / series


def _alarms(
    bias: Floats, runs: int, rng: np.random.Generator, alpha: float
) -> tuple[set[int], set[int]]:
    """The tests that ever raise an alarm in one series, and those that a first look rejects."""
    scores = bias + rng.standard_normal((runs, len(bias)))
    shares = np.array([_share(alpha, run) for run in range(1, runs + 1)])
    outside = reaches(scores.T, alpha_of_pool(shares[0], len(bias))) >= 1
    alarms: set[int] = set(np.flatnonzero(outside.any(axis=1)).tolist())
    rejected: set[int] = set()
    # Holm rejects nothing unless the smallest p passes Bonferroni's bar, which saves most runs.
    for run in np.flatnonzero(_p(abs(scores).max(axis=1)) * len(bias) <= shares):
        confirmed, suspects = _two_looks(scores[run], bias, shares[run], rng)
        alarms, rejected = alarms | confirmed, rejected | suspects
    return alarms, rejected


def _two_looks(
    scores: Floats, bias: Floats, alpha: float, rng: np.random.Generator
) -> tuple[set[int], set[int]]:
    tests = [({"seat": test, "trials": 1}, _comparison(z)) for test, z in enumerate(scores)]
    rows = rows_of(judge_comparisons(tests, alpha), TestRow, verdict="disagrees")
    suspects = [row["seat"] or 0 for row in rows]
    again = rng.normal(math.sqrt(LEAST_FACTOR) * bias[suspects])
    final = conclude(rows, [(LEAST_FACTOR, _comparison(z)) for z in again])
    return {row["seat"] or 0 for row in final if row["verdict"] == "disagrees"}, set(suspects)


def _comparison(score: float) -> Comparison:
    p = math.erfc(abs(score) / math.sqrt(2))
    return Comparison("z", score, 0, 1, math.nan, math.nan, p, margin=None, games_needed=0)


def _p(deviations: Floats) -> Floats:
    return np.asarray(erfc(deviations / math.sqrt(2)))


@cache
def _share(alpha: float, run: int) -> float:
    return make_settings({"alpha": alpha, "run": run}).family_alpha
