"""Checks the options of `audit` once, and puts them in the words of each game."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import cast

from oddsaudit.base.errors import InputError, Problems
from oddsaudit.base.fields import parse_whole, quote, unknown
from oddsaudit.model.registry import game_names, make_case, parameters_of
from oddsaudit.model.summary import TAILS
from oddsaudit.reading.claims.labels import (
    NOTHING,
    Field,
    Label,
    is_understood,
    key_named,
    read_label,
)
from oddsaudit.reading.claims.phrases import find_phrases
from oddsaudit.reading.claims.vocabulary import game_named, vocabulary
from oddsaudit.reading.options.columns import StatedColumns
from oddsaudit.reading.options.seats import SeatNames
from oddsaudit.reading.options.shares import parse_share

MOST_TRIALS = 10**18
_AS_HEADER = {Field.METRIC: "{}", Field.SUMMARY: "{}", Field.SEAT: "seat {}", Field.ORIGIN: "{}"}


@dataclass(frozen=True, eq=False)
class Options:
    """The user's options for one game. A table's own cells come before them, its captions after."""

    game: str
    named: str | None = None  # the game that the user has named, if any
    trials: int | None = None
    params: Mapping[str, str] = field(default_factory=dict)  # those that this game has
    said: str = ""  # the metric, summary, seat and origin, as a header would give them
    columns: StatedColumns = field(default_factory=StatedColumns)
    seats: SeatNames = field(default_factory=SeatNames)
    tolerance: Fraction = Fraction(0)

    def label(self, header: str) -> Label:
        """Returns what the user says that the header means, or else what its words say."""
        return self.meaning(header) or self._read(header)

    def understood(self, text: str) -> Label | None:
        """Returns what the text's own words say, unless one of them means nothing in this game."""
        label = self._read(text)
        return label if is_understood(label, self.game) else None

    def meaning(self, header: str) -> Label | None:
        """Returns the label that the user gave this header with `--column`, or None."""
        meaning = self.columns.of_header(header)
        return None if meaning is None else self.stated(meaning, header)

    def stated(self, meaning: str, header: str) -> Label:
        """Returns the label that `--column HEADER=MEANING` gives to a header."""
        words = vocabulary(self.game)
        is_metric = any(metric.name == meaning for metric in words.metrics)
        if meaning in (*Field, *words.parameters) and not is_metric:
            return Label(meaning)
        label = self._read(meaning)
        if label.key:
            return label
        # The games in a header such as "Wins (our class, 50 games)" still count.
        facts = dict(find_phrases(header, self.game).facts)
        trials, runs = (cast(int | None, facts.get(name)) for name in ("trials", "runs"))
        return label._replace(stated=True, trials=label.trials or trials, runs=label.runs or runs)

    def _read(self, text: str) -> Label:
        """Reads a header's own words, with any name from `--seats` taken as its seat."""
        if not text:
            return NOTHING
        return read_label(self.seats.numbered(text) if self.seats else text, self.game)


def options_by_game(
    game: str | None,
    trials: int | None,
    params: Mapping[str, str],
    columns: Mapping[str, str],
    seats: str | Iterable[str] | None,
    tolerance: object,
) -> dict[str, Options]:
    """Checks the user's options, and returns them for each game that may read the file.

    A file may name any built-in game, but a rules file that the user names is the only game. Raises
    InputError with every problem.
    """
    problems, given = Problems(), {name: str(value) for name, value in params.items()}
    game = given.pop(Field.GAME, game)
    games = game_names()
    with problems.caught():
        game = game and _registered_name(game)
        games = (game,) if game else games
    with problems.caught("trials "):
        if Field.TRIALS in given:
            trials = parse_whole(given.pop(Field.TRIALS), 1, MOST_TRIALS)
    with problems.caught("--tolerance "):
        share = parse_share(tolerance or 0)
    with problems.caught():
        stated, names = StatedColumns(columns), SeatNames(seats)
        problems += _unknown_meanings(stated, [Options(each, seats=names) for each in games])
    said = {key: given.pop(key) for key in _AS_HEADER if key in given}
    for key, value in said.items():
        if not any(_is_meaning(_as_header(key, value), Options(each)) for each in games):
            valid = ", ".join(_valid_values(key, games))
            problems.append(f"{key}={quote(value)} is not understood; write one of: {valid}")
    for name in given:
        if not any(_parameter(name, each) for each in games):
            problems.append(_unknown_parameter(name, games))
    problems.raise_any()
    header = " ".join(_as_header(key, value) for key, value in said.items())
    return {
        each: Options(
            each, game, trials, _own_parameters(given, each), header, stated, names, share
        )
        for each in (game_names() if game in (None, *game_names()) else games)
    }


