"""All that an audit found, and the few words that sum it up."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from oddsaudit.base.wording import counted
from oddsaudit.claims.verdicts import IN_DOUBT, Judgement, Verdict
from oddsaudit.model.rows import AuditRow, StatementRow


def bare_reason(row: AuditRow) -> str:
    """Without the assumptions, for a page that states them apart."""
    return row["reason"].removesuffix(f"; assumed: {row['assumed']}")


class Counts(NamedTuple):
    """What became of the numbers of one source, or of all."""

    verdicts: Counter[str]
    unchecked: int
    failed_sums: int
    doubted: int = 0  # numbers that fit, though words beside them were not read

    @property
    def is_yes(self) -> bool:
        """Only if every number was read, and is confirmed."""
        all_confirmed = 0 < self.verdicts[Verdict.CONFIRMED] == self.verdicts.total()
        return all_confirmed and not (self.unchecked or self.failed_sums or self.doubted)

    @property
    def answer(self) -> str:
        """To the question whether the numbers are right."""
        total, refuted = self.verdicts.total(), self.verdicts[Verdict.REFUTED]
        if self.is_yes:
            return "Yes."
        if not total:
            return "None was checked."
        if refuted:
            words = f"{refuted:,} of {total:,} {'is' if refuted == 1 else 'are'} refuted"
        elif self.verdicts[Verdict.UNDECIDABLE] == total:
            words = "There is no telling"
        elif total == 1:
            words = f"1 is {next(self.verdicts.elements()).replace('_', ' ')}"
        else:
            words = f"None of {total:,} is refuted"
        if self.doubted:
            words += f"; {self._in_doubt}"
        unread = f"{self.unchecked:,} {'was' if self.unchecked == 1 else 'were'} not checked"
        return f"{words}; {unread}." if self.unchecked else f"{words}."

    @property
    def _in_doubt(self) -> str:
        return (
            f"{self.doubted:,} {'fits' if self.doubted == 1 else 'fit'} only on a doubtful reading"
        )

    def __str__(self) -> str:
        """Such as "9 numbers: 6 confirmed, 2 refuted, 1 not checked"."""
        counts = {verdict.replace("_", " "): self.verdicts[verdict] for verdict in Verdict}
        counts["not checked"] = self.unchecked
        parts = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
        if self.doubted:
            parts += f" ({self._in_doubt})"
        return f"{counted(sum(counts.values()), 'number')}: {parts}"


@dataclass(frozen=True)
class Audit:
    table: pd.DataFrame
    sums: pd.DataFrame
    unchecked: pd.DataFrame
    diagnoses: Mapping[str, str]  # by source: the one cause that explains all that is refuted
    remarks: Sequence[str]
    judgements: Sequence[Judgement] = ()  # one for each row of `table`; a build keeps none
    formulas: Sequence[StatementRow] = ()  # the articles' own, where no file was named

    @cached_property
    def failed_sums(self) -> pd.DataFrame:
        return self.sums[~self.sums["holds"].astype(bool)]

    @cached_property
    def _doubted(self) -> Counter[str]:
        """By source."""
        has_doubt = [IN_DOUBT in reason for reason in self.table["reason"].tolist()]
        return Counter(self.table["source"][has_doubt])

    @property
    def counts(self) -> Counts:
        verdicts, doubted = Counter(self.table["verdict"]), self._doubted.total()
        return Counts(verdicts, len(self.unchecked), len(self.failed_sums), doubted)

    @cached_property
    def counts_by_source(self) -> dict[str, Counts]:
        verdicts: dict[str, Counter[str]] = defaultdict(Counter)
        for source, verdict in zip(self.table["source"], self.table["verdict"], strict=True):
            verdicts[source][verdict] += 1
        unchecked, failed = Counter(self.unchecked["source"]), Counter(self.failed_sums["source"])
        return {
            source: Counts(
                verdicts[source], unchecked[source], failed[source], self._doubted[source]
            )
            for source in dict.fromkeys([*verdicts, *unchecked])
        }

    @cached_property
    def shared_causes(self) -> dict[str, str]:
        """The diagnoses that stand for the hints of several numbers; one number keeps its own."""
        return {
            source: words
            for source, words in self.diagnoses.items()
            if source in self.counts_by_source
            and self.counts_by_source[source].verdicts[Verdict.REFUTED] > 1
        }
