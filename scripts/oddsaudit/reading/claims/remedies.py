"""Makes the examples in messages from the user's own file. None passes off a guess as known."""

from collections.abc import Sequence
from functools import cache
from pathlib import PurePath
from typing import Annotated, Any

from pydantic import TypeAdapter, ValidationError

from oddsaudit.base.wording import listed
from oddsaudit.reading.claims.vocabulary import vocabulary
from oddsaudit.reading.options.advice import as_typed, shell_quoted

METRIC = "METRIC"  # stands in an example for what only the user knows
_SMALL_VALUES = ("3", "2", "4", "1", "10", "true")


def metric_choices(game: str, has_seat: bool, *others: str, seat: str = " seat N") -> str:
    """Returns the words "where METRIC is …", with the game's metrics and any `others`.

    If the table gives no seat, a metric that needs one is followed by `seat`.
    """
    words = vocabulary(game)
    per_seat = {metric.name: metric.per_seat for metric in words.metrics}
    per_seat |= {"net": True} if words.amount() else {}
    names = [
        name + seat if needs_seat and not has_seat else name
        for name, needs_seat in per_seat.items()
        if needs_seat or not has_seat
    ]
    return f"where {METRIC} is {listed([*names, *others], most=20, conjunction='or')}"


def ask_for_order(names: Sequence[str]) -> str:
    """Asks for `--seats` with a placeholder, since a table may list the players in any order."""
    found = shell_quoted(",".join(dict.fromkeys(names)))
    return (
        f"give their order of play, as in --seats SEATS, where SEATS is {found} put in that order"
    )


def setting_example(game: str, name: str, likely: Sequence[str] = ()) -> str:
    """Returns KEY=VALUE with a value that the parameter can have; a `likely` one if possible."""
    values = (*likely, *vocabulary(game).choices.get(name, {}).values(), *_SMALL_VALUES)
    return f"{name}={next((v for v in values if accepts(game, name, v)), values[0])}"


def template_example(file: str) -> str:
    """Returns a `--template` option with a name made from the file's, such as `t_numbers.csv`."""
    return as_typed("--template", f"{PurePath(file).stem.replace(' ', '_')}_numbers.csv")


def accepts(game: str, parameter: str, text: str) -> bool:
    """Tells whether the parameter can have this value, whatever the others are."""
    try:
        _validator(game, parameter).validate_python(text)
    except (ValidationError, KeyError):
        return False
    return True


@cache
def _validator(game: str, parameter: str) -> TypeAdapter[Any]:
    """Returns pydantic's check of one parameter's value alone."""
    field = vocabulary(game).fields[parameter]
    return TypeAdapter(Annotated[field.annotation, field])
