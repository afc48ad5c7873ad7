"""Solves a case with its game's solver, and estimates what that costs."""

from contextlib import suppress

from oddsaudit.model.game import Case
from oddsaudit.model.registry import load_part
from oddsaudit.theory.values import EVERYTHING, OutOfReachError, Solution, Wanted


def solve(case: Case, wanted: Wanted = EVERYTHING) -> Solution:
    """Exact values from the rules. Raises OutOfReachError for a case past the solver's limit."""
    solution: Solution = load_part(case.game, "solver").solve(case.params, wanted)
    return solution


def estimate_work(case: Case, wanted: Wanted) -> float:
    """Estimates the nanoseconds that `solve` takes. Raises OutOfReachError as that does.

    No clock is read, so the estimate is the same on every machine.
    """
    solver = load_part(case.game, "solver")
    return solver.nanoseconds(case.params, wanted) if hasattr(solver, "nanoseconds") else 1e7


def solve_within_reach(case: Case, wanted: Wanted = EVERYTHING) -> tuple[Solution, str | None]:
    """Solves for what is wanted or, if that is out of reach, for the means alone.

    If those are out of reach too, the solution is empty and the reason comes with it.
    """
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
    """Lists what to ask a solver for, in turn: all that is wanted, then only its means."""
    return wanted, Wanted(wanted.metrics, spread=False, laws=False)
