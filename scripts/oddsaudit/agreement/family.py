"""Tests a whole family of simulations against exact values, and gives each test its verdict."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from oddsaudit.agreement.checks import Check, Subject, alpha_of_each
from oddsaudit.model.game import Kind
from oddsaudit.model.rows import TestRow
from oddsaudit.model.tables import KEY_COLUMNS, key_cells, make_table
from oddsaudit.simulation.estimates import estimate, sample_sd
from oddsaudit.simulation.tally import Tally
from oddsaudit.stats.comparison import Agreement, Comparison
from oddsaudit.stats.distributions import compare_distribution
from oddsaudit.stats.means import compare_mean
from oddsaudit.stats.multiplicity import holm
from oddsaudit.stats.precision import LEAST_EXPECTED
from oddsaudit.stats.proportions import compare_proportion
from oddsaudit.theory.values import Solution

COLUMNS = tuple(TestRow.__annotations__)
SHAPE_TESTS = ("chi_square", "cdf_bound")


@dataclass(frozen=True)
class Evidence:
    """Both sides of one case. `solution` is empty when the case is out of the solver's reach."""

    subject: Subject
    solution: Solution
    tally: Tally


def judge_family(
    family: Sequence[Evidence], alpha: float, least_expected: int = LEAST_EXPECTED
) -> pd.DataFrame:
    """The table of tests. A shape with no exact law has no row, but keeps its share of `alpha`."""
    each = alpha_of_each((evidence.subject for evidence in family), alpha)
    checks = [(evidence, check) for evidence in family for check in evidence.subject.checks()]
    comparisons = [compare(evidence, check, each, least_expected) for evidence, check in checks]
    adjusted = holm([comparison.p if comparison else 1.0 for comparison in comparisons])

    rows = []
    for (evidence, check), comparison, p_holm in zip(checks, comparisons, adjusted, strict=True):
        case, tally = evidence.subject.case, evidence.tally
        row = key_cells(case, check.key) | {"trials": tally.games}
        if comparison:
            rows.append(row | _judged(comparison, p_holm, alpha, tally.games))
        elif not check.of_shape:
            value, se, low, high = estimate(tally, case, check.key, None, each)
            alone = {"estimate": value, "se": se, "low": low, "high": high}
            rows.append(row | alone | {"test": "none", "verdict": Agreement.NO_EXACT_VALUE.value})
    return make_table(rows, COLUMNS)


def convergence_table(progress: Iterable[tuple[Subject, Sequence[Tally]]]) -> pd.DataFrame:
    """Each estimate as it stood after more and more games."""
    rows = (
        key_cells(subject.case, key) | {"trials": tally.games, "estimate": tally.mean(key)}
        for subject, totals in progress
        for _, key, of_shape in subject.checks()
        if not of_shape
        for tally in totals
    )
    return make_table(rows, (*KEY_COLUMNS, "trials", "estimate"))


def compare(
    evidence: Evidence, check: Check, alpha: float, least_expected: int = LEAST_EXPECTED
) -> Comparison | None:
    """The test that fits the metric's kind, or None without an exact value."""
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
    return compare_mean(tally.mean(key), tally.games, exact, sd, kurtosis, alpha, margin)


def _judged(comparison: Comparison, p_holm: float, alpha: float, games: int) -> dict[str, Any]:
    verdict = comparison.verdict(rejected=p_holm <= alpha)
    needed = comparison.games_needed if comparison.games_needed > games else 2 * games
    return asdict(comparison) | {
        "p_holm": p_holm,
        "verdict": verdict.value,
        "trials_needed": min(needed, 10**18) if verdict is Agreement.INCONCLUSIVE else None,
    }
