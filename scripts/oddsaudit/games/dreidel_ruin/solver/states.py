"""The rules of the game, and the chain that they make.

Hands are listed in order of play from the spinner, so all rotations of the seats share a state.
With k players in and C coins in all, a layer numbers every k hands of at most C coins together:

    rank = Σ binomial(sⱼ + j − 1, j)   over j = 1 … k, where sⱼ is the sum of the first j hands

That puts larger pots first. With an ante after every round, a rank has k states: one for each
number of players who are still to spin in this round after the spinner, called `later`.
A state that play cannot reach keeps ENDED as its successors.
"""

import math
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsaudit.base.compiled import kernel, step
from oddsaudit.games.dreidel_ruin.parameters import Parameters
from oddsaudit.games.dreidel_ruin.solver.chain import ENDED, Chances, Floats, SpinChain, States
from oddsaudit.games.dreidel_ruin.solver.limits import antes_by_round, layer_sizes

SUPPORTS = {"players", "coins", "stacks", "half", "out", "nun", "gimel", "hay", "shin"}
SUPPORTS |= {"ante", "penalty", "refill_at", "ante_every"}
NUN, GIMEL, HAY, SHIN = range(4)
Hands = NDArray[np.int16]
Integers = NDArray[np.int64]


class CoinRules(NamedTuple):
    """The parameters, in the plain types that compiled code takes."""

    coins: int  # in hands and pot together
    ante: int
    penalty: int
    refill_at: int
    ante_every_spin: bool
    ante_every_round: bool
    round_up: bool
    out_at_zero: bool


class Numbering(NamedTuple):
    """The tables by which a state's number is worked out from its hands."""

    bounds: Integers  # where each layer begins
    ranks: Integers  # [j − 1, sⱼ]: the terms of a rank


@dataclass(frozen=True)
class ChainWithStayers:
    """A game's chain, and who is still in after each of its moves."""

    chain: SpinChain
    stayers: States  # [state, face]: bit i is set if the player i places after the spinner stays


def explore(params: Parameters) -> ChainWithStayers:
    """Follow every face from every state that play can reach."""
    params.require(SUPPORTS)
    rules = _rules_of(params)
    nun, gimel, hay, shin = map(float, params.top)
    chances = nun, gimel, hay, shin
    bounds = tuple(accumulate(layer_sizes(params).values(), initial=1))
    sums = range(rules.coins + 1)
    ranks = [[math.comb(held + j, j + 1) for held in sums] for j in range(params.players)]
    numbering = Numbering(np.array(bounds), np.array(ranks))
    successors, stayers = np.zeros((2, bounds[-1], 4), np.uint32)
    opening = np.array([coins - params.ante for coins in params.starting_coins], np.int16)
    start = _explore(opening, rules, chances, numbering, successors, stayers)
    return ChainWithStayers(SpinChain(successors, chances, bounds, start), stayers)


def _rules_of(params: Parameters) -> CoinRules:
    return CoinRules(
        coins=sum(params.starting_coins),
        ante=params.ante,
        penalty=params.penalty,
        refill_at=params.refill_at,
        ante_every_spin=params.ante_every == "spin",
        ante_every_round=antes_by_round(params),
        round_up=params.half == "up",
        out_at_zero=params.out == "at_zero",
    )


def chance_of_ending(explored: ChainWithStayers, winners: int) -> Floats:
    """For each state, the chance that the next spin ends the game with 0 or 1 players left."""
    chances = np.zeros(len(explored.stayers))
    for face, chance in enumerate(explored.chain.chances):
        chances[1:] += chance * (np.bitwise_count(explored.stayers[1:, face]) == winners)
    return chances


@step
def _collect(hands: Hands, place: int, due: int, rules: CoinRules) -> bool:
    """Takes what is due from a hand, or all that it holds. Returns whether the player stays."""
    left = hands[place] - due
    hands[place] = max(left, 0)
    return bool(left > 0) if rules.out_at_zero else bool(left >= 0)


@step
def _pot(hands: Hands, players: int, rules: CoinRules) -> int:
    pot = rules.coins
    for place in range(players):
        pot -= hands[place]
    return pot


@step
def _spin(hands: Hands, players: int, later: int, face: int, rules: CoinRules) -> int:
    """Play the face of the first hand, and any ante after it. Returns who stays, as bits."""
    stayers = (1 << players) - 1
    if face == GIMEL:
        hands[0] += _pot(hands, players, rules)
    elif face == HAY:
        hands[0] += (_pot(hands, players, rules) + rules.round_up) // 2
    elif face == SHIN and not _collect(hands, 0, rules.penalty, rules):
        stayers -= 1
        if players == 2:
            return stayers
    is_scheduled = rules.ante_every_spin or (rules.ante_every_round and later == 0)
    if is_scheduled or _pot(hands, players, rules) <= rules.refill_at:
        for place in range(players):
            if not _collect(hands, place, rules.ante, rules):
                stayers &= ~(1 << place)
    return stayers


@step
def _pass_the_top(hands: Hands, players: int, later: int, stayers: int) -> tuple[int, int]:
    """Drop the hands of those who left, and move the spinner's to the end.

    Returns how many players are left, and how many of them follow the next spinner in the round.
    """
    spinners, left, left_in_round = hands[0], 0, 0
    for place in range(1, players + 1):
        if stayers >> (place % players) & 1:
            hands[left] = hands[place] if place < players else spinners
            left += 1
            left_in_round += place <= later
    return left, (left_in_round or left) - 1


@step
def _number(hands: Hands, players: int, later: int, rules: CoinRules, numbering: Numbering) -> int:
    """Works out the number of the state with these hands."""
    if players <= 1:
        return ENDED
    rank, held = 0, 0
    for place in range(players):
        held += hands[place]
        rank += numbering.ranks[place, held]
    in_layer = rank * players + later if rules.ante_every_round else rank
    return int(numbering.bounds[players - 2] + in_layer)


@step
def _copy(source: Hands, target: Hands) -> None:
    for seat in range(len(source)):  # a slice assignment takes seconds to compile
        target[seat] = source[seat]


@kernel
def _explore(
    now: Hands,
    rules: CoinRules,
    chances: Chances,
    numbering: Numbering,
    successors: States,
    stayers: States,
) -> int:
    """Fill `successors` and `stayers`, breadth first from the hands `now`. Returns their state."""
    hands = np.zeros((len(successors), len(now)), np.int16)
    still_in = np.zeros(len(successors), np.int8)  # 0 until the state is found
    later = np.zeros(len(successors), np.int8)
    queue = np.zeros(len(successors), np.int64)
    start = _number(now, len(now), len(now) - 1, rules, numbering)
    _copy(now, hands[start])
    queue[0], still_in[start], later[start], still_in[ENDED] = start, len(now), len(now) - 1, 1
    done, found = 0, 1
    while done < found:
        state = queue[done]
        done += 1
        for face in range(4):
            if chances[face] == 0:
                continue
            _copy(hands[state], now)
            staying = _spin(now, still_in[state], later[state], face, rules)
            left, now_later = _pass_the_top(now, still_in[state], later[state], staying)
            successor = _number(now, left, now_later, rules, numbering)
            successors[state, face], stayers[state, face] = successor, staying
            if not still_in[successor]:
                _copy(now, hands[successor])
                queue[found], still_in[successor], later[successor] = successor, left, now_later
                found += 1
    return start
