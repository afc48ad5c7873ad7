"""Faces down the page: a log of spins, or a row for each face with numbers beside it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction

from oddsaudit.reading.formats.cells import Row, cell_at, looks_numeric
from oddsaudit.reading.spins.columns import Column, Role, columns_by_role
from oddsaudit.reading.spins.counts import CountedTop
from oddsaudit.reading.spins.entry import Entry
from oddsaudit.reading.spins.faces import FACES, spins_in
from oddsaudit.reading.spins.labels import FACE_HEADINGS, TOTALS, heading
from oddsaudit.reading.spins.sheet import Sheet, filled
from oddsaudit.reading.spins.tallies import read_tallies


def read_down(sheet: Sheet, header: Row, body: Sequence[Row]) -> list[Entry]:
    """`header` may be empty. A log needs no entries: its tops go straight to the sheet."""
    ends_in_totals = len(body) > 1 and any(TOTALS.fullmatch(heading(cell)) for cell in body[-1])
    roles = columns_by_role(header, body[:-1] if ends_in_totals else body)
    if _is_log(roles):
        _read_log(sheet, roles, body[0])
        for cell in body[-1] if ends_in_totals else ():
            sheet.check(cell, Fraction(sum(top.spins for top in sheet.tops)))
        return []
    for row in body if header else ():
        sheet.check_width(row, header)
    roles = {
        role: [Column(c.head, [cell_at(row, c.head.column) for row in body]) for c in columns]
        for role, columns in roles.items()
    }
    _skip(sheet, roles, roles[Role.FACES][1:])  # the same faces again, in another script
    return read_tallies(sheet, roles)


def _is_log(roles: dict[Role, list[Column]]) -> bool:
    """A log's faces repeat, and running totals or shares beside them count no spins."""
    if not roles[Role.FACES]:
        return True
    has_derived = roles[Role.SHARES] or roles[Role.CUMULATIVE]
    return not roles[Role.NUMBERS] and (not has_derived or _repeats(roles[Role.FACES][0], roles))


def _read_log(sheet: Sheet, roles: dict[Role, list[Column]], first: Row) -> None:
    faces, skipped = roles[Role.FACES], roles[Role.NUMBERS] + roles[Role.SHARES]
    if all(FACE_HEADINGS.fullmatch(column.title) for column in faces):
        faces, skipped = faces[:1], skipped + faces[1:]
    _skip(sheet, roles, skipped + roles[Role.CUMULATIVE])
    names = [sheet.name(cell) for column in roles[Role.NAMES][:1] for cell in column.cells]
    logged = _count_spins(sheet, faces, names)
    _check_that_it_is_a_log(sheet, logged, first)
    sheet.tops += [CountedTop(name, tuple(top[f] for f in FACES)) for name, top in logged.items()]


def _repeats(faces: Column, roles: dict[Role, list[Column]]) -> bool:
    names = [column.cells for column in roles[Role.NAMES][:1]]
    rows = [tuple(map(heading, cells)) for cells in zip(faces.cells, *names, strict=True)]
    return len(set(rows)) < len(rows)


def _skip(sheet: Sheet, roles: dict[Role, list[Column]], more: list[Column]) -> None:
    labels = roles[Role.IDENTIFIERS] + roles[Role.NAMES][1:]
    sheet.account_for(cell for column in labels for cell in column.cells)
    skipped = sorted(labels + roles[Role.IGNORED] + more, key=lambda column: column.head.column)
    sheet.skip_columns(column.head for column in skipped if filled(column.cells))


def _count_spins(sheet: Sheet, columns: list[Column], names: list[str]) -> dict[str, Counter[str]]:
    """Tops are told apart by a column of names, or by a heading over each one's own column."""
    logged: dict[str, Counter[str]] = defaultdict(Counter)
    for column in columns:
        title = column.head.text if len(columns) > 1 else ""
        sheet.account_for([column.head])
        for name, cell in zip(names or [title] * len(column.cells), column.cells, strict=True):
            if spins := spins_in(cell.text):
                logged[name].update(spins)
            elif filled([cell]) or len(columns) == 1:
                sheet.refuse_as_no_face(cell)
    return logged


def _check_that_it_is_a_log(sheet: Sheet, logged: dict[str, Counter[str]], first: Row) -> None:
    """A table whose counts were not recognised would pass for one spin of each face."""
    counts = [count for top in logged.values() for count in top.values()]
    has_numbers = any(looks_numeric(cell.text) for cell in first)
    if set(counts) == {1} and (has_numbers or len(counts) == len(FACES) * len(logged)):
        sheet.refuse(
            first[0],
            "each face is named once, so this is hardly a log; whole counts are needed, "
            "in a column headed 'count' or in a row below the faces",
        )
