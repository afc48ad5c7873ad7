"""Parses typed lists and ranges of parameters: `4`, `2,3,5`, `0..300` or `0..300:2`."""

import math
from collections.abc import Mapping
from fractions import Fraction
from itertools import product

from oddsaudit.base.errors import InputError, Problems
from oddsaudit.base.fields import parse_number, quote, write
from oddsaudit.model.game import Case
from oddsaudit.model.registry import make_case, parameters_of

MAX_CASES = 10_000


def parse_cases(game: str, given: Mapping[str, object]) -> list[Case]:
    """Returns a case for each combination of the given values; the last name varies fastest.

    Raises InputError for a bad value, or too many cases.
    """
    parameters_of(game)
    problems, axes = Problems(), {}
    for name, values in given.items():
        with problems.caught(f"{name} "):
            axes[name] = parse_values(values)
        if (count := math.prod(map(len, axes.values()))) > MAX_CASES:
            raise InputError(f"these values make {count:,} cases, and the limit is {MAX_CASES:,}")
    problems.raise_any()
    cases = []
    for values in product(*axes.values()):
        with problems.caught():
            cases.append(make_case(game, dict(zip(axes, values, strict=True))))
        if len(set(problems)) >= 3:  # a wrong range repeats one fault for every value
            break
    problems.raise_any()
    return list(dict.fromkeys(cases))


def parse_values(given: object) -> list[object]:
    """Returns the single values in a text such as "2,5..9", or in a Python list or range.

    Raises ValueError for a bad range, or too many values.
    """
    if isinstance(given, list | tuple | range):
        if not 0 < len(given) <= MAX_CASES:
            raise ValueError(f"must have from 1 to {MAX_CASES:,} values")
        return list(given)
    if not isinstance(given, str):
        return [given]
    items = [item.strip() for item in given.split(",")]
    if any(len(item) == 3 and item.isdigit() and item[0] == "0" for item in items[1:]):
        raise ValueError(f"has a comma, which separates values; write {quote(given)} without it")
    values: list[object] = []
    for item in items:
        values += _range(item) if ".." in item else [item]
        if len(values) > MAX_CASES:
            raise ValueError(f"has too many values; there may be at most {MAX_CASES:,} cases")
    return values


def steps(first: Fraction, last: Fraction, step: Fraction, most: int = MAX_CASES) -> list[object]:
    """Returns the numbers from `first` to `last` inclusive, `step` apart, each as text.

    Raises ValueError if there are none, or more than `most`.
    """
    if step <= 0 or last < first:
        raise ValueError("is an empty range; it must run upwards, by a step above 0")
    count = (last - first) // step + 1
    if count > most:
        raise ValueError(f"has {count:,} values; there may be at most {most:,} cases")
    return [write(first + index * step) for index in range(count)]


def _range(text: str) -> list[object]:
    """Returns the values of a typed range, "0..300" or "0..300:2". Raises ValueError."""
    first, _, rest = text.partition("..")
    last, colon, step = rest.partition(":")
    try:
        if last.startswith("."):  # 1...5 is no range up to 0.5
            raise ValueError
        start, end, by = (parse_number(part) for part in (first, last, step if colon else 1))
    except ValueError:
        raise ValueError(f"is not a range: write 0..300 or 0..300:2, not {quote(text)}") from None
    return steps(start, end, by)
