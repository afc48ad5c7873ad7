"""Exact values as the user asks for them: some metrics, so many digits, long or wide."""

import math
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import product
from typing import Any

import pandas as pd

from oddsaudit.base.errors import InputError
from oddsaudit.base.fields import parse_number, parse_whole, write
from oddsaudit.base.progress import Progress, silently
from oddsaudit.model.ranges import parse_cases, parse_values
from oddsaudit.model.registry import check_metrics, make_case, open_game
from oddsaudit.model.summary import Summary
from oddsaudit.model.tables import make_table, records
from oddsaudit.theory.table import CUT, RESTS_ON_A_CUT, solved_table

MOST_DIGITS = 30
_KNOWN_DIGITS = 10  # of a float that solves equations


def handout(
    game: str,
    given: Mapping[str, object],
    summaries: Sequence[Summary] = (),
    metric: str | Iterable[str] = (),
    digits: object = None,
    wide: bool = False,
    progress: Progress = silently,
) -> pd.DataFrame:
    """Makes the table of `oddsaudit exact`. Rounded numbers are Decimals, to keep last zeros."""
    game = open_game(game)
    cases, metrics = parse_cases(game, given), _names(metric)
    check_metrics(game, metrics)
    decimals = None if digits is None else _parse_digits(digits)
    table = solved_table(cases, summaries, progress, metrics)
    is_cut = (table["method"] == CUT).any()
    if decimals is not None:
        table = _rounded(table, decimals)
    if wide:
        table = _widened(table, _typed_by_label(game, given), metrics)
    table.attrs = {"note": RESTS_ON_A_CUT} if is_cut else {}
    return table


def with_floats(table: pd.DataFrame) -> pd.DataFrame:
    """Turns a table's Decimals into floats, for a program that reads it."""
    rounded = [name for name in table if any(isinstance(x, Decimal) for x in table[name])]
    return table.astype(dict.fromkeys(rounded, float))


def _names(given: str | Iterable[str]) -> list[str]:
    """Splits names given as "wins, spins" or as a list, and drops repeats."""
    typed = given if isinstance(given, str) else ",".join(map(str, given))
    return list(dict.fromkeys(name.strip() for name in typed.split(",") if name.strip()))


def _parse_digits(given: object) -> int:
    try:
        return parse_whole(given, 0, MOST_DIGITS)
    except ValueError as error:
        raise InputError(f"digits {error}") from None


def _rounded(table: pd.DataFrame, decimals: int) -> pd.DataFrame:
    """Rounds the columns `value` and `sd`, from the exact fraction where there is one."""
    rows = records(table)
    for row in rows:
        row["value"] = _round(_fraction(row["fraction"]) or row["value"], decimals)
        row["sd"] = _round(row["sd"], decimals)
    return make_table(rows, table.columns)


def _fraction(text: str | None) -> Fraction | None:
    """Reads a fraction such as "3/7", by way of Decimal: int() refuses over 4,300 digits."""
    return Fraction(*(int(Decimal(part)) for part in text.split("/"))) if text else None


def _round(number: Fraction | float | None, decimals: int) -> Decimal | None:
    """Rounds to so many decimals, halves away from zero. A float gets only its known digits."""
    if number is None:
        return None
    if isinstance(number, float) and number:
        whole_digits = max(0, 1 + math.floor(math.log10(abs(number))))
        decimals = min(decimals, max(0, _KNOWN_DIGITS - whole_digits))
    steps = int(abs(Fraction(number)) * 10**decimals + Fraction(1, 2))
    return Decimal(f"{-steps if number < 0 else steps}e{-decimals}")


def _typed_by_label(game: str, given: Mapping[str, object]) -> dict[str, dict[str, object]]:
    """Finds each case's parameters as they were typed, by the case's label.

    The label may differ: a user types `cards=5`, and the label says `pairs=2`.
    """
    combinations = product(*map(parse_values, given.values()))
    typed = [dict(zip(given, values, strict=True)) for values in combinations]
    return {make_case(game, each).label: each for each in typed}


def _widened(
    table: pd.DataFrame, typed: Mapping[str, Mapping[str, object]], metrics: Sequence[str]
) -> pd.DataFrame:
    """Reshapes to one row for each case, with a column for each metric, summary and seat."""
    rows = records(table if "summary" in table else table[table["level"].isna()])
    metrics = metrics or list(dict.fromkeys(row["metric"] for row in rows))
    rows.sort(key=lambda row: (metrics.index(row["metric"]), row["seat"] or 0))
    by_case = {label: _parameter_cells(typed[label]) for label in table["params"].unique()}
    for row in rows:
        by_case[row["params"]][_heading(row)] = row["value"]
    parameters = next(iter(typed.values()))
    columns = dict.fromkeys([*parameters, *map(_heading, rows)])
    return pd.DataFrame(list(by_case.values()), columns=list(columns))


def _parameter_cells(typed: Mapping[str, object]) -> dict[str, object]:
    """Makes table cells of typed parameters: whole numbers as numbers, all else as text."""
    cells: dict[str, object] = {}
    for name, value in typed.items():
        cells[name] = text = write(value)
        if text.isdecimal():
            cells[name] = int(parse_number(text))
    return cells


def _heading(row: Mapping[str, Any]) -> str:
    """Names a row's column in the wide table, such as "winnings seat 2" or "spins above 100"."""
    seat = row["seat"] and f"seat {row['seat']}"
    words = row["metric"], row.get("summary"), row["level"], seat
    return " ".join(str(word) for word in words if word not in (None, ""))
