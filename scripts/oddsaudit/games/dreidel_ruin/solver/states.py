"""The rules of the game, and the chains that they make.

Hands are listed in order of play from the spinner, so all rotations of the seats share a state.
With k players in and C coins in all, a layer numbers every k hands that leave the pot a coin:

    rank = Σ binomial(sⱼ + j − 1, j)   over j = 1 … k, where sⱼ is the sum of the first j hands

That puts larger pots first. A state that play cannot reach keeps ENDED as its successors.
"""

import math
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsaudit.base.compiled import kernel, step
from oddsaudit.games.dreidel_ruin.parameters import Parameters
from oddsaudit.games.dreidel_ruin.solver.chain import ENDED, Chain, Chances, Floats, States
from oddsaudit.games.dreidel_ruin.solver.limits import layer_sizes

NUN, GIMEL, HAY, SHIN = range(4)
Hands = NDArray[np.int16]
Integers = NDArray[np.int64]


class Rules(NamedTuple):
    coins: int  # in hands and pot together
    round_up: bool
    out_at_zero: bool


@dataclass(frozen=True)
class ChainWithStayers:
    chain: Chain
    stayers: States  # [state, face]: bit i is set if the player i places after the spinner stays


def explore(params: Parameters) -> ChainWithStayers:
    """Follow every face from every state that play can reach."""
    players = params.players
    rules = Rules(players * params.coins, params.half == "up", params.out == "at_zero")
    nun, gimel, hay, shin = map(float, params.top)
    chances = nun, gimel, hay, shin
    bounds = tuple(accumulate(layer_sizes(params).values(), initial=1))
    ranks = np.array(
        [[math.comb(held + j, j + 1) for held in range(rules.coins)] for j in range(players)]
    )
    hands = np.zeros((bounds[-1], players), np.int16)
    successors, stayers = np.zeros((2, bounds[-1], 4), np.uint32)
    opening = np.full(players, params.coins - 1, np.int16)
    start = _explore(opening, rules, chances, np.array(bounds), ranks, hands, successors, stayers)
    return ChainWithStayers(Chain(successors, chances, bounds, start), stayers)


def follow_one_player(explored: ChainWithStayers) -> tuple[Chain, Floats]:
    """The chain of (state, one player's place), and the chance that they win at the next spin.

    It starts with seat 1 followed; the next states follow seat 2, seat 3, and so on.
    """
    chain = explored.chain
    sizes = (players * len(layer) for players, layer in enumerate(chain.layers, start=2))
    bounds = tuple(accumulate(sizes, initial=1))
    firsts = [
        np.arange(first, last, players)
        for players, (first, last) in enumerate(pairwise(bounds), start=2)
    ]
    first_place = np.concatenate([[ENDED], *firsts, bounds[-1:]])
    successors, wins = np.zeros((bounds[-1], 4), np.uint32), np.zeros(bounds[-1])
    _follow(chain.successors, explored.stayers, chain.chances, first_place, successors, wins)
    return Chain(successors, chain.chances, bounds, int(first_place[chain.start])), wins


@step
def _collect(hands: Hands, seat: int, rules: Rules) -> bool:
    """Take a coin that is due, and say whether that player stays."""
    if hands[seat] == 0:
        return False
    hands[seat] -= 1
    return bool(hands[seat] > 0) or not rules.out_at_zero


@step
def _spin(hands: Hands, players: int, face: int, rules: Rules) -> int:
    """Play the face of the first hand, and any ante after it. Returns who stays, as bits."""
    stayers = (1 << players) - 1
    if face == NUN:
        return stayers
    if face == SHIN:
        return stayers if _collect(hands, 0, rules) else stayers - 1
    pot = rules.coins
    for seat in range(players):
        pot -= hands[seat]
    taken = pot if face == GIMEL else (pot + rules.round_up) // 2
    hands[0] += taken
    if taken == pot:
        for seat in range(players):
            if not _collect(hands, seat, rules):
                stayers -= 1 << seat
    return stayers


@step
def _pass_the_top(hands: Hands, players: int, stayers: int) -> int:
    """Drop the hands of those who left, and move the spinner's to the end. Returns the count."""
    spinners, left = hands[0], 0
    for seat in range(1, players + 1):
        if stayers >> (seat % players) & 1:
            hands[left] = hands[seat] if seat < players else spinners
            left += 1
    return left


@step
def _number(hands: Hands, players: int, bounds: Integers, ranks: Integers) -> int:
    if players == 1:
        return ENDED
    state, held = bounds[players - 2], 0
    for seat in range(players):
        held += hands[seat]
        state += ranks[seat, held]
    return int(state)


@step
def _copy(source: Hands, target: Hands) -> None:
    for seat in range(len(source)):  # a slice assignment takes seconds to compile
        target[seat] = source[seat]


@kernel
def _explore(
    now: Hands,
    rules: Rules,
    chances: Chances,
    bounds: Integers,
    ranks: Integers,
    hands: Hands,
    successors: States,
    stayers: States,
) -> int:
    """Fill `hands`, `successors` and `stayers`, breadth first. Returns the state of `now`."""
    still_in = np.zeros(len(hands), np.int64)  # 0 until the state is found
    queue = np.zeros(len(hands), np.int64)
    start = _number(now, len(now), bounds, ranks)
    _copy(now, hands[start])
    queue[0], still_in[start], still_in[ENDED] = start, len(now), 1
    done, found = 0, 1
    while done < found:
        state = queue[done]
        done += 1
        for face in range(4):
            if chances[face] == 0:
                continue
            _copy(hands[state], now)
            staying = _spin(now, still_in[state], face, rules)
            left = _pass_the_top(now, still_in[state], staying)
            successor = _number(now, left, bounds, ranks)
            successors[state, face], stayers[state, face] = successor, staying
            if not still_in[successor]:
                _copy(now, hands[successor])
                queue[found], still_in[successor] = successor, left
                found += 1
    return start


@kernel
def _follow(
    moves: States,
    stayers: States,
    chances: Chances,
    first_place: Integers,
    successors: States,
    wins: Floats,
) -> None:
    for state in range(1, len(moves)):
        players = first_place[state + 1] - first_place[state]
        for face in range(4):
            new_place = 0
            for turn in range(1, players + 1):
                place = turn if turn < players else 0
                if not stayers[state, face] >> place & 1:
                    continue
                followed = first_place[state] + place
                if moves[state, face] == ENDED:
                    wins[followed] += chances[face]
                else:
                    successors[followed, face] = first_place[moves[state, face]] + new_place
                new_place += 1
