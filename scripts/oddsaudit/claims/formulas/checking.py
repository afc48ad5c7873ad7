"""Holds a formula against the exact values, point by point."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from oddsaudit.base.errors import InputError
from oddsaudit.base.progress import Progress, silently
from oddsaudit.claims.formulas.arithmetic import Exact, evaluate
from oddsaudit.claims.formulas.formula import Formula, Point
from oddsaudit.model.game import Case
from oddsaudit.model.tables import KEY_COLUMNS, key_cells, make_table
from oddsaudit.theory.solving import estimate_work, solve
from oddsaudit.theory.values import Number, OutOfReachError, Value, Wanted

COLUMNS = (*KEY_COLUMNS, "exact", "fraction", "formula", "formula_fraction", "error", "verdict")
FLOAT_TOLERANCE = Fraction(1, 10**9)  # for a solver's floats: of their size, or of 1 if more

_MOST_MINUTES = 30  # of estimated work for the solver
_LONGEST_FRACTION = 10**1000


class PointCheck(NamedTuple):
    point: Point
    given: Exact | str  # the formula's value, or why it has none
    exact: Number
    tolerance: Fraction

    @property
    def error(self) -> Fraction | None:
        return None if isinstance(self.given, str) else self.given - Fraction(self.exact)

    def matches(self, number: Exact | str) -> bool:
        if isinstance(number, str):
            return False
        if not self.tolerance:
            return number == self.exact
        return abs(number - Fraction(self.exact)) <= self.tolerance

    @property
    def holds(self) -> bool:
        return self.matches(self.given)


@dataclass(frozen=True)
class CheckedFormula:
    formula: Formula
    comparisons: Sequence[PointCheck]

    @cached_property
    def failures(self) -> list[PointCheck]:
        return [each for each in self.comparisons if not each.holds]

    def table(self) -> pd.DataFrame:
        rows = (
            key_cells(*each.point)
            | {
                "exact": float(each.exact),
                "fraction": as_fraction(each.exact),
                "formula": as_float(each.given),
                "formula_fraction": as_fraction(each.given),
                "error": as_float(each.error),
                "verdict": "holds"
                if each.holds
                else "undefined"
                if each.error is None
                else "fails",
            }
            for each in self.comparisons
        )
        return make_table(rows, COLUMNS)


def check_formulas(
    formulas: Sequence[Formula], progress: Progress = silently
) -> list[CheckedFormula]:
    """Each case is solved once. Raises InputError, before it solves any, for what is too costly."""
    values = [values_of(formula) for formula in formulas]
    wanted = _wanted(formulas)
    solutions = {case: solve(case, wanted[case]) for case in progress(list(wanted), "Solving")}
    return [
        CheckedFormula(
            formula,
            [
                _compare(point, value, solutions[point.case][point.key])
                for point, value in zip(formula.points, given, strict=True)
            ],
        )
        for formula, given in zip(formulas, values, strict=True)
    ]


def values_of(formula: Formula) -> list[Exact | str]:
    """Raises InputError if they, or the exact values, are out of reach."""
    work = 0.0
    for case, wanted in _wanted([formula]).items():
        try:
            work += estimate_work(case, wanted)
        except OutOfReachError as error:
            raise InputError(f"{case} has no exact value ({error}); narrow the range") from None
        if work > _MOST_MINUTES * 60e9:
            raise InputError(
                f"solving these cases would take over {_MOST_MINUTES} minutes; narrow the range"
            )
    try:
        return evaluate(formula.expression, [point.variables for point in formula.points])
    except ValueError as error:
        raise InputError(f"the formula is refused: {error}") from None


def as_float(number: Number | str | None) -> float | None:
    if number is None or isinstance(number, str) or not -(10**300) < number < 10**300:
        return None
    return float(number)


def as_fraction(number: Number | str) -> str | None:
    if isinstance(number, str | float):
        return None
    is_short = max(abs(number.numerator), number.denominator) < _LONGEST_FRACTION
    return str(number) if is_short else None


def _wanted(formulas: Sequence[Formula]) -> dict[Case, Wanted]:
    metrics: dict[Case, set[str]] = {}
    for formula in formulas:
        for case, key in formula.points:
            metrics.setdefault(case, set()).add(key.metric)
    return {case: Wanted(frozenset(m), spread=False, laws=False) for case, m in metrics.items()}


def _compare(point: Point, given: Exact | str, value: Value) -> PointCheck:
    if not isinstance(value.mean, float):
        return PointCheck(point, given, value.mean, Fraction(0))
    size = max(Fraction(1), abs(Fraction(value.mean)))
    return PointCheck(
        point, given, value.mean, (FLOAT_TOLERANCE + Fraction(value.residual or 0)) * size
    )
