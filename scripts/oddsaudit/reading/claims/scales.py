"""Gives each chance its scale: 54 may be a percentage or a count, by the numbers around it."""

import math
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from oddsaudit.base.fields import quote
from oddsaudit.reading.claims.labels import Cue
from oddsaudit.reading.claims.uncertainty import CellValue
from oddsaudit.reading.formats.cells import Cell
from oddsaudit.reading.ledger import Ledger
from oddsaudit.reading.numbers import DATE_ADVICE, Notation, Number
from oddsaudit.reading.options.columns import column_advice
from oddsaudit.reading.words import PERCENT, words_in

_ONE = 1 + Fraction(1, 10**9)  # a sum of floats can pass 1 by a little
_DATE_SERIALS = range(36_526, 73_051)  # a spreadsheet's days of the years 2000 to 2099
# Whole numbers up to 100 are counts beside few games, and percentages beside many.
_FEW_GAMES, _MANY_GAMES = 200, 1000


class Scale(NamedTuple):
    """Whether a bare number is a percentage or a count of games, and what that choice rests on."""

    percent: bool = False
    counted: bool = False
    assumed: tuple[str, ...] = ()
    doubt: str = ""


PLAIN = Scale()


def find_scales(
    values: Sequence[CellValue], unread: Sequence[int], notation: Notation, ledger: Ledger
) -> list[Scale]:
    """Decides for each value whether it is a plain number, a percentage or a count of games.

    `unread` are the file's unread counts, from which a message takes its example of `--trials`.
    """
    scales = [PLAIN] * len(values)
    columns: defaultdict[object, list[int]] = defaultdict(list)
    for index, value in enumerate(values):
        if _is_bare_chance(value):
            entry = value.entry
            is_by_row = not (entry.column.label.words or entry.label.says(Cue.PRINTED))
            line = 0 if is_by_row and entry.block.texts else entry.column.number
            columns[_scale_group(value), entry.label.cues & {Cue.CHANCE, Cue.COUNT}, line].append(
                index
            )
    # All seats and blocks of one metric share a scale, and in the long form those of one source.
    groups: defaultdict[object, list[int]] = defaultdict(list)
    doubts: dict[int, str] = {}
    for indexes in columns.values():
        counts = _as_counts([values[index] for index in indexes], notation)
        for index in indexes:
            if counts.counted:
                scales[index] = counts
            else:
                groups[_scale_group(values[index])].append(index)
                doubts[index] = counts.doubt
    for indexes in groups.values():
        scale = _as_percent([values[index] for index in sorted(indexes)], unread, ledger)
        for index in indexes:
            scales[index] = scale._replace(doubt=doubts[index]) if doubts[index] else scale
    return scales


def _is_bare_chance(value: CellValue) -> bool:
    """Tells whether a value is a chance whose own text, such as "54", does not show its scale."""
    number, figure = value.number, value.figure
    is_ratio = number.decimals is None or figure.one_in or figure.out_of
    return not (value.quantity.no_chance or number.percent or is_ratio)


def _scale_group(value: CellValue) -> object:
    """Returns a key that is equal for the values of one source and metric, which share a scale."""
    entry, quantity = value.entry, value.quantity
    return entry.source, quantity.case.game, quantity.key.metric, entry.label.says(Cue.PERCENT)


def count_of(value: CellValue, notation: Notation) -> int | None:
    """Returns the value as a count of games, such as 5431 of 10,000, or None if it is none."""
    if not value.quantity.trials.games or value.figure.bound or not value.figure.number:
        return None
    cell = value.entry.cell._replace(text=value.figure.number)
    if value.number.may_be_thousands and value.number.value <= 1:  # 1.000 is a chance
        return None
    is_written_whole = value.number.decimals == 0 or value.number.may_be_thousands
    is_whole = is_written_whole or value.number.value > 100
    return notation.count(cell, 0, value.quantity.trials.games) if is_whole else None


def _as_counts(values: list[CellValue], notation: Notation) -> Scale:
    """Decides whether a column's chances are written as counts of games, as 5431 of 10,000 is.

    Whole numbers up to 100 may also be percentages, and then the scale comes with a doubt.
    """
    label = values[0].entry.label
    are_chances = not label.says(Cue.COUNT) and all(value.number.value <= 1 for value in values)
    if label.says(Cue.CHANCE, Cue.PERCENT) or are_chances:
        return PLAIN
    counts = [count_of(value, notation) for value in values]
    if None in counts:
        return PLAIN
    marks = {value.number.mark for value in values if value.number.may_be_thousands}
    if marks and not label.says(Cue.COUNT) and marks != {notation.thousands_mark}:
        return PLAIN  # 54.286 beside a million games is a percentage
    most = max(value.quantity.trials.games or 0 for value in values)
    counted = Scale(counted=True, assumed=("counts of games, since they are whole numbers",))
    if label.says(Cue.COUNT) or most <= 100 or any(count and count > 100 for count in counts):
        return counted
    advice = f"{_scale_advice(values[0], 'count')} or {_scale_advice(values[0], '%')}"
    doubt = f"it may be a count or a percentage; say which with {advice}"
    if most <= _FEW_GAMES or any(value.figure.again for value in values):
        return counted._replace(doubt=doubt)
    return Scale(doubt=doubt) if most <= _MANY_GAMES else PLAIN


