"""How the direction of drawing moves the best seat, where a case was played both ways."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from matplotlib.figure import Figure

from oddsaudit.base.wording import listed, percent
from oddsaudit.games.old_maid.parameters import Parameters
from oddsaudit.report import style
from oddsaudit.report.document import Answer
from oddsaudit.report.known import draw_known
from oddsaudit.report.seating import Seating

_QUESTION = "Does it matter which neighbour I draw from?"
_MOST_PANELS = 4


@dataclass(frozen=True)
class BothWays:
    """Each seat's chance of losing, when players draw from the previous seat and from the next."""

    params: Parameters
    previous: Seating
    next: Seating

    @property
    def moves(self) -> bool:
        """Whether the best seat surely changes: no seat may be the best in both directions."""
        return set(self.previous.maybe_lowest).isdisjoint(self.next.maybe_lowest)

    @property
    def stays(self) -> bool:
        """Whether one and the same seat is surely the best in both directions."""
        return len({*self.previous.maybe_lowest, *self.next.maybe_lowest}) == 1

    @property
    def move(self) -> str:
        """Says how the best seat changes, such as "from seat 1 to seat 3"."""
        before, after = (
            listed(s.maybe_lowest, conjunction="or") for s in (self.previous, self.next)
        )
        return f"from seat {before} to seat {after}"


def both_ways(losing: Mapping[Parameters, Seating]) -> list[BothWays]:
    """Pairs up the cases that were played in both directions, the fewest players first."""
    pairs = []
    for params in sorted(losing, key=lambda params: params.players):
        turned = params.model_copy(update={"draw_from": "next"})
        # Two players draw from each other either way.
        if params.players > 2 and params.draw_from == "previous" and turned in losing:
            pairs.append(BothWays(params, losing[params], losing[turned]))
    return pairs


def drawable(pairs: Sequence[BothWays]) -> list[BothWays]:
    """Picks the pairs for one figure: those of the deck and first seat that have the most."""
    series = defaultdict(list)
    for pair in pairs:
        series[pair.params.deck, pair.params.cards, pair.params.first].append(pair)
    return max(series.values(), key=len, default=[])[:_MOST_PANELS]


def direction_answer(pairs: Sequence[BothWays], setting: str) -> Answer:
    """Answers "Does it matter which neighbour I draw from?" for the first page."""
    moved = [pair for pair in pairs if pair.moves]
    if not moved:
        sizes = listed((pair.params.players for pair in pairs), conjunction="or")
        stays = all(pair.stays for pair in pairs)
        short = "The best seat stays the same." if stays else "No move of the best seat is shown."
        return Answer(_QUESTION, short, f"That is with {sizes} players ({setting}).")
    pair = min(moved, key=lambda pair: abs(pair.params.players - 4))
    best = pair.next.lowest
    detail = (
        f"With {pair.params.players} players ({setting}), drawing from the next seat instead of "
        f"the previous one moves it {pair.move}. Seat {best} then loses "
        f"{percent(pair.next.chance(best))} of {'all' if pair.next.is_exact else 'simulated'} "
        f"games instead of {percent(pair.previous.chance(best))}."
    )
    return Answer(_QUESTION, "Yes, it moves the best seat.", detail)


@style.drawing("old_maid_direction")
def draw_both_ways(pairs: Sequence[BothWays]) -> Figure:
    figure = style.new_figure(2.1)
    widths = [pair.params.players + 1 for pair in pairs]
    row = figure.subplots(1, len(pairs), sharey=True, squeeze=False, width_ratios=widths)[0]
    for axes, pair in zip(row, pairs, strict=True):
        players = pair.params.players
        seats = range(1, players + 1)
        axes.axhline(1, **style.FAIR_LINE)
        for series, (side, losing) in enumerate(
            {"previous": pair.previous, "next": pair.next}.items()
        ):
            draw_known(
                axes, seats, losing.chances, series, f"drawing from the {side} seat", players
            )
            for best in losing.maybe_lowest:
                ring = players * losing.chance(best)
                axes.plot(best, ring, "o", ms=8, mfc="none", color=style.COLOURS[series])
        axes.set(title=f"{players} players", xlabel="Seat", xticks=seats, xlim=(0.6, players + 0.4))
        axes.margins(y=0.1)
    row[0].set_ylabel("Chance of losing ÷ fair share")
    style.legend_below(figure)
    return figure
