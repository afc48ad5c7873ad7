"""Which game a table is about. It is chosen first, and the table is then read in its words."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from oddsaudit.model.registry import game_names, parameters_of
from oddsaudit.reading.claims.body import Setup
from oddsaudit.reading.claims.captions import Captions
from oddsaudit.reading.claims.header import stacks
from oddsaudit.reading.claims.labels import NOTHING, Field, Label, is_understood
from oddsaudit.reading.claims.options import Options
from oddsaudit.reading.claims.vocabulary import game_named, stems_of, vocabulary, words_in
from oddsaudit.reading.figures import is_figure
from oddsaudit.reading.formats.cells import Cell, Row, cell_at, is_blank

_ROWS_LOOKED_AT = 50


class Choice(NamedTuple):
    game: str
    common: Label = NOTHING  # what choosing it assumed
    tie: str = ""  # the problem, if another game fits as well
    knows_nothing: bool = False  # no game knows a word of the table


class _Fit(NamedTuple):
    """Compared in this order."""

    names: int  # of parameters and metrics that the game knows
    title: int  # the length of the game's name in a caption
    has_metric: bool
    lacking: int  # less than 0: parameters that nothing gives
    own_names: int  # metrics under their own names, not everyday ones


def games_of(
    head: Sequence[Row], rows: Sequence[Row], captions: Mapping[str, Captions], setup: Setup
) -> dict[Choice, Sequence[Row]]:
    """The rows of each game. Only with a `game` or `params` column can there be several."""
    options, last = setup.options, head[-1] if head else ()
    keys = {options.label(cell.text, game_names()[0]).key: cell for cell in last}
    telling = [keys[key].column for key in (Field.GAME, Field.PARAMS, Field.METRIC) if key in keys]
    if keys.keys().isdisjoint((Field.GAME, Field.PARAMS)):
        return {_choose(_names(head, rows), captions, options, options.game): rows}
    by_texts: dict[tuple[str, ...], Choice] = {}
    by_game: dict[Choice, list[Row]] = {}
    for row in rows:
        cell = cell_at(row, keys[Field.GAME].column) if Field.GAME in keys else None
        is_named = cell and not is_blank(cell.text) and not cell.text.isdigit()
        texts = (cell.text,) if cell and is_named else tuple(cell_at(row, n).text for n in telling)
        if texts not in by_texts:
            game = _named(cell, keys[Field.GAME], setup) if cell and is_named else options.game
            by_texts[texts] = _choose(_names(head, [row], telling), captions, options, game)
        by_game.setdefault(by_texts[texts], []).append(row)
    return dict(by_game)


def _named(cell: Cell, head: Cell, setup: Setup) -> str | None:
    try:
        game = game_named(cell.text)
    except ValueError:
        return setup.options.game  # reading the row reports it
    if setup.options.game not in (None, game):
        setup.log.remark(
            head, "assumed", f"the game that this column names, not {setup.options.game}"
        )
    return game


def _names(head: Sequence[Row], rows: Sequence[Row], only: Collection[int] = ()) -> set[str]:
    """The headers of the columns that hold something, and the words that head the rows."""
    rows = rows[:_ROWS_LOOKED_AT]
    used = {cell.column for row in rows for cell in row if not is_blank(cell.text)}
    names = set()
    for number, stack in enumerate(stacks(head, max(map(len, head), default=0)), 1):
        if number in used:
            names |= {" ".join(cell.text for cell in stack), *(cell.text for cell in stack)}
    for row in rows:
        cells = (cell_at(row, number) for number in only) if only else _row_headers(row)
        names |= {cell.text for cell in cells}
    return names | {part for name in names for part in name.split("\\")}  # "Coins \ Players"


def _row_headers(row: Row) -> Iterator[Cell]:
    return islice((cell for cell in row if cell.text and not is_figure(cell.text)), 3)


def _choose(
    names: set[str], captions: Mapping[str, Captions], options: Options, given: str | None
) -> Choice:
    fits = {game: _fit(names, captions[game], options) for game in game_names()}
    best = max(fits, key=fits.__getitem__)
    if given:
        if fits[given].has_metric and _has_keys_of(best, given, names, options):
            doubt = f"the table has a parameter of {best}; name that game, or ignore the column"
            return Choice(given, Label(doubt=doubt))
        return Choice(given)
    if not fits[best].has_metric:
        labels = ((options.label(name, game), game) for name in names for game in fits)
        return Choice(best, knows_nothing=not any(is_understood(*pair) for pair in labels))
    if len(tied := [game for game in fits if fits[game] == fits[best]]) > 1:
        return Choice(best, tie=f"the game can be {' or '.join(tied)}; name it with --game")
    is_guess = sum(fit[:3] == fits[best][:3] for fit in fits.values()) > 1
    return Choice(best, Label(assumed=(f"the game {best}, since none is named",) * is_guess))


def _has_keys_of(other: str, game: str, names: set[str], options: Options) -> bool:
    return any(
        options.label(name, other).key and not is_understood(options.label(name, game), game)
        for name in names
    )


def _fit(names: set[str], captions: Captions, options: Options) -> _Fit:
    game = captions.game
    words, fields = vocabulary(game), parameters_of(game).model_fields
    labels = [options.label(name, game) for name in (*names, options.said)]
    given = {*options.params, *captions.settings, *(label.key for label in labels)}
    given |= {name for label in labels for name, _ in label.settings}
    given |= {name for text in names for name in re.findall(r"(\w+) ?=", text.casefold())}
    named = {label.words: metric for label in labels if (metric := words.metric(label.words))}
    has_seats = Field.SEAT in given or any(label.seat is not None for label in labels)
    is_implied = has_seats and any(metric.implied for metric in words.metrics)
    in_table = max((len(label.game or "") for label in labels), default=0)
    return _Fit(
        len(given.intersection(words.parameters)) + len(set(named.values())),
        max((in_table, *captions.all("game"))),
        bool(named or captions.all("metric") or is_implied),
        -sum(field.is_required() and name not in given for name, field in fields.items()),
        sum(stems == stems_of(words_in(metric.name)) for stems, metric in named.items()),
    )
