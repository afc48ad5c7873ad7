"""Makes one call of a rules file's `start` or `turn`, and refuses what its rules cannot mean."""

import inspect
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from numbers import Integral, Real
from typing import Any, NamedTuple, NoReturn

import numpy as np

from oddsaudit.base.errors import InputError
from oddsaudit.base.fields import quote, unknown, write
from oddsaudit.games.rules_file.rng import Rng
from oddsaudit.games.rules_file.script import FAULTS, USE_RNG, MisuseError, Script
from oddsaudit.games.rules_file.states import in_words, key_of
from oddsaudit.model.game import Key, Kind

GIVEN_BY_US = "state", "rng", "score"
OPENING = object()  # stands for the state before `start`
_MOST_SCORES = 2_000_000
_TAKES = {
    Kind.PROPORTION: (1, "a chance, and takes 0 or 1"),
    Kind.DISTRIBUTION: (10**9, "a count, and takes whole steps from 0 to 10⁹"),
}

Amount = int | Fraction | float
Scores = tuple[tuple[int, Amount], ...]  # each amount after the index of its key


@dataclass(frozen=True)
class Rules:
    """Holds one case of a rules file: its code, its parameters' values and what it scores."""

    script: Script
    values: tuple[tuple[str, object], ...]  # of the parameters
    keys: tuple[Key, ...]
    kinds: tuple[Kind, ...]  # of the keys

    def where(self, state: object) -> str:
        """Describes the case and the state for a message, to follow the file's name."""
        case = " ".join(f"{name}={write(value)}" for name, value in self.values)
        moment = "in start" if state is OPENING else f"in the state {in_words(state)}"
        return f", with {case}, {moment}" if case else f", {moment}"

    def refusal(self, state: object, cause: str) -> InputError:
        """Returns the error to raise for this cause, naming the file, the case and the state."""
        return InputError(f"{self.script.path.name}{self.where(state)}: {cause}")

    def refuse_as_impure(self, state: object) -> NoReturn:
        """Raises InputError for a call that gave two results on the same draws."""
        raise InputError(
            f"{self.script.place_of_other_chance}{self.where(state)}: the same draws gave two "
            f"results, so something outside the state and `rng` decides. Keep all that changes in "
            f"the state, change no global and no old state, and {USE_RNG}"
        )

    def refuse_second_score(self, state: object, index: int) -> NoReturn:
        """Raises InputError for a chance, `keys[index]`, that can be scored twice in one game."""
        metric, seat = self.keys[index]
        raise self.refusal(
            state,
            f"the chance {metric}{f' of seat {seat}' if seat else ''} can reach 2 in one game. "
            'Score it at most once, or make it a "count" in METRICS',
        )


class _Bound(NamedTuple):
    """Holds a function with its arguments, of which the one at `place` is for the state."""

    function: Callable[..., Any]
    arguments: list[object]
    place: int


