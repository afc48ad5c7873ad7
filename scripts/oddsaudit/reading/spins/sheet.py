"""One grid while its spins are read: what was counted, and what must be said about it."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable

from oddsaudit.base.fields import quote
from oddsaudit.base.wording import listed
from oddsaudit.reading.formats.cells import Cell, Grid, Row, is_blank
from oddsaudit.reading.numbers import Notation
from oddsaudit.reading.spins.faces import resembles_a_face

MOST_SPINS = 10**11  # of one face

# What a heading says that its column holds.
NAMES = re.compile(r"((top|dreidel|dreidl|sevivon) ?(name|id)?|name|סביבון)")
TOTALS = re.compile(r"(grand )?(total|sum)s?( spins)?")


def heading(cell: Cell) -> str:
    return " ".join(cell.text.casefold().replace("_", " ").split()).strip(".:")


def filled(cells: Iterable[Cell]) -> list[Cell]:
    return [cell for cell in cells if cell.fault or not is_blank(cell.text)]


class Sheet:
    """Collects every problem instead of stopping at the first."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.counts: dict[str, Counter[str]] = defaultdict(Counter)  # by top; "" if it has no name
        self.problems: list[str] = []
        self.remarks = list(grid.remarks)
        self._names: dict[str, str] = {}
        self._notation = Notation((), grid.separator)

    def refuse(self, cell: Cell, cause: str) -> None:
        self.problems.append(self.grid.problem(cell, cause))

    def refuse_as_no_face(self, cell: Cell) -> None:
        cause = f"{quote(cell.text)} is not a face: write nun, gimel, hay or shin (or pei)"
        self.refuse(cell, cell.fault or cause)

    def remark(self, words: str) -> None:
        self.remarks.append(f"{self.grid.name}: {words}")

    def skip_titles(self, rows: Iterable[Row]) -> None:
        """Rows above the table, unless one is rather the table's misspelled first row."""
        for row in rows:
            cells = filled(row)
            for cell in cells:
                if resembles_a_face(cell.text):
                    self.refuse_as_no_face(cell)
            if cells:
                self.remark(f"ignored {cells[0].row_place}, {quote(cells[0].text)}")

    def skip_columns(self, headings: Iterable[Cell]) -> None:
        names = [quote(cell.text) if cell.text else cell.column for cell in headings]
        if names:
            self.remark(f"ignored the column{'s' * (len(names) > 1)} {listed(names)}")

    def check_width(self, row: Row, header: Row) -> None:
        """1,234 without quotation marks is two cells, and would shift the counts."""
        for cell in filled(row[len(header) :])[:1]:
            self.refuse(cell, "this row has more cells than the header")

    def name(self, cell: Cell) -> str:
        """A top's name as it was first written: "Clay" and "clay." are one top."""
        if not cell.text:
            self.refuse(cell, "the top's name is missing")
        plain = unicodedata.normalize("NFKC", heading(cell))
        return self._names.setdefault(plain, " ".join(cell.text.split()))

    def count(self, cell: Cell) -> int:
        if not filled([cell]):
            self.refuse(cell, "a count is missing; write 0 for a face that never came up")
            return 0
        if (count := self._notation.count(cell, 0, MOST_SPINS)) is None:
            cause = f"a count is a whole number from 0 to {MOST_SPINS:,}, not {quote(cell.text)}"
            self.refuse(cell, cell.fault or cause)
            return 0
        return count
