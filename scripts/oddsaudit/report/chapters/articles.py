"""The first page's answer about the two articles' numbers."""

from collections import Counter

from oddsaudit.claims.judging import Verdict
from oddsaudit.config.settings import name_of
from oddsaudit.published import ARTICLES
from oddsaudit.report.document import Answer
from oddsaudit.report.findings import Findings, Row
from oddsaudit.report.naming import name_row
from oddsaudit.report.wording import counted, listed, p_value


def articles_answer(findings: Findings) -> Answer:
    rows = findings.rows("audit", file=name_of(ARTICLES))
    counts = Counter(row["verdict"] for row in rows)
    doubtful = [row for row in rows if row["verdict"] != Verdict.CONFIRMED]
    refuted = counts[Verdict.REFUTED]
    detail = (
        f"Of the articles’ {len(rows)} printed numbers, {counts[Verdict.CONFIRMED]} are confirmed "
        "to their last digit."
    )
    if noisy := [row for row in doubtful if row["verdict"] == Verdict.WITHIN_NOISE]:
        misses = listed((f"{row['printed']} (p = {p_value(row['p'])})" for row in noisy), most=6)
        detail += f" The authors’ own sampling error explains {misses}."
    if refuted:
        errors = (_error(row) for row in doubtful if row["verdict"] == Verdict.REFUTED)
        detail += f" Refuted: {listed(errors, most=3)}."
    short = f"All but {counted(refuted, 'number')}." if refuted else "Yes."
    return Answer("Do the articles’ tables hold?", short, detail, "bad" if refuted else "good")


def _error(row: Row) -> str:
    return f"{row['printed']}, which should read {row['should_print']} ({name_row(row)})"
