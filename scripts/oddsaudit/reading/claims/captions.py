"""Reads what the text around a table says of its numbers: titles, notes and headings."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, NamedTuple

from oddsaudit.model.claim import Origin
from oddsaudit.model.game import Kind, Metric
from oddsaudit.reading import words as known
from oddsaudit.reading.claims.labels import without_title
from oddsaudit.reading.claims.mentions import (
    SUMMARY,
    UNREAD,
    USUAL,
    Mention,
    compares,
    house_rules_in,
    mentions_in,
    unread_words_in,
)
from oddsaudit.reading.claims.phrases import REFERENCE, Phrases, find_phrases
from oddsaudit.reading.claims.sentences import numbers_in
from oddsaudit.reading.claims.texts import (
    FOOTNOTE_MARK,
    NOTE_MARK,
    is_running_text,
    is_sentence,
    sentences_of,
)
from oddsaudit.reading.claims.unread import USUAL_RULES, unread_words
from oddsaudit.reading.claims.vocabulary import stems_of, vocabulary
from oddsaudit.reading.formats.cells import Cell
from oddsaudit.reading.words import word_set

_OF_THE_TABLE = stems_of(word_set("all every throughout table row cell numbers figures above here"))
_NEGATIONS = word_set("not never non fails t")  # the t of "doesn't"
_BY_HAND = word_set("class classroom experiment experiments sample")
_BESIDE = word_set("versus vs against")
_MOST_MENTIONS = 20


class CaptionValues(NamedTuple):
    """The values that the captions give for one parameter or fact, and the text that gives them."""

    values: tuple[Any, ...]  # more than one if the text gives several
    cell: Cell
    is_stale: bool = False  # it is from the title of an earlier table
    is_doubtful: bool = False  # it is from running text, which may be about something else


@dataclass(frozen=True)
class Captions:
    """All that the text around a table says of its numbers, in one game's words.

    `settings` are parameters ("3 players"), `facts` are all else that was read ("median", "10,000
    games"), and `mentions` are words that may matter and were not read. What a nearer text says
    replaces what one farther off said.
    """

    game: str
    settings: Mapping[str, CaptionValues] = field(default_factory=dict)
    facts: Mapping[str, CaptionValues] = field(default_factory=dict)  # see `_facts`
    mentions: tuple[Mention, ...] = ()

    @property
    def says_something(self) -> bool:
        """Whether the text gave or spoke of any parameter or fact, and so is a title."""
        return bool(self.settings or self.facts or any(m.about != UNREAD for m in self.mentions))

    def one(self, name: str) -> Any:
        """Returns the value of a fact such as "summary", or None unless exactly one is given."""
        values = self.all(name)
        return values[0] if len(values) == 1 else None

    def all(self, name: str) -> tuple[Any, ...]:
        """Returns every value that the text gives for a fact such as "trials"."""
        return self.facts[name].values if name in self.facts else ()

    def for_next_table(self, around: "Captions") -> "Captions":
        """Returns what is left of these captions for a later table that has a title of its own.

        Parameters, the game and the counts of games are kept but marked as stale, since they may or
        may not still hold. `around` is what holds for all tables.
        """
        settings = {
            name: said._replace(is_stale=said != around.settings.get(name))
            for name, said in self.settings.items()
        }
        kept = {
            name: said._replace(is_stale=True)
            for name, said in self.facts.items()
            if name in ("game", "trials", "runs")
        }
        top = self.facts["game"].cell if "game" in self.facts else None
        of_all = (m for m in self.mentions if m.cell == top and not REFERENCE.match(m.cell.text))
        mentions = tuple(dict.fromkeys((*around.mentions, *of_all)))
        return Captions(self.game, settings, {**around.facts, **kept}, mentions)

    def with_notes(self, cells: Sequence[Cell]) -> "Captions":
        """Adds the notes below a table.

        They fill the titles' gaps, and cast doubt where they differ.
        """
        if not cells:
            return self
        notes = Captions(self.game).with_text(cells, as_notes=True)
        others = (Mention(s.cell, name, s.values[-1]) for name, s in notes.settings.items())
        return Captions(
            self.game,
            {**notes.settings, **self.settings},
            {**notes.facts, **self.facts},
            (*self.mentions, *notes.mentions, *others),
        )

    def under_heading(self, cell: Cell, is_nearest: bool) -> "Captions":
        """Adds a heading, of which only the game, its parameters and "simulated" are taken as said.

        Its other words cast doubt, unless it asks a question, or is far off and gives no parameter.
        """
        read = self.with_text([cell])
        kept = {name: said for name, said in read.facts.items() if name == "game"}
        if read.one("origin") is Origin.SIMULATED:
            kept["origin"] = read.facts["origin"]
        settings = dict(read.settings)
        if leading := re.match(r"(\d+)\.? +[A-Z]", cell.text):  # it may be the section's number
            for name, said in read.settings.items():
                if said.cell.text in cell.text and said.values == (leading[1],):
                    settings[name] = said._replace(is_doubtful=True)
        added = [mention for mention in read.mentions if mention not in self.mentions]
        if read.settings == self.settings and cell.text.endswith("?"):
            added = []
        elif read.settings == self.settings and not is_nearest:
            added = [mention for mention in added if mention.about not in (UNREAD, SUMMARY)]
        return Captions(self.game, settings, kept, (*self.mentions, *added))

    def with_text(self, cells: Sequence[Cell], as_notes: bool = False) -> "Captions":
        """Returns these captions with all that these lines of text say added.

        A title sets parameters and facts. A paragraph or an aside may be about something else, so
        what it says is marked as doubtful or kept as a mention. `as_notes` is for text below a
        table.
        """
        if not cells:
            return self
        settings: dict[str, CaptionValues] = {}
        facts: dict[str, CaptionValues] = {}
        doubtful: dict[str, CaptionValues] = {}
        mentions, earlier = list(self.mentions), dict(self.settings)
        is_rule = vocabulary(self.game).is_rule
        paragraphs = self._paragraphs(cells, as_notes)
        running = set(paragraphs)
        sentences = [(part, cell in running) for cell in cells for part in sentences_of(cell)]
        for cell, is_running in sentences:
            phrases = find_phrases(NOTE_MARK.sub("", cell.text, count=1), self.game)
            found = list(self._facts(phrases))
            leads_in = cell is sentences[-1][0]  # to the table, as only the last sentence does
            if USUAL_RULES.search(" ".join(phrases.rest)):
                earlier = {k: v for k, v in earlier.items() if not (v.is_stale and is_rule(k))}
                mentions += (Mention(cell, name) for name, _ in phrases.settings if is_rule(name))
                mentions.append(Mention(cell, USUAL))
                usual = tuple(setting for setting in phrases.settings if not is_rule(setting[0]))
                phrases = phrases._replace(settings=usual)
            if self._is_aside(cell.text, phrases, as_notes):
                mentions += (Mention(cell, *setting) for setting in phrases.settings)
                mentions += (Mention(cell, SUMMARY) for fact in found if _changes_summary(fact))
                found = [fact for fact in found if fact[0] in _HARMLESS]
            elif is_running and not leads_in:
                _collect(doubtful, phrases.settings, cell)
                found = [fact for fact in found if fact[0] in _HARMLESS]
            else:
                _collect(settings, phrases.settings, cell)
            _collect(facts, found, cell, is_doubtful=is_running)
            mentions += () if is_running else mentions_in(phrases, cell, self.game)
            is_title = not is_running or (leads_in and bool(phrases.settings))
            is_note = NOTE_MARK.match(cell.text) and not compares(phrases)
            if is_note or (is_title and not as_notes):
                mentions += unread_words_in(cell, self.game)
        if paragraphs and not as_notes:
            mentions += house_rules_in(paragraphs[-1], self.game)
        for name, said in doubtful.items():
            if name not in earlier:
                settings.setdefault(
                    name, CaptionValues(said.values[-1:], said.cell, is_doubtful=True)
                )
        return replace(
            self,
            settings={**earlier, **settings},
            facts={**self.facts, **facts},
            mentions=tuple({(m.about, m.value): m for m in mentions}.values())[-_MOST_MENTIONS:],
        )

    def facts_in(self, text: str) -> dict[str, Any]:
        """Returns each fact, such as the metric or the seat, that has one value in the text."""
        facts = set(self._facts(find_phrases(text, self.game)))
        names = [name for name, _ in facts]
        return {name: value for name, value in facts if names.count(name) == 1}

    def _paragraphs(self, cells: Sequence[Cell], as_notes: bool) -> list[Cell]:
        """Returns the cells that are running text, and so may be about something else.

        A last paragraph whose every word is read counts as a title, however long it is.
        """
        paragraphs = list(filter(is_running_text, cells))
        if cells[-1] not in paragraphs or as_notes:
            return paragraphs
        has_unread = any(unread_words(part.text, self.game) for part in sentences_of(cells[-1]))
        return paragraphs if has_unread else paragraphs[:-1]

    def _is_aside(self, text: str, phrases: Phrases, as_note: bool) -> bool:
        """Tells whether a text may be about another case, as "With 3 players it would be 85%." is.

        Footnotes, comparisons and sentences that report a result are asides.
        """
        stems = stems_of(without_title(list(phrases.rest), self.game))
        if FOOTNOTE_MARK.match(text) or compares(phrases):
            return True
        if as_note or NOTE_MARK.match(text):
            stems -= _OF_THE_TABLE
            return bool(stems) and not vocabulary(self.game).metric(stems)
        numbers = numbers_in(text, [self.game])
        if numbers and is_sentence(text):
            return True
        has_result = not all(number.isdigit() for number in numbers)
        return has_result and bool(vocabulary(self.game).metrics_in(stems))

    def _facts(self, phrases: Phrases) -> Iterator[tuple[str, object]]:
        """Yields each fact in a caption's phrases, such as ("summary", "mean") or ("seat", 2).

        Beside the facts of `find_phrases` there are "game" (the length of its name in the text),
        "metric", "chance", "percent", "origin" and "exact".
        """
        words, said = vocabulary(self.game), set(phrases.rest)
        rest = without_title(list(phrases.rest), self.game)
        text = f" {' '.join(phrases.rest)} "
        if titles := [len(title) for title in words.titles if f" {title} " in text]:
            yield "game", max(titles)  # one game's name can be part of another's
        yield from phrases.facts
        metrics = words.metrics_in(stems_of(rest))
        if not metrics and titles:  # the game's name may be part of a metric's
            longer = (p for p in words.metric_phrases if f" {p} " in text and p not in words.titles)
            metrics = {words.metric_phrases[phrase] for phrase in longer}
        for metric in words.metrics:
            if metric in metrics and (
                metric.kind is not Kind.PROPORTION or self._names_chance_of(metric, rest)
            ):
                yield "metric", metric
        if said & known.MEAN - {"e"}:
            yield "summary", "mean"
        if said & (known.CHANCE - {"p"} | {"distribution"}) and " of chance " not in text:
            yield "chance", True
        if any(
            word in known.PERCENT and not last[0].isdigit() for last, word in pairwise(["-", *rest])
        ):
            yield from (("percent", True), ("chance", True))
        if said & (known.SIMULATED | _BY_HAND):
            yield "origin", Origin.SIMULATED
        elif said & known.EXACT:
            yield "origin", Origin.UNSTATED
            if not compares(phrases) and _BESIDE.isdisjoint(said):
                yield "exact", True

    def _names_chance_of(self, metric: Metric, rest: list[str]) -> bool:
        """Tells whether a caption's words name the chance of this event, as "Dealer wins" does.

        "Dealer" alone may just name a player, and "Dealer does not win" is another event.
        """
        stems = stems_of(rest) & vocabulary(self.game).stems_of_metric(metric.name)
        is_named = len(stems) > 1 or stems == vocabulary(self.game).stems(metric.name)
        says_chance = not (known.CHANCE | known.PERCENT).isdisjoint(rest)
        return (is_named or says_chance) and _NEGATIONS.isdisjoint(rest)


def first_values(settings: Mapping[str, CaptionValues]) -> dict[str, str]:
    """Returns each parameter with the first value that the captions give for it."""
    return {name: said.values[0] for name, said in settings.items()}


# What an aside can say without putting a right number at risk.
_HARMLESS = ("game", "trials", "runs", "origin", "confidence", "error")


def _changes_summary(fact: tuple[str, object]) -> bool:
    """Tells whether a fact names a summary other than the mean, such as the median."""
    return fact[0] == "summary" and fact[1] != "mean"


def _collect(
    found: dict[str, CaptionValues],
    pairs: Sequence[tuple[str, object]],
    cell: Cell,
    is_doubtful: bool = False,
) -> None:
    """Adds each (name, value) of one text to `found`, beside that name's earlier values."""
    for name, value in pairs:
        earlier = found.get(name, CaptionValues((), cell, is_doubtful=is_doubtful))
        values = earlier.values if value in earlier.values else (*earlier.values[:9], value)
        found[name] = earlier._replace(
            values=values, is_doubtful=earlier.is_doubtful and is_doubtful
        )
