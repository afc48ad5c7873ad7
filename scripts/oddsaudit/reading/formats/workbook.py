"""Reads the sheets of an .xlsx workbook, as the text that their cells show."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from oddsaudit.reading.formats import archives, limits
from oddsaudit.reading.formats.cells import Cell, Grid, tagged, trim
from oddsaudit.reading.formats.documents.marks import lowered, raised, tidy
from oddsaudit.reading.formats.number_formats import shown_digits, stored_digits
from oddsaudit.reading.formats.sheets import (
    UNCALCULATED,
    HiddenParts,
    date_fault,
    error_fault,
    sheet_as_grid,
)
from oddsaudit.reading.formats.spans import RowBuilder, Span

# A sheet that is styled to its end holds a million of these.
_EMPTY_ROW = re.compile(rb'<row r="[^>]*+(?:(?<=/)>|>(?:<c [^>]*+(?:(?<=/)>|></c>))*+</row>)')
_EMPTY_CELL = re.compile(rb'<c r="[^>]*+(?:(?<=/)>|></c>)')
_ROW_END, _VALUE_END = (re.compile(rb"</(?:\w{1,9}:)?%b>" % tag) for tag in (b"row", b"v"))
_RECALCULATE = re.compile(rb"fullCalcOnLoad=[\"'](1|true)")


class _SheetParser(WorkSheetParser):
    """Parses a sheet's XML, and tells of each cell whether it holds a formula.

    openpyxl's own rows have no rich text, and give a formula or its result but never both.
    """

    def parse_cell(self, element: Any) -> Any:
        """Returns openpyxl's fields of a cell, and whether the cell holds a formula."""
        return super().parse_cell(element), element.find(FORMULA_TAG) is not None


def read_workbook(content: bytes, name: str) -> list[Grid]:
    """Returns a grid for each sheet of an .xlsx file that holds anything."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        sheets = _filled_sheets(archive, name)
        books = (
            archive.read(part) for part in archive.namelist() if part.startswith("xl/workbook")
        )
        # If it asks to be recalculated, a formula's saved 0 is a placeholder.
        unset = (None, 0) if any(map(_RECALCULATE.search, books)) else (None,)
    builder, grids = RowBuilder(name), []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which hold no numbers
        book: Any = openpyxl.load_workbook(
            io.BytesIO(content), read_only=True, keep_links=False, rich_text=True
        )
        dates = book.epoch, book._date_formats, book._timedelta_formats
        for sheet in book.worksheets:
            xml = sheets.pop(sheet._worksheet_path)
            parser = _SheetParser(xml, sheet._shared_strings, True, *dates, rich_text=True)
            if rows := builder.rows(_spans(parser, sheet, unset)):
                grids.append(sheet_as_grid(name, sheet.title, rows, _hidden_parts(parser)))
    return grids


def _filled_sheets(archive: zipfile.ZipFile, name: str) -> dict[str, io.BytesIO]:
    """Returns each sheet's XML without its empty rows and cells, by its path in the archive.

    Raises InputError for too many rows or cells, before any is parsed.
    """
    sheets = {part: io.BytesIO() for part in archive.namelist() if "worksheets/" in part}
    rows = cells = 0
    for part in sheets:
        for chunk in archives.chunks_of(archive, part):
            cells += _count_tags(_VALUE_END, chunk) + chunk.count(b"</is>")
            limits.CELLS.check(cells, name)
    for part, xml in sheets.items():
        for chunk in archives.chunks_of(archive, part):
            filled = _EMPTY_ROW.sub(b"", chunk)
            rows += _count_tags(_ROW_END, filled)
            limits.ROWS.check(rows, name)
            xml.write(_EMPTY_CELL.sub(b"", filled))
        xml.seek(0)
    return sheets


def _count_tags(tag: re.Pattern[bytes], xml: bytes) -> int:
    """Counts how often the XML has a tag, spelled as where the pattern first matches."""
    first = tag.search(xml)
    return xml.count(first[0]) if first else 0


def _spans(parser: Any, sheet: Any, unset: tuple[int | None, ...]) -> list[Span]:
    """Returns a sheet's cells that hold anything, each merged one with its height and width.

    `unset` lists the saved results which mean that a formula was never calculated.
    """
    cells = list(_cells(parser, sheet, unset))
    ranges = parser.merged_cells.mergeCell if parser.merged_cells else ()
    sizes = {(r.min_row, r.min_col): (r.size["rows"], r.size["columns"]) for r in ranges}
    return [Span(cell, *sizes.get((cell.line, cell.column), ())) for cell in cells]


def _hidden_parts(parser: Any) -> HiddenParts:
    """Returns the rows and columns of a parsed sheet that are hidden, or squeezed to nothing."""

    def is_hidden(settings: dict[str, str], size: str) -> bool:
        return settings.get("hidden") in ("1", "true") or float(settings.get(size, 1)) == 0

    rows = parser.row_dimensions.items()
    hidden = HiddenParts({int(line) for line, settings in rows if is_hidden(settings, "ht")})
    for settings in parser.column_dimensions.values():
        if is_hidden(settings, "width"):
            hidden.add_columns(int(settings["min"]), int(settings["max"]))
    return hidden


def _cells(parser: Any, sheet: Any, unset: tuple[int | None, ...]) -> Iterator[Cell]:
    """Yields a sheet's cells that show anything. A formula without a result gets a fault."""
    for _, row in parser.parse():
        for fields, is_formula in row:
            cell = ReadOnlyCell(sheet, **fields)
            if is_formula and cell.data_type == "n" and cell.value in unset:
                yield Cell("=", cell.row, cell.column, sheet.title, UNCALCULATED)
            elif cell.value is not None:
                text, fault, number = _content(cell)
                if text:
                    yield Cell(text, cell.row, cell.column, sheet.title, fault, number)


def _content(cell: Any) -> tuple[str, str, str]:
    """Returns the text that a cell shows, why it is unusable if it is, and its unrounded number."""
    value, font = cell.value, cell.font if cell.has_style else None
    if isinstance(value, CellRichText):
        runs = (_in_font(str(run), getattr(run, "font", font)) for run in value)
        return tidy(_unescaped("".join(runs))), "", ""
    if font and font.strike:
        return "", "", ""
    match cell.data_type:
        case "e":
            return str(value), error_fault(value), ""
        case "d":
            date = str(value).removesuffix(" 00:00:00")
            return date, date_fault(date), ""
        case "n":
            try:
                return shown_digits(value, cell.number_format), "", stored_digits(value)
            except ValueError as error:
                return stored_digits(value), str(error), stored_digits(value)
    text = _unescaped(str(value))
    is_framed = re.search(r"\d", text) and _adds_to_text(cell.number_format)
    return tagged(f"number format {cell.number_format}", text) if is_framed else text, "", ""


def _adds_to_text(number_format: str) -> bool:
    """Tells whether a number format adds characters to a cell of text, as "-"@ does."""
    section = number_format.rpartition(";")[2]
    return "@" in section and re.search(r'"\s*[^"\s][^"]*"|\\\S', section) is not None


@lru_cache(maxsize=1024)
def _unescaped(text: str) -> str:
    """Trims the text, and restores control characters that Excel spells out, like _x000D_."""
    return trim(unescape(text).replace("\r\n", "\n").encode(errors="replace").decode())


def _in_font(text: str, font: Any) -> str:
    """Returns the text as its font shows it: raised, lowered, as it is, or empty if struck out."""
    if font and font.strike:
        return ""
    shift = font and font.vertAlign
    return (
        raised(text) if shift == "superscript" else lowered(text) if shift == "subscript" else text
    )
