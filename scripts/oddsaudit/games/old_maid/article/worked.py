"""Recomputes the article's worked examples: its sums for the smallest decks, and its deals."""

import csv
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

from oddsaudit.games.old_maid.solver.duel import count_deals, drawer_wins, holder_wins
from oddsaudit.published import WORKED_SUMS

MAID = "Q♠"
FIVE_CARDS = ("A♥", "A♦", "2♥", "2♦", MAID)


@dataclass(frozen=True)
class WorkedNumber:
    """Holds a number of a worked sum as the article prints it, and its exact value."""

    printed: str
    exact: Fraction

    @property
    def is_right(self) -> bool:
        return Fraction(self.printed) == self.exact


@dataclass(frozen=True)
class Term:
    """Holds one line of a worked sum: the deals that leave so many pairs, and who then wins."""

    cards: int
    pairs_left: int
    cells: dict[str, WorkedNumber]


@dataclass(frozen=True)
class Deal:
    """Holds the two hands of a deal: the first player's and the dealer's."""

    first: tuple[str, ...]
    dealer: tuple[str, ...]

    @property
    def after_discards(self) -> "Deal":
        return Deal(_without_pairs(self.first), _without_pairs(self.dealer))

    @property
    def cards_left(self) -> int:
        return len(self.after_discards.first + self.after_discards.dealer)


def worked_terms() -> Iterator[Term]:
    """Yields each line of the article's worked sums, with the exact value beside each number."""
    with WORKED_SUMS.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        cards, pairs_left = int(row["cards"]), int(row["pairs_left"])
        deals, wins = count_deals(cards // 2), drawer_wins(cards // 2)
        start = next(position for position in deals if position.pairs_left == pairs_left)
        exact = {
            "deals": Fraction(deals[start]),
            "all_deals": Fraction(sum(deals.values())),
            "dealer_wins": 1 - wins[start],
            "maid_holder_wins": holder_wins(start, wins),
        }
        yield Term(
            cards, pairs_left, {name: WorkedNumber(row[name], x) for name, x in exact.items()}
        )


def deals_of_five_cards() -> list[Deal]:
    """Returns all ten deals of five cards, ordered by the cards left after discarding pairs."""
    deals = (
        Deal(hand, tuple(card for card in FIVE_CARDS if card not in hand))
        for hand in combinations(FIVE_CARDS, 3)
    )
    return sorted(deals, key=lambda deal: deal.cards_left)


def _without_pairs(hand: tuple[str, ...]) -> tuple[str, ...]:
    ranks = Counter(card[0] for card in hand)
    return tuple(card for card in hand if ranks[card[0]] == 1)
