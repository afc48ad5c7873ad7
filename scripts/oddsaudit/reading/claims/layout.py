"""Groups a grid's rows into tables, and gives each line of text to the table that it is about."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from oddsaudit.reading.claims.labels import Field
from oddsaudit.reading.claims.options import Options
from oddsaudit.reading.claims.rows import (
    RowClassifier,
    RowKind,
    as_text,
    filled_cells,
    first_filled,
    key_named_by,
    names_metric,
)
from oddsaudit.reading.claims.texts import is_note
from oddsaudit.reading.figures import is_figure
from oddsaudit.reading.formats import limits
from oddsaudit.reading.formats.cells import Cell, Grid, Row

_NUMBERED_CAPTION = re.compile(r"\W*(?:table|tab|figure|fig)\b\.? ?[A-Z]?[\dIVX]", re.IGNORECASE)
_MOST_HEADER_ROWS = 5
_LONGEST_GROUP = 4  # words of a name that spans columns; more make a title


@dataclass(eq=False)
class Section:
    """Consecutive rows of a table, and the titles or subheadings just above them."""

    above: list[Cell]
    rows: list[Row]


@dataclass(eq=False)
class Table:
    """A table's header rows, its sections of rows, and the notes below it."""

    head: list[Row]  # none if the rows name themselves, or if nothing does
    sections: list[Section]
    is_labelled: bool = False  # each row names its own numbers, as in "mean: 4.0"
    notes: list[Cell] = field(default_factory=list)

    @property
    def rows(self) -> list[Row]:
        """The rows of all the sections, without the header."""
        return [row for section in self.sections for row in section.rows]


@dataclass
class GridLayout:
    """A grid as one game sees it: its tables, and the lines of text around them."""

    tables: list[Table]
    texts: list[Cell]  # every line that is no part of a table


def find_layout(grid: Grid, options: Options) -> GridLayout:
    """Splits a grid into tables and lines of text, as one game sees them.

    Only a game's words tell a header from a title, so each game has its own layout.
    """
    builder = _TableBuilder(grid.separator, options)
    for kind, row in RowClassifier(grid, options):
        builder.add(kind, row)
    tables, last = builder.finish()
    texts = [*(cell for t in tables for section in t.sections for cell in section.above), *last]
    _place_lines_below(tables, last)
    cells = 0
    for table in tables:
        rows = table.rows
        cells += max(map(len, table.head + rows)) * len(rows)  # short rows are read in full
        if grid.separator == " " and table.head:
            table.head = _shifted_past_row_numbers(table.head, rows)
    limits.CELLS.check(cells, grid.name)
    return GridLayout(tables, texts)


