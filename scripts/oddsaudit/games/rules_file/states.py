"""Decides when two states of a game are the same, and what a state may be made of."""

import dataclasses
import marshal
import reprlib
import sys
from collections.abc import Hashable
from enum import Enum
from fractions import Fraction
from types import FunctionType
from typing import Any, cast

from oddsaudit.games.rules_file.script import MisuseError

_PLAIN = int, float, Fraction, bool, str, bytes, type(None)
_ADVICE = "build it from numbers, text, tuples, frozensets, named tuples or frozen dataclasses"
_SHORT = reprlib.Repr()
_SHORT.maxtuple = _SHORT.maxfrozenset = _SHORT.maxlist = 12
_SHORT.maxother = 160


def key_of(state: Any) -> Hashable:
    """Returns a key that is equal just for equal states of the same classes.

    `Serve(1)` is not `Rally(1)`, but 4 is 4.0. Raises MisuseError for a state that can change, or
    is equal to nothing but itself.
    """
    try:
        hash(state)
    except TypeError as error:
        raise MisuseError(
            f"the state {in_words(state)} cannot be hashed ({error}); {_ADVICE}"
        ) from None
    try:
        marshal.dumps(state)  # the quickest way to tell that it holds only built-in types
    except ValueError:
        return _with_classes(state)
    return cast(Hashable, state)


def _with_classes(part: Any) -> Hashable:
    """Returns a part of a state with each value of a user's own class tagged by that class."""
    kind: Any = type(part)
    if kind in _PLAIN:
        return cast(Hashable, part)
    if kind in (object, type) or isinstance(part, Enum):  # these never change
        return kind, part
    if isinstance(part, tuple | frozenset):
        built_in = tuple if isinstance(part, tuple) else frozenset
        inside = built_in(map(_with_classes, part))
        return inside if kind is built_in else (kind, inside)
    if kind.__eq__ is object.__eq__ and not (kind is FunctionType and not part.__closure__):
        raise MisuseError(
            f"the state holds a {kind.__name__}, which is equal to nothing but itself; {_ADVICE}"
        )
    fields = dataclasses.fields(part) if dataclasses.is_dataclass(part) else ()
    return kind, part, *(_with_classes(getattr(part, each.name)) for each in fields if each.compare)


def size_of(state: object) -> int:
    """Estimates the bytes that a state takes, without the small numbers that all states share."""
    if isinstance(state, tuple | frozenset):
        return sys.getsizeof(state) + sum(size_of(part) for part in state if type(part) is not int)
    fields = dataclasses.fields(state) if dataclasses.is_dataclass(state) else ()
    return sys.getsizeof(state) + sum(size_of(getattr(state, each.name, 0)) for each in fields)


def in_words(state: object) -> str:
    """Writes a state for a message, cut short if it is long."""
    return _SHORT.repr(state)
