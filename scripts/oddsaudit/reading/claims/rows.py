"""Tells a grid's rows apart, before any game is chosen: text, header, or numbers."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import groupby
from operator import itemgetter

from oddsaudit.model.registry import game_names
from oddsaudit.reading.claims.labels import Field, readings
from oddsaudit.reading.claims.phrases import REFERENCE, find_phrases
from oddsaudit.reading.claims.spaced import split_at_names
from oddsaudit.reading.claims.texts import FOOTNOTE_MARK, NOTE_MARK
from oddsaudit.reading.figures import is_figure
from oddsaudit.reading.formats.cells import Cell, Grid, Row, is_blank
from oddsaudit.reading.formats.lines import labelled_values

_LONGEST_LABEL = 5  # words; more make a sentence
_FREE_TEXT = (Field.SOURCE, Field.NOTE, Field.METRIC, Field.SUMMARY)


class Sort(Enum):
    TEXT = auto()  # a title, a note or a sentence
    WORDS = auto()  # cells without a number: a header
    NUMBERS = auto()
    LABELLED = auto()  # made from "mean spins: 16.2"
    UNREADABLE = auto()  # a header that cannot be split into its names


def sorted_rows(grid: Grid) -> Iterator[tuple[Sort, Row]]:
    rows = grid.rows[1:] if _only_numbers_the_columns(grid.rows) else grid.rows
    for is_text, run in groupby(_sorted(rows, grid.separator == " "), lambda s: s[0] is Sort.TEXT):
        found = list(run)
        yield from _with_labelled_values([row for _, row in found]) if is_text else found


def filled(row: Row) -> list[Cell]:
    """Without the repeats of a cell that spans several columns."""
    before = ("", *(cell.text for cell in row))
    pairs = zip(row, before, strict=False)
    return [cell for cell, text in pairs if cell.text and not (cell.spanned and cell.text == text)]


def stub(row: Row) -> Cell:
    return row[0] if row[0].text else next((cell for cell in row if cell.text), row[0])


def as_text(row: Row, separator: str = "") -> Cell:
    joint = ", " if separator == "," else " "
    return stub(row)._replace(text=joint.join(cell.text for cell in filled(row)))


def names_key(text: str) -> bool:
    """True of a parameter's name and the like, unless some game has a metric of that name."""
    labels = [] if text[:1].isdigit() else readings(text)
    return bool(labels) and all(label.key for label in labels)


def _names_metric(text: str) -> bool:
    return any(label.words or label.summary or label.seat is not None for label in readings(text))


def _only_numbers_the_columns(rows: Sequence[Row]) -> bool:
    """pandas writes 0, 1, 2 above a frame whose header it took for a row."""
    texts = [cell.text for cell in filled(rows[0])] if len(rows) > 2 else []
    is_count = len(texts) > 1 and texts == [str(number) for number in range(len(texts))]
    return is_count and any(readings(cell.text) for cell in rows[1])


def _sorted(rows: Sequence[Row], is_spaced: bool) -> Iterator[tuple[Sort, Row]]:
    last_of_numbers = -1  # its line
    for index, row in enumerate(rows):
        if "±" in map(itemgetter(0), row[1:-1]):
            row = _with_errors_joined(row)
        sort = _sort(row, is_spaced)
        if sort is Sort.NUMBERS and row[0].line != last_of_numbers + 1 and _is_mostly_names(row):
            sort = Sort.WORDS
        elif is_spaced and _may_be_unsplit(row, sort):
            sort, row = _split_again(sort, row, rows[index + 1 : index + 30])
        if sort is Sort.NUMBERS:
            last_of_numbers = row[-1].line
        yield sort, row


def _is_mostly_names(row: Row) -> bool:
    """A header can have a number among its names, such as a year."""
    texts = [cell.text for cell in filled(row)]
    has_both = any(map(names_key, texts)) and any(map(_names_metric, texts))
    return has_both and 2 * sum(map(is_figure, texts)) < len(texts)


