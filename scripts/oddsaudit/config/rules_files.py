"""Finds and opens the rules files that a config names, each as the `game` of an entry."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from oddsaudit.base.errors import InputError, Problems
from oddsaudit.model.registry import is_rules_file, open_game

_KEYS = "sweeps", "claims", "logs", "formulas"


def rules_named_in(entries: object) -> list[str]:
    """Returns the paths of the rules files in a list of entries, as they are written there."""
    return [str(entry["game"]) for entry in _listed(entries) if _names_rules(entry)]


def stems_in(*lists: object) -> list[str]:
    """Returns the names of the games whose rules files these lists of entries name, each once."""
    return list(dict.fromkeys(Path(name).stem for each in lists for name in rules_named_in(each)))


def rename_rules(config: Mapping[str, Any], rename: Callable[[str], str]) -> dict[str, Any]:
    """Returns the config with `rename` applied to the path of each rules file."""

    def renamed(entry: Any) -> Any:
        return entry | {"game": rename(str(entry["game"]))} if _names_rules(entry) else entry

    keys = (key for key in _KEYS if rules_named_in(config.get(key)))
    return {**config} | {key: list(map(renamed, config[key])) for key in keys}


def open_rules(config: Mapping[str, Any]) -> None:
    """Runs each rules file that the config names, so that its game can be used.

    Tables name a game by its file's stem, so two files with one stem raise InputError.
    """
    paths: dict[str, Path] = {}
    problems = Problems()
    for name in dict.fromkeys(name for key in _KEYS for name in rules_named_in(config.get(key))):
        path = Path(name).expanduser().resolve()
        with problems.caught():
            if (other := paths.setdefault(open_game(name), path)) != path:
                raise InputError(f"{other} and {path} would be one game in the tables; rename one")
    problems.raise_any()


def _listed(entries: object) -> Iterable[Any]:
    return entries if isinstance(entries, list | tuple) else ()


def _names_rules(entry: object) -> bool:
    return isinstance(entry, Mapping) and is_rules_file(entry.get("game"))
