"""The sheets of an .xlsx workbook, as the text that their cells show."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import repeat
from typing import Any

import openpyxl

from oddsaudit.base.errors import InputError
from oddsaudit.reading.formats import limits
from oddsaudit.reading.formats.cells import Cell, Grid, Row, trim
from oddsaudit.reading.formats.number_formats import shown, stored
from oddsaudit.reading.numbers import DATE_ADVICE

_LAST_ROW = limits.Limit(2**20, "rows in a sheet")
_PREFIX = rb"(?:\w{1,9}:)?"  # some programs write <x:row>


def read_workbook(content: bytes, name: str) -> list[Grid]:
    """One grid for each sheet that holds anything."""
    try:
        has_formulas = _inspect(content, name)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which hold no numbers
            return list(_grids(content, name, has_formulas))
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file
        raise InputError(f"{name}: this workbook is damaged; save it again") from error


def _inspect(content: bytes, name: str) -> bool:
    """Refuses what is too large before it is parsed. Tells whether there is any formula."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = archive.infolist()
        if not any(re.fullmatch(r"xl/workbook\d*\.xml", part.filename) for part in parts):
            raise InputError(
                f"{name}: this is not an .xlsx workbook, but another kind such as .ods, "
                "a document or an archive; save the table as .xlsx or CSV"
            )
        # zipfile unpacks no more than the size that a part declares.
        limits.UNPACKED_BYTES.check(sum(part.file_size for part in parts), name)
        rows = cells = formulas = 0
        for part in parts:
            if "worksheets/" in part.filename:
                xml = archive.read(part)
                rows += _count(rb"</%brow>" % _PREFIX, xml)
                cells += _count(rb"</%bc>" % _PREFIX, xml)
                formulas += bool(re.search(rb"<%bf[ >/]" % _PREFIX, xml))
                limits.ROWS.check(rows, name)
                limits.CELLS.check(cells, name)
    return formulas > 0


def _count(tag: bytes, xml: bytes) -> int:
    first = re.search(tag, xml)
    return xml.count(first[0]) if first else 0


def _grids(content: bytes, name: str, has_formulas: bool) -> Iterator[Grid]:
    """openpyxl gives a formula or its saved result, never both, so formulas take a second pass."""
    formulas = _sheets(content, results=False) if has_formulas else repeat(("", repeat(())))
    cells = 0
    for (sheet, results), (_, typed) in zip(_sheets(content, results=True), formulas, strict=False):
        rows = []
        for line, (row_results, row_typed) in enumerate(zip(results, typed, strict=False), 1):
            cells += len(row_results)
            limits.CELLS.check(cells, name)
            _LAST_ROW.check(line, name)
            if row := _row(row_results, row_typed, line, sheet, name):
                rows.append(row)
        if rows:
            yield Grid(name, tuple(rows))


def _sheets(content: bytes, results: bool) -> Iterator[tuple[str, Iterator[Any]]]:
    """Each sheet's title and rows."""
    stream = io.BytesIO(content)
    book: Any = openpyxl.load_workbook(stream, read_only=True, data_only=results, keep_links=False)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # the size that it declares can be too small, and drop rows
        yield sheet.title, sheet.iter_rows()


def _row(results: Any, typed: Any, line: int, sheet: str, name: str) -> Row:
    cells: list[Cell] = []
    for column, result in enumerate(results, 1):
        if result.value is not None:
            text, fault, number = _content(result)
        elif typed and typed[column - 1].data_type == "f" and result.data_type == "n":
            text, number = "=", ""
            fault = "a formula without a saved result; open the workbook and save it again"
        else:
            continue
        if text:
            cells += (Cell("", line, gap, sheet) for gap in range(len(cells) + 1, column))
            cells.append(Cell(text, line, column, sheet, fault, number))
            if column > limits.COLUMNS.most or len(text) > limits.CELL_LENGTH.most:
                limits.COLUMNS.check(column, f"{name}, {cells[-1].place}")
                limits.CELL_LENGTH.check(len(text), f"{name}, {cells[-1].place}")
    return tuple(cells)


def _content(cell: Any) -> tuple[str, str, str]:
    """A cell's text, its fault and its stored number."""
    value = cell.value
    match cell.data_type:
        case "e":
            return str(value), f"the cell shows the error {value}", ""
        case "d":
            date = str(value).removesuffix(" 00:00:00")
            return date, f"the cell holds the date or time {date}; {DATE_ADVICE}", ""
        case "n":
            try:
                return shown(value, cell.number_format), "", stored(value)
            except ValueError as error:
                return stored(value), str(error), stored(value)
    return trim(str(value)), "", ""
