"""Reads a table with a row for each face, and counts, shares or totals in the columns beside it.

In this module `counted` lists, for each top, the indexes of the rows that hold its faces.
"""

from collections import defaultdict
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from oddsaudit.base.fields import quote
from oddsaudit.reading.options.columns import IGNORE, column_advice
from oddsaudit.reading.spins.columns import Role, Roles, TallyColumn
from oddsaudit.reading.spins.counts import OTHER
from oddsaudit.reading.spins.faces import FACES
from oddsaudit.reading.spins.labels import (
    COUNTS,
    DERIVED,
    SPINS,
    SUM,
    CountLabel,
    heading,
    label_in,
    labels_of,
    without_share,
)
from oddsaudit.reading.spins.margins import without_margins
from oddsaudit.reading.spins.sheet import TallySheet, filled
from oddsaudit.reading.spins.top_cells import TopCells
from oddsaudit.reading.words import TOTAL

LabelledRows = dict[int, CountLabel]  # one top's rows of the table, from 0


def read_tallies(sheet: TallySheet, roles: Roles) -> list[TopCells]:
    """Returns the cells of each top, from the columns of a table with a row for each face.

    Tops are told apart by a column of names, by a column of counts each, or by both.
    """
    faces, shares = roles[Role.FACES][0], roles[Role.SHARES]
    groups = _rows_by_top(sheet, faces, roles[Role.NAMES][:1], roles[Role.NUMBERS] + shares)
    counted = [_rows_of_faces(rows) for name, rows in groups if not TOTAL.fullmatch(name)]
    numbers = _without_running_totals(sheet, roles[Role.NUMBERS], roles[Role.CUMULATIVE], counted)
    numbers = _without_sums(sheet, numbers, counted)
    spins = [c for c in numbers if len(numbers + shares) > 1 and _has_spins(sheet, c, counted)]
    if len(spins) == len(numbers) and _are_even(shares, counted):
        spins = spins[1:]
    values = _counts_among(sheet, [column for column in numbers if column not in spins]) or shares
    titles = _titles(sheet, values)

    tops: dict[tuple[int, int], TopCells] = {}
    for place, (title, column) in enumerate(zip(titles, values, strict=True)):
        own_spins, own_shares = (
            _belonging_to(column, values, spins),
            _belonging_to(column, values, shares),
        )
        candidates = []
        for name, rows in groups:
            cells = ((faces.cells[row], label, column.cells[row]) for row, label in rows.items())
            candidates.append(given := TopCells.of(sheet, name, cells))
            given.note_unit(column.head)
            for other in own_spins:
                given.totals += [(SPINS, c) for c in filled(other.cells[row] for row in rows)]
            for other in own_shares:
                given.shares += [(label.meaning, other.cells[row]) for row, label in rows.items()]
        for rank, given in enumerate(without_margins(sheet, candidates)):
            tops[rank, place] = replace(given, name=f"{given.name} {title}".strip())
    return [tops[key] for key in sorted(tops)]


def _rows_by_top(
    sheet: TallySheet, faces: TallyColumn, names: list[TallyColumn], numbers: list[TallyColumn]
) -> list[tuple[str, LabelledRows]]:
    """Groups the rows by the top that they name, and reads each row's label.

    A row of totals makes a group of its own, one after each top that it follows.
    """
    found: dict[tuple[str, str], list[int]] = defaultdict(list)
    top = ""
    for row, cell in enumerate(faces.cells):
        name = names[0].cells[row] if names else None
        is_total = label_in(cell.text) == CountLabel(SUM)
        if name and found and (TOTAL.fullmatch(heading(name)) or (is_total and not name.text)):
            found[heading(name) or SUM, top].append(row)
        elif DERIVED.fullmatch(heading(cell)):
            sheet.skip_row(cell)
        else:
            top = sheet.name(name) if name else ""
            found[top, ""].append(row)
    return [
        (name, _labels_of_rows(sheet, faces, rows, numbers)) for (name, _), rows in found.items()
    ]


def _labels_of_rows(
    sheet: TallySheet, faces: TallyColumn, rows: list[int], numbers: list[TallyColumn]
) -> LabelledRows:
    """Reads the labels of one top's rows, and refuses one that is unknown or repeated.

    A row with the sum of all the faces is their total, under any name.
    """
    labels = dict(zip(rows, labels_of([faces.cells[row] for row in rows]), strict=True))
    parts = _rows_of_faces({row: label for row, label in labels.items() if label})
    is_complete = len(parts) == len(FACES) or CountLabel(OTHER) in labels.values()
    labelled: LabelledRows = {}
    for row, label in labels.items():
        cell = faces.cells[row]
        if label is None and len(rows) == 1 and not cell.text:  # a margin, by the top's name alone
            label = CountLabel(SUM)
        elif label is None and is_complete and _adds_up(sheet, numbers[:1], row, parts):
            sheet.ledger.remarks.add(cell, f"took {quote(cell.text)} for the total", cell.row_place)
            label = CountLabel(SUM)
        if label is None:
            sheet.refuse_as_no_face(cell)
        elif label in labelled.values():
            drops = (column_advice(c.head.text, IGNORE, c.head.column) for c in numbers)
            remedy = f", or if this is a log of spins, add {' '.join(drops)}"
            sheet.refuse(cell, f"{quote(cell.text)} has a count already; add up the two", remedy)
        else:
            labelled[row] = label
    return labelled


