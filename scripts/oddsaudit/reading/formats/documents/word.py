"""A Word document as blocks, as it reads with all tracked changes accepted.

python-docx opens it and resolves its styles. Its own `text` leaves out insertions and equations
and joins superscripts to the digits before them, so the runs are read here.
"""

import io
import re
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.parser import parse_xml
from lxml import etree

from oddsaudit.reading.formats.cells import Cell, Grid
from oddsaudit.reading.formats.documents.blocks import Block, Heading, Paragraph, Table
from oddsaudit.reading.formats.documents.marks import fraction, lowered, note_mark, raised, tidy
from oddsaudit.reading.formats.documents.outline import grids_of, unread_pictures
from oddsaudit.reading.formats.spans import Span

Element = etree._Element

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_UNSEEN = {f"{_W}del", f"{_W}moveFrom", f"{_W}pPr", _FALLBACK}
_CHARACTERS = {f"{_W}tab": " ", f"{_W}br": " ", f"{_W}cr": " ", f"{_W}noBreakHyphen": "-"}
_SYMBOLS = {"F0B1": "±", "F02D": "−", "F0B4": "×", "F0BB": "≈", "F0A3": "≤", "F0B3": "≥"}
_REFERENCES = {f"{_W}footnoteReference": "footnote", f"{_W}endnoteReference": "endnote"}


def read_word(content: bytes, name: str) -> list[Grid]:
    document = docx.Document(io.BytesIO(content))
    body = document.element.body
    blocks = list(_Reader(document).read(body))
    pictures = sum(1 for _ in body.iter("{*}pic"))
    return grids_of(blocks, name, unread_pictures(pictures, name))


class _Reader:
    def __init__(self, document: Any) -> None:
        self._styles = {style.style_id: style for style in document.styles}
        self._notes = {
            (kind, note.get(f"{_W}id")): note
            for link in document.part.rels.values()
            for kind in _REFERENCES.values()
            if link.reltype.endswith(f"/{kind}s") and not link.is_external
            for note in parse_xml(link.target_part.blob)
        }
        self._notes_seen = 0
        self._cited: list[str] = []  # the notes that the block being read points at
        self._boxes: list[Element] = []  # and the text boxes that it holds

    def read(self, parent: Element) -> Iterator[Block]:
        for element in _children(parent, "p", "tbl"):
            if element.tag == f"{_W}p":
                yield from self._paragraph(element)
            elif element.find(f".//{_W}tbl") is None and len(element.findall(f".//{_W}tc")) > 1:
                spans = self._spans(element)
                yield Table(spans, self._take_notes())
            else:  # it only arranges the page
                for row in _children(element, "tr"):
                    for cell in _children(row, "tc"):
                        yield from self.read(cell)
            boxes, self._boxes = self._boxes, []
            for box in boxes:
                yield from self.read(box)

    def _paragraph(self, paragraph: Element) -> Iterator[Block]:
        text = tidy(self._text(paragraph))
        styles = " ".join(style.name or "" for style in self._lineage(paragraph, "pPr", "pStyle"))
        if heading := re.search(r"^title|heading (\d)", styles, re.IGNORECASE):
            yield Heading(text, int(heading[1] or 0))
        elif text:
            is_caption = "caption" in styles.lower() and not text.startswith("Fig")
            # Within the paragraph, so that a note does not come between a caption and its table.
            yield Paragraph(" ".join([text, *self._take_notes()]), is_caption=is_caption)
        yield from map(Paragraph, self._take_notes())

    def _spans(self, table: Element) -> list[Span]:
        spans: list[Span] = []
        latest: dict[int, int] = {}  # for each column, where in `spans` its last cell is
        rows = (row for row in _children(table, "tr") if row.find(f"{_W}trPr/{_W}del") is None)
        for line, row in enumerate(rows, 1):
            column = 1 + int(_setting(row, "trPr", "gridBefore") or 0)
            for cell in _children(row, "tc"):
                width = int(_setting(cell, "tcPr", "gridSpan") or 1)
                if _setting(cell, "tcPr", "vMerge") in ("", "continue") and column in latest:
                    above = spans[latest[column]]
                    spans[latest[column]] = above._replace(height=line - above.cell.line + 1)
                else:
                    latest[column] = len(spans)
                    spans.append(Span(Cell(tidy(self._text(cell)), line, column), 1, width))
                column += width
        return spans

    def _text(self, element: Element) -> str:
        tag = str(element.tag)
        if tag in (f"{_W}t", f"{_M}t"):
            return element.text or ""
        if tag in _UNSEEN or tag in _CHARACTERS:
            return _CHARACTERS.get(tag, "")
        if tag == f"{_W}sym":
            return _SYMBOLS.get(element.get(f"{_W}char", "").upper(), "\ufffd")
        if tag in _REFERENCES:
            return self._cite(_REFERENCES[tag], element.get(f"{_W}id"))
        if tag == f"{_W}txbxContent":
            self._boxes.append(element)
            return ""
        parts = [self._text(child) for child in element]
        if tag == f"{_M}f":
            return fraction(*parts[-2:])
        text = "".join(parts)
        match self._look(element) if tag == f"{_W}r" else tag.removeprefix(_M):
            case "hidden":
                return ""
            case "superscript" | "sup":
                return raised(text)
            case "subscript" | "sub":
                return lowered(text)
            case "d":  # an equation's brackets
                return f"({text})"
        return f"{text} " if tag == f"{_W}p" else text

    def _look(self, run: Element) -> str:
        """By the run's own format, or else by its style's."""
        for holder in (run, *(style.element for style in self._lineage(run, "rPr", "rStyle"))):
            switches = (_setting(holder, "rPr", name) for name in ("vanish", "strike", "dstrike"))
            if any(switch in ("", "1", "true", "on") for switch in switches):
                return "hidden"
            if position := _setting(holder, "rPr", "vertAlign"):
                return position
            if re.match(r"[4-9]|[1-9]\d", _setting(holder, "rPr", "position") or ""):
                return "superscript"  # raised by two points or more
        return ""

    def _lineage(self, element: Element, properties: str, name: str) -> list[Any]:
        """An element's style, and those on which it is based."""
        styles: list[Any] = []
        style = self._styles.get(_setting(element, properties, name))
        while style is not None and len(styles) < 20:  # a damaged file's styles can form a ring
            styles.append(style)
            style = getattr(style, "base_style", None)
        return styles

    def _cite(self, kind: str, key: str | None) -> str:
        self._notes_seen += 1
        mark = note_mark(str(self._notes_seen))
        if (note := self._notes.pop((kind, key), None)) is not None:
            self._cited.append(tidy(f"{mark} {self._text(note)}"))
        return mark

    def _take_notes(self) -> list[str]:
        notes, self._cited = self._cited, []
        return notes


def _children(parent: Element, *names: str) -> Iterator[Element]:
    """Also those that a content control or a tracked insertion wraps."""
    for child in parent:
        name = str(child.tag).removeprefix(_W)
        if name in names:
            yield child
        elif name in ("sdt", "sdtContent", "customXml", "ins", "moveTo"):
            yield from _children(child, *names)


def _setting(element: Element, properties: str, name: str) -> str | None:
    """None if it is not set, and "" if it is set without a value."""
    found = element.find(f"{_W}{properties}/{_W}{name}")
    return None if found is None else found.get(f"{_W}val", "")
