"""From the parameters of a row to its case."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from oddsaudit.base.errors import InputError
from oddsaudit.base.fields import quote, write
from oddsaudit.model.game import Case
from oddsaudit.model.registry import make_case, parameters_of, split_assignments
from oddsaudit.reading.claims.header import Block
from oddsaudit.reading.claims.inference import game_named, infer_game
from oddsaudit.reading.claims.names import Name, Role, choices_of, parameter_names, words_in
from oddsaudit.reading.claims.titles import Titles
from oddsaudit.reading.formats.cells import Cell, Row, cell_at, is_blank
from oddsaudit.reading.log import BadCellError, Log
from oddsaudit.reading.numbers import Notation

_Given = dict[str, Cell]


class Cases:
    """The cases of one block under one set of titles."""

    def __init__(
        self, block: Block, titles: Titles, game: str | None, notation: Notation, log: Log
    ) -> None:
        self._block = block
        self._titles = titles
        self._game = game
        self._notation = notation
        self._log = log
        self._inferred: dict[object, str] = {}
        self._above: _Given = {}

    def of(self, row: Row, metrics: tuple[Name, ...]) -> Case:
        """`metrics` help to tell the game. Raises BadCellError."""
        given = self._given(row)
        game = self._game_of(row, given, metrics)
        for column in self._block.parameters:
            name = column.name.parameter
            if name not in parameter_names(game) and name in given:
                del given[name]
                self._log.remark(column.head, "ignored", f"the column {column} for {game}")
        return self._make(game, given, row)

    def check_empty_cells(self, row: Row, case: Case | None) -> None:
        """Printed tables and merged cells leave a cell empty to mean "as above"."""
        for column in () if Role.METRIC in self._block.where else self._block.parameters:
            name, cell = column.name.parameter, row[column.number - 1]
            if cell.text:
                self._above[name] = cell
            elif (
                case and (above := self._above.get(name)) and self._differs(case, name, above, row)
            ):
                self._log.problem(
                    cell,
                    f"{name} is empty, which can mean {above.text} as above, or the default; "
                    "write the value, or a dash for the default",
                )

    def _given(self, row: Row) -> _Given:
        cells = {c.name.parameter: cell_at(row, c.number) for c in self._block.parameters}
        given = {name: cell for name, cell in cells.items() if not is_blank(cell.text)}
        params = self._block.cell(row, Role.PARAMS)
        if params is None or is_blank(params.text):
            return given
        text = re.sub(r"\s*=\s*", "=", " ".join(params.text.casefold().split()))
        try:
            listed = split_assignments(filter(None, re.split(r"[,;]? |[,;](?=[a-z])", text)))
        except InputError as error:
            raise BadCellError(*((params, cause) for cause in error.problems)) from None
        for name, value in listed.items():
            if name in given and given[name].text.casefold() != value:
                cause = f"{name} is {quote(given[name].text)} here, and {quote(value)} in params"
                raise BadCellError((given[name], cause))
            given[name] = params._replace(text=value, stored="")
        return given

    def _game_of(self, row: Row, given: _Given, metrics: tuple[Name, ...]) -> str:
        cell = self._block.cell(row, Role.GAME)
        if cell is None or is_blank(cell.text):
            return self._game or self._infer(row, frozenset(given), metrics)
        try:
            game = game_named(cell.text)
        except ValueError as error:
            raise BadCellError((cell, str(error))) from None
        if self._game not in (None, game):
            head = next(c.head for c in self._block.columns if c.name.role is Role.GAME)
            self._log.remark(head, "assumed", f"the game that this column names, not {self._game}")
        return game

    def _infer(self, row: Row, parameters: frozenset[str], metrics: tuple[Name, ...]) -> str:
        if (parameters, metrics) not in self._inferred:
            try:
                game = infer_game(parameters, metrics, self._titles)
            except ValueError as error:
                raise BadCellError((self._first_cell(row), str(error))) from None
            self._inferred[parameters, metrics] = game
        return self._inferred[parameters, metrics]

    def _make(self, game: str, given: _Given, row: Row) -> Case:
        values = self._from_titles(game)
        titled = " ".join(f"{name}={value}" for name, value in values.items())
        faults = []
        for name, cell in given.items():
            try:
                values[name] = self._value(name, cell)
            except ValueError as error:
                faults.append((cell, f"{name}: {error}"))
        if faults:
            raise BadCellError(*faults)
        try:
            return _make_case(game, tuple(values.items()))
        except InputError as error:
            more = f" (the title says {titled})" if titled else ""
            causes = ((self._blame(cause, given, row), cause + more) for cause in error.problems)
            raise BadCellError(*causes) from None

    def _from_titles(self, game: str) -> dict[str, str]:
        """Only for parameters that the table itself has no column for."""
        if Role.PARAMS in self._block.where:
            return {}
        own = {column.name.parameter for column in self._block.parameters}
        if own & _alternatives(game):
            own |= _alternatives(game)
        values = {}
        for name, setting in self._titles.settings.items():
            if name in own or name not in parameter_names(game):
                continue
            value = setting.values[0].replace(",", ".")
            field = parameters_of(game).model_fields.get(name)
            advice = f"give {name} in the table's own title, or in a column"
            if len(setting.values) > 1:
                both = " and ".join(setting.values)
                raise BadCellError((setting.cell, f"the titles give {name} as {both}; {advice}"))
            if setting.is_stale and not (field and write(field.default) == value):
                cause = f"{name}={value} may or may not hold for the later tables; {advice}"
                raise BadCellError((setting.cell, cause))
            values[name] = value
            self._log.remark(setting.cell, "assumed", f"{name}={value} for the rows below")
        return values

    def _value(self, name: str, cell: Cell) -> str:
        if cell.stored:
            return cell.stored
        if cell.fault:
            raise ValueError(cell.fault)
        if re.fullmatch(r"[0-9]+( ?\+ ?[0-9]+)*", cell.text):  # a count, or stacks
            return cell.text
        if not re.match(r"\W*\d", cell.text):
            word = "_".join(words_in(cell.text.casefold()))
            return word if word in choices_of(name) else cell.text
        number = self._notation.amount(cell)
        if number.percent:  # it would be out of scale with a parameter that keeps its default
            raise ValueError(f"write a plain number, not {quote(cell.text)}")
        return write(number.value)

    def _blame(self, cause: str, given: _Given, row: Row) -> Cell:
        """The cell of the first parameter that the message names."""
        cells = {c.name.parameter: cell_at(row, c.number) for c in self._block.parameters} | given
        named = [cells[word] for word in re.findall(r"\w+", cause) if word in cells]
        return min(named, key=lambda cell: not cell.text, default=self._first_cell(row))

    def _first_cell(self, row: Row) -> Cell:
        keys = [c for c in self._block.keys if c.name.role in (Role.PARAMS, Role.PARAMETER)]
        return cell_at(row, (keys or self._block.columns)[0].number)

    def _differs(self, case: Case, name: str, above: Cell, row: Row) -> bool:
        if is_blank(above.text):
            return False
        try:
            return self._make(case.game, self._given(row) | {name: above}, row) != case
        except BadCellError:
            return False


@cache
def _alternatives(game: str) -> frozenset[str]:
    """Names that say one thing in different ways, as cards and pairs do."""
    parameters = parameters_of(game)
    optional = [name for name, field in parameters.model_fields.items() if field.default is None]
    return frozenset([*parameters.OTHER_NAMES, *optional] if parameters.OTHER_NAMES else [])


@lru_cache(maxsize=2**14)
def _make_case(game: str, values: Sequence[tuple[str, str]]) -> Case:
    return make_case(game, dict(values))
