"""A rules file

A rally for the self-check. It has all that the engine must get right: states of two classes that
are equal, items that are alike, weights, a deal, and calls that score more than once.
"""

from fractions import Fraction
from typing import Any, NamedTuple

METRICS = {"wins": "chance by seat", "strokes": "count", "prize": "mean"}


class Serve(NamedTuple):
    seat: int


class Rally(NamedTuple):
    seat: int


def start(rng: Any, score: Any, players: int = 2) -> Serve:
    score("prize", max(rng.sample([1, 1, 2, 5], 2)))
    return Serve(1)


def turn(state: Serve | Rally, rng: Any, score: Any, players: int) -> Rally | None:
    score("strokes")
    following = state.seat % players + 1
    if isinstance(state, Serve):
        is_in = rng.choices([True, False], [Fraction(9, 10), Fraction(1, 10)])[0]
    else:
        is_in = rng.choice(["in", "in", "in", "out"]) == "in"
    if is_in:
        return Rally(following)
    score("wins", seat=following)
    score("prize", Fraction(1, 2))
    return None
