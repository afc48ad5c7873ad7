"""Reads the numbers in a table's entries. Each one that makes no claim gets its reason."""

from collections import Counter
from collections.abc import Iterator, Sequence

from oddsaudit.model.summary import Summary
from oddsaudit.reading.claims.body import TableEntry
from oddsaudit.reading.claims.cases import LabelError
from oddsaudit.reading.claims.keys import GridSetup
from oddsaudit.reading.claims.labels import Cue, Field
from oddsaudit.reading.claims.phrases import find_phrases
from oddsaudit.reading.claims.quantities import (
    NEEDS_A_SEAT,
    NotCheckedError,
    Quantity,
    find_quantity,
)
from oddsaudit.reading.claims.uncertainty import CellValue, attach_errors, holds_error
from oddsaudit.reading.claims.unnamed import ask_for_parameter, ask_for_seats
from oddsaudit.reading.claims.vocabulary import stems_of, vocabulary
from oddsaudit.reading.figures import Figure, split_figure
from oddsaudit.reading.formats.cells import Cell
from oddsaudit.reading.ledger import Excuse
from oddsaudit.reading.words import words_in

_MOST_NAMES = 50


def read_values(entries: Sequence[TableEntry], setup: GridSetup) -> list[CellValue]:
    """Returns the numbers of one table, each with the cells that give its error."""
    reader = _ValueReader(entries, setup)
    errors = [entry for entry in entries if holds_error(entry)]
    numbers = [entry for entry in entries if not holds_error(entry)] if errors else entries
    values = [value for entry in numbers for value in reader.values(entry)]
    for error in attach_errors(values, errors) if errors else ():
        reason = error.cell.unclear or error.label.caveats.why_unchecked
        reader.excuse(error, reason or "it is the error of no number that is read")
    return values


