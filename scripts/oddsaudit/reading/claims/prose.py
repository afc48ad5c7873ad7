"""What a document's running text says of its tables, and which of its numbers went unused."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from oddsaudit.base.fields import write
from oddsaudit.model.claim import Claim
from oddsaudit.reading.claims.captions import Captions
from oddsaudit.reading.claims.cases import case_or_none
from oddsaudit.reading.claims.mentions import Mention, compares, departures_in
from oddsaudit.reading.claims.options import Options
from oddsaudit.reading.claims.phrases import TRIAL_WORDS, find_phrases
from oddsaudit.reading.claims.texts import LONGEST, is_long, is_sentence
from oddsaudit.reading.claims.unread import unread_words
from oddsaudit.reading.claims.vocabulary import vocabulary
from oddsaudit.reading.formats.cells import Cell

_MOST_SENTENCES = 25  # that are read for the sake of one word; a long text repeats itself
_WORD = re.compile("[a-z]+")
_EVERYWHERE = re.compile(r"\b(?:throughout|(?:all|every) (?:tables?|games?|results?))\b", re.I)


def said_in_prose(prose: Sequence[Cell], game: str) -> Captions:
    """A sentence may be about any table or none, so unless it says "throughout" it casts doubt."""
    cells = list(_telling(prose, game))
    general = [c for c in cells if _EVERYWHERE.search(c.text) and not unread_words(c.text, game)]
    settings = Captions(game).after(general).settings
    mentions = {
        setting: Mention(cell, *setting)
        for cell in cells
        for setting in find_phrases(cell.text, game).settings
    }
    facts = Captions(game).after(cells, as_notes=True).facts
    return Captions(
        game,
        {name: said for name, said in settings.items() if len(said.values) == 1},
        {n: facts[n]._replace(is_doubtful=True) for n in ("trials", "origin") if n in facts},
        tuple(mentions.values()),
    )


def with_prose(own: Captions, prose: Captions, lead_in: Sequence[Cell]) -> Captions:
    """A table's own headings and captions come first."""
    mentions = (mention for mention in prose.mentions if mention.about not in own.settings)
    near: list[Mention] = []
    for cell in lead_in:
        if is_long(cell.text):
            near += departures_in(cell, own.game)
        else:
            near += Captions(own.game).after([cell]).mentions
    return replace(
        own,
        settings={**prose.settings, **own.settings},
        facts={**prose.facts, **own.facts},
        mentions=(*mentions, *near, *own.mentions),
    )


def _telling(prose: Sequence[Cell], game: str) -> Iterator[Cell]:
    """The sentences that have a word for a parameter or for the games played."""
    counts: Counter[str] = Counter()
    for cell in {cell.text: cell for cell in prose}.values():
        found = _telling_words(game).intersection(_WORD.findall(cell.text.lower()))
        if any(counts[word] < _MOST_SENTENCES for word in found):
            counts.update(found)
            yield cell._replace(text=cell.text[:LONGEST])


@cache
def _telling_words(game: str) -> frozenset[str]:
    names = (*vocabulary(game).spellings, *TRIAL_WORDS.split("|"), "simulated", "played", "monte")
    firsts = {name.split()[0] for name in names}
    return frozenset(
        firsts | {word.removesuffix("s") + end for word in firsts for end in ("", "s")}
    )


class Unused:
    """Finds the parameters and numbers of games in a sentence that no claim has taken up."""

    def __init__(self, claims: Sequence[Claim], games: Sequence[str], options: Options) -> None:
        self._claims = claims
        self._games = games
        self._typed = {*options.params, *(["trials"] if options.trials else [])}
        self._values = {*options.params.values(), str(options.trials)}
        self._used: dict[str, set[str]] = {}

    def numbers_in(self, text: str) -> list[str]:
        if not self._claims or not any(map(str.isdigit, text)):
            return []
        said: dict[tuple[str, str], None] = {}
        for phrases in (find_phrases(text[:LONGEST], game) for game in self._games):
            if compares(phrases):  # a result in words, with its case
                return []
            trials = [(name, str(value)) for name, value in phrases.facts if name == "trials"]
            said |= dict.fromkeys((*phrases.settings, *trials))
        return [v for name, v in said if v[0].isdigit() and not self._is_used(name, v)]

    def among(self, numbers: list[str], text: str) -> list[str]:
        """Without those of a title that the user has explained, or that gave a tail its level."""
        if not numbers or is_sentence(text):
            return numbers
        facts = (fact for game in self._games for fact in find_phrases(text[:LONGEST], game).facts)
        levels = {str(value) for name, value in facts if name == "level"}
        read = {level for level in levels if self._is_used("level", level)} if self._claims else ()
        return [number for number in numbers if number not in self._values and number not in read]

    def _is_used(self, name: str, value: str) -> bool:
        if name not in self._used:
            holders = (c if name in ("trials", "level") else c.case.params for c in self._claims)
            self._used[name] = set(map(write, {getattr(each, name, None) for each in holders}))
        if name in self._typed or value in self._used[name] or not value.isdigit():
            return True
        case = self._claims[0].case  # "52 cards" may restate a deck of 53
        return case_or_none(case.game, case.given | {name: value}) == case
