"""The first page's answer about the two articles' numbers."""

from collections import Counter

from oddsaudit.base.wording import listed
from oddsaudit.claims.outcome import Counts
from oddsaudit.claims.verdicts import Verdict
from oddsaudit.config.settings import name_of
from oddsaudit.model.naming import game_title, name_row
from oddsaudit.model.registry import parse_case
from oddsaudit.model.rows import AuditRow
from oddsaudit.published import ARTICLES, SECOND_HAND
from oddsaudit.report.chapters.claims import tone_of
from oddsaudit.report.document import Answer
from oddsaudit.report.findings import Findings


def articles_answer(findings: Findings) -> Answer:
    rows = findings.audit(file=name_of(ARTICLES))
    games = dict.fromkeys(row["game"] for row in rows)
    sentences = [_tally(game, [row for row in rows if row["game"] == game]) for game in games]
    refuted = [row for row in rows if row["verdict"] == Verdict.REFUTED]
    if refuted:
        sentences.append(f"Refuted: {listed(map(_error, refuted), most=3)}.")
    sentences += _unsimulated(findings, rows)
    counts = Counts(Counter(row["verdict"] for row in rows), unchecked=0, failed_sums=0)
    question = "Do the articles’ tables hold?"
    return Answer(question, counts.answer, " ".join(sentences), tone_of(counts))


def _unsimulated(findings: Findings, rows: list[AuditRow]) -> list[str]:
    """Says how many of the articles' cases the sweeps hold; nothing if they hold all."""
    cases = {parse_case(row["game"], row["params"]) for row in rows}
    missing = cases - {subject.case for subject in findings.settings.subjects}
    if not missing:
        return []
    if missing == cases:
        return ["The verdicts rest on exact values; the sweeps hold none of the articles’ cases."]
    share = f"{len(cases) - len(missing)} of the articles’ {len(cases)} cases"
    return [f"The verdicts rest on exact values; the sweeps also simulate {share}."]


def _tally(game: str, rows: list[AuditRow]) -> str:
    """Says in a sentence how many of a game's published numbers are confirmed."""
    counts = Counter(row["verdict"] for row in rows)
    sentence = f"{game_title(game)}: {counts[Verdict.CONFIRMED]} of {len(rows)} numbers confirmed"
    if noisy := counts[Verdict.WITHIN_NOISE]:
        sentence += f", and {noisy} within the author’s own sampling error"
    return f"{sentence}."


def _error(row: AuditRow) -> str:
    """Describes a refuted number, and what should have been printed."""
    caveat = "; we saw it only second-hand" if row["source"] in SECOND_HAND else ""
    return f"{row['printed']}, which should read {row['should_print']} ({name_row(row)}{caveat})"
