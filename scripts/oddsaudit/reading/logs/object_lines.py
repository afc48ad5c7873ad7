"""Reads a log with an object on each line: JSON, a printed dict, or `winner=1 spins=5`."""

import ast
import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from oddsaudit.base.fields import quote
from oddsaudit.reading.formats.limits import COLUMNS
from oddsaudit.reading.logs.batches import (
    MOST_LINES_ABOVE,
    MOST_LINES_BELOW,
    Knows,
    LinesError,
    NumberedLine,
    OpenLog,
    skipped,
)
from oddsaudit.reading.logs.objects import batches_of, is_nested, without_numpy

_LONGEST_PAIRS = 10_000  # characters; a search for pairs can take their square
_PAIR = re.compile(r"\b([^\W\d]\w*) ?[=:] ?(\[[^\]]*\]|[^\s,;]+)")
_LEAD = re.compile(r"([^\W\d][^,;|\t]*)?")  # such as "Game 7:"


class ObjectLine(NamedTuple):
    """The keys and values on one line of a log."""

    fields: dict[str, object]
    lead: str = ""  # the words before the pairs, without digits

    def is_like(self, other: "ObjectLine") -> bool:
        """Tells whether two lines start with the same words and share a key."""
        return self.lead == other.lead and not self.fields.keys().isdisjoint(other.fields)


def first_object(start: str, knows: Knows) -> tuple[int, ObjectLine] | None:
    """Finds the first line of a log that is a game, and returns its number and its fields.

    Returns None if the lines are neither `{"spins": 5}` nor `spins=5`. A banner is told from a game
    by the line after it: a game has all of that line's keys, and may have more. In braces it needs
    only those keys that `knows` takes for a column's name.
    """
    lines = list(_meant(enumerate(start.split("\n", MOST_LINES_ABOVE)[:MOST_LINES_ABOVE], 1)))
    objects = [(line, text.startswith("{"), _parse(text)) for line, text in lines]
    for (line, is_braced, found), (_, _, following) in pairwise(objects):
        if found and following:
            known = set(filter(knows, map(str, islice(following.fields, COLUMNS.most))))
            if found.fields.keys() == following.fields.keys():
                return (line, found) if is_braced or known else None
            needed = known if is_braced else following.fields.keys()
            if known and needed <= found.fields.keys() and found.lead == following.lead:
                return line, found
    if not objects or not objects[0][1] or not (found := objects[0][2]):
        return None
    # One object that holds lists is not a game, but all games by column.
    is_by_column = len(lines) == 1 and any(map(is_nested, found.fields.values()))
    return None if is_by_column else (lines[0][0], found)


def read_object_lines(
    lines: Iterable[NumberedLine], first: tuple[int, ObjectLine], name: str
) -> OpenLog:
    """Reads the lines that are like the first game. Others may stand above them, or below."""
    remarks: list[str] = []

    def games() -> Iterator[tuple[int, object]]:
        above: list[NumberedLine] = []
        below: list[NumberedLine] = []
        for line, text in _meant(lines):
            found = _parse(text)
            is_game = found is not None and found.is_like(first[1])
            if below and (is_game or len(below) == MOST_LINES_BELOW):
                raise LinesError(
                    f"{name}, line {below[0][0]}: {quote(below[0][1])} is not a game like "
                    "the others"
                )
            if found and is_game and line >= first[0]:
                yield line, found.fields
            else:
                (above if line < first[0] else below).append((line, text))
        remarks.extend(
            skipped(above, "above the first game") + skipped(below, "below the last game")
        )

    return OpenLog(name, batches_of(games(), name), remarks=remarks)


def _meant(lines: Iterable[NumberedLine]) -> Iterator[NumberedLine]:
    """Yields the lines that may hold a game, without a closing comma.

    Comments, empty lines and the brackets of an array are left out.
    """
    for line, written in lines:
        text = written.strip().removesuffix(",")
        if text not in ("", "[", "]") and not text.startswith("#"):
            yield line, text


def _parse(text: str) -> ObjectLine | None:
    """Parses a line of JSON, a printed dict or `Game 7: winner=1 spins=5`; None if it is none."""
    if text.startswith("{"):
        for parse in json.loads, lambda text: ast.literal_eval(without_numpy(text)):
            try:
                found = parse(text)
            except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                continue
            return ObjectLine(found) if isinstance(found, dict) else None
        return None
    if len(text) > _LONGEST_PAIRS or not (first := _PAIR.search(text)):
        return None
    lead, rest = text[: first.start()], text[first.start() :]
    if not _LEAD.fullmatch(lead) or _PAIR.sub("", rest).strip(" \t,;"):
        return None
    return ObjectLine(dict(_PAIR.findall(rest)), re.sub(r"[\d\s]+", "", lead))
