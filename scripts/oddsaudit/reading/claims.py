"""From a file to the claims that it makes. docs/claims-files.md defines what is understood.

grid.py     bytes to rows of cells
layout.py   rows to tables, each with its header (header.py, names.py) and titles (titles.py)
body.py     a table's rows to its blocks
entries.py  a block's row to what its numbers claim to be (cases.py, inference.py)
scales.py   those numbers to printed values (numbers.py)
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

from oddsaudit.claims.claim import Claim, Reading
from oddsaudit.errors import InputError
from oddsaudit.fields import quote
from oddsaudit.reading.body import block_rows
from oddsaudit.reading.cells import Grid, cell_at, words_of_row
from oddsaudit.reading.entries import BlockReader, Entry
from oddsaudit.reading.grid import read_grids
from oddsaudit.reading.inference import game_named
from oddsaudit.reading.layout import HEADER_ADVICE, Table, find_tables
from oddsaudit.reading.log import Log
from oddsaudit.reading.numbers import Notation
from oddsaudit.reading.scales import read_printed


def read_claims(source: Path | str, game: str | None = None, trials: int | None = None) -> Reading:
    """`game` and `trials` are for claims whose file gives none. "-" is standard input.

    Raises InputError with every bad cell.
    """
    try:
        game = None if game is None else game_named(game)
    except ValueError as error:
        raise InputError(str(error)) from None
    grids = read_grids(source)
    claims: list[Claim] = []
    problems, remarks, headless = [], [], []
    for grid in grids:
        log = Log(grid.name)
        tables = find_tables(grid, log)
        if tables is None:
            headless.append(_no_header(grid))
        else:
            claims += _claims(grid, tables, game, trials, log)
        problems += log.problems()
        remarks += [*grid.remarks, *log.remarks()]
    if len(headless) == len(grids):
        raise InputError(*headless)
    if problems or not claims:
        causes = problems or [f"{grids[0].name}: there is a header, but no number under it"]
        # What was ignored is often why something is missing.
        raise InputError(*causes, *(remark for remark in remarks if ": ignored " in remark))
    return Reading(tuple(claims), (*remarks, *(f"{why}; skipped the sheet" for why in headless)))


def _claims(
    grid: Grid, tables: Sequence[Table], game: str | None, trials: int | None, log: Log
) -> Iterator[Claim]:
    numbers = (
        cell_at(row, column.number)
        for table in tables
        for block in table.header.blocks
        for column in block.values
        for row in table.rows
    )
    notation = Notation(numbers, grid.separator)
    entries: list[Entry] = []
    for table in tables:
        readers = {
            b: BlockReader(b, table.titles, game, notation, log) for b in table.header.blocks
        }
        for block, row in block_rows(table, grid.separator, log):
            entries += readers[block].entries(row)
    for entry, printed in read_printed(entries, notation, log):
        source, games = entry.source or grid.name, entry.trials or trials
        yield Claim(
            source, entry.case, entry.key, entry.level, printed, games, entry.note, entry.cell.place
        )


def _no_header(grid: Grid) -> str:
    """Quotes the row that comes closest: the first of the widest."""
    row = max(grid.rows[:20], key=lambda row: sum(bool(cell.text) for cell in row))
    where, seen = f"{grid.name}, {row[0].row_place}", quote(words_of_row(row))
    return f"{where}: {seen} is no header, nor is any other row; {HEADER_ADVICE}"
