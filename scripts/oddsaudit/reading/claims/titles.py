"""What the lines above a table say about it: the game, a parameter, or what the seats hold."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from oddsaudit.reading.claims.names import (
    Stems,
    all_parameter_names,
    choices_of,
    game_spellings,
    stems_of,
    words_in,
)
from oddsaudit.reading.formats.cells import Cell, Row, words_of_row

_LONGEST = 500
_SPELLED = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_DIGITS = {word: str(number) for number, word in enumerate(_SPELLED, 1)}
_COUNT = rf"(?:\d{{1,9}}|{'|'.join(_SPELLED)})"
# "Table 2", and either end of "2 to 5" or "2, 3 or 4", set no parameter.
_NO_SETTING = re.compile(
    rf"\b(?:table|figure|up to) {_COUNT}\b|\b{_COUNT}(?: ?(?:[-–—,.]|to|and|or) ?{_COUNT}\b)+"
)
_CHANCE = re.compile(r"probabilit|percent|%|(?<!of )\bchance")


@dataclass(frozen=True)
class Setting:
    values: tuple[str, ...]  # more than one if the titles disagree
    cell: Cell
    is_stale: bool = False  # it is from the title of an earlier table


@dataclass(frozen=True)
class Titles:
    """A game or a parameter holds until a later title names another."""

    game: str | None = None
    settings: dict[str, Setting] = field(default_factory=dict)
    stems: Stems = frozenset()  # the words of the nearest titles
    chance: bool = False  # they speak of probabilities

    def for_next_table(self) -> "Titles":
        stale = {name: replace(found, is_stale=True) for name, found in self.settings.items()}
        return replace(self, settings=stale)

    def after(self, rows: Sequence[Row]) -> "Titles":
        if not rows:
            return self
        texts = [" ".join(words_of_row(row)[:_LONGEST].casefold().split()) for row in rows]
        settings: dict[str, Setting] = {}
        for row, text in zip(rows, texts, strict=True):
            for name, value in _settings_in(text):
                earlier = settings.get(name, Setting((), next(c for c in row if c.text)))
                if value not in earlier.values[:2]:
                    settings[name] = Setting((*earlier.values[:1], value), earlier.cell)
        words = words_in(" ".join(texts))
        return Titles(
            _game_in(" ".join(words)) or self.game,
            self.settings | settings,
            stems_of(words),
            any(map(_CHANCE.search, texts)),
        )


def _game_in(words: str) -> str | None:
    """The longest name counts, since one game's name can be part of another's."""
    named = [spelling for spelling in game_spellings() if f" {spelling} " in f" {words} "]
    return game_spellings()[max(named, key=len)] if named else None


def _settings_in(text: str) -> Iterator[tuple[str, str]]:
    """From "players=3", "three players", "3-player" and "joker deck"."""
    counts = _NO_SETTING.sub("", text)
    for name in all_parameter_names():
        if name.removesuffix("s") not in text:
            continue
        values = re.findall(rf"\b{name} ?= ?(\w+(?:[.,/]\d+)*)", text)
        values += re.findall(rf"\b{name} ?: ?(\d+(?:[.,/]\d+)*)", text)
        if name.endswith("s"):
            one = name.removesuffix("s")
            values += re.findall(rf"\b({_COUNT})(?: {name}|-{one}| {one} game)\b", counts)
        values += [choice for choice in choices_of(name) if f"{choice} {name}" in text]
        yield from ((name, _DIGITS.get(value, value)) for value in values)
