"""Takes snapshots of a rules file's globals, in a form that shows any later change.

A global that `start` sets and `turn` reads is state that the solver cannot see.
"""

import marshal
import random
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from numbers import Number
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np


def snapshot(module: ModuleType) -> dict[str, object]:
    """Returns for each global of the module a value that differs if the global is changed."""
    seen: set[int] = set()

    def frozen(value: Any) -> object:
        with suppress(ValueError):  # built-in types and arrays, at the speed of C
            return marshal.dumps(value, 2)
        if id(value) in seen:
            return None
        seen.add(id(value))
        parts = list(_parts(value, module.__name__))
        held.append(parts)
        return list(map(frozen, parts)) if parts else _by_value_or_id(value)

    held: list[object] = []  # so that no id in `seen` is used again
    return {name: frozen(value) for name, value in vars(module).items() if name[:2] != "__"}


def _parts(value: Any, home: str) -> Iterator[object]:
    """Yields all that can change inside a value. `home` is the name of the user's module.

    Of a library's values, only containers and random generators are looked into.
    """
    if isinstance(value, defaultdict) and value.default_factory:  # reading one adds keys to it
        usual = value.default_factory()
        yield [item for item in value.items() if item[1] != usual]
    elif isinstance(value, Mapping):
        yield from (len(value), *value.items())
    elif isinstance(value, list | tuple | set | frozenset | deque):
        yield from (len(value), *value)
    elif isinstance(value, random.Random) and not isinstance(value, random.SystemRandom):
        yield value.getstate()
    elif isinstance(value, np.random.Generator):
        yield value.bit_generator.state
    elif isinstance(value, FunctionType) and value.__module__ == home:
        yield value.__defaults__, value.__kwdefaults__, vars(value)
        with suppress(ValueError):  # a cell may be empty
            yield [cell.cell_contents for cell in value.__closure__ or ()]
    elif isinstance(value, SimpleNamespace) or getattr(value, "__module__", None) == home:
        yield list(_attributes(value))


def _attributes(value: Any) -> Iterator[tuple[str, object]]:
    """Yields an object's attributes, but not Python's own, as `_value_`, nor cached ones."""
    slots = {name: getattr(value, name, None) for name in getattr(type(value), "__slots__", ())}
    for name, part in (slots | dict(getattr(value, "__dict__", {}))).items():
        is_remembered = isinstance(getattr(type(value), name, None), cached_property)
        if not (name.endswith("_") or name.startswith("_abc") or is_remembered):
            yield name, part


def _by_value_or_id(value: object) -> object:
    """Returns a number itself, and anything else's id, since a library's `==` may fail."""
    return value if isinstance(value, Number) else id(value)
