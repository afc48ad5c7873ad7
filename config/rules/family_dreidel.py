"""Family dreidel

Everyone starts with some whole coins and antes. Shin pays into the pot, hay takes half of it, and
gimel takes it all. Whoever cannot pay leaves, and the last player in wins.
"""

from fractions import Fraction
from typing import Literal

METRICS = {"wins": "chance by seat", "no_winner": "chance", "spins": "count", "first_exit": "count"}
OUT = None  # in place of the purse of a player who has left


def start(players: int, coins: int, ante: int = 1):
    if players < 2 or coins < ante:
        raise ValueError("it takes two players or more, with coins enough for the ante")
    return (coins - ante,) * players, players * ante, 0  # the purses, the pot, and who spins


def turn(
    state,
    rng,
    score,
    ante,
    penalty: int = 1,
    half: Literal["up", "down"] = "up",
    out: Literal["cannot_pay", "at_zero"] = "cannot_pay",
    refill_at: int = 0,
    ante_every: Literal["never", "round", "spin"] = "never",
    nun: Fraction = 1,
    gimel: Fraction = 1,
    hay: Fraction = 1,
    shin: Fraction = 1,
):
    purses, pot, me = list(state[0]), state[1], state[2]
    score("spins")
    score("first_exit", OUT not in purses)  # counts the spins until someone has left

    def pay(seat, due):
        paid = min(due, purses[seat])
        purses[seat] -= paid
        if paid < due or (out == "at_zero" and purses[seat] == 0):
            purses[seat] = OUT
        return paid

    def still_in():
        return [seat for seat, purse in enumerate(purses) if purse is not OUT]

    (face,) = rng.choices(["nun", "gimel", "hay", "shin"], [nun, gimel, hay, shin])
    if face == "shin":
        pot += pay(me, penalty)
    elif face != "nun":
        taken = pot if face == "gimel" else (pot + (half == "up")) // 2
        purses[me] += taken
        pot -= taken

    round_is_over = me >= max(still_in())
    is_due = pot <= refill_at or ante_every == "spin" or (ante_every == "round" and round_is_over)
    if is_due and len(still_in()) > 1:
        pot += sum(pay(seat, ante) for seat in still_in())

    left = still_in()
    if len(left) > 1:
        return tuple(purses), pot, next((seat for seat in left if seat > me), left[0])
    if left:
        score("wins", seat=left[0] + 1)
    else:
        score("no_winner")
    return None
