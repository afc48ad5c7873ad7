"""Old Maid, seen from the joker

Who loses, with places counted from the player who was dealt the joker, who has place 1? And in
which order do the seats finish?
"""

# A "seat" may be any numbering of the players: here that of loses_by_place starts at the joker.
METRICS = {"loses_by_place": "chance by seat", "finishes_as": "mean by seat"}
JOKER = 0


def start(rng, score, players: int = 3, pairs: int = 3):
    cards = [JOKER, *list(range(1, pairs + 1)) * 2]
    rng.shuffle(cards)
    dealt = [cards[seat::players] for seat in range(players)]
    hands = [frozenset(card for card in hand if hand.count(card) % 2) for hand in dealt]
    empty = [seat for seat in range(players) if not hands[seat]]
    return next_state(score, hands, empty, -1, cards.index(JOKER) % players)


def turn(state, rng, score):
    hands, me, had_the_joker = list(state[0]), *state[1:]
    source = neighbour(hands, me, -1)
    card = rng.choice(sorted(hands[source]))
    hands[source] -= {card}
    hands[me] ^= {card}
    just_out = [seat for seat in (source, me) if not hands[seat]]
    return next_state(score, hands, just_out, me, had_the_joker)


def next_state(score, hands, just_out, last_to_draw, had_the_joker):
    out_before = hands.count(frozenset()) - len(just_out)
    for rank, seat in enumerate(just_out, start=out_before + 1):
        score("finishes_as", rank, seat=seat + 1)
    me = neighbour(hands, last_to_draw, 1)
    if sum(map(len, hands)) > 1:
        return tuple(hands), me, had_the_joker
    score("finishes_as", len(hands), seat=me + 1)
    score("loses_by_place", seat=(me - had_the_joker) % len(hands) + 1)
    return None


def neighbour(hands, seat, direction):
    """The nearest seat that has cards."""
    seat = (seat + direction) % len(hands)
    return seat if hands[seat] else neighbour(hands, seat, direction)
