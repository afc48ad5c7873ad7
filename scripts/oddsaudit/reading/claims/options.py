"""What the user says about a file: the game, the trials, KEY=VALUE and --column HEADER=MEANING."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import cast

from oddsaudit.base.errors import Problems
from oddsaudit.base.fields import parse_whole, quote, unknown
from oddsaudit.model.registry import game_names
from oddsaudit.model.summary import TAILS
from oddsaudit.reading.claims.labels import Field, Label, is_understood, key_named, read_label
from oddsaudit.reading.claims.phrases import find_phrases
from oddsaudit.reading.claims.vocabulary import game_named, vocabulary, words_in

_MOST_TRIALS = 10**18
_AS_LABEL = {Field.METRIC: "{}", Field.SUMMARY: "{}", Field.SEAT: "seat {}", Field.ORIGIN: "{}"}


@dataclass(frozen=True)
class Options:
    """These come after a table's own rows and columns, and before its captions."""

    game: str | None = None
    trials: int | None = None
    params: Mapping[str, str] = field(default_factory=dict)
    said: str = ""  # the metric, summary, seat and origin, as a header would give them
    columns: Mapping[str, str] = field(default_factory=dict)  # by `header_form`
    used: set[str] = field(default_factory=set, compare=False)  # of `columns`, so far

    @classmethod
    def checked(
        cls,
        game: str | None,
        trials: int | None,
        params: Mapping[str, str],
        columns: Mapping[str, str],
    ) -> "Options":
        """Raises InputError with every problem."""
        problems, given = Problems(), {name: str(value) for name, value in params.items()}
        game = given.pop(Field.GAME, game)
        games = game_names()
        with problems.caught():
            game = None if game is None else game_named(game)
            games = (game,) if game else games
        with problems.caught("trials "):
            if Field.TRIALS in given:
                trials = parse_whole(given.pop(Field.TRIALS), 1, _MOST_TRIALS)
        said = {key: text.format(given.pop(key)) for key, text in _AS_LABEL.items() if key in given}
        if said.get(Field.SUMMARY, "").replace(" ", "_") in TAILS:  # its level is the table's
            said[Field.SUMMARY] = f"summary {said[Field.SUMMARY]}"
        for key, text in said.items():
            if not any(_is_meaning(text, game) for game in games):
                valid = ", ".join(_examples(key, games))
                problems.append(
                    f"{key}={quote(params[key])} is not understood; write one of: {valid}"
                )
        names = list(dict.fromkeys(name for game in games for name in vocabulary(game).parameters))
        settings = {}
        for name, value in given.items():
            keys = (name, *(key_named(name, game) for game in games))
            if parameter := next((key for key in keys if key in names), None):
                settings[parameter] = value
            else:
                problems.append(unknown("parameter", name, names))
        for header, meaning in columns.items():
            if not any(_is_meaning(meaning, game) for game in games):
                metrics = (metric.name for game in games for metric in vocabulary(game).metrics)
                known = dict.fromkeys([*names, *metrics, *Field, "printed", "se"])
                problems.append(f"--column {quote(header)}: {unknown('meaning', meaning, known)}")
        problems.raise_any()
        meanings = {header_form(header): meaning for header, meaning in columns.items()}
        return cls(game, trials, settings, " ".join(said.values()), meanings)

    def meaning(self, header: str, game: str) -> Label | None:
        """What --column says of this header. A meaning may be any header that is understood."""
        if not self.columns or (meaning := self.columns.get(header_form(header))) is None:
            return None
        self.used.add(header_form(header))
        if meaning in (*Field, *vocabulary(game).parameters):
            return Label(meaning)
        label = read_label(meaning, game)
        if label.key:
            return label
        # The games in a header such as "Wins (our class, 50 games)" still count.
        games = dict(find_phrases(header, game).facts).get("trials")
        return label._replace(stated=True, trials=label.trials or cast(int | None, games))

    def unused(self, games: Collection[str]) -> Iterator[str]:
        """Remarks on what was given in vain, once a file about these games has been read."""
        for header in sorted(self.columns.keys() - self.used):
            yield f"ignored --column {quote(header)}, since no header reads so"
        for name in self.params:
            if not any(name in vocabulary(game).parameters for game in games):
                yield f"ignored {name}, which is no parameter of {' or '.join(games)}"

    def label(self, header: str, game: str) -> Label:
        return self.meaning(header, game) or read_label(header, game)


def header_form(header: str) -> str:
    return " ".join(words_in(header.casefold())) or header.strip()


def column_advice(header: str, meaning: str = "MEANING") -> str:
    return f"--column {quote(f'{header}={meaning}')}"


def _examples(key: Field, games: Collection[str]) -> Collection[str]:
    metrics = dict.fromkeys(metric.name for game in games for metric in vocabulary(game).metrics)
    return {
        Field.METRIC: tuple(metrics),
        Field.SUMMARY: ("mean", "sd", "median", "q90", *TAILS),
        Field.ORIGIN: ("exact", "simulated"),
    }.get(key, ("1", "2", "3", "…"))


def _is_meaning(text: str, game: str) -> bool:
    return text in Field or is_understood(read_label(text, game), game)
