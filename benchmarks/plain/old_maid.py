"""Old Maid as one would first write it."""

import random
from collections import Counter
from typing import NamedTuple

from oddsaudit.games.old_maid.parameters import Parameters
from oddsaudit.model.game import Key
from oddsaudit.simulation.tally import Tally

MAID = 0  # a card is its rank; this rank is the maid, the joker or the three queens

Hand = list[int]


class Outcome(NamedTuple):
    """How one game went. Seats count from 0."""

    loser: int
    first_out: int
    maid_holder: int
    maid_picks: int
    turns: int
    pairs_left: int


def simulate(params: Parameters, games: int, rng: random.Random) -> Tally:
    deck, played = new_deck(params), []
    for _ in range(games):
        hands = hands_without_deal(params) if params.holder else deal(deck, params.players, rng)
        played.append(play(hands, params, rng))
    return tally(params, played)


def tally(params: Parameters, played: list[Outcome]) -> Tally:
    games, losers = len(played), Counter(game.loser for game in played)
    first_outs = Counter(game.first_out for game in played)
    hits = {Key("dealer_wins"): games - losers[params.players - 1]}
    for seat in range(params.players):
        hits[Key("loses", seat + 1)] = losers[seat]
        hits[Key("first_out", seat + 1)] = first_outs[seat]
    histograms = {
        Key("turns"): Counter(game.turns for game in played),
        Key("pairs_left"): Counter(game.pairs_left for game in played),
    }
    if params.deck != "queen":
        hits[Key("maid_holder_wins")] = sum(game.loser != game.maid_holder for game in played)
        histograms[Key("maid_picks")] = Counter(game.maid_picks for game in played)
    return Tally(games, hits, histograms=histograms)


def new_deck(params: Parameters) -> list[int]:
    if params.deck == "queen":
        return [MAID] * 3 + list(range(1, params.ranks)) * 4
    if params.deck == "joker":
        return [MAID, *list(range(1, params.ranks + 1)) * 4]
    return [MAID, *list(range(1, params.cards // 2 + 1)) * 2]


def deal(deck: list[int], players: int, rng: random.Random) -> list[Hand]:
    rng.shuffle(deck)
    hands: list[Hand] = [[] for _ in range(players)]
    for dealt, card in enumerate(deck):
        take(hands[dealt % players], card)
    return hands


def hands_without_deal(params: Parameters) -> list[Hand]:
    one_of_each = list(range(1, params.cards // 2 + 1))
    return [one_of_each + [MAID] * (seat == params.holder) for seat in (1, 2)]


def play(hands: list[Hand], params: Parameters, rng: random.Random) -> Outcome:
    to_source = 1 if params.draw_from == "next" else -1
    maid_holder = next(seat for seat, hand in enumerate(hands) if MAID in hand)
    pairs_left = sum(map(len, hands)) // 2
    out = [seat for seat, hand in enumerate(hands) if not hand]
    maid_picks = turns = 0
    first = params.first - 1
    drawer = first if hands[first] else nearest_with_cards(hands, first, 1)
    while len(out) < len(hands) - 1:
        source = nearest_with_cards(hands, drawer, to_source)
        card = rng.choice(hands[source])
        hands[source].remove(card)
        take(hands[drawer], card)
        turns += 1
        maid_picks += card == MAID
        for seat in (source, drawer):
            if not hands[seat]:
                out.append(seat)
        drawer = nearest_with_cards(hands, drawer, 1)
    return Outcome(drawer, out[0], maid_holder, maid_picks, turns, pairs_left)


def take(hand: Hand, card: int) -> None:
    """Add a card to a hand, or discard it with its match."""
    if card in hand:
        hand.remove(card)
    else:
        hand.append(card)


def nearest_with_cards(hands: list[Hand], seat: int, direction: int) -> int:
    seat = (seat + direction) % len(hands)
    while not hands[seat]:
        seat = (seat + direction) % len(hands)
    return seat
