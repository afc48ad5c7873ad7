"""One spin, and the ante after it.

The players still in fill the first places of `purses`, in the order of their seats. A purse is
what its owner can pay and stay in. Payments are made in full; whoever is then below zero leaves,
and the pot gives back the coins that they never had.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsaudit.base.compiled import lean_step
from oddsaudit.games.dreidel_ruin.parameters import Parameters

Integers = NDArray[np.int64]

GIMEL, HAY, SHIN = 1, 2, 3


class Rules(NamedTuple):
    ante: int
    penalty: int
    refill_at: int  # with an ante after every spin, all the coins
    ante_every_round: bool
    round_up: int  # 1 or 0
    must_keep: int  # the coins of a hand that are not in its purse: 1 or 0


def rules_of(params: Parameters) -> Rules:
    return Rules(
        params.ante,
        params.penalty,
        sum(params.starting_coins) if params.ante_every == "spin" else params.refill_at,
        params.ante_every == "round",
        int(params.half == "up"),
        int(params.out == "at_zero"),
    )


@lean_step
def gain(face: int, pot: int, rules: Rules) -> int:
    """What the spinner takes from the pot; below zero for shin. Free of branches."""
    half = (pot + rules.round_up) >> 1
    return pot * (face == GIMEL) + half * (face == HAY) - rules.penalty * (face == SHIN)


@lean_step
def ante_due(pot: int, ends_round: bool, rules: Rules) -> int:
    """What each player owes after a spin that leaves this pot."""
    return rules.ante * ((pot <= rules.refill_at) | (ends_round & rules.ante_every_round))


@lean_step
def spin(
    face: int, seats: Integers, purses: Integers, players: int, turn: int, pot: int, rules: Rules
) -> tuple[int, int, int]:
    """The player in place `turn` spins. Returns the new `players`, `turn` and `pot`."""
    taken = gain(face, pot, rules)
    purse = purses[turn] = purses[turn] + taken
    turn, pot = turn + 1, pot - taken
    if purse < 0:
        players, turn, pot = _drop_the_broke(seats, purses, players, turn, pot, rules)
        if players == 1:
            return players, 0, pot
    ante, signs = ante_due(pot, turn == players, rules), 0
    if ante:
        for place in range(players):
            purses[place] -= ante
            signs |= purses[place]
        pot += players * ante
    if signs < 0:
        players, turn, pot = _drop_the_broke(seats, purses, players, turn, pot, rules)
    return players, turn * (turn < players), pot


@lean_step
def _drop_the_broke(
    seats: Integers, purses: Integers, players: int, turn: int, pot: int, rules: Rules
) -> tuple[int, int, int]:
    """Drop those whose purse is below zero. Returns the new `players`, `turn` and `pot`."""
    staying = next_turn = 0
    for place in range(players):
        purse = purses[place]
        stays = purse >= 0
        seats[staying], purses[staying] = seats[place], purse
        pot += min(purse + rules.must_keep, 0)
        next_turn += stays & (place < turn)
        staying += stays
    return staying, next_turn, pot
