"""Tests whether a stream of games is independent, by its neighbours and by runs that repeat.

Both keep a bounded state, and neither depends on how the stream is cut into batches.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsaudit.stats.comparison import Comparison
from oddsaudit.stats.distributions import Floats, pool
from oddsaudit.stats.precision import LEAST_EXPECTED, critical_z
from oddsaudit.stats.samples import hypergeometric_p, independence_p

Counts = NDArray[np.int64]
Words = NDArray[np.uint64]

# Values fall into classes that are fixed beforehand: each small number, then ever wider ranges.
_EDGES = np.concatenate([np.arange(-2, 21) - 0.25, 20.5 * 1.15 ** np.arange(72)])
_CLASSES = len(_EDGES) + 1
_MOST_POOLED = 8

WIDTHS = (16, 64, 256)  # of the runs of games that are compared
_MOST_KEPT = 1 << 16
_ODD = np.uint64(0x9E3779B97F4A7C15)


class Neighbours:
    """Tests whether each game's value depends on the one before, by counting such pairs."""

    def __init__(self) -> None:
        self._table = np.zeros((_CLASSES, _CLASSES), np.int64)
        self._ends: list[int] = []  # the first class and the last

    def add(self, values: Floats, codes: NDArray[np.intp]) -> None:
        """Counts the next games of the stream, whose values are `values[codes]`."""
        classes = np.searchsorted(_EDGES, values)[codes]
        pairs = np.bincount(classes[:-1] * _CLASSES + classes[1:], minlength=_CLASSES**2)
        self._table += pairs.reshape(self._table.shape)
        if self._ends:
            self._table[self._ends[1], classes[0]] += 1
        first = self._ends[0] if self._ends else classes[0]
        self._ends = [first, classes[-1]]

    def compare(self, alpha: float) -> Comparison | None:
        """Tests the games so far: by runs of high and low values and, with enough, by chi-square.

        The estimate is the correlation of "high" between neighbours. None if no value differs.
        """
        totals = self._table.sum(axis=0).astype(float)
        totals[self._ends[0]] += 1
        games = int(totals.sum())
        cut = int(np.abs(totals.cumsum() - games / 2).argmin()) + 1
        high = int(totals[cut:].sum())
        if not 0 < high < games:
            return None
        runs = int(self._table[:cut, cut:].sum()) + (self._ends[0] >= cut)
        starts = pool(totals, max(math.sqrt(LEAST_EXPECTED * games), games / _MOST_POOLED / 1.5))
        p = hypergeometric_p(runs, high, games - high + 1, games)
        if len(starts) > 2:
            pooled = np.add.reduceat(np.add.reduceat(self._table, starts), starts, axis=1)
            p = min(1.0, 2 * p, 2 * independence_p(pooled))
        correlation = 1 - runs * games / (high * (games - high + 1))
        se = 1 / math.sqrt(games)
        reach = critical_z(alpha) * se
        low, high_end = correlation - reach, correlation + reach
        return Comparison("neighbours", correlation, 0.0, se, low, high_end, p, None, 0)


class Repeat(NamedTuple):
    """Says that `width` games in a row came twice, and at which place each run began."""

    width: int
    earlier: int
    later: int


class Repeats:
    """Finds runs of games that come twice, by their hashes.

    Of a long stream only the runs with the smallest hashes are kept. Those are the same runs in
    both copies, so a stretch that repeats still shows if it is over a thousandth of the stream.
    """

    def __init__(self) -> None:
        self.games = 0
        self._found: dict[int, Repeat] = {}
        self._tail: tuple[Words, Counts] = np.empty(0, np.uint64), np.empty(0, np.int64)
        self._kept = dict.fromkeys(WIDTHS, self._tail)

    def add(self, games: Words, places: Counts) -> None:
        """Takes in the next games of the stream, as a hash of each and its place in the log."""
        self.games += len(games)
        hashes, places = np.append(self._tail[0], games), np.append(self._tail[1], places)
        self._tail = hashes[1 - WIDTHS[-1] :].copy(), places[1 - WIDTHS[-1] :].copy()
        width = 1
        while width < WIDTHS[-1] and width < len(hashes):
            hashes, width = mixed(hashes[:-width], hashes[width:]), 2 * width
            if width in self._kept and width not in self._found:
                new = slice(max(0, len(hashes) - len(games)), len(hashes))
                self._keep(width, hashes[new], places[new])

    def _keep(self, width: int, hashes: Words, places: Counts) -> None:
        """Notes the first of these runs that was seen before, and keeps the smallest hashes."""
        kept, kept_places = self._kept[width]
        if len(kept) == _MOST_KEPT:
            is_small = hashes <= kept[-1]
            hashes, places = hashes[is_small], places[is_small]
        hashes, places = np.concatenate([kept, hashes]), np.concatenate([kept_places, places])
        order = np.argsort(hashes, kind="stable")
        hashes, places = hashes[order], places[order]
        if len(twice := np.flatnonzero(hashes[1:] == hashes[:-1])):
            first = twice[places[twice + 1].argmin()]
            self._found[width] = Repeat(width, int(places[first]), int(places[first + 1]))
        self._kept[width] = hashes[:_MOST_KEPT].copy(), places[:_MOST_KEPT].copy()

    @property
    def longest(self) -> Repeat | None:
        """Returns the widest run of games that came twice, or None if none did."""
        return self._found[max(self._found)] if self._found else None

    def compare(self, likeliest: float, alpha: float) -> Comparison:
        """Tests whether the longest repeat is more than chance, with the estimate 1 if it is.

        `likeliest` bounds the chance of any one game.
        """
        p = 1.0
        if repeat := self.longest:
            by_chance = self.games**2 / 2 * likeliest**repeat.width
            by_equal_hashes = self.games * min(self.games, 100 * _MOST_KEPT) / 2**64
            p = min(1.0, len(WIDTHS) * (by_chance + by_equal_hashes))
        found = float(p <= alpha)
        return Comparison("repeats", found, 0.0, None, found, found, p, None, 0)


def mixed(first: Words, second: Words) -> Words:
    """Combines two arrays of words into hashes, pair by pair. Their order matters."""
    words = first * _ODD
    words ^= words >> np.uint64(29)
    words += second
    return words