class _ValueReader:
    """Reads the values in one table's entries. Entries with the same label are worked out once."""

    def __init__(self, entries: Sequence[TableEntry], setup: GridSetup) -> None:
        self._entries = entries
        self._setup = setup
        self._from_zero = {entry.source for entry in entries if entry.label.seat == 0}
        seats = {entry.label.seat or 0 for entry in entries}
        self._last_seat = max(seats, default=0) + bool(self._from_zero)
        self._repeats = Counter(_claim_identity(e) for e in entries if "runs" in e.captions.facts)
        self._known: dict[object, Quantity | NotCheckedError | LabelError] = {}

    def values(self, entry: TableEntry) -> Iterator[CellValue]:
        """Yields the values in an entry's cell: as a rule one, but two for "16.2 (sd 13.1)".

        A cell that gives none has its reason or its problem entered in the ledger.
        """
        quantity = self._quantity(entry)
        if isinstance(quantity, NotCheckedError) or entry.cell.unclear:
            self.excuse(entry, entry.cell.unclear or str(quantity))
            return
        try:
            figure = self._figure(entry)
            if isinstance(quantity, Quantity):
                yield from self._read(entry, quantity, figure)
        except ValueError as error:
            self._setup.ledger.problems.add(entry.cell, f"{error}{_advice_to_skip_column(entry)}")
        if isinstance(quantity, LabelError):
            self._refuse(entry, quantity)

    def _refuse(self, entry: TableEntry, error: LabelError) -> None:
        """Enters each cause of a wrong label as a problem, with the option that would mend it."""
        named = self._entries[:_MOST_NAMES]
        for blamed, cause in error.causes:
            if isinstance(blamed, str) and " is missing" in cause:
                cause += f"; {ask_for_parameter(blamed, entry, named, self._last_seat)}"
            elif cause.endswith(NEEDS_A_SEAT):
                cause += f"; {ask_for_seats(entry, named)}"
            elif blamed in (Field.METRIC, Field.SEAT, Field.LEVEL) and "=" not in cause:
                cause += _advice_to_skip_column(entry)
            self._setup.ledger.problems.add(_cell_to_blame(entry, blamed), cause)

    def excuse(self, entry: TableEntry, reason: str) -> None:
        """Notes in the ledger why an entry's number is not checked."""
        context = entry.note or entry.label.caveats.unknown_row or entry.column.head.text
        self._setup.ledger.excuse(entry.cell, Excuse(reason, context, entry.source))

    def _quantity(self, entry: TableEntry) -> Quantity | NotCheckedError | LabelError:
        """Returns what an entry claims to be, or the error that says why this cannot be told."""
        from_zero = entry.source in self._from_zero
        key = _claim_identity(entry), from_zero
        if (found := self._known.get(key)) is None:
            try:
                is_repeated = self._repeats[key[0]] > 1
                found = find_quantity(entry, self._setup.options, from_zero, is_repeated)
            except (NotCheckedError, LabelError) as error:
                found = error
            self._known[key] = found
        return found

    def _figure(self, entry: TableEntry) -> Figure:
        """Splits an entry's cell into its number and what goes with it.

        Raises ValueError if it has none.
        """
        text = entry.cell.text
        figure = None if entry.cell.fault else split_figure(text) or _without_unit(entry)
        if figure is None:
            self._setup.notation.as_written(entry.cell)  # raises with the cause
        return figure or Figure(text)

    def _read(self, entry: TableEntry, quantity: Quantity, figure: Figure) -> Iterator[CellValue]:
        """Yields a value for each claim in a cell, such as the two in "16.2 (sd 13.1)"."""
        if not (figure.number or figure.low):
            self.excuse(
                entry, f"it is an error without its number; use {entry.column.advice('se')}"
            )
            return
        says_sd = entry.label.says(Cue.WITH_SD) or {"mean", "sd"} <= set(
            entry.captions.all("summary")
        )
        has_quartiles = entry.label.says(Cue.QUARTILES) or "quartiles" in entry.captions.facts
        if figure.error and has_quartiles and quantity.summary.name == "median":
            reason = "the distance between quartiles is not checked; give both, as in 34 (20–58)"
            self.excuse(entry, reason)
            figure = Figure(figure.number)
        is_sd = figure.error_is == "sd" or (says_sd and figure.error_is in ("±", "brackets"))
        if is_sd and quantity.no_chance and not quantity.summary.name:
            yield self._value(entry, quantity, Figure(figure.number))
            yield self._value(entry, quantity._replace(summary=Summary("sd")), Figure(figure.error))
        elif figure.number and figure.low and quantity.summary.name == "median":
            yield from self._median(entry, quantity, figure)
        elif figure.again:
            yield from self._two_forms(entry, quantity, figure)
        else:
            yield self._value(entry, quantity, figure)

    def _median(self, entry: TableEntry, quantity: Quantity, figure: Figure) -> Iterator[CellValue]:
        """Yields the values of a median with an interval, such as "12 (7–21)".

        By the header or caption, the interval holds its quartiles or its uncertainty, or is not
        checked.
        """
        head = dict(find_phrases(entry.column.head.text, entry.captions.game).facts)
        label, said = entry.label, head.keys() | entry.captions.facts.keys()
        is_error = label.error.kind or label.error.confidence or "error" in said
        if label.says(Cue.QUARTILES) or "quartiles" in said:
            for name, text in (
                ("q25", figure.low),
                ("median", figure.number),
                ("q75", figure.high),
            ):
                yield self._value(entry, quantity._replace(summary=Summary(name)), Figure(text))
        elif is_error or "ci" in entry.cell.text.lower():
            yield self._value(entry, quantity, figure)
        else:
            advice = entry.column.advice(f"median {quantity.key.metric} (IQR)")
            self.excuse(entry, f"nothing says what this interval is; for quartiles, use {advice}")
            yield self._value(entry, quantity, Figure(figure.number))

    def _two_forms(
        self, entry: TableEntry, quantity: Quantity, figure: Figure
    ) -> Iterator[CellValue]:
        """Yields one value for a cell such as "19/35 = 0.543", or two if its two forms differ."""
        first, second = (
            self._value(entry, quantity, Figure(t)) for t in (figure.number, figure.again)
        )
        one, other = first.number, second.number
        if one.decimals == 0 and not one.percent and other.percent:  # a count, and its share
            games = quantity.trials.games
            if not games:
                advice = f"give that, as in --trials {round(one.value / (other.share or 1)) or 1}"
                self.excuse(entry, f"it is a count without its number of games; {advice}")
            if not games or not other.covers(one.value / games):
                yield from [second, first] if games else [second]
                return
        elif not (one.covers(other.share) or other.covers(one.share)):
            yield from (first, second)
            return
        yield first._replace(figure=figure)

    def _value(self, entry: TableEntry, quantity: Quantity, figure: Figure) -> CellValue:
        """Reads a figure's number as a value of this quantity.

        Raises ValueError if it cannot be one.
        """
        notation, cell = self._setup.notation, entry.cell
        if figure.number != cell.text:
            cell = cell._replace(text=figure.number or figure.low)
        is_amount = quantity.no_chance or figure.out_of
        number = notation.amount(cell) if is_amount else notation.as_written(cell)
        if quantity.no_chance and (number.percent or figure.one_in or figure.out_of):
            raise ValueError(quantity.no_chance)
        return CellValue(entry, quantity, figure, number)


def _claim_identity(entry: TableEntry) -> object:
    """Returns a key that is equal for the entries that claim the same thing in one column."""
    return entry.label, id(entry.captions), id(entry.column)


def _advice_to_skip_column(entry: TableEntry) -> str:
    """Returns the advice to ignore a bad cell's column, if there are other columns to audit."""
    advice = f"; to go on without its column, use {entry.column.advice('ignore')}"
    return advice if entry.block.numbers[1:] else ""


def _without_unit(entry: TableEntry) -> Figure | None:
    """Reads a cell such as "16.2 spins" without its unit; None if its last word is no unit."""
    number, _, unit = entry.cell.text.rpartition(" ")
    words, stems = vocabulary(entry.captions.game), stems_of(words_in(unit))
    is_unit = stems and (stems <= words.units or words.metric(stems | entry.label.words))
    return split_figure(number) if is_unit else None


def _cell_to_blame(entry: TableEntry, blamed: str | Cell) -> Cell:
    """Returns the cell that a message about a key should point to.

    That is the row's cell under that key, or else its first parameter, or else the number itself.
    """
    if isinstance(blamed, Cell):
        return blamed
    block = entry.block
    if blamed in Field:
        column = block.key(blamed)
        is_by_header = blamed == Field.METRIC and entry.column.head.text
        default = entry.column.head if is_by_header else entry.cell
        return entry.row[column.number - 1] if column else default
    others = (c for c in block.keys if c.label.key == Field.PARAMS or c.label.key not in Field)
    column = block.key(blamed) or next(others, None)
    return entry.row[column.number - 1] if column else entry.cell
