"""Searches a game's positions to see whether it is sure to end. It gives no value to anyone."""

from collections import defaultdict
from typing import NamedTuple

from oddsaudit.games.dreidel_ruin.rules import Payments, spin
from oddsaudit.model.top import Top

MOST_POSITIONS = 5000  # a search that finds more gives up, and the game is refused


class _Position(NamedTuple):
    """The purses of those still in, the pot, and whose turn it is."""

    purses: tuple[int, ...]
    pot: int
    turn: int


def surely_ends(purses: tuple[int, ...], top: Top, payments: Payments) -> bool:
    """Whether the end can be reached from every position that play from these purses can reach."""
    faces = [face for face, chance in enumerate(top) if chance]
    start = _Position(purses, len(purses) * payments.ante, 0)
    earlier: dict[_Position, list[_Position]] = defaultdict(list, {start: []})
    waiting = [start]
    while waiting and len(earlier) <= MOST_POSITIONS:
        position = waiting.pop()
        for face in faces:
            following = _after(face, position, payments)
            if following not in earlier and len(following.purses) > 1:
                waiting.append(following)
            earlier[following].append(position)
    if waiting:
        return False
    waiting = [position for position in earlier if len(position.purses) <= 1]
    while waiting:
        waiting += earlier.pop(waiting.pop(), [])
    return not earlier


def _after(face: int, position: _Position, payments: Payments) -> _Position:
    """The position after a spin that shows this face."""
    purses, seats = list(position.purses), [0] * len(position.purses)
    left, turn, pot = spin(face, seats, purses, len(purses), position.turn, position.pot, payments)
    return _Position(tuple(purses[:left]), pot, turn)
