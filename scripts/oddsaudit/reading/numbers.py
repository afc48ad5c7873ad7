"""Reads a cell's text as a number, with its sign, decimal comma, thousands marks or percent."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from oddsaudit.base.fields import quote
from oddsaudit.reading.formats.cells import INVISIBLE, Cell

DATE_ADVICE = "if a spreadsheet made it from a fraction, format the column as text and retype it"

SUPERSCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"

LARGEST = 10**30
# A raised number is a footnote's, unless it stands after 10 or begins a fraction.
_FOOTNOTE = re.compile(
    rf"(?<=\S) ?(?:[†‡§¶ᵃ-ᵛᶜᶠʰʲˡⁱⁿʳˢʷˣʸᶻ˒]|\*+(?! ?\d)|\[\^?(?:\d{{1,3}}|[a-z])\]|⁽[^⁾]{{1,9}}⁾"
    rf"|(?<![{SUPERSCRIPT_DIGITS}⁻])(?:(?<!10)|(?<=[\d.,]10))[{SUPERSCRIPT_DIGITS}]++(?![⁄/]))"
)
_CURRENCY = r"(?:[A-Z]{0,2}[$¢-¥֏؋৳฿₠-⃀]|USD|EUR|GBP|ILS|NIS|CHF|JPY|CAD|AUD|kr\.?|zł|Kč|Ft)"
_VULGAR = "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅐⅛⅜⅝⅞⅑⅒"
# Not Unicode's own folding, which would read the footnote in 54.3² as one more digit.
_PLAIN = (
    {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # full-width forms
    | {ord(dash): "-" for dash in "−–‒‐‑"}
    | {ord(slash): "/" for slash in "⁄∕"}
    | {ord(sign): f" {unicodedata.normalize('NFKC', sign)}".replace("⁄", "/") for sign in _VULGAR}
    | dict.fromkeys(map(ord, INVISIBLE))
)
_USUAL = re.compile(r"(\d{1,40})(?:([.,])(\d{1,40}))?(%)?", re.ASCII)  # a shortcut, for speed
_POWER_OF_TEN = re.compile(r"(?:^| ?[×x·*] ?)10(?:\^([-+]?\d+)|(⁻?[⁰¹²³⁴-⁹]+))")
_FRAME = re.compile(
    rf"'?(?:[~≈]|about|ca?\.)? ?(?:{_CURRENCY} ?)?([-+]?) ?(?:{_CURRENCY} ?)?"
    rf"(.+?) ?(?:(%|per ?cent)|{_CURRENCY})?"
)
_FRACTION = re.compile(r"(?:(\d{1,9}) )?(0|[1-9]\d{0,3999}) ?/ ?([1-9]\d{0,3999})", re.ASCII)
_DECIMAL = re.compile(
    r"""(?P<whole> \d{0,40} | [1-9]\d{0,2} (?P<group>[ ,.'’_]) \d{3} (?:(?P=group)\d{3}){0,9} )
        (?: (?!(?P=group)) (?P<mark>[.,]) (?P<decimals>\d{1,350}) )?
        (?: e (?P<power> -[0-3]\d\d | [-+]?\d\d?) )?""",
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
# A bar over each digit that recurs, or a dot over the first and the last of them.
RECURRING = re.compile(
    r"(\d{0,40})([.,])(\d{0,40}?)((?:\d[\u0304\u0305]){1,99}|\d\u0307(?:(?:\d\u0307?){0,99}\d\u0307)?)"
)
_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_MONTH = "(jan|feb|m[aä]r|mrz|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])(?!k)[a-z]*"
_DATE = re.compile(
    rf"\d+([-/.])\d\d?\1\d+([ T].*)?|0\d/\d+|\d+/0\d|\d\d?[-. /]+{_MONTH}[\d\W]*"
    rf"|{_MONTH}[-. /]+\d[\d\W]*",
    re.IGNORECASE,
)


class Number(NamedTuple):
    """A number as it is written, before its column is known to be in percent."""

    value: Fraction  # 54.3 for 54.3%
    decimals: int | None  # None for a fraction or a recurring decimal
    percent: bool
    mark: str = ""  # its decimal mark, if it has one
    may_be_thousands: bool = False  # 1,143 or 1.143, here read with decimals

    @property
    def unit(self) -> Fraction:
        """One step of the last digit, such as 0.01 for 1.25; 0 for a fraction."""
        return Fraction(0) if self.decimals is None else Fraction(10) ** -self.decimals

    @property
    def share(self) -> Fraction:
        """The value without its percent sign, such as 0.543 for 54.3%."""
        return self.value / 100 if self.percent else self.value

    def covers(self, share: Fraction) -> bool:
        """Tells whether `share` rounds to this number, as 0.5428 does to 54.3%."""
        return 2 * abs(share * (100 if self.percent else 1) - self.value) <= self.unit


def without_footnotes(text: str) -> str:
    """Removes the marks of footnotes, as in "54.3%*", "0.54[a]" or "16.2²"."""
    is_plain = text.isascii() and "*" not in text and "[" not in text
    return text if is_plain else _FOOTNOTE.sub("", text)


def is_date(text: str) -> bool:
    """Tells whether the text looks like a date, such as "2024-03-01" or "19-Mar"."""
    return _DATE.fullmatch(text) is not None


def is_number(text: str) -> bool:
    """Tells whether `parse` can read the text."""
    try:
        return bool(_USUAL.fullmatch(text) or _parse_unusual(text))
    except ValueError:
        return False


def parse(text: str) -> Number:
    """Reads a number such as "54.3%", "1,5" or "19/35". Raises ValueError with the cause."""
    if usual := _USUAL.fullmatch(text):
        whole, mark, written, percent = usual.groups("")
        either = not percent and _EITHER.fullmatch(text) is not None
        value = Fraction(int(whole + written), 10 ** len(written))
        return Number(value, len(written), bool(percent), mark, either)
    return _parse_unusual(text)


def _parse_unusual(text: str) -> Number:
    """Reads a number that is more than plain digits, such as "−$2.50", "2×10⁻³" or "66⅔%".

    Raises ValueError with the cause.
    """
    plain = " ".join(without_footnotes(text).translate(_PLAIN).split())
    if frame := _FRAME.fullmatch(_POWER_OF_TEN.sub(_as_exponent, plain)):
        sign, digits, percent = -1 if frame[1] == "-" else 1, frame[2], bool(frame[3])
        if (decimal := _DECIMAL.fullmatch(digits)) and (decimal["whole"] or decimal["mark"]):
            written = decimal["decimals"] or ""
            decimals = len(written) - int(decimal["power"] or 0)
            steps = sign * int(re.sub(r"\D", "", decimal["whole"]) + written)
            value = Fraction(steps * 10 ** max(-decimals, 0), 10 ** max(decimals, 0))
            either = not percent and _EITHER.fullmatch(digits) is not None
            return Number(value, decimals, percent, decimal["mark"] or "", either)
        if fraction := _FRACTION.fullmatch(digits):
            value = int(fraction[1] or 0) + Fraction(int(fraction[2]), int(fraction[3]))
            return Number(sign * value, None, percent)
        if recurring := RECURRING.fullmatch(digits):
            whole, mark, once, period = recurring.groups()
            period = re.sub(r"\D", "", period)
            tail = Fraction(int(period), 10 ** len(period) - 1)
            value = (int(f"0{whole}{once}") + tail) / 10 ** len(once)
            return Number(sign * value, None, percent, mark)
    if is_date(plain):
        raise ValueError(f"{quote(text)} looks like a date; {DATE_ADVICE}")
    raise ValueError(f"{quote(text)} is not a number such as 54.3%, 0.543 or 19/35")


def _as_exponent(power: re.Match[str]) -> str:
    """Rewrites a matched power of ten in the notation with e: "×10⁻³" becomes "e-3"."""
    exponent = unicodedata.normalize("NFKC", power[1] or power[2]).replace("−", "-")
    return f"{'' if power.start() else 1}e{exponent}"


class Notation:
    """Reads a file's numbers. Those that leave no doubt settle what 1,143 and 1.143 mean."""

    def __init__(self, cells: Iterable[Cell], separator: str) -> None:
        self._known: dict[str, Number] = {}
        self._cells = cells  # looked at only if a number leaves doubt
        self._semicolons = separator == ";"

    @cached_property
    def _numbers(self) -> list[tuple[Cell, Number]]:
        """Returns each of the file's cells that holds a number, with that number."""
        numbers = []
        for cell in self._cells:
            with suppress(ValueError):
                numbers.append((cell, self.as_written(cell)))
        return numbers

    @cached_property
    def _marks(self) -> set[str]:
        """The decimal marks of those numbers in the file that cannot be in the thousands."""
        plain = (n for cell, n in self._numbers if not (n.may_be_thousands or cell.stored))
        return {number.mark for number in plain if number.mark}

    @cached_property
    def _three_decimals(self) -> set[int]:
        """The columns with numbers such as 0.857, where 1,143 could be a slip for 1.143."""
        return {cell.column for cell, n in self._numbers if n.mark == "." and n.decimals == 3}

    @property
    def thousands_mark(self) -> str:
        """A comma if the file may group thousands with one; empty if it has decimal commas.

        A file of whole numbers that is separated by semicolons is taken to have decimal commas.
        """
        return "" if "," in self._marks or (self._semicolons and not self._marks) else ","

    def as_written(self, cell: Cell) -> Number:
        """Reads a cell's number, and takes 1,143 for a decimal, as is right for a chance.

        Raises ValueError if the cell holds no usable number.
        """
        if cell.fault:
            raise ValueError(cell.fault)
        if cell.text not in self._known:
            number = parse(cell.text)
            if abs(number.value.numerator) > LARGEST * number.value.denominator:
                raise ValueError(f"{quote(cell.text)} is over the limit of {LARGEST:.0e}")
            self._known[cell.text] = number
        return self._known[cell.text]

    def amount(self, cell: Cell) -> Number:
        """Reads a mean or a parameter, where the file's other numbers decide if 1,143 is 1143.

        Raises ValueError if they do not decide it, or the cell holds no usable number.
        """
        number = self.as_written(cell)
        if cell.stored or not number.may_be_thousands:
            return number
        if number.mark == "." and self._marks != {","}:
            return number
        if number.mark == "," and (self._marks == {","} or (self._semicolons and not self._marks)):
            return number
        if number.mark == "," and self._marks == {"."} and cell.column not in self._three_decimals:
            return _in_thousands(number)
        raise ValueError(
            f"{quote(cell.text)} can have decimals or be {number.value * 1000}; write it without "
            "a thousands mark, or with the decimal mark of the other numbers"
        )

    def count(self, cell: Cell, low: int, high: int) -> int | None:
        """Reads a whole number from `low` to `high`, such as "10,000" games; None for any other."""
        try:
            count, denominator = self._without_decimals(cell).as_integer_ratio()
        except ValueError:
            return None
        return count if denominator == 1 and low <= count <= high else None

    def _without_decimals(self, cell: Cell) -> Fraction:
        """Reads a cell's value, and takes 1,143 or 1.143 for 1143. Refuses a percentage."""
        if cell.stored:
            return Fraction(cell.stored)
        number = self.as_written(cell)
        if number.percent:
            raise ValueError(f"{quote(cell.text)} is not a count")
        return (_in_thousands(number) if number.may_be_thousands else number).value


def _in_thousands(number: Number) -> Number:
    """Turns a number that was read as 1.143 into 1143."""
    return Number(number.value * 1000, 0, percent=False)
