"""Defines the command `oddsaudit audit`."""

import gc
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from oddsaudit.base.errors import InputError
from oddsaudit.base.files import write_atomically
from oddsaudit.base.terminal import Status, say
from oddsaudit.base.wording import counted
from oddsaudit.cli.arguments import (
    ColumnOption,
    PatternOption,
    SeatsOption,
    files_and_params,
    meanings_of,
)
from oddsaudit.cli.console import Format, FormatOption
from oddsaudit.cli.prose import show_progress
from oddsaudit.cli.sheets import PdfOption, check_destination, write_sheet

if TYPE_CHECKING:
    from oddsaudit.model.claim import Reading


def audit(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE]... [KEY=VALUE]...",
            help='Tables or articles ("-" is standard input), and parameters that they leave out.',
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
    columns: ColumnOption = None,
    patterns: PatternOption = None,
    seats: SeatsOption = None,
    tolerance: Annotated[
        str | None,
        typer.Option(
            "--tolerance",
            metavar="SHARE",
            help="Let each number be off by this share of its size, such as 1e-6 or 2%.",
        ),
    ] = None,
    strict: Annotated[
        bool,
        typer.Option("--strict", help="Exit with 2 if any number was not checked, or is in doubt."),
    ] = False,
    template: Annotated[
        str | None,
        typer.Option(
            "--template",
            metavar="OUT.csv",
            help="Also write what was read, and a prefilled row for each number that was not.",
        ),
    ] = None,
    pdf: PdfOption = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """Check published numbers against exact values.

    A FILE is CSV, Markdown or pasted text, a workbook, JSON, HTML, Word, LaTeX or PDF. With none,
    the numbers and formulas of the two articles are checked.

    \b
    Examples:
      oddsaudit audit my_table.csv --pdf sheet.pdf
      oddsaudit audit article.pdf players=4 deck=joker --template numbers.csv
      oddsaudit audit winnings.xlsx --game dreidel --trials 1e7 --column "Gain=winnings"
      oddsaudit audit post.md --pattern "With {cards} cards the dealer wins {dealer_wins}"
      oddsaudit audit - --format csv < pasted.txt

    Exit status: 1 if a number is refuted, else 0; 2 for bad input.
    """
    gc.set_threshold(1_000_000)  # nearly all that the imports and reading make is kept to the end
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # or it searches every installed package
    from oddsaudit.claims.auditing import Told, audit_reading, read_files, with_articles_formulas
    from oddsaudit.claims.verdicts import Code, Verdict
    from oddsaudit.cli.audit_text import closing_lines, print_audit
    from oddsaudit.published import ARTICLES

    files, params = files_and_params(words or ())
    if not files and (params or columns or patterns or seats):
        raise InputError('name the file that this is about, or "-" for standard input')
    if pdf is not None:
        check_destination(pdf, files)
    if template is not None:
        check_destination(template, files, "--template", ".csv", may_replace=False)
    told = Told(game, trials, params, meanings_of(columns), patterns, seats, tolerance)
    reading = read_files(files or [ARTICLES], told)
    if template is not None:
        _write_template(template, reading)
    found = audit_reading(reading, progress=show_progress)
    if not files:
        found = with_articles_formulas(found)
    for remark in found.remarks:
        say(f"note: {remark}")
    if pdf is not None:
        from oddsaudit.report.chapters.claims import claims_chapter

        write_sheet(pdf, claims_chapter(found))
    print_audit(found, form, say)
    sys.stdout.flush()
    for line in closing_lines(found, strict):
        say(line)
    is_doubted = any(judgement.code is Code.DOUBTED for judgement in found.judgements)
    if strict and (found.counts.unchecked or found.counts.doubted or is_doubted):
        raise typer.Exit(Status.BAD_INPUT)
    if found.counts.verdicts[Verdict.REFUTED] or any(f["counterexamples"] for f in found.formulas):
        raise typer.Exit(Status.FINDING)


def _write_template(out: str, reading: "Reading") -> None:
    """Writes the CSV of --template, with a row for every number that was read or left."""
    from oddsaudit.claims.template import template_table
    from oddsaudit.model.tables import to_csv

    # With the byte-order mark, a spreadsheet shows the sentences' accents and signs.
    write_atomically(Path(out), to_csv(template_table(reading)).encode("utf-8-sig"))
    say(f"note: wrote {out}, with {counted(len(reading.unchecked), 'row')} to check and complete")
