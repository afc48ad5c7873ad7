"""Reads a Word document into blocks, as it stands with all tracked changes accepted.

python-docx opens it and resolves its styles. Its own `text` leaves out insertions and equations and
joins superscripts to the digits before them, so the runs (stretches of text in one font) are read
here.
"""

import io
import re
from collections.abc import Iterator
from typing import Any

from docx.opc.part import PartFactory
from docx.oxml.parser import parse_xml
from docx.package import Package
from docx.parts.document import DocumentPart
from lxml import etree

from oddsaudit.reading.formats.cells import Cell, tagged
from oddsaudit.reading.formats.documents import marks
from oddsaudit.reading.formats.documents.blocks import (
    Document,
    DocumentBlock,
    DocumentTable,
    Heading,
    Paragraph,
)
from oddsaudit.reading.formats.documents.marks import tidy
from oddsaudit.reading.formats.documents.outline import unread_pictures
from oddsaudit.reading.formats.spans import Span

Element = etree._Element

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_UNSEEN = {f"{_W}del", f"{_W}moveFrom", _FALLBACK}
_CHARACTERS = {f"{_W}tab": " ", f"{_W}br": " ", f"{_W}cr": " ", f"{_W}noBreakHyphen": "-"}
_SYMBOLS = {"F0B1": "±", "F02D": "−", "F0B4": "×", "F0BB": "≈", "F0A3": "≤", "F0B3": "≥"}
_REFERENCES = {f"{_W}footnoteReference": "footnote", f"{_W}endnoteReference": "endnote"}
_PICTURES = {f"{_W}drawing", f"{_W}pict", f"{_W}object"}  # the last may be an old equation
_HARMLESS_MATH = re.compile(r"oMath(Para)?|r|e|deg|num|den|sSu[bp]|box|func|fName")
_ON = ("", "1", "true", "on")

# python-docx knows no document with macros. They are never run.
for kind in ("document.macroEnabled", "template.macroEnabledTemplate"):
    PartFactory.part_type_for[f"application/vnd.ms-word.{kind}.main+xml"] = DocumentPart


def read_word(content: bytes, name: str) -> Document:
    """Returns the blocks of a .docx file, with a remark that counts its pictures."""
    part: Any = Package.open(io.BytesIO(content)).main_document_part
    document = part.document
    body = document.element.body
    blocks = list(_WordReader(document).read(body))
    pictures = sum(1 for _ in body.iter("{*}pic"))
    return Document(blocks, unread_pictures(pictures, name))


