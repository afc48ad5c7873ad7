"""The two win chances by deck, with even and odd numbers of pairs apart."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from oddsaudit.games.old_maid.article.formulas import Chances
from oddsaudit.report import style
from oddsaudit.report.findings import Row

_TITLES = "The dealer wins", "The player dealt the maid wins"
_PARITIES = "Even", "Odd"


@dataclass(frozen=True)
class Deck:
    pairs: int
    exact: Chances
    tests: tuple[Row | None, ...]  # in the order of `exact`


def draw_headline(axes: Axes, decks: Sequence[Deck]) -> None:
    axes.axhline(50, color=style.GREY, linewidth=0.6, linestyle="--")
    for odd, parity in enumerate(_PARITIES):
        some = [deck for deck in decks if deck.pairs % 2 == odd]
        cards = [2 * deck.pairs + 1 for deck in some]
        dealer, holder = 100 * np.array([deck.exact for deck in some], dtype=float).T
        axes.plot(cards, dealer, label=f"{parity} number of pairs", **style.series(odd))
        axes.plot(cards, holder, markerfacecolor="white", **style.series(odd))
    for title, height in zip(_TITLES, (0.58, 0.27), strict=True):
        axes.text(0.99, height, title, transform=axes.transAxes, ha="right")
    axes.set(title="Old Maid", xlabel="Cards in the deck", ylabel="Chance (%)")
    axes.legend(loc="upper right")


@style.drawing
def draw_chances(decks: Sequence[Deck]) -> Figure:
    is_simulated = any(test for deck in decks for test in deck.tests)
    figure = style.new_figure(4.0 if is_simulated else 2.6)
    heights = [3, 2] if is_simulated else [1]
    grid = figure.subplots(len(heights), 2, sharex=True, squeeze=False, height_ratios=heights)
    for which, column in enumerate(grid.T):
        column[0].axhline(50, color=style.GREY, linewidth=0.6, linestyle="--")
        column[0].set_title(_TITLES[which])
        for odd in 0, 1:
            _draw_series(column, [deck for deck in decks if deck.pairs % 2 == odd], which, odd)
        column[-1].set_xlabel("Cards in the deck")
        if decks[-1].pairs > 100:
            column[-1].set_xscale("log")
            style.plain_log_ticks(column[-1].xaxis)
    grid[0, 0].set_ylabel("Chance (%)")
    grid[0, 0].legend(loc="upper right")
    if is_simulated:
        grid[1, 0].set_ylabel("Simulated − exact\n(percentage points)")
    return figure


def _draw_series(column: Sequence[Axes], decks: Sequence[Deck], which: int, odd: int) -> None:
    look, parity = style.series(odd), _PARITIES[odd]
    exact = [100 * float(deck.exact[which]) for deck in decks]
    cards = [2 * deck.pairs + 1 for deck in decks]
    column[0].plot(
        cards,
        exact,
        color=look["color"],
        linestyle=("-", "-.")[odd],
        label=f"{parity} pairs, exact",
    )

    tests = [deck.tests[which] for deck in decks]
    if not any(tests):
        return
    # NaN leaves a gap in the band wherever a deck was not simulated.
    estimate, low, high = (
        100 * np.array([test[name] if test else np.nan for test in tests])
        for name in ("estimate", "low", "high")
    )
    bars = {"yerr": (estimate - low, high - estimate), "linestyle": "", "elinewidth": 0.8, **look}
    column[0].fill_between(cards, low, high, color=look["color"], alpha=0.15, linewidth=0)
    column[0].errorbar(cards, estimate, label=f"{parity} pairs, simulated", **bars)
    column[1].axhline(0, color=style.GREY, linewidth=0.6)
    column[1].errorbar(cards, estimate - exact, **bars)
