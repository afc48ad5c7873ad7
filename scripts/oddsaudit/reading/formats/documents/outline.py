"""Turns a document's blocks into grids: each table under its headings, and then all the prose."""

import re
from collections import Counter
from collections.abc import Sequence

from oddsaudit.base.wording import counted
from oddsaudit.reading.formats.cells import Cell, Grid, Row
from oddsaudit.reading.formats.documents.blocks import (
    DocumentBlock,
    DocumentTable,
    Heading,
    Listing,
    Paragraph,
)
from oddsaudit.reading.formats.documents.captions import attach_captions, sentences
from oddsaudit.reading.formats.spans import RowBuilder, Span
from oddsaudit.reading.formats.splitting import LineTest, split_text

_SECTION_NUMBER = re.compile(r"^(\d\d?\.)+(\d\d?)? (?=[A-Z])")


def grids_of(blocks: Sequence[DocumentBlock], name: str, is_whole: LineTest | None) -> list[Grid]:
    """Returns a grid for each table and listing, and a last one with the sentences of the prose.

    A listing's line that passes `is_whole` stays one cell.
    """
    outline = _Outline(name, is_whole)
    for block in attach_captions(blocks):
        outline.add(block)
    return outline.grids()


def unread_pictures(count: int, name: str) -> list[str]:
    """Returns a remark that `count` pictures of the file were not read, unless there are none."""
    advice = "if a table is among them, type it into a CSV file"
    return [f"{name}: {counted(count, 'picture')} not read; {advice}"] if count else []


class _Outline:
    """Collects a document's grids block by block, and keeps track of the headings in force."""

    def __init__(self, name: str, is_whole: LineTest | None) -> None:
        self._name, self._is_whole = name, is_whole
        self._builder = RowBuilder(name)
        self._tables: list[Grid] = []
        self._prose: list[Cell] = []
        self._headings: list[tuple[int, Cell]] = []  # of the open sections, with their levels
        self._lead_in: tuple[Cell, ...] = ()
        self._headings_used: set[Cell] = set()
        self._counts: Counter[tuple[str, int]] = Counter()

    def add(self, block: DocumentBlock) -> None:
        """Takes in the next block: a table or a listing becomes a grid, and other text prose."""
        match block:
            case Heading(text, level, page) if text:
                cell = Cell(
                    _SECTION_NUMBER.sub("", text), 0, 1, area=self._next_name("heading", page)
                )
                outer = [entry for entry in self._headings if entry[0] < level]
                self._headings = [*outer, (level, cell)]
                self._prose.append(cell)
                self._lead_in = ()
            case Paragraph(text, page) if text:
                area = self._next_name("paragraph", page)
                self._prose += (Cell(sentence, 0, 1, area=area) for sentence in sentences(text))
                self._lead_in = () if block.is_aside else (Cell(text, 0, 1, area=area),)
            case DocumentTable(spans, _, page) if any(span.cell.text for span in spans):
                table = self._next_name("table")
                self._add_table(block, table, self._builder.rows(_with_area(spans, table, page)))
            case Listing(text) if text.strip():
                area = self._next_name("listing")
                rows, separator = split_text(
                    re.sub(r"\r\n?", "\n", text), f"{self._name}, {area}", self._is_whole
                )
                rows = tuple(tuple(cell._replace(area=area) for cell in row) for row in rows)
                self._add_table(block, area, rows, separator)
            case DocumentTable() | Listing():
                for caption in block.captions:
                    self.add(Paragraph(caption, block.page))

    def grids(self) -> list[Grid]:
        """Returns the tables, and then the prose, which includes the headings above no table."""
        prose = tuple(cell for cell in self._prose if cell not in self._headings_used)
        return [*self._tables, *([Grid(self._name, (), prose=prose)] if prose else [])]

    def _add_table(
        self, block: DocumentTable | Listing, table: str, rows: tuple[Row, ...], separator: str = ""
    ) -> None:
        """Adds a grid of these rows, with its block's captions and the headings in force.

        `table` is its name in messages, such as "table 2". Without rows, the captions become prose.
        """
        area = _on_page(f"caption of {table}", block.page)
        captions = tuple(Cell(text, 0, 1, area=area) for text in block.captions if text)
        if not rows:
            self._prose += captions
            return
        headings = tuple(cell for _, cell in self._headings)
        self._headings_used.update(headings)
        grid = Grid(self._name, rows, (), separator, captions, headings, lead_in=self._lead_in)
        self._tables.append(grid)
        self._lead_in = ()

    def _next_name(self, kind: str, page: int = 0) -> str:
        """Counts one more block of this kind, and names it, as in "page 2, paragraph 3"."""
        self._counts[kind, page] += 1
        return _on_page(f"{kind} {self._counts[kind, page]}", page)


def _with_area(spans: Sequence[Span], table: str, page: int) -> list[Span]:
    """Gives each cell its table's name and its page as its `area`, as in "page 3, table 2"."""
    area = _on_page(table, page)
    return [
        Span(cell._replace(area=f"{cell.area}, {table}" if cell.area else area), height, width)
        for cell, height, width in spans
    ]


def _on_page(what: str, page: int) -> str:
    """Puts the page before a place's name, unless it is 0, as in a format without pages."""
    return f"page {page}, {what}" if page else what
