"""The last chapter: every case's exact and simulated values, for any game."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from oddsaudit.agreement.family import Evidence
from oddsaudit.base.wording import DASH, decimals_for, fixed, significant
from oddsaudit.model.game import Key
from oddsaudit.model.registry import parameters_of
from oddsaudit.model.rows import TestRow
from oddsaudit.report.document import Chapter
from oddsaudit.report.findings import Findings

_MOST_ROWS, _MOST_COLUMNS = 60, 6
_SHORT_CASE = 20  # characters


@dataclass(frozen=True)
class ValuePair:
    """One quantity's exact and simulated value, as a table prints them."""

    exact: str
    simulated: str
    disagrees: bool


@dataclass(frozen=True)
class ValueTable:
    """A table with a row for each case and a column for each metric or seat."""

    title: str
    heads: list[str]
    rows: list[tuple[str, int, list[ValuePair | None]]]
    rows_left_out: int
    seats_left_out: bool

    @property
    def is_crowded(self) -> bool:
        """Whether long names of cases need the room more than the numbers do."""
        return len(self.heads) > 4 and any(len(case) > _SHORT_CASE for case, *_ in self.rows)


def estimates_chapter(findings: Findings, games: Sequence[str]) -> Chapter:
    context = {
        "tables": [table for game in games for table in value_tables(findings, game)],
        "coverage": 1 - findings.settings.family_alpha,
        "out_of_reach": [each for each in findings.out_of_reach.items() if each[0].game in games],
    }
    return Chapter("Values by case", "report/chapters/estimates.html.j2", context)


def value_tables(findings: Findings, game: str) -> Iterator[ValueTable]:
    """Yields a game's tables: for metrics of the whole game, then one for each by seat."""
    parameters, evidence = parameters_of(game), findings.evidence_of(game)
    tested = {check.key for each in evidence for check in each.subject.checks()}
    whole_game = [(m.title, Key(m.name)) for m in parameters.METRICS if Key(m.name) in tested]
    for first in range(0, len(whole_game), _MOST_COLUMNS):
        columns = dict(whole_game[first : first + _MOST_COLUMNS])
        yield _table(findings, parameters.TITLE, evidence, columns)
    for metric in parameters.METRICS:
        seats = sorted(key.seat for key in tested if key.metric == metric.name and key.seat)
        if seats:
            columns = {f"Seat {seat}": Key(metric.name, seat) for seat in seats[:_MOST_COLUMNS]}
            title = f"{parameters.TITLE}: {metric.title.lower()}"
            yield _table(findings, title, evidence, columns, len(seats) > _MOST_COLUMNS)


def _table(
    findings: Findings,
    title: str,
    evidence: Sequence[Evidence],
    columns: dict[str, Key],
    seats_left_out: bool = False,
) -> ValueTable:
    rows = []
    for subject in (each.subject for each in evidence):
        tests = [findings.test_of(subject.case, key) for key in columns.values()]
        if any(tests):
            rows.append(
                (subject.case.in_words, subject.trials, [_entry(t) if t else None for t in tests])
            )
    left_out = max(0, len(rows) - _MOST_ROWS)
    return ValueTable(title, list(columns), rows[:_MOST_ROWS], left_out, seats_left_out)


def _entry(test: TestRow) -> ValuePair:
    """Prints a test's two values, with as many decimals as its interval warrants."""
    estimate, exact, low, high = test["estimate"], test["exact"], test["low"], test["high"]
    reach = None if low is None or high is None else max(high - estimate, estimate - low)
    decimals = min(5, decimals_for(reach))
    is_tiny = exact is not None and 0 < abs(exact) < 1e-4
    return ValuePair(
        significant(exact) if is_tiny else fixed(exact, decimals),
        f"{fixed(estimate, decimals)} ± {DASH if reach is None else _rounded_up(reach, decimals)}",
        test["verdict"] == "disagrees",
    )


def _rounded_up(reach: float, decimals: int) -> str:
    return fixed(math.ceil(reach * 10**decimals) / 10**decimals, decimals)
