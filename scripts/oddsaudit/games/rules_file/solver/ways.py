"""Lists every way that one call of `start` or `turn` can go.

The call is made again and again with a scripted `rng`. Past the script's end each draw takes its
first option, and the script then moves on like an odometer, from its last draw backwards.
"""

import marshal
import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from numbers import Rational
from typing import Any, NamedTuple

from oddsaudit.games.rules_file.referee import OPENING, Referee, Rules, Scores
from oddsaudit.games.rules_file.rng import Item, Rng
from oddsaudit.games.rules_file.script import FAULTS
from oddsaudit.games.rules_file.states import in_words, key_of
from oddsaudit.theory.values import OutOfReachError

MOST_WAYS, MOST_DRAWS = 200_000, 3_000_000  # of one call; the draws of all its ways together
_LONGEST_WAY = 10_000  # draws
_TOO_MANY = (
    f"can go more ways than the solver's limit of {MOST_WAYS:,} (or {MOST_DRAWS:,} draws in all); "
    "let each turn draw one card or roll once"
)
_NO_LAST_WAY = (
    "has a loop that draws again and again, and so can go more ways than the solver's limit; draw "
    "once with rng.choice among the allowed values, or return the state to try again"
)
ALL_REPLAYED = 20_000  # so many ways are run twice, and after them one way of each call
_WITHOUT_REFERENCES = 2  # the version of marshal's format in which equal values look alike
_BY_VALUE = {int, float, bool, str, bytes, Fraction, type(None)}


class Branches(NamedTuple):
    """Lists how one draw can come out: for each way an index, and its weight out of `total`."""

    ways: Sequence[tuple[int, int]]
    total: int


# Ways that end alike: the next state, its key, the scores, and their weight out of a total.
Outcome = tuple[object, Hashable, Scores, int, int]


class _ImpureError(BaseException):
    """Says that the same draws gave another result."""


class _TooManyError(BaseException):
    """Says that a call can go too many ways. The file's own `except Exception` cannot hide it."""


class _Scripted(Rng):
    """Is an `rng` that follows a script of draws, and can step through every possible script."""

    def __init__(self) -> None:
        self._has_floats = False
        self._script: list[int] = []  # the index that each draw gives
        self._unread = iter(self._script)
        # For each draw: its other ways, the weight of all draws before it, and their total with it.
        self._forks: list[tuple[Iterator[tuple[int, int]], int, int]] = []
        self._weight = self._total = 1

    def _advance(self) -> bool:
        """Moves the script to the next way. After the last one it is empty again."""
        script, forks = self._script, self._forks
        while forks:
            others, before, self._total = forks[-1]
            for script[-1], weight in others:
                self._weight = before * weight
                return True
            del forks[-1], script[-1]
        self._weight = self._total = 1
        return False

    def _fork(self, options: Branches) -> int:
        """Extends the script by a new draw, which takes its first way, and returns that index."""
        others = iter(options.ways)
        index, weight = next(others)
        self._total *= options.total
        self._forks.append((others, self._weight, self._total))
        self._weight *= weight
        self._script.append(index)
        if len(self._script) > _LONGEST_WAY:
            raise _TooManyError(_NO_LAST_WAY)
        return index

    def choice(self, seq: Sequence[Item]) -> Item:
        for index in self._unread:  # most draws are of this kind, so it comes first
            return seq[index]
        return super().choice(seq)

    def _below(self, count: int) -> int:
        return self._pick(range(min(count, MOST_WAYS + 1)))

    def _pick(self, items: Sequence[Any]) -> int:
        for index in self._unread:
            return index
        if type(items) in (str, range):
            return self._fork(_options_of_constant(items))
        return self._fork(options_of(items, [1] * len(items)))

    _take = _pick

    def _weigh(self, items: Sequence[Any], weights: Sequence[Any]) -> int:
        for index in self._unread:
            return index
        self._has_floats |= not all(isinstance(weight, Rational) for weight in weights)
        exact = [Fraction(w if isinstance(w, Rational) else float(w)) for w in weights]
        scale = math.lcm(*(weight.denominator for weight in exact))
        return self._fork(options_of(items, [int(weight * scale) for weight in exact]))


