"""The one look that all figures share."""

import io
import math
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property, partial, wraps
from itertools import chain
from typing import Any, ParamSpec

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator
from matplotlib.transforms import Bbox

from oddsaudit.base.wording import power_of_ten
from oddsaudit.report.fonts import data_uri

# Okabe and Ito's colours. Series differ in marker too, for a grey printer.
BLUE, ORANGE, GREEN, PINK, RED = "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00"
INK, GREY, BAND, INNER_BAND = "#222222", "#777777", "#E4EBF1", "#C5D3DF"
COLOURS = (BLUE, RED, GREEN, PINK, ORANGE, "#56B4E9", INK, GREY)
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
SMALL_MARKER, SMALL_TEXT = 2.2, 7  # in points, for crowded panels
FAIR_LINE: dict[str, Any] = {"color": GREY, "linewidth": 0.6, "linestyle": "--"}
SHADE: dict[str, Any] = {"alpha": 0.15, "linewidth": 0}  # of a band in its line's colour

WIDTH_INCHES = 6.7  # of the text on the page
_PNG_DPI = 200

_SETTINGS: dict[Any, Any] = {
    "font.family": "DejaVu Sans",
    "font.size": 7.5,
    "text.parse_math": False,  # a user's "$" stays a dollar sign
    "text.color": INK,
    "axes.titlesize": 8,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,  # finding a place for it would measure every tick again
    "axes.edgecolor": GREY,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-9, 12),  # a power of ten would stand where the title does
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "lines.linewidth": 1.0,
    "lines.markersize": 3.2,
    "legend.frameon": False,
    "figure.dpi": 72,  # with the next, figures are laid out by the measures of an SVG
    "savefig.format": "svg",
    "svg.hashsalt": "oddsaudit",  # the same ids, so the same bytes, in every build
}

Arguments = ParamSpec("Arguments")


def new_figure(height_inches: float) -> Figure:
    """Makes an empty figure as wide as the report's text."""
    return Figure(figsize=(WIDTH_INCHES, height_inches), layout="constrained")


def legend_below(figure: Figure, keys: Sequence[Artist] = ()) -> None:
    """Puts one row of keys under the panels: those given, or else each label of any panel."""
    by_label = {key.get_label(): key for key in keys or chain(*map(_keys_of, figure.axes))}
    figure.legend(handles=by_label.values(), loc="outside lower center", ncols=len(by_label))


def _keys_of(axes: Axes) -> list[Artist]:
    return axes.get_legend_handles_labels()[0]


def whole_ticks(axes: Axes) -> None:
    """Puts the ticks of the x axis at whole numbers only."""
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))


def plain_log_ticks(*of: Axis) -> None:
    """Labels logarithmic axes in plain text, such as 10⁶, since mathtext is switched off."""
    for axis in of:
        axis.set_major_formatter(lambda value, _: power_of_ten(round(math.log10(value))))
        axis.set_minor_locator(NullLocator())


def series(index: int) -> dict[str, Any]:
    """The colour and marker of the nth line of a plot."""
    return {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)]}


@dataclass(eq=False)
class Drawing:
    """A figure, drawn when it is first used. As text, in a template, it is its SVG's address."""

    name: str  # of its files in figures/; users link to these, so it never changes
    draw: Callable[[], Figure]
    stand_in: str = ""  # if set, a template gets this address, and nothing is drawn for it

    @cached_property
    def figure(self) -> Figure:
        with _shared_style():
            return self.draw()

    @cached_property
    def svg(self) -> bytes:
        return self._saved(format="svg", metadata={"Date": None})

    def __str__(self) -> str:
        return self.stand_in or data_uri("image/svg+xml", self.svg)

    def files(self) -> dict[str, bytes]:
        """The figure as SVG and PNG, by their paths in the output folder."""
        svg, png = self.svg, self._saved(format="png", dpi=_PNG_DPI, metadata={"Software": None})
        return {f"figures/{self.name}.svg": svg, f"figures/{self.name}.png": png}

    def pdf(self) -> bytes:
        """The figure as a PDF of one page, with no background, to be pasted into another."""
        return self._saved(format="pdf", transparent=True, metadata={"CreationDate": None})

    def _saved(self, **options: Any) -> bytes:
        content = io.BytesIO()
        with _shared_style():
            _fix_layout(self.figure)
            self.figure.savefig(content, **options)
        return content.getvalue()


def _fix_layout(figure: Figure) -> None:
    """Places the panels once and for all. Left to savefig, that costs a drawing for each file."""
    if layout := figure.get_layout_engine():
        layout.execute(figure)
        figure.set_layout_engine(None)
        for axes in figure.axes:
            # The layout's last bits vary from run to run, and an SVG's ids are hashes of them.
            axes.set_position(Bbox(axes.get_position(original=True).get_points().round(7)))


def drawing(name: str) -> Callable[[Callable[Arguments, Figure]], Callable[Arguments, Drawing]]:
    """Decorates a function that makes a figure, so that it runs in the shared style."""

    def decorate(draw: Callable[Arguments, Figure]) -> Callable[Arguments, Drawing]:
        @wraps(draw)
        def named(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Drawing:
            return Drawing(name, partial(draw, *args, **kwargs))

        return named

    return decorate


def _shared_style() -> AbstractContextManager[None]:
    return matplotlib.style.context(["default", _SETTINGS])
