"""What a column's name means. The games' own declarations are the vocabulary."""

import re
import unicodedata
from collections.abc import Iterable
from enum import IntEnum, auto
from functools import cache, lru_cache
from typing import NamedTuple, get_args

from oddsaudit.model.game import Metric
from oddsaudit.model.registry import game_names, parameters_of

Stems = frozenset[str]


class Role(IntEnum):
    GAME = auto()
    PARAMS = auto()  # KEY=VALUE words in one cell
    PARAMETER = auto()
    METRIC = auto()
    SEAT = auto()
    LEVEL = auto()
    PRINTED = auto()  # numbers whose metric another column names
    VALUE = auto()  # numbers whose metric this column names
    TRIALS = auto()
    SOURCE = auto()
    NOTE = auto()


class Name(NamedTuple):
    role: Role
    parameter: str = ""
    stems: Stems = frozenset()  # a metric's words; none in a bare "Player 3"
    seat: int | None = None
    level: int | None = None
    percent: bool = False
    chance: bool = False  # says "probability", or the like
    mean: bool = False


_LONGEST = 120
_ROLES = {
    Role.GAME: "game, game name",
    Role.PARAMS: "params, parameters",
    Role.METRIC: "metric, measure, quantity, statistic",
    Role.SEAT: "seat, player, position, player position",
    Role.LEVEL: "level",
    Role.TRIALS: "trials, games, simulations, runs, samples, sample size, games played, "
    "games simulated, simulated games",
    Role.SOURCE: "source",
    Role.NOTE: "note, notes",
}
_ROLE_NAMED = {name: role for role, names in _ROLES.items() for name in names.split(", ")}
_PRINTED = {"printed", "published", "claimed", "claim", "reported", "value"}
_COUNTING = {"n", "no", "nr", "num", "number", "count", "total", "of", "the"}
_PERCENT = {"%", "percent", "percentage", "pct"}
_CHANCE = {"p", "pr", "prob", "probability", "chance", "chances", "rate", "frequency", "proportion"}
_MEAN = {"e", "mean", "average", "avg", "expected"}
_METHOD = {"exact", "theory", "theoretical", "simulated", "simulation", "estimated", "estimate"}
_FORM = {"fraction", "decimal", "as", "a", "in", "that", "to", "for", "by", "per", "game", "is"}
_FILLERS = _PRINTED | _COUNTING | _PERCENT | _CHANCE | _MEAN | _METHOD | _FORM
_IRREGULAR = {"won": "win", "winner": "win", "lost": "lose"}
_SEAT = re.compile(r"\b(?:player|seat|position|p)(?: no| number)? (\d{1,4})\b")
_LEVEL = re.compile(r"(?<![<>!])=\s*(\d{1,9})\b(?![.,]\d)")


def words_in(text: str) -> list[str]:
    """The same for "Dealer's wins", "dealer_wins" and "DealerWins". A comparison is a word."""
    plain = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", unicodedata.normalize("NFKC", text))
    plain = re.sub(r"['’]s\b", "", plain.casefold()).replace("per cent", "%")
    plain = re.sub(r"\bno[ _]winner\b", "nobody wins", plain)  # elsewhere "no" means number
    return re.findall(r"[^\W\d_]+|\d+|[%<>≤≥≠=]", plain)


def stems_of(words: Iterable[str]) -> Stems:
    """Words without order or ending: "win" for "wins" and "winning", but not for "winnings"."""
    kept = (_IRREGULAR.get(word, word) for word in words if word not in _FILLERS)
    return frozenset(re.sub(r"(.)\1$", r"\1", re.sub("(?<=..)(ing|es|e|s)$", "", w)) for w in kept)


def only_qualifies(text: str) -> bool:
    """True of "%" or "simulated", which say how a number is given but not what it is."""
    return _FILLERS.issuperset(words_in(text))


def says_percent(text: str) -> bool:
    return not _PERCENT.isdisjoint(words_in(text))


@cache
def parameter_names(game: str) -> tuple[str, ...]:
    parameters = parameters_of(game)
    return (*parameters.model_fields, *parameters.OTHER_NAMES)


@cache
def all_parameter_names() -> tuple[str, ...]:
    return tuple(sorted({name for game in game_names() for name in parameter_names(game)}))


@cache
def choices_of(name: str) -> list[str]:
    """The words that a parameter can be, in any game."""
    fields = (parameters_of(game).model_fields.get(name) for game in game_names())
    options = (option for found in fields if found for option in get_args(found.annotation))
    return [option for option in options if isinstance(option, str)]


@cache
def metrics_by_stems(game: str) -> dict[Stems, Metric]:
    return {
        stems_of(words_in(spelling)): metric
        for metric in parameters_of(game).METRICS
        for spelling in (metric.name, metric.title, *metric.aliases)
    }


@cache
def game_spellings() -> dict[str, str]:
    return {
        " ".join(words_in(spelling)): game
        for game in game_names()
        for spelling in (game, parameters_of(game).TITLE)
    }


@lru_cache(maxsize=4096)
def read_name(text: str, games: tuple[str, ...] = ()) -> Name | None:
    """In the words of these games, or of all. None unless every word is understood."""
    if not text or len(text) > _LONGEST:
        return None
    games = games or game_names()
    name = _number_name(text, games) or _label_name(text, games)
    # "sEaT" is a word in mixed case, not three words.
    return name or (read_name(text.casefold(), games) if text != text.casefold() else None)


def _label_name(text: str, games: tuple[str, ...]) -> Name | None:
    known = [name for game in games for name in parameter_names(game)]
    words = words_in(text)
    core = " ".join(word for word in words if word not in _COUNTING)
    for name in known:
        spelled = name.replace("_", " ")
        if core == spelled or (f"{core}s" == spelled and _is_counted(words)):
            return Name(Role.PARAMETER, name)
    if core in _ROLE_NAMED:
        return Name(_ROLE_NAMED[core])
    return Name(Role.PARAMETER, f"{core}s") if f"{core}s" in known else None


def _is_counted(words: list[str]) -> bool:
    """A "player count" is how many there are, and a "player number" is a seat."""
    return "count" in words or words[0] in _COUNTING


def _number_name(text: str, games: tuple[str, ...]) -> Name | None:
    level = _LEVEL.search(text)
    spelled = " ".join(words_in(_LEVEL.sub(" ", text, count=1)))
    seat = _SEAT.search(spelled)
    words = set(_SEAT.sub("", spelled, count=1).split())
    name = Name(
        Role.VALUE,
        stems=stems_of(words),
        seat=int(seat[1]) if seat else None,
        level=int(level[1]) if level else None,
        percent=bool(words & _PERCENT),
        chance=bool(words & _CHANCE),
        mean=bool(words & _MEAN),
    )
    if name.stems:
        return name if any(name.stems in metrics_by_stems(g) for g in games) else None
    if seat:
        return name
    if words & (_PRINTED | _PERCENT | _CHANCE - {"p", "rate", "frequency"}) and not level:
        return name._replace(role=Role.PRINTED)
    return None
