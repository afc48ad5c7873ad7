"""Holds a game's words, as its `Parameters` declare them, ready to be compared with a text."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import get_args

from oddsaudit.base.fields import unknown
from oddsaudit.model.game import Everyday, Kind, Metric
from oddsaudit.model.registry import game_names, parameters_of
from oddsaudit.reading import words as known
from oddsaudit.reading.words import spell, word_set, words_in

Stems = frozenset[str]

LONGEST_NAME = 120  # characters

_COUNTING = word_set("n no nr num number count total of the")
_GRAMMAR = word_set(
    "a an the of as in that to for by per with and on is are was were has have each based "
    "from game played lasts lasting approx rounded n nr num total"
)
_FILLERS = _GRAMMAR.union(
    *(known.PRINTED, known.PERCENT, known.CHANCE, known.COUNT),
    *(known.MEAN, known.EXACT, known.SIMULATED, known.FORM),
)
_PLAYERS = ("players", "people", "persons", "participants", "kids", "children", "handed")
_AT_THE_START = re.compile(
    r"\b(?:start(?:ing)?|initial|each|at (?:the )?start|per (?:player|person))\b"
)
_TRUTHS = {"true": "True", "yes": "True", "false": "False", "no": "False"}
_IRREGULAR = {"won": "win", "winner": "win", "lost": "lose", "loss": "lose", "losses": "lose"}


def stems_of(words: Iterable[str]) -> Stems:
    """Returns the set of the words' stems, without fillers such as "the" or "probability".

    "Wins", "won" and "winning" have the stem "win", but "winnings" has another.
    """
    kept = (_IRREGULAR.get(word, word) for word in words if word not in _FILLERS)
    return frozenset(word if word[0].isdigit() else _stem(word) for word in kept)


def _stem(word: str) -> str:
    """Cuts off a word's ending, such as "s" or "ing", and then a doubled last letter."""
    return re.sub(r"(.)\1$", r"\1", re.sub("(?<=..)(ing|es|e|s)$", "", word))


def _phrase(text: str) -> str:
    """Returns a text's words in lower case, one space apart."""
    return " ".join(words_in(text))


def core_of(text: str) -> str:
    """Returns a name without the words that only count: "players" for "No. of players"."""
    return " ".join(word for word in words_in(text) if word not in _COUNTING)


