"""Works out one top's counts from the numbers that a table gives for it: counts, shares, totals."""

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
    CountLabel,
    heading,
    label_in,
)
from oddsaudit.reading.spins.sheet import TallySheet, filled
from oddsaudit.stats.precision import DEFAULT_ALPHA

T = TypeVar("T")

_ADD_SPINS = "add the number of spins in a row or column called 'spins'"


@dataclass
class TopCells:
    """Holds the cells that a table gives for one top. Values and shares go by face or OTHER."""

    name: str
    values: dict[str, Cell] = field(default_factory=dict)  # counts, or else shares
    unit: str = ""  # the header of the values, if it speaks of shares
    totals: list[tuple[str, Cell]] = field(default_factory=list)  # each is a SUM or SPINS
    shares: list[tuple[str, Cell]] = field(default_factory=list)  # given beside the counts

    @classmethod
    def of(
        cls, sheet: TallySheet, name: str, labelled: Iterable[tuple[Cell, CountLabel, Cell]]
    ) -> Self:
        """Sorts one top's cells into values, totals and shares, by their labels.

        Each item of `labelled` is a label's own cell, the label's meaning, and the cell with its
        number.
        """
        given, cells = cls(name), list(labelled)
        has_counts = any(x.meaning in FACES and not x.is_share for _, x, _ in cells)
        for head, (meaning, is_share), cell in cells:
            if is_share and (has_counts or meaning == SUM):
                given.shares.append((meaning, cell))
            elif meaning in (SUM, SPINS):
                given.totals += [(meaning, total) for total in filled([cell])]
            else:
                given.values[meaning] = cell
                given.note_unit(head)
                given.totals += [(SPINS, sheet.out_of[cell])] if cell in sheet.out_of else []
        return given

    @property
    def is_complete(self) -> bool:
        """Tells whether the values cover every spin: all four faces, or some and the rest."""
        return OTHER in self.values or len(self.values) == len(FACES)

    @property
    def first(self) -> Cell:
        """Gives the first cell of the values, to which messages about this top point."""
        return next(iter(self.values.values()))

    def note_unit(self, head: Cell) -> None:
        """Notes that the values are shares if their header says so, as "gimel (%)" does."""
        if SHARE.search(heading(head)):
            self.unit = head.text


@dataclass(frozen=True)
class _Shares:
    """Holds one top's values, read as shares of its spins from 0 to 1."""

    values: dict[str, Fraction]
    rounding: Fraction  # the most by which each may be off
    scale: int  # 100 for percentages, else 1

    @property
    def add_up(self) -> bool:
        """Tells whether the shares add up to 1, within their rounding."""
        return abs(sum(self.values.values(), Fraction(0)) - 1) <= self.rounding * len(self.values)


def add_top(sheet: TallySheet, given: TopCells, spins_in_title: Cell | None) -> None:
    """Adds one top's counts to the sheet, or else the reasons why its numbers cannot be read."""
    if given.values.keys().isdisjoint(FACES):
        cell = [*given.values.values(), *(c for _, c in given.totals), *sheet.grid.rows[0]][0]
        sheet.refuse(cell, f"no face of {quote(given.name)} has a count")
        return
    faceless = _take_faceless(sheet, given)
    if top := _read_top(sheet, given, faceless, spins_in_title):
        sheet.tops.append(top)
        _check_shares(sheet, given, top)


def _take_faceless(sheet: TallySheet, given: TopCells) -> int:
    """Removes a count of "other" that stands beside all four faces, and returns it, or else 0.

    Those spins showed no face, and are listed as not checked.
    """
    if len(given.values) <= len(FACES):
        return 0
    cell = given.values.pop(OTHER)
    sheet.ledger.excuse(cell, Excuse("these spins showed none of the four faces, and are left out"))
    return sheet.whole(cell)