def unused_params(params: Iterable[str], games: Collection[str]) -> Iterator[str]:
    """Yields a remark on each KEY=VALUE that none of the file's games has."""
    for name in params:
        if name not in Field and not any(_parameter(name, game) for game in games):
            yield f"ignored {name}, which is no parameter of {' or '.join(games)}"


def _registered_name(typed: str) -> str:
    """Returns the registry's name for a game, which may be typed as its title."""
    with suppress(InputError):
        parameters_of(typed)
        return typed
    return game_named(typed)


def _parameter(name: str, game: str) -> str | None:
    """Returns the game's parameter that a typed KEY stands for, or None."""
    names = vocabulary(game).parameters
    return next((key for key in (name, key_named(name, game)) if key in names), None)


def _unknown_parameter(name: str, games: Sequence[str]) -> str:
    """Returns the message for a KEY that is no parameter.

    For one game, it says how to add a rule.
    """
    problems = Problems()
    with problems.caught():
        make_case(games[0], {name: ""})
    own = [problem for problem in problems if quote(name) in problem and not games[1:]]
    known = dict.fromkeys(known for game in games for known in vocabulary(game).parameters)
    return own[0] if own else unknown("parameter", name, known)


def _own_parameters(given: Mapping[str, str], game: str) -> dict[str, str]:
    """Returns those KEY=VALUE pairs that this game has, under its own names for them."""
    return {own: value for name, value in given.items() if (own := _parameter(name, game))}


def _as_header(key: Field, value: str) -> str:
    """Rewrites an option as the header that says the same: `seat=2` becomes "seat 2"."""
    is_tail = key is Field.SUMMARY and value.replace(" ", "_") in TAILS  # its level is the table's
    return f"summary {value}" if is_tail else _AS_HEADER[key].format(value)


def _unknown_meanings(columns: StatedColumns, games: list[Options]) -> Iterator[str]:
    """Yields a message for each `--column` whose meaning none of the games understands."""
    words = [vocabulary(each.game) for each in games]
    names = [name for each in words for name in (*each.parameters, *(m.name for m in each.metrics))]
    known = dict.fromkeys([*names, *Field, "printed", "se", "net"])
    for header, meaning in columns.meanings.items():
        if not any(_is_meaning(meaning, each) for each in games):
            yield f"--column {quote(header)}: {unknown('meaning', meaning, known)}"


def _valid_values(key: Field, games: Collection[str]) -> Collection[str]:
    """Returns the values to suggest for `metric=`, `summary=`, `origin=` or `seat=`."""
    metrics = dict.fromkeys(metric.name for game in games for metric in vocabulary(game).metrics)
    return {
        Field.METRIC: tuple(metrics),
        Field.SUMMARY: ("mean", "sd", "median", "q90", *TAILS),
        Field.ORIGIN: ("exact", "simulated"),
    }.get(key, ("1", "2", "3", "…"))


def _is_meaning(text: str, options: Options) -> bool:
    """Tells whether a text is a field's name or a header that the game understands."""
    return text in Field or options.understood(text) is not None
