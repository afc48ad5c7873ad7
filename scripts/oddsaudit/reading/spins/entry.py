"""From the numbers that a table gives for one top to its counts."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Self, TypeVar

from oddsaudit.base.fields import quote
from oddsaudit.base.wording import listed
from oddsaudit.reading.formats.cells import Cell
from oddsaudit.reading.ledger import Excuse
from oddsaudit.reading.options.columns import column_advice
from oddsaudit.reading.spins.counts import OTHER, CountedTop, nearest_counts
from oddsaudit.reading.spins.faces import FACES
from oddsaudit.reading.spins.labels import (
    PERCENT,
    SHARE,
    SPINS,
    SUM,
    Label,
    heading,
    label_in,
)
from oddsaudit.reading.spins.sheet import Sheet, filled
from oddsaudit.stats.precision import DEFAULT_ALPHA

Value = TypeVar("Value")

_ADD_SPINS = "add the number of spins in a row or column called 'spins'"


@dataclass
class Entry:
    """One top's cells. `values` and `shares` are by face or OTHER."""

    name: str
    values: dict[str, Cell] = field(default_factory=dict)  # counts, or else shares
    unit: str = ""  # the header of the values, if it speaks of shares
    totals: list[tuple[str, Cell]] = field(default_factory=list)  # each is a SUM or SPINS
    shares: list[tuple[str, Cell]] = field(default_factory=list)  # given beside the counts

    @classmethod
    def of(cls, sheet: Sheet, name: str, labelled: Iterable[tuple[Cell, Label, Cell]]) -> Self:
        """Makes an entry from each label's own cell, its meaning, and the cell with its number."""
        entry, cells = cls(name), list(labelled)
        has_counts = any(x.meaning in FACES and not x.is_share for _, x, _ in cells)
        for head, (meaning, is_share), cell in cells:
            if is_share and (has_counts or meaning == SUM):
                entry.shares.append((meaning, cell))
            elif meaning in (SUM, SPINS):
                entry.totals += [(meaning, total) for total in filled([cell])]
            else:
                entry.values[meaning] = cell
                entry.note_unit(head)
                entry.totals += [(SPINS, sheet.out_of[cell])] if cell in sheet.out_of else []
        return entry

    @property
    def is_complete(self) -> bool:
        return OTHER in self.values or len(self.values) == len(FACES)

    @property
    def first(self) -> Cell:
        return next(iter(self.values.values()))

    def note_unit(self, head: Cell) -> None:
        if SHARE.search(heading(head)):
            self.unit = head.text


@dataclass(frozen=True)
class _Shares:
    values: dict[str, Fraction]
    rounding: Fraction  # the most by which each may be off
    scale: int  # 100 for percentages, else 1

    @property
    def add_up(self) -> bool:
        return abs(sum(self.values.values(), Fraction(0)) - 1) <= self.rounding * len(self.values)


def add_top(sheet: Sheet, entry: Entry, spins_in_title: Cell | None) -> None:
    """Adds the top to the sheet, or else the reasons why its numbers cannot be read."""
    if entry.values.keys().isdisjoint(FACES):
        cell = [*entry.values.values(), *(c for _, c in entry.totals), *sheet.grid.rows[0]][0]
        sheet.refuse(cell, f"no face of {quote(entry.name)} has a count")
        return
    faceless = _take_faceless(sheet, entry)
    if top := _read_top(sheet, entry, faceless, spins_in_title):
        sheet.tops.append(top)
        _check_shares(sheet, entry, top)


def _take_faceless(sheet: Sheet, entry: Entry) -> int:
    """Takes out the spins that showed no face, which is what OTHER means beside all four."""
    if len(entry.values) <= len(FACES):
        return 0
    cell = entry.values.pop(OTHER)
    sheet.ledger.excuse(cell, Excuse("these spins showed none of the four faces, and are left out"))
    return sheet.whole(cell)


