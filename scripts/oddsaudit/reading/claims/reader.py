"""From a file to the claims that it makes. docs/claims-files.md defines what is understood."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from oddsaudit.base.errors import InputError
from oddsaudit.base.fields import quote
from oddsaudit.model.claim import Claim, Reading
from oddsaudit.reading.claims.body import block_rows
from oddsaudit.reading.claims.entries import BlockReader, Defaults, Entry
from oddsaudit.reading.claims.inference import game_named
from oddsaudit.reading.claims.layout import HEADER_ADVICE, Section, find_tables
from oddsaudit.reading.claims.names import read_name
from oddsaudit.reading.claims.scales import make_claims
from oddsaudit.reading.formats.cells import Grid, Row, cell_at
from oddsaudit.reading.formats.grid import read_tables
from oddsaudit.reading.log import Log
from oddsaudit.reading.numbers import Notation


def read_claims(
    source: Path | str,
    game: str | None = None,
    trials: int | None = None,
    params: Mapping[str, str] = {},
    columns: Mapping[str, str] = {},
) -> Reading:
    """`game` and `trials` are for claims whose file gives none. "-" is standard input.

    Raises InputError with every bad cell.
    """
    if params or columns:
        raise InputError("KEY=VALUE and --column are not read yet")
    try:
        game = None if game is None else game_named(game)
    except ValueError as error:
        raise InputError(str(error)) from None
    grids = read_tables(source)
    claims: list[Claim] = []
    problems, remarks, headless = [], [], []
    for grid in grids:
        log = Log(grid.name)
        tables = find_tables(grid, log)
        if tables is None:
            headless.append(_no_header(grid))
        else:
            claims += _claims(grid, tables, Defaults(game, trials, grid.name), log)
        problems += log.problems()
        remarks += [*grid.remarks, *log.remarks()]
    if len(headless) == len(grids):
        raise InputError(*headless)
    if problems or not claims:
        causes = problems or [f"{grids[0].name}: there is a header, but no number under it"]
        # What was ignored is often why something is missing.
        raise InputError(*causes, *(remark for remark in remarks if ": ignored " in remark))
    return Reading(tuple(claims), (*remarks, *(f"{why}; skipped the sheet" for why in headless)))


def _claims(grid: Grid, tables: Sequence[Section], given: Defaults, log: Log) -> Iterator[Claim]:
    numbers = (
        cell_at(row, column.number)
        for table in tables
        for block in table.header.blocks
        for column in block.values
        for row in table.rows
    )
    notation = Notation(numbers, grid.separator)
    entries = (e for table in tables for e in _entries(table, grid, given, notation, log))
    return make_claims(entries, notation, log)


def _entries(
    table: Section, grid: Grid, given: Defaults, notation: Notation, log: Log
) -> Iterator[Entry]:
    blocks = table.header.blocks
    readers = {block: BlockReader(block, table.titles, given, notation, log) for block in blocks}
    for block, row in block_rows(table, grid.separator, log):
        yield from readers[block].entries(row)


def _no_header(grid: Grid) -> str:
    """Points at the row that comes closest: the one with the most known names, or most cells."""

    def closeness(row: Row) -> tuple[int, int]:
        texts = [cell.text for cell in row if cell.text]
        return sum(map(bool, map(read_name, texts))), len(texts)

    row = max(grid.rows[:50], key=closeness)
    strange = [quote(cell.text) for cell in row if cell.text and not read_name(cell.text)]
    detail = f" (not understood: {', '.join(strange[:5])})" if strange else ""
    return f"{grid.name}, {row[0].row_place}: no header here or elsewhere{detail}; {HEADER_ADVICE}"
