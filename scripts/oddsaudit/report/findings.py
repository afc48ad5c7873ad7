"""Everything that a build found, with the look-ups that chapters need."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from oddsaudit.agreement.checks import alpha_of_each
from oddsaudit.agreement.family import SHAPE_TESTS, Evidence
from oddsaudit.checking.result import CheckResult
from oddsaudit.claims.formulas.outcome import Outcome
from oddsaudit.claims.statements import OWN_SOURCE
from oddsaudit.config.settings import Settings, name_of
from oddsaudit.model.game import Case, Key
from oddsaudit.model.registry import parse_case
from oddsaudit.model.rows import AuditRow, StatementRow, TestRow
from oddsaudit.model.tables import rows_of
from oddsaudit.published import ARTICLES
from oddsaudit.report.known import Known
from oddsaudit.stats.batches import BATCH_TESTS
from oddsaudit.stats.comparison import Agreement
from oddsaudit.tops.fairness import Study


class ArticleNumber(NamedTuple):
    """A published number with its audit, and the test of our simulation of it."""

    case: Case
    audit: AuditRow
    test: TestRow | None  # if it was simulated


@dataclass(frozen=True)
class Findings:
    """All results of one build, from which the report is written."""

    settings: Settings
    evidence: Sequence[Evidence]
    out_of_reach: Mapping[Case, str]
    tables: Mapping[str, pd.DataFrame]  # as published
    diagnoses: Mapping[str, str]  # by source
    remarks: Sequence[str]  # from reading the claims files
    tops: Study | None
    versions: Mapping[str, str]
    formulas: Sequence[Outcome] = ()  # the config's own
    logs: Sequence[CheckResult] = ()

    @cached_property
    def alpha_of_each(self) -> float:
        """Each single test's share of the family's alpha, which sets the intervals' width."""
        return alpha_of_each(self.settings.subjects, self.settings.family_alpha)

    @cached_property
    def games(self) -> list[str]:
        """The games that were swept, in the config's order."""
        return list(dict.fromkeys(each.subject.case.game for each in self.evidence))

    @cached_property
    def tests(self) -> list[TestRow]:
        return rows_of(self.tables["tests"], TestRow)

    @cached_property
    def independence(self) -> list[TestRow]:
        """The tests of whether the simulated games depend on each other."""
        return rows_of(self.tables["independence"], TestRow)

    @cached_property
    def cleared(self) -> list[TestRow]:
        """The tests that the first look rejected, and the second did not."""
        looked_at_twice = (row for row in (*self.tests, *self.independence) if row["second_trials"])
        return [row for row in looked_at_twice if row["verdict"] != Agreement.DISAGREES]

    def audit(self, **wanted: object) -> list[AuditRow]:
        """The rows of the audit's table whose columns have the given values."""
        return rows_of(self.tables["audit"], AuditRow, **wanted)

    def statements(self, **wanted: object) -> list[StatementRow]:
        """The rows of the table of statements whose columns have the given values."""
        return rows_of(self.tables["statements"], StatementRow, **wanted)

    def published_statements(self, game: str) -> list[StatementRow]:
        """The checked statements about a game, without the config's own formulas."""
        return [row for row in self.statements(game=game) if row["source"] != OWN_SOURCE]

    def test_of(self, case: Case, key: Key, of_shape: bool = False) -> TestRow | None:
        """Finds the test of a quantity's mean, or with `of_shape` that of its distribution."""
        return self._tests_by_key.get((case, key, of_shape))

    def known(self, case: Case, metric: str) -> list[Known]:
        """Finds a metric's values: one for each seat or one in all; none if it was not swept."""
        keys = case.keys_of(case.metrics[metric]) if metric in case.metrics else []
        return [Known.tested(test) for key in keys if (test := self.test_of(case, key))]

    def evidence_of(self, game: str) -> list[Evidence]:
        """The exact values and the tally of each swept case of a game."""
        return [each for each in self.evidence if each.subject.case.game == game]

    def numbers_of(self, source: str, file: str = name_of(ARTICLES)) -> list[ArticleNumber]:
        """The audited numbers of one source in a claims file, each with its case and test."""
        return [
            ArticleNumber(case, row, self.test_of(case, Key(row["metric"], row["seat"])))
            for row in self.audit(source=source, file=file)
            for case in [parse_case(row["game"], row["params"])]
        ]

    @cached_property
    def _tests_by_key(self) -> dict[tuple[Case, Key, bool], TestRow]:
        cases = {(s.case.game, s.case.label): s.case for s in self.settings.subjects}
        return {
            (
                cases[row["game"], row["params"]],
                Key(row["metric"], row["seat"]),
                row["test"] in SHAPE_TESTS,
            ): row
            for row in self.tests
            if row["test"] not in BATCH_TESTS
        }
