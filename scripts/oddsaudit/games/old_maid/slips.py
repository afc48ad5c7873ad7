"""Slips that the audit looks for in a table of Old Maid numbers."""

from collections.abc import Iterator

from oddsaudit.claims.facts import Question
from oddsaudit.claims.slip import Slip, other_case, other_row
from oddsaudit.games.old_maid.parameters import Parameters


def slips(question: Question) -> Iterator[Slip]:
    params = question.case.params
    # With more players, another deck is too costly to solve on a hunch.
    if not isinstance(params, Parameters) or params.pairs is None or params.players > 2:
        return
    pairs, cards = params.pairs, params.cards
    # Tables often set even and odd pairs apart, so that the next row is two pairs on.
    for step in (-1, 1, -2, 2):
        yield from other_row(question, "pairs", pairs + step)
    yield from other_case(
        f"cards taken for pairs: the value for {cards} pairs", question, {"pairs": cards}
    )
    if pairs % 2:
        yield from other_case(
            f"pairs taken for cards: the value for {pairs} cards", question, {"pairs": pairs // 2}
        )
