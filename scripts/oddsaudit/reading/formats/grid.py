"""From a file to rows of cells, whatever program saved it. docs/file-formats.md has the rules.

Each format's reader is imported only when it is needed, since its library is slow to import.
"""

import re
from typing import TYPE_CHECKING, cast

from oddsaudit.base.errors import InputError
from oddsaudit.reading.formats import archives, limits
from oddsaudit.reading.formats.cells import Grid
from oddsaudit.reading.formats.decoding import decode
from oddsaudit.reading.formats.opening import OpenFile, Source, is_frame, name_of, open_file
from oddsaudit.reading.formats.splitting import split_text

if TYPE_CHECKING:
    from pandas import DataFrame

__all__ = ["Source", "is_plain_text", "name_of", "read_grids"]

_PDF = re.compile(rb"\s*%PDF-")
_SAMPLE = 100_000  # characters in which a text must show that it is markup
_HTML = re.compile(
    r"\A\s*(?=<).*?<(!doctype html|html|body|table|p|pre|h[1-6])[\s>]|^[ \t]*<table[\s>]",
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)
_LATEX = re.compile(r"\\documentclass\b|\\begin ?\{(document|tabular[x*y]?|longtable|array)\}")
_JSON = re.compile(r'\s*((```|//|#).*\n\s*){0,20}(\[\s*[\[{]|\{\s*"|\[\s*\]\s*\Z)')


def read_grids(source: "Source | OpenFile") -> list[Grid]:
    """One grid for a text file, a sheet or a document's table, then one for a document's prose.

    "-" is standard input. The content tells the format, not the name. Raises InputError rather
    than return nothing.
    """
    if isinstance(source, OpenFile):
        name, grids = source.name, _read_content(source.content(), source.name)
    elif is_frame(source):
        from oddsaudit.reading.formats.frames import read_frame

        name = name_of(source)
        grids = read_frame(cast("DataFrame", source), name)
    else:
        with open_file(source) as file:
            return read_grids(file)
    if not grids:
        raise InputError(f"{name}: the {'table' if is_frame(source) else 'file'} is empty")
    return grids


def is_plain_text(file: OpenFile) -> bool:
    """Whether a file starts as lines of text, and not as a workbook, a document or markup."""
    if file.start.startswith(archives.SIGNATURE) or _PDF.match(file.start):
        return False
    text = file.head[:_SAMPLE]
    return not (_JSON.match(text) or _HTML.search(text) or _LATEX.search(text))


def _read_content(content: bytes, name: str) -> list[Grid]:
    is_archive = content.startswith(archives.SIGNATURE)
    if not is_archive and not _PDF.match(content):
        text, remarks = decode(content, name)
        try:
            return _read_text(text, name, remarks)
        except RecursionError:
            raise InputError(f"{name}: {limits.TOO_DEEP}") from None
    try:
        return _read_archive(content, name) if is_archive else _read_pdf(content, name)
    except (InputError, ImportError, MemoryError):
        raise
    except Exception as error:  # the libraries have no error of their own for a damaged file
        raise InputError(f"{name}: this file is damaged; fetch or save it again") from error


def _read_archive(content: bytes, name: str) -> list[Grid]:
    match archives.kind_of(content, name):
        case "xlsx":
            from oddsaudit.reading.formats.workbook import read_workbook

            return read_workbook(content, name)
        case "ods":
            from oddsaudit.reading.formats.open_sheets import read_open_sheets

            return read_open_sheets(content, name)
        case "docx":
            from oddsaudit.reading.formats.documents.word import read_word

            return read_word(content, name)


def _read_pdf(content: bytes, name: str) -> list[Grid]:
    from oddsaudit.reading.formats.documents.pdf.pages import read_pdf

    return read_pdf(content, name)


def _read_text(text: str, name: str, remarks: tuple[str, ...]) -> list[Grid]:
    if _JSON.match(text):
        from oddsaudit.reading.formats.records import read_json

        return read_json(text, name, remarks)
    if _HTML.search(text, 0, _SAMPLE):
        from oddsaudit.reading.formats.documents.web import read_web_page

        return read_web_page(text, name, remarks)
    if _LATEX.search(text, 0, _SAMPLE):
        from oddsaudit.reading.formats.documents.latex import read_latex

        return read_latex(text, name, remarks)
    rows, separator = split_text(text, name)
    return [Grid(name, rows, remarks, separator)] if rows else []
