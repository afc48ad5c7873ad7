"""Reads `--pattern`, a format string that is used in reverse to find a table's cells in a line.

    Game {}: {winner} wins after {spins} spins

A pattern is cut at each `{}`, and its pieces are sought one after the other. A field never gives
back what it has taken, so the time grows only with the length of the line.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from string import Formatter
from typing import NamedTuple

from oddsaudit.base.errors import InputError, Problems
from oddsaudit.base.fields import quote
from oddsaudit.reading.options.advice import as_typed

MOST_PATTERNS, MOST_FIELDS, LONGEST_PATTERN = 20, 20, 300

_EXAMPLE = "such as '{winner} wins after {spins} spins'"
_BETWEEN_DIGITS, _BETWEEN_LETTERS = ".,/:^×±\u00a0\u2009\u202f", "-'’"
_SIGNS = r"[<>≤≥~≈]?+(?:[-+−–][$€£]?+|[$€£][-+−–]?+)?+(?:\.(?=\d))?+"
_PERCENT = r" ?(?:%|per ?cent\b)"
_LONGEST_PART, _MOST_JOINTS = 60, 8  # "1,000.5" has three parts and two joints
_WORD_START = r"(?<!\w)(?<!\w[-'’])"


class PatternMatch(NamedTuple):
    """One match of a pattern in a line, which becomes a row of a table."""

    names: tuple[str, ...]  # of the pattern's fields
    values: list[str]
    spans: list[tuple[int, int]]  # of the values in the line


class LinePattern:
    """One pattern of the user's, compiled. Letter case and the width of spaces do not matter."""

    def __init__(self, text: str) -> None:
        """Compiles the pattern. Raises ValueError, with the cause, for a text that is none."""
        literals, fields = _parse(text)
        self.text, self.names = text, tuple(filter(None, fields))
        pieces = [""]
        for at, literal in enumerate(literals):
            before, after = fields[at - 1] if at else "", fields[at] if at < len(fields) else None
            pieces[-1] += _WORD_START if not before and re.match(r"\w", literal) else ""
            pieces[-1] += _literal_regex(
                literal, follows_field=bool(before), leads_field=bool(after)
            )
            if after:
                pieces[-1] += _field_regex(literals, at)
            elif after is not None:
                pieces.append("")
        self._pieces = [re.compile(piece, re.IGNORECASE) for piece in pieces if piece]
        written = re.sub(_PERCENT, " ", " ".join(literals).lower())
        self._words = {word.removesuffix("s") for word in re.findall(r"\w+|\S", written)}

    def find(self, line: str) -> Iterator[PatternMatch]:
        """Yields each match in the line, from the left."""
        if len(line) > LONGEST_PATTERN and not all(map(line.lower().__contains__, self._words)):
            return  # at once, whatever the number of fields
        end = 0
        while True:
            spans: list[tuple[int, int]] = []
            for piece in self._pieces:
                if not (found := piece.search(line, end)):
                    return
                spans += map(found.span, range(1, piece.groups + 1))
                end = found.end()
            yield PatternMatch(self.names, [line[start:stop] for start, stop in spans], spans)


class Patterns:
    """All the patterns that the user gave. A line goes to the first one that matches it."""

    def __init__(self, given: str | Iterable[str] | None = None) -> None:
        """Compiles one pattern or several. Raises InputError with the fault of each bad one."""
        is_many = isinstance(given, Iterable | None) and not isinstance(given, str)
        texts = list(given or ()) if is_many else [given]
        if len(texts) > MOST_PATTERNS:
            raise InputError(f"--pattern: over the limit of {MOST_PATTERNS} patterns")
        self.each: list[LinePattern] = []
        problems = Problems()
        for text in texts:
            with problems.caught(f"--pattern {quote(text)}: "):
                self.each.append(LinePattern(str(text)))
        problems.raise_any()

    def __bool__(self) -> bool:
        return bool(self.each)

    def __str__(self) -> str:
        return " or ".join(quote(pattern.text) for pattern in self.each)

    def matches(self, line: str) -> bool:
        """Tells whether any of the patterns matches somewhere in the line."""
        return any(next(pattern.find(line), None) for pattern in self.each)

    def find(self, line: str) -> list[PatternMatch]:
        """Returns all the matches in the line of the first pattern that has any."""
        for pattern in self.each:
            if rows := list(pattern.find(line)):
                return rows
        return []


def pattern_advice(line: str, fields: Sequence[tuple[str, str]]) -> str | None:
    """Returns a `--pattern` to paste that takes these values from this line; None if none would."""
    return (text := pattern_taking(line, fields)) and as_typed("--pattern", text)


