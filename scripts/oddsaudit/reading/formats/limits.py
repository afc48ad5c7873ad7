"""The limits on what a file may hold. Each lies far above any table that a person would audit."""

from typing import NamedTuple

from oddsaudit.base.errors import InputError
from oddsaudit.reading.formats.cells import Cell


class Limit(NamedTuple):
    """Holds the most of something that an input may have, and that thing's name for messages."""

    most: int
    unit: str

    def check(self, count: int, where: str) -> None:
        """Raises InputError, with `where` as the place, if the count is over the limit."""
        if count > self.most:
            raise InputError(f"{where}: over the limit of {self.most:,} {self.unit}")


BYTES = Limit(100_000_000, "bytes")
UNPACKED_BYTES = Limit(250_000_000, "bytes when unpacked")
ROWS = Limit(500_000, "rows")
COLUMNS = Limit(1_000, "columns")
CELLS = Limit(8_000_000, "cells")
CELL_LENGTH = Limit(10_000, "characters in a cell")
CAPTIONS = Limit(2_000_000, "characters beside tables, counted again for each table")
LINE = Limit(2_000_000, "characters in a line")
PAGES = Limit(1_000, "pages")
LATEX = Limit(5_000_000, "characters of LaTeX")
EXPANSION = Limit(2_000_000, "characters that macros add")
MARKUP = Limit(3_000_000, "elements and attributes")

TOO_DEEP = "its parts are nested too deeply to be read; copy the table into a file of its own"


def check_cell(cell: Cell, name: str) -> None:
    """Raises InputError if a cell of the file `name` is too long, or too far to the right."""
    if cell.column > COLUMNS.most or len(cell.text) > CELL_LENGTH.most:
        COLUMNS.check(cell.column, f"{name}, {cell.place}")
        CELL_LENGTH.check(len(cell.text), f"{name}, {cell.place}")
