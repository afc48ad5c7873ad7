"""Asks the user for what a table leaves unsaid, with an example from the table itself."""

import re
from collections.abc import Sequence

from oddsaudit.base.fields import quote
from oddsaudit.model.registry import game_names
from oddsaudit.reading.claims.body import Entry
from oddsaudit.reading.claims.header import Column
from oddsaudit.reading.claims.labels import Label, is_understood
from oddsaudit.reading.claims.options import Options
from oddsaudit.reading.claims.remedies import accepts, metric_example, setting_example
from oddsaudit.reading.claims.vocabulary import vocabulary
from oddsaudit.reading.options.columns import column_advice
from oddsaudit.reading.options.seats import seats_advice

_NAMED_SEAT = re.compile(r"(?i:player|seat) ([A-Z]\w*)\b.*|([A-Z][a-z]*)")


def why_unknown(entry: Entry, label: Label) -> str:
    """Returns the reason for a number under a name that is no metric."""
    game, name = entry.captions.game, label.unknown or entry.column.head.text
    unknown = (c.head.text for c in entry.block.numbers if not is_understood(c.label, game))
    seats = [m[1] or m[2] for text in unknown if (m := _NAMED_SEAT.fullmatch(text))]
    if len(set(seats)) > 1 and _NAMED_SEAT.fullmatch(name) and not _has_claims(entry):
        advice = f"if the columns are seats, name them in order, as in {seats_advice(seats)}"
        return f"{quote(seats[0])} is no metric of {game}; {advice}"
    position = None if label.unknown else entry.column.number
    ignore = column_advice(name, "ignore", position)
    if _has_claims(entry) or _is_whole(entry, entry.column):
        return f"{quote(name)} is no metric of {game}; give its meaning, or use {ignore}"
    example = metric_example(name, game, label.seat is not None, entry.is_chance or label.chance)
    advice = f"say what it is, as in {column_advice(name, example, position)}"
    return f"{quote(name)} is no metric of {game}; {advice}"


def why_unnamed(entry: Entry, options: Options) -> str:
    """Returns the reason for a number under no header at all."""
    if _has_claims(entry) or entry.block.keys:
        ignore = entry.column.advice("ignore")
        return f"its column has no name; give its meaning by its position, or use {ignore}"
    *keys, last = entry.block.numbers
    given = {*options.params, *entry.captions.settings}
    needs = {
        game: [name for name in vocabulary(game).required if name not in given]
        for game in (options.game, *game_names())
    }
    is_open = not (options.named or entry.captions.all("game"))
    fitting = (game for game in needs if is_open and len(needs[game]) == len(keys))
    game = next(fitting, options.game)
    is_chance = "%" in entry.row[last.number - 1].text
    meanings = [*needs[game], *["ignore"] * len(keys)][: len(keys)]
    meanings.append(metric_example("", game, False, is_chance))
    example = " ".join(map(Column.advice, entry.block.numbers, meanings))
    example = example if options.named else f"--game {game} {example}"
    return f"no header above it is understood; name the columns, as in {example}"


def ask_for_parameter(name: str, entry: Entry, last_seat: int) -> str:
    """Points to an unknown column that may hold the parameter, or else gives it a value."""
    game = entry.captions.game
    for column in entry.block.numbers:
        is_free = column.label.unread or not is_understood(column.label, game)
        if is_free and accepts(game, name, entry.row[column.number - 1].text):
            return f"if column {column.number} holds it, use {column.advice(name)}"
    likely = [str(last_seat)] if name == "players" else []
    return f"give it, as in {setting_example(game, name, likely)}"


def ask_for_seats(entry: Entry, entries: Sequence[Entry]) -> str:
    """Points to a column of words that may name the seats, or else gives one seat."""
    for column in entry.block.texts:
        names = [each.row[column.number - 1].text for each in entries if each.block is entry.block]
        if len(set(names)) > 1 and all(map(_NAMED_SEAT.fullmatch, names)):
            return f"if {column} names them, give their order, as in {seats_advice(names)}"
    return "fill a 'seat' column, or give it, as in seat=1"


def _has_claims(entry: Entry) -> bool:
    """Tells whether other columns beside it hold claims, so that it need hold none."""
    words = vocabulary(entry.captions.game)
    others = (column.label for column in entry.block.numbers if column is not entry.column)
    return (
        any(words.metric(label.words) or not (label.words or label.unread) for label in others)
        and not entry.label.unknown
    )


def _is_whole(entry: Entry, column: Column) -> bool:
    return len(entry.block.numbers) > 1 and entry.row[column.number - 1].text.isdigit()
