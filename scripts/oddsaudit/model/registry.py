"""Finds the games, and makes cases from what users type."""

import importlib
import importlib.util
import pkgutil
from collections.abc import Iterable, Mapping
from functools import cache
from types import ModuleType

from pydantic import ValidationError

from oddsaudit.base.errors import InputError, Problems
from oddsaudit.base.fields import explain, quote, unknown
from oddsaudit.base.fingerprint import PACKAGE
from oddsaudit.model.game import Case, GameParameters


@cache
def game_names() -> tuple[str, ...]:
    folders = (
        found.name for found in pkgutil.iter_modules([str(PACKAGE / "games")]) if found.ispkg
    )
    return tuple(sorted(name for name in folders if has_part(name, "parameters")))


def part_name(game: str, part: str) -> str:
    return f"oddsaudit.games.{game}.{part}"


def has_part(game: str, part: str) -> bool:
    return importlib.util.find_spec(part_name(game, part)) is not None


def load_part(game: str, part: str) -> ModuleType:
    """A module of a game's folder, imported only when needed: simulators bring in Numba."""
    return importlib.import_module(part_name(game, part))


def parameters_of(game: object) -> type[GameParameters]:
    if game not in game_names():
        raise InputError(unknown("game", game, game_names()))
    parameters: type[GameParameters] = load_part(str(game), "parameters").Parameters
    return parameters


def make_case(game: str, given: Mapping[str, object]) -> Case:
    """Raises InputError with every problem in `given`."""
    parameters = parameters_of(game)
    try:
        return Case(game, parameters.model_validate(dict(given)))
    except ValidationError as error:
        raise InputError(*explain(error, parameters, "parameter")) from None


def split_assignments(words: Iterable[str]) -> dict[str, str]:
    """Read words of the form KEY=VALUE."""
    given: dict[str, str] = {}
    problems = Problems()
    for word in words:
        name, equals, value = word.partition("=")
        if not (name and equals):
            problems.append(f"a parameter is written KEY=VALUE, not {quote(word)}")
        elif name in given:
            problems.append(f"{quote(name)} is given twice")
        given[name] = value
    problems.raise_any()
    return given


def parse_case(game: str, label: str) -> Case:
    """The case that a table's `game` and `params` columns name."""
    return make_case(game, split_assignments(label.split()))


def parse_identity(identity: str) -> Case:
    game, _, label = identity.partition(" ")
    return parse_case(game, label)


def check_metrics(game: str, names: Iterable[str]) -> None:
    """Raises InputError for each name that is none of the game's metrics."""
    known = [metric.name for metric in parameters_of(game).METRICS]
    Problems(unknown("metric", name, known) for name in names if name not in known).raise_any()
