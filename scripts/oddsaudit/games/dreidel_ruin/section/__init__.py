"""The chapter on dreidel played to the last coin."""

from collections.abc import Iterator, Sequence
from functools import partial

from oddsaudit.base.wording import percent, significant
from oddsaudit.games.dreidel_ruin.section.cases import RuinCase, largest_group, ruin_case
from oddsaudit.games.dreidel_ruin.section.figures import (
    MOST_TABLES,
    draw_length,
    draw_maps,
    draw_seats,
    fitting_the_map,
)
from oddsaudit.games.dreidel_ruin.section.house_rules import (
    MOST_RULES,
    Variant,
    compare_rules,
    draw_rules,
    shortest_answer,
)
from oddsaudit.model.game import Case
from oddsaudit.report.document import Answer, Chapter, Panel
from oddsaudit.report.findings import Findings

SECONDS_A_SPIN = 8  # an assumption, and named as one wherever it is used
_GAME = "dreidel_ruin"
_MOST_ROWS = 45


def chapters(findings: Findings) -> Iterator[Chapter]:
    games = [ruin_case(findings, evidence) for evidence in findings.evidence_of(_GAME)]
    if not games:
        return
    # The family's game: about four players with about ten coins.
    usual = min(games, key=lambda g: (abs(g.stakes[0] - 4), abs(g.stakes[1] - 10)))
    even = [game for game in games if game.params.coins]
    whole_grid = largest_group([game for game in even if game.spins], lambda game: game.rules)
    grid = fitting_the_map(whole_grid)
    all_tables = largest_group(
        [game for game in even if game.winning and game.params.coins == usual.params.coins],
        lambda game: game.rules,
    )
    tables = all_tables[:MOST_TABLES]
    comparison = compare_rules(games)
    variants = [comparison.usual, *comparison.others[:MOST_RULES]] if comparison else []
    drawn: dict[str, Sequence[RuinCase | Variant]] = {
        "spins": [*variants, *(grid if len(grid) > 1 else ())],
        "first_exit": grid if len(grid) > 1 else [],
        "wins": tables,
    }
    shortest = shortest_answer(comparison) if comparison else None
    context = {
        "games": games[:_MOST_ROWS],
        "more_games": len(games[_MOST_ROWS:]),
        "maps": draw_maps(grid) if len(grid) > 1 else None,
        "maps_left_out": [game.table for game in whole_grid if game not in grid],
        "rules_of_maps": grid[0].rules if grid else None,
        "seats": draw_seats(tables) if tables else None,
        "seats_left_out": [game.table for game in all_tables[MOST_TABLES:]],
        "seats_game": tables[0] if tables else None,
        "comparison": comparison,
        "house_rules": draw_rules(comparison) if comparison else None,
        "rules_left_out": comparison and [each.rule for each in comparison.others[MOST_RULES:]],
        "coverage": 1 - findings.settings.family_alpha,
    }
    caption = "Mean spins of dreidel played to the last coin. Starred: simulated only."
    has_panel = len(grid) > 1 and not findings.settings.config.articles
    yield Chapter(
        "Dreidel to the last coin",
        "games/dreidel_ruin/section/chapter.html.j2",
        context,
        answers=[*_seat_answer(usual), *_length_answer(usual), *([shortest] if shortest else [])],
        panel=Panel(partial(draw_length, games=grid), caption) if has_panel else None,
        plotted={(Case(_GAME, x.params), metric) for metric, some in drawn.items() for x in some},
    )


def _setting(game: RuinCase) -> str:
    """Opens a sentence with the case, such as "With 4 players and 10 coins each"."""
    rules = f" ({game.rules})" if game.rules else ""
    if game.params.stacks:
        return f"With stacks of {game.params.stacks} coins{rules}"
    return f"With {game.params.players} players and {game.params.coins} coins each{rules}"


def _seat_answer(game: RuinCase) -> Iterator[Answer]:
    """Answers "Where should I sit in dreidel?", if the case's chances to win were swept."""
    question, winning = "Where should I sit in dreidel?", game.winning
    if winning is None:
        return
    best, worst = winning.highest, winning.lowest
    detail = (
        f"{_setting(game)}, seat {best} wins {percent(winning.chance(best))} of "
        f"{'all' if winning.is_exact else 'simulated'} games and seat {worst} wins "
        f"{percent(winning.chance(worst))}."
    )
    short = f"In seat {best}." if winning.seats_differ else "No seat is shown to be better."
    yield Answer(question, short, detail)


def _length_answer(game: RuinCase) -> Iterator[Answer]:
    """Answers "How long will dreidel take?", if the case's length was swept."""
    if game.spins is None:
        return
    detail = (
        f"{_setting(game)}, that is the {'exact' if game.spins.is_exact else 'simulated'} mean, or "
        f"{significant(game.spins.value * SECONDS_A_SPIN / 60)} minutes if a spin takes "
        f"{SECONDS_A_SPIN} seconds."
    )
    if game.median is not None and game.long is not None:
        detail += (
            f" Half of the games end within {game.median:,} spins; a tenth pass {game.long:,}."
        )
    yield Answer(
        "How long will dreidel take?", f"About {significant(game.spins.value)} spins.", detail
    )
