"""Defines the `rng` of a rules file: the methods of `random.Random`, on a few kinds of draw."""

import math
import operator
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, MutableSequence, Sequence
from itertools import pairwise
from numbers import Real
from typing import Any, NoReturn, TypeVar

from oddsaudit.games.rules_file.script import MisuseError

Item = TypeVar("Item")


class Rng(ABC):
    """Offers a rules file the draws of `random.Random` whose outcomes can be listed.

    A subclass decides how each draw comes out. Its own names start with an underscore.
    """

    _shared_lists: Collection[int] = ()  # the ids of those that outlive a call

    @abstractmethod
    def _below(self, count: int) -> int:
        """Draws an index below `count`, each as likely as the others."""

    @abstractmethod
    def _weigh(self, items: Sequence[Any], weights: Sequence[Any]) -> int:
        """Draws an index, with chances in proportion to these weights."""

    def _pick(self, items: Sequence[Any]) -> int:
        """Draws the index of an item, where only the item matters and not its place."""
        return self._below(len(items))

    def _take(self, items: Sequence[Any]) -> int:
        """Draws the index of an item that is then taken out."""
        return self._below(len(items))

    def choice(self, seq: Sequence[Item]) -> Item:
        if not len(seq):
            raise IndexError("Cannot choose from an empty sequence")
        return seq[self._pick(seq)]

    def choices(
        self,
        population: Sequence[Item],
        weights: Iterable[Any] | None = None,
        *,
        cum_weights: Iterable[Any] | None = None,
        k: int = 1,
    ) -> list[Item]:
        if weights is None and cum_weights is None:
            return [self.choice(population) for _ in range(k)]
        if weights is not None and cum_weights is not None:
            raise TypeError("Cannot specify both weights and cumulative weights")
        if isinstance(weights, int):
            raise TypeError(f"The number of choices must be a keyword argument: k={weights}")
        if cum_weights is not None:
            weights = [after - before for before, after in pairwise([0, *cum_weights])]
        checked = _checked(list(weights if weights is not None else ()), len(population))
        return [population[self._weigh(population, checked)] for _ in range(k)]

    def randint(self, a: int, b: int) -> int:
        if not (type(a) is type(b) is int and a <= b):
            return self.randrange(a, operator.index(b) + 1)
        return a + self._below(b - a + 1)

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        numbers = range(start) if stop is None else range(start, stop, step)
        if not numbers:
            raise ValueError(f"there is no number in {numbers}")
        return numbers[self._below(1 + numbers.index(numbers[-1]))]  # len() ends at 2⁶³

    def sample(
        self, population: Sequence[Item], k: int, *, counts: Iterable[int] | None = None
    ) -> list[Item]:
        if not isinstance(population, Sequence):
            raise TypeError("Population must be a sequence. For dicts or sets, use sorted(d).")
        pool = list(population)
        if counts is not None:
            times = _checked(list(map(operator.index, counts)), len(pool))
            pool = [item for item, count in zip(pool, times, strict=True) for _ in range(count)]
        if not 0 <= k <= len(pool):
            raise ValueError("Sample larger than population or is negative")
        return [pool.pop(self._take(pool)) for _ in range(k)]

    def shuffle(self, x: MutableSequence[Any]) -> None:
        if id(x) in self._shared_lists:
            raise MisuseError(
                "this shuffles a list of the module's own, which then carries chance from game to "
                "game, outside `rng`. Shuffle a copy: deck = list(DECK), then rng.shuffle(deck)"
            )
        for place, item in enumerate(self.sample(list(x), len(x))):
            x[place] = item

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        raise MisuseError(
            f"rng has no {name}, only choice, choices, randint, randrange, sample and shuffle, "
            "whose outcomes can be listed. For an event of chance p, write "
            "rng.choices([True, False], [p, 1 - p])[0]"
        )


def _checked(weights: list[Any], items: int) -> list[Any]:
    """Returns the weights if there is a valid one for each item, or raises MisuseError."""
    if len(weights) != items:
        raise MisuseError(f"there are {len(weights)} weights for {items} items; give one for each")
    for weight in weights:
        if type(weight) is not int and not isinstance(weight, Real):
            raise MisuseError(f"a weight must be an int, a float or a Fraction, not {weight!r}")
        if not 0 <= weight < math.inf:  # type: ignore[operator]
            raise MisuseError(f"a weight must be finite and 0 or more, not {weight}")
    if not any(weights):
        raise MisuseError("every weight is 0; give some item a weight above 0")
    return weights
