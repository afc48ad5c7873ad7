"""The --format option, and printing a table in each format."""

import re
import shutil
import sys
import textwrap
from collections.abc import Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from oddsaudit.base.terminal import harmless

if TYPE_CHECKING:
    import pandas as pd


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


GameArgument = Annotated[
    str, typer.Argument(metavar="GAME", help="Such as old_maid, dreidel or dreidel_ruin.")
]
ParametersArgument = Annotated[
    list[str] | None,
    typer.Argument(metavar="KEY=VALUE...", help="The game's parameters.", show_default=False),
]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print the table.")]

_NUMERIC = re.compile(r"[-+−]?[\d.,/ ]*(e[-+]?\d+)? ?%?")


def print_table(table: "pd.DataFrame", form: Format, columns: Sequence[str]) -> None:
    """CSV and JSON get the whole table; a person gets those of `columns` that hold anything."""
    from oddsaudit.model import tables

    if form is Format.TABLE:
        rows = tables.records(table[list(columns)])
        cells = {name: [_cell(row[name]) for row in rows] for name in columns}
        sys.stdout.write(_aligned({name: texts for name, texts in cells.items() if any(texts)}))
        return
    text = tables.to_csv(table) if form is Format.CSV else tables.to_json(table)
    if sys.stdout.isatty():
        text = "\n".join(map(harmless, text.split("\n")))
    sys.stdout.write(text)


def _cell(value: object) -> str:
    if value is None:
        return ""
    return f"{value:.6g}" if isinstance(value, float) else harmless(str(value))


def _aligned(columns: dict[str, list[str]]) -> str:
    """Numbers to the right, words to the left; on a terminal the last column wraps."""
    padded = []
    for name, texts in columns.items():
        width = max(map(len, [name, *texts]))
        pad = str.rjust if all(map(_NUMERIC.fullmatch, texts)) else str.ljust
        padded.append([pad(text, width) for text in (name, "-" * len(name), *texts)])
    lines = ["  ".join(cells).rstrip() for cells in zip(*padded, strict=True)]
    if sys.stdout.isatty():
        screen = shutil.get_terminal_size().columns
        indent = sum(len(column[0]) + 2 for column in padded[:-1])
        hanging = " " * (indent if screen - indent >= 30 else 4)
        lines = [textwrap.fill(line, screen, subsequent_indent=hanging) for line in lines]
    return "".join(f"{line}\n" for line in lines)
