"""Reads a chapter as a reader would: its words, its tables and what its figures plot."""

import math
import re
from numbers import Real
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from matplotlib.collections import FillBetweenPolyCollection, LineCollection
from matplotlib.colors import to_hex
from matplotlib.container import BarContainer
from pytest import approx

from oddsaudit.report import style
from tests.report.tables import table_of, words

NAN = math.nan
_PALETTE = {to_hex(each) for each in (*style.COLOURS, style.BAND, style.INNER_BAND, "white")}


def near(expected):
    """Like `approx`, but also inside lists, tuples and dicts."""
    if isinstance(expected, dict):
        return {key: near(value) for key, value in expected.items()}
    if isinstance(expected, list | tuple):
        return (list if isinstance(expected, list) else tuple)(map(near, expected))
    return approx(float(expected), nan_ok=True) if isinstance(expected, Real) else expected


class Page:
    """A chapter's body. Each figure stands there by its name, and is not drawn."""

    def __init__(self, chapter):
        with patch.object(style.Drawing, "__str__", lambda drawing: drawing.name):
            self.html = str(chapter.body)
        self.text = words(self.html)
        self.figures = re.findall(r'<figure>\s*<img src="(\w*)"', self.html)
        flagged = re.findall(r'(?s)<(tr|td) class="[^"]*flagged">(.*?)</\1>', self.html)
        self.flagged = [words(cells.replace("</td>", " ")) for _, cells in flagged]

    def table(self, caption):
        """Its rows below the heads, each with its cells joined by bars."""
        return [" | ".join(row) for row in table_of(self.html, caption)[1:]]

    def heads(self, caption):
        return table_of(self.html, caption)[0]


def said(answer):
    """A finding of the first page, as it is printed."""
    return " ".join(f"{answer.question} {answer.short} {answer.detail}".split())


class Mark(NamedTuple):
    """A line, or a set of markers."""

    points: list[tuple[float, float]]
    line: str  # its style, or "None"
    marker: str
    colour: str
    is_hollow: bool


class Plot:
    """One panel of a figure. Every colour in it must be one of the shared palette."""

    def __init__(self, axes):
        self.axes = axes
        self.title, self.labels = axes.get_title("left"), (axes.get_xlabel(), axes.get_ylabel())
        self.texts = [text.get_text() for text in axes.texts]
        lines = [line for line in axes.lines if len(line.get_xdata())]
        self.marks = [_mark(line) for line in lines if line.get_transform() is axes.transData]
        self.curves = [mark.points for mark in self.marks if mark.line != "None"]
        self.points = [mark.points for mark in self.marks if mark.marker != "None"]
        across, upright = axes.get_yaxis_transform(), axes.get_xaxis_transform()
        self.levels = [_rule(line, 1) for line in lines if line.get_transform() is across]
        self.uprights = [_rule(line, 0) for line in lines if line.get_transform() is upright]

    def _collections(self, kind):
        return [each for each in self.axes.collections if isinstance(each, kind)]

    @property
    def bands(self):
        """For each band, its (x, low, high) from the left."""
        return [_band(each) for each in self._collections(FillBetweenPolyCollection)]

    @property
    def band_colours(self):
        bands = self._collections(FillBetweenPolyCollection)
        return [_colour(each.get_facecolor()[0]) for each in bands]

    @property
    def segments(self):
        """Each straight stroke, as ((x, y), (x, y)), with its colour."""
        return [
            (tuple(map(tuple, ends.tolist())), _colour(each.get_color()[0]))
            for each in self._collections(LineCollection)
            for ends in each.get_segments()
            if len(ends)
        ]

    @property
    def intervals(self):
        """The upright strokes, as (x, low, high)."""
        return [(x, low, high) for ((x, low), (other, high)), _ in self.segments if x == other]

    @property
    def spans(self):
        """The stripes across the whole panel, as (low, high, colour)."""
        across = self.axes.get_yaxis_transform()
        stripes = (each for each in self.axes.patches if each.get_data_transform() is across)
        return [(*each.get_bbox().intervaly, _colour(each.get_facecolor())) for each in stripes]

    @property
    def bars(self):
        """Each bar's (middle, length). They must be thick, but not touch."""
        [bars] = (each for each in self.axes.containers if isinstance(each, BarContainer))
        is_upright = bars.orientation == "vertical"
        boxes = [bar.get_bbox() for bar in bars]
        sides = np.array([box.intervalx if is_upright else box.intervaly for box in boxes])
        middles, widths = sides.mean(axis=1), np.ptp(sides, axis=1)
        assert np.all(np.diff(middles) / 2 < widths[1:]) and np.all(widths[1:] < np.diff(middles))
        assert all(_colour(bar.get_facecolor()) for bar in bars)
        lengths = [box.height if is_upright else box.width for box in boxes]
        return list(zip(middles.tolist(), lengths, strict=True))

    def ticks(self, side="x"):
        """The labels along an axis, by their place."""
        axis = getattr(self.axes, f"{side}axis")
        low, high = sorted(axis.get_view_interval())
        places = [place for place in axis.get_majorticklocs() if low <= place <= high]
        return dict(zip(places, axis.get_major_formatter().format_ticks(places), strict=True))

    @property
    def legend(self):
        return _legend(self.axes.get_legend())


class Picture:
    """A whole figure. Its panels are in reading order."""

    def __init__(self, drawing):
        self.name, self.figure = drawing.name, drawing.figure
        self.plots = [Plot(axes) for axes in self.figure.axes]
        self.grid = self.figure.axes[0].get_gridspec().get_geometry()

    @property
    def legend(self):
        [legend] = self.figure.legends
        assert legend._outside_loc  # or it would cover the panels
        return _legend(legend)

    def share(self, side):
        """Whether the first panel and the last are on one scale."""
        shared = getattr(self.figure.axes[0], f"get_shared_{side}_axes")()
        return shared.joined(self.figure.axes[0], self.figure.axes[-1])


def picture_of(chapter, name):
    [drawing] = (each for each in chapter.drawings if each.name == name)
    return Picture(drawing)


def plot_of(draw):
    """What a function draws on the panel that it is given."""

    @style.drawing("panel")
    def figure():
        draw((made := style.new_figure(2)).subplots())
        return made

    return Picture(figure()).plots[0]


def _mark(line):
    points = list(map(tuple, line.get_xydata().tolist()))
    is_hollow = line.get_markerfacecolor() in ("white", "none")
    marker, colour = line.get_marker(), _colour(line.get_color())
    assert is_hollow or _colour(line.get_markerfacecolor()) == colour
    return Mark(points, line.get_linestyle(), marker.replace("none", "None"), colour, is_hollow)


def _rule(line, coordinate):
    """A line across the whole panel, as (place, style)."""
    _colour(line.get_color())
    return line.get_xydata()[0, coordinate], line.get_linestyle()


def _band(band):
    corners = np.concatenate([path.vertices for path in band.get_paths()] or [np.empty((0, 2))])
    heights = {x: corners[corners[:, 0] == x, 1] for x in np.unique(corners[:, 0])}
    return [(x, each.min(), each.max()) for x, each in heights.items()]


def _colour(colour):
    assert to_hex(colour) in _PALETTE, colour
    return to_hex(colour).upper()


def _legend(legend):
    return [text.get_text() for text in legend.get_texts()] if legend else None
