"""Keeps the state of one grid while its spins are read: its tops, its problems and its ledger."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain

from oddsaudit.base.fields import quote
from oddsaudit.base.wording import listed
from oddsaudit.model.claim import Unchecked
from oddsaudit.reading.formats.cells import Cell, Grid, Row, cell_at, is_blank
from oddsaudit.reading.ledger import Excuse, Ledger
from oddsaudit.reading.numbers import Notation, Number
from oddsaudit.reading.options.columns import IGNORE, column_advice
from oddsaudit.reading.spins.counts import CountedTop
from oddsaudit.reading.spins.faces import nearest_face
from oddsaudit.reading.spins.labels import heading, label_in, names_a_face

MOST_SPINS = 10**11  # of one face

_NUMBER = re.compile(r"(?<![\w.,])(?<!Table )[-−]?\d+(?:[.,:/-]\d+)*%?")
_UNREAD = "it was not read as a count of spins"


def filled(cells: Iterable[Cell]) -> list[Cell]:
    """Returns the cells that hold something: text other than a dash or "n/a", or a fault."""
    return [cell for cell in cells if cell.fault or not is_blank(cell.text)]


class TallySheet:
    """Reads the cells of one grid as names and counts, and collects its tops and its problems."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.ledger = Ledger(grid.name)
        self.tops: list[CountedTop] = []  # one without a name has ""
        self.refusals = 0
        self.header: Row = ()
        self.out_of: dict[Cell, Cell] = {}  # the 40 of "12 of 40", by the 12
        self._rows = {row[0].line: row for row in grid.rows}
        self._names: dict[str, str] = {}
        self._remedies: dict[str, str] = {}
        self._notation = Notation((), grid.separator)

    def use(self, cells: Iterable[Cell]) -> None:
        """Enters cells in the ledger as read, so that their numbers are not listed as unchecked.

        A cell that was cut down to one number, such as a title's, enters only that number.
        """
        for cell in cells:
            self.ledger.use([cell])
            self.ledger.use_parts(cell, [cell.text, self.out_of.get(cell, cell).text])

    def refuse(self, cell: Cell, cause: str, remedy: str = "") -> None:
        """Notes a problem at a cell. Problems of one cause share a line, and the first's remedy."""
        remedy = self._remedies.setdefault(cause.replace(quote(cell.text), ""), remedy)
        self.ledger.problems.add(cell, cause + remedy)
        self.refusals += 1

    def refuse_as_no_face(self, cell: Cell) -> None:
        """Notes the problem that a cell names no face, with the --column that would name one."""
        cause = f"{quote(cell.text)} is not a face: write nun, gimel, hay or shin (or pei)"
        advice = column_advice(cell.text, nearest_face(cell.text) or IGNORE)
        can_be_named = any(map(str.isalpha, cell.text)) and not cell.fault
        self.refuse(cell, cell.fault or cause, f", or say what it is: {advice}" * can_be_named)

    def ignoring(self, cell: Cell) -> str:
        """Returns the --column option that would leave out a cell's row, or else its column."""
        row = self._rows.get(cell.line) or (cell,)
        words = [each for each in row if any(map(str.isalpha, each.text))]
        label = next((each for each in words if label_in(each.text)), words[0] if words else None)
        head = cell_at(self.header, cell.column) if self.header else cell._replace(text="")
        is_above = bool(self.header) and cell.line < head.line
        is_across = any(map(names_a_face, self.header)) and not is_above
        if label and (names_a_face(head) if is_across else not names_a_face(label)):
            return column_advice(label.text, IGNORE)
        return column_advice(head.text, IGNORE, cell.column)

    def skip_row(self, title: Cell) -> None:
        """Remarks that the row with this title was ignored."""
        self.ledger.remarks.add(title, f"ignored {quote(title.text)}", title.row_place)

    def skip_titles(self, rows: Iterable[Row]) -> None:
        """Remarks that the rows above the table were ignored, but refuses a misspelled face."""
        for cells in filter(None, map(filled, rows)):
            self.skip_row(cells[0])
            for cell in cells:
                if nearest_face(cell.text):
                    self.refuse_as_no_face(cell)

    def skip_columns(self, headings: Iterable[Cell]) -> None:
        """Remarks that the columns under these headings were ignored, unless the user said so."""
        if heads := [cell for cell in headings if cell.text != IGNORE]:
            names = listed(quote(cell.text) if cell.text else cell.column for cell in heads)
            words = f"ignored the column{'s' * (len(heads) > 1)} {names}"
            self.ledger.remarks.add(heads[0], words, heads[0].row_place)

    def check_width(self, row: Row) -> None:
        """Refuses a row that is too long: 1,234 without quotation marks would shift the counts."""
        for cell in filled(row[len(self.header) :])[:1] if self.header else ():
            self.refuse(cell, "this row has more cells than the header")

    def name(self, cell: Cell) -> str:
        """Reads a cell as a top's name, spelled as it first was: "Clay" and "clay." are one top."""
        if not cell.text:
            self.refuse(cell, "the top's name is missing")
        self.use([cell])
        plain = unicodedata.normalize("NFKC", heading(cell))
        return self._names.setdefault(plain, " ".join(cell.text.split()))

    def count(self, cell: Cell) -> int:
        """Reads a cell as a count of spins. If it holds none, notes a problem and returns 0."""
        self.use([cell])
        if not filled([cell]):
            self.refuse(cell, "a count is missing; write 0 for a face that never came up")
        elif self.whole(cell, -1) < 0:
            cause = f"a count is a whole number from 0 to {MOST_SPINS:,}, not {quote(cell.text)}"
            is_remark = not (cell.fault or _NUMBER.search(cell.text))
            remedy = f"; or leave it out with {self.ignoring(cell)}" * is_remark
            self.refuse(cell, cell.fault or cause, remedy)
        return self.whole(cell)

    def whole(self, cell: Cell, otherwise: int = 0) -> int:
        """Returns the cell's whole number, or else `otherwise`. The ledger is not told."""
        count = self._notation.count(cell, 0, MOST_SPINS)
        return otherwise if count is None else count

    def number(self, cell: Cell) -> Number | None:
        """Returns the cell's number if it is 0 or more, or else None. The ledger is not told."""
        try:
            number = self._notation.as_written(cell)
        except ValueError:
            return None
        return number if number.value >= 0 else None

    def check(self, cell: Cell, right: Fraction, is_share: bool = False) -> None:
        """Compares a total or a share in the table with `right`, which the counts give.

        A cell that agrees counts as read. One that differs stays unchecked, with the right value in
        its reason.
        """
        number = self.number(cell)
        if number is None:
            return
        if is_share:  # a bare number may be in percent too
            is_right = number.covers(right) or number._replace(percent=True).covers(right)
        else:
            is_right = self.whole(cell, -1) == right
        if is_right:
            self.use([cell])
        else:
            wanted = f"{float(100 * right):.4g}%" if is_share else f"{int(right):,}"
            self.ledger.excuse(cell, Excuse(f"the counts give {wanted}, and the test goes by them"))

    def check_sum(self, cell: Cell, parts: Sequence[Cell]) -> None:
        """Compares a cell with the sum of the parts, as `check` does, if they are all counts."""
        counts = [self.whole(part, -1) for part in parts]
        if min(counts, default=-1) >= 0:
            self.check(cell, Fraction(sum(counts)))

    def is_sum(self, cell: Cell, parts: Sequence[Cell]) -> bool:
        """Tells whether the cell holds the sum of the parts' counts."""
        return self.whole(cell, -1) == sum(self.whole(part) for part in parts)

    def unchecked(self) -> Iterator[Unchecked]:
        """Yields each number of the grid that was not read, with the option that leaves it out."""
        grid = self.grid
        captions = (cell for cell in grid.captions if cell.text != cell.sheet)
        cells = chain(captions, *grid.rows, grid.prose)
        for cell, number in self.ledger.unchecked(cells, _numbers_in, _UNREAD):
            if cell.line in self._rows and self.tops:
                remedy = f"say what it is with --column, as in {self.ignoring(cell)}"
                number = number._replace(reason=f"{number.reason}; {remedy}")
            yield number


def _numbers_in(cell: Cell) -> list[str]:
    """Returns the numbers in a cell's text as they are written, but not the 2 of "Table 2"."""
    return _NUMBER.findall(cell.text)
