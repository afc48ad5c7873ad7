"""Opens a log. Plain text is streamed; workbooks and documents are read whole, as by the audit."""

import codecs
import gzip
import io
import sys
import zlib
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, nullcontext
from itertools import chain
from pathlib import Path
from typing import IO, Any

import pandas as pd

from oddsaudit.base.errors import InputError
from oddsaudit.reading.formats import limits
from oddsaudit.reading.formats.cells import Grid
from oddsaudit.reading.formats.decoding import declared_encoding, decode
from oddsaudit.reading.formats.grid import Source, is_plain_text, name_of, read_grids
from oddsaudit.reading.logs.batches import (
    Knows,
    Record,
    Records,
    above,
    batch_of,
    find_header,
    meant,
    plain_header,
)
from oddsaudit.reading.logs.object_lines import first_object, read_object_lines
from oddsaudit.reading.logs.objects import read_frame
from oddsaudit.reading.logs.text import blocks_of, read_text

_CHUNK = 1 << 18
_GZIP = b"\x1f\x8b"


def open_logs(source: Source, knows: Knows, name: str | None = None) -> Generator[Records]:
    """One log, or one for each sheet or table that has one. Read each before taking the next."""
    name = name or name_of(source)
    if isinstance(source, pd.DataFrame):
        yield read_frame(source, name)
        return
    with closing(_chunks_of(source)) as chunks:
        yield from read_chunks(chunks, name, knows)


def read_chunks(chunks: Iterator[bytes], name: str, knows: Knows) -> list[Records]:
    start = _joined(chunks, _CHUNK)
    whole = chain([start], chunks)
    if start.startswith(_GZIP):
        return read_chunks(_unpacked(whole, name), name, knows)
    encoding = declared_encoding(start) or _undeclared_encoding(start)
    opening = start.decode(encoding, "replace")
    first_game = first_object(opening, knows)
    if not (first_game or is_plain_text(start[:100_000])):
        return _read_whole(whole, name, knows)
    if encoding in ("utf-8", "windows-1252"):
        decode(start, name)  # says what a binary file is
    stream = io.TextIOWrapper(io.BufferedReader(_Chunks(whole), _CHUNK), encoding, "replace")
    blocks = blocks_of(stream, name)
    if first_game:
        return [read_object_lines(blocks, first_game, name)]
    return [read_text(next(blocks, (1, "", 0))[1], blocks, name, knows)]


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks, self._left = filter(None, chunks), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._left = self._left or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(self._left))
        buffer[:size], self._left = self._left[:size], self._left[size:]
        return size


def _chunks_of(source: Any) -> Generator[bytes]:
    try:
        stream: IO[Any] = (
            (sys.stdin.buffer if sys.stdin else io.BytesIO()) if source == "-" else source
        )
        with nullcontext(stream) if hasattr(stream, "read") else Path(source).open("rb") as file:
            while chunk := file.read(_CHUNK):
                yield chunk.encode(errors="replace") if isinstance(chunk, str) else chunk
    except FileNotFoundError:
        raise InputError(f"{source}: there is no such file") from None
    except IsADirectoryError:
        raise InputError(f"{source}: this is a folder; name the files in it") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{name_of(source)}: cannot be read ({cause})") from None


def _unpacked(chunks: Iterable[bytes], name: str) -> Iterator[bytes]:
    try:
        with gzip.open(io.BufferedReader(_Chunks(chunks))) as file:
            yield from iter(lambda: file.read(_CHUNK), b"")
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{name}: this compressed file is damaged") from None


def _joined(chunks: Iterator[bytes], enough: int) -> bytes:
    content = bytearray()
    while len(content) < enough and (chunk := next(chunks, None)) is not None:
        content += chunk
    return bytes(content)


def _undeclared_encoding(start: bytes) -> str:
    try:
        codecs.getincrementaldecoder("utf-8")().decode(start)
    except UnicodeDecodeError:
        return "windows-1252"
    return "utf-8"


def _read_whole(chunks: Iterator[bytes], name: str, knows: Knows) -> list[Records]:
    file = io.BytesIO(_joined(chunks, limits.BYTES.most + 1))
    file.name = name
    try:
        grids = [grid for grid in read_grids(file) if grid.rows]
    except InputError as error:
        advice = "; as CSV or JSON lines a log has no limit" * ("over the limit" in str(error))
        raise InputError(*(f"{problem}{advice}" for problem in error.problems)) from None
    if not grids:
        raise InputError(f"{name}: there is no table of games in it")
    tables = [(grid, list(meant(_records_of(grid)))) for grid in grids]
    logs = [(grid, rows) for grid, rows in tables if find_header(rows, knows)] or tables[:1]
    remarks = ["only the sheets or tables with a known header were read"] * (logs != tables)
    return [
        _read_grid(grid, rows, _part_name(grid) if len(logs) > 1 else name, knows, remarks)
        for grid, rows in logs
    ]


def _records_of(grid: Grid) -> Iterator[Record]:
    for row in grid.rows:
        yield row[0].line, [cell.fault or cell.stored or cell.text for cell in row]


def _part_name(grid: Grid) -> str:
    first = grid.rows[0][0]
    return f"{grid.name}, {first.row_place if first.sheet is None else f'sheet {first.sheet}'}"


def _read_grid(
    grid: Grid, rows: list[Record], name: str, knows: Knows, remarks: list[str]
) -> Records:
    header = find_header(rows, knows) or plain_header(rows)
    width = len(header.names)
    body = ((line, texts + [""] * (width - len(texts))) for line, texts in rows[header.rows :])
    unit = "line" if grid.rows[0][0].sheet is None else "row"
    batches = [batch_of(body, header, name)]
    return Records(name, batches, unit, grid.separator, remarks + above(header, rows))
