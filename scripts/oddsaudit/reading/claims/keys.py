"""The cells along a key, such as 3 under "Players": each gives a label to the numbers it meets."""

import re
from functools import cache
from typing import Annotated, Any

from pydantic import TypeAdapter, ValidationError

from oddsaudit.base.errors import InputError
from oddsaudit.base.fields import quote, unknown, write
from oddsaudit.model.registry import parameters_of, split_assignments
from oddsaudit.model.summary import TAILS
from oddsaudit.reading.claims.labels import NOTHING, Field, Label, read_label
from oddsaudit.reading.claims.vocabulary import game_named, vocabulary, words_in
from oddsaudit.reading.figures import is_figure
from oddsaudit.reading.formats.cells import Cell, is_blank
from oddsaudit.reading.log import BadCellError
from oddsaudit.reading.numbers import Notation, is_number

TOTAL = re.compile(r"((grand|sub) ?)?(totals?|sum|all|overall)\W*|[Σ∑]", re.IGNORECASE)
SUMS_UP = Label(unread="its row sums up other rows")

_AVERAGE = re.compile(r"(mean|average|avg)\W*", re.IGNORECASE)
_DEALER = re.compile(r"(\d{1,3}) ?\((?:the )?dealer\)", re.IGNORECASE)
_RANGES = {Field.SEAT: (0, 10**4), Field.LEVEL: (0, 10**9), Field.TRIALS: (1, 10**18)}
_TEXTS = (Field.SOURCE, Field.NOTE, Field.IGNORE)


class KeyReader:
    def __init__(self, game: str, notation: Notation) -> None:
        self._game = game
        self._words = vocabulary(game)
        self._notation = notation

    def label(self, key: Label, cell: Cell) -> Label:
        """Raises BadCellError."""
        if key.key in _TEXTS:
            return NOTHING
        if is_blank(cell.text):
            return Label(summary="") if key.key == Field.SUMMARY else NOTHING
        if TOTAL.fullmatch(cell.text):
            return SUMS_UP
        try:
            return self._label(key, cell)
        except ValueError as error:
            causes = error.problems if isinstance(error, InputError) else [str(error)]
            raise BadCellError(*((cell, cause) for cause in causes)) from None

    def is_value(self, key: str, text: str) -> bool:
        """Whether the text is one of that key's values, and no header of its own."""
        if key == Field.PARAMS:
            return "=" in text
        if key == Field.GAME:
            return " ".join(words_in(text)) in self._words.titles
        if key in self._words.choices:
            return self._words.choice(key, text) is not None
        if key == Field.SEAT and not is_figure(text):
            label = read_label(f"{text} seat", self._game)  # "1st", "second"
            return label.seat is not None and not label.words
        return key not in (Field.METRIC, Field.SUMMARY) and is_figure(text)

    def _label(self, key: Label, cell: Cell) -> Label:
        match key.key:
            case Field.GAME:
                if cell.text.isdigit() or game_named(cell.text) == self._game:
                    return NOTHING
                return Label(unread="it is of another game; give each game a table of its own")
            case Field.PARAMS:
                return Label(settings=frozenset(_assignments(cell.text).items()))
            case Field.METRIC | Field.ORIGIN:
                return read_label(cell.text, self._game)._replace(key="")
            case Field.SUMMARY:
                return self._summary(cell.text)
            case Field.SEAT | Field.LEVEL | Field.TRIALS:
                return self._count(key, cell)
        return self._setting(key.key, cell)

    def _summary(self, text: str) -> Label:
        name = "_".join(text.casefold().split())
        if name in TAILS or re.fullmatch(r"q\d\d?(\.\d{1,6})?", name):
            return Label(summary=name)
        label = read_label(text, self._game)
        if label.key or label.words:
            raise ValueError(unknown("summary", text, ("mean", "sd", "median", "q90", *TAILS)))
        return label

    def _count(self, key: Label, cell: Cell) -> Label:
        field, named = Field(key.key), key._replace(key="")
        low, high = _RANGES[field]
        # pandas writes a seat as 1.000 if asked for three decimals.
        text = cell.text if field is Field.TRIALS else re.sub(r"^(\d+)\.0+$", r"\1", cell.text)
        if (count := self._notation.count(cell._replace(text=text), low, high)) is not None:
            counted: dict[str, Any] = {field: count}
            return named._replace(**counted)
        if field is Field.SEAT and (dealer := _DEALER.fullmatch(text)):
            return named._replace(seat=int(dealer[1]))
        if not cell.fault and not is_number(text):
            for spelled in (text, f"{text} {field}", f"{field} {text}"):
                label = read_label(spelled, self._game)
                if getattr(label, field) is not None and not label.words:
                    return named | label
            if field is Field.LEVEL or _is_wording(text):
                return self._no_value(field, text)
        least = low + (field is Field.SEAT)
        cause = f"{field} must be a whole number from {least} to {high:,}, not {quote(cell.text)}"
        raise ValueError(cell.fault or cause)

    def _setting(self, name: str, cell: Cell) -> Label:
        if (value := self._value(name, cell)) is not None:
            return Label(settings=frozenset({(name, value)}))
        for spelled in (cell.text, f"{name} = {cell.text}"):  # "3 players", or "three"
            label = read_label(spelled, self._game)
            value = dict(label.settings).get(name)
            if value and not label.words and (value[0].isdigit() or self.is_value(name, value)):
                return label
        return self._no_value(name, cell.text)

    def _value(self, name: str, cell: Cell) -> str | None:
        """None for words that are none of the parameter's choices."""
        if cell.stored:
            return cell.stored
        if cell.fault:
            raise ValueError(f"{name}: {cell.fault}")
        if re.fullmatch(r"\d+(\+\d+)*", cell.text, re.ASCII):
            return cell.text
        if _is_wording(cell.text):
            return self._words.choice(name, cell.text)
        try:
            number = self._notation.amount(cell)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
        if number.percent:  # it would be out of scale with a parameter that keeps its default
            raise ValueError(f"{name}: write a plain number, not {quote(cell.text)}")
        return write(number.value)

    def _no_value(self, key: str, text: str) -> Label:
        if _AVERAGE.fullmatch(text):
            return SUMS_UP
        choices = " or ".join(self._words.choices.get(key, {}).values())
        return Label(unread=f"{quote(text)} is no value of {key}; write {choices or 'a number'}")


def _is_wording(text: str) -> bool:
    return not is_figure(text) and re.search(r"[^\W\d_]{2}|^\D+$", text) is not None


def _assignments(text: str) -> dict[str, str]:
    text = re.sub(r"\s*=\s*", "=", " ".join(text.casefold().split()))
    given = split_assignments(filter(None, re.split(r"[,;]? |[,;](?=[a-z])", text)))
    return {name: re.sub(r"^(\d+),(\d+)$", r"\1.\2", value) for name, value in given.items()}


def accepts(game: str, parameter: str, text: str) -> bool:
    """Whether the parameter can have this value, whatever the others are."""
    try:
        _validator(game, parameter).validate_python(text)
    except (ValidationError, KeyError):
        return False
    return True


@cache
def _validator(game: str, parameter: str) -> TypeAdapter[Any]:
    field = parameters_of(game).model_fields[parameter]
    return TypeAdapter(Annotated[field.annotation, field])
