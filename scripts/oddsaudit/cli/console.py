"""What all subcommands share: exit statuses, the --format option, and printing safely."""

import re
import shutil
import sys
import textwrap
from collections.abc import Sequence
from enum import IntEnum, StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    import pandas as pd


class Status(IntEnum):
    FINE = 0
    FINDING = 1
    BAD_INPUT = 2
    COULD_NOT_RUN = 3


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


FormatOption = Annotated[Format, typer.Option("--format", help="How to print the table.")]

# Escape sequences and direction overrides in a user's text would be obeyed by the terminal.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_NUMERIC = re.compile(r"[-+−]?[\d.,/ ]*(e[-+]?\d+)? ?%?")


def harmless(text: str) -> str:
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def say(message: str) -> None:
    """One line for the user, on standard error so that it never mixes with data."""
    print(harmless(message), file=sys.stderr)


def print_table(table: "pd.DataFrame", form: Format, columns: Sequence[str]) -> None:
    """CSV and JSON get the whole table; a person gets those of `columns` that hold anything."""
    from oddsaudit import tables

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
