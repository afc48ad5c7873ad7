"""Exact values for Old Maid."""

from oddsaudit.games.old_maid.parameters import Parameters
from oddsaudit.games.old_maid.solver import duel
from oddsaudit.theory.values import Solution, Wanted


def solve(params: Parameters, wanted: Wanted) -> Solution:
    if params.uses_only(duel.SUPPORTS):
        return duel.solve(params, wanted)
    from oddsaudit.games.old_maid.solver import circle  # slow to import

    return circle.solve(params, wanted)
