"""Labels each number of a table: its label is that of its column together with that of its row.

A row's label comes from its cells under keys ("Players") and from its words ("Median spins"). A
column's comes from its header and from its cells in key rows ("Players, 2, 3").
"""

import re
from collections.abc import Collection, Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from oddsaudit.base.fields import quote
from oddsaudit.model.claim import Origin
from oddsaudit.model.game import Kind
from oddsaudit.reading.claims.blocks import (
    ColumnBlock,
    ColumnTexts,
    find_blocks,
    why_unsafe_to_ignore,
)
from oddsaudit.reading.claims.captions import Captions
from oddsaudit.reading.claims.counts import OF_NOISE
from oddsaudit.reading.claims.header import Column, read_columns
from oddsaudit.reading.claims.key_rows import KeyedRows, KeyRows
from oddsaudit.reading.claims.keys import TEXTS, GridSetup
from oddsaudit.reading.claims.labels import (
    NOTHING,
    Caveats,
    Field,
    Label,
    is_understood,
    not_checked,
    with_metric_of,
)
from oddsaudit.reading.claims.layout import Table
from oddsaudit.reading.claims.misfits import find_misfit
from oddsaudit.reading.claims.row_labels import RowLabels
from oddsaudit.reading.claims.rows import as_text, filled_cells
from oddsaudit.reading.claims.run_tables import is_table_of_runs
from oddsaudit.reading.claims.vocabulary import vocabulary
from oddsaudit.reading.figures import is_figure
from oddsaudit.reading.formats.cells import Cell, Row, cell_at, is_blank
from oddsaudit.reading.ledger import BadCellError, Ledger
from oddsaudit.reading.words import words_in

# The apostrophe that keeps a spreadsheet from running text as a formula.
_DEFUSED = re.compile(r"'(\s*[=+\-@]|[\t\n])")
_SMALL = re.compile(r"\d{1,3}")
UNNAMED = not_checked("its column has no name")


class TableEntry(NamedTuple):
    """A cell that may hold a claim, with all that its table and its captions say of it."""

    cell: Cell
    label: Label
    captions: Captions
    column: Column
    block: ColumnBlock
    row: Row
    source: str  # empty if the row gives none
    note: str


def columns_of(entries: Sequence[TableEntry]) -> list[Column]:
    """Returns the columns in which these entries stand, each once."""
    return list({id(entry.column): entry.column for entry in entries}.values())


def remark_skipped(line: Cell, ledger: Ledger) -> None:
    """Tells the user that a line was passed over, since it holds no number."""
    words = f"skipped {quote(line.text)}, which has no number to check"
    ledger.remarks.add(line, words, line.row_place)


class TableReader:
    """Turns the rows of one table into entries, section by section, in one game's words."""

    def __init__(self, table: Table, setup: GridSetup) -> None:
        self._game = setup.game
        self._setup = setup
        self._ledger = setup.ledger
        self._key_rows = KeyRows(table.head, setup)

    def entries(
        self, rows: Sequence[Row], captions: Captions, common: Label
    ) -> Iterator[TableEntry]:
        """Yields an entry for each filled cell in the columns of numbers of these rows.

        The label `common` holds for every number. A row that does not fit its header is refused.
        """
        for group in self._key_rows.groups(rows, captions):
            head = self._key_rows.head
            width = max(map(len, [*head, *group.rows]))
            padded = [_padded(row, width) for row in group.rows]
            texts = [_distinct_texts(column) for column in zip(*padded, strict=True)]
            columns = read_columns(head, width, padded[0], self._setup.options)
            columns = self._key_rows.label_columns(columns, group)
            blocks = [
                self._with_full_labels(block, texts, group, captions, common)
                for block in find_blocks(columns, texts, captions, self._ledger)
            ]
            readers = [_BlockReader(b, texts, group, captions, self._setup) for b in blocks]
            # Without a header, the positions that the user gives hold for the longest line.
            header = head[-1] if head else padded[0] if self._setup.options.columns else ()
            for row, whole in zip(group.rows, padded, strict=True):
                if header and (fault := find_misfit(row, header, blocks, self._setup.separator)):
                    self._ledger.problems.add(*fault)
                elif entries := [entry for reader in readers for entry in reader.entries(whole)]:
                    yield from entries
                elif blocks:
                    remark_skipped(as_text(row), self._ledger)

    def _report_unknown(self, column: Column, given: Collection[str]) -> None:
        """Refuses an unknown column that may set a parameter, and notes any other as ignored."""
        if cause := why_unsafe_to_ignore(column.head.text, self._game, given):
            self._ledger.problems.add(column.head, cause)
        else:
            self._ledger.remarks.add(column.head, f"ignored the column {column}")

    def _may_tell_of_noise(self, column: Column) -> bool:
        """Tells whether a column is unknown but points to a simulation, as "Hands" does."""
        is_unknown = not is_understood(column.label, self._game)
        return is_unknown and not OF_NOISE.isdisjoint(words_in(column.head.text))

    def _with_full_labels(
        self,
        block: ColumnBlock,
        texts: ColumnTexts,
        group: KeyedRows,
        captions: Captions,
        common: Label,
    ) -> ColumnBlock:
        """Returns the block with the labels of its columns of numbers completed from their context.

        A bare "Median" takes the metric to its left, a nameless column is marked as not checked,
        and signs of a simulation mark the numbers as estimates. Unknown columns are reported.
        """
        given = {*self._setup.options.params, *captions.settings, *group.keys}
        given |= {column.label.key for column in block.keys}
        has_claims = any(is_understood(c.label, self._game) for c in block.numbers)
        is_headless = not self._key_rows.head
        above_keys = tuple(cell for column in block.keys + block.texts for cell in column.captions)
        are_estimates = any(self._may_tell_of_noise(column) for column in block.numbers)
        are_estimates |= is_table_of_runs(block, texts, self._setup.options)
        left, columns = NOTHING, []
        for column in block.numbers:
            label = column.label
            if label == NOTHING and not (
                is_headless and block.texts and column is block.numbers[0]
            ):
                label = UNNAMED
            elif label != NOTHING and not is_understood(label, self._game):
                if has_claims:
                    self._report_unknown(column, given)
                if left == NOTHING and not block.texts:
                    assumed = f"that the column {column} does not change the game"
                    common |= Label(caveats=Caveats((assumed,)))
            elif not label.is_error:
                left = label = with_metric_of(label, left)
                if are_estimates and not label.origin:
                    label = label._replace(origin=Origin.SIMULATED)
            captions_above = tuple(dict.fromkeys(above_keys + column.captions))
            columns.append(column._replace(label=label | common, captions=captions_above))
        return ColumnBlock(block.keys, block.texts, columns)


