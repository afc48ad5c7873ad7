"""What a simulator returns. Tallies add exactly, so the order of merging cannot matter."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsaudit.model.game import Key

Histogram = Mapping[int, int]  # outcome: games


class Sums(NamedTuple):
    """A quantity and its square, summed over games. A block's floats are kept as fractions."""

    total: Fraction
    squares: Fraction

    @classmethod
    def of(cls, total: float, squares: float) -> "Sums":
        return cls(Fraction(total), Fraction(squares))


@dataclass(frozen=True)
class Tally:
    """What happened in a number of games, added up for each metric and seat."""

    games: int
    hits: Mapping[Key, int] = field(default_factory=dict)  # for proportions
    sums: Mapping[Key, Sums] = field(default_factory=dict)  # for means
    histograms: Mapping[Key, Histogram] = field(default_factory=dict)  # for distributions

    def __add__(self, other: "Tally") -> "Tally":
        if not (self.games and other.games):
            return self if self.games else other
        return Tally(
            self.games + other.games,
            {key: hits + other.hits[key] for key, hits in self.hits.items()},
            {
                key: Sums(total + other.sums[key].total, squares + other.sums[key].squares)
                for key, (total, squares) in self.sums.items()
            },
            {key: _added(own, other.histograms[key]) for key, own in self.histograms.items()},
        )

    def sums_of(self, key: Key) -> Sums:
        """Sums a quantity and its square over the games. A proportion counts as 0 or 1."""
        if key in self.sums:
            return self.sums[key]
        counts = self.histograms[key] if key in self.histograms else {1: self.hits[key]}
        return Sums(*(Fraction(sum(x**k * games for x, games in counts.items())) for k in (1, 2)))

    def mean(self, key: Key) -> float:
        return float(self.sums_of(key).total / self.games)

    def to_json(self) -> dict[str, Any]:
        return {
            "games": self.games,
            "hits": [[*key, hits] for key, hits in self.hits.items()],
            "sums": [[*key, *map(str, sums)] for key, sums in self.sums.items()],
            "histograms": [[*key, sorted(h.items())] for key, h in self.histograms.items()],
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Tally":
        return cls(
            stored["games"],
            {Key(metric, seat): hits for metric, seat, hits in stored["hits"]},
            {Key(m, seat): Sums(Fraction(a), Fraction(b)) for m, seat, a, b in stored["sums"]},
            {Key(metric, seat): dict(bars) for metric, seat, bars in stored["histograms"]},
        )


def by_seat(metric: str, counts: NDArray[np.int64]) -> dict[Key, int]:
    """Hits of a per-seat proportion, from an array with seat 1 first."""
    return {Key(metric, seat): hits for seat, hits in enumerate(counts.tolist(), start=1)}


def from_counts(counts: NDArray[np.int64]) -> Histogram:
    """A histogram from an array that holds the number of games at each outcome."""
    outcomes = np.flatnonzero(counts)
    return dict(zip(outcomes.tolist(), counts[outcomes].tolist(), strict=True))


def from_outcomes(outcomes: NDArray[np.integer[Any]]) -> Histogram:
    """A histogram from an array that holds each game's outcome."""
    if outcomes.max() < 1 << 20:
        return from_counts(np.bincount(outcomes))
    values, games = np.unique(outcomes, return_counts=True)
    return dict(zip(values.tolist(), games.tolist(), strict=True))


def _added(one: Histogram, other: Histogram) -> Histogram:
    """Adds two histograms. Counter is slower, and a report adds thousands of long ones."""
    return {**one, **{value: games + one.get(value, 0) for value, games in other.items()}}
