"""The kinds of text around a table: titles, notes, footnotes and paragraphs."""

import re
from collections.abc import Iterator

from oddsaudit.reading.claims.phrases import REFERENCE
from oddsaudit.reading.formats.cells import Cell

NOTE_MARK = re.compile(r"(?:notes?|nb|remarks?)\b[:.]?", re.IGNORECASE)
# A footnote holds only for the cells that bear its mark.
FOOTNOTE_MARK = re.compile(r"[*†‡§¶⁰¹²³⁴-⁹ᵃ-ᵛᶜ](?!.*\*$)|\[\w\]|sources?\b", re.IGNORECASE)
LONGEST = 500  # characters of one sentence that are read


def is_note(text: str) -> bool:
    return bool(NOTE_MARK.match(text) or FOOTNOTE_MARK.match(text))


def has_leading_mark(text: str) -> bool:
    """Tells a note, a footnote or a caption such as "Table 2" by its first word."""
    return is_note(text) or bool(REFERENCE.match(text))


def is_long(text: str) -> bool:
    """Too long to be taken for a title by its place alone."""
    return len(text.split()) > 8


def is_sentence(text: str) -> bool:
    """A caption that starts with "Table 2" is none, though it may end in a full stop."""
    return text.endswith(".") and not REFERENCE.match(text)


def is_running_text(cell: Cell) -> bool:
    """True of a text file's paragraph, but not of a caption or a note, however long."""
    text = cell.text
    return bool(
        cell.line and not has_leading_mark(text) and is_long(text) and re.search(r"[.!?]", text)
    )


def sentences_of(cell: Cell) -> Iterator[Cell]:
    return (cell._replace(text=text[:LONGEST]) for text in split_sentences(cell.text))


def split_sentences(text: str) -> list[str]:
    """A note or a footnote stays whole, with its mark."""
    if is_note(text):
        return [text]
    return re.split(r"(?<=[.!?])(?<!\b[A-Za-z]\.)(?<!^\d\.)\s+(?=[A-Z])", text)
