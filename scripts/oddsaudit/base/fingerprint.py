"""Hashes of source code, so that an edit renames, and so redoes, exactly what depends on it."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]

# The package imports itself by absolute name only; a test holds this scan against the real graph.
_IMPORT = re.compile(r"^\s*(?:import ([\w.]+)|from ([\w.]+) import (\([^)]*\)|.*))", re.MULTILINE)
_LOADED_PART = re.compile(r'load_part\([^"]*"(\w+)"\s*\)')
_DATA_SUFFIXES = (".csv", ".yaml", ".j2", ".css")


def code_hash(*modules: str) -> str:
    """A hash of these modules and of all that they import from this package."""
    return files_hash(source_files(*modules))


def files_hash(paths: Iterable[Path]) -> str:
    """A hash of the files' contents, wherever the package is installed."""
    contents = sorted(hashlib.sha256(path.read_bytes()).digest() for path in paths)
    return hashlib.sha256(b"".join(contents)).hexdigest()[:12]


def source_files(*modules: str, games: Sequence[str] = ()) -> set[Path]:
    """Finds the files of this package that these modules can load.

    The tables and templates in the same folders count too.
    """
    code = {path for module in imported(*modules, games=games) if (path := _source_of(module))}
    return code.union(*map(_data_in, {path.parent for path in code}))


def imported(*modules: str, games: Sequence[str] = ()) -> set[str]:
    """Names every module that these modules can import, directly or through others.

    Where one of them loads a part of a game through the registry, that part of each of `games`
    counts.
    """
    found: set[str] = set()
    waiting = set(modules)
    while waiting:
        found.add(module := waiting.pop())
        if path := _source_of(module):
            names, parts = _scan(path)
            loaded = (f"oddsaudit.games.{game}.{part}" for game in games for part in parts)
            waiting |= {*names, *loaded} - found
    return found


@cache
def _source_of(module: str) -> Path | None:
    """Finds a module's file, or returns None if it lies outside this package."""
    if not module.startswith("oddsaudit."):  # the root only hands on names, and imports everything
        return None
    stem = PACKAGE.parent.joinpath(*module.split("."))
    candidates = stem.with_suffix(".py"), stem / "__init__.py"
    return next((path for path in candidates if path.is_file()), None)


@cache
def _scan(path: Path) -> tuple[list[str], list[str]]:
    """The modules that a file imports, and the parts of games that it loads."""
    text, modules = path.read_text(encoding="utf-8"), []
    for plain, package, names in _IMPORT.findall(text):
        modules += [plain or package, *(f"{package}.{n}" for n in re.findall(r"\w+", names))]
    return modules, _LOADED_PART.findall(text)


@cache
def _data_in(folder: Path) -> list[Path]:
    """Lists the tables, templates and style sheets in a folder and in its templates/."""
    files = [*folder.glob("[!.]*"), *folder.glob("templates/[!.]*")]
    return [path for path in files if path.suffix in _DATA_SUFFIXES]
