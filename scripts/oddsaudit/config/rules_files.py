"""The rules files that a config names, each as the `game` of an entry."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from oddsaudit.base.errors import InputError
from oddsaudit.model.registry import is_rules_file

_KEYS = "sweeps", "claims", "logs", "formulas"


def rules_named_in(entries: object) -> list[str]:
    """The paths, as they are written in this list of entries."""
    return [str(entry["game"]) for entry in _listed(entries) if _names_rules(entry)]


def stems_in(*lists: object) -> list[str]:
    """The names of the games whose rules files these lists of entries name, each once."""
    return list(dict.fromkeys(Path(name).stem for each in lists for name in rules_named_in(each)))


def rename_rules(config: Mapping[str, Any], rename: Callable[[str], str]) -> dict[str, Any]:
    def renamed(entry: Any) -> Any:
        return entry | {"game": rename(str(entry["game"]))} if _names_rules(entry) else entry

    keys = (key for key in _KEYS if rules_named_in(config.get(key)))
    return {**config} | {key: list(map(renamed, config[key])) for key in keys}


def check_stems(config: Mapping[str, Any]) -> None:
    """Tables name a game by its file's stem, so no two files may share one."""
    paths: dict[str, Path] = {}
    for name in (name for key in _KEYS for name in rules_named_in(config.get(key))):
        path = Path(name).expanduser().resolve()
        if (other := paths.setdefault(Path(name).stem, path)) != path:
            raise InputError(f"{other} and {path} would both be the game {path.stem}; rename one")


def _listed(entries: object) -> Iterable[Any]:
    return entries if isinstance(entries, list | tuple) else ()


def _names_rules(entry: object) -> bool:
    return isinstance(entry, Mapping) and is_rules_file(entry.get("game"))
