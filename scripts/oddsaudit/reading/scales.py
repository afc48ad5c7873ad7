"""Gives each number its scale: whether 54.3 is a percentage depends on its column."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from oddsaudit.claims.printed import Printed
from oddsaudit.fields import quote
from oddsaudit.reading.entries import Entry
from oddsaudit.reading.log import Log
from oddsaudit.reading.numbers import DATE_ADVICE, Notation, Number

_DATE_SERIALS = range(36_526, 73_051)  # a spreadsheet's days of the years 2000 to 2099

_Bare = list[tuple[Entry, Number]]


def read_printed(
    entries: Sequence[Entry], notation: Notation, log: Log
) -> Iterator[tuple[Entry, Printed]]:
    numbered = list(_numbers(entries, notation, log))
    columns: defaultdict[object, _Bare] = defaultdict(list)
    for entry, number in numbered:
        if _is_bare(entry, number):
            columns[_column(entry)].append((entry, number))
    in_percent = {column for column, bare in columns.items() if _is_in_percent(bare, log)}
    for entry, number in numbered:
        percent = number.percent or (_is_bare(entry, number) and _column(entry) in in_percent)
        # Under "%", 66 2/3 is a percentage, but 2/3 is the chance itself.
        percent |= entry.in_percent and number.decimals is None and number.value > 1
        value = number.value / 100 if percent else number.value
        yield entry, Printed(entry.cell.text.removeprefix("'"), value, number.decimals, percent)


def _numbers(
    entries: Sequence[Entry], notation: Notation, log: Log
) -> Iterator[tuple[Entry, Number]]:
    for entry in entries:
        cell = entry.cell
        try:
            number = notation.as_written(cell) if entry.is_chance else notation.amount(cell)
        except ValueError as error:
            log.problem(cell, str(error))
            continue
        if entry.is_chance and number.decimals == 0 and int(number.value) in _DATE_SERIALS:
            log.problem(cell, f"{quote(cell.text)} looks like a date's number; {DATE_ADVICE}")
        else:
            yield entry, number


def _is_bare(entry: Entry, number: Number) -> bool:
    return entry.is_chance and not number.percent and number.decimals is not None


def _column(entry: Entry) -> object:
    """All seats and blocks of one metric share a scale; in the long form, those of one source."""
    return entry.source, entry.key.metric, entry.in_percent, entry.case.game


def _is_in_percent(bare: _Bare, log: Log) -> bool:
    head, metric = bare[0][0].head, bare[0][0].key.metric
    large = [(entry, number) for entry, number in bare if number.value > 1]
    small = [(entry, number) for entry, number in bare if 0 < number.value <= 1]
    if bare[0][0].in_percent:
        if small and not large:
            log.remark(head, "assumed", f"percentages of {metric} as named, though none passes 1")
        return True
    if not large:
        return False
    # Small percentages are printed like the large ones, but a chance has two more decimals.
    most = max(number.decimals or 0 for _, number in large)
    finer = [(e, n) for e, n in small if (n.decimals or 0) > most and 10 * n.value >= 1]
    if (len(large) == 1 and small) or len(finer) >= len(large):
        strays, others = large, small
    else:
        strays, others = [(e, n) for e, n in finer if (n.decimals or 0) >= most + 2], large
    for entry, _ in strays:
        log.problem(
            entry.cell,
            f"{quote(entry.cell.text)} is not on the scale of {quote(others[0][0].cell.text)} "
            f"({others[0][0].cell.place}); if it is a percentage, write % after it or in the "
            "header, and otherwise correct it",
        )
    log.remark(head, "assumed", f"percentages of {metric}, because its numbers pass 1")
    return True
