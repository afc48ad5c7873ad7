"""A solution on disk, between the job that solves a case and those that use it."""

from fractions import Fraction
from pathlib import Path
from typing import Any

from oddsaudit.base.files import read_sealed, write_sealed
from oddsaudit.model.game import Key
from oddsaudit.theory.values import Law, Number, Solution, Value


def write_solution(path: Path, solution: Solution, out_of_reach: str | None = None) -> None:
    values = [[*key, *_store_value(value)] for key, value in solution.items()]
    write_sealed(path, {"values": values, "out_of_reach": out_of_reach})


def read_solution(path: Path) -> tuple[Solution, str | None]:
    """The solution, and the reason if it is empty."""
    stored = read_sealed(path)
    solution = {Key(metric, seat): _load_value(*rest) for metric, seat, *rest in stored["values"]}
    return solution, stored["out_of_reach"]


def _store_value(value: Value) -> list[Any]:
    law = value.law and [_store(x) for x in (*value.law.chances, value.law.tail)]
    variance = None if value.variance is None else _store(value.variance)
    return [_store(value.mean), variance, value.kurtosis, law, value.residual]


def _load_value(mean: Any, variance: Any, kurtosis: Any, law: Any, residual: Any) -> Value:
    return Value(
        _load(mean),
        None if variance is None else _load(variance),
        kurtosis,
        law and Law([_load(x) for x in law[:-1]], _load(law[-1])),
        residual,
    )


def _store(number: Number) -> list[str] | float:
    # In hexadecimal, which has no limit on the number of digits.
    if isinstance(number, Fraction):
        return [hex(number.numerator), hex(number.denominator)]
    return float(number)


def _load(stored: list[str] | float) -> Number:
    if isinstance(stored, list):
        return Fraction(int(stored[0], 16), int(stored[1], 16))
    return stored
