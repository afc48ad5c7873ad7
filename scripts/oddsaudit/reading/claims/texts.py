"""Tells apart the kinds of text around a table: titles, notes, footnotes and paragraphs."""

import re
from collections.abc import Iterator

from oddsaudit.reading.claims.phrases import REFERENCE
from oddsaudit.reading.formats.cells import Cell

NOTE_MARK = re.compile(r"(?:notes?|nb|remarks?)\b[:.]?", re.IGNORECASE)
# A footnote holds only for the cells that bear its mark.
FOOTNOTE_MARK = re.compile(r"[*†‡§¶⁰¹²³⁴-⁹ᵃ-ᵛᶜ](?!.*\*$)|\[\w\]|sources?\b", re.IGNORECASE)
LONGEST = 500  # characters of one sentence that are read


def is_note(text: str) -> bool:
    """Tells whether a text starts as a note or a footnote does, with "Note:", "Source" or "*"."""
    return bool(NOTE_MARK.match(text) or FOOTNOTE_MARK.match(text))


def has_leading_mark(text: str) -> bool:
    """Tells whether a text starts as a note, a footnote or a caption such as "Table 2" does."""
    return is_note(text) or bool(REFERENCE.match(text))


def is_long(text: str) -> bool:
    """Tells whether a text has too many words to be taken for a title by its place alone."""
    return len(text.split()) > 8


def is_sentence(text: str) -> bool:
    """Tells whether a text ends in a full stop, and is no caption that starts with "Table 2"."""
    return text.endswith(".") and not REFERENCE.match(text)


def is_running_text(cell: Cell) -> bool:
    """Tells whether a line of a text file is a paragraph, and not a title, a caption or a note."""
    text = cell.text
    return bool(
        cell.line and not has_leading_mark(text) and is_long(text) and re.search(r"[.!?]", text)
    )


def sentences_of(cell: Cell) -> Iterator[Cell]:
    """Yields each sentence of a cell as a cell of its own, cut to the length that is read."""
    return (cell._replace(text=text[:LONGEST]) for text in split_sentences(cell.text))


def split_sentences(text: str) -> list[str]:
    """Splits a text into its sentences. A note or a footnote stays whole, with its mark."""
    if is_note(text):
        return [text]
    return re.split(r"(?<=[.!?])(?<!\b[A-Za-z]\.)(?<!^\d\.)\s+(?=[A-Z])", text)
