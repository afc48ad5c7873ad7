"""Checks what Nahin, Feinerman and Trachtenberg say about dreidel against the solver."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise, product

from oddsaudit.base.wording import span
from oddsaudit.claims.formulas.shipped import shipped_formulas, shipped_statement
from oddsaudit.claims.statements import Statement
from oddsaudit.model.game import Key
from oddsaudit.model.registry import make_case
from oddsaudit.published import ARTICLES, LITERATURE
from oddsaudit.theory.solving import solve
from oddsaudit.theory.values import Wanted

MOST_PLAYERS = 100
_MEANS = Wanted(frozenset({"winnings"}), spread=False, laws=False)


def mean_winnings(players: int, **rules: object) -> list[Fraction]:
    """Returns each seat's exact mean winnings under these rules."""
    solution = solve(make_case("dreidel", {"players": players, **rules}), _MEANS)
    return [Fraction(solution[Key("winnings", seat)].mean) for seat in range(1, players + 1)]


def pay_of_each_spin(players: int, spins: int, **rules: object) -> list[Fraction]:
    """Returns what the first, second, … spin pays its spinner on average.

    That is what the spin adds to everyone's winnings.
    """
    totals = [sum(mean_winnings(players, stop_after=s, **rules)) for s in range(1, spins + 1)]
    return [Fraction(after - before) for before, after in pairwise([0, *totals])]


def check_nahin() -> Iterator[Statement]:
    """Yields Nahin's statements that dreidel is unfair, and his formula, each checked."""
    tables = {n: mean_winnings(n) for n in range(2, MOST_PLAYERS + 1)}
    checked = f"2 to {MOST_PLAYERS} players"
    yield Statement(
        "nahin",
        "unfair",
        "The game is not fair.",
        checked,
        [f"players={n}" for n, won in tables.items() if any(a <= b for a, b in pairwise(won))],
        detail="Checked as: each seat wins less than the one before it.",
    )
    yield Statement(
        "nahin",
        "last_seats",
        "The more players, the worse the last seats fare.",
        checked,
        [
            f"players={n}"
            for n in list(tables)[1:]
            if any(tables[n][-back] >= tables[n - 1][-back] for back in (1, 2))
        ],
        detail="Checked for the last seat and the last but one.",
    )
    yield shipped_statement("closed_form")


def check_literature() -> Iterator[Statement]:
    """Yields Feinerman's formula for a spin's pay and Trachtenberg's fair penalty, checked."""
    axes = shipped_formulas("spin_pays")[0].axes
    players, last_spin = [int(n) for n in axes["players"]], axes["stop_after"][-1]
    checked = f"{span(players)} players, spins 1 to {last_spin}"
    yield replace(shipped_statement("spin_pays"), checked=checked)
    antes, penalties, spins = (1, 2), [Fraction(halves, 2) for halves in range(25)], 6
    yield Statement(
        "trachtenberg",
        "fair_penalty",
        "With n players, every spin pays the same exactly when penalty/ante = n/2.",
        f"{players[0]} to {players[-1]} players, antes {antes[0]} and {antes[1]}, "
        f"penalties 0 to {penalties[-1]} in halves, spins 1 to {spins}",
        [
            f"players={n} ante={ante} penalty={penalty}"
            for n, ante, penalty in product(players, antes, penalties)
            if (len(set(pay_of_each_spin(n, spins, ante=ante, penalty=penalty))) == 1)
            != (penalty / ante == Fraction(n, 2))
        ],
    )


STATEMENTS = {ARTICLES: check_nahin, LITERATURE: check_literature}
