"""Exact values as a tidy table."""

import math
from collections.abc import Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from typing import Any

import pandas as pd

from oddsaudit.base.errors import InputError
from oddsaudit.model.game import Case, Kind, Metric
from oddsaudit.model.tables import KEY_COLUMNS, key_cells, make_table
from oddsaudit.theory.solving import solve_within_reach
from oddsaudit.theory.values import Law, Number, Solution, Value

COLUMNS = (*KEY_COLUMNS, "value", "fraction", "sd", "method", "residual", "tail")


def exact_table(solved: Iterable[tuple[Case, Solution]]) -> pd.DataFrame:
    """A row for each probability and mean, then a row for each bar of its distribution."""
    return make_table((row for case, s in solved for row in _rows(case, s)), COLUMNS)


def solved_table(case: Case) -> pd.DataFrame:
    solution, out_of_reach = solve_within_reach(case)
    if out_of_reach:
        raise InputError(f"{case} has no exact value: {out_of_reach}. It can be simulated.")
    return exact_table([(case, solution)])


def fraction_text(number: Number) -> str | None:
    if not isinstance(number, Fraction):
        return None
    # Decimal, because str() refuses an integer of more than 4,300 digits.
    numerator, denominator = (f"{Decimal(part):f}" for part in number.as_integer_ratio())
    return numerator if number.denominator == 1 else f"{numerator}/{denominator}"


def _rows(case: Case, solution: Solution) -> Iterator[dict[str, Any]]:
    for metric in case.metrics.values():
        for key in filter(solution.__contains__, case.keys_of(metric)):
            value = solution[key]
            spread = {"sd": _sd(metric, value), "residual": value.residual}
            yield key_cells(case, key) | _number_cells(value.mean) | spread
            for level, chance, tail in _bars(value.law) if value.law else ():
                yield key_cells(case, key, level) | _number_cells(chance) | {"tail": tail}


def _number_cells(number: Number) -> dict[str, Any]:
    fraction = fraction_text(number)
    method = "fraction" if fraction else "float"
    return {"value": float(number), "fraction": fraction, "method": method}


def _sd(metric: Metric, value: Value) -> float | None:
    variance = value.mean * (1 - value.mean) if metric.kind is Kind.PROPORTION else value.variance
    return None if variance is None else math.sqrt(max(0, variance))


def _bars(law: Law) -> Iterator[tuple[int, Number, float]]:
    """Each possible value, its chance, and the chance of any larger one."""
    bars, tail = [], float(law.tail)
    for level, chance in reversed(list(enumerate(law.chances))):
        if chance:
            bars.append((level, chance, tail))
        tail += float(chance)
    return reversed(bars)