def _read_top(
    sheet: TallySheet, given: TopCells, faceless: int, spins_in_title: Cell | None
) -> CountedTop | None:
    """Decides whether a top's values are counts or shares, and returns the top with its counts.

    Returns None after noting a problem. A total may include the `faceless` spins.
    """
    problems = sheet.refusals
    shares = _as_shares(sheet, given)
    must_be_shares = shares is not None and _cannot_be_counts(sheet, given, shares)
    if shares and not (must_be_shares or (shares.scale == 100 and shares.add_up)):
        shares = None
    total = _cell_of_spins(sheet, given, shares, must_be_shares)
    if shares or not given.is_complete:
        total = total or spins_in_title
    spins = sheet.count(total) if total else None
    counts = {} if must_be_shares else {face: sheet.count(c) for face, c in given.values.items()}
    if sheet.refusals > problems:
        return None
    counted = sum(counts.values())
    if not must_be_shares and spins in (None, counted, counted + faceless):
        return _from_counts(sheet, given, counts, has_total=total is not None)
    if shares and (must_be_shares or given.is_complete):
        return _from_shares(sheet, given, shares, spins)
    return _with_remainder(sheet, given, counts, total) if total else None


def _as_shares(sheet: TallySheet, given: TopCells) -> _Shares | None:
    """Reads a top's values as percentages or proportions, or returns None if they cannot be."""
    numbers = {face: n for face, cell in given.values.items() if (n := sheet.number(cell))}
    if len(numbers) < len(given.values) or len({n.percent for n in numbers.values()}) > 1:
        return None
    total = sum(number.value for number in numbers.values())
    says_percent = PERCENT.search(given.unit.casefold().replace("_", " ")) and not given.is_complete
    is_percent = says_percent or total > 2 or any(n.percent for n in numbers.values())
    scale = 100 if is_percent else 1
    # Programs drop the zeros of 20.0, so the finest number tells how all were rounded.
    decimals = [n.decimals for n in numbers.values() if n.decimals is not None]
    rounding = Fraction(10) ** -max(decimals) / 2 if decimals else Fraction(0)
    values = {face: number.value / scale for face, number in numbers.items()}
    return _Shares(values, rounding / scale, scale)


def _cannot_be_counts(sheet: TallySheet, given: TopCells, shares: _Shares) -> bool:
    """Tells whether a top's values must be shares: by their header, a % or their decimals."""
    if given.unit or "%" in given.first.text:
        return True
    has_decimals = any(sheet.whole(cell, -1) < 0 for cell in given.values.values())
    return has_decimals and (shares.add_up if given.is_complete else shares.scale == 1)


def _cell_of_spins(
    sheet: TallySheet, given: TopCells, shares: _Shares | None, must_be_shares: bool
) -> Cell | None:
    """Returns the cell that gives a top's number of spins, if any, and refuses totals that differ.

    A total of shares, such as 100%, is checked and is not that number.
    """
    totals = []
    has_spins = any(meaning == SPINS for meaning, _ in given.totals)
    for meaning, cell in given.totals:
        number = sheet.number(cell)
        is_full = bool(shares and number and abs(number.value / shares.scale - 1) <= 0.02)
        if "%" in cell.text or (meaning == SUM and is_full and (must_be_shares or has_spins)):
            sheet.check(cell, Fraction(1), is_share=True)
        else:
            totals.append(cell)
    for cell in totals[1:]:
        if sheet.count(cell) != sheet.count(totals[0]):
            sheet.refuse(
                cell,
                f"this total differs from {quote(totals[0].text)}",
                _remedy_for_total(sheet, cell),
            )
    return totals[0] if totals else None


def _from_counts(
    sheet: TallySheet, given: TopCells, counts: dict[str, int], has_total: bool
) -> CountedTop | None:
    """Makes a top from its counts, with 0 for a face that has none.

    If neither a total nor a count of the rest confirms such a 0, it gets a remark, or is refused if
    the top would then be unfair.
    """
    if OTHER in counts or has_total or given.is_complete:
        return _top(given.name, counts)
    from oddsaudit.stats.multinomial import evenness  # slow to import, and seldom needed

    missing = listed(face for face in FACES if face not in counts)
    top = _top(given.name, counts, f"there is no count for {missing}, taken as 0")
    if sheet.refusals:  # the missing count may be in a row that was refused
        return None
    if top.spins and evenness(top.counts).p <= DEFAULT_ALPHA:
        sheet.refuse(
            given.first,
            f"there is no count for {missing}, and the verdict depends on it; write 0 for a face "
            f"that never came up, or {_ADD_SPINS}",
        )
        return None
    sheet.ledger.remarks.add(given.first, top.assumed)
    return top


