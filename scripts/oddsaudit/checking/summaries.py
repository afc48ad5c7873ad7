"""Marks a file of means and shares as the audit judges it, in the terms of a roster of logs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

from oddsaudit.base.errors import InputError
from oddsaudit.base.fields import quote, write
from oddsaudit.base.wording import counted
from oddsaudit.checking.result import AUDITED, CheckResult
from oddsaudit.claims.auditing import Told, audit_reading, read_files
from oddsaudit.claims.outcome import Audit
from oddsaudit.claims.verdicts import Verdict
from oddsaudit.model.claim import Claim
from oddsaudit.model.game import Case
from oddsaudit.model.naming import name_number
from oddsaudit.model.registry import make_case, rules_file_of, split_assignments
from oddsaudit.model.rows import AuditRow, TestRow
from oddsaudit.model.tables import rows_of
from oddsaudit.reading.logs.reader import LogOptions
from oddsaudit.stats.comparison import Agreement

_MOST_EVIDENCE = 5
_VERDICTS: dict[str, Agreement] = {
    Verdict.CONFIRMED: Agreement.AGREES,
    Verdict.REFUTED: Agreement.DISAGREES,
}


def check_summary(path: str, name: str, options: LogOptions, trials: int | None) -> CheckResult:
    """Audits a file of means and shares, and returns the verdicts as a result for the roster.

    Raises InputError if the file states no number that can be checked.
    """
    meanings, params = options.meanings, {key: write(each) for key, each in options.given.items()}
    patterns = [pattern.text for pattern in options.patterns.each]
    game = str(rules_file_of(meanings.game) or meanings.game)
    told = Told(game, trials, params, meanings.stated, patterns, meanings.seats.names)
    reading = read_files([path], told)
    if _may_be_single_games(reading.claims, trials):
        raise InputError(f"{name}: these may be single games; if they are means, audit the file")
    claims = tuple(replace(claim, source=name) for claim in reading.claims)
    if claims and not any(_is_asked(case, options) for case in {claim.case for claim in claims}):
        cause = f"its numbers are about {claims[0].case}, and not the rules that were given"
        return CheckResult(name, problems=[f"{name}: {cause}"])
    audit = audit_reading(replace(reading, claims=claims))
    numbers = rows_of(audit.table, AuditRow)
    refuted = [row for row in numbers if row["verdict"] == Verdict.REFUTED]
    return CheckResult(
        name,
        max(claim.trials or 0 for claim in claims),
        tests=[_as_test(row, claim) for row, claim in zip(numbers, claims, strict=True)],
        evidence=list(map(_refutation, refuted[:_MOST_EVIDENCE])),
        remarks=[remark.partition(": ")[2] or remark for remark in audit.remarks],
        gaps=list(_gaps(audit)),
        departure=audit.diagnoses.get(name, ""),
        numbers=numbers,
    )


def _may_be_single_games(claims: Sequence[Claim], trials: int | None) -> bool:
    """Tells whether numbers that were read as means may be the results of single games.

    That is so if one quantity has several values, some whole, and the file counts no games for
    them. A short log with a bad line can pass for a table of means, which would all be refuted.
    """
    values = defaultdict(set)
    for claim in claims:
        if claim.trials in (None, trials):
            values[claim.case, claim.key, claim.level, claim.summary].add(claim.printed.value)
    return any(
        len(each) > 1 and any(value.denominator == 1 for value in each) for each in values.values()
    )


def _is_asked(case: Case, options: LogOptions) -> bool:
    """Tells whether a case is of the game and the parameters that the user gave."""
    own = split_assignments(case.label.split())
    try:
        return make_case(options.meanings.game, {**own, **options.given}) == case
    except InputError:
        return False


def _as_test(row: AuditRow, claim: Claim) -> TestRow:
    """Turns an audited number into a row of the table of tests."""
    verdict = _VERDICTS.get(row["verdict"], Agreement.INCONCLUSIVE)
    cells = {column: row.get(column) for column in TestRow.__annotations__}
    own = {"test": AUDITED, "estimate": float(claim.printed.value), "verdict": verdict.value}
    return cast(TestRow, cells | own | {"low": None, "high": None})


def _refutation(row: AuditRow) -> str:
    """Words one refuted number: its place, what was printed, the reason and any hint."""
    hint = f"; hint: {row['hint']}" if row["hint"] else ""
    return f"{row['place']}: {row['printed']} ({name_number(row)}): {row['reason']}{hint}"


def _gaps(audit: Audit) -> Iterator[str]:
    """Yields what keeps a summary from agreeing: numbers not checked or in doubt, and bad sums."""
    counts = audit.counts
    if counts.unchecked:
        first = audit.unchecked.iloc[0]
        example = f"{quote(first['printed'])} in {first['place']}: {first['reason']}"
        yield f"{counted(counts.unchecked, 'number')} not checked, such as {example}"
    if counts.doubted:
        yield f"{counted(counts.doubted, 'number')} read in doubt"
    yield from audit.failed_sums["reason"].head(1)
