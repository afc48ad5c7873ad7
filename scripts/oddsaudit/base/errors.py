"""Defines the two ways in which a command can fail without a bug: bad input, and a failed run."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Says that the user's input is wrong. `problems` holds every cause, in plain words."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = tuple(dict.fromkeys(problems))

    def __str__(self) -> str:
        return "\n".join(self.problems)


class Problems(list[str]):
    """Collects what is wrong with an input, so that the user hears all of it at once."""

    @contextmanager
    def caught(self, prefix: str = "") -> Iterator[None]:
        """Notes any InputError or ValueError of the block, after `prefix`, and carries on."""
        try:
            yield
        except ValueError as error:
            self.extend(f"{prefix}{cause}" for cause in getattr(error, "problems", [error]))

    def raise_any(self) -> None:
        """Raises InputError with all the problems, if there are any."""
        if self:
            raise InputError(*self)


class RunError(RuntimeError):
    """Says that good input could not be worked on, as with a missing library or a damaged file."""
