"""Lets long work say how far it has come, without knowing who listens."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Protocol, TypeVar

Item = TypeVar("Item")


class Progress(Protocol):
    """Is a function that yields `items`, and may show how far the loop over them has come."""

    def __call__(self, items: Sequence[Item], doing: str, /) -> Iterable[Item]: ...


def silently(items: Sequence[Item], doing: str, /) -> Iterable[Item]:
    """Returns the items as they are: the `Progress` that shows nothing."""
    return items


# Given what is being done and the most that it can take, shows each count that it is told.
Listener = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def heard_by(listener: Listener) -> Iterator[None]:
    """Sends the counts of all `long_work` within the block to this listener."""
    earlier = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(earlier)


def long_work(doing: str, most: int) -> AbstractContextManager[Callable[[int], None]]:
    """Returns a context whose function reports how many of at most `most` steps are done.

    It is for work of unknown length deep inside a solver, which no `Progress` is handed down to.
    """
    listener = _listener.get()
    return listener(doing, most) if listener else nullcontext(lambda count: None)
