"""The two win chances by deck, with even and odd numbers of pairs apart."""

from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from oddsaudit.report import style
from oddsaudit.report.known import Known, draw_known, draw_misses

_TITLES = "The dealer wins", "The player dealt the maid wins"
_PARITIES = "Even", "Odd"

Decks = Mapping[int, Sequence[Known]]  # by cards: the dealer's chance and the maid holder's


def _of_parity(decks: Decks, odd: int, which: int) -> tuple[list[int], list[Known]]:
    """Picks the decks with an even (0) or odd (1) number of pairs, and one chance of each.

    `which` is 0 for the dealer's chance and 1 for the maid holder's.
    """
    sizes = [cards for cards in decks if cards // 2 % 2 == odd]
    return sizes, [decks[cards][which] for cards in sizes]


def draw_headline(axes: Axes, decks: Decks) -> None:
    """Plots both exact chances against the size of the deck, for the first page."""
    axes.axhline(50, **style.FAIR_LINE)
    for odd, parity in enumerate(_PARITIES):
        for which, look in enumerate(({"label": f"{parity} number of pairs"}, {"mfc": "white"})):
            cards, chances = _of_parity(decks, odd, which)
            axes.plot(cards, [100 * each.value for each in chances], **style.series(odd) | look)
    for title, height in zip(_TITLES, (0.58, 0.27), strict=True):
        axes.text(0.99, height, title, transform=axes.transAxes, ha="right")
    axes.set(title="Old Maid", xlabel="Cards in the deck", ylabel="Chance (%)")
    axes.legend(loc="upper right")


@style.drawing("old_maid_chances")
def draw_chances(decks: Decks, is_simulated: bool) -> Figure:
    """Draws a panel for each chance and, if they were simulated, the estimates' errors below."""
    figure = style.new_figure(4.0 if is_simulated else 2.6)
    heights = [3, 2] if is_simulated else [1]
    grid = figure.subplots(len(heights), 2, sharex=True, squeeze=False, height_ratios=heights)
    for which, column in enumerate(grid.T):
        column[0].axhline(50, **style.FAIR_LINE)
        column[0].set_title(_TITLES[which])
        for odd, parity in enumerate(_PARITIES):
            cards, chances = _of_parity(decks, odd, which)
            draw_known(column[0], cards, chances, odd, f"{parity} number of pairs", by=100)
            if is_simulated:
                draw_misses(column[1], cards, chances, odd, by=100)
        column[-1].set_xlabel("Cards in the deck")
        if max(decks) > 201:
            column[-1].set_xscale("log")
            style.plain_log_ticks(column[-1].xaxis)
    grid[0, 0].set_ylabel("Chance (%)")
    grid[0, 0].legend(loc="upper right")
    if is_simulated:
        grid[1, 0].set_ylabel("Simulated − exact\n(percentage points)")
    return figure