class Referee:
    """Calls a case's `start` and `turn` with one `rng`, and checks what they score.

    After each call, `scores` has what that call scored.
    """

    def __init__(self, rules: Rules, rng: Rng) -> None:
        self.rules, self.has_float_amounts = rules, False
        self.scores: list[tuple[int, Amount]] = []
        self._indexes: dict[tuple[str, int | None], int] = {k: i for i, k in enumerate(rules.keys)}
        module = rules.script.module
        rng._shared_lists = {id(each) for each in vars(module).values() if isinstance(each, list)}
        given = {**dict(rules.values), "rng": rng, "score": self._score, "state": None}
        self._start = _bound(module.start, given)
        if hasattr(module, "turn"):
            self._turn = _bound(module.turn, given)
        else:
            self._start = self._turn = _Bound(partial(_whole_game, self._start), [None], 0)

    def call(self, state: object) -> Any:
        """Plays one step from `state`, and returns the next state, or None if the game is over."""
        self.scores.clear()
        function, arguments, place = self._start if state is OPENING else self._turn
        arguments[place] = state
        try:
            return function(*arguments)
        except FAULTS as error:
            raise self.refusal(error, state) from None

    def prepared(self, state: object) -> Callable[[], Any]:
        """Returns the step from `state` as a bare function, for a fast loop to call repeatedly.

        That loop must itself clear `scores`, and turn faults into refusals.
        """
        function, arguments, place = self._start if state is OPENING else self._turn
        arguments[place] = state
        return partial(function, *arguments)

    def refusal(self, error: BaseException, state: object) -> InputError:
        """Turns an exception of the user's code in `state` into an InputError in their terms."""
        return self.rules.script.refusal(error, self.rules.where(state))

    def key_after(self, state: object, following: object) -> Hashable:
        """Returns the key of `following`, or raises InputError if it is unfit to be a state.

        `state` is the one that it followed, for the message.
        """
        try:
            return key_of(following)
        except FAULTS as error:
            raise self.refusal(error, state) from None

    def _score(self, metric: str, amount: Any = 1, seat: int | None = None) -> None:
        """Notes an amount for a metric and seat. This is the `score` that a rules file calls."""
        try:
            index = self._indexes[metric, seat]
        except (KeyError, TypeError):
            raise MisuseError(self._why_no_key(metric, seat)) from None
        if type(amount) is not int or not 0 <= amount <= 1:
            amount = self._checked(metric, amount, self.rules.kinds[index])
        self.scores.append((index, amount))
        if len(self.scores) > _MOST_SCORES:
            raise MisuseError(f"one call has scored {_MOST_SCORES:,} times; does its loop end?")

    def _checked(self, metric: str, given: Any, kind: Kind) -> Amount:
        """Returns a scored amount as a plain number, or raises MisuseError if it is barred."""
        amount: Amount
        if type(given) in (int, Fraction):
            amount = given
        elif isinstance(given, Integral | np.bool_):
            amount = int(given)
        elif isinstance(given, Real):
            amount = float(given)
        else:
            raise MisuseError(f"an amount is a number, not {quote(given)}; write score(metric, 1)")
        if kind is Kind.MEAN:
            if not -1e300 < amount < 1e300:
                raise MisuseError(f"{metric} is given an amount that no float can hold")
            self.has_float_amounts |= isinstance(amount, float)
            return amount
        largest, takes = _TAKES[kind]
        if not 0 <= amount <= largest or amount % 1:
            raise MisuseError(
                f"{metric} is {takes}, not {quote(amount)}. A seat is given as seat=N; for any "
                'other amount, make it a "mean" in METRICS'
            )
        return int(amount)

    def _why_no_key(self, metric: object, seat: object) -> str:
        """Says in words what is wrong with a metric and seat that the game does not have."""
        seats = [key.seat for key in self.rules.keys if key.metric == metric]
        if not seats:
            names = dict.fromkeys(key.metric for key in self.rules.keys)
            return f"{unknown('metric', metric, names).rstrip('?')}, or add it to METRICS"
        if seats == [None]:
            return f"{metric} has no seats; leave seat out, or add `by seat` to it in METRICS"
        if seat is None:
            return f'{metric} is by seat, so say whose it is: score("{metric}", seat=N)'
        return f"seats count from 1 to {len(seats)}, not {quote(seat)}; write seat=index + 1"


def _bound(function: Callable[..., Any], given: dict[str, object]) -> _Bound:
    """Binds a user's function to the arguments that it asks for, leaving a place for the state.

    Arguments go by position where they can, which is the quickest.
    """
    wanted = inspect.signature(function).parameters
    by_name = {name: given[name] for name, each in wanted.items() if each.kind is each.KEYWORD_ONLY}
    names = [name for name in wanted if name not in by_name]
    by_place = [given[name] for name in names]
    if "state" in names and not by_name:
        return _Bound(function, by_place, names.index("state"))
    if "state" not in wanted:
        return _Bound(lambda _: function(*by_place, **by_name), [None], 0)

    def with_state(state: object) -> Any:
        now = given | {"state": state}
        return function(*(now[name] for name in names), **{name: now[name] for name in by_name})

    return _Bound(with_state, [None], 0)


def _whole_game(start: _Bound, _state: object) -> None:
    """Plays a file without `turn` by calling `start`, which must then return None."""
    if (first := start.function(*start.arguments)) is not None:
        raise MisuseError(
            f"start returns {in_words(first)}, but there is no `def turn(state, ...)` to go on "
            "with. Add one, or give the result to score(...) and return None"
        )
