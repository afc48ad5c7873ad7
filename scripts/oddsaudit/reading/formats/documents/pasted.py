"""The text of a page that was copied from a browser, with each cell of a table on its own line.

Nothing marks where a row ends, so a table is taken only if its header and its columns agree on it.
"""

import re
from collections.abc import Iterator, Sequence

from oddsaudit.reading.figures import is_figure
from oddsaudit.reading.formats import limits
from oddsaudit.reading.formats.cells import Cell, is_blank
from oddsaudit.reading.formats.documents.blocks import Block, Document, Paragraph, Table
from oddsaudit.reading.formats.documents.marks import tidy
from oddsaudit.reading.formats.spans import Span

_BAR = re.compile(r"^[ \t]*\|[ \t]*$", re.MULTILINE)  # some programs end each cell with one
_NAME = re.compile(r"(?:[^,;|\t ]| (?! )){0,60}(?<![.:!?])")
_BODY = re.compile(r"[if](?:[if ]|w(?=[if ]))*")  # in `_kind`s
_WIDEST = 40


def read_pasted_page(text: str, name: str) -> Document | None:
    """Returns the page's tables and paragraphs, or None if it has no such table."""
    has_bars = _BAR.search(text) is not None
    limits.ROWS.check(text.count("\n"), name)
    cells = list(
        _between_bars(text) if has_bars else filter(None, map(str.strip, text.splitlines()))
    )
    kinds = "".join(map(_kind, cells))
    blocks: list[Block] = []
    done = 0
    for body in _BODY.finditer(kinds):
        if found := _shape(kinds, done, body.start(), body.end(), has_bars):
            start, width = found
            texts = enumerate(map(tidy, cells[start : body.end()]))
            table = [Span(Cell(text, n // width + 1, n % width + 1)) for n, text in texts]
            blocks += [*_paragraphs(cells[done:start]), Table(table)]
            done = body.end()
    return Document([*blocks, *_paragraphs(cells[done:])]) if blocks else None


def _between_bars(text: str) -> Iterator[str]:
    """A cell may wrap. Prose has no bar after it, so only its last line is taken for a cell."""
    *cells, rest = _BAR.split(text)
    for number, cell in enumerate(cells):
        lines = [line.strip() for line in cell.splitlines() if line.strip()]
        if number and all(map(_NAME.fullmatch, [*lines[:-1], " ".join(lines)])):
            yield " ".join(lines)
        else:
            yield from [*(f"{line}\t" for line in lines[:-1]), *lines[-1:]]
    yield from (f"{line}\t" for line in rest.splitlines())  # the tab keeps a line out of a table


def _kind(cell: str) -> str:
    """A letter for a whole number (i), another figure (f), a name (w), prose (p) or a blank."""
    if "\t" in cell:
        return "p"
    if is_figure(cell):
        return "i" if cell.isdecimal() else "f"
    return " " if is_blank(cell) else "w" if _NAME.fullmatch(cell) else "p"


def _shape(kinds: str, free: int, first: int, end: int, has_bars: bool) -> tuple[int, int] | None:
    """Where the table starts whose figures lie from `first` to `end`, and its width."""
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
    """Joins lines up to the end of a sentence. Cells that count 1, 2, 3 only number their rows."""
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
