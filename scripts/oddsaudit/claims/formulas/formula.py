"""Reads a user's formula, with the metric that it should give and the cases to check it for."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict, ValidationError

from oddsaudit.base.errors import InputError, Problems
from oddsaudit.base.fields import explain, parse_whole, write
from oddsaudit.base.wording import listed
from oddsaudit.claims.formulas.arithmetic import Exact
from oddsaudit.claims.formulas.syntax import Expression, parse
from oddsaudit.model.game import USUAL_RULES, Case, Key
from oddsaudit.model.ranges import parse_cases, parse_values
from oddsaudit.model.registry import check_metrics, open_game, parameters_of

MOST_POINTS = 100_000


class Point(NamedTuple):
    """Names one number that a formula must give: a case, a metric and perhaps a seat."""

    case: Case
    key: Key

    @property
    def variables(self) -> dict[str, Exact]:
        """Returns the numbers that a formula may use here: the numeric parameters, and `seat`."""
        params = self.case.params
        values = dict(params) | {name: getattr(params, name, None) for name in params.OTHER_NAMES}
        values |= {name: Fraction(str(x)) for name, x in values.items() if isinstance(x, float)}
        values["seat"] = self.key.seat
        return {name: x for name, x in values.items() if isinstance(x, int | Fraction)}


@dataclass(frozen=True)
class Formula:
    """Holds a parsed formula, with the metric that it should give and the points to check it at."""

    game: str
    metric: str
    text: str
    expression: Expression
    points: tuple[Point, ...]
    typed: tuple[str, ...]  # the names under which the cases were given: `cards` or `pairs`
    title: str = ""

    def coordinates(self, point: Point) -> dict[str, str]:
        """Returns a point's parameters under the names that were typed, and its seat, as text."""
        values = point.variables | dict(point.case.params)
        named = {name: write(values[name]) for name in self.typed if values.get(name) is not None}
        return named | ({"seat": str(point.key.seat)} if point.key.seat else {})

    @property
    def axes(self) -> dict[str, list[str]]:
        """Returns all the values that each typed parameter takes in the range."""
        located = [self.coordinates(point) for point in self.points]
        names = [name for name in self.typed if name in located[0]]
        return {name: list(dict.fromkeys(at[name] for at in located)) for name in names}

    @property
    def range_in_words(self) -> str:
        """Describes the range of cases, as in "2 to 5 players, shin costs 1 or 2"."""
        words = {name: _in_words(values) for name, values in self.axes.items()}
        return parameters_of(self.game).words_for(words) or USUAL_RULES

    def label(self, point: Point) -> str:
        """Writes a point as a user would type it: "players=3 seat=2"."""
        named = self.coordinates(point).items()
        return " ".join(f"{name}={value}" for name, value in named) or USUAL_RULES

    def in_words(self, point: Point) -> str:
        """Describes a point for a reader, in the game's own words: "3 players" for players=3."""
        return parameters_of(self.game).words_for(self.coordinates(point)) or USUAL_RULES


class FormulaEntry(BaseModel):
    """Describes the keys of one item in a config's list `formulas`."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    game: str
    metric: str
    formula: str
    params: dict[str, Any]
    where: str = ""
    title: str = ""


def formula_from(given: object) -> Formula:
    """Makes a formula from one item of a config's `formulas`. Raises InputError for a bad one."""
    if not isinstance(given, dict):
        raise InputError("must have the keys game, metric, formula and params")
    try:
        entry = FormulaEntry.model_validate(given)
    except ValidationError as error:
        raise InputError(*explain(error, FormulaEntry, "key")) from None
    text = f"{entry.where.strip().rstrip(';')}; {entry.formula}" if entry.where else entry.formula
    params = {name: _as_values(values) for name, values in entry.params.items()}
    return make_formula(entry.game, entry.metric, text, params, entry.title)


def make_formula(
    game: str, metric: str, text: str, params: Mapping[str, object], title: str = ""
) -> Formula:
    """Parses `text` as a formula for a game's metric, over every combination of `params`.

    `params` has each parameter's values, and may have those of `seat`. Raises InputError.
    """
    game = open_game(game)
    check_metrics(game, [metric])
    cases = parse_cases(game, {name: x for name, x in params.items() if name != "seat"})
    points = tuple(_points(cases, metric, params.get("seat")))
    if not points:
        raise InputError("no case has such a seat")
    shared = set.intersection(*(set(point.variables) for point in points))
    try:
        expression = parse(str(text), [name for name in points[0].variables if name in shared])
    except ValueError as error:
        raise InputError(f"the formula is refused: {error}") from None
    return Formula(game, metric, " ".join(str(text).split()), expression, points, (*params,), title)


def _points(cases: Sequence[Case], metric: str, seats: object) -> Iterator[Point]:
    """Yields a point for each case and, if the metric has seats, each chosen seat or else all."""
    problems, chosen, is_given = Problems(), set(), seats is not None
    with problems.caught("seat "):
        chosen = {parse_whole(n, 1, 10**6) for n in parse_values(seats)} if is_given else set()
    problems.raise_any()
    count = 0
    for case in cases:
        if metric not in case.metrics:
            raise InputError(f"{metric} is not defined for {case}")
        if chosen and not case.metrics[metric].per_seat:
            raise InputError(f"{metric} is one number for the whole game, so leave seat out")
        keys = [k for k in case.keys_of(case.metrics[metric]) if not chosen or k.seat in chosen]
        if (count := count + len(keys)) > MOST_POINTS:
            raise InputError(f"these cases have more than {MOST_POINTS:,} seats; narrow the range")
        yield from (Point(case, key) for key in keys)


def _as_values(given: object) -> object:
    """Rewrites a sweep's range, such as {from: 2, to: 9}, as "2..9:1". Other values pass as is."""
    if isinstance(given, dict) and {"from", "to"} <= given.keys() <= {"from", "to", "step"}:
        return f"{given['from']}..{given['to']}:{given.get('step', 1)}"
    return given


def _in_words(values: Sequence[str]) -> str:
    """Describes a parameter's values briefly: "2 to 9", "2, 4, … 20" or "1, 2 or 5"."""
    try:
        steps = {Fraction(b) - Fraction(a) for a, b in pairwise(values)}
    except ValueError:
        steps = set()
    if len(values) < (3 if steps == {1} else 5) or len(steps) != 1:
        return listed(values, conjunction="or")
    return (
        f"{values[0]} to {values[-1]}"
        if steps == {1}
        else f"{values[0]}, {values[1]}, … {values[-1]}"
    )
