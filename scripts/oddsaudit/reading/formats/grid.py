"""From a file to rows of cells, whatever program saved it. docs/file-formats.md has the rules.

Each format's reader is imported only when it is needed, since its library is slow to import.
"""

import re
import sys
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeAlias, cast

from oddsaudit.base.errors import InputError
from oddsaudit.reading.formats import archives, limits
from oddsaudit.reading.formats.cells import Grid
from oddsaudit.reading.formats.decoding import declared_encoding, decode
from oddsaudit.reading.formats.splitting import split_text

if TYPE_CHECKING:
    from pandas import DataFrame

Source: TypeAlias = "Path | str | IO[bytes] | IO[str] | DataFrame"

_PDF = re.compile(rb"\s*%PDF-")
_SAMPLE = 100_000  # characters in which a text must show that it is markup
_HTML = re.compile(
    r"\A\s*(?=<).*?<(!doctype html|html|body|table|p|pre|h[1-6])[\s>]|^[ \t]*<table[\s>]",
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)
_LATEX = re.compile(r"\\documentclass\b|\\begin ?\{(document|tabular[x*y]?|longtable|array)\}")
_JSON = re.compile(r'\s*((```|//|#).*\n\s*){0,20}(\[\s*[\[{]|\{\s*"|\[\s*\]\s*\Z)')


def read_grids(source: Source) -> list[Grid]:
    """One grid for a text file, a sheet or a document's table, then one for a document's prose.

    "-" is standard input. The content tells the format, not the name. Raises InputError rather
    than return nothing.
    """
    name = name_of(source)
    if _is_frame(source):
        from oddsaudit.reading.formats.frames import read_frame

        grids = read_frame(cast("DataFrame", source), name)
    else:
        grids = _read_content(_read_bytes(source, name), name)
    if not grids:
        raise InputError(f"{name}: the {'table' if _is_frame(source) else 'file'} is empty")
    return grids


def read_tables(source: Source) -> list[Grid]:
    """Without a document's prose."""
    if tables := [grid for grid in read_grids(source) if grid.rows]:
        return tables
    raise InputError(f"{name_of(source)}: no table was found; type the numbers into a CSV file")


def name_of(source: Source) -> str:
    """For messages and the column `source`. A file's name may hold bytes that are no text."""
    if _is_frame(source):
        return "DataFrame"
    path = source if isinstance(source, Path | str) else getattr(source, "name", None)
    if path in ("-", "<stdin>"):
        return "standard input"
    if not isinstance(path, Path | str):
        return "open file"
    return (Path(path).name or str(path)).encode(errors="surrogateescape").decode(errors="replace")


def is_plain_text(start: bytes) -> bool:
    """By a file's first bytes: whether it is lines of text, and no workbook, document or markup."""
    text = start.decode(declared_encoding(start) or "utf-8", errors="replace")
    is_markup = _JSON.match(text) or _HTML.search(text) or _LATEX.search(text)
    return not (start.startswith(archives.SIGNATURE) or _PDF.match(start) or is_markup)


def _is_frame(source: object) -> bool:
    pandas = sys.modules.get("pandas")  # whoever holds a frame has imported it
    return pandas is not None and isinstance(source, pandas.DataFrame)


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


def _read_bytes(source: Any, name: str) -> bytes:
    enough = limits.BYTES.most + 1  # a pipe does not tell its size
    content: bytes | str
    try:
        if source == "-":
            content = sys.stdin.buffer.read(enough) if sys.stdin else b""
        elif hasattr(source, "read"):
            content = source.read(enough)
        else:
            limits.BYTES.check(Path(source).stat().st_size, name)
            with Path(source).open("rb") as stream:
                content = stream.read(enough)
    except FileNotFoundError:
        raise InputError(f"{source}: there is no such file") from None
    except IsADirectoryError:
        raise InputError(f"{source}: this is a folder; name a file in it") from None
    except UnicodeDecodeError:
        raise InputError(f'{name}: cannot be read as text; open it with the mode "rb"') from None
    except InputError:
        raise
    except (OSError, ValueError) as error:  # a closed file raises ValueError
        cause = getattr(error, "strerror", None) or error
        where = name if hasattr(source, "read") else source
        raise InputError(f"{where}: cannot be read ({cause})") from None
    limits.BYTES.check(len(content), name)
    # The mark settles the encoding, whatever a web page declares.
    return content.encode("utf-8-sig", "replace") if isinstance(content, str) else content