def _as_percent(values: list[CellValue], unread: Sequence[int], ledger: Ledger) -> Scale:
    """Decides whether one metric's bare chances are percentages, by their header and their size.

    Numbers that fit no common scale are entered as problems.
    """
    entry, metric = values[0].entry, values[0].quantity.key.metric
    bare = [(value.entry.cell, value.number) for value in values]
    large = [(cell, number) for cell, number in bare if number.value > _ONE]
    small = [(cell, number) for cell, number in bare if 0 < number.value <= _ONE]
    head = entry.column.head if entry.column.head.text else entry.cell
    _refuse_dates(large, ledger)
    advice = f"{_scale_advice(values[0], 'chance')} or {_scale_advice(values[0], '%')}"
    either = f"it may be a chance or a percentage; say which with {advice}"
    is_told = entry.column.label.stated
    if entry.label.says(Cue.PERCENT):
        if small and not (large or is_told):
            ledger.remarks.add(
                head, f"assumed percentages of {metric} as named, though none passes 1"
            )
            return Scale(True, assumed=("percentages, as the header says",), doubt=either)
        return Scale(percent=True)
    if not large:
        is_open = small and entry.captions.one("percent") and not is_told
        return Scale(doubt=either) if is_open else PLAIN
    is_count = entry.label.says(Cue.COUNT) and all(number.decimals == 0 for _, number in bare)
    if all(number.value > 100 for _, number in large) or (
        is_count and not entry.label.says(Cue.CHANCE)
    ):
        total = math.ceil(sum(number.value for _, number in bare))
        most = max(number.value for _, number in bare)
        games = next((n for n in unread if n >= most), 10 ** len(str(total - 1)))
        cause = (
            f"is no chance or percentage; if it is a count, give the games, as in --trials {games}"
        )
        for cell, _ in large:
            ledger.problems.add(cell, f"{quote(cell.text)} {cause}")
    else:
        _check_one_scale(large, small, _scale_advice(values[0], "%"), ledger)
        ledger.remarks.add(head, f"assumed percentages of {metric}, because its numbers pass 1")
    return Scale(percent=True, assumed=("percentages, since the numbers pass 1",))


def _refuse_dates(numbers: list[tuple[Cell, Number]], ledger: Ledger) -> None:
    """Refuses a number such as 45,689, which is how a spreadsheet stores 1/2 as a date."""
    for cell, number in numbers:
        if number.decimals == 0 and number.value.numerator in _DATE_SERIALS:
            cause = f"{quote(cell.text)} looks like a date's number; {DATE_ADVICE}"
            ledger.problems.add(cell, cause)


def _scale_advice(value: CellValue, scale: str) -> str:
    """Returns the `--column` option that gives the value's column, or its row, this scale."""
    entry = value.entry
    is_by_row = entry.block.texts and not entry.column.label.words
    name = entry.row[entry.block.texts[-1].number - 1].text if is_by_row else entry.column.head.text
    words = [word for word in words_in(name) if word not in PERCENT]
    return column_advice(name, " ".join([*words, scale]), entry.column.number)


def _check_one_scale(
    large: list[tuple[Cell, Number]], small: list[tuple[Cell, Number]], advice: str, ledger: Ledger
) -> None:
    """Refuses the numbers that are off the others' scale, such as 0.543 among 60.0 and 55.8.

    Small percentages are printed like large ones, whereas a chance has more decimals.
    """
    most = max(number.decimals or 0 for _, number in large)
    finer = [(c, n) for c, n in small if (n.decimals or 0) > most and 10 * n.value >= 1]
    if (len(large) == 1 and small) or len(finer) >= len(large):
        strays, others = large, small
    else:
        strays, others = [(c, n) for c, n in finer if (n.decimals or 0) >= most + 2], large
    other, _ = others[0]
    for cell, _ in strays:
        ledger.problems.add(
            cell,
            f"{quote(cell.text)} is not on the scale of {quote(other.text)} ({other.place}); "
            f"correct it, or if all are percentages, use {advice}",
        )
