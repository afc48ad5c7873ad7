"""The two ways a command can fail without it being a bug."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """The user's input is wrong. `problems` holds every cause, in plain words."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = tuple(dict.fromkeys(problems))

    def __str__(self) -> str:
        return "\n".join(self.problems)


class Problems(list[str]):
    """Collects what is wrong with an input, so that the user hears all of it at once."""

    @contextmanager
    def caught(self, prefix: str = "") -> Iterator[None]:
        """Notes the block's InputError, or a parser's ValueError, and goes on after the block."""
        try:
            yield
        except ValueError as error:
            self.extend(f"{prefix}{cause}" for cause in getattr(error, "problems", [error]))

    def raise_any(self) -> None:
        if self:
            raise InputError(*self)


class RunError(RuntimeError):
    """The input is fine but the work could not be done: a missing library, a damaged file."""
