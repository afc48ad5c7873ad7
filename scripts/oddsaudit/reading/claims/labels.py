"""Reads a header, such as "Median spins (3 players)", into a label for its numbers."""

import re
from enum import StrEnum, auto
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from oddsaudit.model.claim import Origin
from oddsaudit.reading import words as known
from oddsaudit.reading.claims.phrases import GAME_WORDS, RUN_WORDS, Phrases, find_phrases
from oddsaudit.reading.claims.vocabulary import LONGEST_NAME, Stems, core_of, stems_of, vocabulary
from oddsaudit.reading.formats.cells import TAG
from oddsaudit.reading.words import words_in


class Field(StrEnum):
    """The keys that a table of any game can have, beside the game's own parameters."""

    GAME = "game"
    PARAMS = "params"  # KEY=VALUE words in one cell
    METRIC = "metric"
    SEAT = "seat"
    LEVEL = "level"
    SUMMARY = "summary"
    ORIGIN = "origin"
    TRIALS = "trials"
    RUNS = "runs"  # the games, or beside a number of games, how often they were played
    SOURCE = "source"
    NOTE = "note"
    IGNORE = "ignore"


_FIELD_NAMES = {
    Field.GAME: "game|game name",
    Field.PARAMS: "params|parameters",
    Field.METRIC: "metric|measure|quantity|statistic",
    Field.SEAT: "seat|player|position|player position|seat position",
    Field.LEVEL: "level",
    Field.SUMMARY: "summary",
    Field.ORIGIN: "origin",
    Field.TRIALS: f"({GAME_WORDS})( (per|in each|each) ({RUN_WORDS}|run|rep|replication))?",
    Field.RUNS: RUN_WORDS,
    Field.SOURCE: "source",
    Field.NOTE: "notes?",
    Field.IGNORE: "ignore|index|level [01]|unnamed \\d+( level \\d+)?|row|id|seed|random seed",
}


class Cue(StrEnum):
    """A hint in a header on how to take its numbers, such as a "%" or the word "profit"."""

    PERCENT = auto()  # "%"
    CHANCE = auto()  # "probability"
    COUNT = auto()  # "frequency"
    PRINTED = auto()  # "value", "fraction"
    NET = auto()  # "profit": an amount less the ante
    WITH_SD = auto()  # "mean (sd)"
    QUARTILES = auto()  # "median (IQR)"
    DUEL = auto()  # "non-dealer", which has a meaning only between two players
    GAME = auto()  # the game's own name


_WORDS_OF_CUES = {
    Cue.PERCENT: known.PERCENT,
    Cue.CHANCE: known.CHANCE,
    Cue.COUNT: known.COUNT,
    Cue.PRINTED: known.PRINTED | known.FORM,
}


class ErrorLabel(NamedTuple):
    """What a header such as "SE" or "95% CI, lower" says of the author's uncertainty."""

    kind: str | None = None  # "se", "±" or "interval"
    end: str | None = None  # of an interval: "low" or "high"
    confidence: Fraction | None = None


class Caveats(NamedTuple):
    """What the reader could not settle about a label's numbers, mostly as words for the user."""

    assumed: tuple[str, ...] = ()  # shown beside a refutation
    doubt: str = ""  # turns a refutation into "undecidable"
    why_unchecked: str = ""  # keeps the numbers from being checked at all
    unknown_row: str = ""  # the row's header, if it is not understood
    dittos: frozenset[tuple[str, str]] = frozenset()  # settings that empty cells may repeat


