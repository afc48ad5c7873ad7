"""Gives each table the paragraphs around it that speak for it: its caption, and its notes."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from oddsaudit.reading.formats.documents.blocks import (
    CAPTION,
    DocumentBlock,
    DocumentTable,
    Listing,
    Paragraph,
)
from oddsaudit.reading.formats.documents.marks import MARK, raised

_NOTE = re.compile(rf"{MARK}|(Notes?|Sources?) ?[:.]")
_NUMBERED_NOTE = re.compile(r"[(\[]?(\d\d?|[a-z])[.)\]] ")
_SENTENCE_END = re.compile(
    r" (?<=[.!?] )(?=[A-Z“\"‘])(?<!\b[A-Z]\. )(?<!\b(?:No|Dr|Mr|Ms|vs|cf|Eq|al)\. )"
    r"(?<!\b(?:Fig|Tab|Mrs|e\.g|i\.e)\. )"
)
_LONGEST_TITLE = 100


def sentences(text: str) -> list[str]:
    """Splits a paragraph into sentences, but not after an initial or a word such as "Fig." """
    return _SENTENCE_END.split(text) if text else []


def attach_captions(blocks: Sequence[DocumentBlock]) -> list[DocumentBlock]:
    """Moves captions, notes and titles into the tables beside them, and returns the blocks left."""
    kept: list[DocumentBlock] = []
    for run in _caption_groups(list(_attach_notes(blocks))):
        # Captions stand below their tables only if one ends the run and none opens it.
        below = not _is_caption(run[0]) and _is_caption(run[-1])
        kept += _attach_preceding(run[::-1])[::-1] if below else _attach_preceding(run)
    kept = list(_attach_notes(kept))  # those under a caption that was under its table
    for before, block in pairwise(kept):
        if isinstance(block, DocumentTable | Listing) and isinstance(before, Paragraph):
            _take_lead_in(before, block)
    return kept


def attach_float_captions(blocks: Sequence[DocumentBlock]) -> list[DocumentBlock]:
    """Makes the paragraphs of a <figure> or a LaTeX float the captions of all the tables in it.

    With several tables and several paragraphs, each table takes only its own. Returns the blocks
    that are left.
    """
    tables = [block for block in blocks if isinstance(block, DocumentTable | Listing)]
    said = [block.text for block in blocks if isinstance(block, Paragraph)]
    others: list[DocumentBlock] = [block for block in blocks if not isinstance(block, Paragraph)]
    if not tables:
        return [*others, *(Paragraph(text, is_aside=True) for text in said)]
    if len(tables) > 1 and len(said) > 1:
        return attach_captions(blocks)
    for table in tables:
        table.captions[:0] = said
    return others


def _is_caption(block: DocumentBlock) -> bool:
    """Tells whether the block is a paragraph with a caption's style, or opens like "Table 2"."""
    return isinstance(block, Paragraph) and (block.is_caption or bool(CAPTION.match(block.text)))


def _has_caption(table: DocumentTable | Listing) -> bool:
    """Tells whether the table has a caption already, and not just notes."""
    return any(not _NOTE.match(caption) for caption in table.captions)


def _caption_groups(blocks: Sequence[DocumentBlock]) -> Iterator[list[DocumentBlock]]:
    """Groups the blocks: captions and captionless tables that follow each other make one group.

    Any other block is a group of its own.
    """
    run: list[DocumentBlock] = []
    for block in blocks:
        if _is_caption(block) or (
            isinstance(block, DocumentTable | Listing) and not _has_caption(block)
        ):
            run.append(block)
        else:
            yield from filter(None, [run, [block]])
            run = []
    yield from filter(None, [run])


def _attach_preceding(run: Sequence[DocumentBlock]) -> list[DocumentBlock]:
    """Moves each paragraph directly before a table into its captions, and returns the rest."""
    kept: list[DocumentBlock] = []
    for block in run:
        if isinstance(block, DocumentTable | Listing) and kept and isinstance(kept[-1], Paragraph):
            block.captions.insert(0, kept[-1].text)
            kept.pop()
        kept.append(block)
    return kept


def _attach_notes(blocks: Sequence[DocumentBlock]) -> Iterator[DocumentBlock]:
    """Moves the notes below each table into its captions, and yields all the other blocks."""
    table: DocumentTable | None = None
    for block in blocks:
        if table and isinstance(block, Paragraph) and (note := _as_note(block.text, table)):
            table.captions.append(note)
        else:
            table = block if isinstance(block, DocumentTable) else None
            yield block


def _as_note(text: str, table: DocumentTable) -> str:
    """Returns the paragraph as a note to the table, as for "* Rounded", or "" if it is no note.

    "1. Rounded" is a note only if a cell of the table has the mark ¹.
    """
    if numbered := _NUMBERED_NOTE.match(text):
        mark = raised(numbered[1])
        if any(mark in span.cell.text for span in table.spans):
            return f"{mark} {text[numbered.end() :]}"
    return text if _NOTE.match(text) else ""


def _take_lead_in(paragraph: Paragraph, table: DocumentTable | Listing) -> None:
    """Moves a short title, or a last sentence that ends in a colon, to the table below it."""
    if _is_caption(paragraph) or paragraph.is_aside or not paragraph.text:
        return
    *others, last = sentences(paragraph.text)
    is_title = not others and len(last) <= _LONGEST_TITLE and not last.endswith((".", "!", "?"))
    if last.endswith(":") or is_title:
        table.captions.insert(0, last)
        paragraph.text = " ".join(others)
