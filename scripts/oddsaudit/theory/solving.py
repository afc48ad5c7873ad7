"""The one door to every game's solver."""

from oddsaudit.games.model import Case
from oddsaudit.games.registry import load_part
from oddsaudit.theory.values import EVERYTHING, Solution, Wanted


def solve(case: Case, wanted: Wanted = EVERYTHING) -> Solution:
    """Exact values from the rules. Raises OutOfReachError for a case past the solver's limit."""
    solution: Solution = load_part(case.game, "solver").solve(case.params, wanted)
    return solution
