"""Family Old Maid

The cards are dealt from seat 1, and everyone discards their pairs. In turn, each player draws a
card from a neighbour. Whoever is left with the last card loses.
"""

from typing import Literal

METRICS = {
    "loses": "chance by seat",
    "first_out": "chance by seat",
    "dealer_wins": "chance",
    "maid_holder_wins": "chance",
    "turns": "count",
    "maid_picks": "count",
    "pairs_left": "count",
}
MAID = 0  # a card is its rank; this one is the maid, the joker or the three queens


def start(
    rng,
    score,
    players: int = 2,
    deck: Literal["pairs", "queen", "joker"] = "pairs",
    pairs: int = 3,
    ranks: int = 13,
    first: int = 1,
    holder: int | None = None,
):
    cards = {
        "pairs": [MAID, *list(range(1, pairs + 1)) * 2],
        "joker": [MAID, *list(range(1, ranks + 1)) * 4],
        "queen": [MAID] * 3 + list(range(1, ranks)) * 4,
    }[deck]
    if holder:  # no deal: each of two players has one card of every pair
        dealt = [[*range(1, pairs + 1), *[MAID] * (seat == holder)] for seat in (1, 2)]
    else:
        rng.shuffle(cards)  # past 9 or 11 cards there are too many ways, and it is only simulated
        dealt = [cards[seat::players] for seat in range(players)]
    hands = [frozenset(card for card in hand if hand.count(card) % 2) for hand in dealt]
    score("pairs_left", sum(map(len, hands)) // 2)
    if not all(hands):
        score("first_out", seat=hands.index(frozenset()) + 1)
    had_the_maid = next(seat for seat, hand in enumerate(hands) if MAID in hand)
    return next_state(score, hands, first - 2, had_the_maid)


def turn(state, rng, score, draw_from: Literal["previous", "next"] = "previous"):
    hands, me, had_the_maid = list(state[0]), *state[1:]
    all_were_in = all(hands)
    source = neighbour(hands, me, 1 if draw_from == "next" else -1)
    card = rng.choice(sorted(hands[source]))
    hands[source] -= {card}
    hands[me] ^= {card}  # it joins the hand, or is discarded with its match
    score("turns")
    score("maid_picks", card == MAID)
    if all_were_in and not all(hands):
        score("first_out", seat=(me if hands[source] else source) + 1)
    return next_state(score, hands, me, had_the_maid)


def next_state(score, hands, last_to_draw, had_the_maid):
    me = neighbour(hands, last_to_draw, 1)
    if sum(map(len, hands)) > 1:
        return tuple(hands), me, had_the_maid
    score("loses", seat=me + 1)
    score("dealer_wins", me != len(hands) - 1)
    score("maid_holder_wins", me != had_the_maid)
    return None


def neighbour(hands, seat, direction):
    """The nearest seat that has cards."""
    seat = (seat + direction) % len(hands)
    return seat if hands[seat] else neighbour(hands, seat, direction)
