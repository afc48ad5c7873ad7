"""An evening of dreidel

The game stops after a set number of rounds, and everyone counts their purse. It is played on
credit, so a purse may fall below zero. The host puts up the opening pot.
"""

from typing import Literal

# Purses are scored as they change. Kept in the state, they would multiply its size.
METRICS = {"purse": "mean by seat"}


def start(rng, score, players: int, coins: int = 10, opening_pot: int = 5, draw_lots: bool = False):
    for seat in range(1, players + 1):
        score("purse", coins, seat=seat)
    first = rng.randrange(players) if draw_lots else 0  # a random first seat
    return opening_pot, first, 0  # the pot, who spins, and the spins so far


def turn(
    state, rng, score, players, rounds: int = 3, refilled_by: Literal["all", "spinner"] = "all"
):
    pot, me, spins = state
    face = rng.choice(["nun", "gimel", "hay", "shin"])
    gain = {"nun": 0, "gimel": pot, "hay": (pot + 1) // 2, "shin": -1}[face]
    score("purse", gain, seat=me + 1)
    pot -= gain
    if pot == 0:
        for payer in range(players) if refilled_by == "all" else [me]:
            score("purse", -1, seat=payer + 1)
            pot += 1
    if spins + 1 >= rounds * players:
        return None
    return pot, (me + 1) % players, spins + 1
