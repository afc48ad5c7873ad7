"""Tells which of a PDF's rows make a table, and which are headings and paragraphs."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from oddsaudit.reading.formats.documents.blocks import (
    CAPTION,
    DocumentBlock,
    DocumentTable,
    Heading,
    Paragraph,
)
from oddsaudit.reading.formats.documents.pdf.columns import spans_of
from oddsaudit.reading.formats.documents.pdf.rows import Box, PageRow

_WIDEST_STEP = 3.6  # ems from one row of a table to the next
_LONGEST_HEADING = 150
_LONGEST_NUMBER = 40
_NUMBERING = re.compile(r"(\d\d?\.?)+|[A-Z]\.?(\d\.?)*|[IVX]+\.")
_LIST_MARK = re.compile(r"[•◦▪‣\uf0b7\ufffd]|\[\d+\]|\d+[.)]")


def blocks_of(rows: Sequence[PageRow]) -> Iterator[DocumentBlock]:
    """Yields the tables, headings and paragraphs that the rows of a whole PDF make up."""
    sizes: Counter[float] = Counter()
    for line in (line for row in rows for box in row.boxes for line in box.lines):
        sizes[round(line.em, 1)] += len(line.text)
    body = sizes.most_common(1)[0][0] if sizes else 0
    start = 0
    while start < len(rows):
        table, end = _table_from(rows, start, body)
        end = max(end, start + 1)
        if len(table) > 1 and any(_has_digits(box) for row in table for box in row.boxes):
            yield DocumentTable(spans_of(table), page=table[0].page)
        else:  # such as prose with gaps where its formulas are drawn
            yield from (_as_text(row, body) for row in rows[start:end])
        start = end


def _has_digits(box: Box) -> bool:
    """Tells whether the box is a number, or a short text with a digit."""
    return box.is_figure or (len(box.text) < _LONGEST_NUMBER and any(map(str.isdigit, box.text)))


def _as_text(row: PageRow, body: float) -> DocumentBlock:
    """Returns a row outside any table as a heading or a paragraph, without a list's bullet.

    `body` is the size of the document's ordinary type.
    """
    box = row.boxes[-1]
    if not _is_heading(row, body):
        is_listed = len(row.boxes) == 2 and _LIST_MARK.fullmatch(row.boxes[0].text)
        return Paragraph(box.text if is_listed else row.text, row.page)
    return Heading(box.text, -round(2 * box.em), row.page)


def _is_heading(row: PageRow, body: float) -> bool:
    """Tells whether a row is a heading: larger than the `body` type, or bold after a number."""
    *before, box = row.boxes
    if len(before) > 1 or len(box.text) > _LONGEST_HEADING or CAPTION.match(box.text):
        return False
    if before and (box.is_figure or not _NUMBERING.fullmatch(before[0].text)):
        return False
    return box.em > 1.12 * body or bool(
        before and box.lines[0].is_bold and before[0].lines[0].is_bold
    )


def _has_cells(row: PageRow, body: float) -> bool:
    """Tells whether a row has several cells, and is no list item and no numbered heading."""
    if len(row.boxes) == 2 and _LIST_MARK.fullmatch(row.boxes[0].text):
        return row.boxes[1].is_figure
    return len(row.boxes) > 1 and not _is_heading(row, body)


def _table_from(rows: Sequence[PageRow], start: int, body: float) -> tuple[list[PageRow], int]:
    """Returns the rows of a table that begins at `start`, and the index of the row after them.

    If no table begins there, it returns no rows and `start`.
    """
    first = next((n for n in range(start, len(rows))[:3] if _has_cells(rows[n], body)), None)
    if first is None or not all(
        _is_group_header(rows[n], rows[n + 1 : first + 3]) for n in range(start, first)
    ):
        return [], start
    table, end = list(rows[start : first + 1]), first + 1
    while end < len(rows):
        if rows[end].page != table[-1].page:
            end_of_header = _after_repeated_header(table, rows, end)
            if not _runs_on(table, rows[end_of_header : end_of_header + 1], end_of_header > end):
                break
            end = end_of_header
        elif not _is_next_row(table, rows[end], rows[end + 1 : end + 2], body):
            break
        table.append(rows[end])
        end += 1
    return table, end


def _is_group_header(row: PageRow, below: Sequence[PageRow]) -> bool:
    """Tells whether the row is one header over some columns of the rows below, and not a title."""
    box = row.boxes[0]
    fullest = max(below, key=lambda other: len(other.boxes)).boxes
    is_title = abs(box.middle - (fullest[0].left + fullest[-1].right) / 2) < 0.6 * box.em
    is_inside = fullest[0].right < box.left and box.right < fullest[-1].right + 3 * box.em
    is_text = len(row.boxes) > 1 or CAPTION.match(box.text) or box.text.endswith((".", ":"))
    return is_inside and _follows(row, below[0]) and not is_title and not is_text


def _follows(above: PageRow, below: PageRow) -> bool:
    """Tells whether one row stands close below the other, on the same page."""
    bottom = max(box.last for box in above.boxes)
    step = _WIDEST_STEP * below.boxes[0].em
    return above.page == below.page and above.first < below.first < bottom + step


def _is_next_row(
    table: Sequence[PageRow], row: PageRow, after: Sequence[PageRow], body: float
) -> bool:
    """Tells whether a row on the same page still belongs to the table above it.

    `after` holds the row that comes next, if there is one.
    """
    if not _follows(table[-1], row):
        return False
    has_body = any(_has_figures(other) for other in table[1:3]) or len(table) > 3
    if _has_cells(row, body):
        # A header after a wider step than the rows' own starts another table.
        steps = row.first - table[-1].last, table[-1].first - table[-2:][0].last
        return not (has_body and not _has_figures(row) and steps[0] > 1.3 * steps[1])
    if len(row.boxes) > 1 or CAPTION.match(row.text) or _is_heading(row, body):
        return False
    if not after or not _has_cells(after[0], body) or not _follows(row, after[0]):
        return has_body and row.boxes[0].is_figure and _is_aligned(row, table)
    # A subheading, unless it is the title of a table with a header of its own.
    return len(row.boxes[0].lines) == 1 and (not has_body or _has_figures(after[0]))


def _has_figures(row: PageRow) -> bool:
    """Tells whether any cell of the row but the first is a number."""
    return any(box.is_figure for box in row.boxes[1:])


def _is_aligned(row: PageRow, table: Sequence[PageRow]) -> bool:
    """Tells whether each box of the row stands under a box in the table's first or last rows."""
    above = [box for other in (*table[:3], *table[-3:]) for box in other.boxes]
    return all(any(box.overlaps(other) for other in above) for box in row.boxes)


def _after_repeated_header(table: Sequence[PageRow], rows: Sequence[PageRow], start: int) -> int:
    """Returns the index of the first row from `start` on that is no repeat of the header."""
    end = start
    for header, row in zip(table[:-1], rows[start : start + 4], strict=False):
        if header.text != row.text:
            break
        end += 1
    return end


def _runs_on(table: Sequence[PageRow], next_rows: Sequence[PageRow], repeats_header: bool) -> bool:
    """Tells whether a page's first row goes on with the table that ended the page before."""
    return any(
        len(row.boxes) > 1 and (repeats_header or (_has_figures(row) and _is_aligned(row, table)))
        for row in next_rows
    )
