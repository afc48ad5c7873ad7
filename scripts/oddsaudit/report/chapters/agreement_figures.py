"""Simulation minus exact: for every test at once, and as the games grow."""

import math
import textwrap
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from oddsaudit.base.wording import level
from oddsaudit.model.game import Key
from oddsaudit.model.naming import game_title, metric_title
from oddsaudit.model.rows import EstimateRow
from oddsaudit.model.tables import rows_of
from oddsaudit.report import style
from oddsaudit.report.findings import Findings
from oddsaudit.stats.precision import critical_z, normal_score

POINTWISE = 0.05
_MOST_PATHS, _MOST_ACROSS = 40, 4
_TITLE_WIDTH = 80  # characters, over all panels of a row
_ROOM_FOR_A_LABEL = 0.3  # of the figure's width
_FLOOR = 1e-3  # of the band's narrowest width: an error of exactly 0 has no place on a log scale

Path = tuple[list[int], list[float]]  # games, and the error in standard deviations of one game


def draw_scores(axes: Axes, x: Sequence[float], scores: Sequence[float], limit: float) -> None:
    """Plots normal scores in the band ±`limit`. One outside it is a red triangle."""
    edge = limit + 1.5
    at, values = np.array(x), np.array(scores)
    axes.axhspan(-limit, limit, color=style.BAND, linewidth=0)
    axes.axhspan(-critical_z(POINTWISE), critical_z(POINTWISE), color=style.INNER_BAND, linewidth=0)
    axes.axhline(0, color=style.GREY, linewidth=0.5)
    for shown, marker, colour in (
        (abs(values) <= limit, "o", style.BLUE),
        (values > limit, "^", style.RED),
        (values < -limit, "v", style.RED),
    ):
        size = style.SMALL_MARKER if marker == "o" else 4
        axes.plot(at[shown], values[shown].clip(-edge, edge), marker, color=colour, markersize=size)
    axes.set_ylim(-edge - 0.5, edge + 0.5)


def deviations(findings: Findings) -> dict[str, list[float]]:
    """Lists for each game how far its estimates lie from the exact values, as normal scores.

    A constant that came out right is left out.
    """
    scores = defaultdict(list)
    for row in findings.tests:
        p, se, exact = row["p"], row["se"], row["exact"]
        if p is not None and se is not None and exact is not None and (se or p == 0):
            scores[row["game"]].append(normal_score(p, row["estimate"] - exact))
    return scores


@style.drawing("deviations")
def draw_deviations(findings: Findings) -> Figure:
    """Draws every test's normal score, with one panel for each game."""
    by_game = deviations(findings)
    widths = [math.sqrt(len(scores)) + 4 for scores in by_game.values()]
    titles = [game_title(game) for game in by_game]
    quantity, label = "Simulated − exact\n(standard errors)", "Test, in the order of the sweep"
    figure = _titled_panels(titles, widths, 2.1, quantity, sharey=True)
    is_narrow = min(widths) < _ROOM_FOR_A_LABEL * sum(widths)
    for axes, scores in zip(figure.axes, by_game.values(), strict=True):
        draw_scores(axes, range(1, len(scores) + 1), scores, critical_z(findings.alpha_of_each))
        axes.set_xlabel("" if is_narrow else label)
        style.whole_ticks(axes)
    if is_narrow:
        figure.supxlabel(label, size="medium")
    return figure


def _titled_panels(
    titles: Sequence[str], widths: Sequence[float], height: float, quantity: str, sharey: bool
) -> Figure:
    """Makes a panel for each title. In one row they have these widths; in several, all the same."""
    rows = math.ceil(len(titles) / _MOST_ACROSS)
    ratios = list(widths) if rows == 1 else [1.0] * math.ceil(len(titles) / rows)
    figure = style.new_figure(height * rows)
    grid = figure.subplots(rows, len(ratios), sharey=sharey, squeeze=False, width_ratios=ratios)
    for axes in grid.flat[len(titles) :]:
        axes.remove()
    for axes, title, ratio in zip(figure.axes, titles, ratios * rows, strict=False):
        room = max(10, int(_TITLE_WIDTH * ratio / sum(ratios)))
        axes.set_title(textwrap.fill(title, room, max_lines=3, placeholder=" …"))
    for axes in grid[:, 0]:
        axes.set_ylabel(quantity)
    return figure


def paths(findings: Findings) -> dict[tuple[str, str], list[Path]]:
    """Traces how the estimates' errors fell as the games grew, by game and metric.

    Each game gives only its first tested metric that varies.
    """
    history = defaultdict(list)
    for row in rows_of(findings.tables["convergence"], EstimateRow):
        history[row["game"], row["params"], Key(row["metric"], row["seat"])].append(row)
    found = defaultdict(list)
    chosen: dict[str, str] = {}
    for evidence in findings.evidence:
        case = evidence.subject.case
        for _, key, of_shape in evidence.subject.checks():
            test, steps = findings.test_of(case, key), history[case.game, case.label, key]
            if (
                of_shape
                or not (test and test["se"] and test["exact"] is not None)
                or len(steps) < 2
            ):
                continue
            if (
                test["test"] != "chebyshev"
                and chosen.setdefault(case.game, key.metric) == key.metric
            ):
                sd = test["se"] * math.sqrt(test["trials"])
                errors = [abs(step["estimate"] - test["exact"]) / sd for step in steps]
                found[case.game, key.metric].append(([step["trials"] for step in steps], errors))
    return {name: some[:: math.ceil(len(some) / _MOST_PATHS)] for name, some in found.items()}


@style.drawing("convergence")
def draw_convergence(findings: Findings) -> Figure:
    """Draws the errors against the games played, in the bands that chance allows."""
    by_game = paths(findings)
    titles = [f"{game_title(game)}: {metric_title(game, name).lower()}" for game, name in by_game]
    quantity = "Error (in standard\ndeviations of one game)"
    figure = _titled_panels(titles, [1] * len(titles), 2.4, quantity, sharey=False)
    for axes, lines in zip(figure.axes, by_game.values(), strict=True):
        games = np.array([min(x[0] for x, _ in lines), max(x[-1] for x, _ in lines)], dtype=float)
        band = critical_z(findings.alpha_of_each) / np.sqrt(games)
        floor = _FLOOR * band[-1]
        axes.fill_between(games, floor, band, color=style.BAND, label="Simultaneous band")
        inner = critical_z(POINTWISE) / np.sqrt(games)
        label = f"Pointwise {level(1 - POINTWISE)}"
        axes.fill_between(games, floor, inner, color=style.INNER_BAND, label=label)
        for x, errors in lines:
            axes.plot(x, np.maximum(errors, floor), color=style.BLUE, linewidth=0.5, alpha=0.7)
        axes.set(xscale="log", yscale="log", xlabel="Games played", xlim=games)
        axes.set_ylim(bottom=floor)
        style.plain_log_ticks(axes.xaxis, axes.yaxis)
    style.legend_below(figure)
    return figure
