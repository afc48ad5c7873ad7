"""Which house rule shortens the game most, and what does it do to fairness?"""

from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from oddsaudit.base.wording import counted, significant
from oddsaudit.games.dreidel_ruin.parameters import Parameters
from oddsaudit.games.dreidel_ruin.section.cases import RuinCase, largest_group
from oddsaudit.report import style
from oddsaudit.report.document import Answer
from oddsaudit.report.known import Known
from oddsaudit.report.seating import Seating

_QUESTION = "Which house rule shortens dreidel most?"
MOST_RULES = 12


class Variant(NamedTuple):
    """A game under one house rule, or under the usual rules, with its length and chances."""

    rule: str  # in words; empty for the usual rules
    spins: Known
    winning: Seating
    no_winner: Known | None
    params: Parameters

    @property
    def gap(self) -> float:
        """The best seat's chance less the worst's, in percentage points."""
        seats = self.winning
        return 100 * (seats.chance(seats.highest) - seats.chance(seats.lowest))

    @property
    def is_exact(self) -> bool:
        return self.spins.is_exact and self.winning.is_exact


class RuleChanges(NamedTuple):
    """One table's game under the usual rules, and with one rule changed at a time."""

    table: str  # in words
    usual: Variant
    others: Sequence[Variant]  # the shortest game first


def compare_rules(games: Sequence[RuinCase]) -> RuleChanges | None:
    """Sets the cases with one house rule beside the same game under the usual rules.

    It takes the players, coins and top for which the most such cases were swept.
    """
    usual = {game.table: game for game in games if not game.house_rules and _variant(game)}
    changed = [game for game in games if len(game.house_rules) == 1 and game.table in usual]
    group = largest_group([game for game in changed if _variant(game)], lambda game: game.table)
    if not group:
        return None
    base, *others = filter(None, map(_variant, [usual[group[0].table], *group]))
    others.sort(key=lambda variant: variant.spins.value)
    return RuleChanges(group[0].table, base, others)


def _variant(game: RuinCase) -> Variant | None:
    if not (game.spins and game.winning):
        return None
    rule = game.params.words_for(game.house_rules)
    return Variant(rule, game.spins, game.winning, game.no_winner, game.params)


def shortest_answer(comparison: RuleChanges) -> Answer:
    """Answers "Which house rule shortens dreidel most?" for the first page."""
    table, usual, others = comparison
    best, tried = others[0], counted(len(others), "rule")
    if not _is_shorter(best.spins, usual.spins):
        detail = f"Of {tried} tried ({table}), none is shown to shorten the game."
        return Answer(_QUESTION, "None of those tried.", detail)
    is_exact = best.is_exact and usual.is_exact
    detail = (
        f"Of {tried} tried ({table}), it cuts the {'mean' if is_exact else 'simulated mean'} "
        f"most, from {significant(usual.spins.value)} spins to {significant(best.spins.value)}. "
        f"The best seat’s lead over the worst goes from {significant(usual.gap)} points "
        f"to {significant(best.gap)}"
    )
    if best.no_winner and best.no_winner.value:
        detail += f", and {significant(100 * best.no_winner.value)}% of games have no winner"
    return Answer(_QUESTION, f"{best.rule.capitalize()}.", f"{detail}.")


def _is_shorter(spins: Known, than: Known) -> bool:
    """Whether one mean length is surely less. A simulated one counts by its interval's far end."""
    most = spins.value if spins.is_exact else spins.high
    least = than.value if than.is_exact else than.low
    return most < least * (1 - 1e-9)


@style.drawing("dreidel_ruin_house_rules")
def draw_rules(comparison: RuleChanges) -> Figure:
    """Draws bars of each rule's mean length, and of its best seat's lead over the worst."""
    variants = [*comparison.others[:MOST_RULES], comparison.usual]
    variants.sort(key=lambda variant: -variant.spins.value)
    figure = style.new_figure(0.6 + 0.17 * len(variants))
    lengths, gaps = figure.subplots(1, 2, sharey=True)
    _draw_bars(lengths, variants, [variant.spins.value for variant in variants])
    _draw_bars(gaps, variants, [variant.gap for variant in variants])
    lengths.set_xlabel("Mean spins to the end")
    gaps.set_xlabel("Best seat’s lead over the worst (points)")
    return figure


def _draw_bars(axes: Axes, variants: Sequence[Variant], values: Sequence[float]) -> None:
    colours = [style.INNER_BAND if variant.rule else style.GREY for variant in variants]
    rules = [variant.rule.capitalize() or "The usual rules" for variant in variants]
    bars = axes.barh(range(len(values)), values, 0.7, color=colours, tick_label=rules)
    rows = zip(values, variants, strict=True)
    axes.bar_label(bars, [significant(x) + "*" * (not row.is_exact) for x, row in rows], padding=2)
    axes.set_xlim(0, 1.15 * max(values) or 1)
    axes.tick_params(axis="y", length=0)
