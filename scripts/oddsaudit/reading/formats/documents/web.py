"""Reads a web page into blocks. Nothing that it links to is fetched, and no script is run."""

import re
from collections import defaultdict
from collections.abc import Iterator

from lxml import etree

from oddsaudit.base.errors import InputError
from oddsaudit.base.wording import counted
from oddsaudit.reading.formats import limits
from oddsaudit.reading.formats.cells import Cell
from oddsaudit.reading.formats.documents.blocks import (
    Document,
    DocumentBlock,
    DocumentTable,
    Heading,
    Listing,
    Paragraph,
)
from oddsaudit.reading.formats.documents.captions import attach_float_captions
from oddsaudit.reading.formats.documents.marks import settle_tags, tidy
from oddsaudit.reading.formats.documents.outline import unread_pictures
from oddsaudit.reading.formats.documents.web_text import (
    BLOCKS,
    HEADINGS,
    Element,
    PageText,
    with_formulas_typeset,
)
from oddsaudit.reading.formats.spans import Span

_GROUPS = {"thead": -1, "tfoot": 1}  # where a browser shows them, wherever they stand
_LONGEST_CELL = 500  # a table of a few rows with a longer one only arranges the page


def read_web_page(text: str, name: str) -> Document:
    """Returns the blocks that a page shows, with remarks that count hidden tables and pictures."""
    limits.ROWS.check(text.count("<tr") + text.count("<TR"), name)
    limits.MARKUP.check(text.count("<") - text.count("</") + text.count('="'), name)
    parser = etree.HTMLParser(
        encoding="utf-8", no_network=True, huge_tree=True, remove_comments=True, remove_pis=True
    )
    # The parser would drop what follows these tags, where a browser shows it.
    root = etree.fromstring(re.sub(r"(?i)</(body|html)\s*>", "", text).encode(), parser)
    if any(error.level_name == "FATAL" for error in parser.error_log):
        raise InputError(f"{name}: {limits.TOO_DEEP}")
    if root is None:
        return Document([])
    tables = len(root.findall(".//table"))
    page_text = PageText(root)
    hidden = tables - len(root.findall(".//table"))
    remarks = [f"{name}: {counted(hidden, 'hidden table')} not read"] if hidden else []
    blocks = _PageReader(root, page_text).blocks
    return Document(blocks, remarks + unread_pictures(page_text.pictures, name))


class _PageReader:
    """Walks a page's elements when it is made, and collects what they show in `blocks`."""

    def __init__(self, root: Element, text: PageText) -> None:
        self.blocks: list[DocumentBlock] = []
        self._text = text
        self._words: list[str] = []  # of the paragraph that is being read
        self._around_blocks: set[Element] = set()  # such as a <font> around a table
        for block in root.iter(*BLOCKS):
            while block is not None and block not in self._around_blocks:
                self._around_blocks.add(block)
                block = block.getparent()  # type: ignore[assignment]
        self._read(root)

    def _read(self, element: Element) -> None:
        """Adds the blocks in an element, or adds an inline one's text to the open paragraph."""
        tag = element.tag
        if element not in self._around_blocks and tag != "br":
            self._words.append(self._text.of(element))
            return
        self._end_paragraph()
        if tag in HEADINGS:
            self.blocks.append(Heading(self._text.line(element), HEADINGS[tag]))
        elif tag == "pre":
            self.blocks.append(Listing(settle_tags(self._text.inner(element))))
        elif tag == "figcaption":
            self.blocks.append(Paragraph(self._text.line(element), is_caption=True))
        elif tag == "table" and (table := self._table(element)):
            self.blocks.append(table)
        else:
            start = len(self.blocks)
            self._words.append(element.text or "")
            for child in element:
                self._read(child)
                self._words.append(child.tail or "")
            self._end_paragraph()
            if tag == "figure":
                self.blocks[start:] = attach_float_captions(self.blocks[start:])

    def _end_paragraph(self) -> None:
        """Adds the text collected so far as a paragraph, if there is any, and starts a new one."""
        if text := tidy(with_formulas_typeset("".join(self._words))):
            self.blocks.append(Paragraph(text))
        self._words.clear()

    def _table(self, table: Element) -> DocumentTable | None:
        """Returns a <table> with its cells and captions, or None if it only arranges the page."""
        if next(table.iterdescendants("table", "pre"), None) is not None:
            return None
        rows = list(table.iter("tr"))
        if next(table.iter(*_GROUPS), None) is not None:
            rows.sort(key=_display_rank)
        spans = list(self._spans(rows))
        if len(spans) < 2 or (
            len(rows) < 4 and max(len(s.cell.text) for s in spans) > _LONGEST_CELL
        ):
            return None
        return DocumentTable(spans, [self._text.line(caption) for caption in table.iter("caption")])

    def _spans(self, rows: list[Element]) -> Iterator[Span]:
        """Yields the rows' cells, each in the first column that no cell above reaches down into."""
        last_lines = {row.getparent(): line for line, row in enumerate(rows, 1)}
        taken_until: defaultdict[int, int] = defaultdict(int)
        for line, row in enumerate(rows, 1):
            column, most = 1, last_lines[row.getparent()] - line + 1
            for cell in row.iter("td", "th"):
                while taken_until[column] >= line:
                    column += 1
                height = min(_count(cell, "rowspan") or most, most)
                width = min(_count(cell, "colspan") or 1, limits.COLUMNS.most)
                yield Span(Cell(self._text.line(cell), line, column), height, width)
                if height > 1:
                    reach = range(column, min(column + width, limits.COLUMNS.most + 1))
                    taken_until.update(dict.fromkeys(reach, line + height - 1))
                column += width


def _display_rank(row: Element) -> int:
    """Returns -1 for a row in <thead>, 1 for one in <tfoot>, and else 0: the order on screen."""
    return next((_GROUPS[str(group.tag)] for group in row.iterancestors(*_GROUPS)), 0)


def _count(cell: Element, attribute: str) -> int:
    """Returns the number in a cell's attribute, such as "colspan", or 1 if there is none."""
    given = cell.get(attribute)
    digits = given and re.match(r"\s*(\d{1,9})", given)
    return int(digits[1]) if digits else 1
