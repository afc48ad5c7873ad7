"""oddsaudit audit"""

import sys
from itertools import compress
from typing import TYPE_CHECKING, Annotated

import typer

from oddsaudit.base.terminal import Status, say
from oddsaudit.cli.console import Format, FormatOption, print_table
from oddsaudit.cli.prose import print_paragraph, show_progress
from oddsaudit.cli.sheets import PdfOption, check_destination, write_sheet

if TYPE_CHECKING:
    import pandas as pd

_SHOWN = ("params", "metric", "seat", "level", "printed", "should_print", "exact", "p", "verdict")
_MOST_FAILED_SUMS = 20
_MOST_HEADINGS = 200
_WITHIN_NOISE = "within_noise: the author's own sampling error explains the gap (p is before Holm)"


def audit(
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE]...",
            help='CSV, TSV, Markdown, .xlsx or pasted text; "-" is standard input.',
            show_default=False,
        ),
    ] = None,
    game: Annotated[
        str | None,
        typer.Option("--game", metavar="GAME", help="The game, if the header does not tell."),
    ] = None,
    trials: Annotated[
        str | None,
        typer.Option(
            "--trials", metavar="N", help="Games behind each number, if the author simulated."
        ),
    ] = None,
    pdf: PdfOption = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """Check a table of published numbers against exact values.

    With no FILE, the numbers of the two articles are checked.

    \b
    Examples:
      oddsaudit audit
      oddsaudit audit my_table.csv --pdf sheet.pdf
      oddsaudit audit winnings.xlsx --game dreidel --trials 1e7
      oddsaudit audit - --format csv < pasted.txt

    Exit status: 1 if a number is refuted, else 0; 2 for bad input.
    """
    from oddsaudit.claims.auditing import audit_files, count_verdicts
    from oddsaudit.claims.verdicts import Code, Verdict

    if pdf is not None:
        check_destination(pdf, files or ())
    found = audit_files(files or (), game, trials, show_progress)
    for remark in found.remarks:
        say(f"note: {remark}")
    if pdf is not None:
        from oddsaudit.report.chapters.claims import claims_chapter

        write_sheet(pdf, claims_chapter(found.table, found.sums, found.remarks))
    if form is Format.TABLE:
        _print_for_a_person(found.table.assign(code=[each.code for each in found.judgements]))
    else:
        print_table(found.table, form, _SHOWN)
    sys.stdout.flush()
    _say_failed_sums(found.sums)
    unsized = compress(found.judgements, found.table["trials"].isna())
    if any(hint.code is Code.ORDINARY_NOISE for each in unsized for hint in each.hints):
        say("note: if the numbers come from a simulation, give its size with --trials")
    say(count_verdicts(found.table))
    if (found.table["verdict"] == Verdict.REFUTED).any():
        raise typer.Exit(Status.FINDING)


def _print_for_a_person(table: "pd.DataFrame") -> None:
    """A narrow table for each source and game, then the reasons that need reading."""
    shown = table.assign(
        exact=table["exact"].map(_six_digits, na_action="ignore"),
        p=table["p"].map("{:.3f}".format, na_action="ignore"),
    )
    groups = shown.groupby(["source", "game"], sort=False)
    if groups.ngroups > _MOST_HEADINGS:
        print_table(shown, Format.TABLE, ("source", "game", *_SHOWN))
        _print_reasons(shown)
        return
    for (source, game), rows in groups:
        print_paragraph(f"{source} ({game})")
        print_table(rows, Format.TABLE, _SHOWN)
        _print_reasons(rows)
        print()


def _print_reasons(table: "pd.DataFrame") -> None:
    from oddsaudit.claims.verdicts import Code, Verdict
    from oddsaudit.model.naming import name_number
    from oddsaudit.model.rows import AuditRow
    from oddsaudit.model.tables import rows_of

    if (table["verdict"] == Verdict.WITHIN_NOISE).any():
        print()
        print_paragraph(_WITHIN_NOISE)
    is_grave = table["verdict"].isin([Verdict.REFUTED, Verdict.UNDECIDABLE])
    for row in rows_of(table[is_grave | (table["code"] == Code.NO_SUCH_COUNT)], AuditRow):
        verdict = row["verdict"].replace("_", " ")
        print()
        print_paragraph(f"{row['place']}: {row['printed']} is {verdict} ({name_number(row)})")
        print_paragraph(row["reason"], indent=2)
        if row["hint"]:
            print_paragraph(f"hint: {row['hint']}", indent=2)


def _six_digits(value: float) -> str:
    return f"{value:.5e}" if 0 < abs(value) < 1e-3 else f"{value:.6f}"


def _say_failed_sums(sums: "pd.DataFrame") -> None:
    failed = sums[~sums["holds"]]
    for row in failed.head(_MOST_FAILED_SUMS).to_dict("records"):
        say(f"sum: {row['source']}, {row['params']}, {row['metric']}: {row['reason']}")
    if len(failed) > _MOST_FAILED_SUMS:
        say(f"sum: {len(failed) - _MOST_FAILED_SUMS:,} more sums fail")