def _split_again(sort: Sort, row: Row, below: Sequence[Row]) -> tuple[Sort, Row]:
    """The line as a header for the rows below it, if it is one."""
    widths = [len(each) * (_sort(each, is_spaced=True) is Sort.NUMBERS) for each in below]
    if not any(widths[:2]):  # a subheading may stand between
        return sort, row
    if (names := split_at_names(row, max(widths))) and len(names) > 1:
        is_header = widths[0] or any(names_key(cell.text) for cell in names)
        return (Sort.WORDS, names) if is_header else (sort, row)
    first, *others = row[0].text.split()
    is_title = re.search(r"[=:]|^\S+ \d", row[0].text)
    if sort is Sort.TEXT and others and names_key(first) and not is_title:
        return Sort.UNREADABLE, row
    return sort, row


def _with_errors_joined(row: Row) -> Row:
    """Typesetters give the sign in "0.54 ± 0.01" a column of its own."""
    cells = list(row)
    for at in range(1, len(row) - 1):
        number, sign, error = cells[at - 1 : at + 2]
        if sign.text == "±" and is_figure(number.text) and is_figure(error.text):
            joined = number._replace(text=f"{number.text} ± {error.text}")
            cells[at - 1 : at + 2] = joined, sign._replace(text=""), error._replace(text="")
    return tuple(cells)


def _may_be_unsplit(row: Row, sort: Sort) -> bool:
    """Splitting at spaces cuts off only the numbers that end a line."""
    if sort is Sort.WORDS or not all(cell.text.isdigit() for cell in row[1:2]) or len(row) > 2:
        return False
    text = as_text(row).text
    return " " in row[0].text and not readings(text) and not labelled_values(text)


def _sort(row: Row, is_spaced: bool) -> Sort:
    if len(row) > 2 and not is_spaced and not row[-1].spanned:  # a shortcut, for speed
        for cell in reversed(row):
            if cell.text and is_figure(cell.text) and row[1].text:
                return Sort.NUMBERS
    cells = filled(row)
    if not cells:
        return Sort.TEXT
    first = cells[0].text
    if is_figure(first) or cells[0].fault:
        return Sort.NUMBERS
    if len(cells) == 1 or ((is_spaced or len(cells) == 2) and _is_aside(row)):
        return Sort.TEXT
    if any(cell.fault or is_figure(cell.text) for cell in cells):
        is_sentence = is_spaced and " " in first and not readings(first)
        return Sort.TEXT if is_sentence and _reads_as_sentence(cells) else Sort.NUMBERS
    return Sort.NUMBERS if all(is_blank(cell.text) for cell in cells[1:]) else Sort.WORDS


def _reads_as_sentence(cells: list[Cell]) -> bool:
    return len(cells) == 2 or len(cells[0].text.split()) > _LONGEST_LABEL


def _is_aside(row: Row) -> bool:
    text = as_text(row).text
    is_marked = any(mark.match(text) for mark in (REFERENCE, NOTE_MARK, FOOTNOTE_MARK))
    return is_marked and not names_key(stub(row).text)


def _with_labelled_values(lines: list[Row]) -> Iterator[tuple[Sort, Row]]:
    """Lines that only give parameters stay text, and so become titles."""
    split = [_labelled_rows(as_text(line)) for line in lines]
    has_results = any(_names_metric(row[0].text) for rows in split for row in rows)
    for line, rows in zip(lines, split, strict=True):
        if has_results and rows:
            yield from ((Sort.LABELLED, row) for row in rows)
        else:
            yield Sort.TEXT, line


def _labelled_rows(line: Cell) -> list[Row]:
    rows: list[Row] = []
    for label, value, unit in labelled_values(line.text):
        if not (is_figure(value) or _takes_words(label)) or _gives_case(f"{value} {unit}"):
            return []
        text = label if unit in label.casefold() else f"{label} {unit}"
        rows.append((line._replace(text=text, column=1), line._replace(text=value, column=2)))
    return [] if _is_aside((line,)) else rows


def _takes_words(label: str) -> bool:
    return names_key(label) and readings(label)[0].key not in _FREE_TEXT


def _gives_case(text: str) -> bool:
    """True of what follows the colon in "Winnings: 3 players", which is a title."""
    found = [find_phrases(text, game) for game in game_names()]
    return any(phrases.settings or "trials" in dict(phrases.facts) for phrases in found)
