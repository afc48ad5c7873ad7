"""Exact values for Old Maid."""

from oddsaudit.games.old_maid.parameters import Parameters
from oddsaudit.games.old_maid.solver import duel
from oddsaudit.theory.values import Solution, Wanted


def solve(params: Parameters, wanted: Wanted) -> Solution:
    if params.uses_only(duel.SUPPORTS):
        return duel.solve(params, wanted)
    _positions(params)  # refuses a case past the limit without the next import
    from oddsaudit.games.old_maid.solver import circle  # slow to import

    return circle.solve(params, wanted)


def nanoseconds(params: Parameters, wanted: Wanted) -> float:
    if params.uses_only(duel.SUPPORTS):
        return (1e4 + 25 * params.cards) * params.cards * (1 + wanted.spread) + 3e7 * wanted.laws
    return 5e5 * params.cards + _positions(params) * (1e4 if wanted.laws else 4e3)


def _positions(params: Parameters) -> float:
    """Estimates a circle's positions. Raises OutOfReachError if they are too many."""
    from oddsaudit.games.old_maid.solver.circle_limits import check_reach
    from oddsaudit.games.old_maid.solver.circle_positions import Circle

    return check_reach(Circle.of(params))
