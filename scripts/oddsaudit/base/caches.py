"""Results that are kept on disk between runs. A cache only saves time, and may be deleted."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar, cast

from oddsaudit.base.files import DamagedFileError, digest, read_sealed, write_sealed
from oddsaudit.base.fingerprint import code_hash

MakesText = TypeVar("MakesText", bound=Callable[..., str])


def cache_root() -> Path:
    if chosen := os.environ.get("ODDSAUDIT_CACHE"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "oddsaudit"


def kept_on_disk(*libraries: str) -> Callable[[MakesText], MakesText]:
    """Decorates a slow, pure function that returns text, so that a later run reads its result.

    The file is named by the arguments, the function's source and these libraries' versions.
    """

    def decorate(make: MakesText) -> MakesText:
        @cache
        def maker() -> list[str]:
            return [make.__name__, code_hash(make.__module__), *map(version, libraries)]

        @wraps(make)
        def kept(*arguments: Any) -> str:
            name = f"texts/{digest([maker(), arguments])[:24]}.json"
            with suppress(OSError, RuntimeError, DamagedFileError):  # RuntimeError: no home
                return str(read_sealed(cache_root() / name))
            text = make(*arguments)
            with suppress(OSError, RuntimeError):
                write_sealed(cache_root() / name, text)
            return text

        return cast(MakesText, kept)

    return decorate
