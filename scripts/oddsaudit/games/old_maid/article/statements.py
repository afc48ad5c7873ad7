"""Checks the article's formulas, worked sums and statements, deck by deck."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from oddsaudit.claims.formulas.shipped import shipped_statement
from oddsaudit.claims.statements import Statement
from oddsaudit.games.old_maid.article.worked import deals_of_five_cards, worked_terms
from oddsaudit.model.game import Key
from oddsaudit.model.registry import make_case
from oddsaudit.theory.solving import solve
from oddsaudit.theory.values import Wanted

SOURCE = "lost_math_lessons"
MOST_PAIRS = 300
_DECKS = range(MOST_PAIRS + 1)
_RANGE = f"0 to {MOST_PAIRS} pairs"
_HALF = Fraction(1, 2)
_METRICS = "dealer_wins", "maid_holder_wins"


class Chances(NamedTuple):
    """Holds the chances of winning of the dealer, and of the player who is dealt the maid."""

    dealer: Fraction
    holder: Fraction


def exact_chances(pairs: int) -> Chances:
    solution = solve(make_case("old_maid", {"pairs": pairs}), Wanted(frozenset(_METRICS)))
    return Chances(*(Fraction(solution[Key(metric)].mean) for metric in _METRICS))


def check_statements() -> Iterator[Statement]:
    """Yields every worked example, formula and general statement of the article, checked."""
    exact = [exact_chances(pairs) for pairs in _DECKS]
    yield from _worked_examples()
    yield from map(shipped_statement, ("sums", "closed_forms"))
    yield from _trends(exact)
    yield _odd_against_even([chances.dealer for chances in exact])


def _worked_examples() -> Iterator[Statement]:
    """Checks the article's worked sums term by term, and its count of the five-card deals."""
    terms = list(worked_terms())
    for cards, group in groupby(terms, key=lambda term: term.cards):
        cells = [(t.pairs_left, name, cell) for t in group for name, cell in t.cells.items()]
        wrong = [
            f"{name} with {left} pairs left is {cell.exact}, not {cell.printed}"
            for left, name, cell in cells
            if not cell.is_right
        ]
        statement = f"The terms of the worked sums for {cards} cards are as printed."
        yield Statement(SOURCE, f"worked_{cards}", statement, f"{len(cells)} numbers", wrong)

    deals = deals_of_five_cards()
    counted = Counter(deal.cards_left for deal in deals)
    printed = {2 * t.pairs_left + 1: int(t.cells["deals"].printed) for t in terms if t.cards == 5}
    words = ", ".join(f"{ways} leave {left}" for left, ways in printed.items())
    wrong = [f"{counted[left]} leave {left}" for left in printed if counted[left] != printed[left]]
    statement = f"Of the deals of 5 cards, {words} in play."
    yield Statement(SOURCE, "deals", statement, f"all {len(deals)} deals", wrong)


def _trends(exact: list[Chances]) -> Iterator[Statement]:
    """Checks the article's statements on who is favoured, and on how that changes with the deck."""
    yield _for_every_deck(
        "dealer_favoured",
        "The dealer is always the more likely winner.",
        lambda p: exact[p].dealer > _HALF,
    )
    yield _for_every_deck(
        "holder_loses",
        "The player dealt the maid is always the more likely loser.",
        lambda p: exact[p].holder < _HALF,
    )
    yield _for_every_deck(
        "limit",
        "Both chances tend to 1/2.",
        lambda p: all(abs(chance - _HALF) <= Fraction(2, p + 1) for chance in exact[p]),
        detail="Checked as: each lies within 2/(p+1) of 1/2.",
    )
    yield _for_every_deck(
        "monotone",
        "Among even pair counts, and among odd ones, the dealer’s chance falls and the holder’s "
        "rises.",
        lambda p: (
            p < 2
            or (exact[p].dealer < exact[p - 2].dealer and exact[p].holder > exact[p - 2].holder)
        ),
    )


def _odd_against_even(dealer: list[Fraction]) -> Statement:
    """Checks that odd numbers of pairs favour the dealer, against either even neighbour."""

    def failures(step: int) -> list[str]:
        return [
            f"{p} against {p + step} pairs: {dealer[p]} and {dealer[p + step]}"
            for p in _DECKS[1:-1:2]
            if dealer[p] <= dealer[p + step]
        ]

    against_next, against_previous = failures(+1), failures(-1)
    return Statement(
        SOURCE,
        "odd_is_better",
        "An odd number of pairs is better for the dealer than an even one.",
        _RANGE,
        against_next + against_previous,
        detail=f"Against the next even count it {_outcome(against_next)}; "
        f"against the previous one it {_outcome(against_previous)}.",
        holds_in_another_reading=not (against_next and against_previous),
    )


def _outcome(failures: Iterable[str]) -> str:
    count = len(list(failures))
    return f"fails for {count} of the odd counts" if count else "always holds"


def _for_every_deck(
    name: str, statement: str, holds: Callable[[int], bool], detail: str = ""
) -> Statement:
    """Returns a statement with the numbers of pairs for which `holds` is false."""
    failures = [f"pairs={pairs}" for pairs in _DECKS if not holds(pairs)]
    return Statement(SOURCE, name, statement, _RANGE, failures, detail)