def _read_top(
    sheet: Sheet, entry: Entry, faceless: int, spins_in_title: Cell | None
) -> CountedTop | None:
    problems = sheet.refusals
    shares = _as_shares(sheet, entry)
    must_be_shares = shares is not None and _cannot_be_counts(sheet, entry, shares)
    if shares and not (must_be_shares or (shares.scale == 100 and shares.add_up)):
        shares = None
    total = _total(sheet, entry, shares, must_be_shares)
    if shares or not entry.is_complete:
        total = total or spins_in_title
    spins = sheet.count(total) if total else None
    counts = {} if must_be_shares else {face: sheet.count(c) for face, c in entry.values.items()}
    if sheet.refusals > problems:
        return None
    counted = sum(counts.values())
    if not must_be_shares and spins in (None, counted, counted + faceless):
        return _from_counts(sheet, entry, counts, has_total=total is not None)
    if shares and (must_be_shares or entry.is_complete):
        return _from_shares(sheet, entry, shares, spins)
    return _with_remainder(sheet, entry, counts, total) if total else None


def _as_shares(sheet: Sheet, entry: Entry) -> _Shares | None:
    """Returns the values as shares, if they can be read so."""
    numbers = {face: n for face, cell in entry.values.items() if (n := sheet.number(cell))}
    if len(numbers) < len(entry.values) or len({n.percent for n in numbers.values()}) > 1:
        return None
    total = sum(number.value for number in numbers.values())
    says_percent = PERCENT.search(entry.unit.casefold().replace("_", " ")) and not entry.is_complete
    is_percent = says_percent or total > 2 or any(n.percent for n in numbers.values())
    scale = 100 if is_percent else 1
    # Programs drop the zeros of 20.0, so the finest number tells how all were rounded.
    decimals = [n.decimals for n in numbers.values() if n.decimals is not None]
    rounding = Fraction(10) ** -max(decimals) / 2 if decimals else Fraction(0)
    values = {face: number.value / scale for face, number in numbers.items()}
    return _Shares(values, rounding / scale, scale)


def _cannot_be_counts(sheet: Sheet, entry: Entry, shares: _Shares) -> bool:
    if entry.unit or "%" in entry.first.text:
        return True
    has_decimals = any(sheet.whole(cell, -1) < 0 for cell in entry.values.values())
    return has_decimals and (shares.add_up if entry.is_complete else shares.scale == 1)


def _total(sheet: Sheet, entry: Entry, shares: _Shares | None, must_be_shares: bool) -> Cell | None:
    """The cell with the number of spins. A sum of shares is checked, and is not that number."""
    totals = []
    has_spins = any(meaning == SPINS for meaning, _ in entry.totals)
    for meaning, cell in entry.totals:
        number = sheet.number(cell)
        is_full = bool(shares and number and abs(number.value / shares.scale - 1) <= 0.02)
        if "%" in cell.text or (meaning == SUM and is_full and (must_be_shares or has_spins)):
            sheet.check(cell, Fraction(1), is_share=True)
        else:
            totals.append(cell)
    for cell in totals[1:]:
        if sheet.count(cell) != sheet.count(totals[0]):
            sheet.refuse(
                cell, f"this total differs from {quote(totals[0].text)}", _or_drop(sheet, cell)
            )
    return totals[0] if totals else None


def _from_counts(
    sheet: Sheet, entry: Entry, counts: dict[str, int], has_total: bool
) -> CountedTop | None:
    if OTHER in counts or has_total or entry.is_complete:
        return _top(entry.name, counts)
    from oddsaudit.stats.multinomial import evenness  # slow to import, and seldom needed

    missing = listed(face for face in FACES if face not in counts)
    top = _top(entry.name, counts, f"there is no count for {missing}, taken as 0")
    if sheet.refusals:  # the missing count may be in a row that was refused
        return None
    if top.spins and evenness(top.counts).p <= DEFAULT_ALPHA:
        sheet.refuse(
            entry.first,
            f"there is no count for {missing}, and the verdict depends on it; write 0 for a face "
            f"that never came up, or {_ADD_SPINS}",
        )
        return None
    sheet.ledger.remarks.add(entry.first, top.assumed)
    return top


