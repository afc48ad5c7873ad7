"""Observed against expected counts, for one case of each metric that has a distribution."""

import math
import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from oddsaudit.agreement.family import Evidence
from oddsaudit.model.game import Key
from oddsaudit.model.naming import game_title, metric_title
from oddsaudit.report import style
from oddsaudit.report.chapters.agreement_figures import draw_scores
from oddsaudit.report.findings import Findings
from oddsaudit.stats.distributions import bar_scores, count_by_bin
from oddsaudit.stats.precision import critical_z
from oddsaudit.theory.values import Law

Choice = tuple[Evidence, Key, Law]

_MOST_PANELS, _MOST_BARS = 4, 30
_SHARE_SHOWN = 0.999


def choose_distributions(findings: Findings) -> list[Choice]:
    """Chooses the few distributions to draw, one for each metric.

    Each is of the last case swept, unless another disagrees. The games take turns for the places.
    """
    chosen: dict[str, dict[str, tuple[bool, Choice]]] = {}
    for evidence in findings.evidence:
        case = evidence.subject.case
        for key, value in evidence.solution.items():
            test = findings.test_of(case, key, of_shape=True)
            if test and value.law:
                failed, of_game = test["verdict"] == "disagrees", chosen.setdefault(case.game, {})
                if failed or not of_game.get(key.metric, (False,))[0]:
                    of_game[key.metric] = failed, (evidence, key, value.law)
    ranked = [
        (not failed, turn, order, choice)
        for order, of_game in enumerate(chosen.values())
        for turn, (failed, choice) in enumerate(of_game.values())
    ]
    best = sorted(ranked, key=lambda entry: entry[:3])[:_MOST_PANELS]
    return [choice for *_, choice in sorted(best, key=lambda entry: (entry[2], entry[1]))]


@style.drawing("distributions")
def draw_distributions(findings: Findings, choices: Sequence[Choice]) -> Figure:
    figure = style.new_figure(3.5)
    grid = figure.subplots(2, len(choices), sharex="col", squeeze=False, height_ratios=[3, 2])
    for (above, below), choice in zip(grid.T, choices, strict=True):
        _draw_one(above, below, choice, findings.alpha_of_each, 96 // len(choices))
    grid[0, 0].set_ylabel("Share of games (%)")
    grid[1, 0].set_ylabel("Observed − expected\n(standard errors)")
    style.legend_below(figure)
    return figure


def _draw_one(above: Axes, below: Axes, choice: Choice, alpha: float, title_width: int) -> None:
    """Draws one distribution: expected and observed shares above, and their differences below."""
    evidence, key, law = choice
    case, games = evidence.subject.case, evidence.tally.games
    chances = np.array([*law.chances, law.tail], dtype=float)
    observed = count_by_bin(evidence.tally.histograms[key], len(chances))
    last = int(np.searchsorted(chances.cumsum(), _SHARE_SHOWN)) + 1
    width = math.ceil(last / _MOST_BARS)
    starts = np.arange(0, min(last + 1, len(chances)), width)
    expected, seen = np.add.reduceat(chances, starts), np.add.reduceat(observed, starts)
    x = starts + (width - 1) / 2

    above.bar(x, 100 * expected, 0.85 * width, color=style.INNER_BAND, label="Expected")
    above.plot(
        x,
        100 * seen / games,
        "o",
        color=style.BLUE,
        markersize=style.SMALL_MARKER,
        label="Observed",
    )
    names = game_title(case.game), case.in_words
    lines = (textwrap.fill(name, title_width, max_lines=2, placeholder=" …") for name in names)
    above.set_title("\n".join(lines), fontsize=style.SMALL_TEXT)
    scores = bar_scores(seen, expected)
    draw_scores(below, x.tolist(), scores, critical_z(alpha / len(starts)))
    below.set_xlabel(textwrap.fill(metric_title(case.game, key.metric), title_width))
    style.whole_ticks(below)
