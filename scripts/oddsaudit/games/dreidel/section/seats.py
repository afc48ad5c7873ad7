"""Winnings by seat, against the fair share."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from oddsaudit.report import style
from oddsaudit.report.findings import Row


@dataclass(frozen=True)
class Table:
    """So many players around it."""

    players: int
    exact: Sequence[Fraction]
    tests: Sequence[Row | None]  # empty if it was not simulated


def draw_headline(axes: Axes, tables: Sequence[Table]) -> None:
    for index, table in enumerate(tables):
        seats, exact = range(1, table.players + 1), np.array(table.exact, dtype=float)
        axes.plot(seats, exact, label=f"{table.players} players", **style.series(index))
    _finish(axes)
    axes.set_title("Dreidel")


@style.drawing
def draw_winnings(tables: Sequence[Table]) -> Figure:
    figure = style.new_figure(2.7)
    if not any(test for table in tables for test in table.tests):
        draw_headline(figure.subplots(), tables)
        return figure
    left, right = figure.subplots(1, 2, sharex=True)
    for index, table in enumerate(tables):
        look, label = style.series(index), f"{table.players} players"
        seats, exact = np.arange(1, table.players + 1), np.array(table.exact, dtype=float)
        tests = [test for test in table.tests if test]
        left.plot(seats, exact, color=look["color"], label=None if tests else label)
        if tests:
            estimate, low, high = (
                np.array([test[name] for test in tests]) for name in ("estimate", "low", "high")
            )
            left.fill_between(seats, low, high, color=look["color"], alpha=0.15, linewidth=0)
            left.plot(seats, estimate, linestyle="", label=label, **look)
            nudge = 0.5 * ((index + 0.5) / len(tables) - 0.5)
            arms = estimate - low, high - estimate
            right.errorbar(
                seats + nudge, estimate - exact, arms, linestyle="", elinewidth=0.8, **look
            )
    _finish(left)
    right.axhline(0, color=style.GREY, linewidth=0.6)
    right.set(xlabel="Seat", ylabel="Simulated − exact (antes)")
    return figure


def _finish(axes: Axes) -> None:
    axes.axhline(1, color=style.GREY, linewidth=0.6, linestyle="--", label="Fair share")
    axes.set(xlabel="Seat", ylabel="Mean winnings (antes)")
    axes.set_ylim(bottom=min(0, axes.get_ylim()[0]))
    style.whole_ticks(axes)
    axes.legend(loc="upper right")
