"""The chapter on other stakes and other tops: which rule makes dreidel fair?"""

import textwrap
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import cast

from matplotlib.figure import Figure

from oddsaudit.base.wording import counted, listed, significant
from oddsaudit.games.dreidel.parameters import Parameters
from oddsaudit.games.dreidel.section.fair_penalty import fair_penalty
from oddsaudit.model.game import Case
from oddsaudit.report import style
from oddsaudit.report.document import Answer, Chapter
from oddsaudit.report.findings import Findings
from oddsaudit.report.known import Known, draw_known

_MOST_PANELS, _MOST_SEATS, _MOST_SERIES, _MOST_ROWS = 4, 8, 12, 40
_LONGEST_DENOMINATOR = 999
_QUESTION = "Which rule makes dreidel fair?"


@dataclass(frozen=True)
class PotCase:
    """One swept case, with each seat's mean winnings."""

    case: Case
    winnings: Sequence[Known]
    exact: Sequence[Fraction]

    @property
    def params(self) -> Parameters:
        return cast(Parameters, self.case.params)

    @property
    def gap(self) -> Fraction:
        """How much more the best seat wins than the worst."""
        return max(self.exact) - min(self.exact)

    @property
    def best_and_worst(self) -> list[tuple[int, Fraction]]:
        """The best seat and the worst, each with its mean winnings."""
        return [(self.exact.index(mean) + 1, mean) for mean in (max(self.exact), min(self.exact))]


@dataclass(frozen=True)
class PenaltySeries:
    """Cases that differ in the penalty alone, the lowest penalty first."""

    rules: str  # all the others, in words
    games: Sequence[PotCase]

    @cached_property
    def fair(self) -> Fraction | None:
        """The penalty that makes these rules fair, if there is one."""
        return fair_penalty(self.games[0].params)

    @property
    def fair_text(self) -> str:
        if self.fair is None:
            return "none"
        is_short = self.fair.denominator <= _LONGEST_DENOMINATOR
        return str(self.fair) if is_short else f"about {significant(self.fair, 5)}"

    @property
    def follows_trachtenberg(self) -> bool:
        """Whether all players spin equally often, and the fair penalty is half the antes."""
        rules = self.games[0].params
        whole_rounds = rules.stop_after is not None and rules.stop_after % rules.players == 0
        return whole_rounds and self.fair == rules.players * rules.ante / 2


def house_chapter(findings: Findings) -> Chapter | None:
    """Makes the chapter, or returns None if only the article's game was swept."""
    games = []
    for evidence in findings.evidence_of("dreidel"):
        case = evidence.subject.case
        if winnings := findings.known(case, "winnings"):
            exact = [evidence.solution[key].mean for key in case.keys_of(case.metrics["winnings"])]
            games.append(PotCase(case, winnings, [Fraction(mean) for mean in exact]))
    if all(game.params.is_articles_game for game in games):
        return None
    series = _by_penalty(games)
    drawn = [each for each in series if len(each.games) > 1][:_MOST_PANELS]
    plotted = [game.case for each in drawn for game in each.games]
    statements = findings.published_statements("dreidel")
    context = {
        "games": sorted(games, key=lambda game: game.gap)[:_MOST_ROWS],
        "more_games": len(games[_MOST_ROWS:]),
        "series": series[:_MOST_SERIES],
        "more_series": len(series[_MOST_SERIES:]),
        "penalties": _draw_penalties(drawn) if drawn else None,
        "penalties_left_out": _left_out(series, drawn),
        "coverage": 1 - findings.settings.family_alpha,
        "statements": [row for row in statements if row["source"] not in ("nahin", "oddsaudit")],
    }
    template = "games/dreidel/section/house.html.j2"
    answers = [_answer(series[:_MOST_SERIES])]
    title = "Dreidel with other stakes and tops"
    return Chapter(title, template, context, answers, plotted={(c, "winnings") for c in plotted})


def _left_out(series: Sequence[PenaltySeries], drawn: Sequence[PenaltySeries]) -> list[str]:
    """What the figure of penalties does not show, in words."""
    is_crowded = any(each.games[0].params.players > _MOST_SEATS for each in drawn)
    seats = [f"the seats after seat {_MOST_SEATS}"] if is_crowded else []
    return seats + [each.rules for each in series if len(each.games) > 1 and each not in drawn]


def _answer(series: Sequence[PenaltySeries]) -> Answer:
    """Answers "Which rule makes dreidel fair?" for the first page."""
    fair = [each for each in series if each.fair is not None]
    penalties = listed((f"{each.fair_text} ({each.rules})" for each in fair), most=4)
    unfair = [each.rules for each in series if each.fair is None]
    sentences = [f"All seats win exactly the same if shin costs {penalties}."] if fair else []
    if unfair:
        others = f", nor for {counted(len(unfair) - 1, 'other set')} of rules" if unfair[1:] else ""
        sentences.append(f"No penalty is fair for {unfair[0]}{others}.")
    if any(each.follows_trachtenberg for each in fair):
        short = "Let shin cost half the first pot, and play whole rounds."
    elif fair:
        short = f"Let shin cost {fair[0].fair_text} ({fair[0].rules})."
    else:
        short = "None of those tried."
    return Answer(_QUESTION, short, " ".join(sentences))


def _by_penalty(games: Sequence[PotCase]) -> list[PenaltySeries]:
    """Sorts the cases into series, within which only the penalty differs."""
    series = defaultdict(list)
    for game in games:
        departures = game.params.departures().keys() - {"penalty"}
        rules = game.params.words_for({k: value for k, value in game.params if k in departures})
        series[rules if game.params.stop_after else f"{rules}, one pot"].append(game)
    return [
        PenaltySeries(rules, sorted(some, key=lambda game: game.params.penalty))
        for rules, some in series.items()
    ]


@style.drawing("dreidel_penalties")
def _draw_penalties(drawn: Sequence[PenaltySeries]) -> Figure:
    figure = style.new_figure(2.3)
    row = figure.subplots(1, len(drawn), squeeze=False)[0]
    for axes, series in zip(row, drawn, strict=True):
        penalties = [float(game.params.penalty) for game in series.games]
        for seat in range(min(series.games[0].params.players, _MOST_SEATS)):
            winnings = [game.winnings[seat] for game in series.games]
            draw_known(axes, penalties, winnings, seat, f"Seat {seat + 1}")
        if series.fair is not None and penalties[0] <= series.fair <= penalties[-1]:
            axes.axvline(float(series.fair), **style.FAIR_LINE)
        title = textwrap.fill(series.rules, 90 // len(drawn), max_lines=3)
        axes.set(title=f"{title}\nFair penalty: {series.fair_text}", xlabel="Penalty (coins)")
    row[0].set_ylabel("Mean winnings (coins)")
    style.legend_below(figure)
    return figure
