"""One grid while its spins are read: the tops, and what became of every number."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain

from oddsaudit.base.fields import quote
from oddsaudit.base.wording import listed
from oddsaudit.model.claim import Unchecked
from oddsaudit.model.printed import Printed
from oddsaudit.reading.formats.cells import Cell, Grid, Row, is_blank
from oddsaudit.reading.numbers import Notation, Number
from oddsaudit.reading.spins.counts import CountedTop
from oddsaudit.reading.spins.faces import resembles_a_face
from oddsaudit.reading.spins.labels import heading

MOST_SPINS = 10**11  # of one face

_NUMBER = re.compile(r"(?<![\w.,])(?<!Table )[-−]?\d+(?:[.,:/-]\d+)*%?")


def filled(cells: Iterable[Cell]) -> list[Cell]:
    return [cell for cell in cells if cell.fault or not is_blank(cell.text)]


class Sheet:
    """Collects every problem instead of stopping at the first."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.tops: list[CountedTop] = []  # one without a name has ""
        self.problems: list[str] = []
        self.remarks = list(grid.remarks)
        self._names: dict[str, str] = {}
        self._notation = Notation((), grid.separator)
        self._accounted: set[tuple[str, str]] = set()  # a place, with its text or a number in it
        self._doubts: dict[str, str] = {}  # by place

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
        self.account_for([cell])
        plain = unicodedata.normalize("NFKC", heading(cell))
        return self._names.setdefault(plain, " ".join(cell.text.split()))

    def count(self, cell: Cell) -> int:
        """Refuses a cell that holds none."""
        self.account_for([cell])
        if not filled([cell]):
            self.refuse(cell, "a count is missing; write 0 for a face that never came up")
        elif self.whole(cell, -1) < 0:
            cause = f"a count is a whole number from 0 to {MOST_SPINS:,}, not {quote(cell.text)}"
            self.refuse(cell, cell.fault or cause)
        return self.whole(cell)

    def whole(self, cell: Cell, otherwise: int = 0) -> int:
        count = self._notation.count(cell, 0, MOST_SPINS)
        return otherwise if count is None else count

    def number(self, cell: Cell) -> Number | None:
        """None unless it is 0 or more."""
        try:
            number = self._notation.as_written(cell)
        except ValueError:
            return None
        return number if number.value >= 0 else None

    def check(self, cell: Cell, right: Fraction, is_share: bool = False) -> None:
        """Accounts for a number that follows from the counts, if it is right."""
        number = self.number(cell)
        if number is None:
            return
        printed = Printed(cell.text, number.value, number.decimals)
        if is_share:
            readings = [100 * right] if number.percent else [100 * right, right]
            is_right = any(printed.low <= reading <= printed.high for reading in readings)
        else:
            is_right = self.whole(cell, -1) == right
        if is_right:
            self.account_for([cell])
        else:
            wanted = f"{float(100 * right):.4g}%" if is_share else f"{int(right):,}"
            self.doubt(cell, f"the counts give {wanted}, and the test goes by them")

    def check_sum(self, cell: Cell, parts: Sequence[Cell]) -> None:
        counts = [self.whole(part, -1) for part in parts]
        if min(counts, default=-1) >= 0:
            self.check(cell, Fraction(sum(counts)))

    def is_sum(self, cell: Cell, parts: Sequence[Cell]) -> bool:
        return self.whole(cell, -1) == sum(self.whole(part) for part in parts)

    def account_for(self, cells: Iterable[Cell]) -> None:
        """These cells were read, or are labels."""
        self._accounted.update((cell.place, cell.text) for cell in cells)

    def doubt(self, cell: Cell, reason: str) -> None:
        self._doubts[cell.place] = reason

    def unchecked(self) -> Iterator[Unchecked]:
        """Each number that nothing has accounted for."""
        grid = self.grid
        captions = (cell for cell in grid.captions if cell.text != cell.sheet)
        for cell in chain(captions, *grid.rows, grid.prose):
            for number in _NUMBER.findall(cell.text):
                if not {(cell.place, cell.text), (cell.place, number)} & self._accounted:
                    reason = self._doubts.get(cell.place, "it was not read as a count of spins")
                    yield Unchecked(grid.name, cell.place, number, reason, cell.text)
