"""A header row: its columns, and the blocks that stand side by side in it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from oddsaudit.base.fields import quote
from oddsaudit.model.game import Kind
from oddsaudit.model.registry import game_names
from oddsaudit.reading.claims.names import (
    Name,
    Role,
    metrics_by_stems,
    read_name,
    says_percent,
    words_in,
)
from oddsaudit.reading.formats.cells import Cell, Row, cell_at, looks_numeric, words_of_row
from oddsaudit.reading.log import Log

_NUMBERS = (Role.VALUE, Role.PRINTED)
_KEYS = (Role.PARAMETER, Role.PARAMS, Role.METRIC, Role.SEAT, Role.LEVEL)
_LONGEST_NAME = 7  # words


class Column(NamedTuple):
    number: int
    head: Cell
    name: Name

    def __str__(self) -> str:
        return quote(self.head.text)


@dataclass(frozen=True, eq=False)
class Block:
    """Columns that belong together: each of its rows is one case."""

    columns: tuple[Column, ...]

    @cached_property
    def values(self) -> list[Column]:
        return [column for column in self.columns if column.name.role in _NUMBERS]

    @cached_property
    def value_names(self) -> tuple[Name, ...]:
        return tuple(column.name for column in self.values)

    @cached_property
    def keys(self) -> list[Column]:
        """The columns that say which number a row gives."""
        return [column for column in self.columns if column.name.role in _KEYS]

    @cached_property
    def parameters(self) -> list[Column]:
        return [column for column in self.columns if column.name.role is Role.PARAMETER]

    @cached_property
    def where(self) -> dict[Role, int]:
        return {column.name.role: column.number for column in self.columns}

    def cell(self, row: Row, role: Role) -> Cell | None:
        """The row must be as wide as the header."""
        number = self.where.get(role)
        return row[number - 1] if number else None


@dataclass(frozen=True, eq=False)
class Header:
    cells: Row
    blocks: tuple[Block, ...]  # none if the header is faulty

    @cached_property
    def columns(self) -> dict[int, Column]:
        return {column.number: column for block in self.blocks for column in block.columns}


def _games_of(row: Row) -> tuple[str, ...]:
    """The games that know most of the names; all games if a column says which each row is."""
    if any(read_name(cell.text) in (Name(Role.GAME), Name(Role.METRIC)) for cell in row):
        return game_names()
    known = {game: sum(bool(read_name(c.text, (game,))) for c in row) for game in game_names()}
    return tuple(game for game in known if known[game] == max(known.values()))


def is_header(row: Row) -> bool:
    """It names a column of numbers, and a key; or without a key, several such columns."""
    games = _games_of(row)
    names = [read_name(cell.text, games) for cell in row if cell.text]
    roles = {name.role for name in names if name}
    if roles.isdisjoint(_NUMBERS):
        return False
    seats = sum(bool(name and name.seat) for name in names)
    return not roles.isdisjoint(_KEYS) or seats > 1 or (len(names) > 1 and all(names))


def split_at_names(row: Row) -> Row:
    """Where single spaces part the columns, only the names themselves show where each ends."""
    words, texts = words_of_row(row).split(), []
    has_wide_gaps = not all(looks_numeric(cell.text) for cell in row[1:])
    if has_wide_gaps:
        return row
    while words:
        starts = (" ".join(words[:size]) for size in range(_LONGEST_NAME, 0, -1))
        if not (text := next(filter(read_name, starts), "")):
            return row
        texts.append(text)
        words = words[len(text.split()) :]
    return tuple(Cell(text, row[0].line, column) for column, text in enumerate(texts, 1))


def fill_from_above(row: Row, above: Row) -> Row:
    """In a header of two rows, "Players" may stand in the upper one only."""
    cells = []
    for column in range(1, max(len(row), len(above)) + 1):
        own, upper = cell_at(row, column), cell_at(above, column)
        name = None if own.text else read_name(upper.text)
        cells.append(upper if name and name.role not in _NUMBERS else own)
    return tuple(cells) if any(new.text != cell_at(row, new.column).text for new in cells) else row


def add_qualifiers(header: Row, below: Row) -> Row:
    """Under a name may stand "%"; or "exact" and "simulated", and then the name spans both."""
    cells: list[Cell] = []
    name = ""
    for column in range(1, max(len(header), len(below)) + 1):
        cell, qualifier = cell_at(header, column), cell_at(below, column).text
        name = cell.text or (name if qualifier else "")
        cells.append(cell._replace(text=f"{name} %" if name and says_percent(qualifier) else name))
    return tuple(cells)


def read_header(row: Row, above: Row, log: Log) -> Header:
    columns = list(_named_columns(row, above))
    blocks = tuple(Block(_settle_numbers(part)) for part in _side_by_side(columns, log))
    faults = [fault for block in blocks for fault in _faults(block, blocks[0])]
    for column, cause in faults:
        log.problem(column.head, cause)
    return Header(row, () if faults else blocks)


def _named_columns(row: Row, above: Row) -> Iterator[Column]:
    """A bare "Player 3" takes its metric from a name that spans it in the row above."""
    group, games = None, _games_of(row)
    for cell in row:
        if above and (upper := cell_at(above, cell.column).text):
            group = read_name(upper, games)
        if name := read_name(cell.text, games):
            if name.seat is not None and not name.stems and group and _is_per_seat(group):
                name = group._replace(seat=name.seat, percent=name.percent or group.percent)
            yield Column(cell.column, cell, name)


def _is_per_seat(name: Name) -> bool:
    metrics = (metrics_by_stems(game).get(name.stems) for game in game_names())
    return any(metric and metric.per_seat for metric in metrics)


def _side_by_side(columns: list[Column], log: Log) -> list[list[Column]]:
    """Blocks repeat their keys, and start alike. What stands left of them all is common to all."""
    counts = Counter(column.name for column in columns)
    if not any(counts[column.name] > 1 for column in columns if column.name.role in _KEYS):
        return [columns]
    start = next(n for n, c in enumerate(columns) if counts[c.name] > 1 or c.name.role in _NUMBERS)
    common, parts = columns[:start], [[columns[start]]]
    for column in columns[start + 1 :]:
        if column.name == columns[start].name:
            parts.append([])
        parts[-1].append(column)
    for column in common:
        log.remark(column.head, "assumed", f"that {column} holds for all the blocks beside it")
    return [common + part for part in parts]


def _settle_numbers(columns: Sequence[Column]) -> tuple[Column, ...]:
    """Keeps the long form's column of numbers, or the wide form's columns, but not both."""
    printed = [column for column in columns if column.name.role is Role.PRINTED]
    values = [column for column in columns if column.name.role is Role.VALUE]
    others = [column for column in columns if column.name.role not in _NUMBERS]
    roles = {column.name.role for column in others}
    if Role.METRIC in roles:
        kept = [column for column in printed if "printed" in words_in(column.head.text)] or printed
    elif Role.LEVEL not in roles and _is_distribution(values, printed):
        # Under "Turns | Probability", the turns are levels and the metric is the other column's.
        (level,), (chance,) = values, printed
        name = level.name._replace(percent=chance.name.percent, chance=True)
        kept = [level._replace(name=Name(Role.LEVEL)), chance._replace(name=name)]
    else:
        kept = values or printed
    return tuple(sorted(others + kept, key=lambda column: column.number))


def _is_distribution(values: list[Column], printed: list[Column]) -> bool:
    if len(values) != 1 or len(printed) != 1:
        return False
    value, chance = values[0].name, printed[0].name
    metrics = (metrics_by_stems(game).get(value.stems) for game in game_names())
    is_count = any(metric and metric.kind is Kind.DISTRIBUTION for metric in metrics)
    is_plain = value == Name(Role.VALUE, stems=value.stems)
    return is_count and is_plain and (chance.chance or chance.percent)


def _faults(block: Block, first: Block) -> Iterator[tuple[Column, str]]:
    seen: dict[Name, Column] = {}
    for column in block.columns:
        # One metric may come twice, as a fraction and in percent; a bare seat would not say which.
        may_repeat = column.name.role is Role.PRINTED or column.name.stems
        if (twin := seen.setdefault(column.name, column)) is not column and not may_repeat:
            yield column, f"{column} says the same as column {twin.number}; rename or remove one"
    if not block.values:
        yield block.columns[-1], "no column of numbers, such as 'printed', goes with this one"
    elif Role.PRINTED in block.where and Role.METRIC not in block.where:
        cause = "add a 'metric' column, or name this one after its metric"
        yield block.values[0], f"{block.values[0]} does not say what its numbers are; {cause}"
    elif {column.name for column in block.keys} != {column.name for column in first.keys}:
        yield block.columns[0], "blocks side by side must have the same parameter columns"
