"""Opens a log. Plain text is streamed; workbooks and documents are read whole, as by the audit."""

from collections.abc import Generator, Iterator

import pandas as pd

from oddsaudit.base.errors import InputError
from oddsaudit.reading.formats.cells import Grid
from oddsaudit.reading.formats.grid import is_plain_text, read_grids
from oddsaudit.reading.formats.opening import OpenFile, Source, name_of, open_file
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


def open_logs(source: Source, knows: Knows, name: str | None = None) -> Generator[Records]:
    """One log, or one for each sheet or table that has one. Read each before taking the next."""
    name = name or name_of(source)
    if isinstance(source, pd.DataFrame):
        yield read_frame(source, name)
        return
    with open_file(source, name) as file:
        yield from _read_file(file, knows)


def read_chunks(chunks: Iterator[bytes], name: str, knows: Knows) -> list[Records]:
    return _read_file(OpenFile(chunks, name), knows)


def _read_file(file: OpenFile, knows: Knows) -> list[Records]:
    first_game = first_object(file.head, knows)
    if not (first_game or is_plain_text(file)):
        return _read_whole(file, knows)
    blocks = blocks_of(file.lines(), file.name)
    if first_game:
        return [read_object_lines(blocks, first_game, file.name)]
    return [read_text(next(blocks, (1, "", 0))[1], blocks, file.name, knows)]


def _read_whole(file: OpenFile, knows: Knows) -> list[Records]:
    name = file.name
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
        yield row[0].line, [cell.stored or cell.fault or cell.text for cell in row]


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
