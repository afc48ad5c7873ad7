"""Finds the rows that add up other tops, whatever they are called."""

from collections import Counter
from collections.abc import Sequence

from oddsaudit.reading.formats.cells import Cell
from oddsaudit.reading.spins.entry import Entry
from oddsaudit.reading.spins.labels import SPINS
from oddsaudit.reading.spins.sheet import Sheet
from oddsaudit.reading.words import TOTAL


def without_margins(sheet: Sheet, entries: Sequence[Entry]) -> list[Entry]:
    """Leaves out and checks each entry that is called a total, or is the sum of several others.

    Those others are all the tops above it or, if it comes first, all those below.
    """
    tops = [entry for entry in entries if entry.values and not TOTAL.fullmatch(entry.name)]
    kept: list[Entry] = []
    above: Counter[str] = Counter()
    for entry in entries if tops else ():
        parts = kept or [top for top in tops if top is not entry and entry is entries[0]]
        sums = above if kept else sum((_counts(sheet, top) for top in parts), Counter[str]())
        cells = [*entry.values.items(), *((SPINS, cell) for _, cell in entry.totals)]
        is_sum = len(parts) > 1 and (len(cells) > 1 or not entry.values) and bool(cells)
        is_sum = is_sum and all(sheet.whole(cell, -1) == sums[key] for key, cell in cells)
        if is_sum or TOTAL.fullmatch(entry.name):
            for key, cell in cells:
                sheet.check_sum(cell, [part for top in parts for part in _cells(top, key)])
            if not TOTAL.fullmatch(entry.name):
                first = cells[0][1]
                sheet.ledger.remarks.add(first, "taken for the sum of other rows", first.row_place)
        else:
            kept.append(entry)
            above += _counts(sheet, entry)
    return kept if tops else list(entries)


def _cells(entry: Entry, key: str) -> list[Cell]:
    """Returns the cells that add up to a face's count, or to the top's SPINS."""
    if key != SPINS:
        return [entry.values[key]] if key in entry.values else []
    return [cell for _, cell in entry.totals[:1]] or list(entry.values.values())


def _counts(sheet: Sheet, entry: Entry) -> Counter[str]:
    return Counter(
        {key: sum(map(sheet.whole, _cells(entry, key))) for key in (*entry.values, SPINS)}
    )
