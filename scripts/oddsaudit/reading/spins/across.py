"""Counts with the faces across the page: a column for each face, and a row for each top."""

from collections.abc import Sequence

from oddsaudit.base.fields import quote
from oddsaudit.base.wording import listed
from oddsaudit.reading.formats.cells import Cell, Row, cell_at, looks_numeric
from oddsaudit.reading.spins.counts import OTHER
from oddsaudit.reading.spins.entry import Entry
from oddsaudit.reading.spins.faces import FACES
from oddsaudit.reading.spins.labels import (
    COUNTS,
    DERIVED,
    IDENTIFIERS,
    NAMES,
    SHARE,
    TOTALS,
    Label,
    heading,
    label_in,
    labels_of,
    names_a_face,
    without_share,
)
from oddsaudit.reading.spins.sheet import Sheet, filled


def is_header_of_faces(row: Row, below: Row) -> bool:
    labels = [cell for cell in row if label_in(cell.text)]
    has_numbers = any(looks_numeric(cell_at(below, cell.column).text) for cell in labels)
    return len(labels) > 1 and any(map(names_a_face, labels)) and has_numbers


def read_across(sheet: Sheet, header: Row, body: Sequence[Row]) -> list[Entry]:
    labels = {head: label for head, label in zip(header, labels_of(header), strict=True) if label}
    _check_columns(sheet, labels)
    others = [cell for cell in header if cell not in labels]
    names = _name_column(others, body)
    sheet.skip_columns(filled(cell for cell in others if cell.column != names))
    for head in others:
        if IDENTIFIERS.fullmatch(heading(head)) or (head.column, head.text) == (1, ""):
            sheet.account_for(cell_at(row, head.column) for row in body)

    for row in body:
        sheet.check_width(row, header)
    entries = _entries(sheet, labels, names, body)
    for entry in entries if len(entries) == 1 else ():
        if not names or COUNTS.fullmatch(entry.name.casefold()) or not without_share(entry.name):
            entry.name = ""
    return entries


def _entries(
    sheet: Sheet, labels: dict[Cell, Label], names: int | None, body: Sequence[Row]
) -> list[Entry]:
    """One for each row that is a top, and not totals, shares or expected counts."""
    entries: dict[str, Entry] = {}
    rows: list[Row] = []  # of the entries
    above: Entry | None = None  # that of the row just above
    for row in body:
        title = cell_at(row, names) if names else row[0]._replace(text="")
        cells = [(head, label, cell_at(row, head.column)) for head, label in labels.items()]
        entry = None
        if len(body) > 1 and _is_margin(sheet, title, row, rows, labels):
            for head, _, cell in cells:
                sheet.check_sum(cell, [cell_at(other, head.column) for other in rows])
        elif above and _has_shares_of(title, above.name):
            above.shares += [(label.meaning, cell) for _, label, cell in cells]
        elif DERIVED.fullmatch(heading(title)) or (entries and _has_shares_of(title, "")):
            sheet.remark(f"ignored {title.row_place}, {quote(title.text)}")
        else:
            entry = Entry.of(sheet.name(title) if names else f"top {len(rows) + 1}", cells)
            entry.note_unit(title)
            if entries.setdefault(entry.name, entry) is not entry and entry.name:
                sheet.refuse(title, f"{quote(entry.name)} has two rows; add up their counts")
            rows.append(row)
        above = entry
    return list(entries.values())


def _check_columns(sheet: Sheet, labels: dict[Cell, Label]) -> None:
    seen: set[Label] = set()
    for head, label in labels.items():
        if label in seen and label.meaning in (*FACES, OTHER):
            sheet.refuse(head, f"{label.meaning} has two columns; add up their counts")
        seen.add(label)
    meanings = {label.meaning for label in seen}
    if meanings < set(FACES):
        sheet.refuse(
            next(iter(labels)),
            f"there is no column for {listed(face for face in FACES if face not in meanings)}; "
            "add one with 0 for a face that never came up, or one called 'spins' with their number",
        )


def _is_margin(
    sheet: Sheet, title: Cell, row: Row, above: list[Row], labels: dict[Cell, Label]
) -> bool:
    """A row of totals: called so, or the sum of several rows above in every column."""
    if TOTALS.fullmatch(heading(title)):
        return True
    is_sum = len(above) > 1 and all(
        sheet.is_sum(cell_at(row, head.column), [cell_at(other, head.column) for other in above])
        for head in labels
    )
    if is_sum:
        sheet.remark(f"took {row[0].row_place} for the sum of the rows above")
    return is_sum


def _has_shares_of(title: Cell, name: str) -> bool:
    """Whether the row repeats the counts of the top above as shares."""
    is_marked = SHARE.search(heading(title))
    return bool(is_marked and without_share(title.text) in ("", name))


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