class Label(NamedTuple):
    """What a header says, of a column, of a row, or of both together.

    A header either names a `key`, whose values are the cells along it ("Players"), or describes
    the numbers along it ("Median spins, 3 players"). `a | b` holds what both labels say.
    """

    key: str = ""  # a parameter, or a `Field`
    words: Stems = frozenset()  # all that is left: a metric's name, if the header is understood
    settings: frozenset[tuple[str, str]] = frozenset()  # parameters with their values
    seat: int | None = None
    level: int | None = None
    summary: str | None = None  # "mean", or the name of a `Summary`
    trials: int | None = None
    runs: int | None = None
    origin: Origin | None = None
    error: ErrorLabel = ErrorLabel()
    cues: frozenset[Cue] = frozenset()
    stated: bool = False  # by the long form or by --column, so that nothing is left to assume
    caveats: Caveats = Caveats()

    def __or__(self, other: "Label") -> "Label":
        """Returns what both labels say. Raises ValueError where they disagree."""
        return other if self == NOTHING else _merged(self, other)

    @property
    def is_error(self) -> bool:
        """Tells whether the cells along the header hold errors or the ends of intervals."""
        return bool(self.error.kind or self.error.end)

    def says(self, *cues: Cue) -> bool:
        """Tells whether the header has any of these cues."""
        return not self.cues.isdisjoint(cues)

    def with_doubt(self, doubt: str) -> "Label":
        """Returns the label with this doubt in place of any other."""
        return self._replace(caveats=self.caveats._replace(doubt=doubt))

    def as_level_key(self) -> "Label":
        """Turns a count's label, such as "Number of spins", into the key of its distribution."""
        return self._replace(key=Field.LEVEL, cues=self.cues - {Cue.COUNT})


NOTHING = Label()
_Fields = TypeVar("_Fields", Label, ErrorLabel, Caveats)


def not_checked(reason: str) -> Label:
    """Returns a label whose numbers are listed as not checked, for this reason."""
    return Label(caveats=Caveats(why_unchecked=reason))


def _merged(one: _Fields, other: _Fields) -> _Fields:
    """Merges two labels, or the same part of two labels, field by field."""
    fields = zip(one._fields, one, other, one._field_defaults.values(), strict=True)
    merged: list[Any] = [a if b is unsaid else _merged_field(n, a, b) for n, a, b, unsaid in fields]
    return type(one)(*merged)


def _merged_field(name: str, one: Any, other: Any) -> Any:
    """Returns the value of a field that two labels share. Raises ValueError if they disagree."""
    if one is None or other is None:
        return other if one is None else one
    if name in ("error", "caveats"):
        return _merged(one, other)
    if isinstance(one, frozenset | bool):
        return one | other
    if name == "assumed":
        return tuple(dict.fromkeys(one + other))
    if name == "key" or name in Caveats._fields or one == other:
        return one or other
    if name == "origin":  # where they differ, the reading that allows for noise
        return Origin.SIMULATED
    if name == "summary" and {one, other} & {"", "mean"}:  # "mean spins" beside "SD"
        return other if one in ("", "mean") else one
    raise ValueError(f"the {'error' if name == 'kind' else name} is given as {one} and as {other}")


@lru_cache(maxsize=2**14)
def read_label(text: str, game: str) -> Label:
    """Reads a header such as "Players" or "Median spins" in one game's words.

    Words that mean nothing stay in the label's `words`, where they name no metric.
    """
    if not words_in(text[:LONGEST_NAME]):
        return NOTHING
    names = vocabulary(game)
    if words_in(text) in (words_in(metric.name) for metric in names.metrics):
        return Label(words=names.stems(text))  # a game's own names come before any word of ours
    if len(text) <= LONGEST_NAME and not TAG.search(text):
        for spelling in (text, text.casefold()):  # "sEaT" is one word, and "SeatWins" two
            label = _label_of_numbers(find_phrases(spelling, game), game)
            if label and label.words and names.metric(label.words):
                return label
            if key := key_named(spelling, game):
                return Label(key)
            if label and label != NOTHING and not label.words:
                return label
        if label and label != NOTHING:
            return label
    return Label(words=frozenset({f"({text[:20]})"}))


@lru_cache(maxsize=2**14)
def key_named(text: str, game: str) -> str:
    """Returns the parameter or the `Field` that the whole text names, or "" if it names none."""
    if len(text) > LONGEST_NAME or not words_in(text):
        return ""
    if parameter := vocabulary(game).parameter(text):
        return parameter
    core = core_of(text)
    return next((field for field, names in _FIELD_NAMES.items() if re.fullmatch(names, core)), "")