def _with_remainder(
    sheet: Sheet, entry: Entry, counts: dict[str, int], total: Cell
) -> CountedTop | None:
    counted, spins = sum(counts.values()), sheet.whole(total)
    if counted < spins and not entry.is_complete:
        return _top(entry.name, counts | {OTHER: spins - counted})
    sheet.refuse(total, f"the counts add up to {counted:,}, not {spins:,}", _or_drop(sheet, total))
    return None


def _or_drop(sheet: Sheet, total: Cell) -> str:
    can_go_alone = total not in sheet.out_of.values()
    return "; correct it" + f", or leave it out with {sheet.ignoring(total)}" * can_go_alone


def _from_shares(
    sheet: Sheet, entry: Entry, shares: _Shares, spins: int | None
) -> CountedTop | None:
    if spins is None:
        may_count = entry.unit and all(sheet.whole(c, -1) >= 0 for c in entry.values.values())
        advice = column_advice(entry.unit, (label_in(entry.unit) or Label("count")).meaning)
        remedy = f"; or if they are counts, say {advice}" if may_count else ""
        sheet.refuse(entry.first, f"these are shares, and counts are needed; {_ADD_SPINS}", remedy)
        return None
    sheet.use(entry.values.values())
    values = dict(shares.values)
    ranges = {
        face: (
            max(0, math.ceil((share - shares.rounding) * spins)),
            min(spins, math.floor((share + shares.rounding) * spins)),
        )
        for face, share in values.items()
    }
    if not entry.is_complete:
        lows, highs = zip(*ranges.values(), strict=True)
        values[OTHER] = Fraction(1) - sum(values.values())
        ranges[OTHER] = max(0, spins - sum(highs)), spins - sum(lows)
    lows, highs = zip(*ranges.values(), strict=True)
    if not sum(lows) <= spins <= sum(highs) or any(low > high for low, high in ranges.values()):
        cause = f"no {spins:,} spins give these shares; check them, or give the counts"
        sheet.refuse(entry.first, cause)
        return None
    counts = nearest_counts(list(values.values()), list(ranges.values()), spins)
    unit = "percentages" if shares.scale == 100 else "shares"
    assumed = f"the numbers are {unit} of {spins:,} spins"
    by_face = _by_face(dict(zip(values, counts, strict=True)), 0)
    is_open = sum(lows) < spins < sum(highs)
    if is_open:
        assumed += ", and the test takes the fairest counts that round to them"
    open_ranges = tuple(_by_face(ranges, (0, 0)).values()) if is_open else ()
    return CountedTop(entry.name, tuple(by_face.values()), tuple(by_face), open_ranges, assumed)


def _top(name: str, counts: dict[str, int], assumed: str = "") -> CountedTop:
    by_face = _by_face(counts, 0)
    return CountedTop(name, tuple(by_face.values()), tuple(by_face), assumed=assumed)


def _by_face(values: dict[str, Value], never: Value) -> dict[str, Value]:
    """Puts the values in the faces' order. Beside three faces, OTHER is the fourth."""
    if OTHER in values and len(values) < len(FACES):
        return {face: values[face] for face in (*FACES, OTHER) if face in values}
    return {face: values.get(face, values.get(OTHER, never)) for face in FACES}


def _check_shares(sheet: Sheet, entry: Entry, top: CountedTop) -> None:
    counts = {face: sheet.whole(cell) for face, cell in entry.values.items()}
    for meaning, cell in entry.shares if top.spins else ():
        sheet.check(cell, Fraction(counts.get(meaning, top.spins), top.spins), is_share=True)
