"""Dreidel with money that divides

Hay takes exactly half the pot. After a gimel everyone antes again, and the game stops after a set
number of spins. Winnings leave out the antes.
"""

from fractions import Fraction

METRICS = {"winnings": "mean by seat"}


def start(players: int, ante: Fraction = 1):
    return players * ante, 0  # the pot, and the spins so far


def turn(
    state,
    rng,
    score,
    players,
    ante,
    stop_after: int = 4,
    penalty: Fraction = 1,
    nun: Fraction = 1,
    gimel: Fraction = 1,
    hay: Fraction = 1,
    shin: Fraction = 1,
):
    pot, spins = state
    (face,) = rng.choices(["nun", "gimel", "hay", "shin"], [nun, gimel, hay, shin])
    gain = {"nun": 0, "gimel": pot, "hay": pot / 2, "shin": -penalty}[face]
    score("winnings", gain, seat=spins % players + 1)
    if spins + 1 >= stop_after:
        return None
    return players * ante if face == "gimel" else pot - gain, spins + 1
