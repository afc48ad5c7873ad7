"""From a file to the claims that it makes. docs/claims-files.md defines what is understood.

layout.py      a grid's rows to tables and lines of text (rows.py)
captions.py    what the text says of a table (prose.py), and what it leaves open (mentions.py)
inference.py   the table's game, in whose words all else is read (vocabulary.py, labels.py)
body.py        each number's label, from its column (header.py, key_rows.py) and its row
values.py      a label and the captions to a quantity (quantities.py, cases.py)
making.py      the number itself, with its scale (scales.py) and its error (uncertainty.py)
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from operator import attrgetter

from oddsaudit.base.errors import InputError
from oddsaudit.model.claim import Claim, Reading
from oddsaudit.model.registry import game_names
from oddsaudit.reading.claims.body import Entry, Setup, TableReader
from oddsaudit.reading.claims.captions import Captions
from oddsaudit.reading.claims.inference import games_of
from oddsaudit.reading.claims.layout import Layout, Table, find_layout
from oddsaudit.reading.claims.making import make_claims
from oddsaudit.reading.claims.options import Options
from oddsaudit.reading.claims.own_tables import as_long_form
from oddsaudit.reading.claims.prose import Unused, said_in_prose, with_prose
from oddsaudit.reading.claims.rows import as_text
from oddsaudit.reading.claims.sentences import IN_A_SENTENCE, numbers_in
from oddsaudit.reading.claims.single_games import refuse_log
from oddsaudit.reading.claims.texts import split_sentences
from oddsaudit.reading.claims.uncertainty import attach_errors, is_error
from oddsaudit.reading.claims.values import Value, ValueReader
from oddsaudit.reading.figures import is_figure, split_figure
from oddsaudit.reading.formats.cells import Cell, Grid
from oddsaudit.reading.formats.grid import Source, read_grids
from oddsaudit.reading.log import Log
from oddsaudit.reading.numbers import Notation

_ByGame = dict[str, Captions]
_HEADING = re.compile("#+(?= )")  # in Markdown
_UNUSED = "no number that was checked rests on it; if it holds for a table, give it as KEY=VALUE"
_MOST_DOUBTS = 20


@dataclass
class _Part:
    """What one grid gave."""

    grid: Grid
    log: Log
    layout: Layout
    claims: list[Claim] = field(default_factory=list)
    games: set[str] = field(default_factory=set)


def read_claims(
    source: Source,
    game: str | None = None,
    trials: int | None = None,
    params: Mapping[str, str] = {},
    columns: Mapping[str, str] = {},
) -> Reading:
    """`game`, `trials` and `params` are for claims whose table gives none. "-" is standard input.

    `columns` says what headers mean. Raises InputError with every bad cell, or if there is no
    number at all; a file whose numbers are all not checked gives a reading without claims.
    """
    options = Options.checked(game, trials, params, columns)
    grids = read_grids(source)
    sentences = [cell for grid in grids for cell in grid.prose] if grids[0].rows else []
    prose = {game: said_in_prose(sentences, game) for game in game_names() if sentences}
    parts = [_read_grid(grid, prose, options) for grid in grids]
    name = parts[0].grid.name
    if any(part.claims and not part.log.problem_count for part in parts):
        for part in parts:
            if part.log.problem_count and part.grid.rows[0][0].area:
                _set_aside(part)
    games = sorted({game for part in parts for game in part.games}) or game_names()
    claims = tuple(claim for part in parts for claim in part.claims)
    _list_numbers_in_text(parts, games, Unused(claims, games, options))
    remarks = [remark for part in parts for remark in (*part.grid.remarks, *part.log.remarks())]
    remarks += (f"{name}: {remark}" for remark in options.unused(games))
    if problems := [problem for part in parts for problem in part.log.problems()]:
        # What was ignored is often why something is missing.
        raise InputError(*problems, *(remark for remark in remarks if ": ignored " in remark))
    doubts = list(filter(None, dict.fromkeys(map(attrgetter("doubt"), claims))))
    remarks += (f"{name}: in doubt: {doubt}" for doubt in doubts[:_MOST_DOUBTS])
    unchecked = tuple(number for part in parts for number in part.log.unchecked())
    if not (claims or unchecked):
        advice = "a table of claims has a header that names a metric, and numbers under it"
        raise InputError(f"{name}: there is no number to check; {advice}", *remarks[:5])
    return Reading(claims, tuple(remarks), unchecked)


def _read_grid(grid: Grid, prose: _ByGame, options: Options) -> _Part:
    log = Log(grid.name)
    part = _Part(grid, log, find_layout(grid))
    tables = [as_long_form(table, log) for table in part.layout.tables]
    setup = Setup(options, Notation(_numbers(tables), grid.separator), grid.separator, log)
    captions = _around(grid, grid.headings, prose) if tables else {}
    around, headings = captions, list(grid.headings)
    values: list[Value] = []
    for table in tables:
        if grid.separator == "|" and (opened := _open_headings(headings, table)) != headings:
            around, headings = _around(grid, opened, prose), opened
        if table is not tables[0] and table.sections[0].above:
            captions = {game: said.for_next_table(around[game]) for game, said in captions.items()}
        entries, captions = _entries(table, captions, setup)
        if not refuse_log(entries, log):
            values += _values(entries, setup)
    part.claims = list(make_claims(values, setup))
    part.games = {value.entry.captions.game for value in values}
    return part


def _numbers(tables: Sequence[Table]) -> Iterator[Cell]:
    """Each column's different numbers, which show how the file writes decimals."""
    for table in tables:
        for column in zip_longest(*table.rows, fillvalue=Cell("", 0, 0)):
            for text, cell in dict(
                zip(map(attrgetter("text"), column), column, strict=True)
            ).items():
                if is_figure(text) and (figure := split_figure(text)):
                    parts = filter(None, (figure.number, figure.error, figure.low, figure.high))
                    yield from (
                        cell if part is text else cell._replace(text=part) for part in parts
                    )