class _BlockReader:
    """Turns each row's cells in one block into entries. The rows must be as wide as the table."""

    def __init__(
        self,
        block: ColumnBlock,
        texts: ColumnTexts,
        group: KeyedRows,
        captions: Captions,
        setup: GridSetup,
    ) -> None:
        self._labels = RowLabels(block, texts, group.keys, setup)
        self._block = block
        self._game = captions.game
        self._setup = setup
        self._captions = [captions.with_text(column.captions) for column in block.numbers]
        self._source, self._note = block.key(Field.SOURCE), block.key(Field.NOTE)
        self._free_text = {column.number for column in block.keys if column.label.key in TEXTS}
        self._may_ignore = bool(setup.options.columns)
        self._known: dict[Label, list[Label]] = {}
        understood = [c for c in block.numbers if is_understood(c.label, self._game)]
        self._has_several = len(understood) > 1

    def entries(self, row: Row) -> list[TableEntry]:
        """Returns an entry for each of the row's numbers, and enters the row's headers as used."""
        block = self._block
        headers = [row[index] for index in self._labels.headers]
        cells = [row[column.number - 1] for column in block.numbers]
        if all(map(is_blank, map(itemgetter(0), cells))):
            self._labels.remember_keys(row)
            is_alone = not filled_cells(row)[1:]  # then only a small whole number passes for a key
            self._setup.ledger.use(c for c in headers if not is_alone or _SMALL.fullmatch(c.text))
            return []
        if self._may_ignore and any(
            map(self._is_ignored, headers + self._labels.summing_names(row))
        ):
            self._setup.ledger.use(headers + cells)
            return []
        try:
            label = self._labels.read(row)
        except BadCellError as error:
            label = self._label_of_bad_row(error, cells)
        if label.caveats.why_unchecked:  # a sentence may stand in a key's column
            headers = [c for c in headers if c.column in self._free_text or is_figure(c.text)]
        self._setup.ledger.use(headers)
        if (labels := self._known.get(label)) is None:
            labels = self._known[label] = [self._combined(c.label, label) for c in block.numbers]
        source, note = _text_under(row, self._source), _text_under(row, self._note)
        return [
            TableEntry(cell, label, captions, column, block, row, source, note)
            for cell, label, captions, column in zip(
                cells, labels, self._captions, block.numbers, strict=True
            )
            if not is_blank(cell.text)
        ]

    def _is_ignored(self, header: Cell) -> bool:
        """Tells whether the user leaves out the row with this name, as by `--column Total=ignore`.

        A whole number never names a row, since `--column` takes it for a position.
        """
        said = None if header.text.isdigit() else self._setup.options.meaning(header.text)
        return said is not None and said.key == Field.IGNORE

    def _label_of_bad_row(self, error: BadCellError, cells: list[Cell]) -> Label:
        """Labels a row with a bad key as not checked, and refuses the row if it has a claim."""
        pairs = zip(self._block.numbers, cells, strict=True)
        if any(cell.text and is_understood(c.label, self._game) for c, cell in pairs):
            self._setup.ledger.refuse(error)
        return not_checked(error.cause)

    def _combined(self, column: Label, row: Label) -> Label:
        """Merges a number's column label and row label; it is not checked if they clash."""
        # Beside the numbers of a seat or of a level may stand one of the whole game.
        if self._has_several and (metric := vocabulary(self._game).metric(column.words)):
            if row.seat is not None and not metric.per_seat:
                row = row._replace(seat=None)
            is_bar = metric.kind is Kind.DISTRIBUTION and column.summary in (None, "at_most")
            if row.level is not None and not is_bar:
                row = row._replace(level=None, words=frozenset())
        try:
            return column | row
        except ValueError as error:
            return not_checked(f"{error}, by its column and its row; correct one of them")


def _padded(row: Row, width: int) -> Row:
    """Returns the row with empty cells added, up to this width."""
    if len(row) == width:
        return row
    return row + tuple(cell_at(row, number) for number in range(len(row) + 1, width + 1))


def _distinct_texts(cells: Sequence[Cell]) -> list[str]:
    """Returns the different texts of these cells in their order, without blanks."""
    return [text for text in dict.fromkeys(map(itemgetter(0), cells)) if not is_blank(text)]


def _text_under(row: Row, column: Column | None) -> str:
    """Returns the row's text in a column such as "note", or "" if there is none."""
    text = row[column.number - 1].text if column else ""
    return text[1:] if _DEFUSED.match(text) else "" if is_blank(text) else text
