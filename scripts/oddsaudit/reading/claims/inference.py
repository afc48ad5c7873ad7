"""Which game a table is about, and which metric a bare "Player 3" stands for."""

from collections.abc import Collection

from oddsaudit.base.fields import unknown
from oddsaudit.model.game import Kind, Metric
from oddsaudit.model.registry import game_names, parameters_of
from oddsaudit.reading.claims.names import (
    Name,
    game_spellings,
    metrics_by_stems,
    parameter_names,
    words_in,
)
from oddsaudit.reading.claims.titles import Titles


def game_named(text: str) -> str:
    """From "old_maid" or "Old Maid". Raises ValueError."""
    if game := game_spellings().get(" ".join(words_in(text.casefold()))):
        return game
    raise ValueError(unknown("game", text, game_names()))


def infer_game(parameters: Collection[str], metrics: Collection[Name], titles: Titles) -> str:
    """Raises ValueError if two games fit equally well."""
    given = {*parameters, *titles.settings}

    def fit(game: str) -> tuple[int, ...]:
        fields = parameters_of(game).model_fields
        return (
            len(given.intersection(parameter_names(game)))
            + len({name.stems for name in metrics} & metrics_by_stems(game).keys()),
            game == titles.game,
            any(not name.stems for name in metrics)
            and any(metric.implied for metric in parameters_of(game).METRICS),
            -sum(field.is_required() and name not in given for name, field in fields.items()),
        )

    best = max(map(fit, game_names()))
    games = [game for game in game_names() if fit(game) == best]
    if len(games) > 1:
        raise ValueError(f"the game can be {' or '.join(games)}; name it with --game")
    return games[0]


def seat_metric(game: str, name: Name, titles: Titles) -> Metric:
    """The one that the title names, or else the game's usual one. Raises ValueError."""
    named = {
        metric
        for stems, metric in metrics_by_stems(game).items()
        if metric.per_seat and stems <= titles.stems
    }
    metric = next(iter(named), None) or _usual_seat_metric(game)
    is_chance = name.chance or name.percent or (titles.chance and not named)
    if not metric or len(named) > 1 or (metric.kind is Kind.MEAN and is_chance):
        raise ValueError(ask_for_metric(game, name))
    return metric


def ask_for_metric(game: str, name: Name) -> str:
    metrics = [metric for metric in parameters_of(game).METRICS if metric.per_seat]
    names = " or ".join(f"'Player {name.seat} {metric.title.lower()}'" for metric in metrics)
    return f"a seat alone does not say what these numbers are; name the column {names}"


def _usual_seat_metric(game: str) -> Metric | None:
    """The one that the game implies, or else the only metric that seats have."""
    metrics = [metric for metric in parameters_of(game).METRICS if metric.per_seat]
    metrics = [metric for metric in metrics if metric.implied] or metrics
    return metrics[0] if len(metrics) == 1 else None
