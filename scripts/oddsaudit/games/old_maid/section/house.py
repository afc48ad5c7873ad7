"""The chapter on Old Maid with more players and real decks."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import cast

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from oddsaudit.base.wording import percent
from oddsaudit.claims.joint import joint_fit
from oddsaudit.config.settings import name_of
from oddsaudit.games.old_maid.parameters import Parameters
from oddsaudit.games.old_maid.section.house_direction import (
    both_ways,
    direction_answer,
    draw_both_ways,
    drawable,
)
from oddsaudit.model.game import Case
from oddsaudit.published import LITERATURE
from oddsaudit.report import style
from oddsaudit.report.document import Answer, Chapter, Panel
from oddsaudit.report.findings import Findings
from oddsaudit.report.known import Known
from oddsaudit.report.seating import Seating, draw_seatings

_MOST_DECKS, _MOST_ROWS = 3, 40
_QUESTION = "Where should I sit in Old Maid?"


@dataclass(frozen=True)
class CircleCase:
    """One swept case, with each seat's chance of losing and the game's length."""

    params: Parameters
    losing: Seating
    turns: Sequence[Known]


def house_chapter(findings: Findings) -> Chapter | None:
    """Makes the chapter, or returns None if only the article's game was swept."""
    games = [
        CircleCase(
            cast(Parameters, case.params),
            Seating(case.in_words, loses),
            findings.known(case, "turns"),
        )
        for case in (evidence.subject.case for evidence in findings.evidence_of("old_maid"))
        if (loses := findings.known(case, "loses"))
    ]
    if all(game.params.is_articles_game for game in games):
        return None
    all_decks = _by_deck(games)
    decks = dict(list(all_decks.items())[:_MOST_DECKS])
    answers = [_answer(games)]
    all_pairs = both_ways({game.params: game.losing for game in games})
    if pairs := drawable(all_pairs):
        answers.append(direction_answer(pairs, _setting(pairs[0].params)))
    babanuki = defaultdict(list)  # by who draws first, the audit's row for each seat
    for number in findings.numbers_of("iwai", name_of(LITERATURE)):
        babanuki[cast(Parameters, number.case.params).first].append(number.audit)
    context = {
        "games": games[:_MOST_ROWS],
        "more_games": len(games[_MOST_ROWS:]),
        "figure_of_seats": _draw_decks(decks) if decks else None,
        "decks_left_out": list(all_decks)[_MOST_DECKS:],
        "both_ways": pairs,
        "both_ways_left_out": [pair.previous.label for pair in all_pairs if pair not in pairs],
        "both_ways_setting": pairs and _setting(pairs[0].params),
        "figure_of_direction": pairs and draw_both_ways(pairs),
        "coverage": 1 - findings.settings.family_alpha,
        "babanuki": babanuki,
        "replication": joint_fit(babanuki.values()),
    }
    panel = None
    if decks and not findings.settings.config.articles:
        deck, seatings = next(iter(decks.items()))
        caption = (
            "Each seat’s chance of losing Old Maid, over its fair share. Dotted: simulated only."
        )
        panel = Panel(partial(_draw_headline, deck=deck, seatings=seatings), caption)
    template = "games/old_maid/section/house.html.j2"
    drawn = [*chain(*decks.values()), *chain(*((pair.previous, pair.next) for pair in pairs))]
    plotted = {(Case("old_maid", game.params), "loses") for game in games if game.losing in drawn}
    title = "Old Maid around a table"
    return Chapter(title, template, context, answers, panel=panel, plotted=plotted)


def _deck_name(params: Parameters) -> str:
    names = {"queen": "one queen removed", "joker": "a joker added"}
    return f"{params.cards} cards, {names.get(params.deck, 'pairs and a maid')}"


def _setting(params: Parameters) -> str:
    """Describes a case's deck and rules, such as "53 cards, a joker added; seat 1 draws first"."""
    words = [_deck_name(params), f"seat {params.first} draws first"]
    if params.draw_from == "next":
        words.append("drawing from the next seat")
    if params.holder:
        words.append(f"no deal, and seat {params.holder} holds the maid")
    return "; ".join(words)


def _by_deck(games: Sequence[CircleCase]) -> dict[str, list[Seating]]:
    """Groups the cases under the usual rules by deck; first the deck with the most cases."""
    decks = defaultdict(list)
    for game in sorted(games, key=lambda game: game.params.players):
        if game.params.uses_only({"players", "pairs", "deck", "ranks"}):
            decks[_deck_name(game.params)].append(game.losing)
    return dict(sorted(decks.items(), key=lambda item: -len(item[1])))


def _answer(games: Sequence[CircleCase]) -> Answer:
    """Answers "Where should I sit in Old Maid?" for the case most like a family's game.

    That has exact values, about four players, a real deck, and seat 1 to draw first.
    """
    game = min(
        games,
        key=lambda g: (
            not g.losing.is_exact,
            abs(g.params.players - 4),
            g.params.deck != "queen",
            g.params.holder is not None,
            g.params.draw_from == "next",
            g.params.first,
            -g.params.cards,
        ),
    )
    params, losing = game.params, game.losing
    setting = f"With {params.players} players ({_setting(params)})"
    if not losing.seats_differ:
        return Answer(_QUESTION, "No seat is shown to be better.", f"{setting}, that is.")
    best, worst = losing.lowest, losing.highest
    detail = (
        f"{setting}, seat {best} loses {percent(losing.chance(best))} of "
        f"{'all' if losing.is_exact else 'simulated'} games and seat {worst} loses "
        f"{percent(losing.chance(worst))}."
    )
    if len({g.losing.lowest for g in games}) > 1:
        detail += " The best seat changes with the table and the rules."
    short = f"In seat {best}, with {params.players} players and {params.cards} cards."
    return Answer(_QUESTION, short, detail)


def _draw_headline(axes: Axes, deck: str, seatings: Sequence[Seating]) -> None:
    draw_seatings(axes, seatings)
    axes.set(title=f"Old Maid: {deck}", ylabel="Chance of losing ÷ fair share")
    axes.margins(y=0.25)
    axes.legend(loc="upper center", ncols=3, columnspacing=0.6, handletextpad=0, fontsize=6.5)


@style.drawing("old_maid_seats")
def _draw_decks(decks: Mapping[str, Sequence[Seating]]) -> Figure:
    figure = style.new_figure(2.9)
    row = figure.subplots(1, len(decks), sharey=True, squeeze=False)[0]
    for axes, (deck, seatings) in zip(row, decks.items(), strict=True):
        draw_seatings(axes, seatings)
        axes.set_title(deck)
    row[0].set_ylabel("Chance of losing ÷ fair share")
    style.legend_below(figure)
    return figure
