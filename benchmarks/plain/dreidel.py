"""Dreidel as one would first write it."""

import random
from collections import Counter
from itertools import accumulate

from oddsaudit.games.dreidel.parameters import Parameters
from oddsaudit.model.game import Key
from oddsaudit.simulation.tally import Sums, Tally


def simulate(params: Parameters, games: int, rng: random.Random) -> Tally:
    players, stop_after = params.players, params.stop_after
    first_pot, penalty = float(players * params.ante), float(params.penalty)
    nun, gimel, hay, _ = map(float, accumulate(params.top))
    totals, squares = [0.0] * players, [0.0] * players
    lengths = Counter[int]()

    for _ in range(games):
        pot, winnings, spins = first_pot, [0.0] * players, 0
        while spins != stop_after:
            seat, face = spins % players, rng.random()
            spins += 1
            if face < nun:
                pass
            elif face < gimel:
                winnings[seat] += pot
                pot = first_pot
                if stop_after is None:
                    break
            elif face < hay:
                pot /= 2
                winnings[seat] += pot
            else:
                winnings[seat] -= penalty
                pot += penalty
        lengths[spins] += 1
        for seat, won in enumerate(winnings):
            totals[seat] += won
            squares[seat] += won * won

    sums = {Key("winnings", s + 1): Sums.of(totals[s], squares[s]) for s in range(players)}
    if stop_after:
        return Tally(games, sums=sums)
    hits = {Key("takes_pot", seat + 1): 0 for seat in range(players)}
    for spins, count in lengths.items():
        hits[Key("takes_pot", (spins - 1) % players + 1)] += count
    return Tally(games, hits, sums, {Key("spins"): lengths})
