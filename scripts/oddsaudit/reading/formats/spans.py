"""Arranges cells that know their places into rows, with a merged cell repeated over its range."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from oddsaudit.reading.figures import is_figure
from oddsaudit.reading.formats import limits
from oddsaudit.reading.formats.cells import TAG, Cell, Grid, Row


class Span(NamedTuple):
    """Holds a cell with the number of rows and columns that it covers, if it is merged."""

    cell: Cell  # the top left one
    height: int = 1
    width: int = 1


class RowBuilder:
    """Builds the rows of each table of one file. The limits on size hold for all together."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._rows = self._cells = 0

    def rows(self, spans: Sequence[Span]) -> tuple[Row, ...]:
        """Returns a table's rows that hold text, with merged cells repeated over their range."""
        lines: defaultdict[int, dict[int, Cell]] = defaultdict(dict)
        for cell, _, _ in spans:
            if cell.text:
                limits.check_cell(cell, self._name)
                lines[cell.line][cell.column] = _with_fault(cell) if "⟦" in cell.text else cell
        widths = {line: max(cells) for line, cells in lines.items()}
        ranges = list(self._merged_ranges(spans, lines))
        for _, down, across in ranges:
            widths.update((line, max(widths.get(line, 0), across[-1])) for line in down)
        self._rows, self._cells = self._rows + len(widths), self._cells + sum(widths.values())
        limits.ROWS.check(self._rows, self._name)
        limits.CELLS.check(self._cells, self._name)
        for cell, down, across in ranges:
            for line, column in product(down, across):
                lines[line].setdefault(
                    column, cell._replace(line=line, column=column, spanned=True)
                )
        return tuple(_row(lines[line]) for line in sorted(lines))

    def _merged_ranges(
        self, spans: Sequence[Span], lines: dict[int, dict[int, Cell]]
    ) -> Iterator[tuple[Cell, range, range]]:
        """Yields each merged cell with the lines and the columns that it covers."""
        bottom, right = max(lines, default=0), max(map(max, lines.values()), default=0)
        area = self._cells
        for cell, height, width in (s for s in spans if s.height + s.width > 2 and s.cell.text):
            # A range ends with the table, or at other text: pandas makes those of .ods too long.
            line, column = cell.line, cell.column
            down = range(line + 1, min(line + height, bottom + 1))
            across = range(column + 1, min(column + width, right + 1))
            down = range(line, next((n for n in down if column in lines.get(n, ())), down.stop))
            across = range(column, next((m for m in across if m in lines[line]), across.stop))
            area += len(down) * len(across)
            limits.CELLS.check(area, self._name)
            if across:
                yield lines[line][column], down, across


def _row(cells: dict[int, Cell]) -> Row:
    """Makes a row from cells by their column, with empty cells in the gaps."""
    last = cells[max(cells)]
    return tuple(
        cells.get(column) or Cell("", last.line, column, last.sheet, area=last.area)
        for column in range(1, last.column + 1)
    )


def _with_fault(cell: Cell) -> Cell:
    """Gives a tagged cell a fault if it is a number, such as "⟦root⟧12", so that none reads it.

    Below the first row, a tag with no text counts as a number too.
    """
    bare = TAG.sub("", cell.text).strip("₀₁₂₃₄₅₆₇₈₉\ufffd ")
    is_number = is_figure(bare) if bare else cell.line > 1
    return cell._replace(fault=cell.unclear) if is_number else cell


def unmerged(grid: Grid) -> Grid:
    """Returns the grid with each merged cell in its first place only, so that it counts once."""
    if not any(cell.spanned for row in grid.rows for cell in row):
        return grid
    rows = (tuple(c._replace(text="") if c.spanned else c for c in row) for row in grid.rows)
    return replace(grid, rows=tuple(row for row in rows if any(cell.text for cell in row)))
