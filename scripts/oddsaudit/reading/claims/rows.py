"""Classifies a grid's rows as text, header or numbers, by one game's words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import chain, groupby
from operator import itemgetter

from oddsaudit.reading.claims.labels import NOTHING, Field
from oddsaudit.reading.claims.options import Options
from oddsaudit.reading.claims.phrases import find_phrases
from oddsaudit.reading.claims.spaced import split_at_names
from oddsaudit.reading.claims.texts import has_leading_mark
from oddsaudit.reading.figures import is_figure
from oddsaudit.reading.formats.cells import Cell, Grid, Row, is_blank
from oddsaudit.reading.formats.lines import labelled_values

_LONGEST_LABEL = 5  # words; more make a sentence
_TAKE_NO_SETTING = (Field.SOURCE, Field.NOTE, Field.METRIC, Field.SUMMARY)


class RowKind(Enum):
    """What a row of a grid holds, which decides its part in a table."""

    TEXT = auto()  # a title, a note or a sentence
    WORDS = auto()  # cells without a number: a header
    NUMBERS = auto()
    LABELLED = auto()  # made from "mean spins: 16.2"
    UNREADABLE = auto()  # a header that cannot be split into its names


def filled_cells(row: Row) -> list[Cell]:
    """Returns a row's cells that hold text. A cell that spans several columns comes once."""
    before = ("", *(cell.text for cell in row))
    pairs = zip(row, before, strict=False)
    return [cell for cell, text in pairs if cell.text and not (cell.spanned and cell.text == text)]


def first_filled(row: Row) -> Cell:
    """Returns a row's first cell that holds text, or its first cell if all are empty."""
    return row[0] if row[0].text else next((cell for cell in row if cell.text), row[0])


def as_text(row: Row, separator: str = "") -> Cell:
    """Joins a row into one cell of text, which has the place of the row's first filled cell."""
    joint = ", " if separator == "," else " "
    return first_filled(row)._replace(text=joint.join(cell.text for cell in filled_cells(row)))


def key_named_by(text: str, options: Options) -> str:
    """Returns the parameter or the field that the whole text names, or ""."""
    return "" if text[:1].isdigit() else (options.understood(text) or NOTHING).key


def names_metric(text: str, options: Options) -> bool:
    """Tells whether a text is understood as the name of a result: a metric, a summary or a seat."""
    label = options.understood(text) or NOTHING
    return bool(label.words or label.summary or label.seat is not None)


