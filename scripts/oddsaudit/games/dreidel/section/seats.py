"""Winnings by seat, against the fair share."""

from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from oddsaudit.report import style
from oddsaudit.report.known import Known, draw_known, draw_misses

Winnings = Mapping[int, Sequence[Known]]  # by the number of players, then by seat


def draw_headline(axes: Axes, winnings: Winnings) -> None:
    """Plots the exact winnings by seat, with a line for each number of players."""
    for series, (players, seats) in enumerate(winnings.items()):
        exact = [seat.value for seat in seats]
        axes.plot(range(1, players + 1), exact, label=f"{players} players", **style.series(series))
    _finish(axes)
    axes.set_title("Dreidel")


@style.drawing("dreidel_winnings")
def draw_winnings(winnings: Winnings) -> Figure:
    """Draws the winnings by seat and, if they were simulated, the estimates' errors beside."""
    figure = style.new_figure(2.7)
    if not any(seats[0].is_simulated for seats in winnings.values()):
        draw_headline(figure.subplots(), winnings)
        return figure
    left, right = figure.subplots(1, 2, sharex=True)
    for series, (players, known) in enumerate(winnings.items()):
        seats, nudge = range(1, players + 1), 0.5 * ((series + 0.5) / len(winnings) - 0.5)
        draw_known(left, seats, known, series, f"{players} players")
        draw_misses(right, [seat + nudge for seat in seats], known, series)
    _finish(left)
    right.set(xlabel="Seat", ylabel="Simulated − exact (antes)")
    return figure


def _finish(axes: Axes) -> None:
    """Adds the line of the fair share, the labels and the legend to a plot of winnings."""
    axes.axhline(1, label="Fair share", **style.FAIR_LINE)
    axes.set(xlabel="Seat", ylabel="Mean winnings (antes)")
    axes.set_ylim(bottom=min(0, axes.get_ylim()[0]))
    style.whole_ticks(axes)
    axes.legend(loc="upper right")
