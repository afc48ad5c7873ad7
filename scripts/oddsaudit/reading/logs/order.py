"""Finds a column that is not read, by which a log was sorted after its games were played."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from oddsaudit.reading.logs.meanings import Meaning, Use
from oddsaudit.reading.logs.values import text_of

_FEWEST_MOVED = 9  # games without the commonest value; fewer may be in order by chance
_SCREENED = 200  # games, which rule out most columns


def sorting_column(cells: pd.DataFrame, meaning_of: Callable[[str], Meaning]) -> str | None:
    """Returns the header of an unread column by which the log was sorted, if there is one.

    Such a column only rises or only falls, and is no counter. While the games' own numbers run in
    order, one that rises is a clock or a running total.
    """
    columns = [(str(header), column) for header, column in cells.items()]
    is_as_played = any(meaning_of(h).use is Use.GAME and _runs_up(column) for h, column in columns)
    for header, column in columns:
        is_spare = meaning_of(header).use in (Use.UNKNOWN, Use.IGNORED)
        if is_spare and _is_in_order(_comparable(column.head(_SCREENED))):
            values = _comparable(column)
            if _is_sorted(values) and not (is_as_played and values.is_monotonic_increasing):
                return header.strip() or "(no name)"
    return None


def _comparable(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Returns the cells as numbers if all are, and else as texts."""
    if column.dtype.kind in "iufb":
        return column.astype(float)
    texts = column.astype(object).map(text_of)
    numbers = pd.to_numeric(texts.str.strip("$€£% ").str.replace(",", "."), errors="coerce")
    return numbers.astype(float) if np.isfinite(numbers.astype(float)).all() else texts


def _is_in_order(values: "pd.Series[Any]") -> bool:
    """Tells whether the values never fall, or never rise."""
    return values.is_monotonic_increasing or values.is_monotonic_decreasing


def _is_sorted(values: "pd.Series[Any]") -> bool:
    """Tells whether the values are in order, too many to be so by chance, and no counter."""
    moved = len(values) - values.value_counts(dropna=False).max()
    if moved < _FEWEST_MOVED or not _is_in_order(values):
        return False
    with np.errstate(invalid="ignore"):  # from one infinity to the next
        is_counter = values.dtype.kind == "f" and values.diff().nunique() == 1
    return not is_counter


def _runs_up(column: "pd.Series[Any]") -> bool:
    """Tells whether each number is above the one before, or starts again from the first."""
    numbers = _comparable(column).to_numpy()
    rises = numbers[1:] > numbers[:-1]
    return bool(rises.any() and (rises | (numbers[1:] == numbers[0])).all())
