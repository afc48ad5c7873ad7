"""From a file to rows of cells, whatever program saved it."""

import sys
from pathlib import Path

from oddsaudit.base.errors import InputError
from oddsaudit.reading.formats import limits
from oddsaudit.reading.formats.cells import Grid
from oddsaudit.reading.formats.decoding import decode
from oddsaudit.reading.formats.splitting import split_text

_ZIP = b"PK\x03\x04"


def read_grids(source: Path | str) -> list[Grid]:
    """One grid for a text file, and one for each sheet of a workbook. "-" is standard input.

    The content tells the format, not the name. Raises InputError rather than return no rows.
    """
    name = "standard input" if source == "-" else _printable(Path(source).name or str(source))
    content = _read_bytes(source, name)
    if content.startswith(_ZIP):
        from oddsaudit.reading.formats.workbook import read_workbook  # openpyxl is slow to import

        grids = read_workbook(content, name)
    else:
        text, remarks = decode(content, name)
        rows, separator = split_text(text, name)
        grids = [Grid(name, rows, remarks, separator)] if rows else []
    if not grids:
        raise InputError(f"{name}: the file is empty")
    return grids


def _read_bytes(source: Path | str, name: str) -> bytes:
    enough = limits.BYTES.most + 1  # a pipe does not tell its size
    try:
        if source == "-":
            content = sys.stdin.buffer.read(enough) if sys.stdin else b""
        else:
            limits.BYTES.check(Path(source).stat().st_size, name)
            with Path(source).open("rb") as stream:
                content = stream.read(enough)
    except FileNotFoundError:
        raise InputError(f"{source}: there is no such file") from None
    except IsADirectoryError:
        raise InputError(f"{source}: this is a folder; name a file in it") from None
    except OSError as error:
        raise InputError(f"{source}: cannot be read ({error.strerror})") from None
    limits.BYTES.check(len(content), name)
    return content


def _printable(name: str) -> str:
    """A file's name may hold bytes that are no text, and it ends up in tables."""
    return name.encode(errors="surrogateescape").decode(errors="replace")
