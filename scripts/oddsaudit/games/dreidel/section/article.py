"""The chapter on Nahin's “Is Dreidel Fair?”."""

from collections import Counter, defaultdict
from functools import partial
from typing import cast

from oddsaudit.base.wording import fixed, span
from oddsaudit.claims.formulas.shipped import shipped_latex
from oddsaudit.config.settings import name_of
from oddsaudit.games.dreidel.article import mean_winnings
from oddsaudit.games.dreidel.parameters import Parameters
from oddsaudit.games.dreidel.section.seats import Winnings, draw_headline, draw_winnings
from oddsaudit.model.game import Case
from oddsaudit.model.rows import StatementRow, SumRow
from oddsaudit.model.tables import rows_of
from oddsaudit.published import ARTICLES
from oddsaudit.report.document import Answer, Chapter, Panel
from oddsaudit.report.findings import Findings
from oddsaudit.report.known import Known

SOURCE = "nahin"
_MOST_TABLES_DRAWN = 8


def article_chapter(findings: Findings) -> Chapter:
    cells = findings.numbers_of(SOURCE)
    triangle = defaultdict(list)
    for cell in cells:
        triangle[cell.case.params.players].append(cell)
    swept = _swept(findings)
    winnings = _winnings(findings, list(triangle), swept)
    printed = {players: winnings[players] for players in triangle}
    statements = {row["name"]: row for row in findings.statements(game="dreidel")}
    sums = rows_of(findings.tables["sums"], SumRow, source=SOURCE, file=name_of(ARTICLES))
    context = {
        "triangle": triangle,
        "seats": range(1, max(triangle) + 1),
        "all_cells": cells,
        "trials": cells[0].audit["trials"],
        "verdicts": Counter(cell.audit["verdict"] for cell in cells),
        "refuted": [cell for cell in cells if cell.audit["verdict"] == "refuted"],
        "sums": {row["params"]: row for row in sums},
        "statements": [
            row for row in statements.values() if row["source"] in (SOURCE, "oddsaudit")
        ],
        "closed_form": shipped_latex("closed_form"),
        "winnings": draw_winnings(winnings),
        "winnings_left_out": [c.in_words for c in swept if c.params.players not in winnings],
        "is_simulated": any(seats[0].is_simulated for seats in winnings.values()),
        "coverage": 1 - findings.settings.family_alpha,
        "as_number": partial(fixed, decimals=5),
    }
    caption = f"Exact mean winnings in dreidel by seat, for {span(triangle)} players."
    return Chapter(
        "Is dreidel fair?",
        "games/dreidel/section/article.html.j2",
        context,
        answers=[_answer(printed, statements["unfair"])],
        panel=Panel(partial(draw_headline, winnings=printed), caption),
        plotted={(case, "winnings") for case in swept if case.params.players in winnings},
    )


def _swept(findings: Findings) -> list[Case]:
    """The cases whose winnings were simulated under the chapter's rules."""
    return [
        case
        for case in (evidence.subject.case for evidence in findings.evidence_of("dreidel"))
        if findings.known(case, "winnings") and cast(Parameters, case.params).is_articles_game
    ]


def _winnings(findings: Findings, printed: list[int], swept: list[Case]) -> Winnings:
    """Collects the winnings to draw: for the article's numbers of players, then swept ones."""
    winnings = {n: [Known(float(won)) for won in mean_winnings(n)] for n in printed}
    winnings |= {case.params.players: findings.known(case, "winnings") for case in swept}
    return dict(sorted(list(winnings.items())[:_MOST_TABLES_DRAWN]))


def _answer(winnings: Winnings, unfair: StatementRow) -> Answer:
    """Answers "Is dreidel fair?" for the first page."""
    few, many = winnings[min(winnings)], winnings[max(winnings)]
    detail = (
        f"A fair game would pay each seat its ante back. With {len(few)} players the first to "
        f"spin takes home {fixed(few[0].value)} antes on average and the last "
        f"{fixed(few[-1].value)}; with {len(many)} players, {fixed(many[0].value)} and "
        f"{fixed(many[-1].value)}."
    )
    if unfair["verdict"] == "holds":
        detail += f" Each seat fares worse than the one before it, for {unfair['checked']}."
    is_fair = all(seat.value == 1 for seats in winnings.values() for seat in seats)
    return Answer("Is dreidel fair?", "Yes." if is_fair else "No.", detail)
