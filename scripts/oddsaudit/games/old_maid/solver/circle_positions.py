"""Positions of Old Maid after the first discards, and their numbering.

A hand holds at most one card of a rank, so a rank is just the set of seats that hold it: its
*holders*, a bit mask with seat 1 lowest. Ranks with the same holders are interchangeable, so a
position is how many ranks have each set of holders, and whose turn it is.

One rank, the maid's or the queens', has an odd number of holders; every other has an even number.
"""

from dataclasses import dataclass
from functools import cached_property
from math import comb
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from oddsaudit.games.old_maid.parameters import Parameters

Integers = NDArray[np.signedinteger[Any]]
Flags = NDArray[np.bool_]
# A row for each position, a column for each of `Circle.holders`. Column 0, nobody, is never read.
Counts = NDArray[np.int16]


@dataclass(frozen=True)
class Circle:
    """The players and their deck."""

    players: int
    ranks: int  # not counting the odd rank
    copies: int  # of each of those
    odd_copies: int

    @classmethod
    def of(cls, params: Parameters) -> Self:
        decks = {
            "pairs": (params.cards // 2, 2, 1),
            "joker": (params.ranks, 4, 1),
            "queen": (params.ranks - 1, 4, 3),
        }
        return cls(params.players, *decks[params.deck])

    @cached_property
    def holders(self) -> Integers:
        """Every set of seats that can hold a rank: nobody, the other even sets, the odd sets."""
        masks = range(1 << self.players)
        even = [m for m in masks if m.bit_count() in range(0, self.copies + 1, 2)]
        odd = [m for m in masks if m.bit_count() in range(1, self.odd_copies + 1, 2)]
        return np.array(even + odd)

    @cached_property
    def first_odd(self) -> int:
        """The first column that belongs to the odd rank."""
        return sum(mask.bit_count() % 2 == 0 for mask in self.holders.tolist())

    @cached_property
    def column_of(self) -> Integers:
        """The column of each set of holders, indexed by its bit mask."""
        columns = np.full(1 << self.players, -1)
        columns[self.holders] = np.arange(len(self.holders))
        return columns

    @cached_property
    def holds(self) -> NDArray[np.int16]:
        """A table by column and seat, with 1 where the column's holders include the seat."""
        return (self.holders[:, None] >> np.arange(self.players) & 1).astype(np.int16)

    @cached_property
    def layouts(self) -> int:
        """How many different rows of counts there can be."""
        even_sets, odd_sets = self.first_odd - 1, len(self.holders) - self.first_odd
        return comb(self.ranks + even_sets, even_sets) * odd_sets

    def estimated_positions(self) -> float:
        """About how many positions play can reach.

        Hands are dealt nearly equal and keep their parity from round to round, which rules out most
        layouts. The share that remains is a fit to counts. In large games it is up to three times
        too high. It is at most a fifth too low, or by half for a real deck with over four players.
        """
        return 6.5 * self.copies**2 * self.layouts / self.players**4

    def hand_sizes(self, counts: Counts) -> NDArray[np.int16]:
        return counts @ self.holds

    def odd_column(self, counts: Counts) -> Integers:
        """Who holds the odd rank, counted from `first_odd`. For a single maid, that is its seat."""
        return counts[:, self.first_odd :].argmax(axis=1)

    def number(self, counts: Counts) -> Integers:
        """Gives each row a different number below `layouts`, by the combinatorial number system."""
        numbers = np.zeros(len(counts), np.int64)
        running_total = np.zeros(len(counts), np.intp)
        for column, binomials in enumerate(self._binomials, start=1):
            running_total += counts[:, column]
            numbers += binomials[running_total]
        return numbers * (len(self.holders) - self.first_odd) + self.odd_column(counts)

    @cached_property
    def _binomials(self) -> Integers:
        totals = range(self.ranks + 1)
        return np.array([[comb(t + k - 1, k) for t in totals] for k in range(1, self.first_odd)])

    def seats(self, chosen: Flags) -> Integers:
        """Turns each row of flags, one for each seat, into a bit mask."""
        return chosen @ (1 << np.arange(self.players))
