"""How long work says how far it has come, without knowing who listens."""

from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar

Item = TypeVar("Item")


class Progress(Protocol):
    def __call__(self, items: Sequence[Item], doing: str, /) -> Iterable[Item]: ...


def silently(items: Sequence[Item], doing: str, /) -> Iterable[Item]:
    return items
