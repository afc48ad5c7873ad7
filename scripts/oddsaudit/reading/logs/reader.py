"""From batches of records to a log: its cases, and the outcomes in each."""

import re
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from oddsaudit.base.errors import InputError, Problems
from oddsaudit.base.fields import parse_whole, quote
from oddsaudit.base.wording import counted
from oddsaudit.model.game import Case, Key
from oddsaudit.model.registry import make_case
from oddsaudit.reading.formats.cells import is_blank
from oddsaudit.reading.formats.grid import Source
from oddsaudit.reading.logs.batches import Batch, Records
from oddsaudit.reading.logs.layout import Layout
from oddsaudit.reading.logs.meanings import Meaning, Meanings
from oddsaudit.reading.logs.objects import MISSING
from oddsaudit.reading.logs.outcomes import CaseLog, GameLog, Outcomes
from oddsaudit.reading.logs.seats import settle_seats
from oddsaudit.reading.logs.sources import open_logs
from oddsaudit.reading.logs.values import BadValueError, Form, Values, read_values, text_of

_FOOTER = re.compile(r"(grand )?(totals?|sum|mean|average|avg|median|sd|std|min|max)\W*", re.I)
_FOOTER_ROWS = 8


@dataclass(frozen=True)
class Reading:
    """What the user says about a log."""

    meanings: Meanings
    given: Mapping[str, object] = field(default_factory=dict)  # parameters
    seats_from: int | None = None


def make_reading(
    game: str, given: Mapping[str, object], columns: Mapping[str, str], seats_from: object = None
) -> Reading:
    """Parameters may still be missing, since a log's columns can give them."""
    meanings, problems = Meanings(game, columns), Problems()
    try:
        make_case(game, given)
    except InputError as error:
        problems += [cause for cause in error.problems if cause.startswith("unknown")]
    with problems.caught("--seats-from "):
        first_seat = None if seats_from is None else parse_whole(seats_from, 0, 1)
    problems.raise_any()
    return Reading(meanings, given, first_seat)


def unread_at_the_start(source: Source, reading: Reading) -> list[str]:
    """A quick look, which raises InputError if the header or the first cases make no sense."""
    with closing(open_logs(source, reading.meanings.knows)) as logs:
        records = next(logs)
        layout = Layout(records, reading.meanings, reading.given)
        batch = next((each for each in records.batches if len(each.places)), None)
    if batch is None:
        raise InputError(f"{records.name}: there is no game in it")
    list(layout.split(layout.learn(_without_footer(batch, records.unit, []))))
    return layout.unread


def read_log(records: Records, reading: Reading, most_games: int | None = None) -> GameLog:
    """Raises InputError at the first bad cell, and if a case has more than `most_games`."""
    layout = Layout(records, reading.meanings, reading.given)
    cases: dict[Case, CaseLog] = {}
    remarks: list[str] = []
    for whole_batch in records.batches:
        batch = _without_footer(whole_batch, records.unit, remarks)
        if not len(batch.places):
            continue
        for case, rows in layout.split(layout.learn(batch)):
            if case not in cases:
                layout.check_one_row_for_each_game(rows)
                cases[case] = _new_case(case, layout, records.name)
            _add(cases[case], rows, layout, records)
            if most_games and cases[case].games > most_games:
                raise InputError(
                    f"{records.name}: printed over {counted(most_games, 'game')}, "
                    "far more than it was asked for, and was stopped"
                )
    if not cases:
        raise InputError(f"{records.name}: there is no game in it")
    logs = list(cases.values())
    remarks += [
        *records.remarks,
        *layout.remarks_at_the_end(),
        *settle_seats(logs, reading.seats_from, records.name),
    ]
    read = {key for log in logs for key in log.columns}
    unread = layout.unread + [header for key, header in layout.outcomes.items() if key not in read]
    return GameLog(records.name, records.unit, logs, list(dict.fromkeys(remarks)), unread)


def _without_footer(batch: Batch, unit: str, remarks: list[str]) -> Batch:
    """A row of totals or means is no game."""
    is_game = np.ones(len(batch.places), bool)
    last = batch.cells.tail(_FOOTER_ROWS).to_numpy(object).tolist()
    for row, cells in enumerate(last, len(is_game) - len(last)):
        texts = [text for text in map(text_of, cells) if text]
        if texts and _FOOTER.fullmatch(texts[0]):
            is_game[row] = False
            remarks.append(f"{unit} {batch.places[row]}: skipped the row {quote(texts[0])}")
    return batch if is_game.all() else batch.rows(is_game)


def _new_case(case: Case, layout: Layout, name: str) -> CaseLog:
    log = CaseLog(case)
    for key, header in layout.outcomes.items():
        is_defined = key.metric in case.metrics and (key.seat or 0) <= case.params.players
        if is_defined and not (layout.meaning_of(header).is_net and _ante(case, key) is None):
            log.columns[key] = Outcomes(header, Form.of(case.metrics[key.metric], key))
    if not log.columns:
        raise InputError(f"{name}: none of its columns is defined for {case}")
    for metric in case.metrics.values():
        has_all_seats = metric.per_seat and log.columns.keys() >= set(case.keys_of(metric))
        if has_all_seats and case.params.seat_total(metric) is not None:
            log.totals[metric.name] = Outcomes(metric.name, Form.AMOUNT)
    return log


def _add(log: CaseLog, batch: Batch, layout: Layout, records: Records) -> None:
    columns: dict[Key, Values] = {}
    for key, header in layout.outcomes.items():
        try:
            if key in log.columns:
                values = _read_column(batch, log.columns[key], records.separator)
                columns[key] = _as_the_metric(values, layout.meaning_of(header), log.case, key)
            elif (
                _should_be_empty(key, layout.meaning_of(header), log.case) and header in batch.cells
            ):
                _check_empty(batch, header, key, log.case)
        except BadValueError as error:
            place = f"{records.unit} {batch.places[error.row]}, column {quote(header)}"
            raise InputError(f"{records.name}, {place}: {error}") from None
    log.add(columns, batch.places)


def _should_be_empty(key: Key, meaning: Meaning, case: Case) -> bool:
    return key.metric in case.metrics and not meaning.is_net


def _as_the_metric(values: Values, meaning: Meaning, case: Case, key: Key) -> Values:
    if meaning.is_net:
        return values._replace(distinct=values.distinct + (_ante(case, key) or 0))
    return values._replace(distinct=1 - values.distinct) if meaning.is_opposite else values


def _ante(case: Case, key: Key) -> int | None:
    """Each seat's share of the total. None unless it is whole, which keeps the printed digits."""
    share = (case.params.seat_total(case.metrics[key.metric]) or Fraction(0)) / case.params.players
    return int(share) if share and share.denominator == 1 else None


def _read_column(batch: Batch, outcomes: Outcomes, separator: str) -> Values:
    if outcomes.header not in batch.cells:
        raise BadValueError(0, "this record lacks it")
    return read_values(batch.cells[outcomes.header], outcomes.form, separator)


def _check_empty(batch: Batch, header: str, key: Key, case: Case) -> None:
    """A column that the case does not read: of a seat that it lacks, or one that came late."""
    column = batch.cells[header]
    for row in np.flatnonzero(~column.duplicated()).tolist():
        text = text_of(column.iloc[row])
        if not (is_blank(text) or text.casefold() in (MISSING, "nan", "0", "0.0", "false")):
            has_seat = (key.seat or 0) <= case.params.players
            cause = "earlier records lack it" if has_seat else f"{case} has no seat {key.seat}"
            raise BadValueError(row, cause)
