"""Faces down the page: a log of spins, or a row for each face with numbers beside it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction

from oddsaudit.reading.formats.cells import Row, cell_at, looks_numeric
from oddsaudit.reading.options.columns import column_advice
from oddsaudit.reading.spins.columns import Column, Role, columns_by_role
from oddsaudit.reading.spins.counts import CountedTop
from oddsaudit.reading.spins.entry import Entry
from oddsaudit.reading.spins.faces import FACES, spins_in
from oddsaudit.reading.spins.labels import COUNTS, FACE_HEADINGS, heading, label_in
from oddsaudit.reading.spins.sheet import Sheet, filled
from oddsaudit.reading.spins.tallies import read_tallies
from oddsaudit.reading.words import TOTAL


def read_down(sheet: Sheet, body: Sequence[Row], faces_are_stated: bool) -> list[Entry]:
    """Returns an entry for each top of a table of counts. A log's tops go straight to the sheet."""
    ends_in_totals = len(body) > 1 and _is_total(sheet, body[-1], len(body) - 1)
    roles = columns_by_role(sheet.header, body[:-1] if ends_in_totals else body)
    if _is_log(roles, faces_are_stated):
        _read_log(sheet, roles, body[0])
        for cell in body[-1] if ends_in_totals else ():
            sheet.check(cell, Fraction(sum(top.spins for top in sheet.tops)))
        return []
    for row in body:
        sheet.check_width(row)
    roles = {
        role: [Column(c.head, [cell_at(row, c.head.column) for row in body]) for c in columns]
        for role, columns in roles.items()
    }
    _skip(sheet, roles, roles[Role.FACES][1:])  # the same faces again, in another script
    return read_tallies(sheet, roles)


def _is_total(sheet: Sheet, row: Row, rows_above: int) -> bool:
    """Whether the row is called a total, or under any other word counts the rows above it."""
    first, *rest = filled(row) or row
    is_other_word = not (looks_numeric(first.text) or label_in(first.text) or spins_in(first.text))
    counts_rows = is_other_word and [sheet.whole(cell, -1) for cell in rest] == [rows_above]
    return counts_rows or any(TOTAL.fullmatch(heading(cell)) for cell in row)


def _is_log(roles: dict[Role, list[Column]], faces_are_stated: bool) -> bool:
    """Whether each row is a spin. Beside numbers that may be counts, only the user can say so."""
    if not roles[Role.FACES]:
        return True
    numbers = roles[Role.NUMBERS]
    if numbers and (not faces_are_stated or any(COUNTS.fullmatch(c.title) for c in numbers)):
        return False
    has_numbers = numbers or roles[Role.SHARES] or roles[Role.CUMULATIVE]
    return not has_numbers or _repeats(roles[Role.FACES][0], roles)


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
    sheet.ledger.use(cell for column in labels for cell in column.cells)
    skipped = sorted(labels + roles[Role.IGNORED] + more, key=lambda column: column.head.column)
    sheet.skip_columns(column.head for column in skipped if filled(column.cells))


def _count_spins(sheet: Sheet, columns: list[Column], names: list[str]) -> dict[str, Counter[str]]:
    """Counts each top's spins. Its name stands in a column of names, or over its own column."""
    logged: dict[str, Counter[str]] = defaultdict(Counter)
    for column in columns:
        title = column.head.text if len(columns) > 1 else ""
        sheet.use([column.head])
        for name, cell in zip(names or [title] * len(column.cells), column.cells, strict=True):
            if spins := spins_in(cell.text):
                logged[name].update(spins)
            elif filled([cell]) or len(columns) == 1:
                sheet.refuse_as_no_face(cell)
    return logged


def _check_that_it_is_a_log(sheet: Sheet, logged: dict[str, Counter[str]], first: Row) -> None:
    """Refuses one spin of each face, which is rather a table whose counts were not recognised."""
    counts = [count for top in logged.values() for count in top.values()]
    number = next((cell for cell in reversed(first) if looks_numeric(cell.text)), None)
    if set(counts) == {1} and (number or len(counts) == len(FACES) * len(logged)):
        sheet.refuse(
            first[0],
            "each face is named once, so this is hardly a log; whole counts are needed, "
            "in a column headed 'count' or in a row below the faces",
            f"; or name it: {column_advice('', 'count', number.column)}" if number else "",
        )
