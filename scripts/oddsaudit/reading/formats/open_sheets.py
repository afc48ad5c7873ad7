"""The sheets of an .ods workbook, as the text that their cells show."""

import io
import re
import zipfile
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from lxml import etree

from oddsaudit.reading.formats import limits
from oddsaudit.reading.formats.cells import Cell, Grid
from oddsaudit.reading.formats.documents.marks import raised, tidy
from oddsaudit.reading.formats.number_formats import shown, stored, unrounded_fraction
from oddsaudit.reading.formats.sheets import UNCALCULATED, date_fault, error_fault, name_as_caption
from oddsaudit.reading.formats.spans import Layout, Span

_OFFICE, _TABLE, _TEXT, _STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{part}:1.0}}"
    for part in ("office", "table", "text", "style")
)
_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
_FRACTION = re.compile(r"(?:(\d+) +)?(\d+) */ *([1-9]\d*)")
_SCIENTIFIC = re.compile(r"-?\d+([.,]\d+)?e[-+]?\d+", re.IGNORECASE)
_DIGITS = re.compile(r"\D*?([.,]?\d(?:[\d.,'’\s]*\d)?)\D*")


def read_open_sheets(content: bytes, name: str) -> list[Grid]:
    """One grid for each sheet that holds anything."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parser = etree.XMLParser(resolve_entities=False, no_network=True)
        root = etree.fromstring(archive.read("content.xml"), parser)
    layout, superscripts = Layout(name), _superscript_styles(root)
    grids = []
    for table in root.iterfind(f"{_OFFICE}body/{_OFFICE}spreadsheet/{_TABLE}table"):
        sheet = table.get(f"{_TABLE}name", "")
        if rows := layout.rows(_spans(table, sheet, superscripts, name)):
            grids.append(Grid(name, rows, captions=name_as_caption(sheet)))
    return grids


def _superscript_styles(root: etree._Element) -> set[str]:
    return {
        style.get(f"{_STYLE}name", "")
        for style in root.iter(f"{_STYLE}style")
        for text in style.iter(f"{_STYLE}text-properties")
        if re.match("super|[1-9]", text.get(f"{_STYLE}text-position", ""))
    }


def _spans(table: etree._Element, sheet: str, superscripts: set[str], name: str) -> list[Span]:
    """Equal rows are saved once with their count, and so are equal cells."""
    spans: list[Span] = []
    line = 1
    for row in table.iter(f"{_TABLE}table-row"):
        repeats = _count(row, "rows-repeated")
        if filled := list(_row(row, line, sheet, superscripts, name)):
            limits.ROWS.check(repeats, name)
            limits.CELLS.check(len(spans) + repeats * len(filled), name)
            spans += filled
            for below in range(line + 1, line + repeats):
                spans += (span._replace(cell=span.cell._replace(line=below)) for span in filled)
        line += repeats
    return spans


def _row(
    row: etree._Element, line: int, sheet: str, superscripts: set[str], name: str
) -> Iterator[Span]:
    column = 1
    for cell in row.iterchildren(f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell"):
        repeats = _count(cell, "columns-repeated")
        text, fault, number = _content(cell, superscripts)
        if text and cell.tag == f"{_TABLE}table-cell":
            limits.COLUMNS.check(column + repeats - 1, f"{name}, sheet {sheet}, row {line}")
            size = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
            for at in range(column, column + repeats):
                yield Span(Cell(text, line, at, sheet, fault, number), *size)
        column += repeats


def _count(element: etree._Element, what: str) -> int:
    return max(1, int(element.get(f"{_TABLE}number-{what}", 1)))


def _content(cell: etree._Element, superscripts: set[str]) -> tuple[str, str, str]:
    """A cell's text, its fault and its stored number."""
    text = tidy(" ".join(_text(part, superscripts) for part in cell.iterchildren(f"{_TEXT}p")))
    kind, value = cell.get(f"{_OFFICE}value-type"), cell.get(f"{_OFFICE}value")
    if cell.get(f"{_CALC}value-type") == "error":
        return text, error_fault(text), ""
    if kind in ("date", "time"):
        date = cell.get(f"{_OFFICE}{kind}-value", text)
        return date, date_fault(date), ""
    if kind in ("float", "percentage", "currency") and value:
        number = float(value)
        try:
            return _plain(text, number, kind == "percentage"), "", stored(number)
        except ValueError as error:
            return stored(number), str(error), stored(number)
    if not text and kind != "string" and cell.get(f"{_TABLE}formula"):
        return "=", UNCALCULATED, ""
    return text or tidy(cell.get(f"{_OFFICE}string-value", "")), "", ""


def _text(element: etree._Element, superscripts: set[str]) -> str:
    if element.tag in (f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break"):
        return " "
    inner = (_text(child, superscripts) + (child.tail or "") for child in element)
    text = (element.text or "") + "".join(inner)
    return raised(text) if element.get(f"{_TEXT}style-name") in superscripts else text


def _plain(text: str, number: float, is_percentage: bool) -> str:
    """The digits shown, with a decimal point. The number tells what its locale's marks mean."""
    if not text.strip("#"):
        return shown(number, "General")
    if _SCIENTIFIC.fullmatch(text):
        return text.replace(",", ".")
    value = Decimal(stored(number)).scaleb(2 * is_percentage)
    minus, percent = "-" * (number < 0), "%" * ("%" in text)
    if fraction := _FRACTION.search(text):
        near = int(fraction[1] or 0) + Fraction(int(fraction[2]), int(fraction[3]))
        return minus + unrounded_fraction(near, Fraction(abs(value))) + percent
    if found := _DIGITS.fullmatch(text):
        *before, last = re.split("[.,]", found[1])
        for decimals in (len(last) if before else 0, 0):
            printed = Decimal(re.sub(r"\D", "", found[1])).scaleb(-decimals)
            if abs(printed - abs(value)) <= Decimal(1).scaleb(-decimals) + abs(value) / 10**14:
                return f"{minus}{printed:f}{percent}"
    elif not number:  # an accountant's dash
        return "0"
    raise ValueError(f"the cell shows {text} but holds {number:g}; give it a plain number format")
