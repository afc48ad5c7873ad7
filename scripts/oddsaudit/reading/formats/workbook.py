"""The sheets of an .xlsx workbook, as the text that their cells show."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import repeat
from typing import Any, NamedTuple

import openpyxl
from openpyxl.worksheet.cell_range import CellRange

from oddsaudit.reading.formats import limits
from oddsaudit.reading.formats.cells import Cell, Grid, trim
from oddsaudit.reading.formats.number_formats import shown, stored
from oddsaudit.reading.formats.sheets import UNCALCULATED, date_fault, error_fault, name_as_caption
from oddsaudit.reading.formats.spans import Layout, Span

_LAST_ROW = limits.Limit(2**20, "rows in a sheet")
_PREFIX = rb"(?:\w{1,9}:)?"  # some programs write <x:row>
_MERGED = re.compile(rb"mergeCell\s+ref=[\"']([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})")
_RECALCULATE = re.compile(rb"fullCalcOnLoad=[\"'](1|true)")


class _Survey(NamedTuple):
    """What openpyxl does not tell when it reads row by row."""

    has_formulas: bool
    asks_to_recalculate: bool  # then a formula's saved 0 is a placeholder
    merged: dict[str, list[bytes]]  # ranges such as A2:A3, by the sheet's path in the archive


def read_workbook(content: bytes, name: str) -> list[Grid]:
    """One grid for each sheet that holds anything."""
    survey = _survey(content, name)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which hold no numbers
        return list(_grids(content, name, survey))


def _survey(content: bytes, name: str) -> _Survey:
    """Also refuses what is too large, before it is parsed."""
    rows = cells = 0
    has_formulas = asks_to_recalculate = False
    merged = {}
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for part in archive.namelist():
            if part.startswith("xl/workbook"):
                asks_to_recalculate |= bool(_RECALCULATE.search(archive.read(part)))
            elif "worksheets/" in part:
                xml = archive.read(part)
                rows += _count(rb"</%brow>" % _PREFIX, xml)
                cells += _count(rb"</%bc>" % _PREFIX, xml)
                limits.ROWS.check(rows, name)
                limits.CELLS.check(cells, name)
                has_formulas |= bool(re.search(rb"<%bf[ >/]" % _PREFIX, xml))
                merged[part] = _MERGED.findall(xml)
    return _Survey(has_formulas, asks_to_recalculate, merged)


def _count(tag: bytes, xml: bytes) -> int:
    first = re.search(tag, xml)
    return xml.count(first[0]) if first else 0


def _grids(content: bytes, name: str, survey: _Survey) -> Iterator[Grid]:
    """openpyxl gives a formula or its saved result, never both, so formulas take a second pass."""
    formulas = _sheets(content, results=False) if survey.has_formulas else repeat(None)
    layout = Layout(name)
    visited = 0
    for sheet, typed in zip(_sheets(content, results=True), formulas, strict=False):
        cells: list[Cell] = []
        rows = zip(sheet.iter_rows(), typed.iter_rows() if typed else repeat(()), strict=False)
        for line, (row, row_typed) in enumerate(rows, 1):
            visited += len(row)
            limits.CELLS.check(visited, name)
            _LAST_ROW.check(line, name)
            cells += _cells(row, row_typed, line, sheet.title, survey.asks_to_recalculate)
        spans = _spans(cells, survey.merged.get(sheet._worksheet_path, []))
        if filled := layout.rows(spans):
            yield Grid(name, filled, captions=name_as_caption(sheet.title))


def _sheets(content: bytes, results: bool) -> Iterator[Any]:
    stream = io.BytesIO(content)
    book: Any = openpyxl.load_workbook(stream, read_only=True, data_only=results, keep_links=False)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # the size that it declares can be too small, and drop rows
        yield sheet


def _spans(cells: list[Cell], merged: list[bytes]) -> list[Span]:
    ranges = (CellRange(text.decode()) for text in merged)
    sizes = {(r.min_row, r.min_col): (r.size["rows"], r.size["columns"]) for r in ranges}
    return [Span(cell, *sizes.get((cell.line, cell.column), ())) for cell in cells]


def _cells(results: Any, typed: Any, line: int, sheet: str, zero_is_unset: bool) -> Iterator[Cell]:
    for column, result in enumerate(results, 1):
        is_formula = typed and typed[column - 1].data_type == "f" and result.data_type == "n"
        if is_formula and (result.value is None or (zero_is_unset and result.value == 0)):
            yield Cell("=", line, column, sheet, UNCALCULATED)
        elif result.value is not None:
            text, fault, number = _content(result)
            yield Cell(text, line, column, sheet, fault, number)


def _content(cell: Any) -> tuple[str, str, str]:
    """A cell's text, its fault and its stored number."""
    value = cell.value
    match cell.data_type:
        case "e":
            return str(value), error_fault(value), ""
        case "d":
            date = str(value).removesuffix(" 00:00:00")
            return date, date_fault(date), ""
        case "n":
            try:
                return shown(value, cell.number_format), "", stored(value)
            except ValueError as error:
                return stored(value), str(error), stored(value)
    return trim(str(value)), "", ""
