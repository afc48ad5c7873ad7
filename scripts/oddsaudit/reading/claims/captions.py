"""What the text around a table says of all its numbers: captions, titles, notes, sheet names."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, NamedTuple

from oddsaudit.model.claim import Origin
from oddsaudit.model.game import Kind, Metric
from oddsaudit.reading.claims import vocabulary as known
from oddsaudit.reading.claims.labels import without_title
from oddsaudit.reading.claims.phrases import REFERENCE, SPELLED, Phrases, find_phrases
from oddsaudit.reading.claims.sentences import numbers_in
from oddsaudit.reading.claims.unread import USUAL_RULES, speaks_of_play, unread_words
from oddsaudit.reading.claims.vocabulary import spell, stems_of, vocabulary, word_set, words_in
from oddsaudit.reading.formats.cells import Cell

NOTE_MARK = re.compile(r"(?:notes?|nb|remarks?)\b[:.]?", re.IGNORECASE)
# A footnote holds only for the cells that bear its mark.
FOOTNOTE_MARK = re.compile(r"[*†‡§¶⁰¹²³⁴-⁹ᵃ-ᵛᶜ](?!.*\*$)|\[\w\]|sources?\b", re.IGNORECASE)
_VARIED = word_set("variant variants variation modified biased loaded weighted")
CHANGED_RULES = _VARIED | {"rule", "rules"}
# Numbers that are made from a metric, but are none of its summaries, or are in another unit.
DERIVED = word_set(
    "difference differences error errors ratio variance maximum max minimum min mode longest "
    "shortest range net conditional log logarithm thousands minutes hours seconds rounds"
)
_OF_THE_TABLE = stems_of(word_set("all every throughout table row cell numbers figures above here"))
_NEGATIONS = word_set("not never non fails t")  # the t of "doesn't"
_COMPARING = word_set("better worse than unlike instead would if compare compared whereas see")
_BY_HAND = word_set("class classroom experiment experiments sample")
_OURS = word_set("my our house family")
_BESIDE = word_set("versus vs against")
_MAY_COUNT_PLAYERS = re.compile(rf"\b(?:for|n =) (?:[3-9]|{'|'.join(SPELLED[3:10])})(?: [,:]|$)")
_LONGEST = 500  # characters of one sentence that are read
_MOST_MENTIONS = 20
UNREAD, USUAL = "unread words", "usual rules"


class Said(NamedTuple):
    values: tuple[Any, ...]  # more than one if the text gives several
    cell: Cell
    is_stale: bool = False  # it is from the title of an earlier table
    is_doubtful: bool = False  # it is from running text, which may be about something else


class Mention(NamedTuple):
    """Words that may change what a number is, and that were not read."""

    cell: Cell
    about: (
        str  # a parameter, "" for some rule, "summary", USUAL, or UNREAD, with its words if of play
    )
    value: str | None = None


@dataclass(frozen=True)
class Captions:
    """In one game's words. What a nearer text says replaces what one farther off said."""

    game: str
    settings: Mapping[str, Said] = field(default_factory=dict)
    facts: Mapping[str, Said] = field(default_factory=dict)  # fields of `Label`, and "metric"
    mentions: tuple[Mention, ...] = ()

    @property
    def has_read(self) -> bool:
        return bool(self.settings or self.facts or any(m.about != UNREAD for m in self.mentions))

    def one(self, name: str) -> Any:
        """None unless just one value is given."""
        values = self.all(name)
        return values[0] if len(values) == 1 else None

    def all(self, name: str) -> tuple[Any, ...]:
        return self.facts[name].values if name in self.facts else ()

    def for_next_table(self, around: "Captions") -> "Captions":
        """`around` holds for all tables. Of an earlier title, a parameter may or may not hold."""
        settings = {
            name: said._replace(is_stale=said != around.settings.get(name))
            for name, said in self.settings.items()
        }
        kept = {
            name: said._replace(is_stale=True)
            for name, said in self.facts.items()
            if name in ("game", "trials")
        }
        top = self.facts["game"].cell if "game" in self.facts else None
        of_all = (m for m in self.mentions if m.cell == top and not REFERENCE.match(m.cell.text))
        mentions = tuple(dict.fromkeys((*around.mentions, *of_all)))
        return Captions(self.game, settings, {**around.facts, **kept}, mentions)

    def with_notes(self, cells: Sequence[Cell]) -> "Captions":
        """What stands below a table fills the titles' gaps, and casts doubt where it differs."""
        if not cells:
            return self
        notes = Captions(self.game).after(cells, as_notes=True)
        others = (Mention(s.cell, name, s.values[-1]) for name, s in notes.settings.items())
        return Captions(
            self.game,
            {**notes.settings, **self.settings},
            {**notes.facts, **self.facts},
            (*self.mentions, *notes.mentions, *others),
        )

    def under_heading(self, cell: Cell, is_nearest: bool) -> "Captions":
        """A heading speaks of more than the table, so only the case counts.

        Its other words cast doubt, unless it asks a question, or is far off and gives no parameter.
        """
        read = self.after([cell])
        kept = {name: said for name, said in read.facts.items() if name == "game"}
        settings = dict(read.settings)
        if leading := re.match(r"(\d+)\.? +[A-Z]", cell.text):  # it may be the section's number
            for name, said in read.settings.items():
                if said.cell.text in cell.text and said.values == (leading[1],):
                    settings[name] = said._replace(is_doubtful=True)
        added = [mention for mention in read.mentions if mention not in self.mentions]
        if read.settings == self.settings and cell.text.endswith("?"):
            added = []
        elif read.settings == self.settings and not is_nearest:
            added = [mention for mention in added if mention.about not in (UNREAD, "summary")]
        return Captions(self.game, settings, kept, (*self.mentions, *added))

    def after(self, cells: Sequence[Cell], as_notes: bool = False) -> "Captions":
        if not cells:
            return self
        settings: dict[str, Said] = {}
        facts: dict[str, Said] = {}
        doubtful: dict[str, Said] = {}
        mentions, earlier = list(self.mentions), dict(self.settings)
        rules = vocabulary(self.game).is_rule
        sentences = [(part, _is_running_text(cell)) for cell in cells for part in _sentences(cell)]
        for cell, is_running in sentences:
            phrases = find_phrases(NOTE_MARK.sub("", cell.text, count=1), self.game)
            found = list(self._facts(phrases))
            leads_in = cell is sentences[-1][0]  # to the table, as only the last sentence does
            if USUAL_RULES.search(" ".join(phrases.rest)):
                earlier = {k: v for k, v in earlier.items() if not (v.is_stale and rules(k))}
                mentions += (Mention(cell, name) for name, _ in phrases.settings if rules(name))
                mentions.append(Mention(cell, USUAL))
                usual = tuple(setting for setting in phrases.settings if not rules(setting[0]))
                phrases = phrases._replace(settings=usual)
            if self._is_aside(cell.text, phrases, as_notes):
                mentions += (Mention(cell, *setting) for setting in phrases.settings)
                mentions += (Mention(cell, "summary") for fact in found if _changes_summary(fact))
                found = [fact for fact in found if fact[0] in _HARMLESS]
            elif is_running and not leads_in:
                _add(doubtful, phrases.settings, cell)
                found = [fact for fact in found if fact[0] in _HARMLESS]
            else:
                _add(settings, phrases.settings, cell)
            _add(facts, found, cell, is_doubtful=is_running)
            mentions += () if is_running else self._mentions(phrases, cell)
            is_title = not is_running or (leads_in and bool(phrases.settings))
            is_note = NOTE_MARK.match(cell.text) and not compares(phrases)
            if is_note or (is_title and not as_notes):
                mentions += self._unread(cell)
        for cell in [] if as_notes else list(filter(_is_running_text, cells))[-1:]:
            mentions += self.departures(cell)
        for name, said in doubtful.items():
            if name not in earlier:
                settings.setdefault(name, Said(said.values[-1:], said.cell, is_doubtful=True))
        return replace(
            self,
            settings={**earlier, **settings},
            facts={**self.facts, **facts},
            mentions=tuple({m[1:]: m for m in mentions}.values())[-_MOST_MENTIONS:],
        )

    def departures(self, paragraph: Cell) -> Iterator[Mention]:
        """The signs of a house rule in the running text that leads to a table.

        Any account of the game speaks of rules, faces and antes, so those count only if "ours".
        """
        words = vocabulary(self.game)
        for cell in _sentences(paragraph):
            phrases = find_phrases(cell.text, self.game)
            for mention in () if compares(phrases) else self._mentions(phrases, cell):
                if mention.about == "summary":
                    is_sign = " net of " in f" {' '.join(phrases.rest)} "
                elif not mention.about or words.is_rule(mention.about):
                    is_marked = not (_OURS | _VARIED).isdisjoint(phrases.rest)
                    is_sign = is_marked or mention.about in words.choices
                else:
                    is_sign = False
                if is_sign:
                    yield mention

    def _unread(self, cell: Cell) -> Iterator[Mention]:
        """Not of a footnote, nor of a sentence that reports a result."""
        text = cell.text
        if FOOTNOTE_MARK.match(text):
            return
        is_result = text.endswith(".") and not REFERENCE.match(text)
        if is_result and not all(number.isdigit() for number in numbers_in(text, [self.game])):
            return
        plain = _MAY_COUNT_PLAYERS.sub("", spell(text))
        if words := unread_words(text if plain == spell(text) else plain, self.game):
            first = " ".join(words.split()[:4])
            yield Mention(cell, UNREAD, first if speaks_of_play(words, self.game) else None)

    def _is_aside(self, text: str, phrases: Phrases, as_note: bool) -> bool:
        """True of a text that may be about another case than the table's."""
        stems = stems_of(without_title(list(phrases.rest), self.game))
        if FOOTNOTE_MARK.match(text) or compares(phrases):
            return True
        if as_note or NOTE_MARK.match(text):
            stems -= _OF_THE_TABLE
            return bool(stems) and not vocabulary(self.game).metric(stems)
        numbers = numbers_in(text, [self.game])
        if numbers and text.endswith(".") and not REFERENCE.match(text):
            return True
        has_result = not all(number.isdigit() for number in numbers)
        return has_result and bool(vocabulary(self.game).metrics_in(stems))

    def _facts(self, phrases: Phrases) -> Iterator[tuple[str, object]]:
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
                metric.kind is not Kind.PROPORTION or self._is_its_chance(metric, rest)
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

    def _is_its_chance(self, metric: Metric, rest: list[str]) -> bool:
        """An event's short name may just name a player, and its opposite is another event."""
        stems = stems_of(rest) & vocabulary(self.game).stems_of_metric(metric.name)
        is_named = len(stems) > 1 or stems == stems_of(words_in(metric.name))
        says_chance = not (known.CHANCE | known.PERCENT).isdisjoint(rest)
        return (is_named or says_chance) and _NEGATIONS.isdisjoint(rest)

    def _mentions(self, phrases: Phrases, cell: Cell) -> Iterator[Mention]:
        words = vocabulary(self.game)
        text = f" {USUAL_RULES.sub('', ' '.join(without_title(list(phrases.rest), self.game)))} "
        text = text.replace(" same rules ", " ")
        for phrase in words.metric_phrases:
            text = text.replace(f" {phrase} ", " ") if " " in phrase else text
        spoken_of = {**words.everyday, **words.rule_words, **dict.fromkeys(CHANGED_RULES, "")}
        spoken_of |= dict.fromkeys(DERIVED, "summary")
        for word, name in sorted(spoken_of.items()):
            if f" {word} " in text:
                yield Mention(cell, name, words.choices.get(name, {}).get(word))
        if _MAY_COUNT_PLAYERS.search(spell(cell.text)):
            yield Mention(cell, "players")


