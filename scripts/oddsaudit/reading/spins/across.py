"""Counts with the faces across the page: a column for each face, and a row for each top."""

from collections.abc import Sequence

from oddsaudit.base.fields import quote
from oddsaudit.base.wording import listed
from oddsaudit.reading.formats.cells import Cell, Row, cell_at, looks_numeric
from oddsaudit.reading.spins.faces import FACES, face_in
from oddsaudit.reading.spins.sheet import NAMES, TOTALS, Sheet, filled, heading


def is_header_of_faces(row: Row, below: Row) -> bool:
    labels = [cell for cell in row if face_in(cell.text)]
    return len(labels) > 1 and any(looks_numeric(cell_at(below, c.column).text) for c in labels)


def read_across(sheet: Sheet, header: Row, body: Sequence[Row]) -> None:
    columns = _face_columns(sheet, header)
    others = [cell for cell in header if cell.column not in columns.values()]
    names = _name_column(others, body)
    sheet.skip_columns(filled(cell for cell in others if cell.column != names))
    for number, row in enumerate(body, start=1):
        sheet.check_width(row, header)
        name = sheet.name(cell_at(row, names)) if names else f"top {number}" * (len(body) > 1)
        if TOTALS.fullmatch(name.casefold()) and len(body) > 1:
            sheet.remark(f"ignored {row[0].row_place}, the totals")
            continue
        if names and name and name in sheet.counts:
            sheet.refuse(cell_at(row, names), f"{quote(name)} has two rows; add up their counts")
        sheet.counts[name].update({f: sheet.count(cell_at(row, c)) for f, c in columns.items()})


def _face_columns(sheet: Sheet, header: Row) -> dict[str, int]:
    columns: dict[str, int] = {}
    # Longer labels come first, so that beside "nun" and "shin" an "n" or a "p" is no face.
    for cell in sorted(header, key=lambda cell: -len(cell.text)):
        face = face_in(cell.text)
        if face and face not in columns:
            columns[face] = cell.column
        elif face and heading(cell) not in ("n", "p"):
            sheet.refuse(cell, f"{face} has two columns; add up their counts")
    if missing := [face for face in FACES if face not in columns]:
        sheet.problems.append(
            f"{sheet.grid.name}, {header[0].row_place}: there is no column for {listed(missing)}; "
            "a face that never came up needs one too, with 0"
        )
    return dict(sorted(columns.items(), key=lambda item: item[1]))


def _name_column(others: list[Cell], body: Sequence[Row]) -> int | None:
    """The one whose heading says so, or else the first that holds words."""
    others = [cell for cell in others if any(cell_at(row, cell.column).text for row in body)]
    headed = [cell for cell in others if NAMES.fullmatch(heading(cell))]
    worded = [
        cell
        for cell in others
        if (first := cell_at(body[0], cell.column).text) and not looks_numeric(first)
    ]
    return next((cell.column for cell in headed + worded), None)
