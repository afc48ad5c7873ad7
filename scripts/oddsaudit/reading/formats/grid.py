"""Tells a file's format, and has it read into grids. docs/file-formats.md gives the rules.

Each format's reader is imported only when it is needed, since its library is slow to import.
"""

import re
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from oddsaudit.base.errors import InputError
from oddsaudit.reading.formats import archives, limits
from oddsaudit.reading.formats.cells import Grid
from oddsaudit.reading.formats.decoding import decode
from oddsaudit.reading.formats.opening import OpenFile, Source, is_frame, open_file
from oddsaudit.reading.formats.records import read_json
from oddsaudit.reading.formats.splitting import LineTest, split_text

if TYPE_CHECKING:
    from pandas import DataFrame

    from oddsaudit.reading.formats.documents.blocks import Document

__all__ = ["Source", "is_plain_text", "read_grids"]

_PDF = re.compile(rb"\s*%PDF-")
_SAMPLE = 100_000  # characters in which a text must show that it is markup
_HTML = re.compile(
    r"\A\s*(?=<).*?<(!doctype html|html|body|table|p|pre|h[1-6])[\s>]|^[ \t]*<table[\s>]",
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)
_LATEX = re.compile(r"\\documentclass\b|\\begin ?\{(document|tabular[x*y]?|longtable|array)\}")
_PASTED = re.compile(r"\n[ \t]*(?:\||[-−]?(?:\d*[./]\d+|[\d.,]+ ?%))[ \t]*\n")  # a cell to a line
_JSON = re.compile(r'\s*((```|//|#).*\n\s*){0,20}(\[\s*[\[{]|\{\s*"|\[\s*\]\s*\Z)')


def read_grids(source: "Source | OpenFile", is_whole: LineTest | None = None) -> list[Grid]:
    """Returns a grid for each table of a file in any format, and then one for a document's prose.

    "-" is standard input. The content tells the format, not the name. A line of text that passes
    `is_whole` stays one cell. Raises InputError rather than return nothing.
    """
    if is_frame(source):
        from oddsaudit.reading.formats.frames import read_frame

        if grids := read_frame(cast("DataFrame", source), "DataFrame"):
            return grids
        raise InputError("DataFrame: the table is empty")
    if not isinstance(source, OpenFile):
        with open_file(source) as file:
            return read_grids(file, is_whole)
    name = source.name
    if _is_binary(source):
        found, remarks = _read_binary(source.content(), name), list[str]()
    else:
        text, remarks = decode(source.content(), name)
        try:
            found = _read_text(text, name, is_whole)
        except RecursionError:
            raise InputError(f"{name}: {limits.TOO_DEEP}") from None
    if not isinstance(found, list):
        from oddsaudit.reading.formats.documents.outline import grids_of

        remarks += found.remarks
        found = grids_of(found.blocks, name, is_whole)
    if not found:
        raise InputError(f"{name}: the file is empty", *remarks)
    return [replace(found[0], remarks=tuple(remarks)), *found[1:]]


def is_plain_text(file: OpenFile) -> bool:
    """Tells whether a file is plain lines of text, and no workbook, document, JSON or markup."""
    if _is_binary(file):
        return False
    text = file.head[:_SAMPLE]
    return not (_JSON.match(text) or _HTML.search(text) or _LATEX.search(text))


def _is_binary(file: OpenFile) -> bool:
    """Tells whether the file begins as a ZIP archive or a PDF does."""
    return file.start.startswith(archives.SIGNATURE) or _PDF.match(file.start) is not None


def _read_binary(content: bytes, name: str) -> "list[Grid] | Document":
    """Reads a workbook into grids, or a Word file or a PDF into a document."""
    try:
        match archives.kind_of(content, name) if content.startswith(archives.SIGNATURE) else "pdf":
            case "xlsx":
                from oddsaudit.reading.formats.workbook import read_workbook

                return read_workbook(content, name)
            case "ods":
                from oddsaudit.reading.formats.open_sheets import read_open_sheets

                return read_open_sheets(content, name)
            case "docx":
                from oddsaudit.reading.formats.documents.word import read_word

                return read_word(content, name)
            case _:
                from oddsaudit.reading.formats.documents.pdf.pages import read_pdf

                return read_pdf(content, name)
    except (InputError, ImportError, MemoryError):
        raise
    except Exception as error:  # the libraries have no error of their own for a damaged file
        raise InputError(f"{name}: this file is damaged; fetch or save it again") from error


def _read_text(text: str, name: str, is_whole: LineTest | None) -> "list[Grid] | Document":
    """Reads JSON or a plain table into grids, or a page, a notebook or LaTeX into a document."""
    if _JSON.match(text):
        if '"nbformat"' in text and '"cell_type"' in text:
            from oddsaudit.reading.formats.documents.notebook import read_notebook

            return read_notebook(text, name)
        return read_json(text, name)
    if _HTML.search(text, 0, _SAMPLE):
        from oddsaudit.reading.formats.documents.web import read_web_page

        return read_web_page(text, name)
    if _LATEX.search(text, 0, _SAMPLE):
        from oddsaudit.reading.formats.documents.latex.reader import read_latex

        return read_latex(text, name)
    if _PASTED.search(text):
        from oddsaudit.reading.formats.documents.pasted import read_pasted_page

        if page := read_pasted_page(text, name):
            return page
    rows, separator = split_text(text, name, is_whole)
    return [Grid(name, rows, separator=separator)] if rows else []
