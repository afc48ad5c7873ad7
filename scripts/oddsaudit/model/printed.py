"""Defines a number as it was printed, and the range of values that it can stand for."""

import math
import re
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction
from functools import cache


@dataclass(frozen=True, slots=True)
class Printed:
    """Holds a number as its author wrote it, with the precision that its digits imply.

    `54.3%` stands for 54.25% to 54.35%, both ends included; `19/35` for exactly that.
    """

    text: str  # as the author wrote it
    value: Fraction  # 0.543, not 54.3
    decimals: int | None  # digits after the point as written; None for a fraction
    percent: bool = False
    ends: tuple[Fraction, Fraction] | None = None  # of what it stands for, as `<55%` or `1 in 8`

    @property
    def unit(self) -> Fraction:
        """Returns one step of the last printed digit: 0.001 for 54.3%, and 0 for a fraction."""
        return 2 * _half_step(self.decimals, self.percent)

    @property
    def low(self) -> Fraction:
        """Returns the least value that the number can stand for."""
        return self.ends[0] if self.ends else self.value - _half_step(self.decimals, self.percent)

    @property
    def high(self) -> Fraction:
        """Returns the greatest value that the number can stand for."""
        return self.ends[1] if self.ends else self.value + _half_step(self.decimals, self.percent)

    def alike(self, value: Fraction) -> str:
        """Writes `value` in this number's notation and precision; halves round away from zero."""
        if self.decimals is None:
            if ratio := _like_ratio(self.text, value, 0):
                return ratio
            ten_digits = Context(prec=10).divide(value.numerator, value.denominator)
            return short_fraction(value) or f"{ten_digits:g}"
        steps = int(abs(value) / self.unit + Fraction(1, 2))
        digits = f"{Decimal(f'{-steps if value < 0 else steps}e{-self.decimals}'):f}"
        if re.search(rf",\d{{{max(self.decimals, 1)}}}\D*$", self.text):
            digits = digits.replace(".", ",")
        sign = re.search(r"\s?%", self.text)
        return digits + (sign[0] if sign else "")

    def finer(self, value: Fraction) -> str:
        """Writes `value` with two more digits than this number has, so that a miss shows."""
        if self.decimals is None:
            return _like_ratio(self.text, value, 1) or self.alike(value)
        return Printed("%" * self.percent, value, self.decimals + 2, self.percent).alike(value)


def _like_ratio(text: str, value: Fraction, decimals: int) -> str | None:
    """Writes `value` in the manner of `text` if that is like "1 in 8" or "31 of 50"; else None."""
    if re.match(r"\D*1 in ", text):
        return f"1 in {float(1 / value):,.{decimals + (value > 0.1)}f}" if value > 1e-30 else None
    if found := re.search(r" (in|of|out of) (\d[\d,.' ]*\d|\d)", text):
        count = value * int(re.sub(r"\D", "", found[2]))
        return f"{float(count):.{decimals}f}{found[0]}"
    return None


@cache
def _half_step(decimals: int | None, percent: bool) -> Fraction:
    """Returns half a step of the last digit, which is the most that rounding can change."""
    return Fraction(0) if decimals is None else Fraction(10) ** -(decimals + 2 * percent) / 2


def spans_a_count(low: Fraction, high: Fraction, games: int) -> bool:
    """Tells whether some whole number divided by `games` lies from `low` to `high`."""
    return math.ceil(low * games) <= high * games


def short_fraction(value: Fraction, digits: int = 12) -> str | None:
    """Writes `value` as a fraction, or returns None if either half has over `digits` digits."""
    return str(value) if max(abs(value.numerator), value.denominator) < 10**digits else None
