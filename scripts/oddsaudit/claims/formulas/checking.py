"""Compares a formula with the exact values, point by point."""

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
from oddsaudit.model.printed import short_fraction
from oddsaudit.model.tables import KEY_COLUMNS, key_cells, make_table
from oddsaudit.theory.solving import estimate_work, solve
from oddsaudit.theory.values import Number, OutOfReachError, Value, Wanted

COLUMNS = (*KEY_COLUMNS, "exact", "fraction", "formula", "formula_fraction", "error", "verdict")
FLOAT_TOLERANCE = Fraction(1, 10**9)  # for a solver's floats: of their size, or of 1 if more

_MOST_MINUTES = 30  # of estimated work for the solver
_FRACTION_DIGITS = 1000


class PointCheck(NamedTuple):
    """Holds the formula's value and the exact value for one case and seat."""

    point: Point
    given: Exact | str  # the formula's value, or why it has none
    exact: Number
    tolerance: Fraction

    @property
    def error(self) -> Fraction | None:
        """Returns the formula's value less the exact one, or None where it is undefined."""
        return None if isinstance(self.given, str) else self.given - Fraction(self.exact)

    def matches(self, number: Exact | str) -> bool:
        """Tells whether `number` equals the exact value, within a float solver's tolerance."""
        if isinstance(number, str):
            return False
        if not self.tolerance:
            return number == self.exact
        return abs(number - Fraction(self.exact)) <= self.tolerance

    @property
    def holds(self) -> bool:
        return self.matches(self.given)

    @property
    def verdict(self) -> str:
        if self.holds:
            return "holds"
        return "undefined" if self.error is None else "fails"


@dataclass(frozen=True)
class CheckedFormula:
    """Holds a formula with its comparison at every point of its range."""

    formula: Formula
    comparisons: Sequence[PointCheck]

    @cached_property
    def failures(self) -> list[PointCheck]:
        return [each for each in self.comparisons if not each.holds]

    def table(self) -> pd.DataFrame:
        """Returns a row for each point, with both values, the error and the verdict."""
        rows = (
            key_cells(*each.point)
            | {
                "exact": float(each.exact),
                "fraction": as_fraction(each.exact),
                "formula": as_float(each.given),
                "formula_fraction": as_fraction(each.given),
                "error": as_float(each.error),
                "verdict": each.verdict,
            }
            for each in self.comparisons
        )
        return make_table(rows, COLUMNS)


def check_formulas(
    formulas: Sequence[Formula], progress: Progress = silently
) -> list[CheckedFormula]:
    """Compares each formula with the exact values at all its points, solving each case once.

    Raises InputError, before it solves any case, if a formula or its range is too costly.
    """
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
    """Returns the formula's value at each of its points, or why it has none there.

    Raises InputError if the formula, or the exact values to compare it with, cost too much.
    """
    _require_solvable(formula)
    try:
        return evaluate(formula.expression, [point.variables for point in formula.points])
    except ValueError as error:
        raise InputError(f"the formula is refused: {error}") from None


def _require_solvable(formula: Formula) -> None:
    """Raises InputError if a case of the formula has no exact value, or all take too long."""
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


def as_float(number: Number | str | None) -> float | None:
    """Returns the number as a float, or None if it is undefined or too large for one."""
    if number is None or isinstance(number, str) or not -(10**300) < number < 10**300:
        return None
    return float(number)


def as_fraction(number: Number | str) -> str | None:
    """Writes an exact number as "19/35".

    A float, or a fraction of over 1,000 digits, gives None.
    """
    if isinstance(number, str | float):
        return None
    return short_fraction(Fraction(number), _FRACTION_DIGITS)


def _wanted(formulas: Sequence[Formula]) -> dict[Case, Wanted]:
    """Returns for each case of these formulas the metrics that the solver must compute."""
    metrics: dict[Case, set[str]] = {}
    for formula in formulas:
        for case, key in formula.points:
            metrics.setdefault(case, set()).add(key.metric)
    return {case: Wanted(frozenset(m), spread=False, laws=False) for case, m in metrics.items()}


def _compare(point: Point, given: Exact | str, value: Value) -> PointCheck:
    """Pairs the formula's value with the solver's, allowing a tolerance only if that is a float."""
    if not isinstance(value.mean, float):
        return PointCheck(point, given, value.mean, Fraction(0))
    size = max(Fraction(1), abs(Fraction(value.mean)))
    return PointCheck(
        point, given, value.mean, (FLOAT_TOLERANCE + Fraction(value.residual or 0)) * size
    )
