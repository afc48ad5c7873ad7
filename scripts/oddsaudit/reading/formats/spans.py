"""From cells with their places to rows, with a merged cell repeated over its range."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from oddsaudit.reading.figures import is_figure
from oddsaudit.reading.formats import limits
from oddsaudit.reading.formats.cells import TAG, Cell, Grid, Row


class Span(NamedTuple):
    cell: Cell  # the top left one
    height: int = 1
    width: int = 1


class Layout:
    """Lays out the tables of one file, and holds them to the limits together."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._rows = self._cells = 0

    def rows(self, spans: Sequence[Span]) -> tuple[Row, ...]:
        filled = [_with_fault(span) for span in spans if span.cell.text]
        lines: defaultdict[int, dict[int, Cell]] = defaultdict(dict)
        for cell, _, _ in filled:
            limits.check_cell(cell, self._name)
            lines[cell.line][cell.column] = cell
        bottom, right = max(lines, default=0), max(map(max, lines.values()), default=0)
        for cell, height, width in (span for span in filled if span.height + span.width > 2):
            # A range ends with the table, or at other text: pandas makes those of .ods too long.
            line, column = cell.line, cell.column
            down = range(line + 1, min(line + height, bottom + 1))
            across = range(column + 1, min(column + width, right + 1))
            down = range(line, next((n for n in down if column in lines.get(n, ())), down.stop))
            across = range(column, next((m for m in across if m in lines[line]), across.stop))
            for repeat in self._repeats(cell, down, across):
                lines[repeat.line].setdefault(repeat.column, repeat)
        self._rows += len(lines)
        limits.ROWS.check(self._rows, self._name)
        return tuple(self._row(lines[line]) for line in sorted(lines))

    def _repeats(self, cell: Cell, down: range, across: range) -> Iterator[Cell]:
        self._count(len(down) * len(across))
        return (cell._replace(line=n, column=m, spanned=True) for n in down for m in across)

    def _row(self, cells: dict[int, Cell]) -> Row:
        last = cells[max(cells)]
        self._count(last.column - sum(cell.spanned for cell in cells.values()))
        return tuple(
            cells.get(column) or Cell("", last.line, column, last.sheet, area=last.area)
            for column in range(1, last.column + 1)
        )

    def _count(self, cells: int) -> None:
        self._cells += cells
        limits.CELLS.check(self._cells, self._name)


def _with_fault(span: Span) -> Span:
    """Marks a number in unknown markup as one that cannot be used."""
    cell = span.cell
    if "⟦" in cell.text and is_figure(TAG.sub("", cell.text).strip()):
        return span._replace(cell=cell._replace(fault=cell.unclear))
    return span


def unmerged(grid: Grid) -> Grid:
    """With each merged cell only in its first place, for numbers that must not count twice."""
    if not any(cell.spanned for row in grid.rows for cell in row):
        return grid
    rows = (tuple(c._replace(text="") if c.spanned else c for c in row) for row in grid.rows)
    return replace(grid, rows=tuple(row for row in rows if any(cell.text for cell in row)))
