"""Reads an author's own errors: which number each belongs to, and how large it is."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from statistics import NormalDist
from typing import NamedTuple

from oddsaudit.base.wording import level
from oddsaudit.model.claim import Origin, StatedError
from oddsaudit.model.printed import Printed
from oddsaudit.reading.claims.body import TableEntry
from oddsaudit.reading.claims.labels import Cue
from oddsaudit.reading.claims.quantities import Quantity
from oddsaudit.reading.claims.vocabulary import vocabulary
from oddsaudit.reading.figures import Figure, split_figure
from oddsaudit.reading.numbers import Notation, Number

_USUAL_CONFIDENCE = Fraction(95, 100)


class CellValue(NamedTuple):
    """A number with what it claims to be.

    Its scale is still open, since its neighbours decide that.
    """

    entry: TableEntry
    quantity: Quantity
    figure: Figure
    number: Number  # of an interval alone, its low end
    errors: tuple[TableEntry, ...] = ()  # cells beside it that give its uncertainty


class NoUncertaintyError(Exception):
    """Reports that what stands beside a number cannot be its uncertainty. The message says why."""


def holds_error(entry: TableEntry) -> bool:
    """Tells whether a cell holds only the error of another number, as under "SE" or in "± 0.01".

    A cell such as "0.54 ± 0.01" holds a number of its own, whatever its header says.
    """
    text = entry.cell.text
    if not entry.label.is_error and text[0] not in "(±":
        return False
    figure = split_figure(text)
    if entry.label.is_error:
        return not (figure and figure.has_uncertainty)
    # Elsewhere than in a row of its own, a number in brackets may be a negative one.
    has_keys = any(entry.row[column.number - 1].text for column in entry.block.keys)
    return bool(figure and not figure.number and figure.error and (text[0] == "±" or not has_keys))


def attach_errors(values: list[CellValue], errors: Sequence[TableEntry]) -> Iterator[TableEntry]:
    """Adds each error to the nearest of the `values` before it that it fits, in place.

    Yields the errors that fit no value.
    """
    lines: defaultdict[object, list[int]] = defaultdict(list)
    for index, value in enumerate(values):
        lines[id(value.entry.row), id(value.entry.block)].append(index)
        lines[id(value.entry.column)].append(index)
    for error in errors:
        in_row = error.column.label.is_error or not lines[id(error.column)]
        line = lines[(id(error.row), id(error.block)) if in_row else id(error.column)]
        fitting = [index for index in line if _fits(values[index], error)]
        if not fitting or not split_figure(error.cell.text):
            for index in fitting:  # their noise is not known
                quantity = values[index].quantity._replace(origin=Origin.SIMULATED)
                values[index] = values[index]._replace(quantity=quantity)
            yield error
            continue
        before = [index for index in fitting if _position(values[index].entry) < _position(error)]
        index = before[-1] if before else fitting[0]
        values[index] = values[index]._replace(errors=(*values[index].errors, error))
        for other in fitting if in_row else ():
            # The error may be meant for the row's other numbers too; at least they are estimates.
            quantity, own = values[other].quantity, values[index].quantity
            if (quantity.key, quantity.summary) != (own.key, own.summary):
                values[other] = values[other]._replace(
                    quantity=quantity._replace(origin=Origin.SIMULATED)
                )


def _position(entry: TableEntry) -> tuple[int, int]:
    """Returns an entry's line and column, by which entries are put in reading order."""
    return entry.cell.line, entry.cell.column


def _fits(value: CellValue, error: TableEntry) -> bool:
    """Tells whether an error can belong to a value, since its header names nothing that differs."""
    said, own = error.label, value.entry.label
    is_spread = value.quantity.summary.name == "sd" and said.summary != "sd"
    return (
        (value.quantity.origin is not Origin.EXACT or own.stated)
        and not is_spread
        and said.words <= own.words | _metric_words(value)
        and said.settings <= own.settings
        and said.seat in (None, own.seat)
        and said.summary in (None, own.summary or "mean", own.summary)
    )


def _metric_words(value: CellValue) -> frozenset[str]:
    """Returns the stems of all the names of a value's metric."""
    words = vocabulary(value.quantity.case.game)
    return words.stems_of_metric(value.quantity.key.metric)


