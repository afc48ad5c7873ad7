"""Reads the sheets of an .ods workbook, as the text that their cells show."""

import io
import re
import zipfile
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from lxml import etree

from oddsaudit.reading.formats import archives, limits
from oddsaudit.reading.formats.cells import Cell, Grid, tagged
from oddsaudit.reading.formats.documents.marks import lowered, raised, tidy
from oddsaudit.reading.formats.number_formats import (
    shown_digits,
    stored_digits,
    unrounded_fraction,
    with_meaningful_text,
)
from oddsaudit.reading.formats.sheets import (
    UNCALCULATED,
    HiddenParts,
    date_fault,
    error_fault,
    sheet_as_grid,
)
from oddsaudit.reading.formats.spans import RowBuilder, Span

_OFFICE, _TABLE, _TEXT, _STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{part}:1.0}}"
    for part in ("office", "table", "text", "style")
)
_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
_FRACTION = re.compile(r"(?:(\d+) +)?(\d+) */ *([1-9]\d*)")
_SCIENTIFIC = re.compile(r"-?\d+([.,]\d+)?e[-+]?\d+", re.IGNORECASE)
_DIGITS = re.compile(r"[.,]?\d(?:[\d.,'’\s]*\d)?")
_ROWS_REPEATED = re.compile(rb'rows-repeated="(\d{1,20})"')
_CELLS_REPEATED = re.compile(rb'columns-repeated="(\d{1,20})"[^>]*+(?<!/)><text:p')


def read_open_sheets(content: bytes, name: str) -> list[Grid]:
    """Returns a grid for each sheet of an .ods file that holds anything."""
    builder, grids = RowBuilder(name), []
    looks: dict[str, str] = {}
    spans: list[Span] = []
    line, hidden = 1, HiddenParts()
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        _check_size(archive, name)
        tags = f"{_STYLE}style", f"{_TABLE}table-row", f"{_TABLE}table"
        xml = archive.open("content.xml")
        for _, element in etree.iterparse(xml, tag=tags, resolve_entities=False):
            table = next(element.iterancestors(tags[2]), element)
            sheet = table.get(f"{_TABLE}name", "")
            if element.tag == tags[0]:
                looks[element.get(f"{_STYLE}name", "")] = _look(element)
            elif element.tag == tags[1]:
                # Equal rows are saved once with their count, and so are equal cells.
                repeats = _count(element, "rows-repeated")
                filled = list(_row(element, line, sheet, looks, name))
                limits.CELLS.check(len(spans) + repeats * len(filled), name)
                spans += filled
                for below in range(line + 1, line + repeats) if filled else ():
                    spans += (span._replace(cell=span.cell._replace(line=below)) for span in filled)
                if filled and _is_hidden(element):
                    hidden.lines.update(range(line, line + repeats))
                line += repeats
            else:
                _add_hidden_columns(element, hidden)
                if rows := builder.rows(spans):
                    grids.append(sheet_as_grid(name, sheet, rows, hidden))
                spans, line, hidden = [], 1, HiddenParts()
            element.clear()
    return grids


def _check_size(archive: zipfile.ZipFile, name: str) -> None:
    """Refuses too many rows or cells with text, repeats included, before any is parsed."""
    rows = cells = 0
    for chunk in archives.chunks_of(archive, "content.xml"):
        for row in chunk.split(b"<table:table-row"):
            if filled := row.count(b"</table:table-cell>") * (b"<text:p" in row):
                down = _ROWS_REPEATED.search(row)
                repeats = int(down[1]) if down else 1
                rows += repeats
                cells += repeats * (filled + sum(int(n) - 1 for n in _CELLS_REPEATED.findall(row)))
        limits.ROWS.check(rows, name)
        limits.CELLS.check(cells, name)


def _is_hidden(element: etree._Element) -> bool:
    """Tells whether a row or a column is hidden, by hand or by a filter."""
    return element.get(f"{_TABLE}visibility") in ("collapse", "filter")


def _add_hidden_columns(table: etree._Element, hidden: HiddenParts) -> None:
    """Enters the columns that a sheet's XML hides."""
    last = 0
    for column in table.iter(f"{_TABLE}table-column"):
        first, last = last + 1, last + _count(column, "columns-repeated")
        if _is_hidden(column):
            hidden.add_columns(first, last)


