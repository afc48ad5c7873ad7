"""A web page as blocks. Nothing that it links to is fetched, and no script is run."""

import re
from collections import defaultdict
from collections.abc import Iterator

from lxml import etree

from oddsaudit.base.errors import InputError
from oddsaudit.base.wording import counted
from oddsaudit.reading.formats import limits
from oddsaudit.reading.formats.cells import Cell
from oddsaudit.reading.formats.documents.blocks import (
    Block,
    Document,
    Heading,
    Listing,
    Paragraph,
    Table,
)
from oddsaudit.reading.formats.documents.captions import within_float
from oddsaudit.reading.formats.documents.marks import settled, tidy
from oddsaudit.reading.formats.documents.outline import unread_pictures
from oddsaudit.reading.formats.documents.web_text import (
    BLOCKS,
    HEADINGS,
    Element,
    PageText,
    without_tex,
)
from oddsaudit.reading.formats.spans import Span

_GROUPS = {"thead": -1, "tfoot": 1}  # where a browser shows them, wherever they stand
_LONGEST_CELL = 500  # a table of a few rows with a longer one only arranges the page


def read_web_page(text: str, name: str) -> Document:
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
    blocks = _Page(root, page_text).blocks
    return Document(blocks, remarks + unread_pictures(page_text.pictures, name))


class _Page:
    def __init__(self, root: Element, text: PageText) -> None:
        self.blocks: list[Block] = []
        self._text = text
        self._words: list[str] = []  # of the paragraph that is being read
        self._around_blocks: set[Element] = set()  # such as a <font> around a table
        for block in root.iter(*BLOCKS):
            while block is not None and block not in self._around_blocks:
                self._around_blocks.add(block)
                block = block.getparent()  # type: ignore[assignment]
        self._read(root)

    def _read(self, element: Element) -> None:
        tag = element.tag
        if element not in self._around_blocks and tag != "br":
            self._words.append(self._text.of(element))
            return
        self._end_paragraph()
        if tag in HEADINGS:
            self.blocks.append(Heading(self._text.line(element), HEADINGS[tag]))
        elif tag == "pre":
            self.blocks.append(Listing(settled(self._text.inner(element))))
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
                self.blocks[start:] = within_float(self.blocks[start:])

    def _end_paragraph(self) -> None:
        if text := tidy(without_tex("".join(self._words))):
            self.blocks.append(Paragraph(text))
        self._words.clear()

    def _table(self, table: Element) -> Table | None:
        """Returns the table, or None if it only arranges the page."""
        if next(table.iterdescendants("table", "pre"), None) is not None:
            return None
        rows = sorted(table.iter("tr"), key=_group_of)
        spans = list(self._spans(rows))
        if len(spans) < 2 or (
            len(rows) < 4 and max(len(s.cell.text) for s in spans) > _LONGEST_CELL
        ):
            return None
        return Table(spans, [self._text.line(caption) for caption in table.iter("caption")])

    def _spans(self, rows: list[Element]) -> Iterator[Span]:
        """Places each cell in the first column that no cell above reaches down into."""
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


def _group_of(row: Element) -> int:
    return next((_GROUPS[str(group.tag)] for group in row.iterancestors(*_GROUPS)), 0)


def _count(cell: Element, attribute: str) -> int:
    digits = re.match(r"\s*(\d{1,9})", cell.get(attribute, ""))
    return int(digits[1]) if digits else 1
