"""What a header says: of a column, of a row, or of both together, which is what one number is."""

import re
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from oddsaudit.model.claim import Origin
from oddsaudit.reading import words as known
from oddsaudit.reading.claims.phrases import GAME_WORDS, RUN_WORDS, Phrases, find_phrases
from oddsaudit.reading.claims.vocabulary import LONGEST_NAME, Stems, core_of, stems_of, vocabulary
from oddsaudit.reading.formats.cells import TAG
from oddsaudit.reading.words import words_in


class Field(StrEnum):
    """What a column can hold in any game, beside parameters and the numbers themselves."""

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


class Label(NamedTuple):
    """A header either names what the cells along it are values of (`key`), or tells of numbers."""

    key: str = ""  # a parameter, or a `Field`
    words: Stems = frozenset()  # all that is left: a metric's name, if the header is understood
    settings: frozenset[tuple[str, str]] = frozenset()  # parameters with their values
    game: str | None = None
    seat: int | None = None
    level: int | None = None
    summary: str | None = None  # "mean", or the name of a `Summary`
    trials: int | None = None
    runs: int | None = None
    origin: Origin | None = None
    error: str | None = None  # the author's uncertainty: "se", "±" or "interval"
    end: str | None = None  # of an interval: "low" or "high"
    confidence: Fraction | None = None
    with_sd: bool = False  # as in "mean (sd)"
    quartiles: bool = False  # as in "median (IQR)"
    percent: bool = False
    chance: bool = False  # says "probability", or the like
    counted: bool = False  # says "frequency", or the like
    printed: bool = False  # says "value", or the like
    net: bool = False  # an amount less the ante
    is_duel: bool = False  # its words make sense only between two players
    stated: bool = False  # by the long form or by --column, so that nothing is left to assume
    or_else: frozenset[tuple[str, str]] = frozenset()  # what its empty cells may stand for
    unknown: str = ""  # a row's header, if it is not understood
    assumed: tuple[str, ...] = ()
    doubt: str = ""
    unread: str = ""  # why its numbers are not checked

    def __or__(self, other: "Label") -> "Label":
        """What both say. Raises ValueError where they disagree."""
        if self == NOTHING:
            return other
        fields = zip(Label._fields, self, other, NOTHING, strict=True)
        return Label._make(
            [a if b is unsaid else _both(name, a, b) for name, a, b, unsaid in fields]
        )

    @property
    def is_error(self) -> bool:
        return bool(self.error or self.end)


NOTHING = Label()


def _both(name: str, one: Any, other: Any) -> Any:
    if one is None or other is None:
        return other if one is None else one
    if isinstance(one, frozenset | bool):
        return one | other
    if isinstance(one, tuple):
        return tuple(dict.fromkeys(one + other))
    if name in ("key", "unknown", "doubt", "unread") or one == other:
        return one or other
    if name == "origin":  # where they differ, the reading that allows for noise
        return Origin.SIMULATED
    if name == "summary" and {one, other} & {"", "mean"}:  # "mean spins" beside "SD"
        return other if one in ("", "mean") else one
    raise ValueError(f"the {name} is given as {one} and as {other}")


@lru_cache(maxsize=2**14)
def read_label(text: str, game: str) -> Label:
    """In that game's words. Words that mean nothing stay in `words`, where they name no metric."""
    if not words_in(text[:LONGEST_NAME]):
        return NOTHING
    names = vocabulary(game)
    if words_in(text) in (words_in(metric.name) for metric in names.metrics):
        return Label(words=names.stems(text))  # a game's own names come before any word of ours
    if len(text) <= LONGEST_NAME and not TAG.search(text):
        for spelling in (text, text.casefold()):  # "sEaT" is one word, and "SeatWins" two
            label = _describe(find_phrases(spelling, game), game)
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
    """The parameter or the `Field` that the whole text names, or ""."""
    if len(text) > LONGEST_NAME or not words_in(text):
        return ""
    if parameter := vocabulary(game).parameter(text):
        return parameter
    core = core_of(text)
    return next((field for field, names in _FIELD_NAMES.items() if re.fullmatch(names, core)), "")


def is_understood(label: Label, game: str) -> bool:
    return vocabulary(game).metric(label.words) is not None if label.words else label != NOTHING


def with_metric_of(label: Label, before: Label) -> Label:
    """A header such as "Median" or "Exact" alone goes on about the metric before it."""
    is_other_summary = label.summary not in (None, before.summary or "mean")
    if label.words or label.settings or label.seat is not None or not before.words:
        return label
    if not (is_other_summary or label.origin or label.percent):
        return label
    lent = label._replace(words=before.words, settings=before.settings, seat=before.seat)
    lent = lent._replace(net=before.net, is_duel=before.is_duel)
    return lent if label.summary else lent._replace(summary=before.summary, level=before.level)


def _describe(phrases: Phrases, game: str) -> Label | None:
    """None if the phrases contradict each other."""
    names, rest = vocabulary(game), list(phrases.rest)
    facts: dict[str, Any] = {}
    for field, value in sorted(phrases.facts, key=lambda fact: fact[1] == "±"):
        if facts.setdefault(field, value) != value and value != "±":
            return None
    if "quartiles" in facts and facts.get("summary") != "median":
        return None
    settings = set(phrases.settings)
    if len(rest) == 1 and rest[0] in names.choices.get(names.rule_words.get(rest[0], ""), ()):
        settings.add((names.rule_words[rest[0]], rest.pop()))
    if not names.metric(stems_of(rest)) and (others := without_title(rest, game)) != rest:
        rest, facts["game"] = others, game
    if known.NET.intersection(rest) and not names.metric(stems_of(rest)):
        rest = _net_as_amount(rest, facts, game)
    if header := names.duel.get(stems_of(rest)):
        meant = read_label(header, game)
        facts |= {"words": meant.words, "seat": meant.seat, "is_duel": True}
    said = set(rest)
    is_exact, is_simulated = bool(said & known.EXACT), bool(said & known.SIMULATED)
    if (is_exact and is_simulated) or len(dict(settings)) < len(settings) or rest == ["p"]:
        return None
    if is_exact or is_simulated:
        facts["origin"] = Origin.EXACT if is_exact else Origin.SIMULATED
    if said & known.MEAN and "level" not in facts:
        if facts.get("summary", "sd") != "sd":
            return None
        facts |= {"with_sd": "summary" in facts, "summary": "mean"}
    label = Label(
        words=stems_of(rest),
        settings=frozenset(settings),
        percent=bool(said & known.PERCENT),
        chance=bool(said & known.CHANCE),
        counted=bool(said & known.COUNT),
        printed=bool(said & (known.PRINTED | known.FORM)),
    )._replace(**facts)
    return label._replace(words=frozenset()) if facts and label.words <= names.units else label


def _net_as_amount(rest: list[str], facts: dict[str, Any], game: str) -> list[str]:
    """Returns the words with the game's amount in place of "net" or "profit", and notes that."""
    amount = vocabulary(game).amount()
    others = [word for word in rest if word not in known.NET]
    if not amount:
        return rest
    if others[-1:] and others[-1].isdigit():  # as in `net_2`
        facts.setdefault("seat", int(others.pop()))
    facts["net"] = True
    return [*others, *vocabulary(game).fuse(" ".join(words_in(amount.name))).split()]


def without_title(words: list[str], game: str) -> list[str]:
    text = f" {' '.join(words)} "
    for title in sorted(vocabulary(game).titles, key=len, reverse=True):
        text = text.replace(f" {title} ", " ")
    return text.split()
