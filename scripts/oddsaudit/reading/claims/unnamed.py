"""Asks the user for what a table leaves unsaid, with an example from the table itself."""

import re
from collections.abc import Sequence

from oddsaudit.base.fields import quote
from oddsaudit.base.wording import listed
from oddsaudit.reading.claims.body import TableEntry
from oddsaudit.reading.claims.header import Column
from oddsaudit.reading.claims.labels import Label, is_understood
from oddsaudit.reading.claims.options import Options
from oddsaudit.reading.claims.remedies import (
    METRIC,
    accepts,
    ask_for_order,
    metric_choices,
    setting_example,
)
from oddsaudit.reading.claims.vocabulary import vocabulary
from oddsaudit.reading.options.columns import column_advice

_NAMED_SEAT = re.compile(r"(?i:player|seat) ([A-Z]\w*)\b.*|(\d*[^\W\d_]+)")


def why_unknown(entry: TableEntry, label: Label) -> str:
    """Returns why a number under an unknown name is not checked, with the option to explain it."""
    game, name = entry.captions.game, label.caveats.unknown_row or entry.column.head.text
    if label.caveats.unknown_row.isdigit():  # --column would take it for a position
        return "its row is named by a bare number, which does not say what it holds"
    position = None if label.caveats.unknown_row else entry.column.number
    if _has_claims(entry) or _is_whole(entry, entry.column):
        ignore = column_advice(name, "ignore", position)
        return f"{quote(name)} is no metric of {game}; give its meaning, or use {ignore}"
    unknown = (c.head.text for c in entry.block.numbers if not is_understood(c.label, game))
    seats = {text: m[1] or m[2] for text in unknown if (m := _NAMED_SEAT.fullmatch(text))}
    advice = ""
    if len(seats) > 1 and name in seats:  # one message serves them all
        name, position = next(iter(seats)), None
        advice = f"if the columns are seats, {ask_for_order([*seats.values()])}; if not, "
    choices = metric_choices(game, label.seat is not None, "ignore")
    advice += f"say what it is, as in {column_advice(name, METRIC, position)}, {choices}"
    return f"{quote(name)} is no metric of {game}; {advice}"


def why_unnamed(entry: TableEntry, options: Options) -> str:
    """Returns why a number under no header is not checked, with the option to name its column."""
    if _has_claims(entry) or entry.block.keys:
        ignore = entry.column.advice("ignore")
        return f"its column has no name; give its meaning by its position, or use {ignore}"
    example = " ".join(column.advice("MEANING") for column in entry.block.numbers)
    if options.named or entry.captions.all("game"):
        words = vocabulary(options.game)
        names = [*words.parameters, "seat", *(metric.name for metric in words.metrics), "ignore"]
        choices = listed(list(dict.fromkeys(names)), most=30, conjunction="or")
    else:
        example, choices = f"--game GAME {example}", "a parameter or a metric of GAME, or ignore"
    advice = f"say what each column holds, as in {example}, where each MEANING is {choices}"
    return f"no header above it is understood; {advice}"


def ask_for_parameter(
    name: str, entry: TableEntry, entries: Sequence[TableEntry], last_seat: int
) -> str:
    """Returns advice on a missing parameter: a column that may hold it, or else how to type it."""
    game = entry.captions.game
    if name == "players" and not last_seat and (advice := _ask_if_names_are_seats(entry, entries)):
        return advice
    for column in entry.block.numbers:
        is_free = column.label.caveats.why_unchecked or not is_understood(column.label, game)
        if is_free and accepts(game, name, entry.row[column.number - 1].text):
            return f"if column {column.number} holds it, use {column.advice(name)}"
    likely = [str(last_seat)] if name == "players" else []
    return f"give its true value, as in {setting_example(game, name, likely)}"


def ask_for_seats(entry: TableEntry, entries: Sequence[TableEntry]) -> str:
    """Returns advice on a missing seat: a column of words that may name the seats, or seat=1."""
    return (
        _ask_if_names_are_seats(entry, entries)
        or "fill a 'seat' column, or give its true seat, as in seat=1"
    )


def _ask_if_names_are_seats(entry: TableEntry, entries: Sequence[TableEntry]) -> str:
    """Returns the advice to use `--seats` if a column holds names such as Ann and Bob, or ""."""
    for column in entry.block.texts:
        names = [each.row[column.number - 1].text for each in entries if each.block is entry.block]
        if len(set(names)) > 1 and all(map(_NAMED_SEAT.fullmatch, names)):
            return f"if {column} names the seats, {ask_for_order(names)}"
    return ""


def _has_claims(entry: TableEntry) -> bool:
    """Tells whether other columns beside an entry hold claims, so that its own need hold none."""
    words = vocabulary(entry.captions.game)
    others = (column.label for column in entry.block.numbers if column is not entry.column)
    return (
        any(
            words.metric(label.words) or not (label.words or label.caveats.why_unchecked)
            for label in others
        )
        and not entry.label.caveats.unknown_row
    )


def _is_whole(entry: TableEntry, column: Column) -> bool:
    """Tells whether an entry's row has a whole number in this column, beside other numbers."""
    return len(entry.block.numbers) > 1 and entry.row[column.number - 1].text.isdigit()
