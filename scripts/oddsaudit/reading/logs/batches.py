"""Holds a log's rows in batches, whatever they come from, and finds the header above them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oddsaudit.base.errors import InputError
from oddsaudit.base.fields import quote
from oddsaudit.base.wording import counted
from oddsaudit.reading.formats.cells import looks_numeric

NumberedLine = tuple[int, str]  # its number, and its text
NumberedRow = tuple[int, list[str]]  # a line's number, and its cells' texts
Knows = Callable[[str], bool]  # whether a text is the name of a column

MOST_LINES_ABOVE, MOST_LINES_BELOW = 50, 40
# Also a Markdown fence; but not the header "#", the game "#7" or a spreadsheet's "#DIV/0!".
COMMENT = re.compile(r"^(#(?![,;|\t\d]|$|N/A|[A-Z/0]+[!?])|```).*$", re.MULTILINE)


class LinesError(InputError):
    """Raised when the lines are no table of games as they stand; a pattern may read them."""

    def __init__(self, cause: str, remedy: str = "start any other line with #") -> None:
        super().__init__(f"{cause}; {remedy}")
        self.cause = cause


class Batch(NamedTuple):
    """Some consecutive games of a log, as a table, with the place of each in the file."""

    cells: pd.DataFrame  # headed by texts; a cell is a text, a number or a truth value
    places: NDArray[np.int64]  # the line or row of each record

    def rows(self, chosen: slice | NDArray[np.bool_]) -> "Batch":
        """Returns a batch of the chosen rows alone."""
        return Batch(self.cells.iloc[chosen], self.places[chosen])


@dataclass(frozen=True)
class OpenLog:
    """One log that has been opened, and whose batches of games are still to be read."""

    name: str
    batches: Iterable[Batch]
    unit: str = "line"  # what a place counts
    separator: str = ""
    remarks: list[str] = field(default_factory=list)
    head: list[str] = field(default_factory=list)  # a text's first lines, to advise a pattern
    unread: list[str] = field(default_factory=list)  # numbers that the patterns leave out


class Header(NamedTuple):
    """The row of a log that names its columns."""

    names: list[str]
    line: int  # 0 if there is none, and the columns are named by their numbers
    texts: list[str]  # as written
    rows: int = 0  # down to it, without empty ones


def find_header(top: Sequence[NumberedRow], knows: Knows) -> Header | None:
    """Returns the row among the first ones that names the most known columns.

    Returns None if no row names any, or the games below do not fit it.
    """
    named = [sum(map(knows, texts)) for _, texts in top[:MOST_LINES_ABOVE]]
    rows = [i for i, count in enumerate(named) if count and not _has_number(top[i][1], knows)]
    if not rows:
        return None
    best = max(rows, key=named.__getitem__)
    line, texts = top[best]
    below = top[best + 1][1] if best + 1 < len(top) else texts
    if len(below) == len(texts) + 1 and looks_numeric(below[0]) and below[-1]:
        # R and pandas leave the row names unheaded.
        return Header(["", *texts], line, texts, best + 1)
    fits = len(below) == len(texts) or len(_filled(below)) <= len(_filled(texts)) <= len(below)
    return Header(texts, line, texts, best + 1) if fits else None


def plain_header(top: Sequence[NumberedRow]) -> Header:
    """Heads a log in which no name is known with its first row, or else the columns' numbers."""
    line, texts = top[0]
    if any(map(looks_numeric, texts)) or any(texts == other for _, other in top[1:]):
        return Header([str(number) for number in range(1, len(texts) + 1)], 0, [])
    return Header(texts, line, texts, 1)


def above(header: Header, top: Sequence[NumberedRow]) -> list[str]:
    """Returns a remark on the lines that are skipped above the header, if there are any."""
    lines = [(line, " ".join(_filled(texts))) for line, texts in top[: header.rows][:-1]]
    return skipped(lines, "above the header")


def skipped(lines: Sequence[NumberedLine], why: str, unit: str = "line") -> list[str]:
    """Returns one remark for all these skipped lines, with the first one's place and text."""
    more = f" and {counted(len(lines) - 1, f'more {unit}')}" * (len(lines) > 1)
    return [f"{unit} {line}: skipped {quote(text)}{more}, {why}" for line, text in lines[:1]]


def meant(records: Iterable[NumberedRow]) -> Iterator[NumberedRow]:
    """Yields the rows that are neither empty nor comments."""
    return ((line, texts) for line, texts in records if any(texts) and not COMMENT.match(texts[0]))


def batch_of(records: Iterable[NumberedRow], header: Header, name: str) -> Batch:
    """Makes a batch from split rows, and raises LinesError for one with too few or many cells.

    The header is left out where it comes again, as in logs that were joined.
    """
    places, rows, width = [], [], len(header.names)
    for line, texts in records:
        if texts == header.texts:
            continue
        if len(texts) < len(_filled(header.names)) or any(texts[width:]):
            raise LinesError(
                f"{name}, line {line}: {quote(' '.join(texts))} has {counted(len(texts), 'cell')}, "
                f"not {width}"
            )
        places.append(line)
        rows.append((texts + [""] * width)[:width])
    return Batch(pd.DataFrame(rows, columns=header.names, dtype=object), np.array(places, np.int64))


def _has_number(texts: list[str], knows: Knows) -> bool:
    """Tells whether a row holds a number that is not the name of a column."""
    return any(looks_numeric(text) and not knows(text) for text in texts)


def _filled(texts: list[str]) -> list[str]:
    """Returns a row's cells without the empty ones at its end."""
    return texts[: max((n for n, text in enumerate(texts, 1) if text), default=0)]