def is_understood(label: Label, game: str) -> bool:
    """Tells whether a label says something, and has no words that mean nothing in this game."""
    return vocabulary(game).metric(label.words) is not None if label.words else label != NOTHING


def with_metric_of(label: Label, before: Label) -> Label:
    """Completes a bare header such as "Median" with the metric of the one before it."""
    is_other_summary = label.summary not in (None, before.summary or "mean")
    if label.words or label.settings or label.seat is not None or not before.words:
        return label
    if not (is_other_summary or label.origin or label.says(Cue.PERCENT)):
        return label
    lent = label._replace(words=before.words, settings=before.settings, seat=before.seat)
    lent = lent._replace(cues=label.cues | (before.cues & {Cue.NET, Cue.DUEL}))
    return lent if label.summary else lent._replace(summary=before.summary, level=before.level)


def _label_of_numbers(phrases: Phrases, game: str) -> Label | None:
    """Reads a header's phrases as a description of numbers; None if they contradict each other."""
    names, rest = vocabulary(game), list(phrases.rest)
    if (facts := _agreeing_facts(phrases)) is None:
        return None
    cues = {Cue.QUARTILES} if facts.pop("quartiles", False) else set()
    settings = set(phrases.settings)
    if len(rest) == 1 and rest[0] in names.choices.get(names.rule_words.get(rest[0], ""), ()):
        settings.add((names.rule_words[rest[0]], rest.pop()))
    if not names.metric(stems_of(rest)) and (others := without_title(rest, game)) != rest:
        rest = others
        cues.add(Cue.GAME)
    amount = names.amount()
    if amount and known.NET.intersection(rest) and not names.metric(stems_of(rest)):
        rest = [word for word in rest if word not in known.NET]
        if rest and rest[-1].isdigit():  # as in `net_2`
            facts.setdefault("seat", int(rest.pop()))
        rest += names.fuse(" ".join(words_in(amount.name))).split()
        cues.add(Cue.NET)
    if header := names.duel.get(stems_of(rest)):
        meant = read_label(header, game)
        facts |= {"words": meant.words, "seat": meant.seat}
        cues.add(Cue.DUEL)
    said = set(rest)
    is_exact, is_simulated = bool(said & known.EXACT), bool(said & known.SIMULATED)
    if (is_exact and is_simulated) or len(dict(settings)) < len(settings) or rest == ["p"]:
        return None
    if is_exact or is_simulated:
        facts["origin"] = Origin.EXACT if is_exact else Origin.SIMULATED
    if said & known.MEAN and "level" not in facts:
        if facts.get("summary", "sd") != "sd":
            return None
        if "summary" in facts:
            cues.add(Cue.WITH_SD)
        facts["summary"] = "mean"
    words = facts.pop("words", stems_of(rest))
    if (facts or cues) and words <= names.units:  # a unit alone names no metric
        words = frozenset()
    cues.update(cue for cue, cue_words in _WORDS_OF_CUES.items() if said & cue_words)
    error = ErrorLabel(*(facts.pop(name, None) for name in ("error", "end", "confidence")))
    return Label(
        words=words, settings=frozenset(settings), error=error, cues=frozenset(cues), **facts
    )


def _agreeing_facts(phrases: Phrases) -> dict[str, Any] | None:
    """Returns each fact by its name, or None if they conflict, as "median" and "sd" do."""
    facts: dict[str, Any] = {}
    for name, value in sorted(phrases.facts, key=lambda fact: fact[1] == "±"):
        if facts.setdefault(name, value) != value and value != "±":  # "± se" is a standard error
            return None
    return None if "quartiles" in facts and facts.get("summary") != "median" else facts


def without_title(words: list[str], game: str) -> list[str]:
    """Returns the words without the game's own name, such as "old maid"."""
    text = f" {' '.join(words)} "
    for title in sorted(vocabulary(game).titles, key=len, reverse=True):
        text = text.replace(f" {title} ", " ")
    return text.split()
