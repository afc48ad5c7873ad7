"""The referee's sheet: an audit as a chapter, with a section for each source."""

from collections import defaultdict
from dataclasses import dataclass

import pandas as pd

from oddsaudit.base.wording import counted, fixed, shortened, significant
from oddsaudit.claims.outcome import Audit, Counts, bare_reason
from oddsaudit.claims.verdicts import GRAVEST_FIRST, Verdict
from oddsaudit.model.claim import Unchecked
from oddsaudit.model.naming import case_in_words, game_title, metric_title, name_quantity
from oddsaudit.model.rows import AuditRow, SumRow
from oddsaudit.model.tables import rows_of
from oddsaudit.published import author
from oddsaudit.report.document import Answer, Chapter, Tone

# Nobody reads more than this on paper, and laying it out takes minutes.
MOST_SOURCES = 20
MOST_ROWS = 600
MOST_FINDINGS = 100
MOST_NOTES = 10
MOST_NOISY = 3


class Shown(AuditRow):
    """A row of the audit, with the words and digits in which the chapter prints it."""

    case: str
    quantity: str
    exact_text: str


@dataclass(frozen=True)
class SourceSection:
    """What the chapter shows of one source. Its lists are cut to fit; `counts` has all."""

    source: str
    counts: Counts
    diagnosis: str | None
    tables: dict[str, list[Shown]]  # by the game's title
    findings: list[Shown]
    noisy: list[Shown]  # the first few within noise, whose reasons say what could have hidden
    sums: int
    failed_sums: list[SumRow]
    unchecked: dict[str, list[Unchecked]]  # by the reason


def claims_chapter(audit: Audit) -> Chapter:
    sources = _sources_to_show(audit)
    context = {
        "sections": [_section(audit, source, len(sources)) for source in sources],
        "more_sources": len(audit.counts_by_source) - len(sources),
        "formula_rows": audit.formulas,
        "remarks": audit.remarks[:MOST_NOTES],
        "more_remarks": len(audit.remarks[MOST_NOTES:]),
    }
    template = "report/chapters/claims.html.j2"
    return Chapter("Audit of published numbers", template, context, [_answer(audit)])


def tone_of(counts: Counts) -> Tone:
    """Colours an audit's answer: bad if anything is refuted, good for a yes, else neutral."""
    return "bad" if counts.verdicts[Verdict.REFUTED] else "good" if counts.is_yes else "neutral"


def _sources_to_show(audit: Audit) -> list[str]:
    """Chooses the sources that get a section; if too many, the refuted ones first."""
    counts = audit.counts_by_source
    if len(counts) <= MOST_SOURCES:
        return list(counts)
    return sorted(counts, key=lambda name: not counts[name].verdicts[Verdict.REFUTED])[
        :MOST_SOURCES
    ]


def _answer(audit: Audit) -> Answer:
    """Answers "Are the audited numbers right?" for the first page, with one error as an example."""
    counts = audit.counts
    sentences = [f"{counts}."]
    if failed := counts.failed_sums:
        verb = "does" if failed == 1 else "do"
        sentences.append(
            f"Of {counted(len(audit.sums), 'sum')} that the rules fix, {failed:,} {verb} not hold."
        )
    for row in _shown(audit.table[audit.table["verdict"] == Verdict.REFUTED].head(1)):
        mend = f"should read {row['should_print']}" if row["should_print"] else "is refuted"
        example = f"For {row['case']}, {row['printed']} ({row['quantity'].lower()}) {mend}."
        diagnosis = audit.shared_causes.get(row["source"])
        whose = f"{shortened(author(row['source']))}: " * (len(audit.counts_by_source) > 1)
        sentences.append(whose + (diagnosis or shortened(example)))
    question = "Are the audited numbers right?"
    return Answer(question, counts.answer, " ".join(sentences), tone_of(counts))


def _section(audit: Audit, source: str, sections: int) -> SourceSection:
    """Picks what to show of one source, gravest rows first, in its share of the space."""
    rows, sums, failed_sums, unread = (
        table[table["source"] == source].reset_index(drop=True)
        for table in (audit.table, audit.sums, audit.failed_sums, audit.unchecked)
    )
    gravity = rows["verdict"].map(GRAVEST_FIRST.index).astype(int).sort_values(kind="stable")
    grave = gravity.index[gravity < GRAVEST_FIRST.index(Verdict.WITHIN_NOISE)]
    tables, unchecked = defaultdict(list), defaultdict(list)
    for row in _shown(rows.loc[sorted(gravity.index[: MOST_ROWS // sections])]):
        tables[game_title(row["game"])].append(row)
    for cells in unread[list(Unchecked._fields)].head(MOST_FINDINGS // sections).to_numpy():
        number = Unchecked._make(cells)
        unchecked[number.reason].append(number)
    return SourceSection(
        source,
        audit.counts_by_source[source],
        audit.shared_causes.get(source),
        tables,
        _shown(rows.loc[grave[: MOST_FINDINGS // sections]]),
        _shown(rows[rows["verdict"] == Verdict.WITHIN_NOISE].head(MOST_NOISY)),
        len(sums),
        rows_of(failed_sums.head(MOST_NOTES), SumRow),
        unchecked,
    )


def _shown(audit: pd.DataFrame) -> list[Shown]:
    """Adds to each row of an audit the words and digits in which it is printed."""
    rows = rows_of(audit, Shown)
    for row in rows:
        exact, fraction = row["exact"], row["fraction"]
        is_tiny = exact is not None and 0 < abs(exact) < 1e-3
        row["reason"] = bare_reason(row)
        row["case"] = case_in_words(row["game"], row["params"])
        row["quantity"] = name_quantity(row, metric_title(row["game"], row["metric"]))
        row["exact_text"] = significant(exact, 4) if is_tiny else fixed(exact, 6)
        row["fraction"] = fraction if fraction and len(fraction) <= 20 else None
    return rows
