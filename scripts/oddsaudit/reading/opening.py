"""Opens a file for claims, logs and spins alike. The user's patterns make their tables here."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from oddsaudit.base.errors import InputError
from oddsaudit.base.fields import quote
from oddsaudit.base.wording import counted
from oddsaudit.reading.formats.cells import Cell, Grid, Row
from oddsaudit.reading.formats.grid import Source, read_grids
from oddsaudit.reading.options.patterns import PatternMatch, Patterns

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])")


class NoMatchError(InputError):
    """No line of the file matches any of the user's patterns."""


def open_grids(source: Source, patterns: Patterns | None = None) -> list[Grid]:
    """Returns the file's grids, in which each line that matches a pattern is a row of a table.

    Such a table stands where its lines stood, under a header of the pattern's fields. What the
    fields leave of a line is prose, so that its other numbers are not lost.
    """
    if not patterns:
        return read_grids(source)
    grids = read_grids(source, patterns.matches)
    tabulated = [each for grid in grids for each in _tabulated(grid, patterns)]
    tabulated.sort(key=lambda grid: not grid.rows)
    if tabulated == grids:
        remark = f"{grids[0].name}: ignored --pattern, since no line matches {patterns}"
        tabulated[0] = replace(grids[0], remarks=(*grids[0].remarks, remark))
    return tabulated


def table_of_matches(grids: Sequence[Grid], patterns: Patterns) -> Grid:
    """Returns one table with a row for each record that the patterns find, and nothing else."""
    name, remarks = grids[0].name, list[str]()
    records = list(matching_records(lines_of(grids), patterns, name, remarks))
    names = list(dict.fromkeys(name for _, fields in records for name in fields))
    rows = [_row_at((line,), (fields.get(n, "") for n in names)) for line, fields in records]
    remarks = [*grids[0].remarks, *(f"{name}: {remark}" for remark in remarks)]
    return Grid(name, (_row_at(rows[0], names), *rows), tuple(remarks))


def lines_of(grids: Iterable[Grid]) -> Iterator[Cell]:
    """Yields each row and each sentence of the grids as one cell of text."""
    for grid in grids:
        yield from (_row_at(row, [_text_of(row)])[0] for row in grid.rows)
        yield from grid.prose


def matching_records(
    lines: Iterable[Cell], patterns: Patterns, name: str, remarks: list[str]
) -> Iterator[tuple[Cell, dict[str, str]]]:
    """Yields the fields that the patterns find for each game or spin, with its first line.

    A record goes on until a field comes again, so several patterns can gather it from its lines.
    The count of skipped lines is added to `remarks`. Raises NoMatchError if no line matches.
    """
    start, fields = None, dict[str, str]()
    first_skipped, skipped = None, 0
    for line in lines:
        matches = patterns.find(line.text)
        if not matches and line.text.strip():
            first_skipped, skipped = first_skipped or line, skipped + 1
        for match in matches:
            if start and not fields.keys().isdisjoint(match.names):
                yield start, fields
                start, fields = None, {}
            start = start or line
            fields.update(zip(match.names, match.values, strict=True))
    first = first_skipped and f"{first_skipped.row_place}, {quote(first_skipped.text)}"
    if not start:
        raise NoMatchError(f"{name}: no line matches {patterns}; the first is {first or 'empty'}")
    yield start, fields
    if skipped:
        remarks.append(f"skipped {counted(skipped, 'line')} without a match, from {first}")


def _tabulated(grid: Grid, patterns: Patterns) -> Iterator[Grid]:
    """Yields a table of the grid's sentences that match a pattern, if any, and then the grid.

    The grid's own rows that match have been turned into tables as well.
    """
    rows, left = _tabulate(grid.rows, patterns)
    sentences = dict.fromkeys(cell for cell in grid.prose if patterns.matches(cell.text))
    prose = [cell for cell in grid.prose if cell not in sentences]
    if sentences:
        table, rest = _tabulate(((cell,) for cell in sentences), patterns)
        yield Grid(grid.name, table, headings=grid.headings)
        left += rest
    yield replace(grid, rows=rows, prose=(*prose, *left))


def _tabulate(rows: Iterable[Row], patterns: Patterns) -> tuple[tuple[Row, ...], list[Cell]]:
    """Replaces each row that matches a pattern by its values, under a header of their names.

    Also returns what is left of those lines without the values.
    """
    made: list[Row] = []
    left: list[Cell] = []
    header: tuple[str, ...] = ()
    for row in rows:
        matches = _matches(_text_of(row), patterns)
        if not any(found for _, found in matches):
            made.append(row)
            header = ()
            continue
        for sentence, found in matches:
            for match in found:
                if match.names != header:
                    made.append(_row_at(row, header := match.names))
                made.append(_row_at(row, match.values))
            left += _row_at(row, [_without_values(sentence, found)])
    return tuple(made), left


def _matches(line: str, patterns: Patterns) -> list[tuple[str, list[PatternMatch]]]:
    """Returns each sentence of a line with its matches, or the whole line if no sentence has one.

    Sentences are tried alone first, so that `{}` does not join two that each have a match.
    """
    found = [(text, patterns.find(text)) for text in _SENTENCE_END.split(line)]
    return found if len(found) == 1 or any(f for _, f in found) else [(line, patterns.find(line))]


def _text_of(row: Row) -> str:
    """Joins a row's cells into one line of text."""
    return " ".join(cell.text for cell in row if cell.text and not cell.spanned)


def _row_at(line: Row, texts: Iterable[str]) -> Row:
    """Makes a row of these texts, whose cells have the place of `line` in the file."""
    first = line[0]
    return tuple(
        Cell(text, first.line, column, first.sheet, area=first.area, hidden=first.hidden)
        for column, text in enumerate(texts, 1)
    )


def _without_values(text: str, found: list[PatternMatch]) -> str:
    """Replaces the matched values in a text by "…", as in "Player … won … coins"."""
    cuts = [0, *(end for match in found for span in match.spans for end in span), len(text)]
    return "…".join(text[start:stop] for start, stop in zip(cuts[::2], cuts[1::2], strict=True))
