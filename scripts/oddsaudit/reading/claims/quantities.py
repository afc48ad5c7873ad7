"""What a number claims to be: its metric, seat and level, from its column and its row."""

from typing import NamedTuple

from oddsaudit.base.fields import quote, unknown
from oddsaudit.model.game import Case, Key, Kind, Metric
from oddsaudit.model.registry import game_names, parameters_of
from oddsaudit.reading.claims.header import Block, Column
from oddsaudit.reading.claims.inference import ask_for_metric, seat_metric
from oddsaudit.reading.claims.names import Name, Role, metrics_by_stems, read_name
from oddsaudit.reading.claims.titles import Titles
from oddsaudit.reading.formats.cells import Cell, Row, cell_at
from oddsaudit.reading.log import BadCellError, Log


class Quantity(NamedTuple):
    case: Case
    key: Key
    level: int | None
    head: Cell  # of its column
    in_percent: bool  # by its name
    no_chance: str  # why it cannot be a percentage; empty if it can


class RowKeys(NamedTuple):
    """What a row says of all its numbers."""

    case: Case
    metric: Name | None  # in the long form
    seat: int | None
    level: int | None


def named_metric(block: Block, row: Row) -> Name | None:
    """The long form's metric cell. Raises BadCellError."""
    if (cell := block.cell(row, Role.METRIC)) is None:
        return None
    name = read_name(cell.text)
    if name and name.role is Role.VALUE and name.stems:
        return name
    known = {metric.name: None for game in game_names() for metric in parameters_of(game).METRICS}
    raise BadCellError((cell, unknown("metric", cell.text, known)))


class Quantities:
    def __init__(self, block: Block, titles: Titles, log: Log) -> None:
        self._block = block
        self._titles = titles
        self._log = log

    def of(self, row: Row, keys: RowKeys, column: Column) -> Quantity | None:
        """None in a column that belongs to another game. Raises BadCellError."""
        case, name, cell = keys.case, keys.metric or column.name, cell_at(row, column.number)
        label = self._block.cell(row, Role.METRIC) or column.head
        if not (metric := self._metric(case.game, name, label)):
            return None
        if metric.name not in case.metrics:
            raise BadCellError((cell, f"{metric.name} is not defined for {case}"))
        key = Key(metric.name, self._seat(row, keys, column, metric))
        level = self._level(cell, keys.level, name, metric)
        is_chance = metric.kind is Kind.PROPORTION or level is not None
        no_chance = "" if is_chance else _why_no_chance(case.game, metric, name)
        in_percent = name.percent or column.name.percent
        if no_chance and (in_percent or name.chance):
            raise BadCellError((label, no_chance))
        return Quantity(case, key, level, column.head, in_percent, no_chance)

    def _metric(self, game: str, name: Name, label: Cell) -> Metric | None:
        metrics, columns = metrics_by_stems(game), self._block.values
        if name.stems in metrics:
            return metrics[name.stems]
        if not name.stems:
            try:
                metric = seat_metric(game, name, self._titles)
            except ValueError as error:
                raise BadCellError((label, str(error))) from None
            first = next(column.head for column in columns if not column.name.stems)
            self._log.remark(first, "assumed", f"that bare seats mean {game}'s {metric.name}")
            return metric
        if any(c.name.stems in metrics or (c.name.seat and not c.name.stems) for c in columns):
            self._log.remark(label, "ignored", f"the column {quote(label.text)} for {game}")
            return None
        known = ", ".join(metric.name for metric in parameters_of(game).METRICS)
        raise BadCellError((label, f"{game} has no metric {quote(label.text)}; it has {known}"))

    def _seat(self, row: Row, keys: RowKeys, column: Column, metric: Metric) -> int | None:
        named, players = (keys.metric or column.name).seat, keys.case.params.players
        seat = keys.seat if named is None else named
        where = self._block.cell(row, Role.SEAT) or cell_at(row, column.number)
        if not metric.per_seat:
            # A wide table may give a metric of the whole game beside those of a seat.
            if seat is None or (named is None and len(self._block.values) > 1 and not keys.metric):
                return None
            cause = f"{metric.name} is of the whole game, and has no seat"
        elif seat is None:
            example = f"'Player 1 {metric.title.lower()}'"
            cause = f"{metric.name} needs a seat; fill a 'seat' column, or write {example}"
        elif keys.seat not in (None, seat):
            cause = f"the seat is {keys.seat} here, and {seat} by the metric's name"
        elif not 1 <= seat <= players:
            cause = f"{players} players have no seat {seat}"
        else:
            return seat
        raise BadCellError((where, cause))

    def _level(self, cell: Cell, given: int | None, name: Name, metric: Metric) -> int | None:
        level = given if name.level is None else name.level
        if level is None or (metric.kind is Kind.DISTRIBUTION and not name.mean):
            return level
        if name.level is None and len(self._block.values) > 1:
            return None
        raise BadCellError((cell, f"a level is for a distribution, not for this {metric.name}"))


def _why_no_chance(game: str, metric: Metric, name: Name) -> str:
    if not name.stems:
        return f"percentages are not {metric.name}, and {ask_for_metric(game, name)}"
    advice = "; for one bar, give its 'level'" if metric.kind is Kind.DISTRIBUTION else ""
    return f"{metric.name} is a mean, not a chance or a percentage{advice}"
