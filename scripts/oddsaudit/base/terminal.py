"""Exit statuses, and messages that a terminal shows without obeying them."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum

from oddsaudit.base.errors import InputError, RunError

# Escape sequences and direction overrides.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class Status(IntEnum):
    FINE = 0
    FINDING = 1
    BAD_INPUT = 2
    COULD_NOT_RUN = 3


def harmless(text: str) -> str:
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def say(message: str) -> None:
    """One line for the user, on standard error so that it never mixes with data."""
    print(harmless(message), file=sys.stderr)


@contextmanager
def errors_as_messages() -> Iterator[None]:
    """Ends the process with the cause and its exit status, instead of a traceback."""
    try:
        yield
    except InputError as error:
        for problem in error.problems:
            say(f"error: {problem}")
        sys.exit(Status.BAD_INPUT)
    except (RunError, OSError) as error:
        say(f"error: {error}")
        sys.exit(Status.COULD_NOT_RUN)
