"""Words for the games, metrics and rows of the tables."""

from functools import cache

from oddsaudit.model.claim import NET
from oddsaudit.model.registry import parameters_of, parse_case
from oddsaudit.model.rows import KeyRow
from oddsaudit.model.summary import Summary


def game_title(game: str) -> str:
    return parameters_of(game).TITLE


@cache
def metric_title(game: str, metric: str) -> str:
    return next(each.title for each in parameters_of(game).METRICS if each.name == metric)


@cache
def case_in_words(game: str, params: str) -> str:
    return parse_case(game, params).in_words


def name_row(row: KeyRow) -> str:
    """Such as "Dreidel, 3 players: winnings, seat 2"."""
    quantity = name_quantity(row, metric_title(row["game"], row["metric"]).lower())
    return f"{game_title(row['game'])}, {case_in_words(row['game'], row['params'])}: {quantity}"


def name_quantity(row: KeyRow, metric: str) -> str:
    """Such as "winnings, seat 2" or "chance of turns = 3". `metric` is what to call it."""
    summary = str(row.get("summary") or "")
    quantity = f"net {metric}" if summary == NET else Summary(summary, row["level"]).words(metric)
    return quantity if row["seat"] is None else f"{quantity}, seat {row['seat']}"


def name_number(row: KeyRow) -> str:
    return ", ".join(filter(None, [row["params"], name_quantity(row, row["metric"])]))