class Vocabulary:
    """Holds the names that one game gives to itself, its parameters and its metrics."""

    def __init__(self, game: str) -> None:
        declared = parameters_of(game)
        fields, words = declared.model_fields, declared.EVERYDAY
        self.fields = fields
        self.required = [name for name in fields if fields[name].is_required()]
        self.other_names = declared.OTHER_NAMES
        self.metrics = declared.METRICS
        self.titles = tuple(map(_phrase, (game, declared.TITLE, *words.game)))
        self.parameters = (*fields, *declared.OTHER_NAMES)
        self.choices = {
            name: {_phrase(choice): choice for choice in choices}
            for name, field in fields.items()
            if (choices := [c for c in get_args(field.annotation) if isinstance(c, str)])
        }
        self.choices |= {name: _TRUTHS for name in fields if fields[name].annotation is bool}
        plurals = {name: (name,) for name in self.parameters if name.endswith("s")}
        people = {"players": _PLAYERS} if "players" in fields else {}
        # A game that declares no everyday words is spoken of by its parameters' own names.
        own = {name: (name,) for name in fields if name[1:] and words == Everyday()}
        everyday = own | plurals | people | dict(words.parameters)
        # The phrases that name a parameter even in running text, as "first" or "out" would not.
        self.everyday = {_phrase(word): name for name in everyday for word in everyday[name]}
        self.countable = {word: name for word, name in self.everyday.items() if name in plurals}
        self.counted_nouns = [*self.countable, *(word.removesuffix("s") for word in self.countable)]
        self.amount_nouns = self.everyday.keys() - self.countable.keys()  # as in "an ante of 2"
        self.spellings = self.everyday | {_phrase(name): name for name in self.parameters}
        # Each with the parameter that settles it, if there is one.
        self.rule_words = {word: self._parameter_about(word) for word in words.rules}
        self.units = stems_of(words.units)
        self.play = stems_of(words.play)
        self.duel = {stems_of(words_in(header)): words.duel[header] for header in words.duel}
        self.metric_phrases = {
            _phrase(spelling): metric
            for metric in self.metrics
            for spelling in (metric.name, metric.title, *metric.aliases)
        }
        self.long_metric_phrases = [phrase for phrase in self.metric_phrases if " " in phrase]
        self._fused = _without_own_stems(self.metric_phrases)
        self._by_stems = {self.stems(p): metric for p, metric in self.metric_phrases.items()}

    def fuse(self, text: str) -> str:
        """Protects a metric whose name is an everyday word, by rewriting "total" as "<total>".

        Such a name would otherwise be dropped as a filler, or taken in its everyday sense.
        """
        for phrase in self._fused:
            text = f" {text} ".replace(f" {phrase} ", f" <{phrase.replace(' ', '_')}> ").strip()
        return text

    def is_title(self, text: str) -> bool:
        """Tells whether the whole text is one of the game's names, such as "Old Maid"."""
        return bool({_phrase(text), _phrase(text.casefold())}.intersection(self.titles))

    def is_fused(self, stems: Stems) -> bool:
        """Tells whether these words are all protected names of metrics, such as "<total>"."""
        return all(stem.startswith("<") for stem in stems)

    def stems(self, name: str) -> Stems:
        """Returns the stems by which a metric's name is looked up."""
        return stems_of(self.fuse(_phrase(name)).split())

    def _parameter_about(self, word: str) -> str:
        """Returns the parameter that a word of the rules is a choice or the name of, or else ""."""
        chosen = (name for name, choices in self.choices.items() if word in choices)
        return next(chosen, word if word in self.parameters else "")

    def parameter(self, text: str) -> str | None:
        """Returns the parameter that the whole text names, as "No. of players" does, or None."""
        words = words_in(text)
        for core in (_phrase(text), core_of(text), core_of(_AT_THE_START.sub("", spell(text)))):
            # A "player count" is how many there are, and a "player number" is a seat.
            if core == "player" and "count" not in words and words[0] not in _COUNTING:
                return None
            if core and (name := self.spellings.get(core) or self.spellings.get(f"{core}s")):
                return name
        return None

    def choice(self, parameter: str, text: str) -> str | None:
        """Returns the parameter's value that the whole text names: "next" for "the next player"."""
        words = (w for w in words_in(text.casefold()) if w not in ("the", "player", "seat"))
        return self.choices.get(parameter, {}).get(" ".join(words))

    def metric(self, stems: Stems) -> Metric | None:
        """Returns the metric that just these stems name, or None.

        They may name it twice, or add a unit.
        """
        if stems in self._by_stems:
            return self._by_stems[stems]
        for metric in self.metrics_in(stems):
            names = (name for name in self._by_stems if self._by_stems[name] is metric)
            if stems <= self.units.union(*filter(stems.issuperset, names)):
                return metric
        return None

    def metrics_in(self, stems: Stems) -> set[Metric]:
        """Returns the metrics named among these stems, but not by a part of another's name."""
        names = [name for name in self._by_stems if name <= stems]
        return {self._by_stems[name] for name in names if not any(name < n for n in names)}

    def names_in(self, stems: Stems) -> Stems:
        """Returns those of the stems that make up the whole name of some metric."""
        return frozenset().union(*filter(stems.issuperset, self._by_stems))

    def is_rule(self, name: str) -> bool:
        """Tells whether a parameter sets a rule, and does not count players, cards or coins."""
        return name in self.parameters and name not in self.countable.values()

    def meanings(self, name: str) -> list[str]:
        """Returns the parameters that a word may stand for, with the word's own parameter last.

        In dreidel, `shin` is the weight of that face, but people mostly mean what a shin costs.
        """
        phrases = self.everyday.items() if name in self.rule_words else ()
        others = (other for phrase, other in phrases if name in phrase.split())
        return list(dict.fromkeys([*others, name]))

    def stems_of_metric(self, name: str) -> Stems:
        """Returns the stems of all the names of one metric."""
        names = (stems for stems, metric in self._by_stems.items() if metric.name == name)
        return frozenset().union(*names)

    def amount(self) -> Metric | None:
        """Returns the metric that "net" alone stands for: the game's only amount by seat."""
        amounts = [m for m in self.metrics if m.per_seat and m.kind is Kind.MEAN]
        return amounts[0] if len(amounts) == 1 else None

    def seat_metric(self) -> Metric | None:
        """Returns the metric that a bare "Player 2" stands for, if the game has one.

        That is the metric marked as implied, or else the only one by seat.
        """
        metrics = [metric for metric in self.metrics if metric.per_seat]
        metrics = [metric for metric in metrics if metric.implied] or metrics
        return metrics[0] if len(metrics) == 1 else None


def _without_own_stems(phrases: dict[str, Metric]) -> list[str]:
    """Returns the metrics' names that stems cannot tell apart, longest first.

    `total` has no stem at all, and `a_beats_b` has the same ones as `b_beats_a`.
    """
    owners: defaultdict[Stems, set[Metric]] = defaultdict(set)
    for phrase, metric in phrases.items():
        owners[stems_of(phrase.split())].add(metric)
    stems = {phrase: stems_of(phrase.split()) for phrase in phrases if phrase}
    found = (phrase for phrase, own in stems.items() if not own or len(owners[own]) > 1)
    return sorted(found, key=len, reverse=True)


@cache
def vocabulary(game: str) -> Vocabulary:
    """Returns a game's vocabulary, which is built once."""
    return Vocabulary(game)


@lru_cache(maxsize=256)
def game_named(text: str) -> str:
    """Returns the game that a text names, such as old_maid for "Old Maid". Raises ValueError."""
    for game in game_names():
        if vocabulary(game).is_title(text):
            return game
    advice = "a rules file runs only if you name it, with --game FILE.py"
    raise ValueError(f"{unknown('game', text, game_names())} ({advice})")
