"""Sentences and progress for a person at a terminal."""

import shutil
import sys
import textwrap
import time
from collections.abc import Iterable, Iterator, Sequence

from oddsaudit.base.progress import Item
from oddsaudit.base.terminal import harmless, say

_WIDEST = 100
_SECONDS_BETWEEN_LOG_LINES = 10


def print_paragraph(text: str, indent: int = 0) -> None:
    width = max(40, min(_WIDEST, shutil.get_terminal_size((_WIDEST, 0)).columns))
    margin = " " * indent
    print(textwrap.fill(harmless(text), width, initial_indent=margin, subsequent_indent=margin))


def show_progress(items: Sequence[Item], doing: str, /) -> Iterable[Item]:
    """A bar on standard error that vanishes when done; a line now and then if that is a log."""
    if not sys.stderr.isatty():
        return _log_lines(items, doing)
    from rich.console import Console
    from rich.progress import track

    return track(items, doing, console=Console(stderr=True), transient=True)


def _log_lines(items: Sequence[Item], doing: str) -> Iterator[Item]:
    last_said = time.monotonic()
    for done, item in enumerate(items):
        if time.monotonic() - last_said > _SECONDS_BETWEEN_LOG_LINES:
            say(f"{doing.lower()}: {done / len(items):.0%} done")
            last_said = time.monotonic()
        yield item
