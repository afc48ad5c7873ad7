"""Exact values for dreidel to the last coin, from its Markov chain.

A state is the hands of those still in, the spinner's first; the pot holds the other coins. If a
face of chance p leads from state s to s′, the mean length t and a player's chance w satisfy

    t(s) = 1 + Σ p·t(s′)          t = 0 when at most one player is left
    w(s) = Σ p·w(s′)              w = 1 for the last one in, and 0 for one who has left

Nobody comes back, so these are solved for 2 players, then for 3, and so on.
"""

from oddsaudit.games.dreidel_ruin.parameters import Parameters
from oddsaudit.games.dreidel_ruin.solver.limits import check_reach as nanoseconds
from oddsaudit.theory.values import Solution, Wanted

__all__ = ["nanoseconds", "solve"]


def solve(params: Parameters, wanted: Wanted) -> Solution:
    from oddsaudit.games.dreidel_ruin.solver import metrics  # planning a build needs no Numba

    return metrics.solve(params, wanted)
