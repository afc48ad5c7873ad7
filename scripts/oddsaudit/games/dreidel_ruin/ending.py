"""Whether a game is sure to end. It decides what is refused, and gives no value to anyone."""

from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from oddsaudit.games.dreidel_ruin.parameters import Parameters

MOST_POSITIONS = 5000  # a search that finds more gives up, and the game is refused


class _Position(NamedTuple):
    hands: tuple[int, ...]  # of those still in, by seat
    pot: int
    turn: int


def why_endless(params: "Parameters") -> str | None:
    """None if the game ends with probability 1."""
    top = params.top
    if top.shin and params.penalty:  # a run of shins ends any game
        return None
    free_shin = "shin costs nothing" if top.shin else "the top shows no shin"
    if not params.ante:
        return f"this game never ends: {free_shin}, and there is no ante"
    can_refill = top.gimel or (top.hay and (params.half == "up" or params.refill_at))
    antes_recur = can_refill or params.ante_every != "never"
    if not antes_recur and params.refill_at < params.players * params.ante:
        return f"this game never ends: {free_shin}, and nothing empties the pot"
    if antes_recur and (top.nun or top.shin):  # all but one can pass until the antes ruin them
        return None
    if _search_shows_an_end(params):
        return None
    if not antes_recur:
        return f"this game may never end: {free_shin}, and the antes stop once the pot is full"
    return "this game may never end: without nun or shin, players can win back what they ante"


def _search_shows_an_end(params: "Parameters") -> bool:
    """Whether the end can be reached from every position that play can reach."""
    hands = tuple(coins - params.ante for coins in params.starting_coins)
    start = _Position(hands, params.players * params.ante, 0)
    earlier: dict[_Position, list[_Position]] = defaultdict(list, {start: []})
    waiting = [start]
    while waiting and len(earlier) <= MOST_POSITIONS:
        position = waiting.pop()
        for following in _after_a_spin(position, params):
            if following not in earlier and len(following.hands) > 1:
                waiting.append(following)
            earlier[following].append(position)
    if waiting:
        return False
    waiting = [position for position in earlier if len(position.hands) <= 1]
    while waiting:
        waiting += earlier.pop(waiting.pop(), [])
    return not earlier


def _after_a_spin(position: _Position, params: "Parameters") -> list[_Position]:
    """For a game in which shin, if the top shows it, costs nothing."""
    takings = 0, position.pot, (position.pot + (params.half == "up")) // 2, 0
    possible = {taken for taken, chance in zip(takings, params.top, strict=True) if chance}
    return [_after_taking(taken, position, params) for taken in possible]


def _after_taking(taken: int, position: _Position, params: "Parameters") -> _Position:
    hands, pot, turn = list(position.hands), position.pot - taken, position.turn + 1
    hands[position.turn] += taken
    occasions = ("spin", "round") if turn == len(hands) else ("spin",)
    if pot <= params.refill_at or params.ante_every in occasions:
        pot += sum(min(hand, params.ante) for hand in hands)
        turn = sum(hand >= params.least_to_ante for hand in hands[:turn])
        hands = [hand - params.ante for hand in hands if hand >= params.least_to_ante]
    return _Position(tuple(hands), pot, turn if turn < len(hands) else 0)
