"""Reads faces that run down the page: a log of spins, or a row for each face with its numbers."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction

from oddsaudit.reading.formats.cells import Row, cell_at, looks_numeric
from oddsaudit.reading.options.columns import column_advice
from oddsaudit.reading.spins.columns import Role, TallyColumn, columns_by_role
from oddsaudit.reading.spins.counts import CountedTop
from oddsaudit.reading.spins.faces import FACES, spins_in
from oddsaudit.reading.spins.labels import COUNTS, FACE_HEADINGS, heading, label_in
from oddsaudit.reading.spins.sheet import TallySheet, filled
from oddsaudit.reading.spins.tallies import read_tallies
from oddsaudit.reading.spins.top_cells import TopCells
from oddsaudit.reading.words import TOTAL


def read_down(sheet: TallySheet, body: Sequence[Row], faces_are_stated: bool) -> list[TopCells]:
    """Returns the cells of each top in a table of counts, or adds a log's tops to the sheet.

    For a log it returns nothing. `faces_are_stated` tells that --column has named the column of
    faces.
    """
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
        role: [TallyColumn(c.head, [cell_at(row, c.head.column) for row in body]) for c in columns]
        for role, columns in roles.items()
    }
    _skip_other_columns(
        sheet, roles, roles[Role.FACES][1:]
    )  # the same faces again, in another script
    return read_tallies(sheet, roles)


def _is_total(sheet: TallySheet, row: Row, rows_above: int) -> bool:
    """Tells whether a last row is a total: called so, or any word with the number of rows above."""
    first, *rest = filled(row) or row
    is_other_word = not (looks_numeric(first.text) or label_in(first.text) or spins_in(first.text))
    counts_rows = is_other_word and [sheet.whole(cell, -1) for cell in rest] == [rows_above]
    return counts_rows or any(TOTAL.fullmatch(heading(cell)) for cell in row)


def _is_log(roles: dict[Role, list[TallyColumn]], faces_are_stated: bool) -> bool:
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


def _read_log(sheet: TallySheet, roles: dict[Role, list[TallyColumn]], first: Row) -> None:
    """Counts the spins of a log, and adds its tops to the sheet. `first` is the log's first row."""
    faces, skipped = roles[Role.FACES], roles[Role.NUMBERS] + roles[Role.SHARES]
    if all(FACE_HEADINGS.fullmatch(column.title) for column in faces):
        faces, skipped = faces[:1], skipped + faces[1:]
    _skip_other_columns(sheet, roles, skipped + roles[Role.CUMULATIVE])
    names = [sheet.name(cell) for column in roles[Role.NAMES][:1] for cell in column.cells]
    logged = _count_spins(sheet, faces, names)
    _check_that_it_is_a_log(sheet, logged, first)
    sheet.tops += [CountedTop(name, tuple(top[f] for f in FACES)) for name, top in logged.items()]


def _repeats_a_face(faces: TallyColumn, roles: dict[Role, list[TallyColumn]]) -> bool:
    """Tells whether some top has the same face in two rows, as only a log can."""
    names = [column.cells for column in roles[Role.NAMES][:1]]
    rows = [tuple(map(heading, cells)) for cells in zip(faces.cells, *names, strict=True)]
    return len(set(rows)) < len(rows)


def _skip_other_columns(
    sheet: TallySheet, roles: dict[Role, list[TallyColumn]], more: list[TallyColumn]
) -> None:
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
