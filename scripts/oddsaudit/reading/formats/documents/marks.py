"""Superscripts, subscripts and fractions as plain text, in which they never join other digits."""

import re

from oddsaudit.reading.formats.cells import trim

_PLAIN = "0123456789+-−–()[],abcdefghijklmnoprstuvwxyz"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾⁽⁾˒ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ"
_UP = str.maketrans(_PLAIN + "∗⋆", _RAISED + "**")
_DOWN = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_LEVEL = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉", "0123456789" * 2)
_NOTE = "\ue000"  # stands before a footnote's mark, until `tidy` has seen what it follows

MARK = f"[{_RAISED}]+|[*†‡§¶]+"

_SPECIAL = re.compile(f"[₀-₉⁄{_NOTE}]")
_SLANTED = re.compile("([⁰¹²³⁴-⁹]+) ?(?:[/⁄∕] ?(?=[₀-₉])|⁄)([₀-₉0-9]+)")
_INDEX = re.compile(r"(?<=[A-Za-z])[₀-₉]+")
_NOT_A_POWER = re.compile(f"(?<=10){_NOTE}([⁰¹²³⁴-⁹]+)")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def raised(text: str) -> str:
    """But the ending of "2nd" stays."""
    return text if text.strip() in ("st", "nd", "rd", "th") else text.translate(_UP)


def note_mark(text: str) -> str:
    """A superscript that is known to point at a note, and so is no exponent."""
    return _NOTE + text.replace(_NOTE, "").strip().translate(_UP)


def lowered(text: str) -> str:
    return text.translate(_DOWN)


def fraction(above: str, below: str) -> str:
    """With spaces around it, so that 1 and 1/7 make no 11/7."""
    parts = (tidy(above), tidy(below))
    return " {}/{} ".format(*(part if part.isalnum() else f"({part})" for part in parts))


def tidy(text: str) -> str:
    """A cell's or a paragraph's whole text, on one line."""
    if not text.isascii() and _SPECIAL.search(text):
        text = _SLANTED.sub(lambda found: f" {found[1]}/{found[2]}".translate(_LEVEL), text)
        text = _INDEX.sub(lambda found: found[0].translate(_LEVEL), text)
        text = _NOT_A_POWER.sub(r"⁽\1⁾", text).replace(_NOTE, "")
    return trim(" ".join((text if text.isprintable() else _CONTROL.sub(" ", text)).split()))
