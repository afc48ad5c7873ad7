"""The known mistakes of Old Maid programs."""

from fractions import Fraction
from functools import partial

from oddsaudit.agreement.bugs import TOO_SMALL, Bug
from oddsaudit.games.old_maid.mistakes.player import Fault, simulate
from oddsaudit.model.game import Case, Key
from oddsaudit.theory.solving import solve
from oddsaudit.theory.values import Solution, Value


def _solve_with_wrong_term(case: Case) -> Solution:
    """The dealer's lead over 1/2 is divided by (p+1)(p+2), where (p+1)(p+3) is right."""
    solution, key, half = solve(case), Key("dealer_wins"), Fraction(1, 2)
    pairs = int(case.given["pairs"])
    lead = (solution[key].mean - half) * Fraction(pairs + 3, pairs + 2)
    return solution | {key: Value(half + lead)}


def _bug(number: int, name: str, description: str, fault: Fault, excuse: str | None = None) -> Bug:
    return Bug(number, name, "old_maid", description, partial(simulate, fault), excuse=excuse)


_RIGHT = partial(simulate, Fault.NONE)

BUGS = (
    Bug(0, "old_maid_control", "old_maid", "No bug (control)", _RIGHT, is_control=True),
    _bug(1, "wrong_first_player", "The dealer draws first", Fault.DEALER_DRAWS_FIRST),
    _bug(2, "no_first_discard", "Pairs are not discarded after the deal", Fault.NO_FIRST_DISCARD),
    _bug(
        3,
        "biased_shuffle",
        "The shuffle swaps each card with any card",
        Fault.BIASED_SHUFFLE,
        TOO_SMALL,
    ),
    _bug(4, "shy_maid", "One draw of the maid in 100 is made again", Fault.SHY_MAID, TOO_SMALL),
    _bug(5, "coin_toss", "A coin toss names the winner", Fault.COIN_TOSS),
    Bug(
        6,
        "wrong_term",
        "old_maid",
        "The dealer’s formula has p + 2 for p + 3",
        _RIGHT,
        solve=_solve_with_wrong_term,
    ),
)
