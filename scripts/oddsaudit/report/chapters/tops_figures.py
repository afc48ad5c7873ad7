"""Each top's faces against a fair share, and its seats' winnings against a fair top's."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ticker import MaxNLocator, PercentFormatter

from oddsaudit.report.style import BLUE, GREY, INK, RED, drawing, new_figure
from oddsaudit.tops.fairness import Finding

_PANELS_ACROSS = 3
_LONGEST_TITLE = 24


@drawing("tops_shares")
def shares_figure(findings: Sequence[Finding]) -> Figure:
    """Draws each top's share of each face, with its interval, against the fair share."""
    figure, panels = _panels(findings, "Share of spins")
    for axes, finding in zip(panels, findings, strict=True):
        for place, share in enumerate(finding.shares):
            axes.hlines(share.fair, place - 0.5, place + 0.5, GREY, "--", linewidth=0.8)
            is_off = not share.low <= share.fair <= share.high
            colour = RED if is_off else BLUE
            axes.vlines(place, share.low, share.high, color=colour)
            axes.plot(place, share.estimate, "D" if is_off else "o", color=colour, clip_on=False)
        axes.set_xticks(range(len(finding.shares)), finding.top.faces)
        axes.set_xlim(-0.5, len(finding.shares) - 0.5)
        axes.yaxis.set_major_locator(MaxNLocator(nbins=5, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    panels[0].set_ylim(bottom=0)
    return figure


@drawing("tops_winnings")
def winnings_figure(findings: Sequence[Finding], fair_winnings: Sequence[float]) -> Figure:
    """Draws each seat's mean winnings with each top, against those with a fair one."""
    figure, panels = _panels(findings, "Mean winnings (antes)")
    seats = range(1, len(fair_winnings) + 1)
    for axes, finding in zip(panels, findings, strict=True):
        axes.plot(seats, fair_winnings, "s--", color=GREY, mfc="white", label="fair top")
        axes.plot(seats, [won.mean for won in finding.winnings], "o", color=BLUE, label="this top")
        for seat, won in zip(seats, finding.winnings, strict=True):
            if won.low is not None and won.high is not None:
                axes.vlines(seat, won.low, won.high, color=BLUE)
        axes.axhline(1, color=INK, linewidth=0.4)
        axes.xaxis.set_major_locator(MaxNLocator(nbins=6, integer=True))
        axes.set_xlabel("Seat")
    panels[0].legend()
    return figure


def _panels(findings: Sequence[Finding], quantity: str) -> tuple[Figure, list[Axes]]:
    """Makes a figure with an empty, titled panel for each top, all on the same scale."""
    across = min(len(findings), _PANELS_ACROSS)
    down = -(-len(findings) // across)
    figure = new_figure(0.4 + 1.5 * down)
    grid = figure.subplots(down, across, sharey=True, squeeze=False)
    for axes in grid[:, 0]:
        axes.set_ylabel(quantity)
    for axes in grid.flat[len(findings) :]:
        axes.remove()
    panels = list(grid.flat[: len(findings)])
    for axes, finding in zip(panels, findings, strict=True):
        axes.set_title(_title(finding.top.name))
    return figure, panels


def _title(name: str) -> str:
    """Shortens a top's name for a panel, with "?" for each character that the font lacks."""
    glyphs = get_font(findfont(FontProperties())).get_charmap()
    text = "".join(c if c.isprintable() and ord(c) in glyphs else "?" for c in name)
    return text if len(text) <= _LONGEST_TITLE else f"{text[: _LONGEST_TITLE - 1]}…"
