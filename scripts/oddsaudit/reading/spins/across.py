"""Counts with the faces across the page: a column for each face, and a row for each top."""

from collections.abc import Sequence

from oddsaudit.base.fields import quote
from oddsaudit.base.wording import listed
from oddsaudit.reading.formats.cells import Cell, Row, cell_at, looks_numeric
from oddsaudit.reading.options.columns import column_advice
from oddsaudit.reading.spins.counts import OTHER
from oddsaudit.reading.spins.entry import Entry
from oddsaudit.reading.spins.faces import FACES, nearest_face
from oddsaudit.reading.spins.labels import (
    COUNTS,
    DERIVED,
    IDENTIFIERS,
    NAMES,
    SHARE,
    SPINS,
    Label,
    heading,
    label_in,
    labels_of,
    names_a_face,
    without_share,
)
from oddsaudit.reading.spins.margins import without_margins
from oddsaudit.reading.spins.sheet import Sheet, filled


def is_header_of_faces(row: Row, below: Row) -> bool:
    labels = [cell for cell in row if label_in(cell.text)]
    has_numbers = any(looks_numeric(cell_at(below, cell.column).text) for cell in labels)
    has_names = any(NAMES.fullmatch(heading(cell)) for cell in row)
    return len(labels) + has_names > 1 and any(map(names_a_face, labels)) and has_numbers


def read_across(sheet: Sheet, header: Row, body: Sequence[Row]) -> list[Entry]:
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
    entries = _entries(sheet, labels, names, body)
    for entry in entries if len(entries) == 1 else ():
        if not names or COUNTS.fullmatch(entry.name.casefold()) or not without_share(entry.name):
            entry.name = ""
    return entries


def _entries(
    sheet: Sheet, labels: dict[Cell, Label], names: int | None, body: Sequence[Row]
) -> list[Entry]:
    """Returns an entry for each row that is a top, and not totals, shares or expected counts."""
    entries: list[Entry] = []
    above: Entry | None = None  # that of the row just above
    for row in body:
        title = cell_at(row, names) if names else row[0]._replace(text="")
        cells = [(head, label, cell_at(row, head.column)) for head, label in labels.items()]
        entry = None
        if above and _has_shares_of(title, above.name):
            above.shares += [(label.meaning, cell) for _, label, cell in cells]
        elif DERIVED.fullmatch(heading(title)) or (entries and _has_shares_of(title, "")):
            sheet.skip_row(title)
        else:
            name = sheet.name(title) if title.text else "" if names else f"top {len(entries) + 1}"
            entries.append(entry := Entry.of(sheet, name, cells))
            entry.note_unit(title)
        above = entry
    tops: dict[str, Entry] = {}
    for entry in without_margins(sheet, entries):
        if not entry.name:
            sheet.refuse(entry.first, "the top's name is missing")
        elif tops.setdefault(entry.name, entry) is not entry:
            sheet.refuse(entry.first, f"{quote(entry.name)} has two rows; add up their counts")
    return list(tops.values())


def _check_columns(sheet: Sheet, labels: dict[Cell, Label], others: list[Cell]) -> None:
    seen: set[Label] = set()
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
    """Whether the row repeats the counts of the top above as shares."""
    is_marked = SHARE.search(heading(title))
    return bool(is_marked and without_share(title.text) in ("", name))


def _name_column(others: list[Cell], body: Sequence[Row]) -> int | None:
    """Returns the column that is headed as names, or else the first that holds words."""
    others = [cell for cell in others if any(cell_at(row, cell.column).text for row in body)]
    headed = [cell for cell in others if NAMES.fullmatch(heading(cell))]
    worded = [
        cell
        for cell in others
        if (first := cell_at(body[0], cell.column).text) and not looks_numeric(first)
    ]
    return next((cell.column for cell in headed + worded), None)
