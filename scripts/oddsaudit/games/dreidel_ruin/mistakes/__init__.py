"""The known mistakes of programs that play dreidel to the last coin."""

from functools import partial
from typing import Any

from oddsaudit.agreement.bugs import Bug
from oddsaudit.games.dreidel_ruin.mistakes.player import RuinFault, simulate
from oddsaudit.games.dreidel_ruin.parameters import Parameters

_NO_CAP = "A loop over a fixed number of spins. A game goes on until one player is left."
_SKIP_THEM = "Where the turn passes on. It must skip everyone who has left, for good."


def _goes_on_after_an_exit(params: Parameters) -> bool:
    return params.players > 2


def _bug(
    number: int, name: str, fault: RuinFault, description: str, cap: int = 0, **more: Any
) -> Bug:
    return Bug(number, name, "dreidel_ruin", description, partial(simulate, fault, cap), **more)


def _cut_short(cap: int) -> Bug:
    """Make the bug that stops a game after so many spins, with no winner."""
    description = f"Games are cut at {cap:,} spins, with no winner"
    return _bug(
        26,
        "no_winner_at_cap",
        RuinFault.CUT_SHORT,
        description,
        cap,
        look_for=_NO_CAP,
        with_cap=_cut_short,
    )


def _richest_wins(cap: int) -> Bug:
    """Make the bug that stops a game after so many spins, and lets the richest player win."""
    fault, description = (
        RuinFault.RICHEST_WINS_AT_CAP,
        f"The richest player wins after {cap:,} spins",
    )
    return _bug(
        27, "richest_wins_at_cap", fault, description, cap, look_for=_NO_CAP, with_cap=_richest_wins
    )


BUGS = (
    _bug(23, "dreidel_ruin_control", RuinFault.NONE, "No bug (control)", is_control=True),
    _bug(
        24,
        "ruin_second_seat_starts",
        RuinFault.SECOND_SEAT_STARTS,
        "Seat 2 spins first",
        look_for="A turn that passes on before the first spin, or an index that starts at 1.",
    ),
    _bug(
        25,
        "ruin_shin_vanishes",
        RuinFault.SHIN_VANISHES,
        "Shin is paid, but not into the pot",
        look_for="The branch for shin: what the spinner loses must be added to the pot.",
    ),
    _cut_short(100),
    _richest_wins(100),
    _bug(
        28,
        "eliminated_return",
        RuinFault.ELIMINATED_RETURN,
        "Eliminated players spin, and can win their way back in",
        look_for=_SKIP_THEM,
        applies_to=_goes_on_after_an_exit,
    ),
    _bug(
        29,
        "eliminated_take",
        RuinFault.ELIMINATED_TAKE,
        "Eliminated players spin, and take coins out of the game",
        look_for=_SKIP_THEM,
        applies_to=_goes_on_after_an_exit,
    ),
    _bug(
        30,
        "eliminated_counted",
        RuinFault.ELIMINATED_COUNTED,
        "The turns of eliminated players count as spins",
        look_for="A count that goes up before the test of whether the player is still in.",
        applies_to=_goes_on_after_an_exit,
    ),
    _bug(
        31,
        "broke_pay",
        RuinFault.BROKE_PAY,
        "The pot gets coins from players who have none",
        look_for="A pot that grows by what is owed, as in pot += players, not by what is paid.",
        applies_to=_goes_on_after_an_exit,
    ),
    _bug(
        32,
        "ante_on_credit",
        RuinFault.ANTE_ON_CREDIT,
        "Players with no coins ante, and go into debt",
        look_for="An ante that does not ask who can pay. Whoever cannot is out.",
    ),
    _bug(
        33,
        "first_pot_free",
        RuinFault.FIRST_POT_FREE,
        "The first pot comes from nowhere",
        look_for="A pot that starts full while nobody has paid. Coins count before the first ante.",
    ),
    _bug(
        34,
        "last_spin_uncounted",
        RuinFault.LAST_SPIN_UNCOUNTED,
        "The last spin is not counted",
        look_for="A loop that is left before the count goes up. The deciding spin counts too.",
    ),
)
