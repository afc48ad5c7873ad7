"""Takes a second look before any alarm: a rejected test is repeated on fresh games.

A sound build raises an alarm only if chance fools both looks, so at most alpha · SECOND_ALPHA of
the time. A real error shows again, and more clearly, since the second look has more games.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, cast

import pandas as pd

from oddsaudit.agreement.checks import Check, Subject
from oddsaudit.agreement.family import (
    COLUMNS,
    SHAPE_TESTS,
    Evidence,
    compare,
    convergence_table,
    judge_family,
    verdict_cells,
)
from oddsaudit.agreement.independence import batch_comparisons, judge_independence
from oddsaudit.model.game import Case, Key
from oddsaudit.model.rows import TestRow
from oddsaudit.model.tables import make_table, rows_of
from oddsaudit.simulation.blocks import MAX_TRIALS
from oddsaudit.simulation.tally import Tally
from oddsaudit.stats.batches import BATCH_TESTS
from oddsaudit.stats.comparison import Agreement, Comparison
from oddsaudit.stats.multiplicity import holm
from oddsaudit.stats.precision import LEAST_EXPECTED, SECOND_ALPHA

LEAST_FACTOR, _MOST_FACTOR = 4, 1024  # the second look's games, over those of the first

Batches = Sequence[Tally]


class _Suspect(NamedTuple):
    """Holds a test that the first look rejected, and that a second may clear."""

    position: int  # among the first look's rows
    evidence: Evidence


@dataclass(frozen=True)
class FirstLook:
    """Holds the first round of tests, and gives final verdicts once any second games are played."""

    family: Sequence[Evidence]
    rows: Sequence[TestRow]  # the tests against exact values, then those of independence
    least_expected: int

    @cached_property
    def to_replay(self) -> list[Subject]:
        """Returns the cases that need a second look, each with the games to play for it."""
        games: dict[Subject, int] = {}
        for position, evidence in self._suspects:
            enough = self._games_to_confirm(self.rows[position], evidence)
            games[evidence.subject] = max(games.get(evidence.subject, 0), enough)
        return [replace(subject, trials=trials) for subject, trials in games.items()]

    def concluded(self, second: Mapping[Case, Batches]) -> list[TestRow]:
        """Returns each row with its final verdict, given fresh games for the cases `to_replay`."""
        fresh = {
            evidence.subject: Evidence.of(evidence.subject, evidence.solution, batches)
            for evidence in self.family
            if (batches := second.get(evidence.subject.case))
        }
        first = {position: self.rows[position] for position, _ in self._suspects}
        again = [
            (fresh[old.subject].tally.games, self._compare(first[position], fresh[old.subject]))
            for position, old in self._suspects
        ]
        final = dict(zip(first, conclude(list(first.values()), again), strict=True))
        return [final.get(position, row) for position, row in enumerate(self.rows)]

    def concluded_by(self, play: Callable[[Subject], Batches]) -> list[TestRow]:
        """Plays any second look with `play`, and returns each row with its final verdict."""
        return self.concluded({subject.case: play(subject) for subject in self.to_replay})

    def tables(self, second: Mapping[Case, Batches]) -> dict[str, pd.DataFrame]:
        """Returns the final tables of tests, independence and convergence, by name.

        A failed test of independence is among the tests too, so that one table holds every alarm.
        """
        rows = self.concluded(second)
        tests = (r for r in rows if r["test"] not in BATCH_TESTS or _is_rejected(r))
        return {
            "tests": make_table(tests, COLUMNS),
            "independence": make_table((r for r in rows if r["test"] in BATCH_TESTS), COLUMNS),
            "convergence": convergence_table(self.family),
        }

    @cached_property
    def _rejected(self) -> list[_Suspect]:
        """Lists every test that the first look rejected."""
        by_name = {(each.subject.case.game, each.subject.case.label): each for each in self.family}
        return [
            _Suspect(position, by_name[row["game"], row["params"]])
            for position, row in enumerate(self.rows)
            if _is_rejected(row)
        ]

    @cached_property
    def _suspects(self) -> list[_Suspect]:
        """Lists the rejected tests that get a second look: all but those beyond any doubt."""
        return [
            _Suspect(position, evidence)
            for position, evidence in self._rejected
            if (seen := self._compare(self.rows[position], evidence)) and not seen.is_decisive
        ]

    def _compare(self, row: TestRow, evidence: Evidence) -> Comparison | None:
        """Repeats this row's test on `evidence`, at its share of the second look's alpha."""
        if row["test"] in BATCH_TESTS:
            found = (each for _, each in batch_comparisons(evidence.batches))
            return next((each for each in found if each.test == row["test"]), None)
        metric, key = evidence.subject.case.metrics[row["metric"]], Key(row["metric"], row["seat"])
        check = Check(metric, key, row["test"] in SHAPE_TESTS)
        return compare(evidence, check, self._alpha_of_each, self.least_expected)

    @property
    def _alpha_of_each(self) -> float:
        return SECOND_ALPHA / len(self._rejected)

    def _games_to_confirm(self, row: TestRow, evidence: Evidence) -> int:
        """Returns the games for a second look: twice as many as would reject the same estimate.

        Four times the first look is nearly always enough. It is not where only Chebyshev's bound
        holds so far out in the tail, or where the first look had a lenient alpha.
        """
        games, half = evidence.tally.games, evidence.tally + evidence.tally
        while row["test"] not in BATCH_TESTS and 2 * half.games < _MOST_FACTOR * games:
            seen_again = self._compare(row, replace(evidence, tally=half))
            if seen_again and seen_again.p <= self._alpha_of_each:
                break
            half += half
        return min(2 * half.games, LEAST_FACTOR * MAX_TRIALS)


def first_look(
    family: Sequence[Evidence], alpha: float, least_expected: int = LEAST_EXPECTED
) -> FirstLook:
    """Tests a family against its exact values and for independence, for the first time."""
    tables = judge_family(family, alpha, least_expected), judge_independence(family, alpha)
    rows = [row for table in tables for row in rows_of(table, TestRow)]
    return FirstLook(family, rows, least_expected)


def conclude(
    rejected: Sequence[TestRow], again: Sequence[tuple[int, Comparison | None]]
) -> list[TestRow]:
    """Returns the rejected rows with the result of their second look, which decides the verdict.

    `again` has for each row the number of fresh games, and the test on them.
    """
    adjusted = holm([comparison.p if comparison else 1.0 for _, comparison in again])
    rows = []
    for row, (games, comparison), p_holm in zip(rejected, again, adjusted, strict=True):
        cells: dict[str, object] = {"second_trials": games, "verdict": Agreement.INCONCLUSIVE.value}
        if comparison:
            cells |= verdict_cells(comparison, p_holm <= SECOND_ALPHA, games) | {
                "second_estimate": comparison.estimate,
                "second_low": comparison.low,
                "second_high": comparison.high,
                "second_p": comparison.p,
                "second_p_holm": p_holm,
            }
        rows.append(cast(TestRow, {**row, **cells}))
    return rows


def _is_rejected(row: TestRow) -> bool:
    return row["verdict"] == Agreement.DISAGREES
