"""The second baseline: the plain players' loops, handed to Numba with no further thought."""

import numpy as np
from numpy.typing import NDArray

from oddsaudit.base.compiled import kernel, step

_LONGEST = 1000


@step
def _take(hands: NDArray[np.int64], sizes: NDArray[np.int64], seat: int, card: int) -> None:
    """Remove this rank from a seat's hand if it is there, and add it if not."""
    for place in range(sizes[seat]):
        if hands[seat, place] == card:
            sizes[seat] -= 1
            hands[seat, place] = hands[seat, sizes[seat]]
            return
    hands[seat, sizes[seat]] = card
    sizes[seat] += 1


@kernel
def old_maid(pairs: int, games: int, rng: np.random.Generator) -> NDArray[np.int64]:
    """Play the games, and count them by winner and holder, maid picks, turns and pairs left."""
    counts = np.zeros((4, _LONGEST), np.int64)
    deck = np.arange(2 * pairs + 1) // 2  # the maid has the rank `pairs`
    hands, sizes = np.empty((2, pairs + 1), np.int64), np.zeros(2, np.int64)
    for _ in range(games):
        sizes[0] = sizes[1] = holder = picks = turns = 0
        for top in range(len(deck) - 1, -1, -1):
            other = int(rng.random() * (top + 1))
            deck[top], deck[other] = deck[other], deck[top]
            _take(hands, sizes, top % 2, deck[top])
            holder = top % 2 if deck[top] == pairs else holder
        counts[3, min(sizes[0], sizes[1])] += 1
        while sizes[0] and sizes[1]:
            drawer = turns % 2
            card = hands[1 - drawer, int(rng.random() * sizes[1 - drawer])]
            _take(hands, sizes, 1 - drawer, card)
            _take(hands, sizes, drawer, card)
            picks += card == pairs
            turns += 1
        counts[0, 2 * (sizes[1] == 0) + holder] += 1
        counts[1, picks] += 1
        counts[2, turns] += 1
    return counts


@kernel
def dreidel(
    players: int, games: int, rng: np.random.Generator
) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Play the games. Return each seat's sums of winnings and squares, and the games by length."""
    sums, lengths = np.zeros((players, 2)), np.zeros(_LONGEST, np.int64)
    winnings = np.zeros(players)
    for _ in range(games):
        pot, spins = float(players), 0
        while pot:
            seat, face = spins % players, rng.random()
            spins += 1
            won = 0.0 if face < 0.25 else pot if face < 0.5 else pot / 2 if face < 0.75 else -1.0
            winnings[seat] += won
            pot -= won
        lengths[spins] += 1
        for seat in range(players):
            sums[seat, 0] += winnings[seat]
            sums[seat, 1] += winnings[seat] ** 2
            winnings[seat] = 0
    return sums, lengths
