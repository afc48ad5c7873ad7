"""A row for each face, with counts, shares, running totals and margins beside it."""

from collections import defaultdict
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from oddsaudit.base.fields import quote
from oddsaudit.reading.options.columns import IGNORE, column_advice
from oddsaudit.reading.spins.columns import Column, Role
from oddsaudit.reading.spins.counts import OTHER
from oddsaudit.reading.spins.entry import Entry
from oddsaudit.reading.spins.faces import FACES
from oddsaudit.reading.spins.labels import (
    COUNTS,
    DERIVED,
    SPINS,
    SUM,
    Label,
    heading,
    label_in,
    labels_of,
    without_share,
)
from oddsaudit.reading.spins.margins import without_margins
from oddsaudit.reading.spins.sheet import Sheet, filled
from oddsaudit.reading.words import TOTAL

Rows = dict[int, Label]  # one top's rows of the table, from 0


def read_tallies(sheet: Sheet, roles: dict[Role, list[Column]]) -> list[Entry]:
    faces, shares = roles[Role.FACES][0], roles[Role.SHARES]
    groups = _rows_by_top(sheet, faces, roles[Role.NAMES][:1], roles[Role.NUMBERS] + shares)
    counted = [_of_faces(rows) for name, rows in groups if not TOTAL.fullmatch(name)]
    numbers = _without_running_totals(sheet, roles[Role.NUMBERS], roles[Role.CUMULATIVE], counted)
    numbers = _without_sums(sheet, numbers, counted)
    spins = [c for c in numbers if len(numbers + shares) > 1 and _has_spins(sheet, c, counted)]
    if len(spins) == len(numbers) and _are_even(shares, counted):
        spins = spins[1:]
    values = _counts_among(sheet, [column for column in numbers if column not in spins]) or shares
    titles = _titles(sheet, values)

    tops: dict[tuple[int, int], Entry] = {}
    for place, (title, column) in enumerate(zip(titles, values, strict=True)):
        own_spins, own_shares = _beside(column, values, spins), _beside(column, values, shares)
        entries = []
        for name, rows in groups:
            cells = ((faces.cells[row], label, column.cells[row]) for row, label in rows.items())
            entries.append(entry := Entry.of(sheet, name, cells))
            entry.note_unit(column.head)
            for other in own_spins:
                entry.totals += [(SPINS, c) for c in filled(other.cells[row] for row in rows)]
            for other in own_shares:
                entry.shares += [(label.meaning, other.cells[row]) for row, label in rows.items()]
        for rank, entry in enumerate(without_margins(sheet, entries)):
            tops[rank, place] = replace(entry, name=f"{entry.name} {title}".strip())
    return [tops[key] for key in sorted(tops)]


def _rows_by_top(
    sheet: Sheet, faces: Column, names: list[Column], numbers: list[Column]
) -> list[tuple[str, Rows]]:
    """Returns each top's name with its rows. A total is kept apart by the top that it follows."""
    found: dict[tuple[str, str], list[int]] = defaultdict(list)
    top = ""
    for row, cell in enumerate(faces.cells):
        name = names[0].cells[row] if names else None
        is_total = label_in(cell.text) == Label(SUM)
        if name and found and (TOTAL.fullmatch(heading(name)) or (is_total and not name.text)):
            found[heading(name) or SUM, top].append(row)
        elif DERIVED.fullmatch(heading(cell)):
            sheet.skip_row(cell)
        else:
            top = sheet.name(name) if name else ""
            found[top, ""].append(row)
    return [(name, _labelled(sheet, faces, rows, numbers)) for (name, _), rows in found.items()]


