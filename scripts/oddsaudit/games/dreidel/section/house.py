"""The chapter on other stakes and other tops: which rule makes dreidel fair?"""

import textwrap
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import cast

from matplotlib.figure import Figure

from oddsaudit.base.fields import write
from oddsaudit.base.wording import counted, fixed, listed
from oddsaudit.games.dreidel.parameters import Parameters
from oddsaudit.model.game import Case
from oddsaudit.report import style
from oddsaudit.report.document import Answer, Chapter
from oddsaudit.report.findings import Findings
from oddsaudit.report.known import Known, draw_known

_MOST_PANELS, _MOST_SEATS, _MOST_ROWS = 3, 8, 40
_QUESTION = "Which rule makes dreidel fair?"


@dataclass(frozen=True)
class PotCase:
    case: Case
    winnings: Sequence[Known]
    exact: Sequence[Fraction]

    @property
    def params(self) -> Parameters:
        return cast(Parameters, self.case.params)

    @property
    def gap(self) -> Fraction:
        """Between the best seat and the worst."""
        return max(self.exact) - min(self.exact)

    @property
    def follows_trachtenberg(self) -> bool:
        """Shin costs half of all the antes, and every player spins equally often."""
        rules = self.params
        whole_rounds = rules.stop_after is not None and rules.stop_after % rules.players == 0
        return whole_rounds and 2 * rules.penalty == rules.players * rules.ante


def house_chapter(findings: Findings) -> Chapter | None:
    games = []
    for evidence in findings.evidence_of("dreidel"):
        case = evidence.subject.case
        if winnings := findings.known(case, "winnings"):
            exact = [evidence.solution[key].mean for key in case.keys_of(case.metrics["winnings"])]
            games.append(PotCase(case, winnings, [Fraction(mean) for mean in exact]))
    if all(game.params.is_articles_game for game in games):
        return None
    series = _by_penalty(games)
    statements = findings.published_statements("dreidel")
    context = {
        "games": sorted(games, key=lambda game: game.gap)[:_MOST_ROWS],
        "more_games": len(games[_MOST_ROWS:]),
        "penalties": _draw_penalties(series) if series else None,
        "coverage": 1 - findings.settings.family_alpha,
        "statements": [row for row in statements if row["source"] not in ("nahin", "oddsaudit")],
    }
    template = "games/dreidel/section/house.html.j2"
    return Chapter("Dreidel with other stakes and tops", template, context, [_answer(games)])


def _answer(games: Sequence[PotCase]) -> Answer:
    fair = [game for game in games if game.gap == 0]
    tried = f"Of {counted(len(games), 'set')} of rules tried, "
    if not fair:
        best = min(games, key=lambda game: game.gap)
        detail = f"the fairest is {best.case.label}, with {fixed(best.gap)} between two seats."
        return Answer(_QUESTION, "None of those tried.", tried + detail)
    if not all(game.follows_trachtenberg for game in fair):
        labels = listed((game.case.label for game in fair), most=3)
        return Answer(
            _QUESTION, f"{len(fair)} of those tried.", f"Every seat wins the same with {labels}."
        )
    examples = dict.fromkeys(
        f"{write(g.params.penalty / g.params.ante)} for {g.params.players} players" for g in fair
    )
    detail = (
        "every seat wins exactly the same only where shin costs half of all the antes "
        f"({listed(examples, most=3)}), and play goes on after a gimel until all have spun "
        "equally often."
    )
    return Answer(
        _QUESTION, "Let shin cost half the first pot, and play whole rounds.", tried + detail
    )


def _by_penalty(games: Sequence[PotCase]) -> dict[str, list[PotCase]]:
    """Sets of games that differ in the penalty alone."""
    series = defaultdict(list)
    for game in sorted(games, key=lambda game: game.params.penalty):
        others = (f"{name}={value}" for name, value in game.case.given.items() if name != "penalty")
        series[" ".join(others)].append(game)
    return dict([item for item in series.items() if len(item[1]) > 1][:_MOST_PANELS])


@style.drawing("dreidel_penalties")
def _draw_penalties(series: Mapping[str, Sequence[PotCase]]) -> Figure:
    figure = style.new_figure(2.8)
    row = figure.subplots(1, len(series), squeeze=False)[0]
    for axes, (label, games) in zip(row, series.items(), strict=True):
        penalties = [float(game.params.penalty) for game in games]
        for seat in range(min(games[0].params.players, _MOST_SEATS)):
            winnings = [game.winnings[seat] for game in games]
            draw_known(axes, penalties, winnings, seat, f"Seat {seat + 1}")
        axes.set(title=textwrap.fill(label, 90 // len(series)), xlabel="Penalty for shin (coins)")
    row[0].set_ylabel("Mean winnings (coins)")
    handles, labels = max(row, key=lambda axes: len(axes.lines)).get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=len(labels))
    return figure
