"""Writes numbers and lists as a reader wants them. Most functions are also template filters."""

import math
from collections.abc import Iterable
from decimal import Decimal
from typing import SupportsFloat

DASH = "–"  # for a cell with nothing to show
_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def fixed(number: SupportsFloat | None, decimals: int = 3) -> str:
    """Writes a number with so many decimals and a true minus sign, and None as a dash."""
    return DASH if number is None else f"{float(number):z,.{decimals}f}".replace("-", "−")


def percent(share: SupportsFloat | None, decimals: int = 1) -> str:
    """Writes a share as a percentage, 54.3% for 0.543, and None as a dash."""
    return DASH if share is None else f"{fixed(100 * float(share), decimals)}%"


def significant(number: SupportsFloat | None, digits: int = 2) -> str:
    """Writes so many significant digits: 0.060 or 3.1×10⁻⁷. Below 10⁷, all whole digits stay."""
    if number is None:
        return DASH
    value = float(number)
    if value == 0:
        return "0"
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    if -4 <= int(exponent) < 7:
        return fixed(value, max(0, digits - 1 - int(exponent)))
    return f"{mantissa.replace('-', '−')}×{power_of_ten(int(exponent))}"


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(_SUPERSCRIPTS)


def games(count: int) -> str:
    """Writes a number of games briefly: 2,500, 10⁶ or 7.1×10⁷."""
    exponent = len(str(count)) - 1
    if exponent >= 4 and count == 10**exponent:
        return power_of_ten(exponent)
    return significant(count) if exponent >= 7 else f"{count:,}"


def p_value(p: float | None) -> str:
    """Writes a p-value to two digits, or a tiny one as "< 10⁻¹⁵"."""
    if p is not None and p < 1e-15:
        return f"<\u00a0{power_of_ten(-15)}"
    return significant(p)


def level(alpha: float) -> str:
    """Writes a test's level or an interval's coverage as a percentage: 1% or 99.9167%."""
    places = max(0, -math.floor(math.log10(min(alpha, 1 - alpha))))
    return f"{Decimal(f'{100 * alpha:.{places}f}').normalize():f}%"


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """Writes a number with its noun: "1 game" or "10,000 games"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(
    items: Iterable[object], most: int = 8, conjunction: str = "and", separator: str = ", "
) -> str:
    """Joins items as "a, b and c". Past `most` items, the list ends with how many more."""
    words = [str(item) for item in items]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    last_join = f" {conjunction} " if separator == ", " else f"{separator}{conjunction} "
    return last_join.join(filter(None, [separator.join(words[:-1]), *words[-1:]]))


def shortened(text: str, longest: int = 200) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def span(numbers: Iterable[int]) -> str:
    """Writes the range of some numbers as "2 to 5", or just "4" if they are all the same."""
    ordered = sorted(set(numbers))
    return f"{ordered[0]:,}" + (f" to {ordered[-1]:,}" if len(ordered) > 1 else "")


def decimals_for(resolution: float | None) -> int:
    """Returns how many decimals it takes to show two digits of `resolution`."""
    return min(9, max(0, 1 - math.floor(math.log10(resolution)))) if resolution else 4


_FILTERS = fixed, percent, significant, games, p_value, level, counted, listed, shortened, span
FILTERS = {function.__name__: function for function in _FILTERS}
