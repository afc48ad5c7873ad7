"""The referee's sheet: an audit as a chapter, with a section for each source."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from oddsaudit.base.wording import counted, fixed, significant
from oddsaudit.claims.auditing import count_verdicts
from oddsaudit.claims.verdicts import Verdict
from oddsaudit.model.naming import game_title, metric_title, name_quantity
from oddsaudit.model.rows import AuditRow, SumRow
from oddsaudit.model.tables import rows_of
from oddsaudit.published import SOURCES
from oddsaudit.report.document import Answer, Chapter

# Nobody reads more than this on paper, and laying it out takes minutes.
MOST_SOURCES = 20
MOST_ROWS = 600
MOST_FINDINGS = 100
MOST_NOTES = 10
_LONGEST_TEXT = 200

_GRAVEST_FIRST = (Verdict.REFUTED, Verdict.UNDECIDABLE, Verdict.WITHIN_NOISE, Verdict.CONFIRMED)


class Shown(AuditRow):
    quantity: str
    exact_text: str


@dataclass(frozen=True)
class Section:
    source: str
    citation: str | None
    summary: str
    total: int
    tables: dict[str, list[Shown]]  # by the game's title
    is_cut: bool
    findings: list[Shown]
    more_findings: int
    sums: int
    failed_sums: list[SumRow]
    more_failed_sums: int


def claims_chapter(audit: pd.DataFrame, sums: pd.DataFrame, remarks: Sequence[str] = ()) -> Chapter:
    """From the tables of `audit_claims` and `check_sums`. `remarks` are the reader's."""
    sources = _sources_to_show(audit)
    sections = [
        _section(name, audit[audit["source"] == name], sums[sums["source"] == name], len(sources))
        for name in sources
    ]
    context = {
        "sections": sections,
        "more_sources": audit["source"].nunique() - len(sources),
        "remarks": [_shortened(remark, 2 * _LONGEST_TEXT) for remark in remarks[:MOST_NOTES]],
        "more_remarks": len(remarks[MOST_NOTES:]),
    }
    template = "report/chapters/claims.html.j2"
    return Chapter("Audit of published numbers", template, context, [_answer(audit, sums)])


def _sources_to_show(audit: pd.DataFrame) -> list[str]:
    """All in their own order, or if there are too many, those with a refuted number first."""
    sources = list(dict.fromkeys(audit["source"]))
    if len(sources) <= MOST_SOURCES:
        return sources
    refuted = audit.loc[audit["verdict"] == Verdict.REFUTED, "source"]
    return list(dict.fromkeys([*refuted, *sources]))[:MOST_SOURCES]


def _answer(audit: pd.DataFrame, sums: pd.DataFrame) -> Answer:
    question = "Are the audited numbers right?"
    counts = Counter(audit["verdict"])
    refuted, undecidable = counts[Verdict.REFUTED], counts[Verdict.UNDECIDABLE]
    failed = int((~sums["holds"]).sum())
    detail = f"{count_verdicts(audit)}."
    if failed:
        detail += f" Of {counted(len(sums), 'sum')} that the rules fix, {failed:,} "
        detail += "does not hold." if failed == 1 else "do not hold."
    if refuted:
        short = f"{refuted:,} {'is' if refuted == 1 else 'are'} not."
        return Answer(question, short, f"{detail} {_first_refuted(audit)}", "bad")
    if undecidable == len(audit):
        return Answer(question, "There is no telling.", detail)
    if undecidable or failed:
        return Answer(question, "None is refuted.", detail)
    return Answer(question, "Yes.", detail, "good")


def _first_refuted(audit: pd.DataFrame) -> str:
    row = _shown(audit[audit["verdict"] == Verdict.REFUTED].head(1))[0]
    mend = f"should read {row['should_print']}" if row["should_print"] else "is refuted"
    return _shortened(f"For {row['params']}, {row['printed']} ({row['quantity'].lower()}) {mend}.")


def _section(source: str, audit: pd.DataFrame, sums: pd.DataFrame, sections: int) -> Section:
    """Each of `sections` gets an equal share of the space, and its gravest rows get that first."""
    audit = audit.reset_index(drop=True)
    gravity = audit["verdict"].map(_GRAVEST_FIRST.index).sort_values(kind="stable")
    tables = defaultdict(list)
    for row in _shown(audit.loc[sorted(gravity.index[: MOST_ROWS // sections])]):
        tables[game_title(row["game"])].append(row)
    grave = gravity.index[gravity < _GRAVEST_FIRST.index(Verdict.WITHIN_NOISE)]
    findings = _shown(audit.loc[grave[: MOST_FINDINGS // sections]])
    failed_sums = sums[~sums["holds"]]
    return Section(
        source=_shortened(source),
        citation=SOURCES.get(source),
        summary=count_verdicts(audit),
        total=len(audit),
        tables=tables,
        is_cut=len(audit) > MOST_ROWS // sections,
        findings=findings,
        more_findings=len(grave) - len(findings),
        sums=len(sums),
        failed_sums=rows_of(failed_sums.head(MOST_NOTES), SumRow),
        more_failed_sums=max(0, len(failed_sums) - MOST_NOTES),
    )


def _shown(audit: pd.DataFrame) -> list[Shown]:
    rows = rows_of(audit, Shown)
    for row in rows:
        exact, fraction = row["exact"], row["fraction"]
        is_tiny = exact is not None and 0 < abs(exact) < 1e-3
        row["quantity"] = name_quantity(row, metric_title(row["game"], row["metric"]))
        row["exact_text"] = significant(exact, 4) if is_tiny else fixed(exact, 6)
        row["fraction"] = fraction if fraction and len(fraction) <= 20 else None
        row["note"] = _shortened(row["note"] or "")
    return rows


def _shortened(text: str, longest: int = _LONGEST_TEXT) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"
