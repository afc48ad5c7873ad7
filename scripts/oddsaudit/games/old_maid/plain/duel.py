"""Two-player Old Maid as one would first write it: the readable check, and the baseline."""

import random
from collections import Counter

from oddsaudit.games.old_maid.parameters import Parameters
from oddsaudit.model.game import Key
from oddsaudit.simulation.tally import Tally

MAID = -1
FIRST, DEALER = 0, 1


def take(hand: list[int], card: int) -> None:
    if card in hand:
        hand.remove(card)
    else:
        hand.append(card)


def play(pairs: int, rng: random.Random) -> tuple[int, int, int, int, int]:
    """The winner, who was dealt the maid, the maid picks, the turns and the pairs left."""
    deck = [*range(pairs), *range(pairs), MAID]
    rng.shuffle(deck)
    hands: list[list[int]] = [[], []]
    for position, card in enumerate(deck):
        take(hands[position % 2], card)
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
    return DEALER if hands[FIRST] else FIRST, holder, picks, turns, pairs_left


def simulate(params: Parameters, games: int, rng: random.Random) -> Tally:
    pairs = params.cards // 2
    wins, holder_wins = [0, 0], 0
    picks, turns, pairs_left = Counter[int](), Counter[int](), Counter[int]()
    for _ in range(games):
        winner, holder, its_picks, its_turns, its_pairs_left = play(pairs, rng)
        wins[winner] += 1
        holder_wins += winner == holder
        picks[its_picks] += 1
        turns[its_turns] += 1
        pairs_left[its_pairs_left] += 1
    hits = {Key("dealer_wins"): wins[DEALER], Key("maid_holder_wins"): holder_wins}
    for seat in FIRST, DEALER:
        hits[Key("first_out", seat + 1)] = wins[seat]
        hits[Key("loses", seat + 1)] = wins[1 - seat]
    counts = {Key("maid_picks"): picks, Key("turns"): turns, Key("pairs_left"): pairs_left}
    return Tally(games, hits, histograms=counts)
