"""Decides whether a log counts its seats from 0 or from 1."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from oddsaudit.base.errors import InputError
from oddsaudit.base.fields import quote
from oddsaudit.model.game import Case
from oddsaudit.reading.logs.outcomes import CaseLog, Outcomes
from oddsaudit.reading.logs.values import LAST_SEAT, NAMED, NOBODY, OutcomeForm
from oddsaudit.reading.options.columns import column_advice

SeatColumn = list[tuple[Case, str, Outcomes]]  # one header in every case, with its metric

_YES_OR_NO = re.compile(r"win|won|lose|lost|is.*", re.IGNORECASE)


def settle_seats(
    cases: Sequence[CaseLog], stated: int | None, name: str, trusts_the_log: bool
) -> Iterator[str]:
    """Renumbers all seats from 1, with 0 for nobody, and yields a remark on each column.

    `stated` is the user's --seats-from; with `trusts_the_log`, what the log shows comes first.
    Raises InputError if neither tells.
    """
    columns: dict[str, SeatColumn] = {}
    for log in cases:
        for key, outcomes in log.columns.items():
            if outcomes.form is OutcomeForm.SEAT:
                columns.setdefault(outcomes.header, []).append((log.case, key.metric, outcomes))
    shown = {header: _first_seat_shown(column) for header, column in columns.items()}
    agreed = set(shown.values()) - {None}
    for header, column in columns.items():
        where = f"{name}, column {quote(header)}"
        _refuse_what_is_no_seat(column, where, is_sure=stated is not None)
        own = shown[header], agreed.copy().pop() if len(agreed) == 1 else None
        choices = (*own, stated) if trusts_the_log else (stated, *own)
        first = next((seat for seat in choices if seat is not None), None)
        if first is None:
            raise InputError(
                f"{where}: the seats could count from 0 or from 1; say which with "
                "--seats-from 0 or --seats-from 1"
            )
        for case, _, outcomes in column:
            _renumber(outcomes, first, case.params.players)
        yield f"the seats in {quote(header)} were taken to count from {first}"


def _first_seat_shown(column: SeatColumn) -> int | None:
    """Returns the number that a column's seats count from; None if the column does not show it.

    A seat 0 shows 0, and a seat with the number of players shows 1.
    """
    has_zero = has_last = is_labelled = zero_may_be_nobody = False
    for case, metric, outcomes in column:
        values = set(outcomes.sample.values.tolist())
        has_zero |= 0 in values
        has_last |= case.params.players in values
        is_labelled |= outcomes.is_labelled or all(v == NOBODY or v > NAMED for v in values)
        may_be_nobody = case.params.seat_total(case.metrics[metric]) is None
        zero_may_be_nobody |= may_be_nobody and NOBODY not in values and not outcomes.is_labelled
    if has_zero and zero_may_be_nobody:
        return None
    return 1 if has_last else 0 if has_zero else 1 if is_labelled else None


def _refuse_what_is_no_seat(column: SeatColumn, where: str, is_sure: bool) -> None:
    """Raises InputError if most cells are no seats, or if its 0 and 1 may mean no and yes."""
    seats = strays = 0
    for case, _, outcomes in column:
        values, games = outcomes.sample
        is_seat = ((values >= 0) & (values <= case.params.players)) | (values > NAMED)
        seats += int(games[is_seat].sum())
        strays += int(games[~is_seat & (values != NOBODY)].sum())
    if seats <= strays:
        raise InputError(
            f"{where}: most cells name no seat of this game; check `players`. "
            "Counts of wins are for `oddsaudit audit`"
        )
    is_binary = all(np.isin(each.sample.values, (0, 1)).all() for *_, each in column)
    if is_binary and not is_sure and _YES_OR_NO.fullmatch(column[0][2].header):
        raise InputError(
            f"{where}: 0 and 1 could be seats, or no and yes for one seat; say which with "
            f"--seats-from 0, or with {column_advice(column[0][2].header, f'{column[0][1]}_1')}"
        )


def _renumber(outcomes: Outcomes, first: int, players: int) -> None:
    """Rewrites a column's seats, which count from `first`, to count from 1 with 0 for nobody."""
    values = outcomes.sample.values
    named = [values == NOBODY, values == LAST_SEAT, values > NAMED]
    outcomes.renumber(np.select(named, [0, players, values - NAMED], values + 1 - first))
    outcomes.first_seat = first