def _around(grid: Grid, headings: Sequence[Cell], prose: _ByGame) -> _ByGame:
    found = {}
    for game in game_names():
        captions = Captions(game)
        for heading in headings:
            captions = captions.under_heading(heading, is_nearest=heading is headings[-1])
        captions = captions.after(grid.captions)
        found[game] = with_prose(captions, prose[game], grid.lead_in) if prose else captions
    return found


def _open_headings(before: list[Cell], table: Table) -> list[Cell]:
    """A heading of Markdown holds until the next one of its level, or of an outer one."""
    headings = before
    for cell in table.sections[0].above:
        if marks := _HEADING.match(cell.text):
            headings = [*(h for h in headings if not h.text.startswith(marks[0])), cell]
    return headings


def _entries(table: Table, captions: _ByGame, setup: Setup) -> tuple[list[Entry], _ByGame]:
    """Also the captions as they stand at the table's end."""
    readers: dict[str, TableReader] = {}
    entries: list[Entry] = []
    for section in table.sections:
        captions = {game: said.after(section.above) for game, said in captions.items()}
        noted = {game: said.with_notes(table.notes) for game, said in captions.items()}
        choices = games_of(table.head, section.rows, noted, setup) if section.rows else {}
        for (game, common, tie, knows_nothing), rows in choices.items():
            first = (table.head or rows)[0]
            if tie:
                setup.log.problem(rows[0][0], tie)
            elif knows_nothing and _is_about_something_else(table):
                setup.log.skipped(first, "with its table, which names nothing of any game")
            else:
                reader = readers.get(game) or readers.setdefault(
                    game, TableReader(table, game, setup)
                )
                entries += reader.entries(rows, noted[game], common)
                if knows_nothing:
                    setup.log.skipped(first, "with its table, which names nothing of any game")
    if len(readers) > 1 or len(choices) > 1:
        entries.sort(key=lambda entry: entry.row[0].line)
    return entries, captions


def _is_about_something_else(table: Table) -> bool:
    """True of a document's menu or calendar. The numbers of any other table are listed."""
    cells = [cell for row in table.rows for cell in row if is_figure(cell.text)]
    return all(cell.area and not set(cell.text) & set(".,/%") for cell in cells)


def _values(entries: list[Entry], setup: Setup) -> list[Value]:
    reader = ValueReader(entries, setup)
    errors = [entry for entry in entries if is_error(entry)]
    numbers = [entry for entry in entries if not is_error(entry)] if errors else entries
    values = [value for entry in numbers for value in reader.values(entry)]
    for error in attach_errors(values, errors) if errors else ():
        reader.not_checked(error, error.label.unread or "it is the error of no number that is read")
    return values


def _set_aside(part: _Part) -> None:
    """A document cannot be mended, so one bad table does not stop the audit of the others."""
    log, problems = Log(part.log.name), part.log.problems()
    cause = problems[0].removeprefix(f"{log.name}, ")
    for row in (row for table in part.layout.tables for row in table.rows):
        for cell in row:
            if is_figure(cell.text):
                log.not_checked(
                    cell, [cell.text], f"its table was refused ({cause})", as_text(row).text
                )
    log.remark(part.grid.rows[0][0], "skipped", f"this table, as {cause}")
    part.log, part.claims = log, []


def _list_numbers_in_text(parts: Sequence[_Part], games: Sequence[str], unused: Unused) -> None:
    seen: set[Cell] = set()  # a heading stands over several tables, and may be in the prose too
    for part in parts:
        grid = part.grid
        for line in part.layout.texts:
            is_title = any(Captions(game).after([line]).has_read for game in games)
            if not (is_title or numbers_in(line.text, games)):
                part.log.skipped((line,), "which has no number to check")
        for cell in (*grid.headings, *grid.captions, *part.layout.texts, *grid.prose):
            if cell not in seen and cell.text != cell.sheet:
                for sentence in split_sentences(cell.text):
                    results = numbers_in(sentence, games)  # its parameters are their case
                    numbers = (
                        unused.among(results, sentence) if results else unused.numbers_in(sentence)
                    )
                    reason = IN_A_SENTENCE if results else _UNUSED
                    part.log.not_checked(cell._replace(text=sentence), numbers, reason, sentence)
            seen.add(cell)
