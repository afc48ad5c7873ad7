"""Defines the command `oddsaudit exact`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from oddsaudit.base.terminal import say
from oddsaudit.cli.console import (
    Format,
    FormatOption,
    GameArgument,
    ParametersArgument,
    SummaryOption,
    print_table,
)
from oddsaudit.cli.prose import show_progress

if TYPE_CHECKING:
    import pandas as pd

_SHOWN = ("metric", "seat", "summary", "level", "value", "sd", "median", "residual", "fraction")
_LONGEST_FRACTION = 45


def exact(
    game: GameArgument,
    params: ParametersArgument = None,
    summary: SummaryOption = None,
    metric: Annotated[
        list[str] | None,
        typer.Option("--metric", metavar="NAME", help="Only this metric. May be repeated."),
    ] = None,
    digits: Annotated[
        str | None, typer.Option("--digits", metavar="N", help="Round to N decimals.")
    ] = None,
    wide: Annotated[
        bool, typer.Option("--wide", help="A row for each case; metrics and seats as columns.")
    ] = False,
    form: FormatOption = Format.TABLE,
) -> None:
    """Compute a game's exact values from its rules.

    A VALUE may be a list (2,3,5) or a range (0..300, or 0..300:2 in steps of 2).

    \b
    Examples:
      oddsaudit exact old_maid cards=51
      oddsaudit exact old_maid players=3 deck=queen
      oddsaudit exact dreidel players=2..5 penalty=1,2 --format csv
      oddsaudit exact dreidel_ruin players=3 coins=10 --summary q90 --summary above=100
      oddsaudit exact dreidel players=2..5 --metric winnings --wide --digits 3 --format latex
    """
    from oddsaudit.model.registry import split_assignments
    from oddsaudit.model.summary import parse_summaries
    from oddsaudit.theory.handout import handout, with_floats

    given, summaries = split_assignments(params or ()), parse_summaries(summary or ())
    table = handout(game, given, summaries, metric or (), digits, wide, show_progress)
    if form is Format.JSON:
        print_table(with_floats(table), form, ())
    elif wide or form.is_data:
        print_table(table, form, list(table.columns))
    else:
        _print_for_a_person(table, form, is_rounded=digits is not None)
    sys.stdout.flush()
    if note := table.attrs.get("note"):
        say(note)
    if not wide and (missing := table["value"].isna().sum()):
        say(f"{missing:,} of these are out of reach; `simulate --summary` estimates them")


def _print_for_a_person(table: "pd.DataFrame", form: Format, is_rounded: bool) -> None:
    """Prints the exact values briefly, with a distribution's median in place of its bars."""
    if "summary" in table:
        rows = table.assign(summary=table["summary"].replace("", "mean"))
    else:
        medians = table[table["tail"] <= 0.5].groupby(["params", "metric"])["level"].min()
        rows = table[table["level"].isna()].join(medians.rename("median"), ["params", "metric"])
    is_long = rows["fraction"].fillna("").str.len() > _LONGEST_FRACTION
    values = rows["value"].map(("{:f}" if is_rounded else "{:.10g}").format, na_action="ignore")
    shown = rows.assign(value=values, fraction=rows["fraction"].mask(is_long, "…"))
    case = ["params"] if rows["params"].nunique() > 1 else []
    print_table(shown, form, case + [name for name in _SHOWN if name in shown])
    if len(rows) < len(table) or is_long.any():
        say("--format csv or json adds the distributions and any long fractions")
