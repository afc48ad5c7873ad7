"""Everything that a build found, with the look-ups that chapters need."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from oddsaudit.agreement.checks import level_of_each
from oddsaudit.agreement.family import SHAPE_TESTS, Evidence
from oddsaudit.config.settings import Settings, name_of
from oddsaudit.model.game import Case, Key
from oddsaudit.model.registry import parse_case
from oddsaudit.model.tables import records
from oddsaudit.published import ARTICLES
from oddsaudit.reading.spins.counts import CountedTop

Row = dict[str, Any]


@dataclass(frozen=True)
class Cell:
    """One number of an article: its row of the audit, and its test if it was simulated."""

    case: Case
    audit: Row
    test: Row | None


@dataclass(frozen=True)
class Known:
    """The best that is known of a number: its exact value, or else its simulated one."""

    value: float
    is_exact: bool
    estimate: float
    low: float
    high: float


@dataclass(frozen=True)
class Findings:
    settings: Settings
    evidence: Sequence[Evidence]
    out_of_reach: Mapping[Case, str]
    tables: Mapping[str, pd.DataFrame]  # as published
    remarks: Sequence[str]  # from reading the claims files
    tops: Sequence[CountedTop]
    versions: Mapping[str, str]

    @cached_property
    def level_of_each(self) -> float:
        return level_of_each(self.settings.subjects, self.settings.level)

    @cached_property
    def tests(self) -> list[Row]:
        return records(self.tables["tests"])

    def test_of(self, case: Case, key: Key, of_shape: bool = False) -> Row | None:
        return self._tests_by_key.get((case, key, of_shape))

    def known(self, case: Case, metric: str) -> list[Known]:
        """For each seat, or just one for the whole game; none if the metric was not swept."""
        keys = case.keys_of(case.metrics[metric]) if metric in case.metrics else []
        return [_known(test) for key in keys if (test := self.test_of(case, key))]

    def evidence_of(self, game: str) -> list[Evidence]:
        return [each for each in self.evidence if each.subject.case.game == game]

    def cells(self, source: str, file: str = name_of(ARTICLES)) -> list[Cell]:
        cells = []
        for row in self.rows("audit", source=source, file=file):
            case = parse_case(row["game"], row["params"])
            cells.append(Cell(case, row, self.test_of(case, Key(row["metric"], row["seat"]))))
        return cells

    def rows(self, table: str, **wanted: object) -> list[Row]:
        """The rows of a table that have these values."""
        rows = self.tables[table]
        for column, value in wanted.items():
            rows = rows[rows[column] == value]
        return records(rows)

    def statements(self, game: str) -> dict[str, Row]:
        return {row["name"]: row for row in self.rows("statements", game=game)}

    @cached_property
    def _tests_by_key(self) -> dict[tuple[Case, Key, bool], Row]:
        cases = {(s.case.game, s.case.label): s.case for s in self.settings.subjects}
        return {
            (
                cases[row["game"], row["params"]],
                Key(row["metric"], row["seat"]),
                row["test"] in SHAPE_TESTS,
            ): row
            for row in self.tests
        }


def _known(test: Row) -> Known:
    estimate, is_exact = test["estimate"], test["exact"] is not None
    low, high = (math.nan if test[end] is None else test[end] for end in ("low", "high"))
    return Known(test["exact"] if is_exact else estimate, is_exact, estimate, low, high)
