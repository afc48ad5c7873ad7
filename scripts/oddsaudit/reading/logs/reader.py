"""Reads an opened log, batch by batch, into its cases and the outcomes in each."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from oddsaudit.base.errors import InputError, Problems
from oddsaudit.base.fields import parse_whole, quote
from oddsaudit.base.wording import counted
from oddsaudit.model.game import Case, Key
from oddsaudit.model.registry import make_case, open_game
from oddsaudit.reading.formats.cells import is_blank
from oddsaudit.reading.formats.grid import Source
from oddsaudit.reading.logs.batches import Batch, LinesError, NumberedLine, OpenLog, skipped
from oddsaudit.reading.logs.layout import LogLayout
from oddsaudit.reading.logs.meanings import Meaning, Meanings
from oddsaudit.reading.logs.objects import MISSING
from oddsaudit.reading.logs.order import sorting_column
from oddsaudit.reading.logs.outcomes import CaseLog, GameLog, Outcomes
from oddsaudit.reading.logs.remedies import pattern_for
from oddsaudit.reading.logs.seats import settle_seats
from oddsaudit.reading.logs.sources import open_logs
from oddsaudit.reading.logs.splitting import CaseSplitter
from oddsaudit.reading.logs.values import BadValueError, OutcomeForm, Values, read_values, text_of
from oddsaudit.reading.options.columns import IGNORE
from oddsaudit.reading.options.patterns import Patterns
from oddsaudit.reading.options.seats import SeatNames
from oddsaudit.reading.options.shares import parse_share
from oddsaudit.reading.words import AVERAGE, TOTAL

_STATISTIC = re.compile(r"(median|sd|std|min|max)\W*", re.IGNORECASE)
_FOOTER_ROWS = 8
_MARGINS = Fraction(1, 10_000), Fraction(1, 2)


@dataclass(frozen=True)
class LogOptions:
    """All that the user says about a log: its game and parameters, and the options."""

    meanings: Meanings
    given: Mapping[str, object]  # parameters
    seats_from: int | None
    patterns: Patterns
    margin: float | None = None
    is_one_of_many: bool = False  # then `seats_from` may be meant for the others


def make_log_options(
    game: str | os.PathLike[str],
    given: Mapping[str, object],
    columns: Mapping[str, str],
    seats_from: object = None,
    patterns: str | Iterable[str] | None = None,
    seats: str | Iterable[object] | None = None,
    margin: object = None,
) -> LogOptions:
    """Checks the user's options for a log, and raises InputError with all their problems.

    Parameters may still be missing, since columns can give them.
    """
    game = open_game(game)
    meanings, problems = Meanings(game, columns, SeatNames(seats)), Problems()
    try:
        make_case(game, given)
    except InputError as error:
        problems += [cause for cause in error.problems if cause.startswith("unknown")]
    with problems.caught("--seats-from "):
        first_seat = None if seats_from is None else parse_whole(seats_from, 0, 1)
    with problems.caught():
        checked = Patterns(patterns)
    with problems.caught("--margin "):
        share = None if margin is None else float(parse_share(margin, *_MARGINS))
    problems.raise_any()
    return LogOptions(meanings, given, first_seat, checked, share)


def unread_at_the_start(source: Source, options: LogOptions) -> list[str]:
    """Reads a log's first batch alone, and returns the headers that have no meaning.

    Raises InputError if that batch cannot be read, so that a build can refuse the log early.
    """
    with closing(open_logs(source, options.meanings.knows, None, options.patterns)) as logs:
        records = next(logs)
        layout = LogLayout(records, options.meanings)
        batch = next((each for each in records.batches if len(each.places)), None)
    if batch is None:
        raise InputError(f"{records.name}: there is no game in it")
    splitter = CaseSplitter(records, layout, options.given)
    list(splitter.split(layout.learn(_without_footer(batch, []))))
    return layout.unread


def read_log(records: OpenLog, options: LogOptions, most_games: int | None = None) -> GameLog:
    """Reads all games of an opened log into their cases and columns.

    Raises InputError at the first bad cell, and if a case has more than `most_games`.
    """
    try:
        return _read_log(records, options, most_games)
    except LinesError as error:
        if advice := pattern_for(records.head, options.meanings):
            raise InputError(f"{error.cause}; read the games' lines with {advice}") from None
        raise


def _read_log(records: OpenLog, options: LogOptions, most_games: int | None) -> GameLog:
    """Does the work of `read_log`, which adds advice on --pattern to its errors."""
    layout = LogLayout(records, options.meanings)
    splitter = CaseSplitter(records, layout, options.given)
    cases: dict[Case, CaseLog] = {}
    footer: list[NumberedLine] = []
    for whole_batch in records.batches:
        batch = _without_footer(whole_batch, footer)
        if not len(batch.places):
            continue
        for case, rows in splitter.split(layout.learn(batch)):
            if case not in cases:
                layout.check_one_row_for_each_game(rows)
                cases[case] = _new_case(case, layout, records.name)
                cases[case].sorted_by_unread = sorting_column(rows.cells, layout.meaning_of)
            _add(cases[case], rows, layout, records)
            if most_games and cases[case].games > most_games:
                raise InputError(
                    f"{records.name}: printed over {counted(most_games, 'game')}, "
                    "far more than it was asked for, and was stopped"
                )
    if not cases:
        raise InputError(f"{records.name}: there is no game in it")
    logs = list(cases.values())
    remarks = [
        *skipped(footer, "which sums up the games", records.unit),
        *records.remarks,
        *layout.remarks_at_the_end(),
        *settle_seats(logs, options.seats_from, records.name, options.is_one_of_many),
    ]
    read = {key for log in logs for key in log.columns}
    unread = layout.unread + [header for key, header in layout.outcomes.items() if key not in read]
    unread += records.unread
    return GameLog(records.name, records.unit, logs, list(dict.fromkeys(remarks)), unread)


def _without_footer(batch: Batch, footer: list[NumberedLine]) -> Batch:
    """Returns the batch without closing rows such as "Total" or "Mean", and adds those to `footer`.

    A row counts only if it starts with a word that the games above it lack.
    """
    is_game = np.ones(len(batch.places), bool)
    rows = batch.cells.tail(10 * _FOOTER_ROWS).to_numpy(object).tolist()
    words = [next(filter(None, map(text_of, cells)), "") for cells in rows]
    for row, word in enumerate(words[-_FOOTER_ROWS:], max(0, len(is_game) - _FOOTER_ROWS)):
        is_summary = any(known.fullmatch(word) for known in (TOTAL, AVERAGE, _STATISTIC))
        if is_summary and word not in words[:-_FOOTER_ROWS]:
            is_game[row] = False
            footer.append((batch.places[row], word))
    return batch if is_game.all() else batch.rows(is_game)


def _new_case(case: Case, layout: LogLayout, name: str) -> CaseLog:
    """Starts the record of a case, with those of the log's columns that are defined for it."""
    log, named = CaseLog(case), len(layout.meanings.seats.names)
    if 0 < named < case.params.players:
        raise InputError(f"{name}: --seats names {named} seats, too few for {case}")
    for key, header in layout.outcomes.items():
        is_defined = key.metric in case.metrics and _has_seat(case, key)
        ante = _ante(case, key) if is_defined and layout.meaning_of(header).is_net else 0
        if is_defined and ante is not None:
            log.columns[key] = Outcomes(header, OutcomeForm.of(case.metrics[key.metric], key), ante)
    if not log.columns:
        raise InputError(f"{name}: none of its columns is defined for {case}")
    for metric in case.metrics.values():
        has_all_seats = metric.per_seat and log.columns.keys() >= set(case.keys_of(metric))
        if has_all_seats and case.params.seat_total(metric) is not None:
            log.totals[metric.name] = Outcomes(metric.name, OutcomeForm.AMOUNT)
    return log


