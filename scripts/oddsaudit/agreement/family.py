"""Tests a whole family of simulations against exact values, and gives each test its verdict."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, Self

import numpy as np
import pandas as pd

from oddsaudit.agreement.checks import Check, Subject, alpha_of_each
from oddsaudit.model.game import Kind
from oddsaudit.model.naming import case_in_words, game_title, name_row
from oddsaudit.model.rows import TestRow
from oddsaudit.model.tables import KEY_COLUMNS, key_cells, make_table
from oddsaudit.simulation.estimates import estimate, sample_sd
from oddsaudit.simulation.tally import Tally
from oddsaudit.stats.batches import BATCH_TESTS
from oddsaudit.stats.comparison import Agreement, Comparison
from oddsaudit.stats.distributions import compare_distribution
from oddsaudit.stats.means import compare_mean
from oddsaudit.stats.multiplicity import holm
from oddsaudit.stats.precision import LEAST_EXPECTED
from oddsaudit.stats.proportions import compare_proportion
from oddsaudit.theory.values import Solution

COLUMNS = tuple(TestRow.__annotations__)
SHAPE_TESTS = ("chi_square", "cdf_bound")
NOT_REJECTED = "not_rejected"  # the better verdict of a test that has no margin to agree within


@dataclass(frozen=True)
class Evidence:
    """Holds the exact values and the simulated games of one case.

    `solution` is empty when the case is out of the solver's reach.
    """

    subject: Subject
    solution: Solution
    tally: Tally
    batches: Sequence[Tally] = ()  # the same games, in the order played

    @classmethod
    def of(cls, subject: Subject, solution: Solution, batches: Sequence[Tally]) -> Self:
        """Makes the evidence from batches of games, by adding them up."""
        return cls(subject, solution, sum(batches, Tally(0)), batches)


def judge_family(
    family: Sequence[Evidence], alpha: float, least_expected: int = LEAST_EXPECTED
) -> pd.DataFrame:
    """Tests every case against its exact values once, and returns the table of tests.

    A shape with no exact law has no row, but keeps its share of alpha.
    """
    each = alpha_of_each((evidence.subject for evidence in family), alpha)
    tests = []
    for evidence in family:
        case, tally = evidence.subject.case, evidence.tally
        for check in evidence.subject.checks():
            cells = key_cells(case, check.key) | {"trials": tally.games}
            comparison = compare(evidence, check, each, least_expected)
            if not (comparison or check.of_shape):
                value, se, low, high = estimate(tally, case, check.key, None, each)
                cells |= {"estimate": value, "se": se, "low": low, "high": high}
                cells |= {"test": "none", "verdict": Agreement.NO_EXACT_VALUE.value}
            tests.append((cells, comparison))
    return judge_comparisons(tests, alpha)


def judge_comparisons(
    tests: Sequence[tuple[Mapping[str, Any], Comparison | None]], alpha: float
) -> pd.DataFrame:
    """Applies Holm's correction to a family of tests, and returns their rows with verdicts.

    Each test comes with its row's key cells and `trials`. Cells with no comparison count towards
    the family, and make a row if they have a verdict.
    """
    adjusted = holm([comparison.p if comparison else 1.0 for _, comparison in tests])
    rows = []
    for (cells, comparison), p_holm in zip(tests, adjusted, strict=True):
        if comparison:
            verdict = verdict_cells(comparison, p_holm <= alpha, cells["trials"])
            rows.append({**cells, **vars(comparison), "p_holm": p_holm, **verdict})
        elif "verdict" in cells:
            rows.append(dict(cells))
    return make_table(rows, COLUMNS)


def verdict_cells(comparison: Comparison, rejected: bool, games: int) -> dict[str, object]:
    """Returns a test's cell `verdict` and, if that is inconclusive, the games that it needs."""
    verdict = comparison.verdict(rejected)
    if verdict is not Agreement.INCONCLUSIVE:
        return {"verdict": verdict.value}
    if comparison.margin is None:
        return {"verdict": NOT_REJECTED}
    needed = comparison.games_needed if comparison.games_needed > games else 2 * games
    return {"verdict": verdict.value, "trials_needed": min(needed, 10**18)}


def name_test(row: TestRow) -> str:
    """Names a test for a reader: "Old Maid, 13 pairs: pairs left, distribution"."""
    if row["test"] in BATCH_TESTS:
        case = case_in_words(row["game"], row["params"])
        return f"{game_title(row['game'])}, {case}: independence of games"
    return f"{name_row(row)}, distribution" if row["test"] in SHAPE_TESTS else name_row(row)


def convergence_table(family: Iterable[Evidence]) -> pd.DataFrame:
    """Returns each estimate as it stood whenever the games had doubled, and at the end."""
    rows = []
    for evidence in family:
        case, games = evidence.subject.case, evidence.tally.games
        totals = accumulate(evidence.batches)
        milestones = [t for t in totals if t.games.bit_count() == 1 or t.games == games]
        rows += [
            key_cells(case, key) | {"trials": tally.games, "estimate": tally.mean(key)}
            for _, key, of_shape in evidence.subject.checks()
            if not of_shape
            for tally in milestones
        ]
    return make_table(rows, (*KEY_COLUMNS, "trials", "estimate"))


def compare(
    evidence: Evidence, check: Check, alpha: float, least_expected: int = LEAST_EXPECTED
) -> Comparison | None:
    """Runs one check by the test that suits its metric. Returns None without an exact value."""
    tally, key = evidence.tally, check.key
    value = evidence.solution.get(key)
    if value is None:
        return None
    if check.of_shape:
        if value.law is None:
            return None
        chances = np.array([*value.law.chances, value.law.tail], dtype=float)
        return compare_distribution(tally.histograms[key], chances, alpha, least_expected)
    exact, margin = float(value.mean), evidence.subject.margin
    if check.metric.kind is Kind.PROPORTION:
        return compare_proportion(tally.hits[key], tally.games, exact, alpha, margin)
    sd = sample_sd(tally, key) if value.variance is None else math.sqrt(max(0, value.variance))
    if value.variance is None and sd == 0:
        return None  # a few equal games do not show that the quantity is constant
    kurtosis = value.kurtosis or (value.law.kurtosis() if value.law else None)
    margin = margin if check.metric.kind is Kind.MEAN else None
    mean = exact if abs(tally.mean(key) - exact) <= value.rounding else tally.mean(key)
    return compare_mean(mean, tally.games, exact, sd, kurtosis, alpha, margin)