def _labelled(sheet: Sheet, faces: Column, rows: list[int], numbers: list[Column]) -> Rows:
    """Reads each row's label. Under any name, the sum of all the faces is their total."""
    labels = dict(zip(rows, labels_of([faces.cells[row] for row in rows]), strict=True))
    parts = _of_faces({row: label for row, label in labels.items() if label})
    is_complete = len(parts) == len(FACES) or Label(OTHER) in labels.values()
    labelled: Rows = {}
    for row, label in labels.items():
        cell = faces.cells[row]
        if label is None and len(rows) == 1 and not cell.text:  # a margin, by the top's name alone
            label = Label(SUM)
        elif label is None and is_complete and _adds_up(sheet, numbers[:1], row, parts):
            sheet.ledger.remarks.add(cell, f"took {quote(cell.text)} for the total", cell.row_place)
            label = Label(SUM)
        if label is None:
            sheet.refuse_as_no_face(cell)
        elif label in labelled.values():
            drops = (column_advice(c.head.text, IGNORE, c.head.column) for c in numbers)
            remedy = f", or if this is a log of spins, add {' '.join(drops)}"
            sheet.refuse(cell, f"{quote(cell.text)} has a count already; add up the two", remedy)
        else:
            labelled[row] = label
    return labelled


def _adds_up(sheet: Sheet, columns: list[Column], row: int, parts: list[int]) -> bool:
    numbers = [sheet.number(column.cells[each]) for column in columns for each in (row, *parts)]
    total, *others = [number.value for number in numbers if number] or [Fraction(0)]
    return len(others) == len(parts) and total == sum(others)


def _of_faces(rows: Rows) -> list[int]:
    return [row for row, label in rows.items() if label.meaning not in (SUM, SPINS)]


def _without_running_totals(
    sheet: Sheet, numbers: list[Column], cumulative: list[Column], counted: list[list[int]]
) -> list[Column]:
    """Leaves out and checks each column of running totals. Alone, they give the counts."""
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
            sheet.ledger.remarks.add(column.cells[0], "took this column for running totals")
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


def _without_sums(sheet: Sheet, numbers: list[Column], counted: list[list[int]]) -> list[Column]:
    """Leaves out each column that is called a total, or is the sum of several to its left."""
    kept: list[Column] = []
    for column in numbers:
        parts = [other for other in numbers if not TOTAL.fullmatch(other.title)]
        is_called_so = column not in parts and parts and not _has_spins(sheet, column, counted)
        is_sum = len(kept) > 1 and all(
            sheet.is_sum(column.cells[row], [other.cells[row] for other in kept])
            for rows in counted
            for row in rows
        )
        if is_sum and not is_called_so:
            sheet.ledger.remarks.add(column.cells[0], "took this column for a sum of others")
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
    """Whether the shares are equal or absent, so that equal numbers are counts and no total."""
    return not shares or all(
        len(rows) > 1 and len({shares[0].cells[row].text for row in rows}) == 1 for rows in counted
    )


def _counts_among(sheet: Sheet, numbers: list[Column]) -> list[Column]:
    """Returns the one column that is called the count, or else all, as a top each."""
    called_so = [column for column in numbers if COUNTS.fullmatch(column.title)]
    if len(called_so) != 1:
        return numbers
    sheet.skip_columns(column.head for column in numbers if column not in called_so)
    return called_so


def _titles(sheet: Sheet, values: list[Column]) -> list[str]:
    """The names of the tops; "" for a lone column that only says "count" or "share"."""
    sheet.use(column.head for column in values)
    titles = [without_share(column.head.text) for column in values]
    if len(values) == 1:
        says_nothing = any(words.fullmatch(titles[0].casefold()) for words in (COUNTS, TOTAL))
        return [""] if says_nothing else titles
    for index, (title, column) in enumerate(zip(titles, values, strict=True)):
        if title and title in titles[:index]:
            sheet.refuse(column.head, f"{quote(title)} has two columns; give each top its own name")
    return [t or f"column {c.head.column}" for t, c in zip(titles, values, strict=True)]


def _beside(column: Column, values: list[Column], others: list[Column]) -> list[Column]:
    """Returns those of `others` for which this column is the nearest of `values` on the left."""

    def owner(other: Column) -> Column:
        to_the_left = [each for each in values if each.head.column < other.head.column]
        return to_the_left[-1] if to_the_left else values[0]

    return [other for other in others if other not in values and owner(other) is column]
