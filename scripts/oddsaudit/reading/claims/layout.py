"""Finds the tables in a grid, and accounts for every row: as a header, as numbers or as words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from oddsaudit.reading.claims.header import (
    Header,
    add_qualifiers,
    fill_from_above,
    is_header,
    read_header,
    split_at_names,
)
from oddsaudit.reading.claims.names import Role, only_qualifies, read_name
from oddsaudit.reading.claims.titles import Titles
from oddsaudit.reading.formats import limits
from oddsaudit.reading.formats.cells import Cell, Grid, Row, is_blank, looks_numeric
from oddsaudit.reading.log import Log

HEADER_ADVICE = "a header names a parameter and a metric of the game"

_ASIDE = re.compile(r"[#*†‡]|(sources?|notes?|table|figure)\b", re.IGNORECASE)
_STARTS_AS_NUMBER = re.compile(r"[-+−]?[.,]?\d")
# A line with another separator than the rest ends up in one cell.
_UNSPLIT = re.compile(r"[\d\W]*|.*([;\t|,])[^\s\d][^;\t|,]*\1.*|\d+\s*[;\t|,].*")


@dataclass(frozen=True)
class Section:
    """Consecutive rows of numbers, with the header and the titles that hold for them."""

    header: Header
    titles: Titles
    rows: Sequence[Row]


def find_tables(grid: Grid, log: Log) -> list[Section] | None:
    """None if no row is a header."""
    spaced = grid.separator == " "
    start = next((n for n in range(len(grid.rows)) if _names(grid.rows, n, spaced)), None)
    if start is None:
        return None
    for row in filter(_is_mostly_numbers, grid.rows[:start]):
        _report_orphans(row, log)
    sheet = grid.rows[0][0].sheet
    titles = Titles().after([(Cell(sheet, 1, 1, sheet),)] if sheet else [])
    tables: list[Section] = []
    header = None
    for words, body in _runs(grid.rows, start, spaced):
        if body or not tables:
            header, words = _header_among(words, header, spaced, log)
        if words and tables and header is not tables[-1].header:
            titles = titles.for_next_table()
        for row in words:
            log.skipped(row, "which holds no claim")
        titles = titles.after(words)
        if body and header:
            tables.append(Section(header, titles, body))
        elif body:
            _report_orphans(body[0], log)
    # Short rows count in full, as they are read in full.
    limits.CELLS.check(sum(len(t.header.cells) * len(t.rows) for t in tables), grid.name)
    return tables


def _runs(rows: Sequence[Row], start: int, spaced: bool) -> Iterator[tuple[list[Row], list[Row]]]:
    """Rows of words, and the rows of numbers that follow them."""
    words = list(rows[: start + 1])
    for is_body, run in groupby(rows[start + 1 :], lambda row: _is_body(row, spaced)):
        if is_body:
            yield words, list(run)
            words = []
        else:
            words += run
    if words:
        yield words, []


def _is_body(row: Row, spaced: bool) -> bool:
    first, *rest = [cell for cell in row if not is_blank(cell.text)] or row
    if looks_numeric(first.text):
        return True
    numbers = sum(looks_numeric(cell.text) for cell in rest)
    if (spaced or not numbers) and _names([row], 0, spaced):
        return False
    if numbers > 1 or any("=" in cell.text for cell in rest):
        return not (spaced and " " in first.text and 2 * numbers <= len(rest))
    if _ASIDE.match(first.text) or (spaced and " " in first.text):
        return False
    if not rest:
        return bool(re.search(r"\d", first.text) and _UNSPLIT.fullmatch(first.text[:200]))
    return numbers > 0 or any(cell.fault or _STARTS_AS_NUMBER.match(cell.text) for cell in rest)


def _names(rows: Sequence[Row], index: int, spaced: bool) -> Row | None:
    """That row as a header, if it is one."""
    row = rows[index]
    if spaced:
        row = split_at_names(row)
    elif index and any(read_name(c.text) and not only_qualifies(c.text) for c in row):
        row = fill_from_above(row, rows[index - 1])
    return row if is_header(row) else None


def _header_among(
    words: list[Row], current: Header | None, spaced: bool, log: Log
) -> tuple[Header | None, list[Row]]:
    """The header for the numbers below these words, and the rows that are no part of it."""
    above, below = [], words
    for index in reversed(range(len(words))):
        if names := _names(words, index, spaced):
            above, below = words[:index], words[index + 1 :]
            if below and all(only_qualifies(cell.text) for cell in below[0]):
                names = add_qualifiers(names, below.pop(0))
            current = read_header(names, above[-1] if above else (), log)
            break
    return None if any(map(_may_be_header, below)) else current, above + below


def _may_be_header(row: Row) -> bool:
    """Numbers under a header that is not understood must not be read by the one before it."""
    texts = [cell.text for cell in row if not is_blank(cell.text)]
    if len(texts) != 1:
        return bool(texts) and not _ASIDE.match(texts[0])
    name = read_name(texts[0].split()[0])
    return name is not None and name.role is Role.PARAMETER and not re.search(r"[=:]", texts[0])


def _is_mostly_numbers(row: Row) -> bool:
    numeric = [looks_numeric(cell.text) for cell in row if cell.text]
    return sum(numeric) > max(1, len(numeric) / 2)


def _report_orphans(row: Row, log: Log) -> None:
    first = next(cell for cell in row if cell.text)
    log.problem(first, f"no header above these numbers is understood; {HEADER_ADVICE}")
