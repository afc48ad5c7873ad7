"""The digits that a spreadsheet shows for a number, which are the digits that its author claims."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

# A spreadsheet keeps 15 digits, and its arithmetic leaves noise in the last few.
_STORED_DIGITS = 15
_GENERAL_DIGITS = 12
_ROUNDING = Context(prec=1000, rounding=ROUND_HALF_UP)

_LITERAL = re.compile(r'"[^"]*"|\\.|[_*].|\[[^\]]*\]')
# Signs, brackets and a currency, which needs no quotes: ₪, kr., R$
_AROUND = re.compile(r"^([^\d#?.,]|(?<=[^\W\d])\.)+|(?<=[0#?,])([^\d#?.,]|(?<=[^\W\d])\.)+$")
_FRACTION = re.compile(r"[#0?]\s*/\s*(?:([1-9]\d{0,8})|([#0?]{1,9}))")
_DECIMAL = re.compile(r"[#0?,]*(?:\.([#0?]{0,30}))?(e[-+][#0]+)?")


def stored(number: float, digits: int = _STORED_DIGITS) -> str:
    return str(number) if isinstance(number, int) else f"{Decimal(f'{number:.{digits}g}'):f}"


def shown(number: float, number_format: str) -> str:
    """With a decimal point and no thousands marks. Raises ValueError if that cannot be told."""
    code, sign = _section(number_format, number < 0)
    if "general" in code or not re.search("[#0?]", code):
        return stored(number, _GENERAL_DIGITS) + sign
    value = Decimal(stored(number)).scaleb(2 * code.count("%"))
    if fraction := _FRACTION.search(code):
        return _as_fraction(Fraction(value), *fraction.groups()) + sign
    digits = _AROUND.sub("", code)
    decimal = _DECIMAL.fullmatch(digits)
    if not decimal or re.search(r",(\.|$)", digits):
        raise ValueError(f"the number format {number_format} is not understood; use a plain one")
    places = decimal[1] or ""
    if not decimal[2]:
        return _rounded(value, places) + sign
    power = value.adjusted() if value else 0
    return f"{_rounded(value.scaleb(-power), places)}E{power:+03}{sign}"


@lru_cache(maxsize=1024)
def _section(number_format: str, negative: bool) -> tuple[str, str]:
    """The part of a format that shapes the digits, and the percent sign if it shows one."""
    if re.search(r"\[[<>=]", number_format):
        raise ValueError(f"the number format {number_format} has conditions; use a plain one")
    # A quoted percent sign is shown, but does not multiply by 100.
    marked = _LITERAL.sub(lambda m: "\0" * ("%" in m[0] and m[0][0] in '"\\'), number_format)
    sections = marked.lower().split(";")
    code = sections[1] if negative and len(sections) > 1 else sections[0]
    return code.replace("\0", ""), "%" if "%" in code or "\0" in code else ""


def _rounded(value: Decimal, places: str) -> str:
    """`places` is like "00#": a 0 is always shown, and a # only if it is not a trailing zero."""
    rounded = _ROUNDING.quantize(value, Decimal(1).scaleb(-len(places)))
    whole, _, decimals = f"{rounded:f}".partition(".")
    return f"{whole}.{decimals.rstrip('0').ljust(places.count('0'), '0')}".removesuffix(".")


def _as_fraction(value: Fraction, denominator: str | None, places: str | None) -> str:
    if denominator:
        near = Fraction(round(value * int(denominator)), int(denominator))
    else:
        near = value.limit_denominator(10 ** len(places or "") - 1)
    return unrounded_fraction(near, value)


def unrounded_fraction(near: Fraction, value: Fraction) -> str:
    """A fraction claims to be exact, so raises ValueError if its format has rounded it."""
    text = f"{near.numerator}/{near.denominator}"
    if abs(near - value) > abs(value) / 10**_GENERAL_DIGITS:
        raise ValueError(
            f"the cell shows {text} but holds {float(value):g}; "
            "give it a format with more digits, or with decimals"
        )
    return text
