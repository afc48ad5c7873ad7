"""Plays our own simulators, right or with a known mistake, into the columns of a log."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from oddsaudit.agreement.bugs import Bug, bugs_of
from oddsaudit.model.game import Case, Key
from oddsaudit.reading.logs.values import DIGITS, OutcomeForm, rounded
from oddsaudit.simulation.blocks import Experiment, Purpose, play
from oddsaudit.simulation.tally import Tally
from oddsaudit.stats.samples import Sample

ENOUGH = 1 << 21  # games for our own error to be small beside the margins
_FEWEST = 1 << 16
_TIMES_THE_LOG = 16
_NANOSECONDS = 1e9  # as `GameParameters.nanoseconds` estimates them
_AMOUNTS_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class Reference:
    """Our own games of one case, to hold a log against.

    They are played when a column is first asked for.
    """

    experiment: Experiment
    bug: Bug | None = None

    def column(self, key: Key) -> Sample | None:
        """Returns our games' values for one column of a log.

        Returns None for a metric that these rules lack, and for amounts that the simulator does not
        keep game by game.
        """
        case, games = self.experiment.case, self.experiment.trials
        if (metric := case.metrics.get(key.metric)) is None:
            return None
        match OutcomeForm.of(metric, key):
            case OutcomeForm.AMOUNT:
                return self._amounts.get(key)
            case OutcomeForm.COUNT:
                histogram = self._tally.histograms[key]
                return Sample.of(list(histogram), list(histogram.values()))
            case form:
                keys = case.keys_of(metric) if form is OutcomeForm.SEAT else [key]
                hits = [self._tally.hits[each] for each in keys]
                return Sample.of(range(len(hits) + 1), [games - sum(hits), *hits])

    def outline(self, key: Key) -> Sample | None:
        """Returns a stand-in for a column of amounts: two values with its mean and its spread.

        It serves where `column` has none.
        """
        if key not in self._tally.sums:
            return None
        games, (total, squares) = self._tally.games, self._tally.sums[key]
        mean, variance = float(total / games), float(squares / games - (total / games) ** 2)
        sd = math.sqrt(max(0, variance))
        return Sample.of([mean - sd, mean + sd], [games / 2] * 2)

    def total(self, metric: str) -> Sample | None:
        """Returns the values of a metric's sum over all seats, game by game."""
        by_seat = self.column(Key(metric))
        if (
            by_seat is None
            or OutcomeForm.of(self.experiment.case.metrics[metric], Key(metric))
            is OutcomeForm.AMOUNT
        ):
            return by_seat
        return Sample.of(by_seat.values > 0, by_seat.games)

    @cached_property
    def _tally(self) -> Tally:
        return play(self.experiment, self.bug.simulator if self.bug else None)

    @cached_property
    def _amounts(self) -> Mapping[Key, Sample]:
        """Plays the games that keep each seat's amounts; a key without a seat has their total."""
        case, games = self.experiment.case, min(self.experiment.trials, ENOUGH)
        bug = self.bug or next((each for each in bugs_of(case.game) if each.is_control), None)
        if not (bug and bug.amounts):
            return {}
        parts: dict[Key, list[Sample]] = {}
        at_once = _AMOUNTS_AT_ONCE // case.params.players
        for block, start in enumerate(range(0, games, at_once)):
            rng = self.experiment.stream(block)
            for metric, table in bug.amounts(case.params, min(at_once, games - start), rng).items():
                for seat, values in [(None, table.sum(axis=1)), *enumerate(table.T, 1)]:
                    parts.setdefault(Key(metric, seat), []).append(Sample.of(values))
        return {key: _kept_as_in_a_log(samples) for key, samples in parts.items()}


@lru_cache(maxsize=512)
def reference(case: Case, games: int, bug: Bug | None = None, look: int = 0) -> Reference:
    """Returns our own games of a case, and remembers them. Each `look` has other games."""
    return Reference(Experiment(case, games, run=look, purpose=Purpose.CHECK), bug)


def games_against(case: Case, logged: int) -> int:
    """Returns how many games we play to compare with a log of `logged` games.

    That is many more where they are cheap, and else as many; always a power of two.
    """
    cheap = min(max(_TIMES_THE_LOG * logged, _FEWEST), _NANOSECONDS / case.params.nanoseconds())
    return 1 << int(max(min(cheap, 4 * ENOUGH), logged) - 1).bit_length()


def _kept_as_in_a_log(samples: list[Sample]) -> Sample:
    """Joins samples of amounts, rounded to the digits that are kept of a log's amounts."""
    values, games = map(np.concatenate, zip(*samples, strict=True))
    return Sample.of(rounded(values, DIGITS), games)
