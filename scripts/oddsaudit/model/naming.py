"""Names the games, metrics and rows of the tables for a reader."""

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
    """Describes a table's `game` and `params` cells for a reader: "4 players, shin costs 2"."""
    return parse_case(game, params).in_words


def name_row(row: KeyRow) -> str:
    """Names a table's row in full: "Dreidel, 3 players: winnings, seat 2"."""
    quantity = name_quantity(row, metric_title(row["game"], row["metric"]).lower())
    return f"{game_title(row['game'])}, {case_in_words(row['game'], row['params'])}: {quantity}"


def name_quantity(row: KeyRow, metric: str) -> str:
    """Names what a row measures, calling its metric `metric`: "winnings, seat 2".

    A row with a level or a summary gives, say, "chance of turns = 3".
    """
    summary = str(row.get("summary") or "")
    quantity = f"net {metric}" if summary == NET else Summary(summary, row["level"]).words(metric)
    return quantity if row["seat"] is None else f"{quantity}, seat {row['seat']}"


def name_number(row: KeyRow) -> str:
    """Names a row in the words that a user types: "players=3, winnings, seat 2"."""
    return ", ".join(filter(None, [row["params"], name_quantity(row, row["metric"])]))
