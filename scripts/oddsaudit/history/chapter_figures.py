"""Draws a series in two figures: each run by itself, and the evidence that adds up."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from oddsaudit.history.pooling import Pool
from oddsaudit.history.records import Run, RunStatus
from oddsaudit.report import style

_MOST_LINES = 40


@style.drawing("reruns")
def draw_deviations(runs: Sequence[Run]) -> Figure:
    """Plots each run's largest deviation from theory against the threshold for a second look."""
    figure = style.new_figure(2.4)
    axes = figure.subplots()
    limits = {run.run: run.threshold for run in runs if run.threshold}
    edge = max(limits.values()) + 1.5
    # Each threshold spans its run, and reaches across the gap to the next run that has one.
    steps = [number - 0.5 for number in limits] + [max(limits) + 0.5]
    axes.stairs(list(limits.values()), steps, fill=True, color=style.BAND)
    axes.stairs(list(limits.values()), steps, baseline=None, color=style.GREY, label="Threshold")
    marked = defaultdict(list)
    for run in runs:
        marked[_mark(run)].append(run)
    for (label, marker, colour), some in marked.items():
        at, heights = [run.run for run in some], [min(run.deviation or 0, edge) for run in some]
        size = 2 if len(some) > 100 else 4
        axes.plot(at, heights, marker, color=colour, markersize=size, label=label, clip_on=False)
    axes.set(xlabel="Run", ylabel="Largest deviation\n(standard errors)")
    axes.set(xlim=(0.5, len(runs) + 0.5), ylim=(0, edge + 0.3))
    style.whole_ticks(axes)
    figure.legend(loc="outside upper right", ncols=4)
    return figure


def _mark(run: Run) -> tuple[str, str, str]:
    """Returns the legend label, marker and colour for a run's outcome."""
    if run.has_disagreeing_test:
        return "A test disagrees", "^", style.RED
    if run.pooled_alarms:
        return "Pooled evidence disagrees", "s", style.PINK
    if run.status is RunStatus.EXACT_CHANGED:
        return "An exact value changed", "D", style.ORANGE
    if run.cleared:
        return "Cleared by a second look", "v", style.GREEN
    if run.status.is_finished:
        return "No alarm", "o", style.BLUE
    return "Did not finish", "x", style.INK


@style.drawing("pooled_evidence")
def draw_pools(pools: Sequence[Pool]) -> Figure:
    """Plots the pools' running sums of scores within their boundary, and stresses the first.

    The pools must span the same runs, so that they have one boundary.
    """
    figure = style.new_figure(2.8)
    axes, furthest = figure.subplots(), pools[0]
    runs, limit = list(furthest.scored_runs), furthest.boundaries
    axes.fill_between(runs, -limit, limit, color=style.BAND)
    axes.plot(runs, limit, color=style.GREY, label="Boundary")
    axes.plot(runs, -limit, color=style.GREY)
    if len(sums := np.array([pool.sums for pool in pools[1:]])):
        lowest, highest = sums.min(axis=0), sums.max(axis=0)
        axes.fill_between(runs, lowest, highest, color=style.INNER_BAND, label="The other tests")
        spaced = sums[sums[:, -1].argsort()][:: math.ceil(len(sums) / _MOST_LINES)]
        axes.plot(runs, spaced.T, color=style.GREY, linewidth=0.3, alpha=0.6)
    colour, label = (style.RED, "Furthest out") if furthest.disagrees else (style.BLUE, "Nearest")
    axes.plot(runs, furthest.sums, color=colour, linewidth=1.3, label=label)
    edge = 1.1 * np.clip(abs(furthest.sums).max(), limit[-1], 2 * limit[-1])
    axes.set(xlabel="Run", ylabel="Sum of scores\n(standard errors of one run)")
    axes.set(xlim=(runs[0], runs[-1]), ylim=(-edge, edge))
    style.whole_ticks(axes)
    figure.legend(loc="outside upper right", ncols=3)
    return figure
