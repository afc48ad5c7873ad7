"""The cells, rows and grids in which every format's content ends, each cell with its place."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

# Zero-width spaces, direction marks and byte-order marks come along when text is copied.
INVISIBLE = "\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u2060\ufeff"
_PADDING = INVISIBLE + "".join(filter(str.isspace, map(chr, range(0x3001))))
_NUMBER = re.compile(
    r"[-+−–~≈$€£]{0,2}[.,]?\d+([.,/][\d\u0305]+|\s\d{3}(?!\d)){0,6}(e[-+]?\d+)?\s?%?[*†‡]*",
    re.IGNORECASE,
)
_DASHES = "-‐‑‒–—―−.…·"
# As people, pandas and R write it. Under its header, R's tibble gives each column's type.
_NOTHING = {"n/a", "na", "n.a.", "nan", "<na>", "none", "null", "<dbl>", "<int>", "<chr>", "<fct>"}
# Markup that is not understood stays in the text as a tag, so that ⟦root⟧12 never passes for 12.
TAG = re.compile("⟦([^⟦⟧]*)⟧")


class Cell(NamedTuple):
    """Holds the text of one cell, or of one sentence, and where it stands in its file."""

    text: str  # trimmed; in a workbook, what the cell shows
    line: int  # from 1: the physical line of a text file, or a table's row; 0 outside a table
    column: int  # from 1
    sheet: str | None = None  # None in a text file
    fault: str = ""  # why it holds no usable number: a date, an error, unknown markup, ...
    stored: str = ""  # a workbook's number before its format rounds it
    area: str = ""  # in a document: "page 3, table 2", or for a sentence "paragraph 4"
    spanned: bool = False  # a merged cell repeats its text over its range; true for the repeats
    hidden: bool = False  # in a workbook's hidden row or column: data, but no claim

    @property
    def unclear(self) -> str:
        """Says why the cell's number is no claim, if it is hidden or tagged; else it is empty."""
        if self.hidden:
            return "a hidden row or column holds it or its label; unhide that to have it checked"
        if "⟦" not in self.text or not (tag := TAG.search(self.text)):
            return ""
        return (
            f"something that is not understood ({tag[1]}) may change what the page shows; "
            "type the number as it is shown into the file that --template writes"
        )

    @property
    def place(self) -> str:
        """Names the cell for a message, as in "line 3, column 2" or "sheet Odds, cell B3"."""
        if self.area:
            return f"{self.row_place}, column {self.column}" if self.line else self.area
        if self.sheet is None:
            return f"line {self.line}, column {self.column}"
        return f"sheet {self.sheet}, cell {_column_letters(self.column)}{self.line}"

    @property
    def row_place(self) -> str:
        """Names the cell's row for a message, as in "line 3" or "sheet Odds, row 3"."""
        if self.area:
            return f"{self.area}, row {self.line}" if self.line else self.area
        return f"line {self.line}" if self.sheet is None else f"sheet {self.sheet}, row {self.line}"


Row = tuple[Cell, ...]


@dataclass(frozen=True)
class Grid:
    """Holds the rows of a text file, of a sheet, or of one table of a document.

    Empty rows are left out, and rows may differ in length. A document's running text is one more
    grid, with `prose` and no rows.
    """

    name: str  # the file's, without its folder
    rows: tuple[Row, ...]
    remarks: tuple[str, ...] = ()  # what was assumed in reading it
    separator: str = ""  # of a text file: a comma, semicolon, tab, bar or space
    captions: tuple[Cell, ...] = ()  # what speaks for the whole table: caption, notes, sheet name
    headings: tuple[Cell, ...] = ()  # of the document and the sections around it, outermost first
    prose: tuple[Cell, ...] = ()  # one sentence in each
    lead_in: tuple[Cell, ...] = ()  # the paragraph just above the table; it is in the prose too


def tagged(markup: str, text: str = "") -> str:
    """Puts a tag before text that the named markup changes in an unknown way: "⟦root⟧12"."""
    return f"⟦{markup}⟧{text}"


def trim(text: str) -> str:
    """Strips spaces of any kind, and invisible characters, from both ends of the text."""
    return text.strip() if text.isascii() else text.strip(_PADDING)


@lru_cache(maxsize=4096)
def looks_numeric(text: str) -> bool:
    """Tells whether the text is shaped like one number, such as "0.54", "19/35" or "$1 200"."""
    return _NUMBER.fullmatch(text) is not None


@lru_cache(maxsize=4096)
def is_blank(text: str) -> bool:
    """Tells whether the text is empty, or is a dash or a word such as "n/a" that means empty."""
    return not text.strip(_DASHES) or text.lower() in _NOTHING


def cell_at(row: Row, column: int) -> Cell:
    """Returns the row's cell in that column (from 1), or an empty cell if the row is shorter."""
    if column <= len(row):
        return row[column - 1]
    return Cell("", row[0].line, column, row[0].sheet, area=row[0].area)


def words_of_row(row: Row) -> str:
    """Joins the texts of a row's cells with spaces."""
    return " ".join(cell.text for cell in row if cell.text)


def _column_letters(column: int) -> str:
    """Returns a column's name in a spreadsheet: "A" for 1, and "AA" for 27."""
    return _column_letters((column - 1) // 26) + chr(ord("A") + (column - 1) % 26) if column else ""
