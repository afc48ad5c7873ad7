"""Exact values for Old Maid."""

from oddsaudit.games.old_maid.parameters import Parameters
from oddsaudit.games.old_maid.solver import duel
from oddsaudit.theory.values import Solution, Wanted


def solve(params: Parameters, wanted: Wanted) -> Solution:
    if params.uses_only(duel.SUPPORTS):
        return duel.solve(params, wanted)
    from oddsaudit.games.old_maid.solver import circle  # slow to import

    return circle.solve(params, wanted)


def nanoseconds(params: Parameters, wanted: Wanted) -> float:
    if params.uses_only(duel.SUPPORTS):
        return (1e4 + 25 * params.cards) * params.cards * (1 + wanted.spread) + 3e7 * wanted.laws
    from oddsaudit.games.old_maid.solver import circle
    from oddsaudit.games.old_maid.solver.circle_positions import Circle

    return 5e5 * params.cards + circle.check_reach(Circle.of(params)) * (
        1e4 if wanted.laws else 4e3
    )
