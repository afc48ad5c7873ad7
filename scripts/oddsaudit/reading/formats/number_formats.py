"""Works out the digits that a spreadsheet shows for a number, which its author claims."""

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


def stored_digits(number: float, digits: int = _STORED_DIGITS) -> str:
    """Writes a number without an exponent, and a float with at most `digits` significant digits."""
    return str(number) if isinstance(number, int) else f"{Decimal(f'{number:.{digits}g}'):f}"


def shown_digits(number: float, number_format: str) -> str:
    """Returns what a cell shows for a number: 0.5428 in the format "0.0%" is "54.3%".

    The text has a decimal point and no thousands marks, and is tagged if the format is not
    understood. Raises ValueError for a fraction that the format has rounded.
    """
    before, code, after, percents = _parts_of_format(number_format, number < 0)
    value = Decimal(stored_digits(number)).scaleb(2 * percents)
    decimal = _DECIMAL.fullmatch(code)
    if code == "general":
        digits = stored_digits(number, _GENERAL_DIGITS)
    elif fraction := _FRACTION.fullmatch(code):
        digits = _as_fraction(Fraction(value), *fraction.groups())
    elif not decimal or not code or re.search(r",(\.|$)", code):  # a last comma divides by 1,000
        return tagged(f"number format {number_format}", stored_digits(number))
    elif not decimal[3]:
        digits = _rounded(value, decimal[2] or "")
    else:
        step = len(decimal[1]) or 1  # ##0.0E+0 has powers of a thousand
        power = value.adjusted() // step * step if value else 0
        digits = f"{_rounded(value.scaleb(-power), decimal[2] or '')}E{power:+03}"
    return with_meaningful_text(before, digits, after)


def with_meaningful_text(before: str, digits: str, after: str) -> str:
    """Returns the digits with the text that a format puts around them, if it changes the meaning.

    "$" and "8.0" give "8.0", but "1 in " and "8.0" give "1 in 8.0". Text that is not understood
    gives a tag.
    """
    if digits.startswith("-"):
        before, after = (re.sub("[-−–]", "", text, count=1) for text in (before, after))
    around = f"{before} {after}"
    if _HARMLESS.fullmatch(around) and not _SCALES.search(around):
        return digits + "%" * bool(re.search("%|per ?cent", around))
    text = f"{before}{digits}{after}".strip()
    figure = None if before[-1:].isdigit() or after[:1].isdigit() else split_figure(text)
    return text if figure and figure.number else tagged("number format", text)


@lru_cache(maxsize=1024)
def _parts_of_format(number_format: str, negative: bool) -> tuple[str, str, str, int]:
    """Splits a format into the text before the digits, their code, the text after, and its % count.

    "$0.00 each" has the code "0.00". A negative number may have a section of its own. The code is
    empty if the format has conditions, or shows no digits.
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
    """Returns the text that a format's pieces print, without colours, padding and locale codes."""
    text = (piece for piece in pieces if len(piece) == 1 or piece[0] not in "_*[")
    return "".join(piece.strip('"').removeprefix("\\") for piece in text)


def _rounded(value: Decimal, places: str) -> str:
    """Rounds the value to a format's decimal places, such as "00#", where # drops a last zero."""
    rounded = _ROUNDING.quantize(value, Decimal(1).scaleb(-len(places)))
    whole, _, decimals = f"{rounded:f}".partition(".")
    return f"{whole}.{decimals.rstrip('0').ljust(places.count('0'), '0')}".removesuffix(".")


def _as_fraction(value: Fraction, denominator: str | None, places: str | None) -> str:
    """Writes the value as a format's fraction, with a fixed denominator or `places` for its digits.

    Raises ValueError if that fraction is not the value itself.
    """
    if denominator:
        near = Fraction(round(value * int(denominator)), int(denominator))
    else:
        near = value.limit_denominator(10 ** len(places or "") - 1)
    return unrounded_fraction(near, value)


def unrounded_fraction(near: Fraction, value: Fraction) -> str:
    """Writes `near`, the fraction that a cell shows for `value`, as text such as "19/35".

    Raises ValueError if the two differ, since a printed fraction claims to be exact.
    """
    text = f"{near.numerator}/{near.denominator}"
    if abs(near - value) > abs(value) / 10**_GENERAL_DIGITS:
        raise ValueError(
            f"the cell shows {text} but holds {float(value):g}; "
            "give it a format with more digits, or with decimals"
        )
    return text
