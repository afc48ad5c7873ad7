"""Heat maps of the game's length, and each seat's chance."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from oddsaudit.base.wording import significant
from oddsaudit.games.dreidel_ruin.section.cases import RuinCase
from oddsaudit.report import style
from oddsaudit.report.known import Known
from oddsaudit.report.seating import draw_seatings

_MOST_COLUMNS, _MOST_ROWS = 7, 10
MOST_TABLES = 7  # in the figure of seats


def fitting_the_map(games: Sequence[RuinCase]) -> list[RuinCase]:
    """Picks the cases for the heat map: of a large grid, evenly spaced rows and columns."""
    players = _thinned(sorted({game.stakes[0] for game in games}), _MOST_ROWS)
    coins = _thinned(sorted({game.stakes[1] for game in games}), _MOST_COLUMNS)
    return [game for game in games if game.stakes[0] in players and game.stakes[1] in coins]


def draw_length(axes: Axes, games: Sequence[RuinCase]) -> None:
    """Draws the heat map of the mean length, by players and coins."""
    _heat_map(axes, games, lambda game: game.spins)
    axes.set_title("Dreidel: mean spins to the end")


@style.drawing("dreidel_ruin_length")
def draw_maps(games: Sequence[RuinCase]) -> Figure:
    """Draws the heat maps of the mean length and of the mean spins until someone leaves."""
    figure = style.new_figure(2.2)
    has_exits = any(game.first_exit for game in games)
    row = figure.subplots(1, 1 + has_exits, squeeze=False)[0]
    draw_length(row[0], games)
    row[0].set_title("Mean spins to the end")
    if has_exits:
        _heat_map(row[1], games, lambda game: game.first_exit)
        row[1].set_title("Mean spins until someone leaves")
    return figure


@style.drawing("dreidel_ruin_seats")
def draw_seats(games: Sequence[RuinCase]) -> Figure:
    figure = style.new_figure(2.0)
    axes = figure.subplots()
    draw_seatings(axes, [game.winning for game in games if game.winning])
    axes.set_ylabel("Chance of winning ÷ fair share")
    figure.legend(loc="outside right center")
    return figure


def _heat_map(
    axes: Axes, games: Sequence[RuinCase], of: Callable[[RuinCase], Known | None]
) -> None:
    """Colours and prints one value of each case by players and coins; starred if simulated."""
    known = {game.stakes: value for game in games if (value := of(game))}
    players, coins = sorted({n for n, _ in known}), sorted({c for _, c in known})
    values = np.array(
        [[known[n, c].value if (n, c) in known else np.nan for c in coins] for n in players]
    )
    scale = LogNorm(
        max(0.5, min(k.value for k in known.values()) / 2),
        max(1, *(k.value for k in known.values())),
    )
    axes.pcolormesh(values, cmap="Blues", norm=scale, edgecolors="white", linewidth=1)
    for (row, column), value in np.ndenumerate(values):
        if cell := known.get((players[row], coins[column])):
            text = significant(value) + "*" * (not cell.is_exact)
            colour = "white" if value > 0 and scale(value) > 0.62 else style.INK
            axes.text(
                column + 0.5,
                row + 0.5,
                text,
                ha="center",
                va="center",
                color=colour,
                size=style.SMALL_TEXT,
            )
    axes.set_xticks(np.arange(len(coins)) + 0.5, map(str, coins))
    axes.set_yticks(np.arange(len(players)) + 0.5, map(str, players))
    axes.set(xlabel="Coins each", ylabel="Players")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def _thinned(values: list[int], most: int) -> list[int]:
    """Keeps at most so many of the values, evenly spaced."""
    return values[:: math.ceil(len(values) / most) or 1]
