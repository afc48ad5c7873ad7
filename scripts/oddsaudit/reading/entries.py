"""What each number of a table claims to be: its case, metric, seat and level."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from oddsaudit.fields import quote, unknown
from oddsaudit.games.model import Case, Key, Kind, Metric
from oddsaudit.games.registry import game_names, parameters_of
from oddsaudit.reading.cases import Cases
from oddsaudit.reading.cells import Cell, Row, cell_at, is_blank
from oddsaudit.reading.header import Block, Column
from oddsaudit.reading.inference import ask_for_metric, seat_metric
from oddsaudit.reading.log import BadCellError, Log
from oddsaudit.reading.names import Name, Role, metrics_by_stems, read_name
from oddsaudit.reading.numbers import Notation
from oddsaudit.reading.titles import Titles

_RANGES = {Role.SEAT: (1, 10**4), Role.LEVEL: (0, 10**9), Role.TRIALS: (1, 10**18)}
_DEFUSED = re.compile(r"^'(?=\s*[=+\-@]|[\t\n])")


class Entry(NamedTuple):
    """A claim whose number is still a cell, since its scale can depend on the cells around it."""

    cell: Cell
    head: Cell
    case: Case
    key: Key
    level: int | None
    is_chance: bool
    in_percent: bool  # by its header
    source: str
    trials: int | None
    note: str


class BlockReader:
    def __init__(
        self, block: Block, titles: Titles, game: str | None, notation: Notation, log: Log
    ) -> None:
        self._block = block
        self._titles = titles
        self._notation = notation
        self._log = log
        self._cases = Cases(block, titles, game, notation, log)
        self._is_long = Role.METRIC in block.where
        self._names = tuple(column.name for column in block.values)

    def entries(self, row: Row) -> Iterator[Entry]:
        """Problems go to the log, and then the row's numbers are at least checked for form."""
        cells = [(c, cell_at(row, c.number)) for c in self._block.values]
        cells = [(column, cell) for column, cell in cells if not is_blank(cell.text)]
        faults: list[tuple[Cell, str]] = []
        counts = {role: self._count(row, role, faults) for role in _RANGES}
        named = self._named_metric(row, faults)
        try:
            case = self._cases.of(row, self._names if named is None else (named,))
        except BadCellError as error:
            faults += error.faults
        is_sound = not faults
        for column, cell in cells:
            try:
                self._notation.as_written(cell)
                if is_sound and (entry := self._entry(row, column, case, named, counts)):
                    yield entry
            except ValueError as error:
                faults.append((cell, str(error)))
            except BadCellError as error:
                faults += error.faults
        for fault in faults:
            self._log.problem(*fault)

    def _count(self, row: Row, role: Role, faults: list[tuple[Cell, str]]) -> int | None:
        cell = self._block.cell(row, role)
        if cell is None or is_blank(cell.text):
            return None
        low, high = _RANGES[role]
        if role is Role.SEAT and not cell.text.isdigit():
            name = read_name(cell.text)
            if name and name == Name(Role.VALUE, seat=name.seat):
                return name.seat
        try:
            count = self._notation.count(cell)
        except ValueError:
            count = None
        if count is not None and count.denominator == 1 and low <= count <= high:
            return int(count)
        cause = f"must be a whole number from {low} to {high:,}, not {quote(cell.text)}"
        faults.append((cell, cell.fault or f"{role.name.lower()} {cause}"))
        return None

    def _named_metric(self, row: Row, faults: list[tuple[Cell, str]]) -> Name | None:
        """The long form's metric cell."""
        if (cell := self._block.cell(row, Role.METRIC)) is None:
            return None
        name = read_name(cell.text)
        if name and name.role is Role.VALUE and name.stems:
            return name
        known = {m.name: None for game in game_names() for m in parameters_of(game).METRICS}
        faults.append((cell, unknown("metric", cell.text, known)))
        return None

    def _entry(
        self,
        row: Row,
        column: Column,
        case: Case,
        named: Name | None,
        counts: dict[Role, int | None],
    ) -> Entry | None:
        name, cell = named or column.name, cell_at(row, column.number)
        label = self._block.cell(row, Role.METRIC) or column.head
        if not (metric := self._metric(case.game, name, label, column)):
            return None
        if metric.name not in case.metrics:
            raise ValueError(f"{metric.name} is not defined for {case}")
        seat = self._seat(row, cell, case, metric, name, counts[Role.SEAT])
        level = self._level(row, metric, name, counts[Role.LEVEL])
        is_chance = metric.kind is Kind.PROPORTION or level is not None
        in_percent = name.percent or column.name.percent
        if not is_chance and (in_percent or name.chance or self._notation.as_written(cell).percent):
            raise ValueError(_not_a_chance(case.game, metric, name))
        source, note = (self._text(row, role) for role in (Role.SOURCE, Role.NOTE))
        key, trials = Key(metric.name, seat), counts[Role.TRIALS]
        return Entry(
            cell, column.head, case, key, level, is_chance, in_percent, source, trials, note
        )

    def _metric(self, game: str, name: Name, label: Cell, column: Column) -> Metric | None:
        """None for a column that belongs to another game."""
        if metric := metrics_by_stems(game).get(name.stems):
            return metric
        if not name.stems:
            try:
                metric = seat_metric(game, name, self._titles)
            except ValueError as error:
                raise BadCellError((label, str(error))) from None
            first = next(c for c in self._block.values if not c.name.stems)
            self._log.remark(first.head, "assumed", f"that bare seats mean {game}'s {metric.name}")
            return metric
        is_alone = not any(n.stems in metrics_by_stems(game) or not n.stems for n in self._names)
        if self._is_long or is_alone:
            known = ", ".join(metric.name for metric in parameters_of(game).METRICS)
            raise BadCellError((label, f"{game} has no metric {quote(label.text)}, but {known}"))
        self._log.remark(label, "ignored", f"the column {column} for {game}")
        return None

    def _seat(
        self, row: Row, cell: Cell, case: Case, metric: Metric, name: Name, given: int | None
    ) -> int | None:
        place = self._block.cell(row, Role.SEAT) or cell
        seat = given if name.seat is None else name.seat
        if not metric.per_seat:
            # A wide table may give a metric of the whole game beside those of a seat.
            if seat is not None and (name.seat is not None or len(self._names) == 1):
                raise BadCellError((place, f"{metric.name} is of the whole game, and has no seat"))
            return None
        if seat is None:
            advice = f"fill a 'seat' column, or write a name like 'Player 1 {metric.title.lower()}'"
            where = self._block.cell(row, Role.SEAT) or self._block.cell(row, Role.METRIC)
            head = next(c.head for c in self._block.values if c.number == cell.column)
            raise BadCellError((where or head, f"{metric.name} needs a seat; {advice}"))
        if given not in (None, seat):
            raise BadCellError((place, f"the seat is {given} here, and {seat} by the name"))
        if not 1 <= seat <= case.params.players:
            raise BadCellError((place, f"{case.params.players} players have no seat {seat}"))
        return seat

    def _level(self, row: Row, metric: Metric, name: Name, given: int | None) -> int | None:
        level = given if name.level is None else name.level
        if level is None or (metric.kind is Kind.DISTRIBUTION and not name.mean):
            return level
        if name.level is None and len(self._names) > 1:
            return None
        raise ValueError(f"a level is for one bar of a distribution, not for this {metric.name}")

    def _text(self, row: Row, role: Role) -> str:
        """Without the apostrophe that keeps a spreadsheet from running text as a formula."""
        cell = self._block.cell(row, role)
        return _DEFUSED.sub("", cell.text) if cell else ""


def _not_a_chance(game: str, metric: Metric, name: Name) -> str:
    if not name.stems:
        return f"percentages are not {metric.name}, and {ask_for_metric(game, name)}"
    advice = "; for one bar, give its 'level'" if metric.kind is Kind.DISTRIBUTION else ""
    return f"{metric.name} is a mean, not a chance or a percentage{advice}"
