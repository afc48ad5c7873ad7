"""Gives each number its scale: whether 54.3 is a percentage depends on its column."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction

from oddsaudit.base.fields import quote
from oddsaudit.model.claim import Claim
from oddsaudit.model.printed import Printed
from oddsaudit.reading.claims.entries import Entry
from oddsaudit.reading.claims.quantities import Quantity
from oddsaudit.reading.formats.cells import Cell
from oddsaudit.reading.log import Log
from oddsaudit.reading.numbers import DATE_ADVICE, Notation, Number

_DATE_SERIALS = range(36_526, 73_051)  # a spreadsheet's days of the years 2000 to 2099


def make_claims(entries: Iterable[Entry], notation: Notation, log: Log) -> Iterator[Claim]:
    numbered = list(_numbers(entries, notation, log))
    bare: defaultdict[object, list[tuple[Cell, Number]]] = defaultdict(list)
    quantities: dict[object, Quantity] = {}
    for entry, quantity, number in numbered:
        if column := _bare_column(entry, quantity, number):
            bare[column].append((entry.cell, number))
            quantities.setdefault(column, quantity)
    scaled = {column for column in bare if _is_in_percent(quantities[column], bare[column], log)}
    for entry, quantity, number in numbered:
        percent = (
            number.percent
            or _bare_column(entry, quantity, number) in scaled
            # Under "%", 66 2/3 is a percentage, but 2/3 is the chance itself.
            or (quantity.in_percent and number.value > 1)
        )
        value = number.value
        if percent:
            value = Fraction(value.numerator, 100 * value.denominator)
        cell, _, source, trials, note = entry
        printed = Printed(cell.text.removeprefix("'"), value, number.decimals, percent)
        case, key, level = quantity[:3]
        yield Claim(source, case, key, level, printed, trials, note, cell.place)


def _numbers(
    entries: Iterable[Entry], notation: Notation, log: Log
) -> Iterator[tuple[Entry, Quantity, Number]]:
    for entry in entries:
        cell, quantity = entry.cell, entry.quantity
        try:
            number = notation.as_written(cell)
            if quantity is None:
                continue
            if quantity.no_chance:
                if number.percent:
                    raise ValueError(quantity.no_chance)
                number = notation.amount(cell)
            elif number.decimals == 0 and number.value.numerator in _DATE_SERIALS:
                raise ValueError(f"{quote(cell.text)} looks like a date's number; {DATE_ADVICE}")
        except ValueError as error:
            log.problem(cell, str(error))
        else:
            yield entry, quantity, number


def _bare_column(entry: Entry, quantity: Quantity, number: Number) -> object:
    """For a chance without a percent sign: the numbers whose scale it shares. Otherwise None.

    Those are all seats and blocks of one metric, and in the long form those of one source.
    """
    if quantity.no_chance or number.percent or number.decimals is None:
        return None
    return entry.source, quantity.case.game, quantity.key.metric, quantity.in_percent


def _is_in_percent(first: Quantity, bare: list[tuple[Cell, Number]], log: Log) -> bool:
    large = [(cell, number) for cell, number in bare if number.value > 1]
    small = [(cell, number) for cell, number in bare if 0 < number.value <= 1]
    what = f"percentages of {first.key.metric}"
    if first.in_percent:
        if small and not large:
            log.remark(first.head, "assumed", f"{what} as named, though none passes 1")
        return True
    if large and all(number.value > 100 for _, number in large):
        cause = "is no chance or percentage; divide a count by the number of games"
        for cell, _ in large:
            log.problem(cell, f"{quote(cell.text)} {cause}")
    elif large:
        _check_one_scale(large, small, log)
        log.remark(first.head, "assumed", f"{what}, because its numbers pass 1")
    return bool(large)


def _check_one_scale(
    large: list[tuple[Cell, Number]], small: list[tuple[Cell, Number]], log: Log
) -> None:
    """Small percentages are printed like large ones, whereas a chance has more decimals."""
    most = max(number.decimals or 0 for _, number in large)
    finer = [(c, n) for c, n in small if (n.decimals or 0) > most and 10 * n.value >= 1]
    if (len(large) == 1 and small) or len(finer) >= len(large):
        strays, others = large, small
    else:
        strays, others = [(c, n) for c, n in finer if (n.decimals or 0) >= most + 2], large
    other, _ = others[0]
    for cell, _ in strays:
        log.problem(
            cell,
            f"{quote(cell.text)} is not on the scale of {quote(other.text)} ({other.place}); "
            "if it is a percentage, write % after it or in the header, and otherwise correct it",
        )