@lru_cache(maxsize=1024)
def _options_of_constant(items: str | range) -> Branches:
    return options_of(items, [1] * len(items))


def options_of(items: Sequence[Any], weights: Sequence[int]) -> Branches:
    """Returns the ways that a draw among these items can go. Items that are alike are one way."""
    held = [items[index] for index in range(len(weights))]  # alive, so that their ids differ
    ways: dict[Hashable, tuple[int, int]] = {}
    for index, (item, weight) in enumerate(zip(held, weights, strict=True)):
        if weight:
            first, earlier = ways.get(name := _way_of(item), (index, 0))
            ways[name] = first, earlier + weight
    if len(ways) > MOST_WAYS:
        raise _TooManyError
    return Branches(list(ways.values()), sum(weights))


def _way_of(item: object) -> Hashable:
    """Returns a key that is equal only for items that no code could tell apart.

    Equality is not enough: cards that compare by rank still differ in suit.
    """
    if type(item) in _BY_VALUE:
        return type(item), item
    return (tuple, *map(_way_of, item)) if type(item) is tuple else id(item)


class Lister:
    """Lists the outcomes of a case's calls, and counts the ways that it has run."""

    def __init__(self, rules: Rules) -> None:
        self.ways, self._rng = 0, _Scripted()
        self._referee = Referee(rules, self._rng)

    @property
    def has_floats(self) -> bool:
        """Tells whether any weight or amount so far was a float, which rules out fractions."""
        return self._rng._has_floats or self._referee.has_float_amounts

    def outcomes(self, state: object) -> list[Outcome]:
        """Returns every way that the call in `state` can end, with its chance.

        Raises InputError for a fault in the file, and OutOfReachError for too many ways.
        """
        try:
            return self._outcomes(state)
        except FAULTS as error:
            raise self._referee.refusal(error, state) from None
        except _ImpureError:
            self._referee.rules.refuse_as_impure(state)
        except _TooManyError as error:
            call = "start" if state is OPENING else f"turn, in the state {in_words(state)},"
            raise OutOfReachError(f"{call} {str(error) or _TOO_MANY}") from None

    def _outcomes(self, state: object) -> list[Outcome]:
        """Runs the call once for each script of draws, and merges the ways that end alike."""
        rng, script, referee = self._rng, self._rng._script, self._referee
        call, scored = referee.prepared(state), referee.scores
        weights: dict[Hashable, int] = {}
        endings: list[tuple[object, Scores, int]] = []
        ways = draws = 0
        replayed = max(1, ALL_REPLAYED - self.ways)
        while True:
            rng._unread = iter(script)
            scored.clear()
            following = call()
            ending = following, scored, rng._total
            try:  # the quickest name for an ending that holds only built-in types
                name: Hashable = marshal.dumps(ending, _WITHOUT_REFERENCES)
            except ValueError:
                name = key_of(following), tuple(scored), rng._total
            if name in weights:
                weights[name] += rng._weight
            else:
                weights[name] = rng._weight
                endings.append((following, tuple(scored), rng._total))
            if ways < replayed:
                self._replay(call, following)
            ways += 1
            draws += len(script)
            if ways > MOST_WAYS or draws > MOST_DRAWS:
                raise _TooManyError(_NO_LAST_WAY if len(script) > _LONGEST_WAY / 10 else "")
            if not rng._advance():
                break
        self.ways += ways
        return [
            (following, key_of(following), scores, weight, total)
            for (following, scores, total), weight in zip(endings, weights.values(), strict=True)
        ]

    def _replay(self, call: Callable[[], object], following: object) -> None:
        """Makes the last call again on the same draws, and raises _ImpureError if it differs."""
        rng, scored = self._rng, self._referee.scores
        first = key_of(following), tuple(scored), len(rng._script)
        rng._unread = iter(rng._script)
        scored.clear()
        again = key_of(call()), tuple(scored), len(rng._script)
        if again != first or next(rng._unread, None) is not None:
            raise _ImpureError
