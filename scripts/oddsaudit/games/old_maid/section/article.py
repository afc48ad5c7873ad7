"""The chapter on the Lost Math Lessons article."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import zip_longest
from typing import cast

from oddsaudit.base.wording import fixed, percent, span
from oddsaudit.games.old_maid.article.statements import SOURCE, exact_chances
from oddsaudit.games.old_maid.article.worked import deals_of_five_cards, worked_terms
from oddsaudit.games.old_maid.parameters import Parameters
from oddsaudit.games.old_maid.section.chances import Deck, draw_chances, draw_headline
from oddsaudit.model.game import Key
from oddsaudit.model.naming import metric_title
from oddsaudit.report.document import Answer, Chapter, Panel
from oddsaudit.report.findings import Cell, Findings, Row

METRICS = "dealer_wins", "maid_holder_wins"


@dataclass(frozen=True)
class Line:
    """One deck of the summary table."""

    pairs: int
    dealer: Cell
    holder: Cell


def article_chapter(findings: Findings) -> Chapter:
    cells = findings.cells(SOURCE)
    summary = [cell for cell in cells if cell.audit["note"] == "summary table"]
    by_deck = {(_pairs(cell.case.params), cell.audit["metric"]): cell for cell in summary}
    lines = [
        Line(pairs, *(by_deck[pairs, metric] for metric in METRICS))
        for pairs in sorted({pairs for pairs, _ in by_deck})
    ]
    decks = _decks(findings, [line.pairs for line in lines])
    statements = findings.statements("old_maid")
    context = {
        "lines": lines,
        "blocks": list(zip_longest(*([x for x in lines if x.pairs % 2 == odd] for odd in (0, 1)))),
        "verdicts": Counter(cell.audit["verdict"] for cell in summary),
        "others": [(_pairs(c.case.params), _title(c), c) for c in cells if c not in summary],
        "deals": deals_of_five_cards(),
        "terms": list(worked_terms()),
        "statements": statements,
        "chances": draw_chances(decks),
        "is_simulated": any(test for deck in decks for test in deck.tests),
        "coverage": 1 - findings.settings.level,
        "as_percent": partial(percent, decimals=3),
        "as_number": partial(fixed, decimals=4),
    }
    printed = [deck for deck in decks if (deck.pairs, METRICS[0]) in by_deck]
    caption = (
        f"Exact chances in two-player Old Maid with {span(2 * d.pairs + 1 for d in printed)} cards."
    )
    return Chapter(
        "Two-player Old Maid",
        "games/old_maid/section/article.html.j2",
        context,
        answers=[_answer(printed, statements)],
        panel=Panel(partial(draw_headline, decks=printed), caption),
    )


def _decks(findings: Findings, printed: list[int]) -> list[Deck]:
    """The article's decks, and all that were simulated under its rules."""
    simulated = {}
    for evidence in findings.evidence_of("old_maid"):
        case = evidence.subject.case
        if cast(Parameters, case.params).is_articles_game:
            tests = tuple(findings.test_of(case, Key(metric)) for metric in METRICS)
            simulated[_pairs(case.params)] = tests
    return [
        Deck(pairs, exact_chances(pairs), simulated.get(pairs, (None, None)))
        for pairs in sorted({*printed, *simulated})
    ]


def _answer(decks: list[Deck], statements: dict[str, Row]) -> Answer:
    small, large = decks[2], decks[-1]
    detail = (
        f"The dealer wins {percent(small.exact.dealer)} of games with {2 * small.pairs + 1} cards "
        f"and {percent(large.exact.dealer)} with {2 * large.pairs + 1}. Whoever is dealt the maid "
        f"wins {percent(small.exact.holder)} and {percent(large.exact.holder)}."
    )
    always = statements["dealer_favoured"]
    if always["verdict"] != "holds":
        return Answer("Who is favoured in Old Maid?", "It depends on the deck.", detail)
    detail += f" The dealer is ahead with every deck checked, {always['checked']}."
    is_slight = large.exact.dealer < Fraction(51, 100)
    short = "The dealer, but barely with a full deck." if is_slight else "The dealer."
    return Answer("Who is favoured in Old Maid?", short, detail)


def _pairs(params: object) -> int:
    return cast(Parameters, params).cards // 2


def _title(cell: Cell) -> str:
    return metric_title("old_maid", cell.audit["metric"])
