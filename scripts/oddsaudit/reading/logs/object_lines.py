"""A log with an object on each line: JSON, a printed dict, or pairs such as `winner=1 spins=5`."""

import ast
import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from oddsaudit.base.errors import InputError
from oddsaudit.base.fields import quote
from oddsaudit.reading.logs.batches import MOST_LINES_ABOVE, Batch, Knows, Records
from oddsaudit.reading.logs.closing import Block, Line, without_closing
from oddsaudit.reading.logs.objects import batch_of_results, is_nested, without_numpy

_LONGEST_PAIRS = 10_000  # characters; a search for pairs can take their square
_PAIR = re.compile(r"\b([^\W\d]\w*) ?[=:] ?(\[[^\]]*\]|[^\s,;]+)")
_LEAD = re.compile(r"([^\W\d][^,;|\t]*)?")  # such as "Game 7:"


class Object(NamedTuple):
    fields: dict[str, object]
    lead: str = ""  # the words before the pairs, without digits

    def is_like(self, other: "Object") -> bool:
        return self.lead == other.lead and not self.fields.keys().isdisjoint(other.fields)


def first_object(start: str, knows: Knows) -> tuple[int, Object] | None:
    """The first game with its line, below any banner. None if the lines are no objects."""
    lines = list(_lines(1, "\n".join(start.split("\n", MOST_LINES_ABOVE)[:MOST_LINES_ABOVE])))
    objects = [(line, _parse(text)) for line, text in lines]
    for (line, found), (_, following) in pairwise(objects):
        if found and following and found.fields.keys() == following.fields.keys():
            is_braced = any(text.startswith("{") for number, text in lines if number == line)
            return (line, found) if is_braced or any(map(knows, found.fields)) else None
    if not lines or not lines[0][1].startswith("{") or not (found := objects[0][1]):
        return None
    # One object that holds lists is not a game, but all games by column.
    is_by_column = len(lines) == 1 and any(map(is_nested, found.fields.values()))
    return None if is_by_column else (lines[0][0], found)


def read_object_lines(blocks: Iterable[Block], first: tuple[int, Object], name: str) -> Records:
    remarks: list[str] = []

    def batches() -> Iterator[Batch]:
        for start, lines, _ in without_closing(blocks, partial(_kind_of, first[1]), remarks):
            games, places = [], []
            for line, text in _lines(start, lines):
                if line < first[0]:
                    remarks.append(f"line {line}: skipped {quote(text)}, above the first game")
                elif (found := _parse(text)) and found.lead == first[1].lead:
                    games.append(found.fields)
                    places.append(line)
                else:
                    raise InputError(
                        f"{name}, line {line}: {quote(text)} is not a game like the others; "
                        "start any other line with #"
                    )
            yield batch_of_results(games, places)

    return Records(name, batches(), remarks=remarks)


def _lines(start: int, lines: str) -> Iterator[tuple[int, str]]:
    """Also of one array that has an object on each line."""
    for line, text in enumerate(lines.split("\n"), start):
        text = text.strip().removesuffix(",")
        if text not in ("", "[", "]") and not text.startswith("#"):
            yield line, text


def _kind_of(game: Object, line: str) -> Line:
    text = next((text for _, text in _lines(1, line)), None)
    if text is None:
        return Line.OTHER
    found = _parse(text)
    return Line.GAME if found and found.is_like(game) else Line.WORDS


def _parse(text: str) -> Object | None:
    if text.startswith("{"):
        for parse in json.loads, lambda text: ast.literal_eval(without_numpy(text)):
            try:
                found = parse(text)
            except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                continue
            return Object(found) if isinstance(found, dict) else None
        return None
    if len(text) > _LONGEST_PAIRS or not (first := _PAIR.search(text)):
        return None
    lead, rest = text[: first.start()], text[first.start() :]
    if not _LEAD.fullmatch(lead) or _PAIR.sub("", rest).strip(" \t,;"):
        return None
    return Object(dict(_PAIR.findall(rest)), re.sub(r"[\d\s]+", "", lead))
