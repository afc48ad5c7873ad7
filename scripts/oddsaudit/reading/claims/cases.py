"""Finds a number's case, which is its game with the value of every parameter."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import NamedTuple

from oddsaudit.base.errors import InputError
from oddsaudit.base.fields import quote, write
from oddsaudit.model.game import Case
from oddsaudit.model.registry import make_case
from oddsaudit.reading.claims.captions import Captions, CaptionValues, first_values
from oddsaudit.reading.claims.doubts import doubts_on_case, is_restated
from oddsaudit.reading.claims.labels import Field, Label
from oddsaudit.reading.claims.options import Options
from oddsaudit.reading.claims.phrases import SPELLED
from oddsaudit.reading.claims.vocabulary import vocabulary
from oddsaudit.reading.formats.cells import Cell


class LabelError(Exception):
    """Reports that what is said of a number is wrong. Each cause names the key or cell to blame."""

    def __init__(self, *causes: tuple[str | Cell, str]) -> None:
        super().__init__()
        self.causes = causes


class FoundCase(NamedTuple):
    """A number's case, with what was assumed to find it and any doubt that remains."""

    case: Case
    assumed: tuple[str, ...]
    doubt: str


def find_case(
    label: Label, captions: Captions, options: Options, keys: Collection[str]
) -> FoundCase:
    """Finds a number's case from its own label first, then from KEY=VALUE, then from the captions.

    `keys` are those that the table has a column for. Raises LabelError if the parameters are
    missing, impossible or in conflict.
    """
    game, own = captions.game, dict(sorted(label.settings))
    if len(own) < len(label.settings):
        name, value = min(label.settings - set(own.items()))
        raise LabelError((name, f"{name} is given as {quote(value)} and as {quote(own[name])}"))
    stated = without_restated(options.params, own, game) | own
    # A long form says all that it means, so there a caption only casts doubt.
    titled = {} if Field.PARAMS in keys else _settings_from_captions(captions, stated, keys)
    if captions.mentions and Field.PARAMS not in keys:
        titled |= _needed_choice(captions, first_values(titled) | stated)
    values = first_values(titled) | stated
    players = vocabulary(game).fields.get("players")
    is_seated = bool(players and options.seats and "players" not in {*values, *keys})
    if is_seated:
        values["players"] = str(len(options.seats.names))
    case = _case_or_error(game, values, titled)
    for name, value in sorted(label.caveats.dittos):
        if name not in values and case_or_none(game, values | {name: value}) not in (None, case):
            cause = f"{name} is empty, which can mean {value} as above, or the default"
            raise LabelError((name, f"{cause}; write the value, or a dash for the default"))
    assumed = [f"{name}={values[name]}, as {quote(titled[name].cell.text)} says" for name in titled]
    if players and (is_seated or not (players.is_required() or "players" in case.given)):
        count = dict(case.params)["players"]
        why = "as --seats names" if is_seated else "since none is given"
        assumed.append(f"{SPELLED[count] if 0 <= count < 10 else count} players, {why}")
    doubts = doubts_on_case(case, captions, {*stated, *keys}, titled, options)
    return FoundCase(case, tuple(assumed), next(doubts, ""))


def without_restated(outer: Mapping[str, str], inner: Collection[str], game: str) -> dict[str, str]:
    """Returns the `outer` settings without those that `inner` gives by another name.

    In Old Maid, `cards` and `pairs` say one thing in two ways, so a row's pairs replace a title's
    cards.
    """
    return {name: value for name, value in outer.items() if not is_restated(name, inner, game)}


def _settings_from_captions(
    captions: Captions, stated: dict[str, str], keys: Collection[str]
) -> dict[str, CaptionValues]:
    """Returns the captions' settings for the parameters that neither the table nor the user gives.

    Raises LabelError if the titles give two values, or if an earlier table's may no longer hold.
    """
    fields, found = vocabulary(captions.game).fields, {}
    for name, said in captions.settings.items():
        if name in stated or name in keys or is_restated(name, stated, captions.game):
            continue
        value = said.values[0]
        advice = f"give {name} in the table's own title, in a column, or as {name}={value}"
        if len(said.values) > 1:
            both = " and ".join(said.values)
            raise LabelError((said.cell, f"the titles give {name} as {both}; {advice}"))
        if said.is_stale and not (name in fields and write(fields[name].default) == value):
            cause = f"{name}={value} may or may not hold for the later tables"
            raise LabelError((said.cell, f"{cause}; {advice} if it holds for every table"))
        found[name] = said
    return found


def _needed_choice(captions: Captions, values: dict[str, str]) -> dict[str, CaptionValues]:
    """Takes a mention such as "with a joker" as a setting, if the case is impossible without it."""
    game = captions.game
    named = [m for m in captions.mentions if m.about in vocabulary(game).choices and m.value]
    if len(named) != 1 or named[0].about in values or case_or_none(game, values):
        return {}
    cell, name, value = named[0]
    return (
        {name: CaptionValues((value,), cell)}
        if case_or_none(game, {**values, name: str(value)})
        else {}
    )


def _case_or_error(game: str, values: dict[str, str], titled: dict[str, CaptionValues]) -> Case:
    """Makes the case of these parameters, or raises LabelError with each cause."""
    try:
        return _make_case(game, tuple(values.items()))
    except InputError as error:
        said = " ".join(f"{name}={values[name]}" for name in titled)
        raise LabelError(
            *(_with_blamed_parameter(cause, game, values, said) for cause in error.problems)
        ) from None


def _with_blamed_parameter(
    cause: str, game: str, values: dict[str, str], titled: str
) -> tuple[str, str]:
    """Returns the parameter that an error message is about, and the completed message."""
    named = [word for word in re.findall(r"\w+", cause) if word in vocabulary(game).parameters]
    name = min(named, key=lambda word: word not in values, default="")
    if titled:
        cause += f" (the title says {titled})"
    return name, cause


def case_or_none(game: str, values: Mapping[str, str]) -> Case | None:
    """Returns the game's case with these parameters, or None if they make no valid case."""
    try:
        return _make_case(game, tuple(values.items()))
    except InputError:
        return None


@lru_cache(maxsize=2**14)
def _make_case(game: str, values: tuple[tuple[str, str], ...]) -> Case:
    """Makes a case as `make_case` does, and remembers it for the next row."""
    return make_case(game, dict(values))
