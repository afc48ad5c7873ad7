"""Old Maid in plain Python: one loop plays two players with pairs, and one any other table."""

import random
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import cycle

from oddsaudit.games.old_maid.parameters import Parameters
from oddsaudit.model.game import Key
from oddsaudit.simulation.tally import Tally

SUPPORTS = {"players", "pairs", "deck", "ranks", "first", "draw_from", "holder"}
MAID = 0  # a card is its rank; this rank is the maid, the joker or the three queens

Hand = list[int]
# The loser, the seat that is out first, the maid's first seat, the maid picks, the turns and the
# pairs left after the deal. Seats count from 0.
Outcome = tuple[int, int, int, int, int, int]


def simulate(params: Parameters, games: int, rng: random.Random) -> Tally:
    params.require(SUPPORTS)
    new_hands: Callable[[], list[Hand]] = partial(_deal, new_deck(params), params.players, rng)
    if params.holder:
        new_hands = partial(_share_out, params.cards // 2, params.holder - 1)
    first, to_source = params.first - 1, 1 if params.draw_from == "next" else -1
    if params.players == 2 and params.deck == "pairs":
        played = [_play_duel(new_hands(), first, rng.random) for _ in range(games)]
    else:
        played = [_play_circle(new_hands(), first, to_source, rng.random) for _ in range(games)]
    return _tally(params, played)


def new_deck(params: Parameters) -> list[int]:
    if params.deck == "queen":
        return [MAID] * 3 + list(range(1, params.ranks)) * 4
    if params.deck == "joker":
        return [MAID, *list(range(1, params.ranks + 1)) * 4]
    return [MAID, *list(range(1, params.cards // 2 + 1)) * 2]


def _deal(deck: list[int], players: int, rng: random.Random) -> list[Hand]:
    rng.shuffle(deck)
    hands: list[Hand] = [[] for _ in range(players)]
    for seat, hand in enumerate(hands):
        for card in deck[seat::players]:
            if card in hand:
                hand.remove(card)
            else:
                hand.append(card)
    return hands


def _share_out(pairs: int, holder: int) -> list[Hand]:
    """Give both players one card of each pair, and the holder the maid."""
    hands = [list(range(1, pairs + 1)), list(range(1, pairs + 1))]
    hands[holder].append(MAID)
    return hands


def _play_duel(hands: list[Hand], first: int, uniform: Callable[[], float]) -> Outcome:
    holder, pairs_left = int(MAID in hands[1]), min(map(len, hands))
    hand, offer = hands[first], hands[1 - first]
    picks = turns = 0
    while hand and offer:
        card = offer.pop(int(uniform() * len(offer)))
        turns += 1
        if card == MAID:
            hand.append(card)
            picks += 1
        else:
            hand.remove(card)
        hand, offer = offer, hand
    loser = 0 if hands[0] else 1
    return loser, 1 - loser, holder, picks, turns, pairs_left


def _play_circle(
    hands: list[Hand], first: int, to_source: int, uniform: Callable[[], float]
) -> Outcome:
    players, pairs_left = len(hands), sum(map(len, hands)) // 2
    holder = [MAID in hand for hand in hands].index(True)
    emptied = [hand for hand in hands if not hand]
    playing = [hand for hand in hands[first:] + hands[:first] if hand]  # from the next to draw
    picks = turns = 0
    while len(playing) > 1:
        offers, before = playing[to_source:] + playing[:to_source], turns
        for hand, offer in cycle(zip(playing, offers, strict=True)):
            card = offer.pop(int(uniform() * len(offer)))
            turns += 1
            if card == MAID:
                picks += 1
            if card in hand:
                hand.remove(card)
            else:
                hand.append(card)
            if not (offer and hand):
                emptied.append(hand if offer else offer)
                break
        turn = (turns - before) % len(playing)
        playing = [hand for hand in playing[turn:] + playing[:turn] if hand]
    first_out = next(seat for seat in range(players) if hands[seat] is emptied[0])
    return hands.index([MAID]), first_out, holder, picks, turns, pairs_left


def _tally(params: Parameters, played: list[Outcome]) -> Tally:
    losers, first_outs, holders, picks, turns, pairs_left = zip(*played, strict=True)
    hits = {Key("dealer_wins"): len(played) - losers.count(params.players - 1)}
    for seat in range(params.players):
        hits[Key("loses", seat + 1)] = losers.count(seat)
        hits[Key("first_out", seat + 1)] = first_outs.count(seat)
    histograms = {Key("turns"): Counter(turns), Key("pairs_left"): Counter(pairs_left)}
    if params.deck != "queen":
        hits[Key("maid_holder_wins")] = sum(map(int.__ne__, losers, holders))
        histograms[Key("maid_picks")] = Counter(picks)
    return Tally(len(played), hits, histograms=histograms)
