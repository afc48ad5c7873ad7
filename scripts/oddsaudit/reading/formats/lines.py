"""Reads lines of text that separators do not explain: labelled values, prose, aligned columns."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

_LONGEST = 2000
_PAIR = re.compile(
    r"""\s* (?P<label> (?:[^:=,;|\t()] | \([^()]{0,40}\)){1,80}? ) \s* [:=] \s*
        (?P<value> [^\s,;:=|]+? (?:(?<=\d),\d+[\d.,]*?)? (?:\ ?%|\ percent)?
            (?:\ ?(?:±|\+/-)\ ?[\d.,]+?(?:\ ?%)? | \ ?[(\[][^()]{1,40}[)\]] | \ in\ [\d,]+?)? )
        (?: (?:\ (?P<unit>[a-z]+))? \s* (?:[,;|]\s | [,;.]?$) | \s+ )""",
    re.VERBOSE,
)


class LabelledValue(NamedTuple):
    """Holds the three parts of a text such as "mean length: 16.2 spins"."""

    label: str
    value: str
    unit: str


def labelled_values(line: str) -> list[LabelledValue]:
    """Returns the labelled values of a line such as "spins: 16.2" or "players=2, wins=0.51".

    The list is empty unless the whole line is made of them.
    """
    if len(line) > _LONGEST or not re.search(r"[:=]", line):
        return []
    pairs, start, line = [], 0, line.strip().removeprefix("- ")
    while start < len(line):
        found = _PAIR.match(line, start)
        # In "pairs=4,54%" the comma parts two cells.
        if not found or re.search(r"\S=\d+,\d", found[0]):
            return []
        pairs.append(LabelledValue(found["label"].strip(), found["value"], found["unit"] or ""))
        start = found.end()
    return pairs


def is_punctuated(line: str, mark: str) -> bool:
    """Tells whether every `mark` in the line, such as a comma, is punctuation and no separator.

    Punctuation stands before a space, or groups digits as in "10,000 games". A line without the
    mark passes.
    """
    return not re.search(rf"{mark}(?! |(?<=\d,)\d{{3}}(?:,\d{{3}})* [^\W\d])", line)


def aligned_lines(lines: Sequence[str]) -> list[int]:
    """Returns the indexes of the lines that have the commonest length, as a printed DataFrame's do.

    The shorter line on which pandas names the index is included. The list is empty if no two lines
    are equally long.
    """
    length, count = Counter(map(len, lines)).most_common(1)[0]
    at = [index for index, line in enumerate(lines) if len(line) == length]
    second = at[0] + 1
    if at[1:2] == [second + 1] and re.fullmatch(r"[^\W\d]+( +[^\W\d]+){0,2} *", lines[second]):
        at.insert(1, second)
    return at if count > 1 else []


def split_at_gutters(lines: Sequence[str]) -> list[list[str]]:
    """Splits aligned lines into cells, at the positions where every line has a space.

    The header is the first line, with any lines without a digit that follow it.
    """
    width = max(map(len, lines))
    padded = (line.ljust(width) for line in lines)
    ink = "".join(" " if set(column) == {" "} else "x" for column in zip(*padded, strict=True))
    spans = [found.span() for found in re.finditer("x+", ink)]
    cuts = dict.fromkeys(start for start, _ in spans)
    close = {after for (_, end), (after, _) in pairwise(spans) if after == end + 1}
    body = next((n for n, line in enumerate(lines) if n and re.search(r"\d", line)), 1)
    for start, end in spans:
        in_header = any(line[start:end].strip() for line in lines[:body])
        in_body = any(line[start:end].strip() for line in lines[body:])
        is_index = start == spans[0][0] and not in_header
        # A word that stands over or under nothing is part of the cell one space away.
        if in_header != in_body and not is_index and (gaps := close & {end + 1, start}):
            cuts.pop(max(gaps), None)
    return [[line[a:b].strip() for a, b in pairwise([*cuts, width])] for line in lines]
