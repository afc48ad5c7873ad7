"""The known mistakes of Old Maid programs."""

from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any

from oddsaudit.agreement.bugs import TOO_SMALL, Bug
from oddsaudit.games.old_maid.mistakes.player import MaidFault, Packing, simulate
from oddsaudit.model.game import Case, Key
from oddsaudit.simulation.blocks import Simulator
from oddsaudit.theory.solving import solve
from oddsaudit.theory.values import Solution, Value


def _solve_with_wrong_term(case: Case) -> Solution:
    """Solve a case, but divide the dealer's lead over 1/2 by (p+1)(p+2), not by (p+1)(p+3)."""
    solution, key, half = solve(case), Key("dealer_wins"), Fraction(1, 2)
    pairs = int(case.given["pairs"])
    lead = (solution[key].mean - half) * Fraction(pairs + 3, pairs + 2)
    return solution | {key: Value(half + lead)}


def _bug(number: int, name: str, fault: MaidFault, description: str, **more: Any) -> Bug:
    return Bug(number, name, "old_maid", description, partial(simulate, fault, Packing()), **more)


def _from_other_decks(fault: MaidFault) -> tuple[Simulator, ...]:
    """Make a player with this bug for each other order of a new deck than the usual one."""
    packings = [Packing(*switches) for switches in product((False, True), repeat=2)]
    return tuple(partial(simulate, fault, packing) for packing in packings[1:])


BUGS = (
    _bug(0, "old_maid_control", MaidFault.NONE, "No bug (control)", is_control=True),
    _bug(
        1,
        "wrong_first_player",
        MaidFault.DEALER_DRAWS_FIRST,
        "The dealer draws first",
        look_for="Who draws and who is drawn from. The seat that is dealt first also draws first.",
        same_as=lambda params: {"first": params.players},
    ),
    _bug(
        2,
        "no_first_discard",
        MaidFault.NO_FIRST_DISCARD,
        "Pairs are not discarded after the deal",
        look_for="A missing step between the deal and the first draw: everyone discards all pairs.",
    ),
    _bug(
        3,
        "biased_shuffle",
        MaidFault.BIASED_SHUFFLE,
        "The shuffle swaps each card with any card",
        look_for="A shuffle of your own. Card i may swap only with cards 0 to i; use a library’s.",
        other_forms=_from_other_decks(MaidFault.BIASED_SHUFFLE),
        excuse=TOO_SMALL,
    ),
    _bug(
        4,
        "shy_maid",
        MaidFault.SHY_MAID,
        "One draw of the maid in 100 is made again",
        look_for="A draw that is repeated or skewed. Every card of the hand is equally likely.",
        excuse=TOO_SMALL,
    ),
    _bug(
        5,
        "coin_toss",
        MaidFault.COIN_TOSS,
        "A coin toss names the winner",
        look_for="Where the result is set. The loser is whoever holds the last card.",
    ),
    _bug(
        6,
        "wrong_term",
        MaidFault.NONE,
        "The dealer’s formula has p + 2 for p + 3",
        solve=_solve_with_wrong_term,
    ),
    _bug(
        18,
        "dealer_dealt_first",
        MaidFault.DEALER_DEALT_FIRST,
        "The deal starts at the dealer",
        look_for="Who gets the first card. It goes to seat 1, and the dealer is dealt last.",
    ),
    _bug(
        19,
        "wrong_dealer",
        MaidFault.SEAT_1_CALLED_DEALER,
        "Seat 1 is taken for the dealer",
        look_for="Whose result is written as the dealer’s. The dealer is the last seat.",
    ),
    _bug(
        20,
        "maid_pairs",
        MaidFault.MAID_PAIRS,
        "The maid pairs with another card",
        look_for="The maid’s or joker’s rank. With card % 13, card 52 is an ace.",
        applies_to=lambda params: params.deck != "queen",
    ),
    _bug(
        21,
        "skip_after_exit",
        MaidFault.SKIP_AFTER_EXIT,
        "A turn is skipped when someone goes out",
        look_for="A player removed from a list while an index or a loop runs over that list.",
        applies_to=lambda params: params.players > 2,
    ),
    _bug(
        36,
        "cyclic_shuffle",
        MaidFault.CYCLIC_SHUFFLE,
        "The shuffle never leaves a card in its place",
        look_for="A shuffle of your own that is off by one. Card i may also swap with itself.",
        other_forms=_from_other_decks(MaidFault.CYCLIC_SHUFFLE),
    ),
)
