"""What a document is made of, whatever its format. All text has been through `marks.tidy`."""

import re
from dataclasses import dataclass, field

from oddsaudit.reading.formats.spans import Span

# "Table 2." and "Table 2 Mean spins" open a caption; "Table 2 shows" opens a sentence.
CAPTION = re.compile(r"(Table|TABLE|Tab\.) ?([A-Z]?[\d.]*\d[a-z]?|[IVX]+|[A-Z])(?! [a-z]|,|\.?\w)")


@dataclass
class Paragraph:
    text: str
    page: int = 0  # 0 in a format without pages
    is_caption: bool = False  # by its style; its words can tell so too
    is_aside: bool = False  # such as a picture's caption or a running head: no table's title


@dataclass
class Heading:
    text: str
    level: int  # the outermost has the least
    page: int = 0


@dataclass
class Table:
    spans: list[Span]  # a cell that is not on the table's first page has its page as `area`
    captions: list[str] = field(default_factory=list)  # and notes
    page: int = 0


@dataclass
class Listing:
    """Text whose spaces and lines count, such as what a program printed."""

    text: str
    captions: list[str] = field(default_factory=list)
    page: int = 0


Block = Paragraph | Heading | Table | Listing


@dataclass
class Document:
    blocks: list[Block]
    remarks: list[str] = field(default_factory=list)  # on what was not read
