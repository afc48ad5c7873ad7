"""Exact values for one case."""

from pathlib import Path

from oddsaudit.games.registry import parse_identity
from oddsaudit.theory.solving import solve
from oddsaudit.theory.storage import write_solution
from oddsaudit.theory.values import OutOfReachError


def run(output: str, case: str) -> None:
    try:
        write_solution(Path(output), solve(parse_identity(case)))
    except OutOfReachError as error:
        write_solution(Path(output), {}, out_of_reach=str(error))
