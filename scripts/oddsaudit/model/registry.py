"""Finds the games, built in or in rules files, and makes cases from what users type."""

import importlib
import importlib.util
import os
import pkgutil
import re
import shlex
import sys
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from pydantic import ValidationError

from oddsaudit.base.errors import InputError, Problems
from oddsaudit.base.fields import explain, quote, unknown
from oddsaudit.base.fingerprint import PACKAGE
from oddsaudit.model.game import Case, GameParameters

RULES_FILES = "rules_file"  # the folder in games/ whose parts serve every rules file
_TAKEN = RULES_FILES, "build"  # the second by the keys of values.tex
_MOST_BYTES = 1_000_000


class _RulesFile(NamedTuple):
    """Holds a rules file that has been run, with the `Parameters` class made from it."""

    path: Path
    source: bytes
    parameters: type[GameParameters]


_opened: dict[str, _RulesFile] = {}  # by stem


@cache
def game_names() -> tuple[str, ...]:
    """Returns the names of the built-in games. No rules file is among them, or ever guessed at."""
    folders = (
        found.name for found in pkgutil.iter_modules([str(PACKAGE / "games")]) if found.ispkg
    )
    return tuple(sorted(name for name in folders if has_part(name, "parameters")))


def open_game(name: object) -> str:
    """Checks a game that the user names, and returns the name that tables give it.

    The path of a rules file runs that file. Nothing else runs one, so call this only on what the
    user typed, and never on a file's cells.
    """
    if not is_rules_file(name):
        if name not in game_names() and os.path.isfile(f"{name}.py"):  # noqa: PTH113
            raise InputError(f"unknown game {quote(name)}; name a rules file with its .py")
        if name not in game_names():
            raise InputError(f"{unknown('game', name, game_names())}{_advice_on_own_game('game')}")
        return str(name)
    path = Path(str(name)).expanduser().absolute()
    stem, source = stem_of(path), _read_rules(path, str(name))
    earlier = _opened.get(stem)
    if earlier and earlier.source == source:
        parameters = earlier.parameters
    else:
        parameters = load_part(RULES_FILES, "declaring").declare(path, source)
        if earlier:
            _clear_caches()
    _opened[stem] = _RulesFile(path, source, parameters)
    return stem


def is_rules_file(name: object) -> bool:
    return isinstance(name, str | os.PathLike) and str(name).lower().endswith(".py")


def stem_of(path: Path) -> str:
    """Returns the name of a rules file's game, its stem. Raises InputError if that won't do."""
    if not re.fullmatch(r"\w[\w-]{0,59}", path.stem):
        raise InputError(
            f"tables name a game by its file's stem, so rename {quote(path.name)} with up to 60 "
            "letters, digits, - and _, such as my_game.py"
        )
    if path.stem.lower() in (*game_names(), *_TAKEN):
        raise InputError(f"the name {path.stem} is taken; rename the file, as my_{path.name}")
    return path.stem


def rules_file_of(game: str) -> Path | None:
    """Returns the path of the opened rules file of this name, or None for any other game."""
    return _opened[game].path if game in _opened else None


def folder_of(game: str) -> str:
    """Returns the folder under games/ with this game's code. All rules files share one."""
    return RULES_FILES if game in _opened else game


def _read_rules(path: Path, as_named: str) -> bytes:
    """Returns a rules file's bytes, or raises InputError that calls the file `as_named`."""
    try:
        with path.open("rb") as stream:
            source = stream.read(_MOST_BYTES + 1)
    except FileNotFoundError:
        advice = f"`oddsaudit new {shlex.quote(as_named)}` writes one"
        raise InputError(f"{as_named}: there is no such rules file; {advice}") from None
    except OSError as error:
        raise InputError(f"{as_named}: cannot be read ({error.strerror})") from None
    if len(source) > _MOST_BYTES:
        raise InputError(f"{as_named}: a rules file may have at most {_MOST_BYTES:,} bytes")
    return source


def _clear_caches() -> None:
    """Empties every cache in the package, since an edited rules file has kept its game's name."""
    for name, module in list(sys.modules.items()):
        for function in vars(module).values() if name.startswith("oddsaudit.") else ():
            if isinstance(function, type(game_names)):
                function.cache_clear()


def _advice_on_own_game(lacking: str) -> str:
    """Returns the tail of a message, which suggests a rules file for the lacking thing."""
    return f" (for a {lacking} of your own, start a rules file with `oddsaudit new my_game.py`)"


def part_name(game: str, part: str) -> str:
    """Returns the full name of a module in a game's folder, such as its "solver"."""
    return f"oddsaudit.games.{folder_of(game)}.{part}"


def has_part(game: str, part: str) -> bool:
    """Tells whether the game's folder has this module, such as "slips"."""
    return importlib.util.find_spec(part_name(game, part)) is not None


def load_part(game: str, part: str) -> ModuleType:
    """Imports a module of a game's folder, such as "solver", when it is first needed.

    No earlier, since simulators bring in Numba.
    """
    return importlib.import_module(part_name(game, part))


def parameters_of(game: object) -> type[GameParameters]:
    """Returns a game's `Parameters` class. Raises InputError for an unknown game."""
    if isinstance(game, str) and game in _opened:
        return _opened[game].parameters
    if game not in game_names():
        raise InputError(unknown("game", game, game_names()))
    parameters: type[GameParameters] = load_part(str(game), "parameters").Parameters
    return parameters


def make_case(game: str, given: Mapping[str, object]) -> Case:
    """Makes a case from a game's name and parameters. Raises InputError with every problem."""
    parameters = parameters_of(game)
    try:
        return Case(game, parameters.model_validate(dict(given)))
    except ValidationError as error:
        advice = "" if game in _opened else _advice_on_own_game("rule")
        raise InputError(*explain(error, parameters, "parameter", advice)) from None


def split_assignments(words: Iterable[str]) -> dict[str, str]:
    """Turns words of the form KEY=VALUE into a dict. Raises InputError for any other word."""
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
    """Returns the case that a table's `game` and `params` columns name."""
    return make_case(game, split_assignments(label.split()))


def parse_identity(identity: str) -> Case:
    """Returns the case that is written as a game and its parameters: "dreidel players=4"."""
    game, _, label = identity.partition(" ")
    return parse_case(game, label)


def check_metrics(game: str, names: Iterable[str]) -> None:
    """Raises InputError for each name that is none of the game's metrics."""
    known = [metric.name for metric in parameters_of(game).METRICS]
    advice = "" if game in _opened else _advice_on_own_game("metric")
    lacking = (name for name in names if name not in known)
    Problems(unknown("metric", name, known) + advice for name in lacking).raise_any()