def pattern_taking(line: str, fields: Sequence[tuple[str, str]]) -> str | None:
    """Returns the pattern that takes these values from this line, or None if none would.

    `fields` holds each value with its name, from the left. Other numbers become `{}`, so "Game 1:
    12 spins" with ("12", "spins") gives "Game {}: {spins} spins".
    """
    values = (rf"(?<![\w.]){re.escape(value)}(?!\w|[.,]\d)" for value, _ in fields)
    text, rest = "", " ".join(line.split())
    for value, (_, name) in zip(values, fields, strict=True):
        before, *after = re.split(value, rest, maxsplit=1)
        text, rest = f"{text}{_with_numbers_as_gaps(before)}{{{name}}}", "".join(after)
    text += _with_numbers_as_gaps(re.findall(r"^\W*[^\W\d]*", rest)[0]).rstrip(
        " ."
    )  # and the next word
    try:
        found = next(LinePattern(text).find(line), None)
    except ValueError:
        return None
    works = found and found.values == [value for value, _ in fields] and text.isprintable()
    return text if works else None


def _with_numbers_as_gaps(text: str) -> str:
    """Turns text into a part of a pattern, with `{}` for each number and its braces doubled."""
    return re.sub(r"[-+−]?\d+([.,:/]\d+)*", "{}", text.replace("{", "{{").replace("}", "}}"))


def _parse(text: str) -> tuple[list[str], list[str]]:
    """Splits a pattern into its literal texts and the names of the fields between them.

    The name of `{}` is empty. Raises ValueError for a text that is no pattern.
    """
    if len(text) > LONGEST_PATTERN:
        raise ValueError(f"over the limit of {LONGEST_PATTERN} characters; `{{}}` skips any text")
    if "\n" in text.strip():
        raise ValueError("a pattern matches within one line")
    try:
        parts = list(Formatter().parse(text.strip()))
    except ValueError:
        raise ValueError("a brace has no partner; write {{ or }} for the brace itself") from None
    literals, fields = [""], []
    for literal, name, form, conversion in parts:
        literals[-1] += literal
        if form or conversion or (name and not re.match(r"[^\W\d][^{]*$", name)):
            raise ValueError(
                f"a field holds only a column's name, {_EXAMPLE}; write {{{{ for a brace itself"
            )
        if name is not None:
            fields.append(name.strip())
            literals.append("")
    _check_fields(literals, fields)
    return literals, fields


def _check_fields(literals: list[str], fields: list[str]) -> None:
    """Raises ValueError if named fields are missing, too many, repeated, or touch each other."""
    names = [name.casefold() for name in fields if name]
    if not names:
        raise ValueError(f"it needs a named field for each column, {_EXAMPLE}")
    if len(names) > MOST_FIELDS:
        raise ValueError(f"over the limit of {MOST_FIELDS} named fields")
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise ValueError(f"{{{twice}}} comes twice; write {{}} for text that is not needed")
    for (one, other), between in zip(pairwise(fields), literals[1:], strict=False):
        if one and other and not between:
            raise ValueError(f"nothing tells {{{one}}} from {{{other}}}; put a space between them")


def _literal_regex(text: str, follows_field: bool, leads_field: bool) -> str:
    """Returns the regular expression for a pattern's literal text, between two fields.

    A `%` or `$` that touches a field is left to that field's number.
    """
    start = end = ""
    if follows_field and (percent := re.match(_PERCENT, text, re.IGNORECASE)):
        start, text = "(?<=[%t])", text[percent.end() :]
    elif follows_field and (noun := re.match(r" (\w+)s\b", text)):  # "1 spin" is one of the spins
        start, text = rf"\s++{noun[1]}(?:s|(?<=\b1 {noun[1]}))", text[noun.end() :]
    if leads_field and text.endswith(tuple("$€£")):
        end, text = f"(?=[-+−–]?{re.escape(text[-1])})", text[:-1]
    return start + r"(?<!\s)\s++".join(map(re.escape, re.split(r"\s+", text))) + end


def _field_regex(literals: list[str], at: int) -> str:
    """Returns the regular expression for field number `at`, which takes one whole word or number.

    "1,000" and "non-dealer" are whole, unless the pattern has that mark alone beside the field.
    """
    before, after = literals[at], literals[at + 1]
    parting = {before * (at > 0), after * (at + 2 < len(literals))}
    in_number = re.escape("".join(mark for mark in _BETWEEN_DIGITS if mark not in parting))
    in_word = re.escape("".join(mark for mark in _BETWEEN_LETTERS if mark not in parting))
    start = "" if before else rf"{_WORD_START}(?!(?<=\d[{in_number}])\d)"
    sign = r"\d" if after[:1].isalpha() else r"\w"  # as in "{seat}st"
    joint = rf"(?<=\d)[{in_number}](?=\d)|(?<=\de)[+−]|[{in_word}]"
    if not any("±" in literal for literal in literals):
        joint += r"|(?<=\d)%? ?± ?(?=\d)"
    part = rf"{sign}{{1,{_LONGEST_PART}}}+"
    whole = rf"{part}(?:(?:{joint}){part}){{0,{_MOST_JOINTS}}}+(?!(?:{joint})?{sign})"
    return rf"{start}({_SIGNS}{whole}(?:(?<=\d){_PERCENT})?+)"
