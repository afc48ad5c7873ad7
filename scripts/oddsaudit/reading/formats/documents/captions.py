"""Gives each table the paragraphs around it that speak for it: its caption, and its notes."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from oddsaudit.reading.formats.documents.blocks import CAPTION, Block, Listing, Paragraph, Table
from oddsaudit.reading.formats.documents.marks import MARK, raised

_NOTE = re.compile(rf"{MARK}|(Notes?|Sources?) ?[:.]")
_NUMBERED_NOTE = re.compile(r"[(\[]?(\d\d?|[a-z])[.)\]] ")
_SENTENCE_END = re.compile(
    r" (?<=[.!?] )(?=[A-Z“\"‘])(?<!\b[A-Z]\. )(?<!\b(?:No|Dr|Mr|Ms|vs|cf|Eq|al)\. )"
    r"(?<!\b(?:Fig|Tab|Mrs|e\.g|i\.e)\. )"
)
_LONGEST_TITLE = 100


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text) if text else []


def attach_captions(blocks: Sequence[Block]) -> list[Block]:
    """The blocks without the paragraphs that went to a table."""
    kept: list[Block] = []
    for run in _runs(list(_without_notes(blocks))):
        # Captions stand below their tables only if one ends the run and none opens it.
        below = not _is_caption(run[0]) and _is_caption(run[-1])
        kept += _without_captions(run[::-1])[::-1] if below else _without_captions(run)
    kept = list(_without_notes(kept))  # those under a caption that was under its table
    for before, block in pairwise(kept):
        if isinstance(block, Table | Listing) and isinstance(before, Paragraph):
            _take_lead_in(before, block)
    return kept


def within_float(blocks: Sequence[Block]) -> list[Block]:
    """A float's text speaks for all its tables, unless each has a caption of its own."""
    tables = [block for block in blocks if isinstance(block, Table | Listing)]
    said = [block.text for block in blocks if isinstance(block, Paragraph)]
    others: list[Block] = [block for block in blocks if not isinstance(block, Paragraph)]
    if not tables:
        return [*others, *(Paragraph(text, is_aside=True) for text in said)]
    if len(tables) > 1 and len(said) > 1:
        return attach_captions(blocks)
    for table in tables:
        table.captions[:0] = said
    return others


def _is_caption(block: Block) -> bool:
    return isinstance(block, Paragraph) and (block.is_caption or bool(CAPTION.match(block.text)))


def _has_caption(table: Table | Listing) -> bool:
    return any(not _NOTE.match(caption) for caption in table.captions)


def _runs(blocks: Sequence[Block]) -> Iterator[list[Block]]:
    """Captions and tables that lack one, as they follow each other. Any other block is alone."""
    run: list[Block] = []
    for block in blocks:
        if _is_caption(block) or (isinstance(block, Table | Listing) and not _has_caption(block)):
            run.append(block)
        else:
            yield from filter(None, [run, [block]])
            run = []
    yield from filter(None, [run])


def _without_captions(run: Sequence[Block]) -> list[Block]:
    """Each table takes the caption before it."""
    kept: list[Block] = []
    for block in run:
        if isinstance(block, Table | Listing) and kept and isinstance(kept[-1], Paragraph):
            block.captions.insert(0, kept[-1].text)
            kept.pop()
        kept.append(block)
    return kept


def _without_notes(blocks: Sequence[Block]) -> Iterator[Block]:
    table: Table | None = None
    for block in blocks:
        if table and isinstance(block, Paragraph) and (note := _as_note(block.text, table)):
            table.captions.append(note)
        else:
            table = block if isinstance(block, Table) else None
            yield block


def _as_note(text: str, table: Table) -> str:
    """Returns the text if it is a note. "1. Rounded" is one only if the table has that mark."""
    if numbered := _NUMBERED_NOTE.match(text):
        mark = raised(numbered[1])
        if any(mark in span.cell.text for span in table.spans):
            return f"{mark} {text[numbered.end() :]}"
    return text if _NOTE.match(text) else ""


def _take_lead_in(paragraph: Paragraph, table: Table | Listing) -> None:
    """Moves a short title, or a last sentence that ends in a colon, to the table below it."""
    if _is_caption(paragraph) or paragraph.is_aside or not paragraph.text:
        return
    *others, last = sentences(paragraph.text)
    is_title = not others and len(last) <= _LONGEST_TITLE and not last.endswith((".", "!", "?"))
    if last.endswith(":") or is_title:
        table.captions.insert(0, last)
        paragraph.text = " ".join(others)
