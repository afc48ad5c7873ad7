"""Finds the numbers that vary in the lines which a pattern matches, and that no field takes."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from oddsaudit.base.fields import quote
from oddsaudit.reading.options.patterns import LONGEST_PATTERN, Patterns

_COUNTING = 0.8  # of its steps go up in a counter, which may start again
_NUMBER = re.compile(r"[-−]?\d+(?:[.,]\d+)*")
_WORD_BEFORE, _WORD_AFTER = re.compile(r"\S* ?$"), re.compile(r" ?\S*")


def untaken_numbers(lines: Iterable[str], patterns: Patterns) -> list[str]:
    """Names the numbers that the patterns leave unread, and that differ between the lines.

    With '{winner} wins' on "2 wins in 14 spins", that is "the number in 'in 14 spins'". A number
    that counts up is left out.
    """
    by_place: dict[tuple[tuple[str, ...], int], list[re.Match[str]]] = defaultdict(list)
    for line in lines:
        if matches := patterns.find(line):
            spans = [span for match in matches for span in match.spans]
            numbers = _NUMBER.finditer(line[:LONGEST_PATTERN])
            left = (n for n in numbers if not any(a < n.end() and n.start() < b for a, b in spans))
            for place, number in enumerate(left):
                by_place[matches[0].names, place].append(number)
    return [_named(found[0]) for found in by_place.values() if _varies([n[0] for n in found])]


def _varies(numbers: list[str]) -> bool:
    """Tells whether numbers differ from line to line, and not by counting up."""
    digits = [int(re.sub(r"\D", "", number)) for number in numbers]
    rises = [later > earlier for earlier, later in pairwise(digits)]
    return len(set(numbers)) > 1 and sum(rises) <= _COUNTING * len(rises)


def _named(number: re.Match[str]) -> str:
    """Names a number by the words on either side of it: "the number in 'won 12 coins'"."""
    before = _WORD_BEFORE.findall(number.string[: number.start()])[0]
    after = _WORD_AFTER.findall(number.string[number.end() :])[0]
    return f"the number in {quote(f'{before}{number[0]}{after}'.strip())}"
