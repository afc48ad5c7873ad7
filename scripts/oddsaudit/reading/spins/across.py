"""Reads counts with the faces across the page: a column for each face, and a row for each top."""

from collections.abc import Sequence

from oddsaudit.base.fields import quote
from oddsaudit.base.wording import listed
from oddsaudit.reading.formats.cells import Cell, Row, cell_at, looks_numeric
from oddsaudit.reading.options.columns import column_advice
from oddsaudit.reading.spins.counts import OTHER
from oddsaudit.reading.spins.faces import FACES, nearest_face
from oddsaudit.reading.spins.labels import (
    COUNTS,
    DERIVED,
    IDENTIFIERS,
    NAMES,
    SHARE,
    SPINS,
    CountLabel,
    heading,
    label_in,
    labels_of,
    names_a_face,
    without_share,
)
from oddsaudit.reading.spins.margins import without_margins
from oddsaudit.reading.spins.sheet import TallySheet, filled
from oddsaudit.reading.spins.top_cells import TopCells


def is_header_of_faces(row: Row, below: Row) -> bool:
    """Tells whether a row is a header such as "top, nun, gimel", with a number in the row below."""
    labels = [cell for cell in row if label_in(cell.text)]
    has_numbers = any(looks_numeric(cell_at(below, cell.column).text) for cell in labels)
    has_names = any(NAMES.fullmatch(heading(cell)) for cell in row)
    return len(labels) + has_names > 1 and any(map(names_a_face, labels)) and has_numbers


def read_across(sheet: TallySheet, header: Row, body: Sequence[Row]) -> list[TopCells]:
    """Returns each top's cells, from a table with a column for each face and a row for each top."""
    labels = {head: label for head, label in zip(header, labels_of(header), strict=True) if label}
    others = [cell for cell in header if cell not in labels]
    _check_columns(sheet, labels, others)
    names = _name_column(others, body)
    sheet.skip_columns(filled(cell for cell in others if cell.column != names))
    for head in others:
        if IDENTIFIERS.fullmatch(heading(head)) or (head.column, head.text) == (1, ""):
            sheet.use(cell_at(row, head.column) for row in body)

    for row in body:
        sheet.check_width(row)
    candidates = _tops_in_rows(sheet, labels, names, body)
    for given in candidates if len(candidates) == 1 else ():
        if not names or COUNTS.fullmatch(given.name.casefold()) or not without_share(given.name):
            given.name = ""
    return candidates


def _tops_in_rows(
    sheet: TallySheet, labels: dict[Cell, CountLabel], names: int | None, body: Sequence[Row]
) -> list[TopCells]:
    """Returns the cells of each row that is a top, and not totals, shares or expected counts.

    `names` is the column with the tops' names, if there is one.
    """
    candidates: list[TopCells] = []
    above: TopCells | None = None  # that of the row just above
    for row in body:
        title = cell_at(row, names) if names else row[0]._replace(text="")
        cells = [(head, label, cell_at(row, head.column)) for head, label in labels.items()]
        given = None
        if above and _has_shares_of(title, above.name):
            above.shares += [(label.meaning, cell) for _, label, cell in cells]
        elif DERIVED.fullmatch(heading(title)) or (candidates and _has_shares_of(title, "")):
            sheet.skip_row(title)
        else:
            name = (
                sheet.name(title) if title.text else "" if names else f"top {len(candidates) + 1}"
            )
            candidates.append(given := TopCells.of(sheet, name, cells))
            given.note_unit(title)
        above = given
    tops: dict[str, TopCells] = {}
    for given in without_margins(sheet, candidates):
        if not given.name:
            sheet.refuse(given.first, "the top's name is missing")
        elif tops.setdefault(given.name, given) is not given:
            sheet.refuse(given.first, f"{quote(given.name)} has two rows; add up their counts")
    return list(tops.values())


def _check_columns(sheet: TallySheet, labels: dict[Cell, CountLabel], others: list[Cell]) -> None:
    """Refuses a face with two columns, and a face with none unless a total or "other" covers it."""
    seen: set[CountLabel] = set()
    for head, label in labels.items():
        if label in seen and label.meaning in (*FACES, OTHER):
            sheet.refuse(head, f"{label.meaning} has two columns; add up their counts")
        seen.add(label)
    meanings = {label.meaning for label in seen}
    if meanings < set(FACES) and not sheet.out_of:
        missing = [face for face in FACES if face not in meanings]
        spare = [cell for cell in filled(others) if not NAMES.fullmatch(heading(cell))]
        spare.sort(key=lambda cell: nearest_face(cell.text) is not None)
        meaning = missing[0] if len(missing) == 1 else SPINS
        sheet.refuse(
            next(iter(labels)),
            f"there is no column for {listed(missing)}; add one with 0 for a face that never came "
            "up, or one called 'spins' with their number",
            f"; or name it, as in {column_advice(spare[-1].text, meaning)}" if spare else "",
        )


def _has_shares_of(title: Cell, name: str) -> bool:
    """Tells whether a row's title, such as "clay (%)" or just "%", announces shares of that top."""
    is_marked = SHARE.search(heading(title))
    return bool(is_marked and without_share(title.text) in ("", name))


def _name_column(others: list[Cell], body: Sequence[Row]) -> int | None:
    """Returns the column of the tops' names: one headed so, or else the first that holds words."""
    others = [cell for cell in others if any(cell_at(row, cell.column).text for row in body)]
    headed = [cell for cell in others if NAMES.fullmatch(heading(cell))]
    worded = [
        cell
        for cell in others
        if (first := cell_at(body[0], cell.column).text) and not looks_numeric(first)
    ]
    return next((cell.column for cell in headed + worded), None)
