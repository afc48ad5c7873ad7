"""Exact values for one case."""

from pathlib import Path

from oddsaudit.model.registry import parse_identity
from oddsaudit.theory.solving import solve_within_reach
from oddsaudit.theory.storage import write_solution


def run(output: Path, case: str) -> None:
    write_solution(output, *solve_within_reach(parse_identity(case)))
