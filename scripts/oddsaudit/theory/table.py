"""Exact values as a tidy table."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

import pandas as pd

from oddsaudit.base.errors import InputError
from oddsaudit.base.progress import Progress, silently
from oddsaudit.model.game import Case, Kind, Metric
from oddsaudit.model.summary import Summary, check_summaries, summarised
from oddsaudit.model.tables import KEY_COLUMNS, key_cells, make_table
from oddsaudit.theory.facts import exact_value
from oddsaudit.theory.solving import estimate_work, solve_within_reach
from oddsaudit.theory.values import (
    EVERYTHING,
    Law,
    Number,
    OutOfReachError,
    Solution,
    Value,
    Wanted,
)

COLUMNS = (*KEY_COLUMNS, "value", "fraction", "sd", "method", "residual", "tail")
CUT = "cut"  # the method of floats that leave out the rarest states
RESTS_ON_A_CUT = (
    "the game's states never end, or are very many: these values rest on the likeliest, which a "
    "game leaves with a chance under 10⁻¹³, and they stay put under a deeper cut"
)


def exact_table(solved: Iterable[tuple[Case, Solution]]) -> pd.DataFrame:
    """Makes a row for each probability and mean, then one for each bar of its distribution."""
    return make_table((row for case, s in solved for row in _rows(case, s)), COLUMNS)


def solved_table(
    cases: Sequence[Case],
    summaries: Sequence[Summary] = (),
    progress: Progress = silently,
    metrics: Collection[str] = (),
) -> pd.DataFrame:
    """Solves the cases, and tabulates all their exact values or just the given `summaries`.

    With `metrics`, only those are solved for.
    """
    wanted = {case: _wanted(case, summaries, metrics) for case in cases}
    for case in cases:  # before any work is done
        try:
            estimate_work(case, replace(wanted[case], spread=False, laws=False))
        except OutOfReachError as error:
            raise _refusal(case, error) from None
    solved = ((case, _solution(case, wanted[case])) for case in progress(cases, "Solving"))
    if not summaries:
        return exact_table(solved)
    rows = (row for case, solution in solved for row in _summary_rows(case, solution, summaries))
    return make_table(rows, (*COLUMNS, "summary"))


def _wanted(case: Case, summaries: Sequence[Summary], metrics: Collection[str]) -> Wanted:
    """Works out the least that the solver must find for these summaries and metrics."""
    names = frozenset(name for name in case.metrics if name in metrics or not metrics)
    if not names:
        raise InputError(f"{case} has none of the listed metrics")
    if not summaries:
        return Wanted(names) if metrics else EVERYTHING
    check_summaries(case, summaries)
    summable = names & {metric.name for metric, _, _ in summarised(case, summaries)}
    if metrics and summable != names:
        raise InputError(f"{min(names - summable)} has none of these summaries; add --summary mean")
    return Wanted(
        metrics=summable,
        spread=Summary("sd") in summaries,
        laws=any(summary.needs_law for summary in summaries),
    )


def _refusal(case: Case, why: object) -> InputError:
    return InputError(f"{case} has no exact value: {why}. It can be simulated.")


def _solution(case: Case, wanted: Wanted) -> Solution:
    """Solves a case for the wanted metrics. Raises InputError if it is out of reach."""
    solution, out_of_reach = solve_within_reach(case, wanted)
    if out_of_reach:
        raise _refusal(case, out_of_reach)
    return {key: value for key, value in solution.items() if wanted.any_of(key.metric)}


def _summary_rows(
    case: Case, solution: Solution, summaries: Sequence[Summary]
) -> Iterator[dict[str, Any]]:
    """Yields a row for each summary of each metric; without a value if it is not known."""
    for metric, key, summary in summarised(case, summaries):
        if key not in solution:
            continue
        number = exact_value(summary, metric, solution[key])
        cells = {} if number is None else _number_cells(number)
        cells |= {"method": CUT} if cells and solution[key].cut is not None else {}
        yield key_cells(case, key, summary.level) | cells | {"summary": summary.name}


def fraction_text(number: Number) -> str | None:
    """Writes a fraction as "3/7" or "2". Returns None for a float."""
    if not isinstance(number, Fraction):
        return None
    # Decimal, because str() refuses an integer of more than 4,300 digits.
    numerator, denominator = (f"{Decimal(part):f}" for part in number.as_integer_ratio())
    return numerator if number.denominator == 1 else f"{numerator}/{denominator}"


def _rows(case: Case, solution: Solution) -> Iterator[dict[str, Any]]:
    """Yields a case's rows: each mean or probability, followed by the bars of its distribution."""
    for metric in case.metrics.values():
        for key in filter(solution.__contains__, case.keys_of(metric)):
            value = solution[key]
            spread = {"sd": _sd(metric, value), "residual": value.residual}
            cut = {} if value.cut is None else {"method": CUT}
            cells = key_cells(case, key)
            yield cells | _number_cells(value.mean) | spread | cut
            for level, chance, tail in _bars(value.law) if value.law else ():
                yield {**cells, "level": level, **_number_cells(chance), "tail": tail, **cut}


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
