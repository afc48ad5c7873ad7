"""Reads the text of a page that was copied from a browser, with each cell on a line of its own.

Nothing marks where a row ends, so a table is taken only if its header and its columns agree on it.
"""

import re
from collections.abc import Iterator, Sequence

from oddsaudit.reading.figures import is_figure
from oddsaudit.reading.formats import limits
from oddsaudit.reading.formats.cells import Cell, is_blank
from oddsaudit.reading.formats.documents.blocks import (
    Document,
    DocumentBlock,
    DocumentTable,
    Paragraph,
)
from oddsaudit.reading.formats.documents.marks import tidy
from oddsaudit.reading.formats.spans import Span

_BAR = re.compile(r"^[ \t]*\|[ \t]*$", re.MULTILINE)  # some programs end each cell with one
_NAME = re.compile(r"(?:[^,;|\t ]| (?! )){0,60}(?<![.:!?])")
_BODY = re.compile(r"[if](?:[if ]|w(?=[if ]))*")  # in `_kind`s
_WIDEST = 40


def read_pasted_page(text: str, name: str) -> Document | None:
    """Returns the page's tables and paragraphs, or None if no table has one cell to a line."""
    has_bars = _BAR.search(text) is not None
    limits.ROWS.check(text.count("\n"), name)
    cells = list(
        _between_bars(text) if has_bars else filter(None, map(str.strip, text.splitlines()))
    )
    kinds = "".join(map(_kind, cells))
    blocks: list[DocumentBlock] = []
    done = 0
    for body in _BODY.finditer(kinds):
        if found := _start_and_width(kinds, done, body.start(), body.end(), has_bars):
            start, width = found
            texts = enumerate(map(tidy, cells[start : body.end()]))
            table = [Span(Cell(text, n // width + 1, n % width + 1)) for n, text in texts]
            blocks += [*_paragraphs(cells[done:start]), DocumentTable(table)]
            done = body.end()
    return Document([*blocks, *_paragraphs(cells[done:])]) if blocks else None


def _between_bars(text: str) -> Iterator[str]:
    """Yields the cells and the lines of prose of a text in which a lone "|" ends each cell.

    A cell may wrap over lines. Prose has no bar after it, so only the last line before a bar is
    taken for a cell. A line of prose is yielded with a tab at its end.
    """
    *cells, rest = _BAR.split(text)
    for number, cell in enumerate(cells):
        lines = [line.strip() for line in cell.splitlines() if line.strip()]
        if number and all(map(_NAME.fullmatch, [*lines[:-1], " ".join(lines)])):
            yield " ".join(lines)
        else:
            yield from [*(f"{line}\t" for line in lines[:-1]), *lines[-1:]]
    yield from (f"{line}\t" for line in rest.splitlines())  # the tab keeps a line out of a table


def _kind(cell: str) -> str:
    """Classes a line: whole number (i), other number (f), name (w), prose (p) or blank (space)."""
    if "\t" in cell:
        return "p"
    if is_figure(cell):
        return "i" if cell.isdecimal() else "f"
    return " " if is_blank(cell) else "w" if _NAME.fullmatch(cell) else "p"


def _start_and_width(
    kinds: str, free: int, first: int, end: int, has_bars: bool
) -> tuple[int, int] | None:
    """Returns the line at which a table starts and its number of columns, or None if none fits.

    `kinds` has each line's `_kind`, and the table's numbers lie from `first` up to `end`. The
    header starts at `free` or later. A width fits if each column then holds one kind of thing.
    """
    names = len(re.split("[^w ]", kinds[max(free, first - _WIDEST) : first])[-1])
    for labels in (0, 1):  # each row may open with a name
        body = kinds[first - labels : end]
        # Bars show where the header starts. Without them, titles may stand above it.
        for width in range(names - labels, 1, -1)[: 1 if has_bars else None]:
            rows = body.rstrip() + " " * (-len(body.rstrip()) % width) * has_bars
            columns = [set(rows[n::width]) - {" "} for n in range(width)]
            if has_bars:
                is_even = all(column == {"w"} or "w" not in column for column in columns)
                is_even &= len(next(filter(None, columns))) == 1 and len(rows) - len(body) < 2
            else:
                is_even = all(len(column) == 1 for column in columns) and len(set(rows)) > 1
            if is_even and "f" in rows and len(rows) >= 2 * width and not len(rows) % width:
                return first - labels - width, width
    return None


def _paragraphs(lines: Sequence[str]) -> Iterator[Paragraph]:
    """Joins lines into paragraphs, each up to the end of a sentence or a lone whole number.

    Lines that count 1, 2, 3 only number their rows, and are left out.
    """
    words: list[str] = []
    count = 0
    for line in lines:
        if line in ("1", str(count + 1)):
            count = int(line)
        else:
            words.append(line)
        if line.isdecimal() or line.rstrip().endswith((".", ":", "!", "?")):
            yield Paragraph(tidy(" ".join(words)))
            words = []
    yield Paragraph(tidy(" ".join(words)))
