"""Lists ways in which right games may be written down wrongly, whatever the game is.

A count may be off by one, a column may hold another metric, and the seats may be in another order.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from oddsaudit.base.wording import listed
from oddsaudit.checking.reference import Reference
from oddsaudit.checking.result import Diagnosis
from oddsaudit.model.game import Key, Kind, Metric
from oddsaudit.reading.logs.outcomes import CaseLog
from oddsaudit.stats.samples import Sample

REORDERED = Diagnosis(
    "seats_reordered",
    "The seats are in another order, and the log cannot tell which",
    "Who goes first, which way the turn passes, and an index that is off by one.",
)


@dataclass(frozen=True)
class Rewriting:
    """One wrong way of writing right games down. Metrics that it does not name stay right."""

    diagnosis: Diagnosis
    added: Mapping[str, int] = field(default_factory=dict)
    sources: Mapping[str, str] = field(default_factory=dict)  # the metric that is really held
    # With (step, start), what is written for seat 1 + k is that of seat 1 + start + step × k.
    orders: Mapping[str, tuple[int, int]] = field(default_factory=dict)

    @property
    def metrics(self) -> set[str]:
        """Returns the metrics that it writes wrongly."""
        return {*self.added, *self.sources, *self.orders}


@dataclass(frozen=True)
class Rewritten:
    """Our games, as a program with this rewriting would log them."""

    games: Reference
    how: Rewriting
    players: int

    def column(self, key: Key) -> Sample | None:
        """Returns the values that such a program would write in one column."""
        sample = self.games.column(self._source(key))
        if sample and key.metric in self.how.orders and key.seat is None:
            written = [0, *(self._seats(key.metric).argsort() + 1)]  # 0 is nobody
            return Sample.of(np.take(written, sample.values.astype(int)), sample.games)
        return sample and Sample(sample.values + self.how.added.get(key.metric, 0), sample.games)

    def outline(self, key: Key) -> Sample | None:
        """Returns `Reference.outline` of what that column would really hold."""
        return self.games.outline(self._source(key))

    def total(self, metric: str) -> Sample | None:
        """Returns `Reference.total` of what that metric's columns would really hold."""
        return self.games.total(self._source(Key(metric)).metric)

    def _source(self, key: Key) -> Key:
        """Returns the metric and seat whose values end up in this column."""
        if key.seat and key.metric in self.how.orders:
            return Key(key.metric, int(self._seats(key.metric)[key.seat - 1]) + 1)
        return Key(self.how.sources.get(key.metric, key.metric), key.seat)

    def _seats(self, metric: str) -> np.ndarray:
        """Returns the seat, from 0, that is really written in each place of this metric."""
        return np.array(_order(*self.how.orders[metric], self.players))


def rewritings(log: CaseLog) -> Iterator[Rewriting]:
    """Yields each wrong way of writing that could apply to the metrics in this log."""
    metrics = log.case.metrics
    logged = [metrics[name] for name in dict.fromkeys(key.metric for key in log.columns)]
    yield from _off_by_one([each.name for each in logged if each.kind is Kind.DISTRIBUTION])
    yield from _other_metrics(logged, list(metrics.values()))
    yield from _other_orders([e.name for e in logged if e.per_seat], log.case.params.players)


def _off_by_one(counts: Sequence[str]) -> Iterator[Rewriting]:
    """Yields the rewritings in which one count, or all counts, are one too many or too few."""
    look_for = "Where the counter starts, and whether the first and the last step are counted once."
    for names in _each_and_all(counts):
        for step, amount in (1, "many"), (-1, "few"):
            description = f"The count of {listed(names)} is one too {amount}"
            diagnosis = Diagnosis(f"one_too_{amount}", description, look_for)
            yield Rewriting(diagnosis, added=dict.fromkeys(names, step))


def _other_metrics(logged: Sequence[Metric], metrics: Sequence[Metric]) -> Iterator[Rewriting]:
    """Yields the rewritings in which a column holds another metric, or two are swapped."""
    look_for = "Which variable is written. If it is meant, say so with --column."
    for metric in logged:
        for other in metrics:
            if other != metric and (other.kind, other.per_seat) == (metric.kind, metric.per_seat):
                description = f"The column of {metric.name} holds {other.name}"
                diagnosis = Diagnosis(f"holds_{other.name}", description, look_for)
                yield Rewriting(diagnosis, sources={metric.name: other.name})
                if other in logged[logged.index(metric) :]:
                    description = f"The columns of {metric.name} and {other.name} are swapped"
                    swap = {metric.name: other.name, other.name: metric.name}
                    yield Rewriting(Diagnosis("swapped", description, look_for), sources=swap)


def _other_orders(by_seat: Sequence[str], players: int) -> Iterator[Rewriting]:
    """Yields the rewritings in which the seats are reversed or shifted, each order once."""
    ways = {
        (-1, -1): ("seats_reversed", "reversed: the last is written as the first"),
        (-1, 0): ("seats_reversed", "reversed after seat 1, as if play went the other way"),
        (1, -1): ("seats_shifted", "shifted: seat 1’s results are written as seat 2’s"),
        (1, 1): ("seats_shifted", "shifted: seat 2’s results are written as seat 1’s"),
    }
    seen = [_order(1, 0, players)]
    for way, (name, words) in ways.items():
        if _order(*way, players) not in seen:
            seen.append(_order(*way, players))
            for names in _each_and_all(by_seat):
                description = f"The seats of {listed(names)} are {words}"
                diagnosis = Diagnosis(name, description, REORDERED.look_for)
                yield Rewriting(diagnosis, orders=dict.fromkeys(names, way))


def _order(step: int, start: int, players: int) -> list[int]:
    """Returns the seat that is written in each place; both count from 0."""
    return [(start + step * place) % players for place in range(players)]


def _each_and_all(names: Sequence[str]) -> list[Sequence[str]]:
    """Returns all names together, then each alone: [[a, b], [a], [b]]."""
    each: list[Sequence[str]] = [[name] for name in names]
    return [names, *each] if len(names) > 1 else each