# What an aside can say without putting a right number at risk.
_HARMLESS = ("game", "trials", "origin", "confidence", "error")


def compares(phrases: Phrases) -> bool:
    """True of a text that sets another case beside the table's."""
    return not _COMPARING.isdisjoint(phrases.rest)


def _changes_summary(fact: tuple[str, object]) -> bool:
    return fact[0] == "summary" and fact[1] != "mean"


def _add(
    found: dict[str, Said],
    pairs: Sequence[tuple[str, object]],
    cell: Cell,
    is_doubtful: bool = False,
) -> None:
    for name, value in pairs:
        earlier = found.get(name, Said((), cell, is_doubtful=is_doubtful))
        values = earlier.values if value in earlier.values else (*earlier.values[:9], value)
        found[name] = earlier._replace(
            values=values, is_doubtful=earlier.is_doubtful and is_doubtful
        )


def is_paragraph(text: str) -> bool:
    """Not of a title, nor of a caption or a note, however long."""
    is_marked = REFERENCE.match(text) or NOTE_MARK.match(text) or FOOTNOTE_MARK.match(text)
    return bool(not is_marked and len(text.split()) > 8 and re.search(r"[.!?]", text))


def _is_running_text(cell: Cell) -> bool:
    """A document keeps its paragraphs apart from its captions; a text file cannot."""
    return bool(cell.line) and is_paragraph(cell.text)


def _sentences(cell: Cell) -> Iterator[Cell]:
    return (cell._replace(text=text[:_LONGEST]) for text in split_sentences(cell.text))


def split_sentences(text: str) -> list[str]:
    """A note or a footnote stays whole, with its mark."""
    if NOTE_MARK.match(text) or FOOTNOTE_MARK.match(text):
        return [text]
    return re.split(r"(?<=[.!?])(?<!\b[A-Za-z]\.)(?<!^\d\.)\s+(?=[A-Z])", text)
