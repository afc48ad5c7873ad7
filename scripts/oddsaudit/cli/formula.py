"""Defines the command `oddsaudit formula`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from oddsaudit.base.terminal import Status, say
from oddsaudit.cli.console import Format, FormatOption, GameArgument, print_table
from oddsaudit.cli.prose import print_paragraph, show_progress
from oddsaudit.cli.sheets import PdfOption, check_destination, write_sheet

if TYPE_CHECKING:
    from oddsaudit.claims.formulas.outcome import Outcome

MAY_START_WITH_A_MINUS = {"ignore_unknown_options": True}

_SHOWN = ("params", "seat", "exact", "formula", "error", "verdict")


def formula(
    game: GameArgument,
    metric: Annotated[str, typer.Argument(metavar="METRIC", help="What the formula gives.")],
    expression: Annotated[
        str, typer.Argument(metavar="EXPRESSION", help="In Python's arithmetic; ^ is a power.")
    ],
    params: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="KEY=VALUES...",
            help="The cases: 4, 2,3,5, 0..300 or 0..300:2.",
            show_default=False,
        ),
    ] = None,
    pdf: PdfOption = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """Check a formula against the exact values of a range of cases.

    Its variables are the game's parameters and seat. It may use comb, factorial, floor, ceil, abs,
    min, max, sum(... for k in range(...)) and a if c else b, and start with names for its parts.

    \b
    Examples:
      oddsaudit formula old_maid dealer_wins "1/2 + 3/(2*(pairs+1)*(pairs+3))" pairs=0..300
      oddsaudit formula dreidel takes_pot "q = 3/4; q^(seat-1) / (4*(1 - q^players))" players=2..20

    Exit status: 1 if it fails anywhere, else 0; 2 for bad input.
    """
    from oddsaudit.claims.formulas.checking import check_formulas
    from oddsaudit.claims.formulas.formula import make_formula
    from oddsaudit.claims.formulas.outcome import outcome_of
    from oddsaudit.model.registry import split_assignments

    if pdf is not None:
        check_destination(pdf, ())
    stated = make_formula(game, metric, expression, split_assignments(params or ()))
    (checked,) = check_formulas([stated], show_progress)
    outcome = outcome_of(checked)
    if pdf is not None:
        from oddsaudit.report.chapters.formulas import formulas_chapter

        write_sheet(pdf, formulas_chapter([outcome]))
    if form is Format.TABLE:
        _print_for_a_person(outcome)
    else:
        print_table(checked.table(), form, _SHOWN)
        sys.stdout.flush()
        say(outcome.sentences)
    if not outcome.holds:
        raise typer.Exit(Status.FINDING)


def _print_for_a_person(outcome: "Outcome") -> None:
    import pandas as pd

    for sentence in (outcome.finding, *outcome.remarks):
        print_paragraph(sentence)
    if outcome.counterexamples:
        print("\nThe first counterexamples:")
        table = pd.DataFrame(map(dict, outcome.counterexamples))
        print_table(table, Format.TABLE, list(table.columns))