def _has_seat(case: Case, key: Key) -> bool:
    """Tells whether the case has the seat that a column is about, if it is about one."""
    return key.seat is None or key.seat <= case.params.players


def _add(log: CaseLog, batch: Batch, layout: LogLayout, records: OpenLog) -> None:
    """Parses a batch's cells, and adds its games to their case.

    Raises InputError with the place of a bad cell.
    """
    columns: dict[Key, Values] = {}
    for key, header in layout.outcomes.items():
        try:
            if key in log.columns:
                if header not in batch.cells:
                    raise BadValueError(0, "this record lacks it")
                cells, form = batch.cells[header], log.columns[key].form
                values = read_values(cells, form, records.separator, layout.meanings.seats)
                columns[key] = _as_the_metric(values, layout.meaning_of(header), log.columns[key])
            elif (
                _should_be_empty(key, layout.meaning_of(header), log.case) and header in batch.cells
            ):
                _check_empty(batch, header, key, log.case)
        except BadValueError as error:
            place = f"{records.unit} {batch.places[error.row]}, column {quote(header)}"
            advice = f". To leave the column out, add {layout.headers.advice(header, IGNORE)}"
            is_spare = len(layout.outcomes) > 1
            raise InputError(f"{records.name}, {place}: {error}{advice * is_spare}") from None
    log.add(columns, batch.places)


def _should_be_empty(key: Key, meaning: Meaning, case: Case) -> bool:
    """Tells whether a value in a column that a case does not read would be an error.

    It is none for a metric that the case lacks, or for net amounts whose ante is unknown.
    """
    return key.metric in case.metrics and not meaning.is_net


def _as_the_metric(values: Values, meaning: Meaning, outcomes: Outcomes) -> Values:
    """Turns logged values into the metric's: adds the ante to net ones, or turns lost into won."""
    if meaning.is_net:
        return values._replace(distinct=values.distinct + outcomes.ante)
    return values._replace(distinct=1 - values.distinct) if meaning.is_opposite else values


def _ante(case: Case, key: Key) -> int | None:
    """Returns the ante that each seat pays, which is its share of the metric's fixed total.

    Returns None unless that is a whole number, which keeps the printed digits when it is added.
    """
    share = (case.params.seat_total(case.metrics[key.metric]) or Fraction(0)) / case.params.players
    return int(share) if share and share.denominator == 1 else None


def _check_empty(batch: Batch, header: str, key: Key, case: Case) -> None:
    """Refuses a value in a column that came late, or is of a seat that the case lacks."""
    column = batch.cells[header]
    for row in np.flatnonzero(~column.duplicated()).tolist():
        text = text_of(column.iloc[row])
        if not (is_blank(text) or text.casefold() in (MISSING, "nan", "0", "0.0", "false")):
            no_seat = f"{case} has no seat {key.seat}"
            cause = "earlier records lack it" if _has_seat(case, key) else no_seat
            raise BadValueError(row, cause)
