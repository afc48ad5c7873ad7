"""Defines and parses what users say beside their files: KEY=VALUE, --column, --pattern, --seats."""

import os
from collections.abc import Iterable
from typing import Annotated

import typer

from oddsaudit.base.errors import Problems
from oddsaudit.base.fields import quote

ColumnOption = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="HEADER=MEANING",
        help="Read a column as if it were headed MEANING, or ignore it. A number that is no "
        "header is a position, from 1. May be repeated.",
        show_default=False,
    ),
]
PatternOption = Annotated[
    list[str] | None,
    typer.Option(
        "--pattern",
        metavar="TEXT",
        help="Make a table of the lines that match, such as '{winner} wins after {spins} spins'. "
        "{} is any text. May be repeated.",
        show_default=False,
    ),
]
SeatsOption = Annotated[
    str | None,
    typer.Option(
        "--seats", metavar="NAME,NAME...", help="What the file calls the seats, in order of play."
    ),
]


def files_and_params(words: Iterable[str]) -> tuple[list[str], dict[str, str]]:
    """Sorts a command's words into file names and KEY=VALUE parameters.

    A word of that form is a file if one has that name.
    """
    from oddsaudit.model.registry import split_assignments

    files, assignments = [], []
    for word in words:
        key, equals, _ = word.partition("=")
        if equals and key.isidentifier() and not os.path.lexists(word):
            assignments.append(word)
        else:
            files.append(word)
    return files, split_assignments(assignments)


def meanings_of(columns: Iterable[str] | None) -> dict[str, str]:
    """Turns the HEADER=MEANING words of --column into a dict by header.

    A header may hold "=" itself, as in "P(n=3)".
    """
    meanings: dict[str, str] = {}
    problems = Problems()
    for word in columns or ():
        header, equals, meaning = (part.strip() for part in word.rpartition("="))
        if not (equals and meaning):
            problems.append(f"--column is written HEADER=MEANING, not {quote(word)}")
        elif meanings.setdefault(header, meaning) != meaning:
            problems.append(f"--column gives {quote(header)} two meanings")
    problems.raise_any()
    return meanings