class ErrorReader:
    """Turns the errors and intervals that are printed with one value into a standard error."""

    def __init__(
        self, value: CellValue, printed: Printed, scale: Fraction, notation: Notation
    ) -> None:
        """Takes in `scale` what the value was multiplied by, as a percentage or a count."""
        self._value = value
        self._printed = printed
        self._scale = scale
        self._notation = notation

    def stated(self) -> StatedError | None:
        """Returns the value's standard error, from a printed error or else from an interval.

        None if neither is given. Raises ValueError for a bad number, and NoUncertaintyError for an
        interval that leaves out its own estimate.
        """
        value, figure = self._value, self._value.figure
        parts = [(e, f) for e in value.errors if (f := split_figure(e.cell.text))]
        if figure.has_uncertainty:
            parts.insert(0, (value.entry, figure._replace(number="")))
        ends = {
            e.label.error.end: (e, f.number) for e, f in parts if e.label.error.end and f.number
        }
        singles = [(e, f) for e, f in parts if not f.low and not e.label.error.end]
        if singles:
            return self._from_half_width(
                *min(singles, key=lambda part: part[0].label.error.kind != "se")
            )
        if interval := next(((e, f) for e, f in parts if f.low), None):
            entry, whole = interval
            ends = {"low": (entry, whole.low), "high": (entry, whole.high)}
        if not ends:
            return None
        sides = [self._read(entry, text, is_end=True) for entry, text in ends.values()]
        reach = max(abs(end - self._printed.value) + unit / 2 for end, unit in sides)
        (low, below), (high, above) = min(sides), max(sides)
        printed = self._printed
        if sides[1:] and (printed.high < low - below / 2 or high + above / 2 < printed.low):
            raise NoUncertaintyError("this interval leaves out its own estimate; correct one")
        return self._from_interval(reach, next(iter(ends.values()))[0], "the interval")

    def _from_half_width(self, entry: TableEntry, figure: Figure) -> StatedError:
        """Reads an error such as "± 0.01" as one standard error, unless it is called a margin."""
        text = figure.error or figure.number
        if figure.error_is == "digits":
            se = (int(text) + Fraction(1, 2)) * self._printed.unit
            return StatedError(se, f"({text}) taken as one standard error in the last digits")
        size, unit = self._read(entry, text, is_end=False)
        size = abs(size) + unit / 2
        kinds = {entry.label.error.kind, figure.error_is}
        if not kinds & {"se", "interval"} and not entry.label.error.confidence:
            kinds = set(entry.captions.all("error"))
        if "se" in kinds:
            return StatedError(size)
        if "interval" in kinds or entry.label.error.confidence:
            return self._from_interval(size, entry, f"± {text}")
        what = f"({text})" if figure.error_is == "brackets" else "±"
        return StatedError(size, f"{what} taken as one standard error")

    def _from_interval(self, reach: Fraction, entry: TableEntry, what: str) -> StatedError:
        """Turns half the width of a confidence interval, 95% by default, into a standard error."""
        stated = entry.label.error.confidence or entry.captions.one("confidence")
        confidence = float(stated or _USUAL_CONFIDENCE)
        se = reach / Fraction(NormalDist().inv_cdf((1 + confidence) / 2))
        return StatedError(se, f"{what} taken as a {level(confidence)} confidence interval")

    def _read(self, entry: TableEntry, text: str, is_end: bool) -> tuple[Fraction, Fraction]:
        """Returns an error or an interval's end, and its precision, on the value's scale."""
        cell = entry.cell._replace(text=text)
        is_amount = self._value.quantity.no_chance
        number = self._notation.amount(cell) if is_amount else self._notation.as_written(cell)
        scale = self._scale_of(number, entry, is_end)
        return number.value * scale, number.unit * scale

    def _scale_of(self, number: Number, entry: TableEntry, is_end: bool) -> Fraction:
        """Returns the factor that brings an error or an interval's end to its value's scale."""
        if number.percent and self._value.quantity.no_chance:  # a relative error
            return abs(self._printed.value) / 100
        if number.percent or (entry.label.says(Cue.PERCENT) and not self._value.quantity.no_chance):
            return Fraction(1, 100)
        if entry is self._value.entry or self._scale == 1:
            return self._scale
        # Beside 54.7%, a cell may hold percentage points (0.5) or a plain chance (0.005).
        if is_end:
            value = self._printed.value
            return min(Fraction(1), self._scale, key=lambda s: abs(number.value * s - value))
        is_finer = (number.decimals or 0) >= (self._printed.decimals or 0) + 2
        is_plain = (is_finer or entry.label.stated) and number.value < Fraction(1, 5)
        return Fraction(1) if is_plain else self._scale
