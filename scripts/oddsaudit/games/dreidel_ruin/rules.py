"""The rules of one spin and of the ante after it, in plain Python that Numba can compile.

The simulator plays by them, and so does the search for games that never end. The solver must not:
it states the rules on its own, so that a wrong rule cannot pass on both sides.

The players still in fill the first places of `purses`, in the order of their seats. A purse is
what its owner can pay and stay in. Payments are made in full; whoever is then below zero leaves,
and the pot gives back the coins that they never had.
"""

from typing import TYPE_CHECKING, NamedTuple, TypeAlias

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

ByPlace: TypeAlias = "list[int] | NDArray[np.int64]"

GIMEL, HAY, SHIN = 1, 2, 3


class Payments(NamedTuple):
    """Who pays and takes how much, as whole numbers that need no branch."""

    ante: int
    penalty: int
    refill_at: int  # with an ante after every spin, all the coins
    ante_every_round: bool
    round_up: int  # 1 or 0
    must_keep: int  # the coins of a hand that are not in its purse: 1 or 0


def gain(face: int, pot: int, payments: Payments) -> int:
    """What the spinner takes from the pot; below zero for shin. Free of branches."""
    half = (pot + payments.round_up) >> 1
    return pot * (face == GIMEL) + half * (face == HAY) - payments.penalty * (face == SHIN)


def ante_due(pot: int, ends_round: bool, payments: Payments) -> int:
    """What each player owes after a spin that leaves this pot."""
    return payments.ante * ((pot <= payments.refill_at) | (ends_round & payments.ante_every_round))


def spin(
    face: int,
    seats: ByPlace,
    purses: ByPlace,
    players: int,
    turn: int,
    pot: int,
    payments: Payments,
) -> tuple[int, int, int]:
    """Play a face for the place `turn`, and return the new `players`, `turn` and `pot`."""
    taken = gain(face, pot, payments)
    purse = purses[turn] = purses[turn] + taken
    turn, pot = turn + 1, pot - taken
    if purse < 0:
        players, turn, pot = drop_the_broke(seats, purses, players, turn, pot, payments)
        if players == 1:
            return players, 0, pot
    ante, signs = ante_due(pot, turn == players, payments), 0
    if ante:
        for place in range(players):
            purses[place] -= ante
            signs |= purses[place]
        pot += players * ante
    if signs < 0:
        players, turn, pot = drop_the_broke(seats, purses, players, turn, pot, payments)
    return players, turn * (turn < players), pot


def drop_the_broke(
    seats: ByPlace, purses: ByPlace, players: int, turn: int, pot: int, payments: Payments
) -> tuple[int, int, int]:
    """Drop those whose purse is below zero. Returns the new `players`, `turn` and `pot`."""
    staying = next_turn = 0
    for place in range(players):
        purse = purses[place]
        stays = purse >= 0
        seats[staying], purses[staying] = seats[place], purse
        pot += min(purse + payments.must_keep, 0)
        next_turn += stays & (place < turn)
        staying += stays
    return staying, next_turn, pot
