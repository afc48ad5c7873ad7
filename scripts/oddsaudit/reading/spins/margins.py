"""Finds the rows that add up other tops, whatever they are called."""

from collections import Counter
from collections.abc import Sequence

from oddsaudit.reading.formats.cells import Cell
from oddsaudit.reading.spins.labels import SPINS
from oddsaudit.reading.spins.sheet import TallySheet
from oddsaudit.reading.spins.top_cells import TopCells
from oddsaudit.reading.words import TOTAL


def without_margins(sheet: TallySheet, candidates: Sequence[TopCells]) -> list[TopCells]:
    """Returns the tops without those that only add up others, and checks those sums.

    A sum is called a total, or equals the sum of all the tops above it or, if it comes first, of
    all those below.
    """
    tops = [given for given in candidates if given.values and not TOTAL.fullmatch(given.name)]
    kept: list[TopCells] = []
    above: Counter[str] = Counter()
    for given in candidates if tops else ():
        parts = kept or [top for top in tops if top is not given and given is candidates[0]]
        sums = above if kept else sum((_counts(sheet, top) for top in parts), Counter[str]())
        cells = [*given.values.items(), *((SPINS, cell) for _, cell in given.totals)]
        is_sum = len(parts) > 1 and (len(cells) > 1 or not given.values) and bool(cells)
        is_sum = is_sum and all(sheet.whole(cell, -1) == sums[key] for key, cell in cells)
        if is_sum or TOTAL.fullmatch(given.name):
            for key, cell in cells:
                sheet.check_sum(cell, [part for top in parts for part in _cells(top, key)])
            if not TOTAL.fullmatch(given.name):
                first = cells[0][1]
                sheet.ledger.remarks.add(first, "taken for the sum of other rows", first.row_place)
        else:
            kept.append(given)
            above += _counts(sheet, given)
    return kept if tops else list(candidates)


def _cells(given: TopCells, key: str) -> list[Cell]:
    """Returns the cells that add up to a face's count, or to the top's SPINS."""
    if key != SPINS:
        return [given.values[key]] if key in given.values else []
    return [cell for _, cell in given.totals[:1]] or list(given.values.values())


def _counts(sheet: TallySheet, given: TopCells) -> Counter[str]:
    """Returns a top's count of each face, and its number of spins under the key SPINS."""
    return Counter(
        {key: sum(map(sheet.whole, _cells(given, key))) for key in (*given.values, SPINS)}
    )
