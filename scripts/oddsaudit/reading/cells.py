"""A table as rows of cells, each of which knows where it stands in its file."""

from dataclasses import dataclass
from typing import NamedTuple


class Cell(NamedTuple):
    text: str  # trimmed; in a workbook, what the cell shows
    line: int  # from 1: the physical line of a text file, or the row of a sheet
    column: int  # from 1
    sheet: str | None = None  # None in a text file
    fault: str = ""  # why a workbook's cell holds no usable value: a date, an error, ...

    @property
    def place(self) -> str:
        if self.sheet is None:
            return f"line {self.line}, column {self.column}"
        return f"sheet {self.sheet}, cell {_letters(self.column)}{self.line}"

    @property
    def row_place(self) -> str:
        return f"line {self.line}" if self.sheet is None else f"sheet {self.sheet}, row {self.line}"


Row = tuple[Cell, ...]


@dataclass(frozen=True)
class Grid:
    """A text file, or one sheet. Empty rows are left out, and so are empty cells at a row's end."""

    name: str  # the file's, without its folder
    rows: tuple[Row, ...]
    remarks: tuple[str, ...] = ()  # what was assumed in reading it

    def problem(self, cell: Cell, cause: str) -> str:
        return f"{self.name}, {cell.place}: {cause}"


def _letters(column: int) -> str:
    return _letters((column - 1) // 26) + chr(ord("A") + (column - 1) % 26) if column else ""
