"""The article's Old Maid in plain Python: a harder baseline than the player for any table."""

import random

from benchmarks.plain.old_maid import MAID, Outcome, deal, new_deck, take, tally
from oddsaudit.games.old_maid.parameters import Parameters
from oddsaudit.simulation.tally import Tally

FIRST, DEALER = 0, 1


def play(deck: list[int], rng: random.Random) -> Outcome:
    hands = deal(deck, 2, rng)
    holder = FIRST if MAID in hands[FIRST] else DEALER
    pairs_left = min(map(len, hands))

    picks = turns = 0
    while hands[FIRST] and hands[DEALER]:
        drawer, other = hands[turns % 2], hands[1 - turns % 2]
        card = rng.choice(other)
        other.remove(card)
        take(drawer, card)
        picks += card == MAID
        turns += 1
    loser, winner = (FIRST, DEALER) if hands[FIRST] else (DEALER, FIRST)
    return Outcome(loser, winner, holder, picks, turns, pairs_left)


def simulate(params: Parameters, games: int, rng: random.Random) -> Tally:
    deck = new_deck(params)
    return tally(params, [play(deck, rng) for _ in range(games)])
