"""Dreidel to the last coin in plain Python."""

import random
from collections import Counter
from itertools import accumulate, cycle

from oddsaudit.games.dreidel_ruin.parameters import Parameters
from oddsaudit.model.game import Key
from oddsaudit.simulation.tally import Tally


def simulate(params: Parameters, games: int, rng: random.Random) -> Tally:
    cuts = [float(cut) for cut in accumulate(params.top)]
    winners, spins, first_exits = zip(*(play(params, cuts, rng) for _ in range(games)), strict=True)
    hits = {Key("wins", seat + 1): winners.count(seat) for seat in range(params.players)}
    if params.may_have_no_winner:
        hits[Key("no_winner")] = winners.count(None)
    lengths = {Key("spins"): Counter(spins), Key("first_exit"): Counter(first_exits)}
    return Tally(games, hits=hits, histograms=lengths)


def play(params: Parameters, cuts: list[float], rng: random.Random) -> tuple[int | None, int, int]:
    """The winner's seat from 0, the spins in all, and the spins until someone left."""
    nun, gimel, hay, _ = cuts
    players, ante, penalty, refill_at = (
        params.players,
        params.ante,
        params.penalty,
        params.refill_at,
    )
    round_up, must_keep = params.half == "up", params.out == "at_zero"
    every_spin, every_round = params.ante_every == "spin", params.ante_every == "round"
    hands = dict(enumerate(params.starting_coins))  # of those still in

    def pay(seat: int, due: int) -> int:
        if hands[seat] < due + must_keep:
            return hands.pop(seat)
        hands[seat] -= due
        return due

    pot = sum(pay(seat, ante) for seat in range(players))
    spins = first_exit = 0
    for seat in cycle(range(players)):
        if seat not in hands:
            continue
        spins += 1
        face = rng.random()
        if face >= hay:
            pot += pay(seat, penalty)
        elif face >= nun:
            taken = pot if face < gimel else (pot + round_up) // 2
            hands[seat] += taken
            pot -= taken
        is_due = pot <= refill_at or every_spin or (every_round and seat >= max(hands))
        if is_due and len(hands) > 1:
            for payer in list(hands):
                pot += pay(payer, ante)
        if len(hands) < players:
            first_exit = first_exit or spins
            if len(hands) <= 1:
                break
    return next(iter(hands), None), spins, first_exit
