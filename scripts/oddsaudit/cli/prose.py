"""Sentences and progress for a person at a terminal."""

import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from typing import TypeVar

from oddsaudit.base.terminal import harmless

Item = TypeVar("Item")

_WIDEST = 100


def print_paragraph(text: str, indent: int = 0) -> None:
    width = max(40, min(_WIDEST, shutil.get_terminal_size((_WIDEST, 0)).columns))
    margin = " " * indent
    print(textwrap.fill(harmless(text), width, initial_indent=margin, subsequent_indent=margin))


def show_progress(items: Sequence[Item], doing: str, /) -> Iterable[Item]:
    """A bar on standard error that vanishes when done; nothing if that is no terminal."""
    if not sys.stderr.isatty():
        return items
    from rich.console import Console
    from rich.progress import track

    return track(items, doing, console=Console(stderr=True), transient=True)
