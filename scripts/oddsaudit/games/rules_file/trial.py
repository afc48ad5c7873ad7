"""Plays a few trial games of a case, to find most mistakes at once and tell what a game costs."""

import random
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from oddsaudit.games.rules_file.referee import OPENING, Referee, Rules
from oddsaudit.games.rules_file.rng import Rng
from oddsaudit.games.rules_file.script import MisuseError

_CALLS, _CALLS_WATCHED_CLOSELY = 1000, 100
MOST_DRAWS = 10**6  # in one call
ENDLESS_CALL = (
    f"this call has drawn {MOST_DRAWS:,} times, so its loop seems never to end. Make each call "
    "one step of the game, and return the next state"
)
# Rough costs in nanoseconds: of a draw from the simulator's table, and of Python's calls and draws.
_TABLE_DRAW, _PYTHON_CALL, _PYTHON_DRAW = 10, 2000, 400
_DRAWS_OF_A_SHUFFLE = 12  # a call with more is seldom repeated


class _Repeating(Rng):
    """Draws at random, and after `_rewind` makes the same draws again."""

    def __init__(self) -> None:
        self._random, self._drawn, self._again = random.Random(0), list[int](), iter(list[int]())

    def _rewind(self, to_repeat: bool) -> None:
        """Begins a new call, which repeats the last call's draws if `to_repeat`."""
        self._drawn, self._again = [], iter(self._drawn if to_repeat else ())

    def _below(self, count: int) -> int:
        return self._note(self._random.randrange(count), count)

    def _weigh(self, items: Sequence[Any], weights: Sequence[Any]) -> int:
        return self._note(self._random.choices(range(len(weights)), weights)[0], len(weights))

    def _note(self, fresh: int, count: int) -> int:
        """Records and returns the next draw: the repeated one if there is one, else `fresh`."""
        if len(self._drawn) == MOST_DRAWS:
            raise MisuseError(ENDLESS_CALL)
        self._drawn.append(next(self._again, fresh) % count)
        return self._drawn[-1]


def check_start(rules: Rules) -> None:
    """Raises InputError if `start` refuses these parameters."""
    with rules.script.watched():
        Referee(rules, _Repeating()).call(OPENING)


@lru_cache(maxsize=4096)
def nanoseconds_a_game(rules: Rules) -> float:
    """Estimates what simulating one game costs, by counting the calls and draws of trial games.

    Raises InputError for any mistake that those games show.
    """
    seen: set[Hashable] = set()
    games = calls = draws = in_python = 0
    with rules.script.watched():
        for following, drawn in _calls(rules):
            calls, draws = calls + 1, draws + drawn
            if following is None:
                games += 1
            if drawn > _DRAWS_OF_A_SHUFFLE:
                in_python += _PYTHON_CALL + drawn * _PYTHON_DRAW
            seen.add(following)
            if calls <= _CALLS_WATCHED_CLOSELY:  # a global may be set back before the end
                rules.script.check_globals()
            if calls >= _CALLS or draws >= 20 * _CALLS:
                break
    # Where nearly every state is new, nothing is worth remembering.
    fresh = min(1, (len(seen) - 1) / max(1, calls - games)) ** 16
    total = (calls + draws) * _TABLE_DRAW + in_python
    return (total + fresh * (calls * _PYTHON_CALL + draws * _PYTHON_DRAW)) / max(1, games)


def _calls(rules: Rules) -> Iterator[tuple[Hashable, int]]:
    """Plays game after game, and yields each call's next state, as a key, and number of draws.

    Each call is made twice on the same draws, and must give the same result.
    """
    rng = _Repeating()
    referee, state = Referee(rules, rng), OPENING

    def outcome(to_repeat: bool) -> tuple[object, tuple[Hashable, object, int]]:
        rng._rewind(to_repeat)
        following = referee.call(state)
        key = referee.key_after(state, following)
        return following, (key, tuple(referee.scores), len(rng._drawn))

    while True:
        before = hash(state)
        following, first = outcome(to_repeat=False)
        if hash(state) != before or outcome(to_repeat=True)[1] != first:
            rules.refuse_as_impure(state)
        yield first[0], first[2]
        state = OPENING if following is None else following
