"""From a file of counts or a log of spins to counted tops."""

import re
from dataclasses import replace
from pathlib import Path

from oddsaudit.base.errors import InputError
from oddsaudit.base.fields import quote
from oddsaudit.reading.formats.cells import Cell, Grid, Row, looks_numeric
from oddsaudit.reading.formats.grid import read_grids
from oddsaudit.reading.formats.limits import Limit
from oddsaudit.reading.formats.spans import unmerged
from oddsaudit.reading.spins.across import is_header_of_faces, read_across
from oddsaudit.reading.spins.counts import CountedTop, Spins
from oddsaudit.reading.spins.down import read_down
from oddsaudit.reading.spins.entry import add_top
from oddsaudit.reading.spins.faces import FACES, face_in, resembles_a_face, spins_in
from oddsaudit.reading.spins.labels import FACE_HEADINGS, NAMES, heading, label_in, names_a_face
from oddsaudit.reading.spins.sheet import Sheet, filled

TOPS = Limit(1000, "tops")
_MOST_PROBLEMS = 100
_NO_SPINS = (
    "no spins found; give counts for nun, gimel, hay and shin, or a log with a face for each spin"
)
# "gimel: 12" or "12. gimel", where nothing else told the line's two cells apart.
_FACE_AND_NUMBER = re.compile(r"([^\d:=]+)[:= ] *(\d[\d,.]*%?)|(\d+)[.):]? +(\D+)")
_SPINS_IN_TITLE = re.compile(
    r"(?i)(?<![\d.,])(\d+(?:[,. ]\d{3})*) (?:spins|times|throws|trials)\b"
    r"|\bn ?= ?(\d+(?:[,.]\d{3})*)"
)
_EACH = re.compile(r"(?i)\b(each|per|apiece)\b")


def read_tops(source: Path | str) -> tuple[CountedTop, ...]:
    return read_spins(source).tops


def read_spins(source: Path | str) -> Spins:
    """Raises InputError with every bad cell. "-" is standard input."""
    grids = [unmerged(grid) for grid in read_grids(source)]
    file = grids[0].name
    sheets = [_read_sheet(grid) for grid in grids]
    problems = [problem for sheet in sheets for problem in sheet.problems]
    used = [sheet for sheet in sheets if sheet.tops]
    tops = tuple(top for sheet in used for top in _tops(sheet, name_the_sheet=len(used) > 1))
    TOPS.check(len(tops), file)
    if not problems:
        problems = [f"{file}: {quote(top.name)} has no spins" for top in tops if not top.spins]
    if len(problems) > _MOST_PROBLEMS:
        problems[_MOST_PROBLEMS:] = [f"{file}: {len(problems) - _MOST_PROBLEMS:,} more problems"]
    if problems or not tops:
        raise InputError(*(problems or [f"{file}: {_NO_SPINS}"]))
    remarks = tuple(remark for sheet in sheets for remark in sheet.remarks)
    return Spins(tops, remarks, tuple(number for sheet in sheets for number in sheet.unchecked()))


def _tops(sheet: Sheet, name_the_sheet: bool) -> list[CountedTop]:
    prefix = _name_of(sheet.grid) if name_the_sheet else ""
    return [
        replace(top, name=f"{prefix} {top.name}".strip() or sheet.grid.name) for top in sheet.tops
    ]


def _name_of(grid: Grid) -> str:
    """A sheet's name, or where a document's table stands."""
    return grid.rows[0][0].sheet or grid.rows[0][0].area


def _read_sheet(grid: Grid) -> Sheet:
    rows = [_split_further(row, grid.separator) for row in grid.rows if not _is_fence(row)]
    sheet = Sheet(replace(grid, rows=tuple(rows)))
    start = next((index for index, row in enumerate(rows) if _has_faces(row)), None)
    if start is None:
        if rows:
            sheet.remark(f"ignored {quote(_name_of(grid))}, which names no face")
        return sheet
    if any(is_header_of_faces(rows[start], below) for below in rows[start + 1 : start + 3]):
        titles = rows[:start]
        entries = read_across(sheet, rows[start], rows[start + 1 :])
    else:
        titles, header, early = _split_above(rows[:start], rows[start])
        entries = read_down(sheet, header, [*early, *rows[start:]])
    above = [*grid.captions, *(cell for row in titles for cell in row)]
    in_title = _spins_stated(above, len(entries))
    sheet.skip_titles(row for row in titles if not in_title or row[0].line != in_title.line)
    for entry in entries:
        add_top(sheet, entry, in_title)
    return sheet


def _spins_stated(titles: list[Cell], tops: int) -> Cell | None:
    """The number in "2,000 spins", unless several tops may have shared them."""
    found = [
        cell._replace(text=stated[1] or stated[2], stored="")
        for cell in titles
        for stated in _SPINS_IN_TITLE.finditer(cell.text)
        if tops == 1 or _EACH.search(cell.text)
    ]
    return found[0] if len(found) == 1 else None


def _is_fence(row: Row) -> bool:
    return row[0].text.startswith("```")


def _has_faces(row: Row) -> bool:
    """The "n" of the header "face, n" is no nun."""
    words = [cell for cell in row if spins_in(cell.text) or names_a_face(cell)]
    if any(FACE_HEADINGS.fullmatch(heading(cell)) for cell in row):
        return len(words) > 2
    return bool(words)


def _split_above(above: list[Row], first: Row) -> tuple[list[Row], Row, list[Row]]:
    """The rows above the first face: titles, the header if any, and rows that lack their face."""
    for index in reversed(range(len(above))):
        cells = filled(above[index])
        if len(cells) >= min(2, len(filled(first))) and any(map(_is_known_heading, cells)):
            return above[:index], above[index], above[index + 1 :]
    start = len(above)
    while start and _is_like_data(above[start - 1]):
        start -= 1
    if start and _is_header(above[start - 1], first):
        return above[: start - 1], above[start - 1], above[start:]
    return above[:start], (), above[start:]


def _is_known_heading(cell: Cell) -> bool:
    return any(known.fullmatch(heading(cell)) for known in (FACE_HEADINGS, NAMES))


def _is_like_data(row: Row) -> bool:
    """A word and a number. A header of years has its corner empty, or a known heading there."""
    cells = filled(row)
    return len(cells) > 1 and bool(row[0].text) and any(looks_numeric(c.text) for c in cells)


def _is_header(row: Row, below: Row) -> bool:
    """Not a title, and not the first spin misspelled."""
    cells = filled(row)
    is_title = len(cells) == 1 and cells[0].column == filled(below)[0].column
    return bool(cells) and not is_title and not any(resembles_a_face(c.text) for c in cells)


def _split_further(row: Row, separator: str) -> Row:
    """Cells that only a person would see in a line typed with single spaces."""
    if len(row) > 1 or separator not in ("", " "):
        return row
    text, texts = row[0].text, []
    if found := _FACE_AND_NUMBER.fullmatch(text):
        if label_in(found[1]) if found[1] else face_in(found[4]):
            texts = list(filter(None, found.groups()))
    elif separator and sum(face_in(word) is not None for word in text.split()) == len(FACES):
        texts = text.split()
    return tuple(row[0]._replace(text=t, column=n) for n, t in enumerate(texts, 1)) or row
