"""Exact values for one case."""

from pathlib import Path

from oddsaudit.model.registry import parse_identity
from oddsaudit.theory.solving import solve_within_reach
from oddsaudit.theory.storage import write_solution


def run(output: str, case: str) -> None:
    write_solution(Path(output), *solve_within_reach(parse_identity(case)))
