"""Lays out named columns, from JSON or a DataFrame, as a table with header rows."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from oddsaudit.reading.formats.cells import Cell, trim
from oddsaudit.reading.formats.spans import Span

ColumnName = tuple[str, ...]  # a column's, with one part for each row of the header


def table_with_header(
    names: Sequence[ColumnName], rows: Iterable[Iterable[str]], area: str
) -> list[Span]:
    """Returns the cells of a table: a header made of the columns' names, and the rows below it."""
    depth = max(map(len, names), default=0)
    spans = [span for level in range(depth) for span in _header_row(names, level, depth, area)]
    for line, texts in enumerate(rows, depth + 1):
        spans += (Span(Cell(trim(text), line, n, area=area)) for n, text in enumerate(texts, 1))
    return spans


def _header_row(names: Sequence[ColumnName], level: int, depth: int, area: str) -> Iterator[Span]:
    """Yields the cells of one row of a header that has `depth` rows.

    The names ("wins", "low") and ("wins", "high") share one merged cell "wins". The last part of a
    short name reaches down to the body.
    """
    column = 1
    for start, group in groupby(names, key=lambda name: name[: level + 1]):
        sharing = list(group)
        if len(start) > level:
            cell = Cell(trim(start[level]), level + 1, column, area=area)
            if any(len(name) > level + 1 for name in sharing):
                yield Span(cell, width=len(sharing))
            else:
                columns = range(column, column + len(sharing))
                yield from (Span(cell._replace(column=n), depth - level) for n in columns)
        column += len(sharing)
