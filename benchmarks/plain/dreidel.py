"""Dreidel in plain Python: one loop plays until a gimel, and one a fixed number of spins."""

import random
from collections import Counter
from itertools import accumulate

from oddsaudit.games.dreidel.parameters import Parameters
from oddsaudit.model.game import Key
from oddsaudit.simulation.tally import Sums, Tally

SUPPORTS = {"players", "ante", "penalty", "nun", "gimel", "hay", "shin", "stop_after"}


def simulate(params: Parameters, games: int, rng: random.Random) -> Tally:
    params.require(SUPPORTS)
    return (_fixed_spins if params.stop_after else _until_gimel)(params, games, rng)


def _until_gimel(params: Parameters, games: int, rng: random.Random) -> Tally:
    players, seats, spin = params.players, tuple(range(params.players)), rng.random
    first_pot, penalty = float(players * params.ante), float(params.penalty)
    nun, gimel, hay, _ = map(float, accumulate(params.top))
    totals, squares, lengths = [0.0] * players, [0.0] * players, []

    for _ in range(games):
        pot, winnings, spins = first_pot, [0.0] * players, 0
        while True:
            face = spin()
            if face >= nun:
                if face < gimel:
                    winnings[spins % players] += pot
                    break
                if face < hay:
                    pot *= 0.5
                    winnings[spins % players] += pot
                else:
                    winnings[spins % players] -= penalty
                    pot += penalty
            spins += 1
        lengths.append(spins + 1)
        for seat in seats:
            won = winnings[seat]
            totals[seat] += won
            squares[seat] += won * won

    histogram = Counter(lengths)
    hits = {Key("takes_pot", seat + 1): 0 for seat in seats}
    for spins, count in histogram.items():
        hits[Key("takes_pot", (spins - 1) % players + 1)] += count
    return Tally(games, hits, _sums(totals, squares), {Key("spins"): histogram})


def _fixed_spins(params: Parameters, games: int, rng: random.Random) -> Tally:
    players, seats, spin = params.players, tuple(range(params.players)), rng.random
    first_pot, penalty = float(players * params.ante), float(params.penalty)
    nun, gimel, hay, _ = map(float, accumulate(params.top))
    totals, squares = [0.0] * players, [0.0] * players
    spinners = [turn % players for turn in range(params.stop_after or 0)]

    for _ in range(games):
        pot, winnings = first_pot, [0.0] * players
        for seat in spinners:
            face = spin()
            if face < nun:
                continue
            if face < gimel:
                winnings[seat] += pot
                pot = first_pot
            elif face < hay:
                pot *= 0.5
                winnings[seat] += pot
            else:
                winnings[seat] -= penalty
                pot += penalty
        for seat in seats:
            won = winnings[seat]
            totals[seat] += won
            squares[seat] += won * won

    return Tally(games, sums=_sums(totals, squares))


def _sums(totals: list[float], squares: list[float]) -> dict[Key, Sums]:
    by_seat = enumerate(zip(totals, squares, strict=True), start=1)
    return {Key("winnings", seat): Sums.of(*sums) for seat, sums in by_seat}
