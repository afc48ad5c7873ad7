"""Reads a PDF with a text layer into blocks. A table may run on over several pages."""

import io
import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import pdfplumber
from pdfminer.pdfdocument import PDFEncryptionError
from pdfminer.pdfpage import PDFPage
from pdfplumber.utils.exceptions import PdfminerException

from oddsaudit.base.errors import InputError
from oddsaudit.base.wording import listed
from oddsaudit.reading.formats import limits
from oddsaudit.reading.formats.archives import PASSWORD
from oddsaudit.reading.formats.documents.blocks import Document, Paragraph
from oddsaudit.reading.formats.documents.marks import tag_if_beside_digit, with_glyphs_tagged
from oddsaudit.reading.formats.documents.outline import unread_pictures
from oddsaudit.reading.formats.documents.pdf.rows import PageRow, rows_of
from oddsaudit.reading.formats.documents.pdf.runs import PageStrokes, Stroke, TextRun, runs_of
from oddsaudit.reading.formats.documents.pdf.tables import blocks_of

logging.getLogger("pdfminer").setLevel(logging.CRITICAL)  # it remarks on colours and fonts

_BOLD = re.compile(r"bold|black|heavy|medi|bx", re.IGNORECASE)
_PAGE_NUMBER = re.compile(r"(page )?[-–— ]*\d{1,4}( ?(of|/) ?\d{1,4})?[-–— ]*", re.IGNORECASE)
_THIN = 3  # points: a rectangle thinner than this is a rule
_SCAN = "run text recognition (OCR) on it and compare the digits, or type the table into a CSV file"


def read_pdf(content: bytes, name: str) -> Document:
    """Returns the blocks of a PDF, with remarks on its pictures and its scanned pages.

    Raises InputError if it holds no text at all.
    """
    pages: list[list[PageRow]] = []
    scans, pictures = [], 0
    pdf = _opened(content, name)  # not closed, since that would first load every page
    for count, _ in enumerate(PDFPage.create_pages(pdf.doc), 1):
        limits.PAGES.check(count, name)
    is_tex = any("TeX" in str(pdf.metadata.get(key)) for key in ("Creator", "Producer"))
    for page in pdf.pages:
        pages.append(list(_rows(page, is_tex)))
        is_scan = any(i["width"] * i["height"] > page.width * page.height / 2 for i in page.images)
        scans += [page.page_number] * is_scan
        pictures += 0 if is_scan else len(page.images)
        page.close()  # or every page's glyphs stay in memory
    if not any(pages):
        raise InputError(f"{name}: this PDF holds no text, so it may be a scan; {_SCAN}")
    margins = _take_margins(pages)
    blocks = [*blocks_of([row for rows in pages for row in rows]), *margins]
    remarks = unread_pictures(pictures, name)
    if scans:
        remarks.append(
            f"{name}, page {listed(scans)}: a scan, of which only recognised text was read; "
            "compare its digits with the page"
        )
    return Document(blocks, remarks)


def _opened(content: bytes, name: str) -> pdfplumber.pdf.PDF:
    """Opens a PDF with pdfplumber. Raises InputError if it is locked with a password."""
    try:
        return pdfplumber.open(io.BytesIO(content))
    except PdfminerException as error:
        if isinstance(error.args[0], PDFEncryptionError):
            raise InputError(f"{name}: this PDF {PASSWORD}") from None
        raise


def _rows(page: Any, is_tex: bool) -> Iterator[PageRow]:
    """Yields the rows in a page's visible part. Text on its side is read as a page of its own."""
    turned: defaultdict[int, list[TextRun]] = defaultdict(list)
    left, bottom, right, top = _crop_box(page)
    for char in page.chars:
        a, b, _, _, x, y = char["matrix"]
        turns = (0 if a > 0 else 2) if abs(a) >= abs(b) else (1 if b > 0 else 3)
        glyph, outside = _glyph(char, turns), max(left - x, x - right, bottom - y, y - top)
        if 0 < outside < glyph.em:  # the edge may cut through a number
            glyph.text = tag_if_beside_digit("edge of the page")
        if max(outside, 0) < glyph.em:
            turned[turns].append(glyph)
    for turns, glyphs in sorted(turned.items()):
        rules = _strokes(page, turns)
        yield from rows_of(runs_of(glyphs, rules, is_tex), rules, page.page_number)


