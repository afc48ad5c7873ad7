"""Old Maid, sharing no code with oddsaudit. Seats count from 0."""

import random

MAID = "maid"


def shuffled(mistake, pairs):
    deck = [*range(pairs), *range(pairs), MAID]
    if mistake == "biased_shuffle":
        swaps = [(i, random.randrange(len(deck))) for i in range(len(deck))]
    elif mistake == "cyclic_shuffle":
        swaps = [(i, random.randrange(i)) for i in range(len(deck) - 1, 0, -1)]
    else:
        return random.sample(deck, len(deck))
    for i, j in swaps:
        deck[i], deck[j] = deck[j], deck[i]
    return deck


def receive(mistake, hand, card):
    def rank(card):
        return 0 if card == MAID and mistake == "maid_pairs" else card

    matches = [other for other in hand if rank(other) == rank(card)]
    if matches:
        hand.remove(matches[0])
    else:
        hand.append(card)


def play(mistake, players, pairs):
    hands = [[] for _ in range(players)]
    for position, card in enumerate(shuffled(mistake, pairs)):
        seat = (position - (mistake == "dealer_dealt_first")) % players
        if card == MAID:
            dealt_maid = seat
        if mistake == "no_first_discard":
            hands[seat].append(card)
        else:
            receive(mistake, hands[seat], card)
    pairs_left = sum(len(hand) for hand in hands) // 2

    order = list(range(players))
    if mistake == "wrong_first_player":
        order.insert(0, order.pop())
    order = [seat for seat in order if hands[seat]]  # the drawer first
    turns = picks = 0
    while len(order) > 1:
        offered = hands[order[1 if mistake == "draw_from=next" else -1]]
        card = random.choice(offered)
        if mistake == "shy_maid" and card == MAID and random.random() < 0.01:
            card = random.choice(offered)
        offered.remove(card)
        receive(mistake, hands[order[0]], card)
        turns, picks = turns + 1, picks + (card == MAID)
        before, order = len(order), [seat for seat in order[1:] + order[:1] if hands[seat]]
        if mistake == "skip_after_exit" and len(order) < before:
            order = order[1:] + order[:1]
    loser = random.randrange(players) if mistake == "coin_toss" else order[0]
    return {
        "loser": loser,
        "dealer_wins": loser != (0 if mistake == "wrong_dealer" else players - 1),
        "maid_holder_wins": loser != dealt_maid,
        "turns": turns,
        "maid_picks": picks,
        "pairs_left": pairs_left,
    }


def games(mistake, count, seed, players=2, pairs=2):
    random.seed(seed)
    for _ in range(count):
        yield play(mistake, players, pairs)
