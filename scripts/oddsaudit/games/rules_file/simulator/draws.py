"""Makes real draws from one game's stream of random bits, in the kernel and in Python alike.

The stream is SplitMix64 (Steele, Lea and Flood, 2014): its position moves on by STRIDE, and is
mixed into a word, of which a draw takes 53 bits. Each game starts from a random position.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from typing import Any, NamedTuple

import numpy as np
from numpy import uint64 as u64

from oddsaudit.base.compiled import kernel, step
from oddsaudit.games.rules_file.rng import Item, Rng
from oddsaudit.games.rules_file.script import MisuseError
from oddsaudit.games.rules_file.trial import ENDLESS_CALL, MOST_DRAWS

STRIDE = 0x9E3779B97F4A7C15
BITS = 53
WIDEST = 1024  # a draw among more takes several words, and is never remembered
_FIRST_WORDS, _MORE_WORDS = 16, 48


@step
def word_at(position: u64) -> int:
    """Returns the 53 random bits at one position of a stream."""
    mixed = (position ^ position >> u64(30)) * u64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> u64(27)) * u64(0x94D049BB133111EB)
    return int(np.int64((mixed ^ mixed >> u64(31)) >> u64(64 - BITS)))


@kernel
def _fill(words: Any, position: Any) -> None:
    """Fills `words` with the stream's next words, and moves `position[0]` past them."""
    for index in range(len(words)):
        position[0] += u64(STRIDE)
        words[index] = word_at(position[0])


def moved(position: int, words: int) -> int:
    """Returns a stream's position after so many more words."""
    return (position + words * STRIDE) % 2**64


class RandomRng(Rng):
    """Makes real random draws from a game's stream, from the position of the last `_seek`."""

    def __init__(self) -> None:
        self._words: Iterator[int] = iter(())
        self._fetched = 0  # words since the call began, roughly
        self._position = np.zeros(1, u64)
        self._buffers = np.empty(_FIRST_WORDS, np.int64), np.empty(_MORE_WORDS, np.int64)

    def _seek(self, position: int) -> None:
        self._position[0], self._fetched = position, 0
        self._words = chain.from_iterable(self._batches())

    def _batches(self) -> Iterator[list[int]]:
        """Yields the stream's words in lists, and raises MisuseError if one call draws for ever."""
        words = self._buffers[0]
        while self._fetched < MOST_DRAWS:
            _fill(words, self._position)
            self._fetched += len(words)
            yield words.tolist()
            words = self._buffers[1]
        raise MisuseError(ENDLESS_CALL)

    def _below(self, count: int) -> int:
        if count <= WIDEST:
            return next(self._words) * count >> BITS
        words, number = _words_for(count), 0
        for _ in range(words):
            number = number << BITS | next(self._words)
        return number * count >> BITS * words

    def _weigh(self, items: Sequence[Any], weights: Sequence[Any]) -> int:
        cuts = cuts_of(weights)
        return bisect_right(cuts, next(self._words) / 2**BITS * cuts[-1])


class Hurrying(RandomRng):
    """Makes the same draws as `RandomRng`, with a short cut for `choice`, the commonest."""

    def choice(self, seq: Sequence[Item]) -> Item:
        if 0 < (count := len(seq)) <= WIDEST:
            return seq[next(self._words) * count >> BITS]
        return super().choice(seq)


class Draw(NamedTuple):
    """Records one draw: among how many, what came up, and any weights."""

    count: int  # type: ignore[assignment]
    drawn: Sequence[int]  # the index that came up, and any that would have given the same item
    cuts: tuple[float, ...] | None = None  # the running totals of its weights, if it has any


class Recording(RandomRng):
    """Makes the same draws as `RandomRng`, and lists them in `_draws` for the table to learn."""

    def _seek(self, position: int) -> None:
        super()._seek(position)
        self._draws: list[Draw] = []
        self._used = 0  # words

    def _below(self, count: int) -> int:
        self._draws.append(Draw(count, [index := super()._below(count)]))
        self._used += _words_for(count)
        return index

    def _pick(self, items: Sequence[Any]) -> int:
        index, count = self._below(len(items)), len(items)
        if count <= WIDEST:
            item = items[index]
            alike = [other for other in range(count) if _is_same(items[other], item)]
            self._draws[-1] = Draw(count, alike or [index])
        return index

    def _weigh(self, items: Sequence[Any], weights: Sequence[Any]) -> int:
        self._draws.append(
            Draw(len(weights), [index := super()._weigh(items, weights)], cuts_of(weights))
        )
        self._used += 1
        return index


def cuts_of(weights: Sequence[Any]) -> tuple[float, ...]:
    """Returns the running totals of the weights, as floats."""
    return tuple(accumulate(map(float, weights)))


def _words_for(count: int) -> int:
    """Returns how many words a draw among `count` takes to be fair to within 2⁻⁴⁰ of a chance."""
    return 1 if count <= WIDEST else 2 + count.bit_length() // BITS


def _is_same(one: object, other: object) -> bool:
    """Tells whether two items are surely alike: one object, or equal ints or strings."""
    return one is other or (type(one) is type(other) in (int, str) and one == other)
