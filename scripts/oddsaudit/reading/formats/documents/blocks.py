"""The blocks of which a document is made, whatever its format: paragraphs, headings and tables.

All text but a listing's has been through `marks.tidy`.
"""

import re
from dataclasses import dataclass, field

from oddsaudit.reading.formats.spans import Span

# "Table 2." and "Table 2 Mean spins" open a caption; "Table 2 shows" opens a sentence.
CAPTION = re.compile(r"(Table|TABLE|Tab\.) ?([A-Z]?[\d.]*\d[a-z]?|[IVX]+|[A-Z])(?! [a-z]|,|\.?\w)")


@dataclass
class Paragraph:
    """Holds a paragraph of running text, or a caption that no table has taken yet."""

    text: str
    page: int = 0  # 0 in a format without pages
    is_caption: bool = False  # by its style; its words can tell so too
    is_aside: bool = False  # such as a picture's caption or a running head: no table's title


@dataclass
class Heading:
    """Holds the title of a document or of one of its sections."""

    text: str
    level: int  # the outermost has the least
    page: int = 0


@dataclass
class DocumentTable:
    """Holds a table's cells as its document places them, with its captions and notes."""

    spans: list[Span]  # a cell that is not on the table's first page has its page as `area`
    captions: list[str] = field(default_factory=list)  # and notes
    page: int = 0


@dataclass
class Listing:
    """Holds text whose spaces and line ends count, such as what a program printed."""

    text: str
    captions: list[str] = field(default_factory=list)
    page: int = 0


DocumentBlock = Paragraph | Heading | DocumentTable | Listing


@dataclass
class Document:
    """Holds a document's blocks in the order of reading, and remarks on what was not read."""

    blocks: list[DocumentBlock]
    remarks: list[str] = field(default_factory=list)  # on what was not read
