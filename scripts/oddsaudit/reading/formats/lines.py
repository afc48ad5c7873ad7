"""Lines of text that separators do not explain: labelled values, prose, and aligned columns."""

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


class Pair(NamedTuple):
    label: str
    value: str
    unit: str


def labelled_values(line: str) -> list[Pair]:
    """The parts of "mean spins: 16.2" or "players=2, wins=0.51". Empty for any other line."""
    if len(line) > _LONGEST or not re.search(r"[:=]", line):
        return []
    pairs, start, line = [], 0, line.strip().removeprefix("- ")
    while start < len(line):
        found = _PAIR.match(line, start)
        # In "pairs=4,54%" the comma parts two cells.
        if not found or re.search(r"\S=\d+,\d", found[0]):
            return []
        pairs.append(Pair(found["label"].strip(), found["value"], found["unit"] or ""))
        start = found.end()
    return pairs


def is_punctuated(line: str, mark: str) -> bool:
    """Whether each mark stands as in prose: before a space, or as in "10,000 games"."""
    return not re.search(rf"{mark}(?! |(?<=\d,)\d{{3}}(?:,\d{{3}})* [^\W\d])", line)


def aligned_lines(lines: Sequence[str]) -> list[int]:
    """Finds a printed frame: lines of one length, and the shorter one of an index's names."""
    length, count = Counter(map(len, lines)).most_common(1)[0]
    at = [index for index, line in enumerate(lines) if len(line) == length]
    second = at[0] + 1
    if at[1:2] == [second + 1] and re.fullmatch(r"[^\W\d]+( +[^\W\d]+){0,2} *", lines[second]):
        at.insert(1, second)
    return at if count > 1 else []


def split_at_gutters(lines: Sequence[str]) -> list[list[str]]:
    """Cells that stand under each other. The header ends at the next line with a digit."""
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
