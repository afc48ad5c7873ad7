"""A row for each face, with counts, shares, running totals and margins beside it."""

from collections import defaultdict
from itertools import pairwise

from oddsaudit.base.fields import quote
from oddsaudit.reading.spins.columns import Column, Role
from oddsaudit.reading.spins.entry import Entry
from oddsaudit.reading.spins.labels import (
    COUNTS,
    DERIVED,
    SPINS,
    SUM,
    TOTALS,
    Label,
    heading,
    label_in,
    labels_of,
    without_share,
)
from oddsaudit.reading.spins.sheet import Sheet, filled

Rows = dict[int, Label]  # one top's rows of the table, from 0


def read_tallies(sheet: Sheet, roles: dict[Role, list[Column]]) -> list[Entry]:
    faces, shares = roles[Role.FACES][0], roles[Role.SHARES]
    groups = _rows_by_top(sheet, faces, roles[Role.NAMES][:1], roles[Role.NUMBERS])
    counted = [_of_faces(rows) for rows in groups.values()]
    numbers = _without_running_totals(sheet, roles[Role.NUMBERS], roles[Role.CUMULATIVE], counted)
    numbers = _without_margins(sheet, numbers, counted)
    spins = [c for c in numbers if len(numbers + shares) > 1 and _has_spins(sheet, c, counted)]
    if len(spins) == len(numbers) and _are_even(shares, counted):
        spins = spins[1:]
    values = _counts_among(sheet, [column for column in numbers if column not in spins]) or shares
    titles = _titles(sheet, values)

    entries = []
    for name, rows in groups.items():
        for title, column in zip(titles, values, strict=True):
            cells = ((faces.cells[row], label, column.cells[row]) for row, label in rows.items())
            entry = Entry.of(f"{name} {title}".strip(), cells)
            entry.note_unit(column.head)
            for other in _beside(column, values, spins):
                entry.totals += [(SPINS, c) for c in filled(other.cells[row] for row in rows)]
            for other in _beside(column, values, shares):
                entry.shares += [(label.meaning, other.cells[row]) for row, label in rows.items()]
            entries.append(entry)
    return entries


def _rows_by_top(
    sheet: Sheet, faces: Column, names: list[Column], numbers: list[Column]
) -> dict[str, Rows]:
    """Without the rows that add up several tops."""
    found: dict[str, list[int]] = defaultdict(list)
    for row, cell in enumerate(faces.cells):
        name = names[0].cells[row] if names else None
        is_total = label_in(cell.text) == Label(SUM)
        if name and found and (TOTALS.fullmatch(heading(name)) or (is_total and not name.text)):
            parts = [part for rows in found.values() for part in rows]
            _check_margin(sheet, faces, row, parts, numbers)
        elif DERIVED.fullmatch(heading(cell)):
            sheet.remark(f"ignored {cell.row_place}, {quote(cell.text)}")
        else:
            found[sheet.name(name) if name else ""].append(row)
    return {name: _labelled(sheet, faces, rows) for name, rows in found.items()}


def _check_margin(
    sheet: Sheet, faces: Column, row: int, parts: list[int], numbers: list[Column]
) -> None:
    """The sum over all tops of one face, or of all faces."""
    labels = {part: label_in(faces.cells[part].text) for part in parts}
    own = label_in(faces.cells[row].text)
    of_faces = _of_faces({part: label for part, label in labels.items() if label})
    summed = [part for part in of_faces if labels[part] == own] or of_faces
    for column in numbers:
        sheet.check_sum(column.cells[row], [column.cells[part] for part in summed])


def _labelled(sheet: Sheet, faces: Column, rows: list[int]) -> Rows:
    labelled: Rows = {}
    for row, label in zip(rows, labels_of([faces.cells[row] for row in rows]), strict=True):
        if label is None:
            sheet.refuse_as_no_face(faces.cells[row])
        elif label in labelled.values():
            sheet.refuse(
                faces.cells[row],
                f"{label.meaning} has a count already; add up the two, or if this is a log of "
                "spins, remove the numbers beside it",
            )
        else:
            labelled[row] = label
    return labelled


def _of_faces(rows: Rows) -> list[int]:
    return [row for row, label in rows.items() if label.meaning not in (SUM, SPINS)]


