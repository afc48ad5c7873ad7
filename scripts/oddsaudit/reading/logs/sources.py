"""Opens a log. Plain text is streamed; workbooks and documents are read whole, as by the audit."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

import pandas as pd

from oddsaudit.base.errors import InputError
from oddsaudit.reading.formats.cells import Cell, Grid
from oddsaudit.reading.formats.grid import is_plain_text, read_grids
from oddsaudit.reading.formats.opening import OpenFile, Source, name_of, open_file
from oddsaudit.reading.logs.batches import (
    Knows,
    NumberedRow,
    OpenLog,
    above,
    batch_of,
    find_header,
    meant,
    plain_header,
)
from oddsaudit.reading.logs.leftovers import untaken_numbers
from oddsaudit.reading.logs.object_lines import first_object, read_object_lines
from oddsaudit.reading.logs.objects import batches_of, read_frame
from oddsaudit.reading.logs.text import blocks_of, lines_in, read_text
from oddsaudit.reading.opening import lines_of, matching_records
from oddsaudit.reading.options.patterns import Patterns

_LINES_FOR_ADVICE = 200
_LINES_FOR_LEFTOVERS = 1000


def open_logs(
    source: Source, knows: Knows, name: str | None = None, patterns: Patterns | None = None
) -> Generator[OpenLog]:
    """Opens a file or a DataFrame, and yields its log, or one for each sheet or table with one.

    Read each before asking for the next.
    """
    name = name or name_of(source)
    if isinstance(source, pd.DataFrame) and patterns:
        yield _read_matches(lines_of(read_grids(source)), patterns, name, is_text=False)
    elif isinstance(source, pd.DataFrame):
        yield read_frame(source, name)
    else:
        with open_file(source, name) as file:
            yield from _read_file(file, knows, patterns)


def read_chunks(
    chunks: Iterator[bytes], name: str, knows: Knows, patterns: Patterns | None = None
) -> list[OpenLog]:
    """Opens the logs in a program's output."""
    return _read_file(OpenFile(chunks, name), knows, patterns)


def _read_file(file: OpenFile, knows: Knows, patterns: Patterns | None) -> list[OpenLog]:
    """Opens a file's logs by its form: tables, lines for a pattern, objects, or delimited text."""
    name, first_game = file.name, first_object(file.head, knows)
    if not (first_game or is_plain_text(file)):
        grids = _grids_of(file, patterns)
        if patterns:
            return [_read_matches(lines_of(grids), patterns, name, is_text=False)]
        return _read_tables([grid for grid in grids if grid.rows], name, knows)
    blocks = blocks_of(file.lines(), name)
    if patterns:
        lines = (Cell(text, line, 1) for line, text in lines_in(blocks))
        return [_read_matches(lines, patterns, name, is_text=True)]
    if first_game:
        records = read_object_lines(lines_in(blocks), first_game, name)
    else:
        records = read_text(next(blocks, (1, "", 0))[1], blocks, name, knows)
    return [replace(records, head=file.head.split("\n", _LINES_FOR_ADVICE)[:-1])]


def _read_matches(lines: Iterable[Cell], patterns: Patterns, name: str, is_text: bool) -> OpenLog:
    """Opens a log whose games are the matches of the user's patterns in these lines."""
    remarks: list[str] = []
    lines = iter(lines)
    first = list(islice(lines, _LINES_FOR_LEFTOVERS))
    unread = untaken_numbers((cell.text for cell in first), patterns)
    found = enumerate(matching_records(chain(first, lines), patterns, name, remarks), 1)
    games = ((cell.line if is_text else game, fields) for game, (cell, fields) in found)
    unit = "line" if is_text else "game"
    return OpenLog(name, batches_of(games, name), unit, remarks=remarks, unread=unread)


def _grids_of(file: OpenFile, patterns: Patterns | None) -> list[Grid]:
    """Reads a workbook's or a document's tables; past a limit, it advises CSV or JSON lines."""
    try:
        return read_grids(file, patterns.matches if patterns else None)
    except InputError as error:
        advice = "; as CSV or JSON lines a log has no limit" * ("over the limit" in str(error))
        raise InputError(*(f"{problem}{advice}" for problem in error.problems)) from None


def _read_tables(grids: list[Grid], name: str, knows: Knows) -> list[OpenLog]:
    """Opens each table with a known header as a log, or else the first table."""
    if not grids:
        raise InputError(f"{name}: there is no table of games in it; sentences need --pattern")
    tables = [(grid, list(meant(_records_of(grid)))) for grid in grids]
    logs = [(grid, rows) for grid, rows in tables if find_header(rows, knows)] or tables[:1]
    remarks = [] if logs == tables else ["only the sheets or tables with a known header were read"]
    return [
        _read_grid(grid, rows, _part_name(grid) if len(logs) > 1 else name, knows, remarks)
        for grid, rows in logs
    ]


def _records_of(grid: Grid) -> Iterator[NumberedRow]:
    """Yields a table's rows as texts, with a workbook's stored digits and not the shown ones."""
    for row in grid.rows:
        yield row[0].line, [cell.stored or cell.fault or cell.text for cell in row]


def _part_name(grid: Grid) -> str:
    """Names one table of a file that has several, by its sheet or its first row."""
    first = grid.rows[0][0]
    return f"{grid.name}, {first.row_place if first.sheet is None else f'sheet {first.sheet}'}"


def _read_grid(
    grid: Grid, rows: list[NumberedRow], name: str, knows: Knows, remarks: list[str]
) -> OpenLog:
    """Opens one table as a log: finds its header, and makes one batch of the rows below."""
    header = find_header(rows, knows) or plain_header(rows)
    width = len(header.names)
    body = ((line, texts + [""] * (width - len(texts))) for line, texts in rows[header.rows :])
    unit = "line" if grid.rows[0][0].sheet is None else "row"
    batches = [batch_of(body, header, name)]
    return OpenLog(name, batches, unit, grid.separator, remarks + above(header, rows))