def _with_remainder(
    sheet: TallySheet, given: TopCells, counts: dict[str, int], total: Cell
) -> CountedTop | None:
    """Makes a top whose counts fall short of its total, with the rest for the uncounted faces.

    Notes a problem and returns None if the counts exceed the total, or no face is left.
    """
    counted, spins = sum(counts.values()), sheet.whole(total)
    if counted < spins and not given.is_complete:
        return _top(given.name, counts | {OTHER: spins - counted})
    sheet.refuse(
        total, f"the counts add up to {counted:,}, not {spins:,}", _remedy_for_total(sheet, total)
    )
    return None


def _remedy_for_total(sheet: TallySheet, total: Cell) -> str:
    """Returns the advice for a wrong total: correct it, or leave it out with --column."""
    can_go_alone = total not in sheet.out_of.values()
    return "; correct it" + f", or leave it out with {sheet.ignoring(total)}" * can_go_alone


def _from_shares(
    sheet: TallySheet, given: TopCells, shares: _Shares, spins: int | None
) -> CountedTop | None:
    """Works out how often each face of a dreidel came, from rounded shares and the number of spins.

    Each count comes with the range that the rounding allows. Notes a problem and returns None if
    the spins are unknown, or no counts give these shares.
    """
    if spins is None:
        may_count = given.unit and all(sheet.whole(c, -1) >= 0 for c in given.values.values())
        advice = column_advice(given.unit, (label_in(given.unit) or CountLabel("count")).meaning)
        remedy = f"; or if they are counts, say {advice}" if may_count else ""
        sheet.refuse(given.first, f"these are shares, and counts are needed; {_ADD_SPINS}", remedy)
        return None
    sheet.use(given.values.values())
    values = dict(shares.values)
    ranges = {
        face: (
            max(0, math.ceil((share - shares.rounding) * spins)),
            min(spins, math.floor((share + shares.rounding) * spins)),
        )
        for face, share in values.items()
    }
    if not given.is_complete:
        lows, highs = zip(*ranges.values(), strict=True)
        values[OTHER] = Fraction(1) - sum(values.values())
        ranges[OTHER] = max(0, spins - sum(highs)), spins - sum(lows)
    lows, highs = zip(*ranges.values(), strict=True)
    if not sum(lows) <= spins <= sum(highs) or any(low > high for low, high in ranges.values()):
        cause = f"no {spins:,} spins give these shares; check them, or give the counts"
        sheet.refuse(given.first, cause)
        return None
    counts = nearest_counts(list(values.values()), list(ranges.values()), spins)
    unit = "percentages" if shares.scale == 100 else "shares"
    assumed = f"the numbers are {unit} of {spins:,} spins"
    by_face = _by_face(dict(zip(values, counts, strict=True)), 0)
    is_open = sum(lows) < spins < sum(highs)
    if is_open:
        assumed += ", and the test takes the fairest counts that round to them"
    open_ranges = tuple(_by_face(ranges, (0, 0)).values()) if is_open else ()
    return CountedTop(given.name, tuple(by_face.values()), tuple(by_face), open_ranges, assumed)


def _top(name: str, counts: dict[str, int], assumed: str = "") -> CountedTop:
    """Makes a top from counts by face."""
    by_face = _by_face(counts, 0)
    return CountedTop(name, tuple(by_face.values()), tuple(by_face), assumed=assumed)


def _by_face(values: dict[str, T], never: T) -> dict[str, T]:
    """Puts values in the faces' order, with `never` for a face that has none.

    Beside three faces, OTHER is the fourth. Beside fewer, it stays, and no face is added.
    """
    if OTHER in values and len(values) < len(FACES):
        return {face: values[face] for face in (*FACES, OTHER) if face in values}
    return {face: values.get(face, values.get(OTHER, never)) for face in FACES}


def _check_shares(sheet: TallySheet, given: TopCells, top: CountedTop) -> None:
    """Compares each share that the table gives beside a top's counts with those counts."""
    counts = {face: sheet.whole(cell) for face, cell in given.values.items()}
    for meaning, cell in given.shares if top.spins else ():
        sheet.check(cell, Fraction(counts.get(meaning, top.spins), top.spins), is_share=True)