class _TableBuilder:
    """Builds tables from a grid's rows, which it is given one by one from the top."""

    def __init__(self, separator: str, options: Options) -> None:
        self._options = options
        self._separator = separator
        self._tables: list[Table] = []
        self._open: Table | None = None
        self._texts: list[Cell] = []  # since the last row of numbers
        self._head: list[Row] = []  # likewise
        self._is_long_form = False

    def add(self, kind: RowKind, row: Row) -> None:
        """Adds the next row to the open table, to the next table's header, or to the text."""
        if kind is RowKind.NUMBERS and self._open and not (self._texts or self._open.is_labelled):
            rows = self._open.sections[-1].rows
            if row[0].line - rows[-1][-1].line in (0, 1):
                rows.append(row)  # as most rows do, it just goes on with its table
                return
        if kind is RowKind.TEXT and self._is_part_of_header(row):
            kind = RowKind.WORDS
        if (
            kind is RowKind.WORDS
            and self._is_long_form
            and sum(bool(self._key(c.text)) for c in row) < 2
        ):
            kind = RowKind.NUMBERS  # a row whose number is missing or bad
        if kind is RowKind.WORDS:
            self._add_words(row)
        elif kind in (RowKind.NUMBERS, RowKind.LABELLED):
            self._add_numbers(row, kind is RowKind.LABELLED)
        else:
            self._texts.append(as_text(row, self._separator))
            if kind is RowKind.UNREADABLE:  # the header before it must not be taken for it
                self._head_to_text(len(self._head))
                self._close()

    def finish(self) -> tuple[list[Table], list[Cell]]:
        """Returns all the tables, and the lines of text after the last one."""
        self._close()
        self._head_to_text(len(self._head))
        return self._tables, self._texts

    def _key(self, text: str) -> str:
        """Returns the parameter or the field that the whole text names, or ""."""
        return key_named_by(text, self._options)

    def _is_part_of_header(self, row: Row) -> bool:
        """Tells whether a row of one short cell belongs to a header, and is not a title.

        It does if it is a key's name, a name over some of the columns, or a unit under one.
        """
        cells = filled_cells(row)
        if len(cells) != 1 or len(cells[0].text.split()) > _LONGEST_GROUP:
            return False
        text = cells[0].text
        if self._key(text) and not is_note(text):
            return True
        if self._head:
            return cells[0].column > first_filled(self._head[0]).column
        return cells[0].column > 1 and not self._open

    def _add_words(self, row: Row) -> None:
        """Adds a row without numbers. As a rule it ends the open table, and heads the next one."""
        if (
            self._open
            and self._has_only_keys(self._open)
            and not self._as_setting_lines(self._open)
        ):
            self._open.sections[-1].rows.append(row)  # the header goes on below its key rows
            return
        self._close()
        if self._head and not _continues_header(row, self._head[-1]):
            self._head_to_text(len(self._head))
        self._head.append(row)
        self._head_to_text(len(self._head) - _MOST_HEADER_ROWS)
        self._is_long_form = {self._key(cell.text) for cell in row} >= {Field.PARAMS, Field.METRIC}

    def _add_numbers(self, row: Row, is_labelled: bool) -> None:
        """Adds a row of numbers to the open table, or opens one under the waiting header."""
        if is_labelled:
            self._head_to_text(len(self._head))
        if self._open and (is_labelled != self._open.is_labelled or self._starts_new_table(row)):
            self._close()
        if not (self._open or self._head or is_labelled) and self._is_title_with_number(row):
            self._texts.append(as_text(row, self._separator))
        elif not self._open:
            self._drop_titles_from_head(row)
            self._open = Table(self._head, [Section(self._texts, [row])], is_labelled)
            self._head, self._texts = [], []
        elif self._texts:
            self._open.sections.append(Section(self._texts, [row]))
            self._texts = []
        else:
            self._open.sections[-1].rows.append(row)

    def _is_title_with_number(self, row: Row) -> bool:
        """Tells whether a row of two cells is a title, as "Homework | 3" is, and no result."""
        first, *others = (cell.text for cell in filled_cells(row))
        is_name = self._key(first) or names_metric(first, self._options)
        return len(others) == 1 and not (is_figure(first) or is_name)

    def _starts_new_table(self, row: Row) -> bool:
        """Tells whether a row of numbers starts a new table, as "Players, 2, 3" does."""
        assert self._open
        if self._open.is_labelled:
            return False
        if not self._open.head:  # its rows name themselves, and go on
            return bool(self._texts) and self._repeats_first_row_name(row)
        return len(filled_cells(row)) > 2 and bool(self._key(first_filled(row).text))

    def _repeats_first_row_name(self, row: Row) -> bool:
        """Tells whether a row starts with the same text as the first row of the open table."""
        assert self._open
        return first_filled(row).text == first_filled(self._open.sections[0].rows[0]).text

    def _has_only_keys(self, table: Table) -> bool:
        """Tells whether a table has so far only a few key rows, such as "Players, 2, 3"."""
        rows = table.sections[0].rows
        is_short = len(table.sections) == 1 and len(rows) <= _MOST_HEADER_ROWS
        is_under_keys = table.head and all(self._key(c.text) for c in filled_cells(table.head[-1]))
        return is_short and all(
            self._key(first_filled(row).text) or (is_under_keys and not row[0].text) for row in rows
        )

    def _as_setting_lines(self, table: Table) -> list[Cell]:
        """Rewrites a table that only gives one value for each key as lines such as "players = 3".

        Returns no lines for any other table.
        """
        rows = table.sections[0].rows
        if len(table.sections) > 1 or len(rows) > _MOST_HEADER_ROWS:
            return []
        pairs = [filled_cells(row) for row in rows]
        if len(table.head) == len(rows) == 1 and is_figure(first_filled(rows[0]).text):
            pairs = [list(pair) for pair in zip(table.head[0], rows[0], strict=False)]
            pairs += [[]] * (len(table.head[0]) != len(rows[0]))
        if not all(len(pair) == 2 and self._key(pair[0].text) for pair in pairs):
            return []
        return [name._replace(text=f"{name.text} = {value.text}") for name, value in pairs]

    def _close(self) -> None:
        """Ends the open table. One that only gives parameters becomes a title of the next."""
        if self._open and (lines := self._as_setting_lines(self._open)):
            self._texts = [*self._open.sections[0].above, *lines, *self._texts]
        elif self._open:
            self._tables.append(self._open)
        self._open, self._is_long_form = None, False

    def _head_to_text(self, count: int) -> None:
        """Turns the first `count` waiting header rows, which head nothing, into text."""
        if count > 0:
            self._texts += (as_text(row, self._separator) for row in self._head[:count])
            self._texts.sort(key=lambda cell: cell.line)
            del self._head[:count]

    def _drop_titles_from_head(self, first: Row) -> None:
        """Moves lone cells at the top left of the waiting header, but no key, to the titles.

        The other way round, a table of one column takes the title just above it as its header.
        """
        while len(self._head) > 0 and len(cells := filled_cells(self._head[0])) == 1:
            left = min(first_filled(row).column for row in (*self._head[1:], first))
            is_only_name = len(self._head) == 1 == len(filled_cells(first))
            if cells[0].column > left or self._key(cells[0].text) or is_only_name:
                break
            self._head_to_text(1)
        is_one_column = len(first) == 1 and not self._head
        if is_one_column and self._texts and self._options.understood(self._texts[-1].text):
            self._head = [(self._texts.pop(),)]