def _look(style: etree._Element) -> str:
    """Returns what a style does to text: "struck", "raised", "lowered", or "" for none of these."""
    for text in style.iter(f"{_STYLE}text-properties"):
        if text.get(f"{_STYLE}text-line-through-style", "none") != "none":
            return "struck"
        if found := re.match("(super|[1-9])|sub|-", text.get(f"{_STYLE}text-position", "")):
            return "raised" if found[1] else "lowered"
    return ""


def _row(
    row: etree._Element, line: int, sheet: str, looks: dict[str, str], name: str
) -> Iterator[Span]:
    """Yields the cells of one row that show any text. `looks` holds each style's `_look`."""
    column = 1
    for cell in row.iterchildren(f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell"):
        repeats = _count(cell, "columns-repeated")
        text, fault, number = _content(cell, looks)
        is_struck = looks.get(cell.get(f"{_TABLE}style-name", "")) == "struck"
        if text and cell.tag == f"{_TABLE}table-cell" and not is_struck:
            limits.COLUMNS.check(column + repeats - 1, f"{name}, sheet {sheet}, row {line}")
            size = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
            for at in range(column, column + repeats):
                yield Span(Cell(text, line, at, sheet, fault, number), *size)
        column += repeats


def _count(element: etree._Element, what: str) -> int:
    """Returns a count that a row or a cell declares, such as "rows-spanned"; by default 1."""
    return max(1, int(element.get(f"{_TABLE}number-{what}", 1)))


def _content(cell: etree._Element, looks: dict[str, str]) -> tuple[str, str, str]:
    """Returns the text that a cell shows, why it is unusable if it is, and its unrounded number."""
    text = tidy(" ".join(_text(part, looks) for part in cell.iterchildren(f"{_TEXT}p")))
    kind, value = cell.get(f"{_OFFICE}value-type"), cell.get(f"{_OFFICE}value")
    if cell.get(f"{_CALC}value-type") == "error":
        return text, error_fault(text), ""
    if kind in ("date", "time"):
        date = cell.get(f"{_OFFICE}{kind}-value", text)
        return date, date_fault(date), ""
    if kind in ("float", "percentage", "currency") and value:
        number = float(value)
        try:
            return _without_locale(text, number, kind == "percentage"), "", stored_digits(number)
        except ValueError as error:
            return stored_digits(number), str(error), stored_digits(number)
    if not text and kind != "string" and cell.get(f"{_TABLE}formula"):
        return "=", UNCALCULATED, ""
    return text or tidy(cell.get(f"{_OFFICE}string-value", "")), "", ""


def _text(element: etree._Element, looks: dict[str, str]) -> str:
    """Returns the text in an element, with scripts raised or lowered and struck parts left out."""
    if element.tag in (f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break"):
        return " "
    inner = (_text(child, looks) + (child.tail or "") for child in element)
    text = (element.text or "") + "".join(inner)
    look = looks.get(element.get(f"{_TEXT}style-name", ""), "")
    return {"struck": "", "raised": raised(text), "lowered": lowered(text)}[look] if look else text


def _without_locale(text: str, number: float, is_percentage: bool) -> str:
    """Rewrites the text that a cell shows for `number` in plain digits: "1.234,5 €" is "1234.5".

    The number tells which mark is the decimal one. Text that does not show the number is tagged.
    Raises ValueError for a rounded fraction.
    """
    if not text.strip("#"):
        return shown_digits(number, "General")
    if _SCIENTIFIC.fullmatch(text):
        return text.replace(",", ".")
    value = Decimal(stored_digits(number)).scaleb(2 * is_percentage)
    minus, percent = "-" * (number < 0), "%" * ("%" in text)
    if fraction := _FRACTION.search(text):
        near = int(fraction[1] or 0) + Fraction(int(fraction[2]), int(fraction[3]))
        return minus + unrounded_fraction(near, Fraction(abs(value))) + percent
    for found in reversed(list(_DIGITS.finditer(text))):
        *before, last = re.split("[.,]", found[0])
        for decimals in (len(last) if before else 0, 0):
            printed = Decimal(re.sub(r"\D", "", found[0])).scaleb(-decimals)
            if abs(printed - abs(value)) <= Decimal(1).scaleb(-decimals) + abs(value) / 10**14:
                return with_meaningful_text(
                    text[: found.start()], f"{minus}{printed:f}", text[found.end() :]
                )
    if not number and not _DIGITS.search(text):  # an accountant's dash
        return "0"
    return tagged("number format", text)