class RowClassifier:
    """Yields each row of a grid with its kind.

    A line of text may be split into cells on the way.
    """

    def __init__(self, grid: Grid, options: Options) -> None:
        self._rows = grid.rows
        self._is_spaced = grid.separator == " "
        self._options = options

    def __iter__(self) -> Iterator[tuple[RowKind, Row]]:
        rows = self._rows[1:] if self._only_numbers_the_columns() else self._rows
        for kind, run in groupby(self._classified(rows), itemgetter(0)):
            found = list(run)
            is_text = kind is RowKind.TEXT
            yield from self._with_labelled_values([row for _, row in found]) if is_text else found

    def _only_numbers_the_columns(self) -> bool:
        """Tells whether the first row is the 0, 1, 2 that pandas may write above the header."""
        texts = [cell.text for cell in filled_cells(self._rows[0])] if len(self._rows) > 2 else []
        is_count = len(texts) > 1 and texts == [str(number) for number in range(len(texts))]
        return is_count and any(self._options.understood(cell.text) for cell in self._rows[1])

    def _classified(self, rows: Sequence[Row]) -> Iterator[tuple[RowKind, Row]]:
        """Yields each row with its kind, and mends headers that looked like numbers or text."""
        last_of_numbers = -1  # its line
        for index, row in enumerate(rows):
            kind = self._kind_of(row)
            if (
                kind is RowKind.NUMBERS
                and row[0].line != last_of_numbers + 1
                and self._is_header(row)
            ):
                kind = RowKind.WORDS
            elif self._is_spaced and self._may_be_unsplit(row, kind):
                kind, row = self._split_as_header(kind, row, rows[index + 1 : index + 30])
            if kind is RowKind.NUMBERS:
                last_of_numbers = row[-1].line
            yield kind, row

    def _kind_of(self, row: Row) -> RowKind:
        """Returns the kind of a row, as far as its own cells show it."""
        if len(row) > 2 and not self._is_spaced and row[1].text and not row[-1].spanned:
            for cell in reversed(row):  # a shortcut, for speed
                if cell.text and is_figure(cell.text):
                    return RowKind.NUMBERS
        cells = filled_cells(row)
        if not cells:
            return RowKind.TEXT
        first = cells[0].text
        if is_figure(first) or cells[0].fault:
            return RowKind.NUMBERS
        if len(cells) == 1 or (
            (self._is_spaced or len(cells) == 2) and self._is_note_or_caption(row)
        ):
            return RowKind.TEXT
        if any(cell.fault or is_figure(cell.text) for cell in cells):
            is_unknown = self._is_spaced and " " in first and not self._options.understood(first)
            is_sentence = len(cells) == 2 or len(first.split()) > _LONGEST_LABEL
            return RowKind.TEXT if is_unknown and is_sentence else RowKind.NUMBERS
        return RowKind.NUMBERS if all(is_blank(cell.text) for cell in cells[1:]) else RowKind.WORDS

    def _is_note_or_caption(self, row: Row) -> bool:
        """Tells whether a row starts as a caption or a note does, with "Table 2" or "*"."""
        return has_leading_mark(as_text(row).text) and not key_named_by(
            first_filled(row).text, self._options
        )

    def _is_header(self, row: Row) -> bool:
        """Tells whether a row is a header although it has a few numbers, such as a year."""
        texts = [cell.text for cell in filled_cells(row)]
        return (
            2 * sum(map(is_figure, texts)) < len(texts)
            and any(key_named_by(text, self._options) for text in texts)
            and any(names_metric(text, self._options) for text in texts)
        )

    def _may_be_unsplit(self, row: Row, kind: RowKind) -> bool:
        """Tells whether a line may be a header whose names are parted only by single spaces."""
        if (
            kind is RowKind.WORDS
            or not all(cell.text.isdigit() for cell in row[1:2])
            or len(row) > 2
        ):
            return False
        text = as_text(row).text
        return " " in row[0].text and not (self._options.understood(text) or labelled_values(text))

    def _split_as_header(
        self, kind: RowKind, row: Row, below: Sequence[Row]
    ) -> tuple[RowKind, Row]:
        """Splits a line into the names of the columns below it, if it is their header.

        Any other line is returned as it is. One that starts with a key's name is then UNREADABLE.
        """
        widths = [len(each) * (self._kind_of(each) is RowKind.NUMBERS) for each in below]
        if not any(widths[:2]):  # a subheading may stand between
            return kind, row
        if (names := split_at_names(row, max(widths), self._options)) and len(names) > 1:
            is_header = widths[0] or any(key_named_by(cell.text, self._options) for cell in names)
            return (RowKind.WORDS, names) if is_header else (kind, row)
        first, *others = row[0].text.split()
        is_title = re.search(r"[=:]|^\S+ \d", row[0].text)
        if kind is RowKind.TEXT and others and key_named_by(first, self._options) and not is_title:
            return RowKind.UNREADABLE, row
        return kind, row

    def _with_labelled_values(self, lines: list[Row]) -> Iterator[tuple[RowKind, Row]]:
        """Splits lines such as "mean spins: 16.2" into rows of a name and a value.

        If the lines give only parameters and no result, they stay text and serve as titles.
        """
        split = [self._labelled_rows(as_text(line)) for line in lines]
        has_results = any(names_metric(r[0].text, self._options) for rows in split for r in rows)
        for line, rows in zip(lines, split, strict=True):
            if has_results and rows:
                yield from ((RowKind.LABELLED, row) for row in rows)
            else:
                yield RowKind.TEXT, line

    def _labelled_rows(self, line: Cell) -> list[Row]:
        """Returns a row for each "name: value" in a line, unless it is a title or a note."""
        rows: list[Row] = []
        for label, value, unit in labelled_values(line.text):
            takes_words = key_named_by(label, self._options) not in ("", *_TAKE_NO_SETTING)
            phrases = find_phrases(f"{value} {unit}", self._options.game)
            is_title = phrases.settings or dict(phrases.facts).keys() & {"trials", "runs"}
            if is_title or not (is_figure(value) or takes_words):  # as in "Winnings: 3 players"
                return []
            text = label if unit in label.casefold() else f"{label} {unit}"
            rows.append((line._replace(text=text, column=1), line._replace(text=value, column=2)))
        return [] if self._is_note_or_caption((line,)) else rows


def with_errors_joined(grid: Grid) -> Grid:
    """Joins the three cells "0.54", "±" and "0.01" into one, wherever a grid has them."""
    if "±" not in map(itemgetter(0), chain(*grid.rows)):
        return grid
    return replace(grid, rows=tuple(map(_with_error_cells_joined, grid.rows)))


def _with_error_cells_joined(row: Row) -> Row:
    """Joins one row's cells "0.54", "±" and "0.01" into the first, and leaves the others empty."""
    cells = list(row)
    for at in range(1, len(row) - 1):
        number, sign, error = cells[at - 1 : at + 2]
        if sign.text == "±" and is_figure(number.text) and is_figure(error.text):
            joined = number._replace(text=f"{number.text} ± {error.text}")
            cells[at - 1 : at + 2] = joined, sign._replace(text=""), error._replace(text="")
    return tuple(cells)
