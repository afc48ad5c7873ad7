"""Our own simulators, right or with a known mistake, played into the columns of a log."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from oddsaudit.agreement.bugs import Bug, bugs_of
from oddsaudit.model.game import Case, Key
from oddsaudit.reading.logs.values import DIGITS, Form, rounded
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
    """Games are played when a column is first asked for."""

    experiment: Experiment
    bug: Bug | None = None

    def column(self, key: Key) -> Sample | None:
        """None for a metric that these rules lack, and for amounts that no player keeps."""
        case, games = self.experiment.case, self.experiment.trials
        if (metric := case.metrics.get(key.metric)) is None:
            return None
        match Form.of(metric, key):
            case Form.AMOUNT:
                return self._amounts.get(key)
            case Form.COUNT:
                histogram = self._tally.histograms[key]
                return Sample.of(list(histogram), list(histogram.values()))
            case form:
                keys = case.keys_of(metric) if form is Form.SEAT else [key]
                hits = [self._tally.hits[each] for each in keys]
                return Sample.of(range(len(hits) + 1), [games - sum(hits), *hits])

    def outline(self, key: Key) -> Sample | None:
        """Returns two values with an amount's mean and spread, for want of its `column`."""
        if key not in self._tally.sums:
            return None
        games, (total, squares) = self._tally.games, self._tally.sums[key]
        mean, variance = float(total / games), float(squares / games - (total / games) ** 2)
        sd = math.sqrt(max(0, variance))
        return Sample.of([mean - sd, mean + sd], [games / 2] * 2)

    def total(self, metric: str) -> Sample | None:
        """Of a metric over all seats."""
        by_seat = self.column(Key(metric))
        if (
            by_seat is None
            or Form.of(self.experiment.case.metrics[metric], Key(metric)) is Form.AMOUNT
        ):
            return by_seat
        return Sample.of(by_seat.values > 0, by_seat.games)

    @cached_property
    def _tally(self) -> Tally:
        return play(self.experiment, self.bug.simulator if self.bug else None)

    @cached_property
    def _amounts(self) -> Mapping[Key, Sample]:
        """With no seat, the total over the seats."""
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
    return Reference(Experiment(case, games, run=look, purpose=Purpose.CHECK), bug)


def games_against(case: Case, logged: int) -> int:
    """Many more than the log has where that is cheap, and else as many. A power of two."""
    cheap = min(max(_TIMES_THE_LOG * logged, _FEWEST), _NANOSECONDS / case.params.nanoseconds())
    return 1 << int(max(min(cheap, 4 * ENOUGH), logged) - 1).bit_length()


def _kept_as_in_a_log(samples: list[Sample]) -> Sample:
    values, games = map(np.concatenate, zip(*samples, strict=True))
    return Sample.of(rounded(values, DIGITS), games)
