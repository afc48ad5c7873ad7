"""Makes the examples in messages from the user's own file, so that they work as they stand."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache
from pathlib import PurePath
from typing import Annotated, Any

from pydantic import TypeAdapter, ValidationError

from oddsaudit.model.game import Kind
from oddsaudit.reading.claims.vocabulary import vocabulary
from oddsaudit.reading.options.advice import as_typed
from oddsaudit.reading.words import NET, words_in

_SMALL_VALUES = ("3", "2", "4", "1", "10", "true")


def metric_example(text: str, game: str, has_seat: bool, is_chance: bool) -> str:
    """Returns the metric that would read such numbers and is named most like the text.

    It comes with a seat if it needs one that the table does not give.
    """
    if vocabulary(game).amount() and NET.intersection(words_in(text)) and not is_chance:
        return "net" + " seat 1" * (not has_seat)
    best = max(
        vocabulary(game).metrics,
        key=lambda metric: (
            metric.per_seat or not has_seat,
            (metric.kind is Kind.PROPORTION) == is_chance,
            metric.per_seat == has_seat,
            SequenceMatcher(None, text[:100].casefold(), metric.title.casefold()).ratio(),
        ),
    )
    return best.name + " seat 1" * (best.per_seat and not has_seat)


def setting_example(game: str, name: str, likely: Sequence[str] = ()) -> str:
    """Returns KEY=VALUE with a value that the parameter can have; a `likely` one if possible."""
    values = (*likely, *vocabulary(game).choices.get(name, {}).values(), *_SMALL_VALUES)
    return f"{name}={next((v for v in values if accepts(game, name, v)), values[0])}"


def template_example(file: str) -> str:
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
    field = vocabulary(game).fields[parameter]
    return TypeAdapter(Annotated[field.annotation, field])
