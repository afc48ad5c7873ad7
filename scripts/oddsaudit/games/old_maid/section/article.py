"""The chapter on the Lost Math Lessons article."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from typing import cast

from oddsaudit.base.wording import fixed, percent, span
from oddsaudit.claims.formulas.shipped import shipped_latex
from oddsaudit.games.old_maid.article.statements import SOURCE, exact_chances
from oddsaudit.games.old_maid.article.worked import deals_of_five_cards, worked_terms
from oddsaudit.games.old_maid.parameters import Parameters
from oddsaudit.games.old_maid.section.chances import Decks, draw_chances, draw_headline
from oddsaudit.model.game import Case, Key
from oddsaudit.model.naming import metric_title
from oddsaudit.model.rows import StatementRow
from oddsaudit.report.document import Answer, Chapter, Panel
from oddsaudit.report.findings import ArticleNumber, Findings
from oddsaudit.report.known import Known

METRICS = "dealer_wins", "maid_holder_wins"


@dataclass(frozen=True)
class DeckRow:
    """One deck of the summary table."""

    pairs: int
    dealer: ArticleNumber
    holder: ArticleNumber


def article_chapter(findings: Findings) -> Chapter:
    cells = findings.numbers_of(SOURCE)
    summary = [cell for cell in cells if cell.audit["note"] == "summary table"]
    by_deck = {(_pairs(cell.case.params), cell.audit["metric"]): cell for cell in summary}
    lines = [
        DeckRow(pairs, *(by_deck[pairs, metric] for metric in METRICS))
        for pairs in sorted({pairs for pairs, _ in by_deck})
    ]
    decks = _decks(findings, [line.pairs for line in lines])
    statements = {row["name"]: row for row in findings.published_statements("old_maid")}
    is_simulated = any(chance.is_simulated for deck in decks.values() for chance in deck)
    context = {
        "lines": lines,
        "blocks": list(zip_longest(*([x for x in lines if x.pairs % 2 == odd] for odd in (0, 1)))),
        "verdicts": Counter(cell.audit["verdict"] for cell in summary),
        "others": [(_pairs(c.case.params), _title(c), c) for c in cells if c not in summary],
        "deals": deals_of_five_cards(),
        "terms": list(worked_terms()),
        "statements": statements,
        "sums": shipped_latex("sums"),
        "closed_forms": shipped_latex("closed_forms"),
        "chances": draw_chances(decks, is_simulated),
        "is_simulated": is_simulated,
        "coverage": 1 - findings.settings.family_alpha,
        "as_percent": partial(percent, decimals=3),
        "as_number": partial(fixed, decimals=4),
    }
    printed = {cards: deck for cards, deck in decks.items() if (cards // 2, METRICS[0]) in by_deck}
    caption = f"Exact chances in two-player Old Maid with {span(printed)} cards."
    return Chapter(
        "Two-player Old Maid",
        "games/old_maid/section/article.html.j2",
        context,
        answers=[_answer(printed, statements)],
        panel=Panel(partial(draw_headline, decks=printed), caption),
        plotted={(case, metric) for case in _swept(findings) for metric in METRICS},
    )


def _swept(findings: Findings) -> list[Case]:
    """The cases that were simulated under the article's rules."""
    cases = (evidence.subject.case for evidence in findings.evidence_of("old_maid"))
    return [case for case in cases if cast(Parameters, case.params).is_articles_game]


def _decks(findings: Findings, printed: list[int]) -> Decks:
    """Collects both chances for the article's decks, and for all simulated under its rules."""
    swept = {
        _pairs(case.params): [findings.test_of(case, Key(metric)) for metric in METRICS]
        for case in _swept(findings)
    }
    return {
        2 * pairs + 1: [
            Known.tested(test) if test else Known(float(exact))
            for exact, test in zip_longest(exact_chances(pairs), swept.get(pairs, ()))
        ]
        for pairs in sorted({*printed, *swept})
    }


def _answer(decks: Decks, statements: dict[str, StatementRow]) -> Answer:
    """Answers "Who is favoured in Old Maid?" for the first page."""
    few, many = sorted(decks)[2], max(decks)
    dealer, holder = ([percent(decks[n][which].value) for n in (few, many)] for which in (0, 1))
    detail = (
        f"The dealer wins {dealer[0]} of games with {few} cards and {dealer[1]} with {many}. "
        f"Whoever is dealt the maid wins {holder[0]} and {holder[1]}."
    )
    always = statements["dealer_favoured"]
    if always["verdict"] != "holds":
        return Answer("Who is favoured in Old Maid?", "It depends on the deck.", detail)
    detail += f" The dealer is ahead with every deck checked, {always['checked']}."
    is_slight = decks[many][0].value < 0.51
    short = "The dealer, but barely with a full deck." if is_slight else "The dealer."
    return Answer("Who is favoured in Old Maid?", short, detail)


def _pairs(params: object) -> int:
    return cast(Parameters, params).cards // 2


def _title(cell: ArticleNumber) -> str:
    return metric_title("old_maid", cell.audit["metric"])
