"""Prints an audit for a person at a terminal."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

import pandas as pd

from oddsaudit.base.fields import quote
from oddsaudit.base.wording import counted
from oddsaudit.claims.outcome import Audit, bare_reason
from oddsaudit.claims.verdicts import IN_DOUBT, Code, Verdict
from oddsaudit.cli.console import Format, print_table
from oddsaudit.cli.prose import print_paragraph
from oddsaudit.model.claim import Unchecked
from oddsaudit.model.naming import name_number
from oddsaudit.model.rows import AuditRow
from oddsaudit.model.tables import rows_of

_SHOWN = (
    *("params", "metric", "seat", "summary", "level"),
    *("printed", "should_print", "exact", "p", "verdict"),
)
_MOST_FAILED_SUMS = 20
_MOST_HEADINGS = 200
_MOST_CAUSES, _MOST_OF_A_CAUSE = 20, 3
_MOST_NOISY = 3
_WITHIN_NOISE = "within_noise: the author's own sampling error explains the gap (p is before Holm)"


def print_audit(audit: Audit, form: Format, say: Callable[[str], None]) -> None:
    """Prints the audit's table in this format, with its diagnoses and unchecked numbers.

    In any format but the terminal's, that prose goes to `say`, so that the table stays clean.
    """
    if form is Format.TABLE:
        _print_for_a_person(audit)
        return
    print_table(audit.table if form.is_data else _rounded(audit.table), form, _columns(audit.table))
    for source, diagnosis in audit.diagnoses.items():
        say(f"diagnosis: {source}: {diagnosis}")
    for indent, line in _unchecked_lines(audit):
        say(" " * indent + line)


def closing_lines(audit: Audit, is_strict: bool = False) -> Iterator[str]:
    """Yields the lines that end an audit: failed sums, formulas, advice and the count.

    A doubt on a number that fits changes no verdict, so it is among them only if `is_strict`.
    """
    reasons = (each.reason for each in audit.judgements if is_strict and IN_DOUBT in each.reason)
    for doubt, count in Counter(reason.partition(IN_DOUBT)[2] for reason in reasons).items():
        yield f"in doubt ({counted(count, 'number')}): {doubt}"
    for row in audit.failed_sums.head(_MOST_FAILED_SUMS).to_dict("records"):
        yield f"sum: {row['source']}, {row['params']}, {row['metric']}: {row['reason']}"
    if (more := len(audit.failed_sums) - _MOST_FAILED_SUMS) > 0:
        yield f"sum: {more:,} more sums fail"
    for each in audit.formulas:
        failures = f" ({each['counterexamples']})" if each["counterexamples"] else ""
        name = f"{each['source']}, {each['game']} {each['name']}"
        yield f"formula: {name}: {each['verdict']} for {each['checked']}{failures}"
    codes = {judgement.code for judgement in audit.judgements}
    codes |= {hint.code for judgement in audit.judgements for hint in judgement.hints}
    if codes & {Code.ORDINARY_NOISE, Code.NO_TRIALS}:
        yield "note: if the numbers come from a simulation, give its size with --trials"
    if Code.NO_TRIALS in codes:
        yield "note: some numbers were taken as simulated; if they are exact, say origin=exact"
    yield str(audit.counts)


def _print_for_a_person(audit: Audit) -> None:
    """Prints for each source its diagnosis, a narrow table, and the reasons that need reading."""
    shown = _rounded(audit.table)
    shown.loc[shown["source"].isin(audit.shared_causes.keys()), "hint"] = ""
    groups = shown.groupby(["source", "game"], sort=False)
    diagnoses = dict(audit.shared_causes)
    if groups.ngroups > _MOST_HEADINGS:
        print_table(shown, Format.TABLE, _columns(shown))
        _print_reasons(shown)
    else:
        for (source, game), rows in groups:
            print_paragraph(f"{source} ({game})")
            if diagnosis := diagnoses.pop(str(source), None):
                print_paragraph(f"diagnosis: {diagnosis}")
                print()
            print_table(rows, Format.TABLE, _columns(rows))
            _print_reasons(rows)
            print()
    for indent, line in _unchecked_lines(audit):
        print_paragraph(line, indent)
    if len(audit.unchecked):
        print()
    if len(audit.counts_by_source) > 1:
        roster = _roster(audit)
        print_table(roster, Format.TABLE, list(roster.columns))
        print()


def _columns(table: pd.DataFrame) -> list[str]:
    """Returns the columns to show, with source, game and basis only where they need saying."""
    varying = [name for name in ("source", "game") if table[name].nunique() > 1]
    basis = ["basis"] if (table["basis"] == "simulation").any() else []
    return [*varying, *_SHOWN, *basis]


def _rounded(table: pd.DataFrame) -> pd.DataFrame:
    """Returns the table with its exact values and p-values as short text."""
    return table.assign(
        exact=table["exact"].map(_six_digits, na_action="ignore"),
        p=table["p"].map("{:.3f}".format, na_action="ignore"),
    )


def _six_digits(value: float) -> str:
    return f"{value:.5e}" if 0 < abs(value) < 1e-3 else f"{value:.6f}"


def _print_reasons(table: pd.DataFrame) -> None:
    """Prints the reasons for the refuted numbers, the undecidable ones and a few within noise."""
    assumed_last = ""
    for row in rows_of(table, AuditRow, verdict=Verdict.REFUTED):
        assumed_last = _print_reason(row, assumed_last)
    doubted = defaultdict(list)
    for row in rows_of(table, AuditRow, verdict=Verdict.UNDECIDABLE):
        doubted[row["reason"].partition("; but ")[2] or id(row)].append(row)
    for first, *others in doubted.values():
        assumed_last = _print_reason(first, assumed_last)
        if others:
            print_paragraph(f"the same doubt holds for {counted(len(others), 'more number')}", 2)
    noisy = rows_of(table, AuditRow, verdict=Verdict.WITHIN_NOISE)
    if noisy:
        print()
        print_paragraph(_WITHIN_NOISE)
    for row in noisy[:_MOST_NOISY]:
        print_paragraph(f"{row['place']}: {row['reason'].partition(IN_DOUBT)[0]}", indent=2)
    if len(noisy) > _MOST_NOISY:
        print_paragraph("--format csv gives the reasons for the others", indent=2)


def _print_reason(row: AuditRow, assumed_last: str) -> str:
    """Prints why a number is refuted or undecidable, and returns what was assumed for it."""
    print()
    print_paragraph(f"{row['place']}: {row['printed']} is {row['verdict']} ({name_number(row)})")
    print_paragraph(bare_reason(row), indent=2)
    if row["assumed"]:
        assumed = "the same" if row["assumed"] == assumed_last else row["assumed"]
        print_paragraph(f"assumed: {assumed}", indent=2)
    if row["hint"]:
        print_paragraph(f"hint: {row['hint']}", indent=2)
    return row["assumed"]


def _unchecked_lines(audit: Audit) -> Iterator[tuple[int, str]]:
    """Yields (indent, line) for each reason that numbers went unchecked, and its first numbers."""
    by_reason = defaultdict(list)
    for number in map(Unchecked._make, audit.unchecked.to_numpy()):
        by_reason[number.source, number.reason].append(number)
    causes = list(by_reason.items())
    for (source, reason), numbers in causes[:_MOST_CAUSES]:
        yield 0, f"not checked in {source}: {reason}"
        for number in numbers[:_MOST_OF_A_CAUSE]:
            context = f" in {quote(number.context)}" if number.context else ""
            yield 2, f"{number.place}: {number.printed}{context}"
        if (more := len(numbers) - _MOST_OF_A_CAUSE) > 0:
            yield 2, f"and {more:,} more"
    if more := sum(len(numbers) for _, numbers in causes[_MOST_CAUSES:]):
        yield 0, f"not checked: {counted(more, 'more number')}; --template lists them all"


def _roster(audit: Audit) -> pd.DataFrame:
    """Returns a table with a row for each source: its count, its answer and any diagnosis."""
    return pd.DataFrame(
        {
            "source": source,
            "numbers": counts.verdicts.total() + counts.unchecked,
            "all right?": counts.answer,
            "diagnosis": audit.diagnoses.get(source, ""),
        }
        for source, counts in audit.counts_by_source.items()
    )
