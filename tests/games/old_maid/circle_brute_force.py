"""Old Maid in fractions, from every deal of real cards. It uses nothing of the package."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import combinations
from typing import NamedTuple

ODD = 0  # the rank with an odd number of cards
LEVELS = {"turns": 8, "maid_picks": 3}  # how many chances of each law are worked out


class Table(NamedTuple):
    hands: tuple[frozenset[int], ...]
    drawer: int
    dealt_the_maid: int
    draw_from: str


class Draw(NamedTuple):
    chance: Fraction
    card: int
    source: int
    table: Table


def all_deals(cards, sizes):
    """Every way to share out the cards, which are told apart by their place in the list."""
    if not sizes:
        yield ()
        return
    for chosen in combinations(range(len(cards)), sizes[0]):
        rest = [card for place, card in enumerate(cards) if place not in chosen]
        hand = frozenset(rank for rank, n in Counter(cards[i] for i in chosen).items() if n % 2)
        for others in all_deals(rest, sizes[1:]):
            yield (hand, *others)


@cache
def hands_after_discards(deck, players):
    deals = Counter(all_deals(deck, [len(deck[seat::players]) for seat in range(players)]))
    return {hands: Fraction(count, deals.total()) for hands, count in deals.items()}


def seats_with_cards(hands, start):
    return [
        seat % len(hands) for seat in range(start, start + len(hands)) if hands[seat % len(hands)]
    ]


@cache
def draws(table):
    drawer, *others = seats_with_cards(table.hands, table.drawer)
    if not others:
        return []
    source, found = others[0 if table.draw_from == "next" else -1], []
    for card in table.hands[source]:
        hands = list(table.hands)
        hands[source] -= {card}
        hands[drawer] ^= {card}
        after = table._replace(hands=tuple(hands), drawer=seats_with_cards(hands, drawer + 1)[0])
        found.append(Draw(Fraction(1, len(table.hands[source])), card, source, after))
    return found


def cards_in_play(table):
    return sum(map(len, table.hands))


def expected_visits(start, halts=lambda draw: False):
    """Solve visits = start + visits·P by Gauss–Jordan elimination, leaving out halting draws."""
    terms, users = defaultdict(Counter), defaultdict(set)
    tables = list(start)
    for table in tables:
        terms[table][None] = start[table]
    for table in tables:
        for draw in draws(table):
            if not halts(draw):
                if draw.table not in terms:
                    tables.append(draw.table)
                terms[draw.table][table] += draw.chance
                users[table].add(draw.table)
    for table in sorted(tables, key=cards_in_play, reverse=True):
        leaves = 1 - terms[table].pop(table, 0)
        terms[table] = Counter({other: share / leaves for other, share in terms[table].items()})
        for user in users.pop(table, set()) - {table}:
            weight = terms[user].pop(table)
            for other, share in terms[table].items():
                terms[user][other] += weight * share
                users[other].add(user)
    return {table: terms[table][None] for table in tables}


def first_chances(start, counts, levels):
    """The chances of 0, 1, ... draws of the kind that `counts`."""
    chances = []
    for _ in range(levels):
        visits, start = expected_visits(start, counts), Counter()
        chances.append(sum(times for table, times in visits.items() if not draws(table)))
        for table, times in visits.items():
            for draw in filter(counts, draws(table)):
                start[draw.table] += times * draw.chance
    return chances


def brute_force(deck, players, first, draw_from="previous", holder=None):
    """Means by (metric, seat), and the first chances of each law by metric."""
    means, pairs_left, start = Counter(), Counter(), {}
    undealt = tuple(frozenset(deck) - ({ODD} if seat != holder else set()) for seat in (1, 2))
    deals = {undealt: Fraction(1)} if holder else hands_after_discards(deck, players)
    for hands, chance in deals.items():
        has_maid = next(seat for seat, hand in enumerate(hands) if ODD in hand)
        table = Table(hands, seats_with_cards(hands, first - 1)[0], has_maid, draw_from)
        start[table] = chance
        pairs_left[cards_in_play(table) // 2] += chance
        means["pairs_left", None] += chance * (cards_in_play(table) // 2)
        if not all(hands):
            means["first_out", hands.index(frozenset()) + 1] += chance
    for table, times in expected_visits(start).items():
        for key, share in outcomes(table):
            means[key] += times * share
    return means, {
        "pairs_left": [pairs_left[pairs] for pairs in range(max(pairs_left) + 1)],
        "turns": first_chances(start, lambda draw: True, LEVELS["turns"]),
        "maid_picks": first_chances(start, lambda draw: draw.card == ODD, LEVELS["maid_picks"]),
    }


def outcomes(table):
    """What one visit to this table adds to each metric."""
    if cards_in_play(table) == 1:
        yield ("loses", table.drawer + 1), 1
        yield ("dealer_wins", None), not table.hands[-1]
        yield ("maid_holder_wins", None), not table.hands[table.dealt_the_maid]
    for chance, card, source, after in draws(table):
        yield ("turns", None), chance
        yield ("maid_picks", None), chance * (card == ODD)
        if all(table.hands) and not all(after.hands):
            yield ("first_out", (table.drawer if after.hands[source] else source) + 1), chance
