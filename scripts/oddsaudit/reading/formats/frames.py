"""Reads a pandas DataFrame as a grid, with its index on the left and its levels as header rows."""

from typing import Any

import pandas as pd

from oddsaudit.reading.formats import limits
from oddsaudit.reading.formats.cells import Grid, looks_numeric
from oddsaudit.reading.formats.headed import ColumnName, table_with_header
from oddsaudit.reading.formats.spans import RowBuilder


def read_frame(frame: pd.DataFrame, name: str) -> list[Grid]:
    """Returns the frame as one grid, or no grid if it is empty."""
    limits.ROWS.check(len(frame), name)
    limits.COLUMNS.check(len(frame.columns), name)
    limits.CELLS.check(frame.size, name)
    if frame.empty:
        return []
    labels = [] if _only_counts_rows(frame.index) else _levels(frame.index)
    names: list[ColumnName] = [(_text(level.name),) for level in labels]
    names += _column_names(frame.columns)
    # By column and through .array, so that each keeps its type: a float32 has only its own digits.
    columns = [*labels, *(column for _, column in frame.items())]
    rows = zip(*(map(_text, column.array) for column in columns), strict=True)
    filled = RowBuilder(name).rows(table_with_header(names, rows, "table"))
    return [Grid(name, filled)] if filled else []


def _only_counts_rows(index: "pd.Index[Any]") -> bool:
    """Tells whether the index is pandas' default, an unnamed 0, 1, 2, ..."""
    return index.name is None and index.equals(pd.RangeIndex(len(index)))


def _levels(index: "pd.Index[Any]") -> "list[pd.Index[Any]]":
    """Returns the labels of each level of an index; a plain index has one level."""
    return [index.get_level_values(level) for level in range(index.nlevels)]


def _column_names(columns: "pd.Index[Any]") -> list[ColumnName]:
    """Returns each column's name, with a part for each level. Under "players", 3 is "players=3"."""

    def part(level: Any, label: Any) -> str:
        text = _text(label)
        return f"{level}={text}" if level is not None and looks_numeric(text) else text

    rows = ([part(level.name, label) for label in level] for level in _levels(columns))
    return [tuple(filter(None, parts)) for parts in zip(*rows, strict=True)]


def _text(value: Any) -> str:
    """Returns a frame's value as a cell's text, which is empty for a missing value."""
    return "" if pd.api.types.is_scalar(value) and pd.isna(value) else str(value)
