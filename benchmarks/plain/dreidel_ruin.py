"""Dreidel to the last coin in plain Python."""

import random
from collections import Counter
from collections.abc import Callable
from itertools import accumulate, cycle

from oddsaudit.games.dreidel_ruin.parameters import Parameters
from oddsaudit.model.game import Key
from oddsaudit.simulation.tally import Tally

SUPPORTS = {"players", "coins", "stacks", "half", "out", "nun", "gimel", "hay", "shin"}
SUPPORTS |= {"ante", "penalty", "refill_at", "ante_every"}

Outcome = tuple[int | None, int, int]  # the winner from 0, the spins, and those until someone left


def simulate(params: Parameters, games: int, rng: random.Random) -> Tally:
    params.require(SUPPORTS)
    play = _player(params, rng)
    winners, spins, first_exits = zip(*[play() for _ in range(games)], strict=True)
    hits = {Key("wins", seat + 1): winners.count(seat) for seat in range(params.players)}
    if params.may_have_no_winner:
        hits[Key("no_winner")] = winners.count(None)
    lengths = {Key("spins"): Counter(spins), Key("first_exit"): Counter(first_exits)}
    return Tally(games, hits=hits, histograms=lengths)


def _player(params: Parameters, rng: random.Random) -> Callable[[], Outcome]:
    """Return a function that plays one game. A purse is what a player can pay and stay in."""
    nun, gimel, hay, _ = map(float, accumulate(params.top))
    players, ante, penalty, spin = params.players, params.ante, params.penalty, rng.random
    round_up, must_keep = int(params.half == "up"), int(params.out == "at_zero")
    first_purses = [coins - ante - must_keep for coins in params.starting_coins]
    seats_after = [[*range(seat + 1, players), *range(seat + 1)] for seat in range(players)]
    # Everyone antes if the pot is at most this, within a round and at its end.
    any_pot = sum(params.starting_coins)
    low_within = any_pot if params.ante_every == "spin" else params.refill_at
    low_at_end = params.refill_at if params.ante_every == "never" else any_pot

    def play() -> Outcome:
        purses, seats, pot = first_purses.copy(), list(range(players)), players * ante
        spins = first_exit = 0
        while len(seats) > 1:
            last, antes, is_someone_out = max(seats), ante * len(seats), False
            for seat, low in cycle([(s, low_at_end if s == last else low_within) for s in seats]):
                face = spin()
                spins += 1
                if face < nun:
                    pass
                elif face < gimel:
                    purses[seat] += pot
                    pot = 0
                elif face < hay:
                    half = (pot + round_up) // 2
                    purses[seat] += half
                    pot -= half
                elif purses[seat] >= penalty:
                    purses[seat] -= penalty
                    pot += penalty
                else:
                    pot += purses[seat] + must_keep
                    seats.remove(seat)
                    antes, is_someone_out = antes - ante, True
                    if len(seats) == 1:
                        break
                if pot <= low:
                    pot += antes
                    for payer in seats:
                        purses[payer] -= ante
                        if purses[payer] < 0:
                            pot += purses[payer] + must_keep
                            is_someone_out = True
                if is_someone_out:
                    break
            first_exit = first_exit or spins
            seats = [s for s in seats_after[seat] if s in seats and purses[s] >= 0]
        return seats[0] if seats else None, spins, first_exit

    return play
