"""Reads the cells along a key, such as 3 under "Players", as labels for the numbers beside them."""

import re
from typing import Any, NamedTuple

from oddsaudit.base.errors import InputError
from oddsaudit.base.fields import quote, unknown, write
from oddsaudit.model.claim import NET
from oddsaudit.model.registry import split_assignments
from oddsaudit.model.summary import TAILS
from oddsaudit.reading.claims.labels import NOTHING, Cue, Field, Label, not_checked, read_label
from oddsaudit.reading.claims.options import MOST_TRIALS, Options
from oddsaudit.reading.claims.remedies import accepts
from oddsaudit.reading.claims.vocabulary import game_named, stems_of, vocabulary
from oddsaudit.reading.figures import is_figure
from oddsaudit.reading.formats.cells import Cell, is_blank
from oddsaudit.reading.ledger import BadCellError, Ledger
from oddsaudit.reading.numbers import Notation, is_number
from oddsaudit.reading.options.columns import column_advice
from oddsaudit.reading.words import AVERAGE, TOTAL, words_in

_TITLED_SEAT = re.compile(r"(\d{1,3}) ?\((.+)\)")  # as in "5 (dealer)"
_RANGES = {Field.SEAT: (0, 10**4), Field.LEVEL: (0, 10**9)}
_RANGES |= dict.fromkeys((Field.TRIALS, Field.RUNS), (1, MOST_TRIALS))
UNKNOWN_SEAT = not_checked("its seat has a name")
TEXTS = (Field.SOURCE, Field.NOTE, Field.IGNORE)


class GridSetup(NamedTuple):
    """What is needed to read any table of one grid in one game: options, notation and ledger."""

    options: Options
    notation: Notation
    separator: str
    ledger: Ledger

    @property
    def game(self) -> str:
        return self.options.game


def total_row_label(text: str) -> Label:
    """Returns the label "not checked" for a row that sums up others, such as "Total"."""
    advice = f"to leave it out, use {column_advice(text, 'ignore')}"
    return not_checked(f"its row sums up other rows; {advice}")


