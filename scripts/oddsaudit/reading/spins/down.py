"""Reads faces that run down the page: a log of spins, or a row for each face with its numbers."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction

from oddsaudit.reading.formats.cells import Row, cell_at, looks_numeric
from oddsaudit.reading.options.columns import column_advice
from oddsaudit.reading.spins.columns import Role, Roles, TallyColumn, columns_by_role
from oddsaudit.reading.spins.counts import CountedTop
from oddsaudit.reading.spins.faces import FACES, spins_in
from oddsaudit.reading.spins.labels import COUNTS, FACE_HEADINGS, heading, label_in
from oddsaudit.reading.spins.sheet import TallySheet, filled
from oddsaudit.reading.spins.tallies import read_tallies
from oddsaudit.reading.spins.top_cells import TopCells
from oddsaudit.reading.words import TOTAL


def sort_columns(sheet: TallySheet, body: Sequence[Row]) -> Roles:
    """Sorts the columns by what they hold, from the rows above a last row of totals."""
    return columns_by_role(sheet.header, body[:-1] if _ends_in_totals(sheet, body) else body)


def read_down(sheet: TallySheet, roles: Roles, body: Sequence[Row]) -> list[TopCells]:
    """Returns each top's cells, from a table with a row for each face."""
    for row in body:
        sheet.check_width(row)
    roles = {  # with the row of totals again
        role: [TallyColumn(c.head, [cell_at(row, c.head.column) for row in body]) for c in columns]
        for role, columns in roles.items()
    }
    _skip_other_columns(sheet, roles, roles[Role.FACES][1:])  # the faces again, in another script
    return read_tallies(sheet, roles)


def _ends_in_totals(sheet: TallySheet, body: Sequence[Row]) -> bool:
    """Tells whether the last row is a total: called so, or any word with the rows' number."""
    row, rows_above = body[-1], len(body) - 1
    first, *rest = filled(row) or row
    is_other_word = not (looks_numeric(first.text) or label_in(first.text) or spins_in(first.text))
    counts_rows = is_other_word and [sheet.whole(cell, -1) for cell in rest] == [rows_above]
    return rows_above > 0 and (counts_rows or any(TOTAL.fullmatch(heading(cell)) for cell in row))


def is_log(roles: Roles, faces_are_stated: bool) -> bool:
    """Tells whether each row is one spin, and not a face with its count.

    Beside numbers that may be counts, that is so only if the user has named the column of faces.
    """
    if not roles[Role.FACES]:
        return True
    numbers = roles[Role.NUMBERS]
    if numbers and (not faces_are_stated or any(COUNTS.fullmatch(c.title) for c in numbers)):
        return False
    has_numbers = numbers or roles[Role.SHARES] or roles[Role.CUMULATIVE]
    return not has_numbers or _repeats_a_face(roles[Role.FACES][0], roles)


def read_log(sheet: TallySheet, roles: Roles, body: Sequence[Row]) -> None:
    """Counts the spins of a log, and adds its tops to the sheet."""
    faces, skipped = roles[Role.FACES], roles[Role.NUMBERS] + roles[Role.SHARES]
    if all(FACE_HEADINGS.fullmatch(column.title) for column in faces):
        faces, skipped = faces[:1], skipped + faces[1:]
    _skip_other_columns(sheet, roles, skipped + roles[Role.CUMULATIVE])
    names = [sheet.name(cell) for column in roles[Role.NAMES][:1] for cell in column.cells]
    logged = _count_spins(sheet, faces, names)
    _check_that_it_is_a_log(sheet, logged, body[0])
    sheet.tops += [CountedTop(name, tuple(top[f] for f in FACES)) for name, top in logged.items()]
    for cell in body[-1] if _ends_in_totals(sheet, body) else ():
        sheet.check(cell, Fraction(sum(top.spins for top in sheet.tops)))


def _repeats_a_face(faces: TallyColumn, roles: Roles) -> bool:
    """Tells whether some top has the same face in two rows, as only a log can."""
    names = [column.cells for column in roles[Role.NAMES][:1]]
    rows = [tuple(map(heading, cells)) for cells in zip(faces.cells, *names, strict=True)]
    return len(set(rows)) < len(rows)


def _skip_other_columns(sheet: TallySheet, roles: Roles, more: list[TallyColumn]) -> None:
    """Remarks that columns without spins, and `more`, were ignored. Their labels count as read."""
    labels = roles[Role.IDENTIFIERS] + roles[Role.NAMES][1:]
    sheet.ledger.use(cell for column in labels for cell in column.cells)
    skipped = sorted(labels + roles[Role.IGNORED] + more, key=lambda column: column.head.column)
    sheet.skip_columns(column.head for column in skipped if filled(column.cells))


def _count_spins(
    sheet: TallySheet, columns: list[TallyColumn], names: list[str]
) -> dict[str, Counter[str]]:
    """Counts the faces in a log's columns for each top, and refuses a cell that holds no face.

    `names` gives each row's top. Without them, each of several columns is the top that heads it.
    """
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


def _check_that_it_is_a_log(sheet: TallySheet, logged: dict[str, Counter[str]], first: Row) -> None:
    """Refuses a log with each face once, which is rather a table whose counts were not found."""
    counts = [count for top in logged.values() for count in top.values()]
    number = next((cell for cell in reversed(first) if looks_numeric(cell.text)), None)
    if set(counts) == {1} and (number or len(counts) == len(FACES) * len(logged)):
        sheet.refuse(
            first[0],
            "each face is named once, so this is hardly a log; whole counts are needed, "
            "in a column headed 'count' or in a row below the faces",
            f"; or name it: {column_advice('', 'count', number.column)}" if number else "",
        )
