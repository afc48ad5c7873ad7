"""summary.json: what a program needs in order to alert on a build."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from oddsaudit.claims.verdicts import Verdict
from oddsaudit.model.rows import AuditRow, StatementRow, TestRow
from oddsaudit.report.findings import Findings
from oddsaudit.stats.comparison import Agreement

FORMAT = 1


def summarise(findings: Findings) -> dict[str, Any]:
    """Collects the entries of summary.json: the verdict, its counts, and all that failed."""
    settings = findings.settings
    tests = _count(findings.tests, Agreement)
    return {
        "format": FORMAT,
        "status": overall_verdict(tests),
        "seed": settings.config.seed,
        "run": settings.config.run,
        "alpha": settings.family_alpha,
        "games": sum(subject.trials for subject in settings.subjects),
        "tests": tests,
        "claims": _count(findings.audit(), Verdict),
        "unchecked": len(findings.tables["unchecked"]),
        "statements": _count(findings.statements(), ["holds", "holds_in_part", "fails"]),
        "disagreements": [row for row in findings.tests if row["verdict"] == Agreement.DISAGREES],
        "refuted": findings.audit(verdict=Verdict.REFUTED),
        "config": settings.to_portable_json(),
        "versions": dict(findings.versions),
    }


def overall_verdict(counts: dict[str, int]) -> str:
    """Picks the gravest verdict that any test has; "untested" if none has one."""
    gravest_first = Agreement.DISAGREES, Agreement.INCONCLUSIVE, Agreement.AGREES
    return next((verdict.value for verdict in gravest_first if counts.get(verdict)), "untested")


def _count(
    rows: Iterable[AuditRow | StatementRow | TestRow], verdicts: Iterable[str]
) -> dict[str, int]:
    """Counts the rows that have each of these verdicts."""
    counts = Counter(row["verdict"] for row in rows)
    return {str(verdict): counts[verdict] for verdict in verdicts}
