"""Defines the exit statuses, and prints messages that a terminal shows without obeying them."""

import io
import os
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import Any

from oddsaudit.base.errors import InputError, RunError

# Escape sequences and direction overrides.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class Status(IntEnum):
    """Is the exit status of a command. FINDING means that something checked is wrong."""

    FINE = 0
    FINDING = 1
    BAD_INPUT = 2
    COULD_NOT_RUN = 3


def harmless(text: str) -> str:
    """Spells out the control characters in a text, so that a terminal does not obey them."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def say(message: str) -> None:
    """Prints one line for the user, on standard error so that it never mixes with data."""
    print(harmless(message), file=sys.stderr)


def describe(error: BaseException) -> str:
    """Words an exception for the user, with the file's name if it is about one."""
    if isinstance(error, OSError) and error.filename and error.strerror:
        return f"{error.filename}: {error.strerror}"
    return str(error) or type(error).__name__


@contextmanager
def errors_as_messages() -> Iterator[None]:
    """Turns an exception of the block into a message and an exit status.

    Only a bug shows a traceback.
    """
    try:
        yield
    except InputError as error:
        for problem in error.problems:
            say(f"error: {problem}")
        sys.exit(Status.BAD_INPUT)
    except Exception as error:
        if not isinstance(error, RunError | OSError):
            traceback.print_exc()
        say(f"error: {describe(error)}")
        sys.exit(Status.COULD_NOT_RUN)  # Python's own status, 1, would pass for a finding


def guard_streams() -> None:
    """Makes the standard streams safe to use even if they are closed, as by `| head`.

    Output that nobody reads is dropped, so that the work ends as usual, with its own status.
    """
    for number in range(3):
        try:
            os.fstat(number)
        except OSError:  # closed, and the next file opened would take its place
            _send_to_null(number)
    if sys.stdin is None:
        sys.stdin = io.TextIOWrapper(io.BytesIO())
    if sys.stdout is sys.__stdout__:
        sys.stdout = _text_stream(1, "utf-8")
    if sys.stderr is sys.__stderr__:
        sys.stderr = _text_stream(2, "locale")


def _text_stream(number: int, encoding: str) -> io.TextIOWrapper:
    """Opens a file descriptor for text, in a way that survives a closed pipe."""
    stream = io.BufferedWriter(_Outlet(number, "w", closefd=False))
    return io.TextIOWrapper(stream, encoding, "backslashreplace", line_buffering=True)


class _Outlet(io.FileIO):
    """Writes to a standard stream, and discards all output after a failed write.

    A failure of standard output other than a closed pipe, such as a full disk, is raised once.
    """

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            _send_to_null(self.fileno())
            if self.fileno() == 1 and not isinstance(error, BrokenPipeError):
                raise OSError(error.errno, error.strerror, "standard output") from None
            return len(data)


def _send_to_null(number: int) -> None:
    """Points this file descriptor at the null device."""
    null = os.open(os.devnull, os.O_RDWR)
    if null != number:
        os.dup2(null, number)
        os.close(null)
    os.set_inheritable(number, True)
