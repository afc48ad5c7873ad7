"""Parses one column's cells into numbers. Only its distinct cells are parsed."""

import re
from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from oddsaudit.base.fields import quote
from oddsaudit.model.game import Key, Kind, Metric
from oddsaudit.reading.formats.cells import Cell, is_blank, trim
from oddsaudit.reading.logs.objects import MISSING
from oddsaudit.reading.numbers import Notation, is_number
from oddsaudit.reading.options.seats import SeatNames, seats_advice

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]

# Numbers stay as written until the whole log is read. A seat k that a cell names is NAMED + k.
NOBODY, NAMED, LAST_SEAT = -1.0, 2e15, 1e16
DIGITS = 6  # that are kept of an amount, which bounds the number of distinct ones

_LARGEST = 1e15
_MOST_NAMES_ADVISED = 30
_NOBODY = {"none", "null", "nil", "nan", "<na>", "nobody", "no one", "no winner", "draw", "tie"}
_NAMED_SEATS = {"dealer": LAST_SEAT} | dict.fromkeys(
    ("non-dealer", "non dealer", "non_dealer", "nondealer", "first", "first player"), NAMED + 1
)
_LABEL = re.compile(
    r"(?:seat|player|position|p|s)[ _#-]*(\d{1,9})|(?:(?:seat|player)[ _-]*)?([a-h])"
)
_TRUTH = dict.fromkeys(("true", "t", "yes", "y", "1", "1.0"), 1.0) | dict.fromkeys(
    ("false", "f", "no", "n", "0", "0.0"), 0.0
)


class OutcomeForm(Enum):
    """What one game's cell in a column is: a seat, a yes or no, a count or an amount."""

    SEAT = auto()  # which seat won, lost, ...
    FLAG = auto()
    COUNT = auto()
    AMOUNT = auto()

    @classmethod
    def of(cls, metric: Metric, key: Key) -> "OutcomeForm":
        """Returns the form of the column for this metric, or for one seat of it."""
        if metric.kind is Kind.PROPORTION:
            return cls.SEAT if metric.per_seat and key.seat is None else cls.FLAG
        return cls.AMOUNT if metric.kind is Kind.MEAN else cls.COUNT


class Values(NamedTuple):
    """One column of a batch, in which the games had the values `distinct[codes]`.

    Codes are numbered in the order in which they first come.
    """

    distinct: Floats
    codes: Codes
    is_labelled: bool = False  # seats written as P1 or seat1

    @classmethod
    def of(cls, numbers: ArrayLike) -> "Values":
        codes, distinct = pd.factorize(np.asarray(numbers, float))
        return cls(distinct, codes)


class BadValueError(ValueError):
    """Raised for a cell that cannot be read, with its row in the batch."""

    def __init__(self, row: int, cause: str) -> None:
        super().__init__(cause)
        self.row = row


def read_values(
    column: "pd.Series[Any]", form: OutcomeForm, separator: str, seats: SeatNames
) -> Values:
    """Parses a column's cells as seats, flags, counts or amounts.

    Raises BadValueError at the first cell that is not of this form.
    """
    codes, cells = pd.factorize(column, use_na_sentinel=False)
    may_be_named = form is OutcomeForm.SEAT and bool(seats)
    if cells.dtype.kind in "iuf" and not may_be_named:
        numbers = cells.to_numpy(float, na_value=np.nan)
        if _are_fine(numbers, form):
            return Values(numbers, codes)
    texts = [text_of(cell) for cell in cells]
    notation = Notation((Cell(text, 0, 0) for text in texts), separator)
    parse, distinct = _PARSERS[form], np.empty(len(texts))
    if may_be_named and any(map(seats.seat, texts)):
        parse = partial(_named_seat, seats)
    for code, text in enumerate(texts):
        try:
            if text == MISSING:
                raise ValueError("this record lacks it")
            distinct[code] = parse(text, notation)
        except ValueError as error:
            is_name = parse is _seat and text != MISSING
            advice = _name_the_seats(texts, codes) if is_name else ""
            raise BadValueError(int(np.argmax(codes == code)), f"{error}{advice}") from None
    return Values(distinct, codes, any(_LABEL.fullmatch(text.casefold()) for text in texts))


