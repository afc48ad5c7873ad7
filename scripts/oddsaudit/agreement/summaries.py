"""Estimates a simulation's medians, tails and standard deviations, beside any exact values."""

from collections.abc import Iterator, Sequence

from oddsaudit.agreement.family import Evidence
from oddsaudit.model.summary import Summary, summarised
from oddsaudit.model.tables import key_cells
from oddsaudit.simulation.summaries import Tallied
from oddsaudit.theory.facts import exact_value

TEST = "summary"  # in the column `test`; the test of the whole distribution covers these rows


def summary_rows(
    evidence: Evidence, summaries: Sequence[Summary], alpha: float
) -> Iterator[dict[str, object]]:
    """Yields a row for the table of tests for each summary: an estimate, but no verdict.

    The rows' intervals share the level `alpha`.
    """
    case, tally = evidence.subject.case, evidence.tally
    asked = summarised(case, summaries)
    for metric, key, summary in asked:
        value = evidence.solution.get(key)
        exact = exact_value(summary, metric, value)
        sample = Tallied(tally, case, key)
        found = sample.estimate(summary, alpha / len(asked), value.kurtosis if value else None)
        yield key_cells(case, key, summary.level) | {
            "summary": summary.name,
            "test": TEST,
            "trials": tally.games,
            "estimate": found.value,
            "exact": None if exact is None else float(exact),
            "se": found.se,
            "low": found.low,
            "high": found.high,
        }
