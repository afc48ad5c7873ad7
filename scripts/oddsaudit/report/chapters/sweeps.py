"""A chapter for each game with the general figure of each sweep, metric by metric."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass

from oddsaudit.config.sweeps import Swept, swept_cases
from oddsaudit.model.game import Case, Metric
from oddsaudit.model.registry import parameters_of
from oddsaudit.report.document import Chapter
from oddsaudit.report.findings import Findings
from oddsaudit.report.known import Known
from oddsaudit.report.style import Drawing
from oddsaudit.report.sweep_figure import Curves, SweepPlot, draw_sweep


@dataclass(frozen=True)
class SweepFigures:
    """The general figures of one game."""

    files: Sequence[Drawing]  # of every sweep
    shown: Sequence[tuple[SweepPlot, Drawing]]  # of those that no figure of the game's own shows


def sweep_figures(findings: Findings, game: str, plotted: Set[tuple[Case, str]]) -> SweepFigures:
    """Makes a game's figures of each metric against each swept parameter.

    `plotted` has each case and metric that another figure shows. Sweeps that are wholly among those
    get a file, but no place in the report.
    """
    by_parameter = defaultdict(list)
    for sweep in map(swept_cases, findings.settings.config.sweeps):
        if sweep.game == game and sweep.parameter:
            by_parameter[sweep.parameter].append(sweep)
    files, shown = [], []
    for parameter, sweeps in by_parameter.items():
        for metric in parameters_of(game).METRICS:
            whole = SweepPlot(game, metric, parameter, _panels(findings, sweeps, metric))
            if not whole.panels:
                continue
            files.append(drawing := draw_sweep(whole))
            new = [each for each in sweeps if not _is_plotted(findings, each, metric, plotted)]
            if new:
                part = SweepPlot(game, metric, parameter, _panels(findings, new, metric))
                is_whole = len(part.panels) == len(whole.panels)
                shown.append((whole, drawing) if is_whole else (part, draw_sweep(part)))
    return SweepFigures(files, shown)


def sweeps_chapter(findings: Findings, game: str, figures: SweepFigures) -> Chapter:
    title = f"{parameters_of(game).TITLE}: the sweeps"
    return Chapter(title, "report/chapters/sweeps.html.j2", sweeps_context(findings, game, figures))


def sweeps_context(findings: Findings, game: str, figures: SweepFigures) -> dict[str, object]:
    """Collects what a template needs to show the figures of a game's sweeps."""
    return {
        "figures": figures.shown,
        "coverage": 1 - findings.settings.family_alpha,
        "is_rough": any((t["game"], t["test"]) == (game, "chebyshev") for t in findings.tests),
    }


def _is_plotted(
    findings: Findings, sweep: Swept, metric: Metric, plotted: Set[tuple[Case, str]]
) -> bool:
    """Whether other figures already show this metric for every case of the sweep."""
    tested = (case for _, case in sweep.cases if findings.known(case, metric.name))
    return all((case, metric.name) in plotted for case in tested)


def _panels(findings: Findings, sweeps: Sequence[Swept], metric: Metric) -> list[Curves]:
    """Sorts the sweeps' cases into one panel for each setting of the other parameters."""
    panels: dict[str, dict[str, list[Known]]] = defaultdict(dict)
    for setting, value, case in (point for sweep in sweeps for point in _points(sweep)):
        if known := findings.known(case, metric.name):
            panels[setting][value] = known
    return [Curves(setting, points) for setting, points in panels.items()]


def _points(sweep: Swept) -> Iterator[tuple[str, str, Case]]:
    """Yields for each case its other parameters in words, its swept value, and the case."""
    for given, case in sweep.cases:
        others = {name: value for name, value in given.items() if name != sweep.parameter}
        yield case.params.words_for(others), given[sweep.parameter], case
