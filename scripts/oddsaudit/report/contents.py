"""Puts the chapters in order, and the findings on the first page."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_lowercase
from typing import Any

from matplotlib.figure import Figure

from oddsaudit.claims.outcome import Audit
from oddsaudit.config.settings import name_of
from oddsaudit.model.registry import game_names, has_part, load_part, parameters_of
from oddsaudit.published import ARTICLES, SOURCES
from oddsaudit.report import style
from oddsaudit.report.chapters.agreement import agreement_chapter
from oddsaudit.report.chapters.any_game import game_chapter
from oddsaudit.report.chapters.articles import articles_answer
from oddsaudit.report.chapters.claims import claims_chapter
from oddsaudit.report.chapters.estimates import estimates_chapter
from oddsaudit.report.chapters.formulas import formulas_chapter
from oddsaudit.report.chapters.logs import logs_chapter
from oddsaudit.report.chapters.methods import methods_chapter, reproduction_chapter
from oddsaudit.report.chapters.sweeps import SweepFigures, sweep_figures, sweeps_chapter
from oddsaudit.report.chapters.tops import tops_chapter
from oddsaudit.report.document import Chapter, Panel, render_html
from oddsaudit.report.findings import Findings

_MOST_PANELS = 2


@dataclass(frozen=True)
class Report:
    """A report whose figures are still to be drawn."""

    context: Mapping[str, Any]  # for its template
    shown: list[style.Drawing]  # on its pages
    drawings: list[style.Drawing]  # to be published as files

    @cached_property
    def html(self) -> str:
        return render_html("report/templates/report.html.j2", **self.context)


def render_report(findings: Findings, extras: Sequence[Chapter] = ()) -> Report:
    """Puts together the report's chapters, answers and figures.

    `extras` are chapters about the checks themselves; they follow the simulation's.
    """
    games, sweeps = _game_chapters(findings)
    others = [*_input_chapters(findings), agreement_chapter(findings), *extras]
    answers = [
        *(answer for chapter in games for answer in chapter.answers),
        *([articles_answer(findings)] if findings.settings.config.articles else []),
        *(answer for chapter in others for answer in chapter.answers),
    ]
    cited = {key for chapter in games + others for key in chapter.sources}
    cited |= {*findings.tables["audit"]["source"], *findings.tables["statements"]["source"]}
    tabled_last = [game for game in findings.games if has_part(game, "section")]
    chapters = [
        *games,
        *others,
        methods_chapter(findings),
        reproduction_chapter(findings, [key for key in SOURCES if key in cited]),
        *([estimates_chapter(findings, tabled_last)] if tabled_last else []),
    ]
    panels = [chapter.panel for chapter in chapters if chapter.panel][:_MOST_PANELS]
    headline = _headline(panels) if panels else None
    context = {
        "title": findings.settings.config.title,
        "subtitle": _subtitle(findings),
        "findings": answers,
        "chapters": chapters,
        "panels": list(zip(ascii_lowercase, panels, strict=False)),
        "headline": headline,
    }
    own = [headline] if headline else []
    own += [drawing for chapter in chapters for drawing in chapter.drawings]
    return Report(
        context,
        shown=own + [drawing for figures in sweeps for _, drawing in figures.shown],
        drawings=own + [drawing for figures in sweeps for drawing in figures.files],
    )


def _subtitle(findings: Findings) -> str:
    is_shared = any(parameters_of(game).FILE for game in findings.games)
    simulation = "a simulation" if is_shared else "an independent simulation"
    if len(findings.tables["audit"]):
        return f"Published numbers, held against exact values from the rules and {simulation}"
    return f"Exact values from the rules, held against {simulation}"


def _game_chapters(findings: Findings) -> tuple[list[Chapter], list[SweepFigures]]:
    """Makes the chapters of every game, and the figures of all their sweeps."""
    chapters: list[Chapter] = []
    sweeps: list[SweepFigures] = []
    for game in dict.fromkeys([*game_names(), *findings.games]):
        if has_part(game, "section"):
            own = list(load_part(game, "section").chapters(findings))
            figures = sweep_figures(findings, game, {each for ours in own for each in ours.plotted})
            chapters += [*own, sweeps_chapter(findings, game, figures)] if figures.shown else own
            sweeps.append(figures)
        elif game in findings.games:
            figures = sweep_figures(findings, game, plotted=set())
            chapters.append(game_chapter(findings, game, figures))
            sweeps.append(figures)
    return chapters, sweeps


def _input_chapters(findings: Findings) -> Iterator[Chapter]:
    """Makes a chapter each for the config's own claims, formulas, tops and logs, if any."""
    config = findings.settings.config
    told_elsewhere = [name_of(ARTICLES)] if config.articles else []
    tables = [findings.tables[name] for name in ("audit", "sums", "unchecked")]
    audit, sums, unchecked = (table[~table["file"].isin(told_elsewhere)] for table in tables)
    if len(audit):
        unchecked = unchecked[unchecked["file"].isin(audit["file"])]  # the tops list their own
        yield claims_chapter(Audit(audit, sums, unchecked, findings.diagnoses, findings.remarks))
    if findings.formulas:
        yield formulas_chapter(findings.formulas)
    if findings.tops:
        yield tops_chapter(findings.tops)
    if findings.logs:
        yield logs_chapter(findings.logs)


@style.drawing("headline")
def _headline(panels: Sequence[Panel]) -> Figure:
    """Draws the first page's figure, with these panels side by side."""
    figure = style.new_figure(2.7)
    row = figure.subplots(1, len(panels), squeeze=False)[0]
    for letter, panel, axes in zip(ascii_lowercase, panels, row, strict=False):
        panel.draw(axes)
        if len(panels) > 1:
            axes.set_title(f"({letter}) {axes.get_title(loc='left')}")
    return figure
