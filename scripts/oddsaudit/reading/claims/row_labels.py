"""Reads a row's label from its cells under the keys and from its words."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import chain

from oddsaudit.base.fields import quote, unknown
from oddsaudit.reading.claims.blocks import ColumnBlock, ColumnTexts, why_unsafe_to_ignore
from oddsaudit.reading.claims.captions import Captions
from oddsaudit.reading.claims.header import Column
from oddsaudit.reading.claims.keys import TEXTS, UNKNOWN_SEAT, GridSetup, KeyReader, total_row_label
from oddsaudit.reading.claims.labels import (
    NOTHING,
    Caveats,
    Cue,
    Field,
    Label,
    is_understood,
    not_checked,
    with_metric_of,
)
from oddsaudit.reading.claims.mentions import USUAL
from oddsaudit.reading.claims.remedies import ask_for_order
from oddsaudit.reading.claims.run_tables import summing_rows
from oddsaudit.reading.claims.vocabulary import vocabulary
from oddsaudit.reading.figures import is_figure
from oddsaudit.reading.formats.cells import Cell, Row, is_blank
from oddsaudit.reading.ledger import BadCellError
from oddsaudit.reading.words import AVERAGE, TOTAL

_NO_METRIC = not_checked("its row names no metric; fill in the game, params and metric")
_ONLY_A_COUNT = Label(cues=frozenset({Cue.COUNT}))  # the row "count" of a frame's description


class RowLabels:
    """Reads the labels of one block's rows.

    It must get them in order, since a row may mean "ditto".
    """

    def __init__(
        self, block: ColumnBlock, texts: ColumnTexts, key_rows: Collection[str], setup: GridSetup
    ) -> None:
        game, options = setup.game, setup.options
        self._block = block
        self._texts = texts
        self._game = game
        self._options = options
        self._keys = KeyReader(setup)
        self._ledger = setup.ledger
        self._key_columns = [column for column in block.keys if column.label.key not in TEXTS]
        self._given = {*key_rows, *options.params, *(column.label.key for column in block.keys)}
        self._is_long_form = bool(block.key(Field.PARAMS) or block.key(Field.GAME))
        labels = chain((c.label for c in block.numbers), *map(self._labels_in, block.texts))
        self._has_claims = any(is_understood(label, game) for label in labels)
        self._summing = summing_rows(block, texts, options)
        self._header_columns = list(filter(self._holds_row_headers, block.texts))
        for column in block.texts:
            if column not in self._header_columns:
                self._report_if_unknown(column)
        self._parameters = [
            c for c in self._key_columns if c.label.key in vocabulary(game).parameters
        ]
        self._indexes = [column.number - 1 for column in self._key_columns + block.texts]
        self._known: dict[tuple[str, ...], Label] = {}
        self.headers = [column.number - 1 for column in block.keys + self._header_columns]
        self._above: dict[int, Cell] = {}
        self._last = NOTHING

    def read(self, row: Row) -> Label:
        """Returns what a row's keys and words say of its numbers. Raises BadCellError."""
        ditto = NOTHING
        if names := self.summing_names(row):
            return total_row_label(names[0].text)
        if (self._parameters or self._header_columns) and not self._is_long_form:
            row, ditto = self._with_dittos(row)
        texts = tuple([row[index].stored or row[index].text for index in self._indexes])
        if texts not in self._known:
            self._known[texts] = self._read_cells(row)
        label = self._known[texts]
        if not self._is_long_form and not label.is_error:
            self._last = label = with_metric_of(label, self._last)
        return label if ditto is NOTHING else label | ditto

    def summing_names(self, row: Row) -> list[Cell]:
        """Returns the cells, such as "SE" under "Run", that show a row to sum up other rows."""
        return [c for c in row if (c.column, c.text) in self._summing] if self._summing else []

    def remember_keys(self, row: Row) -> None:
        """Notes the parameters in a row without numbers, which may hold for the rows below."""
        self._above |= {
            c.number: row[c.number - 1] for c in self._parameters if row[c.number - 1].text
        }

    def _holds_row_headers(self, column: Column) -> bool:
        """Tells whether a column of words says what each row's numbers are, as "Median" does."""
        numbers = self._block.numbers
        if not numbers or column.number >= numbers[0].number:
            return False
        labels = filter(self._describes_numbers, self._labels_in(column))
        if any(label._replace(origin=None) != NOTHING for label in labels):
            return True
        is_needed = not self._key_columns and not any(c.label.words for c in numbers)
        return is_needed and not (column.head.text and numbers[0].label.seat)

    def _report_if_unknown(self, column: Column) -> None:
        """Notes a column of unknown words as ignored, and refuses it if it may set a parameter."""
        name = column.head.text
        if name and not all(map(self._describes_numbers, self._labels_in(column))):
            if self._has_claims and (cause := why_unsafe_to_ignore(name, self._game, self._given)):
                self._ledger.problems.add(column.head, cause)
            self._ledger.remarks.add(column.head, f"ignored the column {column}")

    def _labels_in(self, column: Column) -> Iterator[Label]:
        """Yields the label of each different text in the column."""
        return map(self._options.label, self._texts[column.number - 1])

    def _describes_numbers(self, label: Label) -> bool:
        """Tells whether a label is understood, and is not the name of a key."""
        return is_understood(label, self._game) and not label.key

    def _with_dittos(self, row: Row) -> tuple[Row, Label]:
        """Fills a row's empty keys from the rows above, where they clearly mean "as above".

        Also returns a label with the settings that its other empty keys may or may not repeat.
        """
        cells, said = list(row), NOTHING
        headers = sorted(self._key_columns + self._header_columns)
        for column in sorted(self._parameters + self._header_columns):
            cell, above = row[column.number - 1], self._above.get(column.number)
            if cell.text:
                self._above[column.number] = cell
            elif above and not is_blank(above.text):
                is_outer = all(not row[c.number - 1].text for c in headers if c < column)
                has_inner = any(row[c.number - 1].text for c in headers if c > column)
                if is_outer and has_inner and not self._has_default(column.label.key):
                    cells[column.number - 1] = above
                elif column.label.key:
                    with suppress(BadCellError):
                        dittos = self._keys.label(column.label, above).settings
                        said |= Label(caveats=Caveats(dittos=dittos))
        return tuple(cells), said

    def _has_default(self, name: str) -> bool:
        """Tells whether a parameter has a default value, for which an empty cell could stand."""
        field = vocabulary(self._game).fields.get(name)
        return bool(field and not field.is_required() and field.default is not None)

    def _read_cells(self, row: Row) -> Label:
        """Merges what each of a row's keys and words says.

        Raises BadCellError with every bad cell.
        """
        label = NOTHING
        faults: list[tuple[Cell, str]] = []
        for column in self._key_columns + self._block.texts:
            cell = row[column.number - 1]
            try:
                said = (
                    self._label_of_key(column, cell)
                    if column.label.key
                    else self._label_of_words(column, cell)
                )
                label |= said
            except BadCellError as error:
                faults += error.faults
            except ValueError as error:
                faults.append((cell, f"{error}; correct one of them"))
        if faults and not label.caveats.why_unchecked:
            raise BadCellError(*faults)
        return label

    def _label_of_key(self, column: Column, cell: Cell) -> Label:
        """Returns what a row's cell under a key says, such as players=3. Raises BadCellError."""
        if column.label.key != Field.METRIC:
            label = self._keys.label(column.label, cell)
            return self._ask_for_seat_names(column) if label is UNKNOWN_SEAT else label
        if is_blank(cell.text):
            return _NO_METRIC
        if not self._is_long_form:
            return self._row_header(cell)
        label = self._options.label(cell.text)
        if not vocabulary(self._game).metric(label.words):
            names = (metric.name for metric in vocabulary(self._game).metrics)
            raise BadCellError((cell, f"in {self._game}, {unknown('metric', cell.text, names)}"))
        return label._replace(stated=True)

    def _ask_for_seat_names(self, column: Column) -> Label:
        """Labels a seat such as "Ann" as not checked, with the advice to use `--seats`."""
        texts = self._texts[column.number - 1]
        names = [text for text in texts if not (TOTAL.fullmatch(text) or AVERAGE.fullmatch(text))]
        return not_checked(f"{UNKNOWN_SEAT.caveats.why_unchecked}; {ask_for_order(names[:20])}")

    def _label_of_words(self, column: Column, cell: Cell) -> Label:
        """Returns what a row's cell in a column of words says of the row's numbers.

        Outside the row headers only parameters and "exact" or "simulated" are read. Other words
        that may change the case raise a doubt.
        """
        if is_blank(cell.text):
            return NOTHING
        if column in self._header_columns:
            return self._row_header(cell)
        if TOTAL.fullmatch(cell.text) and column.number == 1:
            return total_row_label(cell.text)
        label = self._options.label(cell.text)
        if not (label.key or label.words or label.is_error) and (label.settings or label.origin):
            return label
        aside = Captions(self._game).with_text([cell], as_notes=True)
        mentions = [mention for mention in aside.mentions if mention.about != USUAL]
        if aside.settings or mentions or set(aside.all("summary")) - {"mean"}:
            advice = column.advice("ignore")
            doubt = f"{quote(cell.text)} was not read; give it a column of its own, or use {advice}"
            return NOTHING.with_doubt(doubt)
        return NOTHING

    def _row_header(self, cell: Cell) -> Label:
        """Reads a row's name, such as "Median spins".

        An unknown one is refused if it may be a rule.
        """
        label = self._options.label(cell.text)
        if TOTAL.fullmatch(cell.text) and not vocabulary(self._game).metric(label.words):
            return total_row_label(cell.text)
        if (is_figure(cell.text) and not label.stated) or label.key or label == _ONLY_A_COUNT:
            label = Label(words=frozenset({cell.text}))
        if is_understood(label, self._game):
            return label
        if self._has_claims and (cause := why_unsafe_to_ignore(cell.text, self._game, self._given)):
            self._ledger.problems.add(cell, cause)
        return label._replace(caveats=Caveats(unknown_row=cell.text))
