"""Reads a file into the claims that it makes. The package's docstring shows the steps."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby, zip_longest
from operator import attrgetter, itemgetter

from oddsaudit.base.errors import InputError, Problems
from oddsaudit.base.fields import quote
from oddsaudit.model.claim import Claim, Reading
from oddsaudit.reading.claims.body import TableEntry, TableReader, columns_of
from oddsaudit.reading.claims.captions import Captions
from oddsaudit.reading.claims.counts import counts_in
from oddsaudit.reading.claims.inference import Award, Bid, award_rows, bids_for, line_of
from oddsaudit.reading.claims.keys import GridSetup
from oddsaudit.reading.claims.labels import Label, is_understood
from oddsaudit.reading.claims.layout import GridLayout, find_layout
from oddsaudit.reading.claims.leftovers import Leftovers
from oddsaudit.reading.claims.making import make_claims
from oddsaudit.reading.claims.options import Options, options_by_game, unused_params
from oddsaudit.reading.claims.own_tables import adapt_own_table
from oddsaudit.reading.claims.prose import captioned_sections, said_in_prose
from oddsaudit.reading.claims.rows import as_text, with_errors_joined
from oddsaudit.reading.claims.single_games import refuse_single_games
from oddsaudit.reading.claims.uncertainty import CellValue
from oddsaudit.reading.claims.values import read_values
from oddsaudit.reading.figures import is_figure, split_figure
from oddsaudit.reading.formats.cells import Cell, Grid, Row
from oddsaudit.reading.formats.grid import Source
from oddsaudit.reading.ledger import Excuse, Ledger
from oddsaudit.reading.numbers import Notation
from oddsaudit.reading.opening import open_grids
from oddsaudit.reading.options.patterns import Patterns


@dataclass
class _GridReading:
    """All that has been read from one grid so far."""

    grid: Grid
    ledger: Ledger
    notation: Notation
    rows: list[Row]  # of its tables, without their headers
    texts: list[Cell]  # its other lines
    menus: list[Row] = field(default_factory=list)  # a document's tables about something else
    entries: list[TableEntry] = field(default_factory=list)
    values: list[CellValue] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)  # to go with a refusal


def read_claims(
    source: Source,
    game: str | None = None,
    trials: int | None = None,
    params: Mapping[str, str] = {},
    columns: Mapping[str, str] = {},
    patterns: str | Iterable[str] | None = None,
    seats: str | Iterable[str] | None = None,
    tolerance: object = None,
) -> Reading:
    """Reads the claims in a file, or with "-" in standard input, and lists its other numbers.

    The other arguments are the options of `audit`. Raises InputError with every cause of a bad
    cell, or if there is no number at all. A file whose numbers are all not checked gives a reading
    without claims.
    """
    problems = Problems()
    with problems.caught():
        options = options_by_game(game, trials, params, columns, seats, tolerance)
    with problems.caught():
        lines = Patterns(patterns)
    problems.raise_any()
    grids = open_grids(source, lines)
    sentences = [cell for grid in grids for cell in grid.prose] if grids[0].rows else []
    prose = {game: said_in_prose(sentences, game) for game in options}
    parts = [_read_grid(with_errors_joined(grid), prose, options) for grid in grids]
    any_game = next(iter(options))
    counts = sorted({n for part in parts for n in _unread_counts(part, any_game)})
    for part in parts:
        part.claims = list(make_claims(part.values, counts, part.notation, part.ledger, options))
    if any(part.claims and not part.ledger.problems for part in parts):
        for part in parts:
            if part.ledger.problems and part.grid.rows[0][0].area:
                _set_aside(part)
    return _whole_reading(parts, options, params)


def _whole_reading(
    parts: Sequence[_GridReading], options: Mapping[str, Options], params: Iterable[str]
) -> Reading:
    """Gathers the grids' claims, remarks and unchecked numbers. Raises InputError on a refusal."""
    any_options = next(iter(options.values()))
    name, claims = parts[0].grid.name, tuple(claim for part in parts for claim in part.claims)
    read = {value.entry.captions.game for part in parts for value in part.values}
    games = sorted(read) or ([any_options.named] if any_options.named else list(options))
    leftovers = Leftovers(claims, [options[game] for game in games])
    for part in parts:
        leftovers.add(part.grid, part.rows, part.texts, part.entries, part.ledger)
    remarks = [line for p in parts for line in (*p.grid.remarks, *p.ledger.remarks.lines())]
    unused = (*any_options.columns.unused(), *unused_params(params, games))
    remarks += (f"{name}: {remark}" for remark in unused)
    if refusals := [line for part in parts for line in part.ledger.problems.lines()]:
        # What was ignored is often why something is missing.
        ignored = (remark for remark in remarks if ": ignored " in remark)
        raise InputError(*refusals, *(line for part in parts for line in part.advice), *ignored)
    if not (claims or leftovers.unchecked):
        advice = "a table of claims has a header that names a metric, and numbers under it"
        raise InputError(f"{name}: there is no number to check; {advice}", *remarks[:5])
    return Reading(claims, tuple(remarks), tuple(leftovers.unchecked), tuple(leftovers.drafts))


def require_claims(reading: Reading) -> Reading:
    """Returns the reading, or raises InputError if it has no claim and so proves nothing."""
    if reading.claims:
        return reading
    firsts = {(each.source, each.reason): each for each in reversed(reading.unchecked)}
    causes = [
        f"{each.source}, {each.place}: {quote(each.printed)} is not checked: {each.reason}"
        for each in reversed(firsts.values())
    ]
    raise InputError(*causes[:20], *reading.remarks, "no number could be checked")