def _adds_up(sheet: TallySheet, columns: list[TallyColumn], row: int, parts: list[int]) -> bool:
    """Tells whether the number in `row` is the sum of those in the rows `parts`, in one column.

    `columns` holds that column; without one, the answer is no.
    """
    numbers = [sheet.number(column.cells[each]) for column in columns for each in (row, *parts)]
    total, *others = [number.value for number in numbers if number] or [Fraction(0)]
    return len(others) == len(parts) and total == sum(others)


def _rows_of_faces(rows: LabelledRows) -> list[int]:
    """Returns the indexes of the rows that count a face or the other faces, and are no totals."""
    return [row for row, label in rows.items() if label.meaning not in (SUM, SPINS)]


def _without_running_totals(
    sheet: TallySheet,
    numbers: list[TallyColumn],
    cumulative: list[TallyColumn],
    counted: list[list[int]],
) -> list[TallyColumn]:
    """Returns the columns of numbers that are no running totals, and checks those that are.

    If running totals are all that there is, their differences are the counts.
    """
    if not numbers:
        return [_differences(sheet, column, counted) for column in cumulative]
    kept: list[TallyColumn] = []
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


def _differences(sheet: TallySheet, column: TallyColumn, counted: list[list[int]]) -> TallyColumn:
    """Turns a column of running totals into one of counts, and refuses a total that falls."""
    cells = list(column.cells)
    for earlier, row in (pair for rows in counted for pair in pairwise(rows)):
        count = sheet.count(column.cells[row]) - sheet.count(column.cells[earlier])
        if count < 0:
            sheet.refuse(cells[row], "a running total cannot fall; give each face's own count")
        cells[row] = cells[row]._replace(text=str(max(count, 0)), stored="")
    return TallyColumn(column.head._replace(text="count"), cells)


def _without_sums(
    sheet: TallySheet, numbers: list[TallyColumn], counted: list[list[int]]
) -> list[TallyColumn]:
    """Returns the columns of numbers that are no sums of other columns, and checks those that are.

    A sum is called a total, or equals the sum of several columns to its left.
    """
    kept: list[TallyColumn] = []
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


def _has_spins(sheet: TallySheet, column: TallyColumn, counted: list[list[int]]) -> bool:
    """Tells whether a column such as "n" or "total" repeats a top's spins on each of its rows."""
    is_called_so = column.title == "n" or label_in(column.title) in (
        CountLabel(SUM),
        CountLabel(SPINS),
    )
    return is_called_so and all(
        len({sheet.whole(cell) for cell in filled(column.cells[row] for row in rows)}) == 1
        for rows in counted
    )


def _are_even(shares: list[TallyColumn], counted: list[list[int]]) -> bool:
    """Tells whether each top has one share for all its faces, or the table gives no shares.

    Only then can a column of equal numbers be counts, and not the number of spins.
    """
    return not shares or all(
        len(rows) > 1 and len({shares[0].cells[row].text for row in rows}) == 1 for rows in counted
    )


def _counts_among(sheet: TallySheet, numbers: list[TallyColumn]) -> list[TallyColumn]:
    """Returns the one column that is headed as counts and skips the rest, or else returns all."""
    called_so = [column for column in numbers if COUNTS.fullmatch(column.title)]
    if len(called_so) != 1:
        return numbers
    sheet.skip_columns(column.head for column in numbers if column not in called_so)
    return called_so


def _titles(sheet: TallySheet, values: list[TallyColumn]) -> list[str]:
    """Returns the name of each column's top, from its header, and refuses a name given twice.

    A lone column that is headed just "count" or "share" gives "".
    """
    sheet.use(column.head for column in values)
    titles = [without_share(column.head.text) for column in values]
    if len(values) == 1:
        says_nothing = any(words.fullmatch(titles[0].casefold()) for words in (COUNTS, TOTAL))
        return [""] if says_nothing else titles
    for index, (title, column) in enumerate(zip(titles, values, strict=True)):
        if title and title in titles[:index]:
            sheet.refuse(column.head, f"{quote(title)} has two columns; give each top its own name")
    return [t or f"column {c.head.column}" for t, c in zip(titles, values, strict=True)]


def _belonging_to(
    column: TallyColumn, values: list[TallyColumn], others: list[TallyColumn]
) -> list[TallyColumn]:
    """Returns the columns of `others`, such as shares, that belong to this column of counts.

    Each belongs to the nearest of `values` on its left, or else to the first.
    """

    def owner(other: TallyColumn) -> TallyColumn:
        to_the_left = [each for each in values if each.head.column < other.head.column]
        return to_the_left[-1] if to_the_left else values[0]

    return [other for other in others if other not in values and owner(other) is column]
