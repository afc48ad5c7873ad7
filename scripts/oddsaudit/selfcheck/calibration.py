"""Plays the default family many times with the production simulators, and notes what the
production tests say. Nothing is wrong here, so every alarm is a false one.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, TypedDict

import numpy as np
from scipy.special import ndtr
from scipy.stats import binom

from oddsaudit.agreement.family import Evidence, compare, judge_family
from oddsaudit.model.tables import records
from oddsaudit.selfcheck.design import COVERAGE, default_family
from oddsaudit.simulation.blocks import Experiment, Purpose, play
from oddsaudit.stats.comparison import Agreement
from oddsaudit.stats.precision import DEFAULT_ALPHA
from oddsaudit.theory.solving import solve

KINDS = ("binomial", "z", "chi_square")


class Sample(TypedDict):
    game: str
    test: str
    p: float
    covered: bool


class CleanFamily(TypedDict):
    alarm: bool
    covered: bool
    samples: list[Sample]


def play_families(runs: range, seed: int) -> list[CleanFamily]:
    solutions = {subject: solve(subject.case) for subject in default_family()}
    families = []
    for run in runs:
        family = []
        for subject, solution in solutions.items():
            experiment = Experiment(subject.case, subject.trials, seed, run, Purpose.CALIBRATION)
            family.append(Evidence(subject, solution, play(experiment)))
        # A shorter key than any block's, so no game shares this stream.
        key = np.random.SeedSequence(seed, spawn_key=(int(Purpose.CALIBRATION), run))
        families.append(_examine(family, run, np.random.default_rng(key)))
    return families


def randomised(p: float, hits: int, trials: int, chance: float, uniform: float) -> float:
    """A binomial p-value with a random part of its own outcome's chance taken off its tail.

    This is exactly uniform if `p` is twice the smaller tail, and not otherwise.
    """
    lower, upper = binom.cdf(hits, trials, chance), binom.sf(hits - 1, trials, chance)
    # At the median both tails pass a half, so `p` was cut off at 1 and does not tell the tail.
    tail = p / 2 if min(lower, upper) <= 0.5 else lower
    tail = max(0.0, tail - uniform * binom.pmf(hits, trials, chance))
    return float(2 * min(tail, 1 - tail))


def _examine(family: Sequence[Evidence], run: int, rng: np.random.Generator) -> CleanFamily:
    tests = records(judge_family(family, DEFAULT_ALPHA))
    return {
        "alarm": any(test["verdict"] == Agreement.DISAGREES for test in tests),
        "covered": all(test["low"] <= test["exact"] <= test["high"] for test in tests),
        "samples": list(_samples(family, tests, run, rng)),
    }


def _samples(
    family: Sequence[Evidence], tests: Sequence[dict[str, Any]], run: int, rng: np.random.Generator
) -> Iterator[Sample]:
    """One test of each kind from each case, since tests of the same games are not independent.

    The metrics take turns from run to run, whatever their results.
    """
    checks = [(evidence, check) for evidence in family for check in evidence.subject.checks()]
    candidates = defaultdict(list)
    for (evidence, check), test in zip(checks, tests, strict=True):
        if test["test"] in KINDS and test["se"] != 0:  # a certain event has no uniform p
            candidates[evidence.subject, test["test"]].append((evidence, check, test))
    for some in candidates.values():
        evidence, check, test = some[run % len(some)]
        p = test["p"]
        if test["test"] == "binomial":
            hits = evidence.tally.hits[check.key]
            p = randomised(p, hits, test["trials"], test["exact"], rng.random())
        if test["test"] == "chi_square":
            p = ndtr(-test["score"])  # Pearson's own, without the bound that shares its alpha
        # The family's own intervals miss too rarely for their misses to be counted.
        alone = compare(evidence, check, 1 - COVERAGE)
        covered = alone is not None and alone.low <= alone.exact <= alone.high
        yield {"game": test["game"], "test": test["test"], "p": p, "covered": covered}
