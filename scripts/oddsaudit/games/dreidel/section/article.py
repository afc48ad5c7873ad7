"""The chapter on Nahin's “Is Dreidel Fair?”."""

from collections import Counter, defaultdict
from functools import partial
from typing import cast

from oddsaudit.base.wording import fixed, span
from oddsaudit.config.settings import name_of
from oddsaudit.games.dreidel.article import mean_winnings
from oddsaudit.games.dreidel.parameters import Parameters
from oddsaudit.games.dreidel.section.seats import Table, draw_headline, draw_winnings
from oddsaudit.published import ARTICLES
from oddsaudit.report.document import Answer, Chapter, Panel
from oddsaudit.report.findings import Findings, Row

SOURCE = "nahin"
_MOST_TABLES_DRAWN = 8


def article_chapter(findings: Findings) -> Chapter:
    cells = findings.cells(SOURCE)
    triangle = defaultdict(list)
    for cell in cells:
        triangle[cell.case.params.players].append(cell)
    tables = _tables(findings, list(triangle))
    printed = [table for table in tables if table.players in triangle]
    statements = findings.statements("dreidel")
    context = {
        "triangle": triangle,
        "seats": range(1, max(triangle) + 1),
        "all_cells": cells,
        "trials": cells[0].audit["trials"],
        "verdicts": Counter(cell.audit["verdict"] for cell in cells),
        "refuted": [cell for cell in cells if cell.audit["verdict"] == "refuted"],
        "sums": {
            row["params"]: row
            for row in findings.rows("sums", source=SOURCE, file=name_of(ARTICLES))
        },
        "statements": [
            row for row in statements.values() if row["source"] in (SOURCE, "oddsaudit")
        ],
        "winnings": draw_winnings(tables),
        "is_simulated": any(test for table in tables for test in table.tests),
        "coverage": 1 - findings.settings.level,
        "as_number": partial(fixed, decimals=5),
    }
    caption = f"Exact mean winnings in dreidel by seat, for {span(triangle)} players."
    return Chapter(
        "Is dreidel fair?",
        "games/dreidel/section/article.html.j2",
        context,
        answers=[_answer(printed, statements["unfair"])],
        panel=Panel(partial(draw_headline, tables=printed), caption),
    )


def _tables(findings: Findings, printed: list[int]) -> list[Table]:
    """The chapter's numbers of players, and a few more if they were simulated under its rules."""
    simulated = {}
    for evidence in findings.evidence_of("dreidel"):
        case = evidence.subject.case
        if cast(Parameters, case.params).is_articles_game:
            keys = case.keys_of(case.metrics["winnings"])
            simulated[case.params.players] = [findings.test_of(case, key) for key in keys]
    sizes = list(dict.fromkeys([*printed, *simulated]))[:_MOST_TABLES_DRAWN]
    return [Table(n, mean_winnings(n), simulated.get(n, [])) for n in sorted(sizes)]


def _answer(tables: list[Table], unfair: Row) -> Answer:
    few, many = tables[0], tables[-1]
    detail = (
        f"A fair game would pay each seat its ante back. With {few.players} players the first to "
        f"spin takes home {fixed(few.exact[0])} antes on average and the last "
        f"{fixed(few.exact[-1])}; with {many.players} players, {fixed(many.exact[0])} and "
        f"{fixed(many.exact[-1])}."
    )
    if unfair["verdict"] == "holds":
        detail += f" Each seat fares worse than the one before it, for {unfair['checked']}."
    if all(won == 1 for table in tables for won in table.exact):
        return Answer("Is dreidel fair?", "Yes.", detail)
    return Answer("Is dreidel fair?", "No.", detail)
