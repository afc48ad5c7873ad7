"""Holds all that an audit found, and sums it up in a few words."""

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
    """Returns a row's reason without its closing "; assumed: …", for pages that show that apart."""
    return row["reason"].removesuffix(f"; assumed: {row['assumed']}")


class Counts(NamedTuple):
    """Counts the numbers of one source, or of a whole audit, by what became of them."""

    verdicts: Counter[str]
    unchecked: int
    failed_sums: int
    doubted: int = 0  # numbers that fit, though words beside them were not read

    @property
    def is_yes(self) -> bool:
        """Tells whether the numbers can be called right: all read, confirmed, and beyond doubt."""
        all_confirmed = 0 < self.verdicts[Verdict.CONFIRMED] == self.verdicts.total()
        return all_confirmed and not (self.unchecked or self.failed_sums or self.doubted)

    @property
    def answer(self) -> str:
        """Answers "are the numbers right?" in a sentence: "Yes." or "2 of 9 are refuted." """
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
        """Says how many numbers fit only on a doubtful reading."""
        return (
            f"{self.doubted:,} {'fits' if self.doubted == 1 else 'fit'} only on a doubtful reading"
        )

    def __str__(self) -> str:
        """Returns a summary such as "9 numbers: 6 confirmed, 2 refuted, 1 not checked"."""
        counts = {verdict.replace("_", " "): self.verdicts[verdict] for verdict in Verdict}
        counts["not checked"] = self.unchecked
        parts = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
        if self.doubted:
            parts += f" ({self._in_doubt})"
        return f"{counted(sum(counts.values()), 'number')}: {parts}"


@dataclass(frozen=True)
class Audit:
    """Holds an audit's results: the verdicts, the sums over seats, and the numbers not checked."""

    table: pd.DataFrame
    sums: pd.DataFrame
    unchecked: pd.DataFrame
    diagnoses: Mapping[str, str]  # by source: the one cause that explains all that is refuted
    remarks: Sequence[str]
    judgements: Sequence[Judgement] = ()  # one for each row of `table`; a build keeps none
    formulas: Sequence[StatementRow] = ()  # the articles' own, where no file was named

    @cached_property
    def failed_sums(self) -> pd.DataFrame:
        """Returns the rows of `sums` whose seats do not add up as they must."""
        return self.sums[~self.sums["holds"].astype(bool)]

    @cached_property
    def _doubted(self) -> Counter[str]:
        """Counts for each source the numbers that fit, though words beside them were not read."""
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
        """Returns the diagnosis of each source with several refuted numbers.

        It is shown once, in place of their hints. A lone refuted number shows its own hint.
        """
        return {
            source: words
            for source, words in self.diagnoses.items()
            if source in self.counts_by_source
            and self.counts_by_source[source].verdicts[Verdict.REFUTED] > 1
        }