def _crop_box(page: Any) -> tuple[float, float, float, float]:
    """Returns the left, bottom, right and top edges of the part of a page that is shown.

    pdfplumber's own `cropbox` is wrong on a rotated page.
    """
    x0, y0, x1, y1 = page.page_obj.mediabox
    left, bottom, right, top = page.page_obj.cropbox
    margins, turns = [left - x0, bottom - y0, x1 - right, y1 - top], page.rotation // 90
    left, bottom, right, top = margins[turns:] + margins[:turns]
    return left, bottom, page.width - right, page.height - top


def _upright(x: float, y: float, turns: int) -> tuple[float, float]:
    """Rotates a point of the PDF by quarter turns so that its text reads normally, with y down."""
    return ((x, -y), (y, x), (-x, y), (-y, -x))[turns]


def _extent(shape: dict[str, Any], turns: int) -> tuple[list[float], list[float]]:
    """Returns [left, right] and [top, bottom] of a glyph or a shape, once it is turned upright."""
    corners = _upright(shape["x0"], shape["y0"], turns), _upright(shape["x1"], shape["y1"], turns)
    xs, ys = zip(*corners, strict=True)
    return sorted(xs), sorted(ys)


def _glyph(char: dict[str, Any], turns: int) -> TextRun:
    """Makes a run of one of pdfplumber's characters. A glyph without a character is tagged."""
    (left, right), (top, bottom) = _extent(char, turns)
    _, baseline = _upright(*char["matrix"][4:], turns)  # type: ignore[call-arg]
    if bottom < baseline and char["text"].isalnum():  # raised by the operator Ts, not the matrix
        baseline = bottom - 0.2 * (bottom - top)
    is_bold = _BOLD.search(str(char["fontname"])) is not None
    text = "\ufffd" if char["text"].startswith("(cid:") else char["text"]
    text = with_glyphs_tagged(text) or tag_if_beside_digit("unknown glyph")
    return TextRun(text, left, right, baseline, bottom - top, is_bold)


def _strokes(page: Any, turns: int) -> PageStrokes:
    """Collects a page's lines, thin rectangles and the sides of outlined ones, but no shading."""
    across, down = [], []
    for shape in (*page.lines, *page.rects, *page.curves):
        (left, right), (top, bottom) = _extent(shape, turns)
        is_outline = shape["object_type"] == "rect" and (shape["stroke"] or shape.get("evenodd"))
        if bottom - top < _THIN and right - left > bottom - top:
            across.append(Stroke((top + bottom) / 2, left, right))
        elif right - left < _THIN:
            down.append(Stroke((left + right) / 2, top, bottom))
        elif is_outline:
            across += [Stroke(top, left, right), Stroke(bottom, left, right)]
            down += [Stroke(left, top, bottom), Stroke(right, top, bottom)]
    return PageStrokes(across, down)


def _take_margins(pages: Sequence[list[PageRow]]) -> list[Paragraph]:
    """Removes page numbers and running heads from the pages, and returns each head once.

    Otherwise they would part a table from its rest on the next page.
    """
    edges = [(rows, row) for rows in pages for row in _edges(rows)]
    counts = Counter(_without_page_number(row) for _, row in edges)
    heads: dict[str, Paragraph] = {}
    for rows, row in edges:
        text = _without_page_number(row)
        if text != row.text or (counts[text] > 1 and not text.startswith("Tab")):
            rows.remove(row)
            heads.setdefault(text, Paragraph(text, row.page, is_aside=True))
    return list(heads.values())


def _edges(rows: Sequence[PageRow]) -> Iterator[PageRow]:
    """Yields the highest and the lowest row of a page, each if it stands apart from the rest."""
    down = sorted(rows, key=lambda row: row.first)
    if len(down) > 1:
        lowest = max(box.last for row in down[:-1] for box in row.boxes)
        for row, gap in (
            (down[0], down[1].first - down[0].last),
            (down[-1], down[-1].first - lowest),
        ):
            if gap > 2.2 * row.boxes[0].em and len(row.boxes) <= 3 and row.first == row.last:
                yield row


def _without_page_number(row: PageRow) -> str:
    """Returns a row's text without its page number, such as "7" or "Page 7 of 9", if it has one."""
    texts = [box.text for box in row.boxes]
    others = [text for text in texts if not _PAGE_NUMBER.fullmatch(text)]
    if others and str(row.page) not in re.findall(r"\d+", " ".join(set(texts) - set(others)))[:1]:
        return row.text  # beside words, only the page's own number is sure to be one
    has_figures = sum(box.is_figure for box in row.boxes) > 1  # then it is a table's row
    return row.text if has_figures else " ".join(others)
