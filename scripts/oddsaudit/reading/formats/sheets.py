"""What the readers of .xlsx and .ods share: a sheet as a grid, and cells that hold no number."""

import re
from dataclasses import dataclass, field

from oddsaudit.reading.formats import limits
from oddsaudit.reading.formats.cells import Cell, Grid, Row
from oddsaudit.reading.numbers import DATE_ADVICE

UNCALCULATED = (
    "a formula without a saved result; "
    "open the workbook in a spreadsheet program, recalculate it and save it again"
)
_DEFAULT_NAME = re.compile(
    r"(Sheet|Tabelle|Feuil|Feuille|Hoja|Foglio|Blad|Лист|גיליון|シート) ?\d*"
)


@dataclass
class HiddenParts:
    """Holds the numbers of the rows and of the columns that one sheet hides, from 1."""

    lines: set[int] = field(default_factory=set)
    columns: set[int] = field(default_factory=set)

    def add_columns(self, first: int, last: int) -> None:
        """Enters the columns from `first` to `last`, as far as a table may reach."""
        self.columns.update(range(first, min(last, limits.COLUMNS.most) + 1))

    def mark(self, cell: Cell) -> Cell:
        """Returns the cell, with `hidden` set if its row or its column is hidden."""
        is_hidden = cell.line in self.lines or cell.column in self.columns
        return cell._replace(hidden=True) if is_hidden else cell


def sheet_as_grid(file: str, sheet: str, rows: tuple[Row, ...], hidden: HiddenParts) -> Grid:
    """Makes a grid of a sheet's rows, with its name as a caption unless that is like "Sheet1"."""
    if hidden.lines or hidden.columns:
        rows = tuple(tuple(map(hidden.mark, row)) for row in rows)
    caption = Cell(sheet, 0, 1, sheet, area=f"the name of sheet {sheet}")
    return Grid(file, rows, captions=() if _DEFAULT_NAME.fullmatch(sheet) else (caption,))


def date_fault(date: str) -> str:
    """Returns the message for a cell that holds a date where a number is expected."""
    return f"the cell holds the date or time {date}; {DATE_ADVICE}"


def error_fault(error: str) -> str:
    """Returns the message for a cell that shows an error such as #DIV/0!."""
    return f"the cell shows the error {error}"
