"""Finds games that cannot happen: an excluded seat or length, or money that is not conserved."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsaudit.base.wording import counted
from oddsaudit.model.game import Case, Key
from oddsaudit.reading.logs.outcomes import CaseLog, Outcomes
from oddsaudit.reading.logs.values import Floats, OutcomeForm
from oddsaudit.stats.samples import Sample
from oddsaudit.theory.values import Solution

Flags = NDArray[np.bool_]


class Exclusion(NamedTuple):
    """Values that a column of a log can never have by the rules.

    With `is_total`, they are values of a metric's sum over the seats.
    """

    key: Key
    outcomes: Outcomes
    excludes: Callable[[Floats], Flags]
    describe: Callable[[float], str]
    is_total: bool = False

    def breaches(self, sample: Sample | None = None) -> int:
        """Counts the games with an excluded value, in the log or else in the given sample."""
        values, games = sample or self.outcomes.sample
        return int(games[self.excludes(values)].sum())

    def first_breach(self) -> tuple[int, str]:
        """Returns the line or row of the first impossible game, and a sentence about it."""
        values, places = self.outcomes.sample.values, self.outcomes.first_places
        excluded = np.flatnonzero(self.excludes(values))
        first = excluded[places[excluded].argmin()]
        games = counted(self.breaches(), "such game")
        return int(places[first]), f"{self.describe(float(values[first]))} ({games})"


def exclusions_for(log: CaseLog, solution: Solution) -> Iterator[Exclusion]:
    """Yields what the rules exclude, for each column of a log and each total over the seats."""
    for key, outcomes in log.columns.items():
        if outcomes.form is OutcomeForm.SEAT:
            yield _of_seats(key, outcomes, log.case, solution)
        elif outcomes.form is not OutcomeForm.AMOUNT:
            yield _of_values(key, outcomes, solution)
    for metric, outcomes in log.totals.items():
        yield _of_total(metric, outcomes, log)


def _of_seats(key: Key, outcomes: Outcomes, case: Case, solution: Solution) -> Exclusion:
    """Returns the exclusion for a column that names a seat, such as the winner.

    It excludes seats that do not exist or have no chance, and "nobody" if it is always someone.
    """
    metric = case.metrics[key.metric]
    keys = case.keys_of(metric)
    possible = [each.seat or 0 for each in keys if each not in solution or solution[each].mean > 0]
    if case.params.seat_total(metric) is None:
        possible.append(0)  # nobody

    def describe(seat: float) -> str:
        if seat == 0:
            return f"{outcomes.header} names no seat, but it is always one of the players"
        why = "which the rules exclude" if 0 < seat <= len(keys) else "and there is no such seat"
        return f"{outcomes.header} is {seat - 1 + outcomes.first_seat:.0f}, {why}"

    return Exclusion(key, outcomes, lambda seats: ~np.isin(seats, possible), describe)


def _of_values(key: Key, outcomes: Outcomes, solution: Solution) -> Exclusion:
    """Returns the exclusion for a count or a yes-or-no: all values whose exact chance is 0."""
    value, may_be = solution.get(key), np.array([True])  # by outcome; the last is for all larger
    if value and outcomes.form is OutcomeForm.FLAG:
        may_be = np.array([value.mean < 1, value.mean > 0])
    elif value and value.law:
        may_be = np.array([*value.law.chances, value.law.tail]) > 0
    return Exclusion(
        key,
        outcomes,
        lambda counts: (counts < 0) | ~may_be[np.clip(counts, 0, len(may_be) - 1).astype(int)],
        lambda count: f"{outcomes.header} is {count:.0f}, which the rules exclude",
    )


def _of_total(metric: str, outcomes: Outcomes, log: CaseLog) -> Exclusion:
    """Returns the exclusion for a sum over the seats: any but its due value, beyond rounding."""
    params = log.case.params
    due = float(params.seat_total(log.case.metrics[metric]) or 0)
    slack = params.players * log.rounding(metric) + 1e-5 * due
    is_money = log.columns[Key(metric, 1)].form is OutcomeForm.AMOUNT
    start = "money is not conserved: the" if is_money else "the columns of"
    return Exclusion(
        Key(metric),
        outcomes,
        lambda totals: np.abs(totals - due) > slack,
        lambda total: f"{start} {metric} add up to {total:g}, not {due:g}",
        is_total=True,
    )
