"""A solution on disk, between the job that solves a case and those that use it."""

from dataclasses import fields
from fractions import Fraction
from pathlib import Path
from typing import Any

from oddsaudit.base.files import read_sealed, write_sealed
from oddsaudit.model.game import Key
from oddsaudit.theory.values import Law, Solution, Value


def write_solution(path: Path, solution: Solution, out_of_reach: str | None = None) -> None:
    values = [[*key, _stored(value)] for key, value in solution.items()]
    write_sealed(path, {"values": values, "out_of_reach": out_of_reach})


def read_solution(path: Path) -> tuple[Solution, str | None]:
    """Reads a stored solution, and the reason why it is empty if the case is out of reach."""
    stored, solution = read_sealed(path), {}
    for metric, seat, value in stored["values"]:
        mean, variance, kurtosis, law, *errors = _loaded(value)
        solution[Key(metric, seat)] = Value(mean, variance, kurtosis, law and Law(*law), *errors)
    return solution, stored["out_of_reach"]


def _stored(part: object) -> object:
    """Turns a value, or any part of one, into what JSON can hold. A fraction becomes text."""
    if isinstance(part, Fraction):
        return f"{part.numerator:x}/{part.denominator:x}"  # hexadecimal has no limit on digits
    if isinstance(part, Value | Law):
        part = [getattr(part, field.name) for field in fields(part)]
    return list(map(_stored, part)) if isinstance(part, list | tuple) else part


def _loaded(part: object) -> Any:
    """Turns the text that `_stored` wrote back into fractions, inside any lists."""
    if isinstance(part, str):
        return Fraction(*(int(digits, 16) for digits in part.split("/")))
    return list(map(_loaded, part)) if isinstance(part, list) else part
