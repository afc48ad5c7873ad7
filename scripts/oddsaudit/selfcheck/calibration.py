"""Simulates one family of cases many times with correct code, and notes what the tests say.

Nothing is wrong here, so every rejection is a false one.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import TypedDict

import numpy as np
from scipy.special import ndtr
from scipy.stats import binom

from oddsaudit.agreement.checks import Check, Subject
from oddsaudit.agreement.family import SHAPE_TESTS, Evidence, compare
from oddsaudit.model.rows import TestRow
from oddsaudit.selfcheck.design import COVERAGE, clean_family
from oddsaudit.selfcheck.looking import both_looks
from oddsaudit.simulation.blocks import Experiment, Purpose
from oddsaudit.stats.batches import BATCH_TESTS
from oddsaudit.stats.comparison import Agreement, Comparison
from oddsaudit.stats.precision import DEFAULT_ALPHA
from oddsaudit.theory.solving import solve

KINDS = ("binomial", "z", "chi_square")


class CleanTest(TypedDict):
    """Holds one test of a correct simulation: its p-value, and whether its interval covered."""

    planting: str
    test: str
    p: float
    covered: bool


class CleanFamily(TypedDict):
    """Holds what the tests said of one correct simulation of the whole family."""

    rejected: bool  # by the first look
    alarm: bool
    covered: bool
    samples: list[CleanTest]
    of_batches: dict[str, list[float]]  # by test of independence, each case's p


def play_families(runs: range, seed: int) -> list[CleanFamily]:
    """Simulates and tests the clean family once for each run, each on streams of its own."""
    names = clean_family()
    solutions = {subject: solve(subject.case) for subject in names}
    any_case, families = next(iter(names)).case, []
    for run in runs:
        streams = Experiment(any_case, 1, seed, run, Purpose.CALIBRATION)
        family, tests = both_looks(solutions, DEFAULT_ALPHA, streams)
        # A shorter key than any block's, so no game shares this stream.
        key = np.random.SeedSequence(seed, spawn_key=(int(Purpose.CALIBRATION), run))
        samples = _samples(family, names, run, np.random.default_rng(key))
        families.append(examine(tests, list(samples)))
    return families


def examine(tests: Sequence[TestRow], samples: list[CleanTest]) -> CleanFamily:
    """Sums up one family's tests: any rejection, any alarm, and whether all intervals covered."""
    alarm = any(test["verdict"] == Agreement.DISAGREES for test in tests)
    ends = [(test["low"], test["exact"], test["high"]) for test in tests]
    return {
        "rejected": alarm or any(test["second_trials"] for test in tests),
        "alarm": alarm,
        "covered": all(
            low <= exact <= high
            for low, exact, high in ends
            if low is not None and exact is not None and high is not None
        ),
        "samples": samples,
        "of_batches": {
            name: [test["p"] or 0 for test in tests if test["test"] == name] for name in BATCH_TESTS
        },
    }


def randomised(p: float, hits: int, trials: int, chance: float, uniform: float) -> float:
    """Makes a binomial p-value continuous, by taking off a random part of its outcome's chance.

    This is exactly uniform if `p` is twice the smaller tail, and not otherwise.
    """
    lower, upper = binom.cdf(hits, trials, chance), binom.sf(hits - 1, trials, chance)
    # At the median both tails pass a half, so `p` was cut off at 1 and does not tell the tail.
    tail = p / 2 if min(lower, upper) <= 0.5 else lower
    tail = max(0.0, tail - uniform * binom.pmf(hits, trials, chance))
    return float(2 * min(tail, 1 - tail))


def _samples(
    family: Sequence[Evidence], names: Mapping[Subject, str], run: int, rng: np.random.Generator
) -> Iterator[CleanTest]:
    """Yields one test of each kind from each case, as tests of the same games are dependent.

    The metrics take turns from run to run, whatever their results. Each is tested again by itself,
    because the family's own intervals miss too rarely for their misses to be counted.
    """
    for evidence in family:
        candidates = defaultdict(list)
        for check in evidence.subject.checks():
            alone = compare(evidence, check, 1 - COVERAGE)
            if alone and alone.test in KINDS and alone.se != 0:  # a certainty has no uniform p
                candidates[alone.test].append((check, alone))
        for test, some in candidates.items():
            check, alone = some[run % len(some)]
            yield {
                "planting": names[evidence.subject],
                "test": test,
                "p": _uniform_p(evidence, check, alone, rng),
                "covered": alone.low <= alone.exact <= alone.high,
            }


def _uniform_p(
    evidence: Evidence, check: Check, result: Comparison, rng: np.random.Generator
) -> float:
    """Returns a test's p-value in a form that should be uniform if the test is right."""
    if result.test == "binomial":
        tally = evidence.tally
        return randomised(result.p, tally.hits[check.key], tally.games, result.exact, rng.random())
    if result.test in SHAPE_TESTS and result.score is not None:
        return float(ndtr(-result.score))  # Pearson's own, without the bound that shares its alpha
    return result.p
