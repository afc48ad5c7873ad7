"""Reads the rows of a block, and goes on past bad cells so that all are reported at once."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from oddsaudit.base.fields import quote
from oddsaudit.reading.claims.cases import Cases
from oddsaudit.reading.claims.header import Block
from oddsaudit.reading.claims.names import Name, Role, read_name
from oddsaudit.reading.claims.quantities import Quantities, Quantity, RowKeys, named_metric
from oddsaudit.reading.claims.titles import Titles
from oddsaudit.reading.formats.cells import Cell, Row, is_blank
from oddsaudit.reading.log import BadCellError, Log
from oddsaudit.reading.numbers import Notation

_RANGES = {Role.SEAT: (1, 10**4), Role.LEVEL: (0, 10**9), Role.TRIALS: (1, 10**18)}
# The apostrophe that keeps a spreadsheet from running text as a formula.
_DEFUSED = re.compile(r"'(\s*[=+\-@]|[\t\n])")


class Defaults(NamedTuple):
    """For rows that do not say."""

    game: str | None
    trials: int | None
    source: str


class Entry(NamedTuple):
    """A claim whose number is still a cell, since its scale can depend on the cells around it."""

    cell: Cell
    quantity: Quantity | None  # None if that could not be told; the number is still checked
    source: str
    trials: int | None
    note: str


class BlockReader:
    """Takes rows as wide as the header. Those with the same keys are worked out once."""

    def __init__(
        self, block: Block, titles: Titles, given: Defaults, notation: Notation, log: Log
    ) -> None:
        self._block = block
        self._given = given
        self._notation = notation
        self._log = log
        self._cases = Cases(block, titles, given.game, notation, log)
        self._quantities = Quantities(block, titles, log)
        games = [column for column in block.columns if column.name.role is Role.GAME]
        self._key_indexes = [column.number - 1 for column in games + block.keys]
        self._known: dict[object, tuple[RowKeys, dict[int, Quantity | None]]] = {}

    def entries(self, row: Row) -> Iterator[Entry]:
        texts = tuple([row[index].stored or row[index].text for index in self._key_indexes])
        if texts not in self._known and (found := self._keys(row)):
            self._known[texts] = found, {}
        keys, quantities = self._known.get(texts, (None, {}))
        self._cases.check_empty_cells(row, keys.case if keys else None)
        source = self._text(row, Role.SOURCE) or self._given.source
        trials = self._count(row, Role.TRIALS) or self._given.trials
        note = self._text(row, Role.NOTE)
        for column in self._block.values:
            cell = row[column.number - 1]
            if is_blank(cell.text):
                continue
            if keys and column.number not in quantities:
                try:
                    quantities[column.number] = self._quantities.of(row, keys, column)
                except BadCellError as error:
                    self._log.caught(error)
            if quantities.get(column.number) or column.number not in quantities:
                yield Entry(cell, quantities.get(column.number), source, trials, note)

    def _keys(self, row: Row) -> RowKeys | None:
        """None if any of them is bad."""
        before = self._log.problem_count
        seat, level = self._count(row, Role.SEAT), self._count(row, Role.LEVEL)
        metric = None
        try:
            metric = named_metric(self._block, row)
        except BadCellError as error:
            self._log.caught(error)
        try:
            case = self._cases.of(row, (metric,) if metric else self._block.value_names)
        except BadCellError as error:
            self._log.caught(error)
            return None
        return RowKeys(case, metric, seat, level) if self._log.problem_count == before else None

    def _count(self, row: Row, role: Role) -> int | None:
        cell = self._block.cell(row, role)
        if cell is None or is_blank(cell.text):
            return None
        name = read_name(cell.text) if role is Role.SEAT else None
        if name and name == Name(Role.VALUE, seat=name.seat):
            return name.seat
        low, high = _RANGES[role]
        if (count := self._notation.count(cell, low, high)) is not None:
            return count
        cause = f"must be a whole number from {low} to {high:,}, not {quote(cell.text)}"
        self._log.problem(cell, cell.fault or f"{role.name.lower()} {cause}")
        return None

    def _text(self, row: Row, role: Role) -> str:
        if (cell := self._block.cell(row, role)) is None:
            return ""
        return cell.text[1:] if _DEFUSED.match(cell.text) else cell.text
