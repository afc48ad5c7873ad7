"""One figure for a sweep of any game: a metric against a swept parameter.

Each seat is a line, and each setting of the other parameters is a panel.
"""

import math
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from oddsaudit.base.fields import parse_number
from oddsaudit.base.wording import listed, shortened
from oddsaudit.model.game import Kind, Metric
from oddsaudit.report import style
from oddsaudit.report.known import Known

MOST_PANELS, MOST_SEATS = 12, len(style.COLOURS)
_MOST_COLUMNS, _MOST_TICKS = 4, 8
_NARROWEST_PANEL = 22  # characters


@dataclass(frozen=True)
class Curves:
    """One panel: for each value of the swept parameter, what is known of each seat."""

    setting: str  # the other parameters, in words
    points: Mapping[str, Sequence[Known]]  # a metric without seats has one entry

    @property
    def seats(self) -> int:
        return max(map(len, self.points.values()))


@dataclass(frozen=True)
class SweepPlot:
    """What one figure shows: a metric against a swept parameter, in panels."""

    game: str
    metric: Metric
    parameter: str
    panels: Sequence[Curves]

    @property
    def name(self) -> str:
        return f"sweep_{self.game}_{self.metric.name}_by_{self.parameter}"

    @property
    def drawn(self) -> Sequence[Curves]:
        """The panels that fit in the figure."""
        return self.panels[:MOST_PANELS]

    @property
    def seats(self) -> int:
        return max(panel.seats for panel in self.drawn)

    @property
    def left_out(self) -> list[str]:
        """What does not fit in the figure, in words."""
        seats = [f"the seats after seat {MOST_SEATS}"] if self.seats > MOST_SEATS else []
        return [*seats, *(panel.setting for panel in self.panels[MOST_PANELS:])]

    @property
    def is_exact(self) -> bool:
        points = (seats for panel in self.drawn for seats in panel.points.values())
        return all(known.is_exact for seats in points for known in seats)


def draw_sweep(plot: SweepPlot) -> style.Drawing:
    return style.drawing(plot.name)(_figure)(plot)


def _figure(plot: SweepPlot) -> Figure:
    rows = math.ceil(len(plot.drawn) / _MOST_COLUMNS)
    columns = math.ceil(len(plot.drawn) / rows)
    figure = style.new_figure(0.4 + 1.7 * rows)
    for index, panel in enumerate(plot.drawn):
        axes = figure.add_subplot(rows, columns, index + 1, sharey=next(iter(figure.axes), None))
        _draw_panel(axes, panel)
        title = textwrap.fill(panel.setting, 92 // columns, max_lines=4, placeholder=" …")
        axes.set(title=title, xlabel=plot.parameter)
        if index % columns:
            axes.tick_params(labelleft=False)
        else:
            axes.set_ylabel(_quantity(plot.metric))
    if plot.metric.per_seat:
        seats = range(min(plot.seats, MOST_SEATS))
        keys = [Line2D([], [], label=f"Seat {seat + 1}", **style.series(seat)) for seat in seats]
        style.legend_below(figure, keys)
    if plot.left_out:  # the figure's file is used without the report's caption
        note = f"Not drawn: {listed(plot.left_out, most=3, separator='; ')}"
        figure.suptitle(textwrap.fill(note, 110), size="medium", color=style.GREY)
    return figure


def _quantity(metric: Metric) -> str:
    kind = "chance" if metric.kind is Kind.PROPORTION else "mean"
    return textwrap.fill(f"{metric.title} ({kind})", 24)


def _draw_panel(axes: Axes, panel: Curves) -> None:
    """Draws a curve for each seat or, if the swept values are words, a level for each."""
    numbers = _numbers(list(panel.points))
    places = numbers or {value: float(place) for place, value in enumerate(panel.points)}
    seats = min(panel.seats, MOST_SEATS)
    for seat in range(seats):
        line = sorted((places[v], known[seat]) for v, known in panel.points.items() if known[seat:])
        x, known = zip(*line, strict=True)
        if numbers:
            _draw_curve(axes, x, known, seat)
        else:
            _draw_levels(axes, np.add(x, 0.7 * ((seat + 0.5) / seats - 0.5)), known, seat, seats)
    if numbers:
        _scale_numbers(axes, numbers)
    else:
        axes.set_xticks(list(places.values()), [shortened(value, 14) for value in places])
        axes.set_xlim(-0.5, len(places) - 0.5)
        axes.tick_params(axis="x", labelrotation=90 * (len(places) > _MOST_TICKS))


def _numbers(values: Sequence[str]) -> dict[str, float]:
    """Reads each value as a number. Returns nothing if any of them is a word, such as "joker"."""
    try:
        return {value: float(parse_number(value)) for value in values}
    except ValueError:
        return {}


def _draw_curve(axes: Axes, x: Sequence[float], known: Sequence[Known], series: int) -> None:
    """Draws the exact values as a line, which goes on dotted where they are only simulated."""
    value, _, low, high, is_exact = np.array(known).T
    colour = style.series(series)["color"]
    axes.fill_between(x, low, high, color=colour, **style.SHADE)
    axes.plot(x, np.where(is_exact, value, np.nan), color=colour)
    if not is_exact.all():
        axes.plot(x, value, ":", color=colour)
    _draw_estimates(axes, np.array(x), known, series)


def _draw_levels(
    axes: Axes, x: np.ndarray, known: Sequence[Known], series: int, seats: int
) -> None:
    """Draws each exact value as a short line of its own, as nothing lies between two words."""
    exact = [each.value if each.is_exact else np.nan for each in known]
    axes.hlines(exact, x - 0.3 / seats, x + 0.3 / seats, style.series(series)["color"])
    _draw_estimates(axes, x, known, series)


def _draw_estimates(axes: Axes, x: np.ndarray, known: Sequence[Known], series: int) -> None:
    """Draws the estimates as markers on their intervals; hollow without an exact value."""
    _, estimate, low, high, is_exact = np.array(known).T
    look = style.series(series)
    axes.vlines(x, low, high, look["color"])
    for chosen, fill in (is_exact == 1, look["color"]), (is_exact == 0, "white"):
        if chosen.any():
            axes.plot(x[chosen], estimate[chosen], linestyle="", markerfacecolor=fill, **look)


def _scale_numbers(axes: Axes, numbers: Mapping[str, float]) -> None:
    """Chooses the x axis's scale and ticks; logarithmic for values such as 1, 10 and 100."""
    places = list(numbers.values())
    least, most = min(places), max(places)
    if least > 0 and most >= 100 * least and median(places) <= most / 5:
        axes.set_xscale("log")
        style.plain_log_ticks(axes.xaxis)
    elif len(places) <= _MOST_TICKS and not _are_crowded(numbers):
        axes.set_xticks(places, list(numbers))
    elif all(place.is_integer() for place in places):
        style.whole_ticks(axes)


def _are_crowded(numbers: Mapping[str, float]) -> bool:
    """Whether the values, as they are written, could touch each other along the axis."""
    gaps = np.diff(sorted(numbers.values()))
    room = max(map(len, numbers)) + 1
    return bool((gaps * _NARROWEST_PANEL < room * gaps.sum()).any())
