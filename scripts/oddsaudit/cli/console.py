"""Defines the arguments that several commands share, and prints a table in each --format."""

import sys
from collections.abc import Sequence
from decimal import Decimal
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from oddsaudit.base.terminal import harmless
from oddsaudit.cli import layouts

if TYPE_CHECKING:
    import pandas as pd


class Format(StrEnum):
    """Is a value of --format."""

    TABLE = "table"
    CSV = "csv"
    JSON = "json"
    MARKDOWN = "markdown"
    LATEX = "latex"

    @property
    def is_data(self) -> bool:
        """Tells whether the format is for a program, which gets every column and digit."""
        return self in (Format.CSV, Format.JSON)


GameArgument = Annotated[
    str,
    typer.Argument(
        metavar="GAME", help="old_maid, dreidel, dreidel_ruin, or a rules file (see `new`)."
    ),
]
ParametersArgument = Annotated[
    list[str] | None,
    typer.Argument(metavar="KEY=VALUE...", help="The game's parameters.", show_default=False),
]
SummaryOption = Annotated[
    list[str] | None,
    typer.Option(
        "--summary",
        metavar="NAME",
        help="mean, sd, median, a percentile such as q90, or a tail such as above=100 "
        "(also at_least, below, at_most). May be repeated.",
        show_default=False,
    ),
]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print the table.")]

_LAYOUTS = {
    Format.TABLE: layouts.plain,
    Format.MARKDOWN: layouts.markdown,
    Format.LATEX: layouts.latex,
}


def print_table(table: "pd.DataFrame", form: Format, columns: Sequence[str]) -> None:
    """Prints a table: all of it as CSV or JSON, or else those `columns` that hold anything."""
    from oddsaudit.model import tables

    if form.is_data:
        sys.stdout.write(tables.to_csv(table) if form is Format.CSV else tables.to_json(table))
        return
    rows = tables.records(table[list(columns)])
    cells = {name: [_cell(row[name]) for row in rows] for name in columns}
    if filled := {name: texts for name, texts in cells.items() if any(texts)}:
        sys.stdout.writelines(f"{line}\n" for line in _LAYOUTS[form](filled))


def _cell(value: object) -> str:
    """Writes a cell for a person: a float to six digits, and None as nothing."""
    if value is None:
        return ""
    if isinstance(value, Decimal):
        return f"{value:f}"
    return f"{value:.6g}" if isinstance(value, float) else harmless(str(value))