def _continues_header(row: Row, above: Row) -> bool:
    """Tells whether a row of words is the next row of the header `above` it.

    A rule may stand between the two, as in Markdown, if they are equally wide.
    """
    gap = row[0].line - above[-1].line
    return gap == 1 or (gap == 2 and len(row) == len(above) and not (row[0].text and above[0].text))


def _shifted_past_row_numbers(head: list[Row], rows: list[Row]) -> list[Row]:
    """Moves a header one column to the right if, as in R, the row numbers have no name."""
    is_numbered = [row[0].text for row in rows] == [str(n) for n in range(1, len(rows) + 1)]
    if len(head) > 1 or not is_numbered or any(len(row) != len(head[0]) + 1 for row in rows):
        return head
    moved = (cell._replace(column=cell.column + 1) for cell in head[0])
    return [(head[0][0]._replace(text=""), *moved)]


def _place_lines_below(tables: list[Table], last: list[Cell]) -> None:
    """Hands each table the notes and captions below it. Other lines stay with the next table."""
    if not tables:
        return
    has_captions_above = any(map(_is_caption, tables[0].sections[0].above))
    has_captions_below = not has_captions_above and any(map(_is_caption, last))
    for table, following in pairwise(tables):
        lines = following.sections[0].above
        end, start = table.sections[-1].rows[-1][-1].line, _first_line(following)
        count = 0
        for line in lines:
            hangs = line.line == end + count + 1
            is_apart = line.line + len(lines) - count < start  # from the table below
            if is_note(line.text):
                is_below = hangs or is_apart
            else:
                is_first = _is_caption(line) and not any(map(_is_caption, lines[:count]))
                looks_so = hangs and is_apart and not has_captions_above
                is_below = is_first and (has_captions_below or looks_so)
            if not is_below:
                break
            count += 1
        _attach_below(table, lines[:count])
        del lines[:count]
    _attach_below(tables[-1], last)


def _attach_below(table: Table, lines: list[Cell]) -> None:
    """Adds lines below a table to its notes, or to its titles if they are its only "Table 2"."""
    titles = table.sections[0].above
    for line in lines:
        is_title = _is_caption(line) and not any(map(_is_caption, titles))
        (titles if is_title else table.notes).append(line)


def _is_caption(line: Cell) -> bool:
    """Tells whether a line starts like a numbered caption, such as "Table 2" or "Fig. IV"."""
    return _NUMBERED_CAPTION.match(line.text) is not None


def _first_line(table: Table) -> int:
    """Returns the number of the line on which a table starts, header included."""
    return (table.head or table.sections[0].rows)[0][0].line
