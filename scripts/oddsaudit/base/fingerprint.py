"""Hashes of source code, so that an edit renames, and so redoes, exactly what depends on it."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]

# The package imports itself by absolute name only; a test holds this scan against the real graph.
_IMPORT = re.compile(
    r"^\s*(?:import (oddsaudit[\w.]*)|from (oddsaudit[\w.]*) import (\([^)]*\)|.*))", re.MULTILINE
)


def code_hash(*modules: str) -> str:
    """A hash of these modules and of all that they import from this package."""
    return files_hash(source_files(*modules))


def files_hash(paths: Iterable[Path]) -> str:
    """A hash of the files' contents, wherever the package is installed."""
    contents = sorted(hashlib.sha256(path.read_bytes()).digest() for path in paths)
    return hashlib.sha256(b"".join(contents)).hexdigest()[:12]


def source_files(*modules: str) -> set[Path]:
    found: set[Path] = set()
    waiting = list(modules)
    while waiting:
        path = _source_of(waiting.pop())
        if path and path not in found:
            found.add(path)
            waiting.extend(_imports(path))
    return found


@cache
def _source_of(module: str) -> Path | None:
    if module == "oddsaudit":  # it only hands on the public names, and would bring in everything
        return None
    stem = PACKAGE.parent.joinpath(*module.split("."))
    candidates = stem.with_suffix(".py"), stem / "__init__.py"
    return next((path for path in candidates if path.is_file()), None)


@cache
def _imports(path: Path) -> tuple[str, ...]:
    modules = []
    for plain, package, names in _IMPORT.findall(path.read_text(encoding="utf-8")):
        modules.append(plain or package)
        modules.extend(f"{package}.{name}" for name in re.findall(r"\w+", names))
    return tuple(modules)
