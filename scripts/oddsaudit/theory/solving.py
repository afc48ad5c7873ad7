"""The one door to every game's solver."""

from contextlib import suppress

from oddsaudit.model.game import Case
from oddsaudit.model.registry import load_part
from oddsaudit.theory.values import EVERYTHING, OutOfReachError, Solution, Wanted


def solve(case: Case, wanted: Wanted = EVERYTHING) -> Solution:
    """Exact values from the rules. Raises OutOfReachError for a case past the solver's limit."""
    solution: Solution = load_part(case.game, "solver").solve(case.params, wanted)
    return solution


def estimate_work(case: Case, wanted: Wanted) -> float:
    """Roughly what `solve` would cost, in nanoseconds but never from a clock. Raises as it does."""
    solver = load_part(case.game, "solver")
    return solver.nanoseconds(case.params, wanted) if hasattr(solver, "nanoseconds") else 1e7


def solve_within_reach(case: Case, wanted: Wanted = EVERYTHING) -> tuple[Solution, str | None]:
    """What is wanted, or else its means alone, or else nothing and the reason."""
    for asked in _fallbacks(wanted):
        try:
            return solve(case, asked), None
        except OutOfReachError as error:
            reason = str(error)
    return {}, reason


def work_within_reach(case: Case) -> float:
    """Estimates the nanoseconds that `solve_within_reach` takes for everything about a case."""
    for asked in _fallbacks(EVERYTHING):
        with suppress(OutOfReachError):
            return estimate_work(case, asked)
    return 0


def _fallbacks(wanted: Wanted) -> tuple[Wanted, Wanted]:
    return wanted, Wanted(wanted.metrics, spread=False, laws=False)
