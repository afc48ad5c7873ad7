"""Makes the tidy tables that commands and the workflow share, and writes them as text."""

import json
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any, TypeVar, cast

import pandas as pd

from oddsaudit.base.terminal import harmless
from oddsaudit.model.game import Case, Key
from oddsaudit.model.rows import KeyRow

Row = TypeVar("Row")

KEY_COLUMNS = tuple(KeyRow.__annotations__)
_WHOLE_COLUMNS = ("seat", "level", "trials", "trials_needed", "second_trials", "run")

# A spreadsheet runs a cell that starts like this, unless the cell is only a signed number.
_FORMULA = re.compile(r"(?![+-][\d.,/]+(e[+-]?\d+)?\s?%?\Z)(\s*[=+\-@]|[\t\r])", re.IGNORECASE)


def key_cells(case: Case, key: Key, level: int | None = None) -> dict[str, Any]:
    """Returns the cells that every row starts with: game, params, metric, seat and level."""
    return dict(zip(KEY_COLUMNS, (case.game, case.label, *key, level), strict=True))


def make_table(rows: Iterable[Mapping[str, Any]], columns: Iterable[str]) -> pd.DataFrame:
    """Makes a DataFrame in which columns of whole numbers stay whole despite empty cells."""
    table = pd.DataFrame(list(rows), columns=list(columns))
    return table.astype({name: "Int64" for name in _WHOLE_COLUMNS if name in table})


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Returns the rows as dicts of plain Python values, with None for an empty cell."""
    cells = table.astype(object).where(table.notna(), None)
    return [dict(zip(table.columns, row, strict=True)) for row in cells.to_numpy().tolist()]


def rows_of(table: pd.DataFrame, kind: type[Row], **wanted: object) -> list[Row]:
    """Returns the rows that have the `wanted` values in those columns, typed as `kind`."""
    for column, value in wanted.items():
        table = table[table[column] == value]
    return cast(list[Row], records(table))


def store(tables: Mapping[str, pd.DataFrame]) -> dict[str, Any]:
    """Turns named tables into data that JSON can hold, which `restore` turns back."""
    return {name: [list(table.columns), records(table)] for name, table in tables.items()}


def restore(stored: Mapping[str, Any]) -> dict[str, pd.DataFrame]:
    """Turns what `store` made back into named tables."""
    return {name: make_table(rows, columns) for name, (columns, rows) in stored.items()}


def csv_files(tables: Mapping[str, pd.DataFrame]) -> dict[str, str]:
    """Returns each named table as CSV text, by its path in the output folder."""
    return {f"tables/{name}.csv": to_csv(table) for name, table in tables.items()}


def to_csv(table: pd.DataFrame) -> str:
    """Writes a table as CSV that is safe to open in a spreadsheet or print on a terminal.

    Text that a spreadsheet would run gets an apostrophe, and control characters are spelled out.
    """
    text_columns = table.select_dtypes(exclude=["number", "bool"]).columns
    changing = (name for name in text_columns if not _is_plain_text(table[name]))
    safe = table.assign(**{name: table[name].map(_cell) for name in changing})
    return safe.to_csv(index=False, lineterminator="\n")


def to_json(table: pd.DataFrame) -> str:
    """Writes a table as a JSON list with a row on each line, and floats at full precision."""
    rows = ",\n".join(json.dumps(row, allow_nan=False) for row in records(table))
    return f"[\n{rows}\n]\n"


def _is_plain_text(column: "pd.Series[Any]") -> bool:
    """Tells whether a column holds only text that can go into a CSV file as it is."""
    is_text = isinstance(column.dtype, pd.StringDtype)
    return is_text and all(_cell(text) == text for text in column.dropna().unique())


def _cell(cell: object) -> object:
    """Prepares a cell for CSV: a Decimal in plain digits, and text made safe."""
    if isinstance(cell, Decimal):
        return f"{cell:f}"
    return _defuse(cell) if isinstance(cell, str) else cell


def _defuse(cell: str) -> str:
    """Spells out control characters, and puts an apostrophe before what looks like a formula."""
    text = cell if cell.isprintable() else re.sub(r"[^\t\n]+", lambda run: harmless(run[0]), cell)
    return f"'{text}" if _FORMULA.match(cell) else text
