"""Prints paragraphs and progress for a person at a terminal."""

import shutil
import sys
import textwrap
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from oddsaudit.base.progress import Item
from oddsaudit.base.terminal import harmless, say

if TYPE_CHECKING:
    from rich.console import Console

_WIDEST = 100
_SECONDS_TO_A_BAR = 0.5
_SECONDS_BETWEEN_LOG_LINES = 10


def print_paragraph(text: str, indent: int = 0) -> None:
    width = max(40, min(_WIDEST, shutil.get_terminal_size((_WIDEST, 0)).columns))
    margin = " " * indent
    print(textwrap.fill(harmless(text), width, initial_indent=margin, subsequent_indent=margin))


def show_progress(items: Sequence[Item], doing: str, /) -> Iterable[Item]:
    """Yields the items while showing progress on standard error: a bar, or lines in a log."""
    if not sys.stderr.isatty():
        return _log_lines(items, doing)
    from rich.progress import track

    return track(items, doing, console=_console(), transient=True)


@contextmanager
def show_long_work(doing: str, most: int) -> Iterator[Callable[[int], None]]:
    """Gives a function that shows a count out of at most `most`: as a bar, or lines in a log.

    Nothing is shown until the work has taken a while.
    """
    last_said = time.monotonic()
    if not sys.stderr.isatty():

        def log(count: int) -> None:
            nonlocal last_said
            if time.monotonic() - last_said > _SECONDS_BETWEEN_LOG_LINES:
                say(f"{doing.lower()}: {count:,} of at most {most:,}")
                last_said = time.monotonic()

        yield log
        return
    from rich.progress import BarColumn, Progress

    columns = doing, BarColumn(), f"{{task.completed:,}} of at most {most:,}"
    bar = Progress(*columns, console=_console(), transient=True, redirect_stdout=False)
    task = bar.add_task(doing, total=most)

    def show(count: int) -> None:
        if time.monotonic() - last_said > _SECONDS_TO_A_BAR:
            bar.start()
            bar.update(task, completed=count)

    try:
        yield show
    finally:
        bar.live.stop()


@cache
def _console() -> "Console":
    """Returns the one console that all bars share, so that they can stand one below the other."""
    from rich.console import Console

    return Console(stderr=True)


def _log_lines(items: Sequence[Item], doing: str) -> Iterator[Item]:
    """Yields the items, and says every ten seconds what share of them is done."""
    last_said = time.monotonic()
    for done, item in enumerate(items):
        if time.monotonic() - last_said > _SECONDS_BETWEEN_LOG_LINES:
            say(f"{doing.lower()}: {done / len(items):.0%} done")
            last_said = time.monotonic()
        yield item
