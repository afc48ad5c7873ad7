"""Exact values against estimates: the pair, and the plots of it that all chapters share."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from oddsaudit.model.rows import TestRow
from oddsaudit.report import style


class Known(NamedTuple):
    """A number's exact value and its estimate, as far as each is known. NaN means not simulated."""

    value: float  # the exact one, or else the estimate
    estimate: float = math.nan
    low: float = math.nan
    high: float = math.nan
    is_exact: bool = True

    @classmethod
    def tested(cls, test: TestRow) -> "Known":
        """Takes the exact value, the estimate and its interval from a row of the tests."""
        exact, estimate = test["exact"], test["estimate"]
        low, high = (math.nan if end is None else end for end in (test["low"], test["high"]))
        return cls(estimate if exact is None else exact, estimate, low, high, exact is not None)

    @property
    def is_simulated(self) -> bool:
        return not math.isnan(self.estimate)


def draw_known(
    axes: Axes, x: Sequence[float], known: Sequence[Known], series: int, label: str, by: float = 1
) -> None:
    """Plots the values as a line, and the estimates as markers in the band of their intervals.

    The line is dotted unless all values are exact. Every number is multiplied `by`.
    """
    value, estimate, low, high, _ = by * np.array(known).T
    look, is_exact = style.series(series), all(each.is_exact for each in known)
    line, fill = ("-", look["color"]) if is_exact else (":", "white")
    axes.fill_between(x, low, high, color=look["color"], **style.SHADE)
    axes.plot(x, value, line, color=look["color"])
    axes.plot(x, estimate, linestyle="", markerfacecolor=fill, label=label, **look)


def draw_misses(
    axes: Axes, x: Sequence[float], known: Sequence[Known], series: int, by: float = 1
) -> None:
    """Plots each estimate minus its exact value, with its interval."""
    value, estimate, low, high, _ = by * np.array(known).T
    arms = estimate - low, high - estimate
    axes.axhline(0, color=style.GREY, linewidth=0.6)
    axes.errorbar(x, estimate - value, arms, linestyle="", elinewidth=0.8, **style.series(series))