class _WordReader:
    """Walks one Word document's XML, with its styles and footnotes at hand."""

    def __init__(self, document: Any) -> None:
        self._styles = {style.style_id: style for style in document.styles}
        self._notes = {
            (kind, note.get(f"{_W}id")): note
            for link in document.part.rels.values()
            for kind in _REFERENCES.values()
            if link.reltype.endswith(f"/{kind}s") and not link.is_external
            for note in parse_xml(link.target_part.blob)
        }
        self._lineages: dict[str | None, list[Any]] = {}
        self._cited = marks.Footnotes()
        self._boxes: list[Element] = []  # the text boxes of the block that is being read

    def read(self, parent: Element) -> Iterator[DocumentBlock]:
        """Yields the blocks in a body, a cell or a text box, each followed by its text boxes."""
        for element in _children(parent, "p", "tbl"):
            if element.tag == f"{_W}p":
                yield from self._paragraph(element)
            elif element.find(f".//{_W}tbl") is None and len(element.findall(f".//{_W}tc")) > 1:
                spans = self._spans(element)
                yield DocumentTable(spans, self._cited.take())
            else:  # it only arranges the page
                for row in _children(element, "tr"):
                    for cell in _children(row, "tc"):
                        yield from self.read(cell)
            boxes, self._boxes = self._boxes, []
            for box in boxes:
                yield from self.read(box)

    def _paragraph(self, paragraph: Element) -> Iterator[DocumentBlock]:
        """Yields a paragraph as a heading or as text, by its style, with its footnotes."""
        text = tidy(self._text(paragraph))
        styles = " ".join(style.name or "" for style in self._styles_of(paragraph, "pPr", "pStyle"))
        if heading := re.search(r"^title|heading (\d)", styles, re.IGNORECASE):
            yield Heading(text, int(heading[1] or 0))
        elif text:
            is_caption = "caption" in styles.lower() and not text.startswith("Fig")
            # Within the paragraph, so that a note does not come between a caption and its table.
            yield Paragraph(" ".join([text, *self._cited.take()]), is_caption=is_caption)
        yield from map(Paragraph, self._cited.take())

    def _spans(self, table: Element) -> list[Span]:
        """Returns the cells of a table's visible rows, each with its height and width."""
        spans: list[Span] = []
        latest: dict[int, int] = {}  # for each column, where in `spans` its last cell is
        rows = (row for row in _children(table, "tr") if _is_shown(row))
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
        """Returns the text that an element shows, and sets aside its footnotes and text boxes."""
        tag = str(element.tag)
        if tag in (f"{_W}t", f"{_M}t"):
            return marks.with_glyphs_tagged(element.text or "")
        if tag in _UNSEEN or tag in _CHARACTERS or tag.endswith("Pr"):
            return _CHARACTERS.get(tag, "")
        if tag == f"{_W}sym":
            symbol = _SYMBOLS.get(element.get(f"{_W}char", "").upper(), "\ufffd")
            return marks.with_glyphs_tagged(symbol)
        if tag in _REFERENCES:
            note = self._notes.pop((_REFERENCES[tag], element.get(f"{_W}id")), None)
            return self._cited.cite(None if note is None else self._text(note))
        if tag == f"{_W}txbxContent":
            self._boxes.append(element)
            return ""
        if tag == f"{_W}instrText" and re.match(r"(?i)\s*(eq|symbol) ", element.text or ""):
            return tagged("equation field")
        parts = [self._text(child) for child in element]
        text = "".join(parts)
        if tag in (f"{_W}r", f"{_M}r"):
            return self._in_font(text, element)
        if tag.startswith(_M):
            return _in_equation(element, parts)
        if tag in _PICTURES:
            return marks.tag_if_beside_digit("picture")
        if tag == f"{_W}ruby":
            return marks.in_unknown_markup("ruby", text)
        return f"{text} " if tag == f"{_W}p" else text

    def _in_font(self, text: str, run: Element) -> str:
        """Returns a run's text as its font shows it: raised, lowered, or empty if hidden or struck.

        The run's own settings come first, then its style's, and then its paragraph's style's.
        """
        paragraph = next(run.iterancestors(f"{_W}p"), run)
        styles = self._styles_of(run, "rPr", "rStyle") + self._styles_of(paragraph, "pPr", "pStyle")
        font = {
            str(setting.tag).removeprefix(_W): setting.get(f"{_W}val", "")
            for holder in reversed([run, *(style.element for style in styles)])
            for setting in holder.iterfind(f"{_W}rPr/*")
        }
        position = font.get("position", "0")
        if any(font.get(name) in _ON for name in ("vanish", "strike", "dstrike")):
            return ""
        if font.get("vertAlign") == "superscript" or re.match(r"[4-9]|[1-9]\d", position):
            return marks.raised(text)  # the latter by two points or more
        if font.get("vertAlign") == "subscript":
            return marks.lowered(text)
        if font.get("em", "none") != "none":
            return marks.in_unknown_markup("emphasis mark", text)
        is_apart = position != "0" or font.get("color", "").upper() == "FFFFFF"
        return marks.set_apart("text set apart", text) if is_apart else text

    def _styles_of(self, element: Element, properties: str, name: str) -> list[Any]:
        """Returns the style that an element's setting names, and those on which it is based."""
        key = _setting(element, properties, name)
        if key not in self._lineages:
            styles = self._lineages[key] = []
            style = self._styles.get(key)
            while style is not None and len(styles) < 20:  # a damaged file's can form a ring
                styles.append(style)
                style = getattr(style, "base_style", None)
        return self._lineages[key]


def _in_equation(element: Element, parts: list[str]) -> str:
    """Returns the text of a part of an equation, such as a fraction, from its children's texts."""
    name, text = str(element.tag).removeprefix(_M), "".join(parts)
    given = {
        str(setting.tag).removeprefix(_M): setting.get(f"{_M}val", "")
        for setting in element.iterfind(f"{_M}{name}Pr/*")
    }
    match name:
        case "f" if given.get("type") != "noBar":
            return marks.fraction(*parts[-2:])
        case "sup" | "sub":
            return marks.raised(text) if name == "sup" else marks.lowered(text)
        case "d" if given.get("begChr", "(") in ("(", "["):
            return f"({text})"
        case "bar":
            return marks.accented(text) if given.get("pos") == "top" else text
        case "acc" if given.get("chr") in (marks.BAR, marks.DOT):
            return marks.accented(text, given["chr"])
        case "rad":
            return tagged("root", text)
    return text if _HARMLESS_MATH.fullmatch(name) else marks.in_unknown_markup("equation", text)


def _is_shown(row: Element) -> bool:
    """Tells whether a table's row is neither deleted nor hidden."""
    return _setting(row, "trPr", "del") is None and _setting(row, "trPr", "hidden") not in _ON


def _children(parent: Element, *names: str) -> Iterator[Element]:
    """Yields the children with these tags, also from inside a content control or an insertion."""
    for child in parent:
        name = str(child.tag).removeprefix(_W)
        if name in names:
            yield child
        elif name in ("sdt", "sdtContent", "customXml", "ins", "moveTo"):
            yield from _children(child, *names)


def _setting(element: Element, properties: str, name: str) -> str | None:
    """Returns a setting of an element, such as "gridSpan" among a cell's properties "tcPr".

    It is None if the setting is absent, and "" if it has no value.
    """
    found = element.find(f"{_W}{properties}/{_W}{name}")
    return None if found is None else found.get(f"{_W}val", "")
