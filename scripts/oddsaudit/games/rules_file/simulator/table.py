"""Remembers what each run of draws did, as trees of slots that the kernel can follow.

Each state has one slot, whose number is the state's. A slot holds one word:

    0                               not seen yet
    shape << 32 | first             a draw: its outcome i leads on to the slot first + i
    −1 − (scores << 32 | state)     the call is over; the state 0 ends the game

A shape up to WIDEST is a draw among so many. Any other, less WIDEST, is a place in `cuts` that
holds the count of a weighted draw, and then its running totals. `scores` is a place in `keys` and
`amounts`, where a run of them ends at the key −1.
"""

import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsaudit.games.rules_file.referee import OPENING, Scores
from oddsaudit.games.rules_file.simulator.draws import WIDEST, Draw
from oddsaudit.games.rules_file.states import size_of

OVER, OPENING_SLOT = 0, 1
LOW_HALF = 2**32 - 1
MOST_SLOTS, MOST_ENTRIES = 12_000_000, 500_000  # entries: of scores, and of cuts
MOST_BYTES = 100_000_000  # of the states and their index
_BYTES_AN_ENTRY = 150
_MOST_RUNS = 10**7  # of a call that is worth remembering


class Arrays(NamedTuple):
    """Holds the table in the flat arrays that the kernel reads."""

    slots: NDArray[np.int64]
    cuts: NDArray[np.float64]
    keys: NDArray[np.int64]
    amounts: NDArray[np.float64]


class ConflictError(Exception):
    """Says that a run of draws has done something else than it did before."""


class CallTable:
    """Remembers for each state and run of draws what the call scored, and its next state."""

    def __init__(self) -> None:
        # Memory is taken only as these are written to.
        slots, keys = np.zeros(MOST_SLOTS, np.int64), np.zeros(MOST_ENTRIES, np.int64)
        self.arrays = Arrays(slots, np.zeros(MOST_ENTRIES), keys, np.zeros(MOST_ENTRIES))
        self._slots = slots.data  # quicker than NumPy for single words
        self._used_slots, self._used_cuts, self._used_scores, self._bytes = 2, 1, 0, 0
        self.states: dict[int, object] = {OPENING_SLOT: OPENING}
        self._numbers: dict[Hashable, int] = {None: OVER}
        self._shapes: dict[tuple[float, ...], int] = {}
        self._scores: dict[Scores, int] = {}

    @property
    def has_room(self) -> bool:
        """Tells whether there is room for one more state and any run that is worth remembering."""
        most_used = max(self._used_cuts, self._used_scores) / MOST_ENTRIES
        return max(most_used, self._used_slots / MOST_SLOTS, self._bytes / MOST_BYTES) < 0.9

    def number_of(self, key: Hashable, state: object) -> int:
        """Returns a state's number, and gives a new state a slot of its own."""
        number = self._numbers.setdefault(key, self._used_slots)
        if number == self._used_slots:
            self._used_slots += 1
            self._bytes += size_of(state) + _BYTES_AN_ENTRY
            self.states[number] = state
        return number

    def learn(self, number: int, draws: Sequence[Draw], scores: Scores, following: int) -> bool:
        """Remembers that these draws in state `number` gave these scores and the state `following`.

        Returns False, and notes nothing, if the call can go too many ways to be worth it.
        """
        counts = [draw.count for draw in draws]
        if len(draws) + len(scores) > WIDEST or max(counts, default=0) > WIDEST:
            return False
        if math.prod(counts) > _MOST_RUNS:
            return False
        places: Sequence[int] = [number]
        for count, drawn, cuts in draws:
            shape = count if cuts is None else self._shape_of(cuts)
            word = self._slots[places[0]]
            if not word:
                word = shape << 32 | self._used_slots
                self._used_slots += count
            elif word >> 32 != shape:
                raise ConflictError
            self._write(places, word)
            places = [(word & LOW_HALF) + index for index in drawn]
        self._write(places, -1 - (self._place_of(scores) << 32 | following))
        return True

    def _write(self, places: Sequence[int], word: int) -> None:
        """Puts a word into these slots, or raises ConflictError if the first holds another."""
        if self._slots[places[0]] not in (0, word):
            raise ConflictError
        for place in places:
            self._slots[place] = word

    def _shape_of(self, cuts: tuple[float, ...]) -> int:
        """Returns the shape that stands for a weighted draw, storing its cuts if they are new."""
        if cuts not in self._shapes:
            start, self._used_cuts = self._used_cuts, self._used_cuts + 1 + len(cuts)
            self.arrays.cuts[start : self._used_cuts] = len(cuts), *cuts
            self._shapes[cuts] = WIDEST + start
        return self._shapes[cuts]

    def _place_of(self, scores: Scores) -> int:
        """Returns where a call's scores are stored, storing them if they are new."""
        if scores not in self._scores:
            self._scores[scores] = self._used_scores
            for key, amount in (*scores, (-1, 0)):
                self.arrays.keys[self._used_scores] = key
                self.arrays.amounts[self._used_scores] = amount
                self._used_scores += 1
        return self._scores[scores]