def _name_the_seats(texts: list[str], codes: Codes) -> str:
    """Returns advice on --seats for a column of names, with those names as its example."""
    commonest = (texts[code] for code in np.argsort(-np.bincount(codes), kind="stable"))
    names = {text.casefold(): text for text in commonest if not _is_nobody(text)}
    if len(names) > _MOST_NAMES_ADVISED or any("," in n or not n.isprintable() for n in names):
        return "; write seats as 0, 1, 2, or name them with --seats"
    return f"; name the seats with {seats_advice(names.values())}, but in their order of play"


def text_of(cell: object) -> str:
    """Returns a cell as trimmed text, which is empty for None and NaN."""
    if cell is None or cell is pd.NA or (isinstance(cell, Real) and cell != cell):
        return ""
    return trim(str(cell))


def rounded(numbers: Floats, digits: int) -> Floats:
    """Rounds to so many significant digits."""
    magnitudes = np.floor(np.log10(np.maximum(np.abs(numbers), 1e-30)))
    scales = 10.0 ** (digits - 1 - magnitudes)
    return np.asarray(np.round(numbers * scales) / scales + 0.0)


def _are_fine(numbers: Floats, form: OutcomeForm) -> bool:
    """Tells whether cells that pandas read as numbers suit this form, and so need no parsing."""
    if form is OutcomeForm.FLAG:
        return bool(np.isin(numbers, (0, 1)).all())
    is_whole = form is OutcomeForm.AMOUNT or (numbers == np.floor(numbers)).all()
    return bool(is_whole and (np.abs(numbers) <= _LARGEST).all())


def _is_nobody(text: str) -> bool:
    """Tells whether a cell says that no seat won, as "tie", "none", -1 and an empty cell do."""
    return is_blank(text) or text.casefold() in _NOBODY or text == "-1"


def _named_seat(seats: SeatNames, text: str, _: Notation) -> float:
    """Parses a name from --seats into its seat's code, and raises ValueError for any other."""
    if not ((seat := seats.seat(text)) or _is_nobody(text)):
        raise ValueError(f"{quote(text)} is not among the names in --seats")
    return NAMED + seat if seat else NOBODY


def _seat(text: str, notation: Notation) -> float:
    """Parses a seat such as 2, "P2", "B" or "dealer", and raises ValueError for anything else."""
    word = text.casefold()
    if _is_nobody(word):
        return NOBODY
    if word in _NAMED_SEATS:
        return _NAMED_SEATS[word]
    if label := _LABEL.fullmatch(word):
        return int(label[1]) if label[1] else ord(label[2]) - ord("a") + 1
    if (number := _whole(text, notation)) is None:
        raise ValueError(f"{quote(text)} is no seat")
    return number


def _flag(text: str, _: Notation) -> float:
    """Parses "yes", "true" or 1 as 1, and their opposites as 0; raises ValueError otherwise."""
    if text.casefold() not in _TRUTH:
        raise ValueError(
            f"{quote(text)} is neither 0 nor 1, true nor false. A running total must start again "
            "in each game; counts and shares are for `oddsaudit audit`"
        )
    return _TRUTH[text.casefold()]


def _count(text: str, notation: Notation) -> float:
    """Parses a whole number, and raises ValueError for anything else."""
    if (number := _whole(text, notation)) is None:
        raise ValueError(
            f"{quote(text)} is not a whole number, as that of one game would be; "
            "means are for `oddsaudit audit`"
        )
    return number


def _amount(text: str, notation: Notation) -> float:
    """Parses an amount of money such as "$1.50", and raises ValueError for anything else."""
    number = notation.amount(Cell(text, 0, 0)) if is_number(text) else None
    if number is None or number.percent or abs(number.value) > _LARGEST:
        raise ValueError(f"{quote(text)} is not an amount of money")
    return float(number.value)


def _whole(text: str, notation: Notation) -> int | None:
    """Returns the whole number that a text is, such as "1,200"; None if it is none."""
    # A mean such as 12.345 must not pass for 12,345.
    is_decimal = re.fullmatch(r"\d+\.\d*[1-9]\d*", text)
    return None if is_decimal else notation.count(Cell(text, 0, 0), -(10**15), 10**15)


_PARSERS: dict[OutcomeForm, Callable[[str, Notation], float]] = {
    OutcomeForm.SEAT: _seat,
    OutcomeForm.FLAG: _flag,
    OutcomeForm.COUNT: _count,
    OutcomeForm.AMOUNT: _amount,
}
