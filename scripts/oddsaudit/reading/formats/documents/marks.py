"""Superscripts, bars, fractions and unknown markup as plain text, which never joins other digits.

A reader puts a line together from these pieces, and `tidy` then settles what depends on neighbours.
"""

import re

from oddsaudit.reading.formats.cells import tagged, trim
from oddsaudit.reading.numbers import RECURRING

_PLAIN = "0123456789+-−–()[],abcdefghijklmnoprstuvwxyz"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾⁽⁾˒ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ"
_UP = str.maketrans(_PLAIN + "∗⋆", _RAISED + "**")
_DOWN = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_LEVEL = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉", "0123456789" * 2)
_NOTE = "\ue000"  # stands before a footnote's mark, until `tidy` has seen what it follows

MARK = f"[{_RAISED}]+|[*†‡§¶]+"
BAR, DOT = "\u0305", "\u0307"  # over a digit that recurs

_SPECIAL = re.compile(f"[₀-₉⁄⁰¹²³⁴-⁹⟦{_NOTE}{BAR}{DOT}]")
_SLANTED = re.compile("([⁰¹²³⁴-⁹]+) ?(?:[/⁄∕] ?(?=[₀-₉])|⁄)([₀-₉0-9]+)")
_INDEX = re.compile(r"(?<=[A-Za-z])[₀-₉]+")
_NOT_A_POWER = re.compile(f"(?<=10){_NOTE}([⁰¹²³⁴-⁹]+)")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_NO_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ue001-\uf8ff\ufffd]")
_ANY_TAG = re.compile("(⟦[^⟦⟧]*⟧)")
_UNSETTLED = re.compile(r"(?:⟦[12]\|[^⟦⟧]*⟧)+")
# What may lie between a tag and a digit, for one that needs a digit on one side or on both.
_REACH = {1: re.compile(r"[^\w⟦⟧]{0,3}\d"), 2: re.compile(r"[ .,]?\d")}
_ODD_SCRIPT = re.compile(r"(?<=\d)(?=[₀-₉])|(?<=\b1/\d)(?=[⁰¹²³⁴-⁹])")  # 1/2⁵ may be 1/32
_ACCENTED = re.compile(rf"[\d.,]{{1,99}}[{BAR}{DOT}](?:[.,]?\d[{BAR}{DOT}]?)*")


class Footnotes:
    """Numbers a document's notes, and holds them until their paragraph or table takes them."""

    def __init__(self) -> None:
        self._count = 0
        self._waiting: list[str] = []

    def cite(self, text: str | None, label: str = "") -> str:
        """Returns a note's mark. Its text is None if it is printed elsewhere."""
        self._count += 1
        mark = note_mark(label or str(self._count))
        if text is not None:
            self._waiting.append(tidy(f"{mark} {text}"))
        return mark

    def take(self) -> list[str]:
        notes, self._waiting = self._waiting, []
        return notes


def raised(text: str) -> str:
    """The text as a superscript. The ending of an ordinal, as in "2nd", stays on the line."""
    if text.strip() in ("st", "nd", "rd", "th"):
        return text
    return "".join(p if p.startswith("⟦") else p.translate(_UP) for p in _ANY_TAG.split(text))


def note_mark(text: str) -> str:
    """A superscript that is known to point at a note, and so is no exponent."""
    return _NOTE + raised(text.replace(_NOTE, "").strip())


def lowered(text: str) -> str:
    return text if "⟦" in text else text.translate(_DOWN)


def accented(text: str, accent: str = BAR) -> str:
    """The text with a bar or a dot over each digit."""
    return re.sub(r"\d", rf"\g<0>{accent}", tidy(text)) if re.search(r"\d", text) else text


def fraction(above: str, below: str) -> str:
    """A stacked fraction, with spaces around it so that 1 and 1/7 make no 11/7."""
    parts = (tidy(above), tidy(below))
    text = "{}/{}".format(*(part if part.isalnum() else f"({part})" for part in parts))
    is_plain = "".join(parts).isdecimal() or not re.search(r"\d", text)
    return f" {text if is_plain else tagged('fraction', text)} "


def unknown(markup: str, text: str = "") -> str:
    """The text in markup that is not understood, which is tagged if it holds or touches a digit."""
    edge = beside_digits(markup)
    return tagged(markup, text) if re.search(r"\d", tidy(text)) else edge + text + edge * bool(text)


def with_glyphs_tagged(text: str) -> str:
    """The text with a tag for each glyph that has no character, and so may be a sign or a digit."""
    if text.isascii() and text.isprintable():
        return text
    return _NO_CHARACTER.sub(
        lambda found: beside_digits("unknown glyph", found[0] if found[0] > "\x9f" else " "), text
    )


def beside_digits(markup: str, otherwise: str = "") -> str:
    """A tag that stays only if a digit stands next to it, and else becomes `otherwise`."""
    return tagged(f"1|{markup}|{otherwise}")


def set_apart(markup: str, text: str) -> str:
    """Text that is moved or painted over, which is harmless unless it borders on other digits."""
    seam = tagged(f"2|{markup}|")
    return seam + text + seam


def tidy(text: str) -> str:
    """A cell's or a paragraph's whole text, on one line."""
    text = " ".join((text if text.isprintable() else _CONTROL.sub(" ", text)).split())
    if not text.isascii() and _SPECIAL.search(text):
        text = settled(text)
        text = _SLANTED.sub(lambda found: f" {found[1]}/{found[2]}".translate(_LEVEL), text)
        text = _INDEX.sub(lambda found: found[0].translate(_LEVEL), text)
        text = _ODD_SCRIPT.sub(tagged("power or index"), text)
        text = _NOT_A_POWER.sub(r"⁽\1⁾", text).replace(_NOTE, "")
        text = " ".join(_ACCENTED.sub(_recurring, text).split())
    return trim(text)


def settled(text: str) -> str:
    """The text with only those tags that have the digits beside them that they ask for."""
    return _UNSETTLED.sub(_settled, text)


def _settled(tags: re.Match[str]) -> str:
    before = tags.string[max(0, tags.start() - 4) : tags.start()][::-1]
    after = tags.string[tags.end() : tags.end() + 4]
    kept = []
    for sides, markup, otherwise in re.findall(r"⟦([12])\|([^|⟧]*)\|([^⟧]*)", tags[0]):
        digits = sum(_REACH[int(sides)].match(text) is not None for text in (before, after))
        kept.append(tagged(markup) if digits >= int(sides) else otherwise)
    return "".join(dict.fromkeys(kept))


def _recurring(number: re.Match[str]) -> str:
    if RECURRING.fullmatch(number[0]):
        return number[0]
    return tagged("bar or dot", number[0].replace(BAR, "").replace(DOT, ""))
