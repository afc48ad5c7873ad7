"""Writes superscripts, bars, fractions and unknown markup as text that never joins other digits.

A reader puts a line together from these pieces, and `tidy` then settles what depends on their
neighbours. A tag, as in ⟦root⟧12, keeps a number from being checked. A provisional tag, such as
⟦1|picture|⟧, becomes one only if it turns out to stand beside a digit (1) or between two (2).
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
        """Returns the mark for the next footnote, and keeps its text, unless that is None."""
        self._count += 1
        mark = note_mark(label or str(self._count))
        if text is not None:
            self._waiting.append(tidy(f"{mark} {text}"))
        return mark

    def take(self) -> list[str]:
        """Returns the notes that were cited since the last call, each after its mark."""
        notes, self._waiting = self._waiting, []
        return notes


def raised(text: str) -> str:
    """Writes text in superscript characters, as "²" for "2". The "nd" of "2nd" stays as it is."""
    if text.strip() in ("st", "nd", "rd", "th"):
        return text
    return "".join(p if p.startswith("⟦") else p.translate(_UP) for p in _ANY_TAG.split(text))


def note_mark(text: str) -> str:
    """Writes a footnote's mark as a superscript that `tidy` will not take for an exponent of 10."""
    return _NOTE + raised(text.replace(_NOTE, "").strip())


def lowered(text: str) -> str:
    """Writes the text's digits as subscripts, as "₂" for "2", unless the text holds a tag."""
    return text if "⟦" in text else text.translate(_DOWN)


def accented(text: str, accent: str = BAR) -> str:
    """Puts a bar, or the given accent, over each digit of the text, as in a recurring decimal."""
    return re.sub(r"\d", rf"\g<0>{accent}", tidy(text)) if re.search(r"\d", text) else text


def fraction(above: str, below: str) -> str:
    """Writes a stacked fraction as " 1/7 ", with spaces so that 1 beside it makes no 11/7.

    A fraction that has digits but is not of two whole numbers is tagged.
    """
    parts = (tidy(above), tidy(below))
    text = "{}/{}".format(*(part if part.isalnum() else f"({part})" for part in parts))
    is_plain = "".join(parts).isdecimal() or not re.search(r"\d", text)
    return f" {text if is_plain else tagged('fraction', text)} "


def in_unknown_markup(markup: str, text: str = "") -> str:
    """Marks text that stands in markup which is not understood: it gets a tag if it holds a digit.

    Other text gets provisional tags, which stay only if a digit stands next to it.
    """
    edge = tag_if_beside_digit(markup)
    return tagged(markup, text) if re.search(r"\d", tidy(text)) else edge + text + edge * bool(text)


def with_glyphs_tagged(text: str) -> str:
    """Puts a provisional tag for each glyph without a character, which may be a sign or a digit."""
    if text.isascii() and text.isprintable():
        return text
    return _NO_CHARACTER.sub(
        lambda found: tag_if_beside_digit("unknown glyph", found[0] if found[0] > "\x9f" else " "),
        text,
    )


def tag_if_beside_digit(markup: str, otherwise: str = "") -> str:
    """Returns a provisional tag, which stays beside a digit and else becomes `otherwise`."""
    return tagged(f"1|{markup}|{otherwise}")


def set_apart(markup: str, text: str) -> str:
    """Marks text that is moved or painted over, so that a tag parts its digits from adjacent ones.

    A 1 that is shifted up after 0.54 must not make 0.541. Away from other digits, the text is read
    as usual.
    """
    seam = tagged(f"2|{markup}|")
    return seam + text + seam


def tidy(text: str) -> str:
    """Finishes the text of a whole cell or paragraph, and puts it on one line with single spaces.

    It settles provisional tags, writes ¹⁄₇ as 1/7 and P₁ as P1, and tags scripts and bars that
    leave a number unclear.
    """
    if "  " in text or not text.isprintable():
        text = " ".join(_CONTROL.sub(" ", text).split())
    if not text.isascii() and _SPECIAL.search(text):
        text = settle_tags(text)
        text = _SLANTED.sub(lambda found: f" {found[1]}/{found[2]}".translate(_LEVEL), text)
        text = _INDEX.sub(lambda found: found[0].translate(_LEVEL), text)
        text = _ODD_SCRIPT.sub(tagged("power or index"), text)
        text = _NOT_A_POWER.sub(r"⁽\1⁾", text).replace(_NOTE, "")
        text = " ".join(_ACCENTED.sub(_recurring_or_tagged, text).split())
    return trim(text)


def settle_tags(text: str) -> str:
    """Makes each provisional tag a real one if digits stand beside it, and removes the others."""
    return _UNSETTLED.sub(_settled_tags, text)


def _settled_tags(tags: re.Match[str]) -> str:
    """Returns what replaces one series of provisional tags, by the characters on either side."""
    before = tags.string[max(0, tags.start() - 4) : tags.start()][::-1]
    after = tags.string[tags.end() : tags.end() + 4]
    kept = []
    for sides, markup, otherwise in re.findall(r"⟦([12])\|([^|⟧]*)\|([^⟧]*)", tags[0]):
        digits = sum(_REACH[int(sides)].match(text) is not None for text in (before, after))
        kept.append(tagged(markup) if digits >= int(sides) else otherwise)
    return "".join(dict.fromkeys(kept))


def _recurring_or_tagged(number: re.Match[str]) -> str:
    """Returns a number with bars or dots as it is if it is a recurring decimal, and else tagged."""
    if RECURRING.fullmatch(number[0]):
        return number[0]
    return tagged("bar or dot", number[0].replace(BAR, "").replace(DOT, ""))