class KeyReader:
    """Reads the values of keys, such as parameters, seats and summaries, in one game's words."""

    def __init__(self, setup: GridSetup) -> None:
        self._game = setup.game
        self._words = vocabulary(setup.game)
        self._notation = setup.notation
        self._seats = setup.options.seats

    def label(self, key: Label, cell: Cell) -> Label:
        """Returns what a cell under a key says: 3 under "Players" gives the setting players=3.

        Raises BadCellError if the cell holds a bad value.
        """
        if key.key in TEXTS:
            return NOTHING
        if is_blank(cell.text):
            return Label(summary="") if key.key == Field.SUMMARY else NOTHING
        if cell.unclear and not cell.hidden:  # a hidden key still holds for what is shown
            return not_checked(cell.unclear)
        if key.key == Field.SEAT and (seat := self._seats.seat(cell.text)):
            return key._replace(key="", seat=seat)
        if TOTAL.fullmatch(cell.text) and key.key != Field.METRIC:
            return total_row_label(cell.text)
        try:
            return self._read_cell(key, cell)
        except ValueError as error:
            causes = error.problems if isinstance(error, InputError) else [str(error)]
            raise BadCellError(*((cell, cause) for cause in causes)) from None

    def is_value(self, key: str, text: str) -> bool:
        """Tells whether the text can be a value of that key, as "3" can of players."""
        if key == Field.PARAMS:
            return "=" in text
        if key == Field.GAME:
            return self._words.is_title(text)
        if key in self._words.choices:
            return self._words.choice(key, text) is not None
        if key == Field.SEAT and not is_figure(text):
            label = read_label(f"{text} seat", self._game)  # "1st", "second"
            return bool(self._seats.seat(text)) or (label.seat is not None and not label.words)
        return key not in (Field.METRIC, Field.SUMMARY) and is_figure(text)

    def _read_cell(self, key: Label, cell: Cell) -> Label:
        """Reads a filled cell in the way that its key asks for.

        Raises ValueError for a bad value.
        """
        match key.key:
            case Field.GAME:
                if cell.text.isdigit() or self._words.is_title(cell.text):
                    return NOTHING
                other = game_named(cell.text)
                return not_checked(f"it is of {other}; give each game a table of its own")
            case Field.PARAMS:
                return Label(settings=frozenset(self._assignments(cell.text).items()))
            case Field.METRIC | Field.ORIGIN:
                return read_label(cell.text, self._game)._replace(key="")
            case Field.SUMMARY:
                return self._summary(cell.text)
            case Field.SEAT | Field.LEVEL | Field.TRIALS | Field.RUNS:
                return self._whole_number(key, cell)
        return self._setting(key.key, cell)

    def _assignments(self, text: str) -> dict[str, str]:
        """Reads a `params` cell, such as "players=3, half=down", into parameters with values."""
        text = re.sub(r"\s*=\s*", "=", " ".join(text.split()))
        given = split_assignments(filter(None, re.split(r"[,;]? |[,;](?=[A-Za-z])", text)))
        settings = {}
        for typed, value in given.items():
            name = typed if typed in self._words.parameters else typed.casefold()
            value = self._words.choice(name, value) or value
            settings[name] = re.sub(r"^(\d+),(\d+)$", r"\1.\2", value)
        return settings

    def _summary(self, text: str) -> Label:
        """Reads a `summary` cell, such as "median", "q90" or "net".

        Raises ValueError for another.
        """
        name = "_".join(text.casefold().split())
        if name in TAILS or re.fullmatch(r"q\d\d?(\.\d{1,6})?", name):
            return Label(summary=name)
        label = read_label(text, self._game)
        if name == NET:
            return Label(summary="mean", cues=frozenset({Cue.NET}))
        if label.key or label.words:
            raise ValueError(unknown("summary", text, ("mean", "sd", "median", "q90", *TAILS)))
        return label

    def _whole_number(self, key: Label, cell: Cell) -> Label:
        """Reads a seat, a level or a number of games, such as "2", "5 (dealer)" or "5 or more".

        Words that give none make the row not checked. A number out of range raises ValueError.
        """
        field, named = Field(key.key), key._replace(key="")
        low, high = _RANGES[field]
        # pandas writes a seat as 1.000 if asked for three decimals.
        text = cell.text if low else re.sub(r"^(\d+)\.0+$", r"\1", cell.text)
        if (count := self._notation.count(cell._replace(text=text), low, high)) is not None:
            counted: dict[str, Any] = {field: count}
            return named._replace(**counted)
        titled = _TITLED_SEAT.fullmatch(text) if field is Field.SEAT else None
        if titled and stems_of(words_in(titled[2])) <= self._words.play:
            return named._replace(seat=int(titled[1]))
        if not cell.fault and not is_number(text):
            for spelled in (text, f"{text} {field}", f"{field} {text}"):
                label = read_label(spelled, self._game)
                if getattr(label, field) is not None and not label.words:
                    return named | label
            if field is Field.LEVEL or _is_wording(text):
                return self._label_of_non_value(field, text)
        least = low + (field is Field.SEAT)
        cause = f"{field} must be a whole number from {least} to {high:,}, not {quote(cell.text)}"
        raise ValueError(cell.fault or cause)

    def _setting(self, name: str, cell: Cell) -> Label:
        """Reads a parameter's cell, such as "3", "three" or "3 players", as a setting."""
        if (value := self._parameter_value(name, cell)) is not None:
            return Label(settings=frozenset({(name, value)}))
        for spelled in (cell.text, f"{name} = {cell.text}"):  # "3 players", or "three"
            label = read_label(spelled, self._game)
            value = dict(label.settings).get(name)
            if value and not label.words and (value[0].isdigit() or self.is_value(name, value)):
                return label
        return self._label_of_non_value(name, cell.text)

    def _parameter_value(self, name: str, cell: Cell) -> str | None:
        """Returns a cell's value as it would be typed after KEY=, such as "0.5" for "0,5".

        None for words that are none of the parameter's choices. Raises ValueError for a bad number.
        """
        if cell.stored:
            return cell.stored
        if cell.fault:
            raise ValueError(f"{name}: {cell.fault}")
        if re.fullmatch(r"\d+(\+\d+)*", cell.text, re.ASCII):
            return cell.text
        if _is_wording(cell.text):
            if name not in self._words.choices and accepts(self._game, name, cell.text):
                return cell.text
            return self._words.choice(name, cell.text)
        try:
            number = self._notation.amount(cell)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
        if number.percent:  # it would be out of scale with a parameter that keeps its default
            raise ValueError(f"{name}: write a plain number, not {quote(cell.text)}")
        return write(number.value)

    def _label_of_non_value(self, key: str, text: str) -> Label:
        """Returns the label "not checked" for words that are no value of their key."""
        if AVERAGE.fullmatch(text):
            return total_row_label(text)
        if key == Field.SEAT:
            return UNKNOWN_SEAT
        choices = " or ".join(self._words.choices.get(key, {}).values())
        return not_checked(f"{quote(text)} is no value of {key}; write {choices or 'a number'}")


def _is_wording(text: str) -> bool:
    """Tells whether a cell holds words, and not a number or a mistyped one."""
    return not is_figure(text) and re.search(r"[^\W\d_]{2}|^\D+$", text) is not None