def _without_running_totals(
    sheet: Sheet, numbers: list[Column], cumulative: list[Column], counted: list[list[int]]
) -> list[Column]:
    """Running totals are checked against the counts to their left, or else give the counts."""
    if not numbers:
        return [_differences(sheet, column, counted) for column in cumulative]
    kept: list[Column] = []
    for column in sorted(numbers + cumulative, key=lambda column: column.head.column):
        counts = kept[-1] if kept else numbers[0]
        sums = [
            (column.cells[row], [counts.cells[earlier] for earlier in rows[: place + 1]])
            for rows in counted
            for place, row in enumerate(rows)
        ]
        rises = len({sheet.whole(cell) for cell, _ in sums}) > 2
        is_running = kept and rises and all(sheet.is_sum(*pair) for pair in sums)
        if is_running and column not in cumulative:
            sheet.remark(f"took column {column.head.column} for running totals")
        if is_running or column in cumulative:
            for cell, parts in sums:
                sheet.check_sum(cell, parts)
        else:
            kept.append(column)
    return kept


def _differences(sheet: Sheet, column: Column, counted: list[list[int]]) -> Column:
    cells = list(column.cells)
    for earlier, row in (pair for rows in counted for pair in pairwise(rows)):
        count = sheet.count(column.cells[row]) - sheet.count(column.cells[earlier])
        if count < 0:
            sheet.refuse(cells[row], "a running total cannot fall; give each face's own count")
        cells[row] = cells[row]._replace(text=str(max(count, 0)), stored="")
    return Column(column.head._replace(text="count"), cells)


def _without_margins(sheet: Sheet, numbers: list[Column], counted: list[list[int]]) -> list[Column]:
    """A column of totals is called so, or is the sum of several columns to its left."""
    kept: list[Column] = []
    for column in numbers:
        parts = [other for other in numbers if not TOTALS.fullmatch(other.title)]
        is_called_so = column not in parts and parts and not _has_spins(sheet, column, counted)
        is_sum = len(kept) > 1 and all(
            sheet.is_sum(column.cells[row], [other.cells[row] for other in kept])
            for rows in counted
            for row in rows
        )
        if is_sum and not is_called_so:
            sheet.remark(f"took column {column.head.column} for the sum of those before it")
        if is_called_so or is_sum:
            for row, cell in enumerate(column.cells):
                sheet.check_sum(cell, [other.cells[row] for other in (kept if is_sum else parts)])
        else:
            kept.append(column)
    return kept


def _has_spins(sheet: Sheet, column: Column, counted: list[list[int]]) -> bool:
    """Whether the column repeats each top's number of spins on all of its rows."""
    is_called_so = column.title == "n" or label_in(column.title) in (Label(SUM), Label(SPINS))
    return is_called_so and all(
        len({sheet.whole(cell) for cell in filled(column.cells[row] for row in rows)}) == 1
        for rows in counted
    )


def _are_even(shares: list[Column], counted: list[list[int]]) -> bool:
    """Equal numbers beside equal shares are counts that happen to be even, and no total."""
    return not shares or all(
        len(rows) > 1 and len({shares[0].cells[row].text for row in rows}) == 1 for rows in counted
    )


def _counts_among(sheet: Sheet, numbers: list[Column]) -> list[Column]:
    """Beside a column that is called the count, one with an unknown heading is no second top."""
    called_so = [column for column in numbers if COUNTS.fullmatch(column.title)]
    if len(called_so) != 1:
        return numbers
    sheet.skip_columns(column.head for column in numbers if column not in called_so)
    return called_so


def _titles(sheet: Sheet, values: list[Column]) -> list[str]:
    """The names of the tops; "" for a lone column that only says "count" or "share"."""
    sheet.account_for(column.head for column in values)
    titles = [without_share(column.head.text) for column in values]
    if len(values) == 1:
        says_nothing = any(words.fullmatch(titles[0].casefold()) for words in (COUNTS, TOTALS))
        return [""] if says_nothing else titles
    for index, (title, column) in enumerate(zip(titles, values, strict=True)):
        if title and title in titles[:index]:
            sheet.refuse(column.head, f"{quote(title)} has two columns; give each top its own name")
    return [t or f"column {c.head.column}" for t, c in zip(titles, values, strict=True)]


def _beside(column: Column, values: list[Column], others: list[Column]) -> list[Column]:
    """Those of `others` that belong to this column: it is the nearest of `values` to their left."""

    def owner(other: Column) -> Column:
        to_the_left = [each for each in values if each.head.column < other.head.column]
        return to_the_left[-1] if to_the_left else values[0]

    return [other for other in others if other not in values and owner(other) is column]
