"""Small logs typed in by hand, and a stand-in for our own simulator."""

import numpy as np

from oddsaudit.checking.testing import Examination
from oddsaudit.model.game import Key
from oddsaudit.model.registry import parse_identity
from oddsaudit.reading.logs.outcomes import CaseLog, GameLog, Outcomes
from oddsaudit.reading.logs.values import OutcomeForm, Values
from oddsaudit.stats.samples import Sample

DUEL = "dreidel players=2"  # seat 1 takes the pot in 4 of 7 games; the spins are geometric


def key_of(header):
    metric, _, seat = header.rpartition("_")
    return Key(metric, int(seat)) if seat.isdigit() else Key(header)


def case_log(case, **columns):
    """The first game stands on line 2, below a header."""
    log = CaseLog(parse_identity(case))
    for header in columns:
        key = key_of(header)
        log.columns[key] = Outcomes(header, OutcomeForm.of(log.case.metrics[key.metric], key))
    for metric in log.case.metrics.values():
        has_all_seats = metric.per_seat and log.columns.keys() >= set(log.case.keys_of(metric))
        if has_all_seats and log.case.params.seat_total(metric):
            log.totals[metric.name] = Outcomes(metric.name, OutcomeForm.AMOUNT)
    values = {key_of(header): Values.of(column) for header, column in columns.items()}
    log.add(values, 2 + np.arange(len(next(iter(columns.values())))))
    return log


def game_log(*cases, remarks=(), unread=()):
    return GameLog("games.csv", "line", list(cases), list(remarks), list(unread))


def examined(case, solution=None, **columns):
    """Against `solution` if it is given, and else against the solver's."""
    examination = Examination(case_log(case, **columns))
    if solution is not None:
        examination.solution = solution
    return examination


def shuffled(games_by_value, seed=0):
    values = np.repeat(list(games_by_value), list(games_by_value.values()))
    return np.random.default_rng(seed).permutation(values)


def geometric(games, chance=0.25):
    """Games by their length, as near to the geometric law as whole numbers can be."""
    left = np.round(games * (1 - chance) ** np.arange(80)).astype(int)
    return {spins: int(count) for spins, count in enumerate(-np.diff(left), 1) if count}


class Played:
    """Stands for a `Reference`. Each column is given as games by value."""

    def __init__(self, **columns):
        self.samples = {
            key_of(header): Sample.of(list(games), list(games.values()))
            for header, games in columns.items()
        }

    def column(self, key):
        return self.samples.get(key)

    def outline(self, key):
        return self.samples.get(Key(f"mean_{key.metric}", key.seat))

    def total(self, metric):
        return self.samples.get(Key(f"all_{metric}"))


def stand_in(monkeypatch, **columns):
    """Makes these the games of our own simulator."""
    monkeypatch.setattr(Examination, "ours", Played(**columns))
