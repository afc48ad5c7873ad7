"""Reads a file of counts or a log of spins, and returns each top's counts."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from oddsaudit.base.errors import InputError
from oddsaudit.base.fields import quote
from oddsaudit.reading.formats.cells import Cell, Grid, Row, looks_numeric, words_of_row
from oddsaudit.reading.formats.grid import read_grids
from oddsaudit.reading.formats.limits import Limit
from oddsaudit.reading.formats.spans import unmerged
from oddsaudit.reading.opening import table_of_matches
from oddsaudit.reading.options.columns import StatedColumns
from oddsaudit.reading.options.patterns import Patterns
from oddsaudit.reading.spins.across import is_header_of_faces, read_across
from oddsaudit.reading.spins.counts import CountedTop, Spins
from oddsaudit.reading.spins.down import is_log, read_down, read_log, sort_columns
from oddsaudit.reading.spins.faces import FACES, face_in, nearest_face, spins_in
from oddsaudit.reading.spins.labels import (
    FACE_HEADINGS,
    heading,
    is_known_heading,
    label_in,
    names_a_face,
)
from oddsaudit.reading.spins.remedies import remedy_for
from oddsaudit.reading.spins.sheet import TallySheet, filled
from oddsaudit.reading.spins.stated import as_stated, checked_columns
from oddsaudit.reading.spins.top_cells import add_top

TOPS = Limit(1000, "tops")
_OUT_OF = re.compile(r"(\d[\d,.]*) (?:out )?of (\d[\d,.]*)(?: spins| times)?", re.IGNORECASE)
# "gimel: 12" or "12. gimel", where nothing else told the line's two cells apart.
_FACE_AND_NUMBER = re.compile(
    r"([^\d:=]+)[:= ] *(\d[\d,.]*(?:%| (?:out )?of \d.*)?)|(\d+)[.):]? +(\D+)"
)
_SPINS_IN_TITLE = re.compile(
    r"(?i)(?<![\d.,])(\d+(?:[,. ]\d{3})*) (?:spins|times|throws|trials)\b"
    r"|\bn ?= ?(\d+(?:[,.]\d{3})*)"
)
_EACH = re.compile(r"(?i)\b(each|per|apiece)\b")


def read_tops(source: Path | str) -> tuple[CountedTop, ...]:
    """Returns just the tops of a file, read without options."""
    return read_spins(source).tops


def read_spins(
    source: Path | str,
    columns: Mapping[str, str] | None = None,
    patterns: str | Iterable[str] | None = None,
) -> Spins:
    """Returns a file's tops, with remarks and the numbers not checked. "-" is standard input.

    `columns` and `patterns` are --column and --pattern. Raises InputError with a line for each
    cause.
    """
    stated, given = checked_columns(columns), Patterns(patterns)
    grids = [unmerged(grid) for grid in read_grids(source, given.matches if given else None)]
    file = grids[0].name
    sheets = [
        _read_sheet(g, stated) for g in ([table_of_matches(grids, given)] if given else grids)
    ]
    used = [sheet for sheet in sheets if sheet.tops]
    tops = tuple(top for sheet in used for top in _named_tops(sheet, name_the_sheet=len(used) > 1))
    TOPS.check(len(tops), file)
    problems = [line for sheet in sheets for line in sheet.ledger.problems.lines()]
    problems = problems or [f"{file}: {quote(t.name)} has no spins" for t in tops if not t.spins]
    in_vain = [f"{file}: {remark}" for remark in stated.unused()]
    if problems or not tops:
        raise InputError(*(problems or [f"{file}: no spins found; {remedy_for(grids)}"]), *in_vain)
    remarks = [r for sheet in sheets for r in (*sheet.grid.remarks, *sheet.ledger.remarks.lines())]
    unchecked = tuple(number for sheet in sheets for number in sheet.unchecked())
    return Spins(tops, (*remarks, *in_vain), unchecked)


def _named_tops(sheet: TallySheet, name_the_sheet: bool) -> list[CountedTop]:
    """Returns a sheet's tops, with the sheet's name before each if asked.

    A top that has no name then gets the file's.
    """
    prefix = _name_of(sheet.grid) if name_the_sheet else ""
    return [
        replace(top, name=f"{prefix} {top.name}".strip() or sheet.grid.name) for top in sheet.tops
    ]


def _name_of(grid: Grid) -> str:
    """Returns a sheet's name, or where a document's table stands."""
    return grid.rows[0][0].sheet or grid.rows[0][0].area


def _read_sheet(grid: Grid, stated: StatedColumns) -> TallySheet:
    """Reads one grid, whether its faces run across or down, into a sheet of tops and problems."""
    sheet = TallySheet(replace(grid, rows=tuple(_split_further(grid))))
    rows = [tuple(_count_of(sheet, cell) for cell in row) for row in sheet.grid.rows]
    rows = as_stated(sheet, rows, stated)
    start = next((index for index, row in enumerate(rows) if _has_faces(row)), None)
    if start is None:
        for row in rows[:1]:
            words = f"ignored {quote(_name_of(grid))}, which names no face"
            sheet.ledger.remarks.add(row[0], words, row[0].row_place)
        return sheet
    if hidden := next((cell for row in rows for cell in row if cell.hidden and cell.text), None):
        sheet.ledger.remarks.add(hidden, "hidden rows and columns were read like the others")
    if any(is_header_of_faces(rows[start], below) for below in rows[start + 1 : start + 3]):
        titles, sheet.header = rows[:start], rows[start]
        candidates = read_across(sheet, rows[start], rows[start + 1 :])
    else:
        titles, sheet.header, early = _split_above(rows[:start], rows[start])
        body, candidates = [*early, *rows[start:]], []
        roles = sort_columns(sheet, body)
        if is_log(roles, faces_are_stated="face" in stated.meanings.values()):
            read_log(sheet, roles, body)
        else:
            candidates = read_down(sheet, roles, body)
    TOPS.check(len(candidates), grid.name)
    above = [*grid.captions, *(cell for row in titles for cell in row)]
    in_title = _spins_stated(above, len(candidates))
    sheet.skip_titles(row for row in titles if not in_title or row[0].line != in_title.line)
    for given in candidates:
        add_top(sheet, given, in_title)
    return sheet


def _spins_stated(titles: list[Cell], tops: int) -> Cell | None:
    """Returns the number of spins that a title gives, such as "2,000 spins", as a cell of its own.

    It is None unless exactly one is given. With several tops, the title must say "each" or the
    like.
    """
    found = [
        cell._replace(text=stated[1] or stated[2], stored="")
        for cell in titles
        for stated in _SPINS_IN_TITLE.finditer(cell.text)
        if tops == 1 or _EACH.search(cell.text)
    ]
    return found[0] if len(found) == 1 else None


def _count_of(sheet: TallySheet, cell: Cell) -> Cell:
    """Reduces a cell such as "12 of 40" to its 12, and notes the 40 in the sheet as the spins."""
    if not (found := _OUT_OF.fullmatch(cell.text)):
        return cell
    count, spins = (cell._replace(text=text) for text in found.groups())
    sheet.out_of[count] = spins
    return count


def _has_faces(row: Row) -> bool:
    """Tells whether the row names a face. In the header "face, n", the "n" is not taken for nun."""
    words = [cell for cell in row if spins_in(cell.text) or names_a_face(cell)]
    if any(FACE_HEADINGS.fullmatch(heading(cell)) for cell in row):
        return len(words) > 2
    return bool(words)


def _split_above(above: list[Row], first: Row) -> tuple[list[Row], Row, list[Row]]:
    """Sorts the rows above the first that names a face into titles, a header and rows of data.

    The header is empty if there is none. Such rows of data have a misspelled face, or none.
    """
    for index in reversed(range(len(above))):
        cells = filled(above[index])
        if len(cells) >= min(2, len(filled(first))) and any(map(is_known_heading, cells)):
            return above[:index], above[index], above[index + 1 :]
    start = len(above)
    while start and _is_like_data(above[start - 1]):
        start -= 1
    if start and _is_header(above[start - 1], first):
        return above[: start - 1], above[start - 1], above[start:]
    return above[:start], (), above[start:]


def _is_like_data(row: Row) -> bool:
    """Tells whether the row has several cells, starts in the first column and holds a number.

    A header of years with an empty corner does not pass.
    """
    cells = filled(row)
    return len(cells) > 1 and bool(row[0].text) and any(looks_numeric(c.text) for c in cells)


def _is_header(row: Row, below: Row) -> bool:
    """Tells whether the row just above the data is a header, and no title or misspelled spin."""
    cells = filled(row)
    is_title = len(cells) == 1 and cells[0].column == filled(below)[0].column
    return bool(cells) and not is_title and not any(nearest_face(c.text) for c in cells)


def _split_further(grid: Grid) -> Iterator[Row]:
    """Yields the grid's rows, with lines such as "gimel: 12" or "nun gimel hay shin" as cells."""
    texts: Sequence[str] = ()
    for row in (row for row in grid.rows if not row[0].text.startswith("```")):
        text, is_in_list, texts = words_of_row(row), bool(texts), ()
        if grid.separator in ("", " ") and (len(row) == 1 or _OUT_OF.search(text)):
            if found := _FACE_AND_NUMBER.fullmatch(text):
                if (is_in_list or label_in(found[1])) if found[1] else face_in(found[4]):
                    texts = list(filter(None, found.groups()))
            elif grid.separator and sum(bool(face_in(w)) for w in text.split()) == len(FACES):
                texts = text.split()
        yield tuple(row[0]._replace(text=t, column=n) for n, t in enumerate(texts, 1)) or row
