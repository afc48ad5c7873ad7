"""The digits that a spreadsheet shows for a number, which are the digits that its author claims."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

from oddsaudit.reading.figures import split_figure
from oddsaudit.reading.formats.cells import tagged

# A spreadsheet keeps 15 digits, and its arithmetic leaves noise in the last few.
_STORED_DIGITS = 15
_GENERAL_DIGITS = 12
_ROUNDING = Context(prec=1000, rounding=ROUND_HALF_UP)

_PIECE = re.compile(
    r'"[^"]*"|\\.|[_*].|\[[^\]]*\]|general|e[-+]|[^\W\d]+\.(?=[ ;]|$)|.', re.I | re.S
)
_PLACES = re.compile(r"general|[#\d?.,]", re.IGNORECASE)  # the pieces that stand for the digits
# Around a number these change nothing: signs of money, brackets, marks and the names of units.
_HARMLESS = re.compile(r"(?:[^\d<>≤≥±×/√‰‱^²³⁻−–-]|(?<=[^\W\d])[-/])*")
_SCALES = re.compile(r"\b(k|m|bn|bps?|ppm|mille|thousand\w*|[mb]illions?|minus|to|in|of)\b", re.I)
_FRACTION = re.compile(r"[#0?, ]*[#0?]\s*/\s*(?:([1-9]\d{0,8})|([#0?]{1,9}))")
_DECIMAL = re.compile(r"([#0?,]*)(?:\.([#0?]{0,30}))?(e[-+][#0]+)?")


def stored(number: float, digits: int = _STORED_DIGITS) -> str:
    return str(number) if isinstance(number, int) else f"{Decimal(f'{number:.{digits}g}'):f}"


def shown(number: float, number_format: str) -> str:
    """What a cell shows, with a decimal point and no thousands marks; tagged if that is not known.

    Raises ValueError for a fraction that its format has rounded.
    """
    before, code, after, percents = _section(number_format, number < 0)
    value = Decimal(stored(number)).scaleb(2 * percents)
    decimal = _DECIMAL.fullmatch(code)
    if code == "general":
        digits = stored(number, _GENERAL_DIGITS)
    elif fraction := _FRACTION.fullmatch(code):
        digits = _as_fraction(Fraction(value), *fraction.groups())
    elif not decimal or not code or re.search(r",(\.|$)", code):  # a last comma divides by 1,000
        return tagged(f"number format {number_format}", stored(number))
    elif not decimal[3]:
        digits = _rounded(value, decimal[2] or "")
    else:
        step = len(decimal[1]) or 1  # ##0.0E+0 has powers of a thousand
        power = value.adjusted() // step * step if value else 0
        digits = f"{_rounded(value.scaleb(-power), decimal[2] or '')}E{power:+03}"
    return framed(before, digits, after)


def framed(before: str, digits: str, after: str) -> str:
    """A number with as much of the text around it as changes its meaning, as in "1 in 8.0"."""
    if digits.startswith("-"):
        before, after = (re.sub("[-−–]", "", text, count=1) for text in (before, after))
    around = f"{before} {after}"
    if _HARMLESS.fullmatch(around) and not _SCALES.search(around):
        return digits + "%" * bool(re.search("%|per ?cent", around))
    text = f"{before}{digits}{after}".strip()
    figure = None if before[-1:].isdigit() or after[:1].isdigit() else split_figure(text)
    return text if figure and figure.number else tagged("number format", text)


@lru_cache(maxsize=1024)
def _section(number_format: str, negative: bool) -> tuple[str, str, str, int]:
    """The text before a number, the code of its digits, the text after, and the % that scale it.

    The code is empty if the format has conditions, or shows no digits.
    """
    sections: list[list[str]] = [[]]
    for piece in _PIECE.findall(number_format.replace("@", "General")):
        if piece == ";":
            sections.append([])
        else:
            sections[-1].append(piece)
    is_own = negative and len(sections) > 1 and sections[1] != ["General"]
    pieces = sections[1 if is_own else 0]
    places = [n for n, piece in enumerate(pieces) if _PLACES.fullmatch(piece)]
    if not places or re.search(r"\[[<>=]", number_format):
        return "", "", "", 0
    before, after = pieces[: places[0]], pieces[places[-1] + 1 :]
    code = re.sub(r'\\ |" "', " ", "".join(pieces[places[0] : places[-1] + 1])).lower()
    return _printed(before), code, _printed(after), pieces.count("%")


def _printed(pieces: list[str]) -> str:
    """The text of a format's pieces, without colours, padding and a locale's currency."""
    text = (piece for piece in pieces if len(piece) == 1 or piece[0] not in "_*[")
    return "".join(piece.strip('"').removeprefix("\\") for piece in text)


def _rounded(value: Decimal, places: str) -> str:
    """The value to places such as "00#", where a # drops a trailing zero."""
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
    """The fraction as text. Raises ValueError if it is rounded, since it claims to be exact."""
    text = f"{near.numerator}/{near.denominator}"
    if abs(near - value) > abs(value) / 10**_GENERAL_DIGITS:
        raise ValueError(
            f"the cell shows {text} but holds {float(value):g}; "
            "give it a format with more digits, or with decimals"
        )
    return text
