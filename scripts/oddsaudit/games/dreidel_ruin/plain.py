"""Dreidel to the last coin in plain Python: the rules at a glance, and the benchmarks' baseline."""

import random
from collections import Counter
from itertools import accumulate, cycle

from oddsaudit.games.dreidel_ruin.parameters import Parameters
from oddsaudit.model.game import Key
from oddsaudit.simulation.tally import Tally


def simulate(params: Parameters, games: int, rng: random.Random) -> Tally:
    cuts = [float(cut) for cut in accumulate(params.top)]
    winners, spins, first_exits = zip(*(play(params, cuts, rng) for _ in range(games)), strict=True)
    return Tally(
        games,
        hits={Key("wins", seat + 1): winners.count(seat) for seat in range(params.players)},
        histograms={Key("spins"): Counter(spins), Key("first_exit"): Counter(first_exits)},
    )


def play(params: Parameters, cuts: list[float], rng: random.Random) -> tuple[int, int, int]:
    """The winner's seat from 0, the spins in all, and the spins until someone left."""
    nun, gimel, hay, _ = cuts
    round_up, out_at_zero = params.half == "up", params.out == "at_zero"
    seats = range(params.players)
    hands = dict.fromkeys(seats, params.coins - 1)  # of those still in
    pot, spins, first_exit = params.players, 0, 0
    for seat in cycle(seats):
        if seat not in hands:
            continue
        spins += 1
        face = rng.random()
        if face < nun:
            continue
        if face < hay:
            taken = pot if face < gimel else (pot + round_up) // 2
            hands[seat] += taken
            pot -= taken
            if pot:
                continue
        for payer in [seat] if pot else list(hands):  # a shin, or else an ante
            if hands[payer]:
                hands[payer] -= 1
                pot += 1
                if hands[payer] or not out_at_zero:
                    continue
            del hands[payer]
            first_exit = first_exit or spins
        if len(hands) == 1:
            break
    (winner,) = hands
    return winner, spins, first_exit
