"""Words for the games, metrics and rows of the tables."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from oddsaudit.claims.naming import name_quantity
from oddsaudit.games.registry import parameters_of


def game_title(game: str) -> str:
    return parameters_of(game).TITLE


@cache
def metric_title(game: str, metric: str) -> str:
    return next(each.title for each in parameters_of(game).METRICS if each.name == metric)


def name_row(row: Mapping[str, Any]) -> str:
    """Such as "Dreidel, players=3: winnings, seat 2"."""
    quantity = name_quantity(row, metric_title(row["game"], row["metric"]).lower())
    return f"{game_title(row['game'])}, {row['params']}: {quantity}"
