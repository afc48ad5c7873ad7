"""Finds key rows, which label the columns as "Players, 2, 3" does in a turned table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest

from oddsaudit.reading.claims.blocks import holds_levels
from oddsaudit.reading.claims.captions import Captions
from oddsaudit.reading.claims.header import Column, header_stacks
from oddsaudit.reading.claims.keys import TEXTS, GridSetup, KeyReader
from oddsaudit.reading.claims.labels import NOTHING, Field, Label, not_checked
from oddsaudit.reading.claims.rows import filled_cells, first_filled
from oddsaudit.reading.figures import is_figure
from oddsaudit.reading.formats.cells import Cell, Row, cell_at, is_blank
from oddsaudit.reading.ledger import BadCellError

_OF_LONG_FORM = (Field.SOURCE, Field.NOTE, Field.GAME, Field.PARAMS)
_OF_NO_CASE = (Field.TRIALS, Field.RUNS, *TEXTS)


@dataclass
class KeyedRows:
    """Rows of numbers, with the key rows that hold for them, by the name of each key."""

    keys: dict[str, tuple[Label, Row]] = field(default_factory=dict)
    rows: list[Row] = field(default_factory=list)


class KeyRows:
    """Separates one table's key rows from its header and its rows of numbers.

    A key row, such as "Players, 2, 3", holds until a later one gives the same key.
    """

    def __init__(self, head: Sequence[Row], setup: GridSetup) -> None:
        self._options = setup.options
        self._keys = KeyReader(setup)
        self._ledger = setup.ledger
        self._current: dict[str, tuple[Label, Row]] = {}
        self._is_in_header = True
        self.head: list[Row] = []
        for row in head:
            if not self._add_to_header(row):
                self.head.append(row)

    def groups(self, rows: Sequence[Row], captions: Captions) -> Iterator[KeyedRows]:
        """Yields the rows of numbers in groups, each with the key rows that hold for it.

        Leading rows that turn out to continue the header are moved to `self.head`.
        """
        start = 0
        if not (self.head or self._current) and self._names_first_column(rows):
            self.head, start = [rows[0]], 1
        while self._is_in_header and start < len(rows):
            if below := self._lift_side_label(rows[start:]):
                rows = [*rows[:start], *below]
            if below or not self._add_to_header(rows[start]):
                break
            start += 1
        self._is_in_header &= start == len(rows)
        self._ledger.use(chain(*rows[:start]))
        rows = rows[start:]
        if self.head and self._label(first_filled(self.head[-1])).key in _OF_LONG_FORM:
            parts = [KeyedRows(rows=list(rows))]
        else:
            parts = self._split_at_key_rows(rows, captions)
        for part in parts:
            self._current = self._current | part.keys
            if part.rows:
                yield KeyedRows(self._current, part.rows)

    def label_columns(self, columns: list[Column], group: KeyedRows) -> list[Column]:
        """Returns the columns, each with what the group's key rows say of it added to its label."""
        columns = list(columns)
        for key, row in group.keys.values():
            name, *values = filled_cells(row)
            said = NOTHING
            for column in columns[name.column :]:
                cell = cell_at(row, column.number)
                if cell.text and not (cell.spanned and cell.text == name.text):
                    said = self._label_of_value(key, cell)
                elif not column.head.text and column.number > values[-1].column:
                    continue
                if not column.label.key:
                    head = column.head if column.head.text or not cell.text else cell
                    label = self._combined(column.label, said, cell)
                    columns[column.number - 1] = column._replace(head=head, label=label)
        return columns

    def _label_of_value(self, key: Label, cell: Cell) -> Label:
        """Returns what a key row's cell says of its column. A bad cell is entered as a problem."""
        try:
            return self._keys.label(key, cell)
        except BadCellError as error:
            self._ledger.refuse(error)
            return not_checked(error.cause)

    def _combined(self, label: Label, said: Label, cell: Cell) -> Label:
        """Merges a column's label with what a key row's cell says.

        A conflict is entered as a problem.
        """
        try:
            return label | said
        except ValueError as error:
            self._ledger.problems.add(cell, f"{error}; correct one of them")
            return label

    def _label(self, cell: Cell) -> Label:
        """Returns what a cell says as a header; nothing if it holds a number."""
        return NOTHING if is_figure(cell.text) else self._options.label(cell.text)

    def _key_of(self, row: Row) -> Label | None:
        """Returns the key that a row gives, as "Players, 2, 3" does, or None for another row."""
        key = self._label(first_filled(row))
        if not key.key or self._is_value_of_its_column(first_filled(row)):
            return None
        values = [cell for cell in filled_cells(row)[1:] if not is_blank(cell.text)]
        is_value = (cell.fault or self._keys.is_value(key.key, cell.text) for cell in values)
        return key if values and all(is_value) else None

    def _is_value_of_its_column(self, cell: Cell) -> bool:
        """Tells whether a cell is a value of its column's key, though it may name another."""
        key = self._label(cell_at(self.head[-1], cell.column)).key if self.head else ""
        return bool(key) and self._keys.is_value(key, cell.text)

    def _add_to_header(self, row: Row) -> bool:
        """Takes a leading row into the header or the key rows, and tells whether it did."""
        figures = [cell for cell in row if cell.fault or is_figure(cell.text)]
        if figures and (names := self._split_corner(row)):
            self.head += names
        elif figures and self._stands_under_key(row, figures):
            self.head.append(row)
        elif key := self._key_of(row):
            self._current[key.key] = key, row
        elif not figures and not any(cell.text and is_blank(cell.text) for cell in row[1:]):
            self.head.append(row)
        elif not all(is_blank(cell.text) for cell in row):
            return False
        return True

    def _split_corner(self, row: Row) -> list[Row]:
        r"""Splits a row that starts with "Coins \ Players" into two header rows.

        The first name is that of the rows, and the second that of the columns. Returns no rows for
        a row that starts otherwise.
        """
        first = first_filled(row)
        names = [first._replace(text=text.strip()) for text in first.text.split("\\")]
        if len(names) != 2 or not all(self._label(name).key for name in names):
            return []
        before, after = row[: first.column - 1], row[first.column :]
        above = (*before, first._replace(text=""), names[1]._replace(column=first.column + 1))
        return [above, (*before, names[0], *after)]

    def _lift_side_label(self, rows: Sequence[Row]) -> list[Row]:
        """Moves a key's name that stands left of its values, such as "Coins", into the header.

        Returns the rows without that name, or no rows if the table has no such label.
        """
        if not self.head or any(cell.text for row in self.head for cell in row[:2]):
            return []
        texts = dict.fromkeys(row[0].text for row in rows if row[0].text)
        name = cell_at(self.head[-1], 2)._replace(text=" ".join(texts))
        if not (self._label(name).key and all(is_figure(cell_at(r, 2).text) for r in rows)):
            return []
        self.head[-1] = (self.head[-1][0], name, *self.head[-1][2:])
        return [(row[0]._replace(text=""), *row[1:]) for row in rows]

    def _names_first_column(self, rows: Sequence[Row]) -> bool:
        """Tells whether the first row is a header, since it has a key's name over numbers."""
        first = first_filled(rows[0])
        below = cell_at(rows[1], first.column).text if rows[1:] else ""
        return bool(self._label(first).key) and is_figure(below)

    def _stands_under_key(self, row: Row, figures: list[Cell]) -> bool:
        """Tells whether a row holds the values of a key above it, as "2, 3" under "Players"."""
        has_name = bool(self._label(first_filled(row)).key)
        if not self.head or is_figure(row[0].text) or not (figures[1:] or has_name):
            return False
        above = list(header_stacks([*self.head, row], len(row)))
        names = {above[cell.column - 1][-2:][0] for cell in figures}
        keys = {self._label(name).key for name in names}
        return len(keys) == 1 and keys.isdisjoint(("", Field.METRIC, *_OF_NO_CASE))

    def _split_at_key_rows(self, rows: Sequence[Row], captions: Captions) -> list[KeyedRows]:
        """Splits rows into groups, each with its own key rows and its rows of numbers.

        A group ends where a name comes again, or where a parameter follows its numbers.
        """
        groups, names = [KeyedRows()], set[str]()
        keys_lead = bool(self._current)
        for row, following in zip_longest(rows, rows[1:]):
            group, first = groups[-1], first_filled(row)
            if is_figure(first.text):
                group.rows.append(row)
                keys_lead = True
                continue
            key = self._key_of(row) or self._level_key(row, following, captions)
            name = key.key if key else first.text
            sets_case = key and key.key not in _OF_NO_CASE and keys_lead
            is_repeated = name in names and (key or not (keys_lead or self.head))
            if group.rows and (is_repeated or (sets_case and following)):
                groups.append(group := KeyedRows())
                names.clear()
            names.add(name)
            if key:
                keys_lead |= not group.rows
                group.keys[key.key] = key, row
                self._ledger.use(row)
            else:
                group.rows.append(row)
        return groups

    def _level_key(self, row: Row, following: Row | None, captions: Captions) -> Label | None:
        """Returns the key of a row such as "Spins, 1, 2, 3" above a row of chances, or None."""
        label = self._label(first_filled(row))
        if not following or not label.words:
            return None
        cells = [cell.text for cell in filled_cells(row)[1:]]
        has_signs = any("%" in cell.text for cell in following)
        if cells[1:] and holds_levels(
            label, cells, self._label(first_filled(following)), captions, has_signs
        ):
            return label.as_level_key()
        return None
