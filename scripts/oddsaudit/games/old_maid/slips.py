"""Lists the slips that the audit looks for in a table of Old Maid numbers."""

from collections.abc import Iterator

from oddsaudit.claims.facts import Question
from oddsaudit.claims.slip import Slip, other_case, other_row
from oddsaudit.claims.verdicts import Code
from oddsaudit.games.old_maid.parameters import Parameters
from oddsaudit.model.variants import Changes

_REAL_DECKS = {51: "queen", 53: "joker"}


def slips(question: Question) -> Iterator[Slip]:
    """Yields Old Maid's own slips: another deck, a nearby row, and cards confused with pairs."""
    params = question.case.params
    if not isinstance(params, Parameters):
        return
    for deck, changes in _other_decks(params).items():
        yield from other_case(f"deck={deck}", question, changes, code=Code.OTHER_DECK)
    # With more players, other numbers of pairs are too costly to solve on a hunch.
    if params.pairs is None or params.players > 2:
        return
    pairs, cards = params.pairs, params.cards
    # Tables often set even and odd pairs apart, so that the next row is two pairs on.
    for step in (-1, 1, -2, 2):
        yield from other_row(question, "pairs", pairs + step)
    slip = "cards taken for pairs"
    yield from other_case(f"{slip}: the value for {cards} pairs", question, {"pairs": cards}, slip)
    if pairs % 2:
        slip, meant = "pairs taken for cards", {"pairs": pairs // 2}
        yield from other_case(f"{slip}: the value for {pairs} cards", question, meant, slip)


def other_rules(params: Parameters) -> list[Changes]:
    """Returns the other decks that `check` tries on a log, beyond the game's VARIANTS."""
    return list(_other_decks(params).values())


def _other_decks(params: Parameters) -> dict[str, Changes]:
    """Returns the decks that this one is easily taken for, each with its changes of parameters.

    A real deck is taken for the other real one, or for as many cards in distinct pairs.
    """
    if params.deck == "pairs":
        real = _REAL_DECKS.get(params.cards)
        return {real: {"deck": real, "pairs": None}} if real else {}
    decks: dict[str, Changes] = {deck: {"deck": deck} for deck in _REAL_DECKS.values()}
    if params.players <= 3:
        pairs = params.cards // 2
        decks[f"pairs pairs={pairs}"] = {"deck": "pairs", "ranks": None, "pairs": pairs}
    return decks