def _read_grid(
    grid: Grid, prose: Mapping[str, Captions], options: Mapping[str, Options]
) -> _GridReading:
    """Finds a grid's tables, gives each row to a game, and reads its numbers as unscaled values."""
    ledger = Ledger(grid.name)
    layouts = {game: find_layout(grid, own) for game, own in options.items()}
    bids: list[Bid] = []
    for game, layout in layouts.items():
        for table in layout.tables:
            adapt_own_table(table, ledger)
        for table, rows, captions in captioned_sections(layout.tables, grid, prose[game]):
            bids += bids_for(table, rows, captions, options[game])
    awards = list(award_rows(bids))
    rows = sorted((row for each in awards for row in each.rows), key=lambda row: row[0].line)
    winners = dict.fromkeys(each.bid.game for each in awards)
    texts = _lines_outside_tables([layouts[game] for game in winners or layouts], awards)
    part = _GridReading(
        grid, ledger, Notation(_distinct_numbers(awards), grid.separator), rows, texts
    )
    for (table, game), same in groupby(awards, attrgetter("bid.table", "bid.game")):
        setup = GridSetup(options[game], part.notation, grid.separator, ledger)
        reader = TableReader(table, setup)
        entries = [entry for each in same for entry in _entries(each, reader, setup, part)]
        entries.sort(key=lambda entry: entry.row[0].line)
        part.entries += entries
        if not refuse_single_games(entries, ledger):
            part.values += read_values(entries, setup)
    part.values.sort(key=lambda value: value.entry.row[0].line)
    return part


def _lines_outside_tables(layouts: Sequence[GridLayout], awards: Sequence[Award]) -> list[Cell]:
    """Returns the lines of text that are in no game's table, in the order of the file."""
    taken = {line_of(row) for each in awards for row in (*each.bid.table.head, *each.rows)}
    texts: list[Cell] = []
    for layout in layouts:
        texts += (cell for cell in layout.texts if line_of((cell,)) not in taken)
        taken.update(line_of((cell,)) for cell in texts)
    return sorted(texts, key=attrgetter("line"))


def _entries(
    won: Award, reader: TableReader, setup: GridSetup, part: _GridReading
) -> Iterator[TableEntry]:
    """Yields the labelled cells of the rows that a game has won.

    A document's table that names nothing of any game and holds only whole numbers, such as a
    menu, goes to `part.menus`.
    """
    bid, named, ledger = won.bid, setup.options.named, setup.ledger
    first = as_text((bid.table.head or won.rows)[0])
    _remark_on_game(won, named, first, part)
    if not (named or any(is_understood(label, bid.game) for label in bid.labels.values())):
        words = f"skipped {quote(first.text)}, with its table, which names nothing of any game"
        ledger.remarks.add(first, words, first.row_place)
        figures = [cell for row in won.rows for cell in row if is_figure(cell.text)]
        if all(cell.area and not set(cell.text) & set(".,/%") for cell in figures):
            ledger.use(chain(*won.rows))
            part.menus += won.rows
            return
    yield from reader.entries(won.rows, bid.captions, Label(caveats=won.caveats))


def _remark_on_game(won: Award, named: str | None, first: Cell, part: _GridReading) -> None:
    """Tells the user where a table's game is in doubt, or is not the one that they `named`."""
    if won.advice:
        part.advice.append(f"{part.ledger.name}, {first.row_place}: {won.advice}")
    if won.caveats.doubt and not named:
        part.ledger.remarks.add(first, won.caveats.doubt)
    if named not in (None, won.bid.game):
        part.ledger.remarks.add(first, f"assumed the game that the table names, not {named}")


def _distinct_numbers(awards: Sequence[Award]) -> Iterator[Cell]:
    """Yields each column's different numbers, which show how the file writes decimals."""
    for each in awards:
        for column in zip_longest(*each.rows, fillvalue=Cell("", 0, 0)):
            for text, cell in dict(zip(map(itemgetter(0), column), column, strict=True)).items():
                if is_figure(text) and (figure := split_figure(text)):
                    parts = filter(None, (figure.number, figure.error, figure.low, figure.high))
                    yield from (cell._replace(text=part) for part in parts)


def _unread_counts(part: _GridReading, game: str) -> Iterator[int]:
    """Yields the counts, such as "100,000", in a grid's text and in its unread cells."""
    grid, values = part.grid, {value.entry.cell for value in part.values}
    columns = columns_of(part.entries)
    heads = [cell for column in columns for cell in column.captions]
    heads += (c.head for c in columns if not (c.label.trials or c.label.runs))
    unread = (cell for cell in part.ledger.unused(chain(*part.rows)) if cell not in values)
    cells = chain(grid.headings, grid.captions, grid.prose, part.texts, heads, unread, *part.menus)
    return (count for text in {cell.text for cell in cells} for count in counts_in(text, game))


def _set_aside(part: _GridReading) -> None:
    """Turns a refused table into unchecked numbers, so that the other tables are audited."""
    ledger = Ledger(part.ledger.name)
    causes = (line.removeprefix(f"{ledger.name}, ") for line in part.ledger.problems.lines())
    reason = f"its table was refused ({'; '.join([next(causes), *part.advice])})"
    for row in part.rows:
        ledger.use(cell for cell in row if not is_figure(cell.text))
        for cell in row:
            ledger.excuse(cell, Excuse(reason, as_text(row).text))
    part.ledger, part.claims = ledger, []
