"""Finds words around a table that were not read, but may change what its numbers are."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from oddsaudit.reading.claims.labels import without_title
from oddsaudit.reading.claims.phrases import SPELLED, Phrases, find_phrases
from oddsaudit.reading.claims.sentences import numbers_in
from oddsaudit.reading.claims.texts import FOOTNOTE_MARK, is_sentence, sentences_of
from oddsaudit.reading.claims.unread import USUAL_RULES, speaks_of_play, unread_words
from oddsaudit.reading.claims.vocabulary import vocabulary
from oddsaudit.reading.formats.cells import TAG, Cell
from oddsaudit.reading.words import spell, word_set

# What a mention can be about, beside a parameter.
SUMMARY, UNREAD, USUAL = "summary", "unread words", "usual rules"
_VARIED = word_set("variant variants variation modified biased loaded weighted")
CHANGED_RULES = _VARIED | {"rule", "rules"}
# Numbers that are made from a metric, but are none of its summaries, or are in another unit.
DERIVED = word_set(
    "difference differences error errors ratio variance maximum max minimum min mode longest "
    "shortest range net profit conditional log logarithm thousands minutes hours seconds rounds"
)
_COMPARING = word_set("better worse than unlike instead would if compare compared whereas see")
_TAG_AT_A_NUMBER = re.compile(rf"{TAG.pattern}\d+|\d+{TAG.pattern}")
_OURS = word_set("my our house family")
_MAY_COUNT_PLAYERS = re.compile(rf"\b(?:for|n =) (?:[3-9]|{'|'.join(SPELLED[3:10])})(?: [,:]|$)")


class Mention(NamedTuple):
    """A place where the text speaks of a parameter, a rule or a summary that was not taken up."""

    cell: Cell
    about: str  # a parameter, "" for some rule, SUMMARY, USUAL or UNREAD
    value: str | None = None  # of UNREAD, its first words if they speak of play


def mentions_in(phrases: Phrases, cell: Cell, game: str) -> Iterator[Mention]:
    """Yields each parameter, rule or summary that the text speaks of without giving it."""
    return (Mention(cell, *said) for said in _topics_in(phrases.rest, cell.text, game))


@lru_cache(maxsize=1024)
def _topics_in(rest: tuple[str, ...], whole: str, game: str) -> list[tuple[str, str | None]]:
    """Returns each parameter or topic that a text's leftover words speak of, with any value named.

    "With a joker" gives ("deck", "joker"), and "longest game" gives (SUMMARY, None).
    """
    words = vocabulary(game)
    text = f" {USUAL_RULES.sub('', ' '.join(without_title(list(rest), game)))} "
    text = text.replace(" same rules ", " ")
    for phrase in words.long_metric_phrases:
        text = text.replace(f" {phrase} ", " ")
    found = [
        (name, words.choices.get(name, {}).get(word))
        for word, name in _telling_words(game)
        if f" {word} " in text
    ]
    if "players" in words.parameters and _MAY_COUNT_PLAYERS.search(spell(whole)):
        found.append(("players", None))
    return found


@cache
def _telling_words(game: str) -> list[tuple[str, str]]:
    """Returns the words that speak of a parameter, a rule or a summary, each with its topic."""
    words = vocabulary(game)
    about = {**words.everyday, **words.rule_words, **dict.fromkeys(CHANGED_RULES, "")}
    return sorted((about | dict.fromkeys(DERIVED, SUMMARY)).items())


def house_rules_in(paragraph: Cell, game: str) -> Iterator[Mention]:
    """Yields the signs of a house rule, such as "our ante", in the paragraph before a table.

    Any account of the game speaks of rules, faces and antes, so those count only beside a word such
    as "our" or "variant".
    """
    words = vocabulary(game)
    for cell in sentences_of(paragraph):
        phrases = find_phrases(cell.text, game)
        for mention in () if compares(phrases) else mentions_in(phrases, cell, game):
            if mention.about == SUMMARY:
                is_sign = " net of " in f" {' '.join(phrases.rest)} "
            elif not mention.about or words.is_rule(mention.about):
                is_marked = not (_OURS | _VARIED).isdisjoint(phrases.rest)
                is_sign = is_marked or mention.about in words.choices
            else:
                is_sign = False
            if is_sign:
                yield mention


def unread_words_in(cell: Cell, game: str) -> Iterator[Mention]:
    """Yields a mention for the words of a title that were not read, such as "dealer starts".

    A footnote, or a sentence that reports a result, is no title and gives none.
    """
    text = cell.text
    if tag := _TAG_AT_A_NUMBER.search(text):
        yield Mention(cell, UNREAD, tag[0])
    if FOOTNOTE_MARK.match(text):
        return
    if is_sentence(text) and not all(number.isdigit() for number in numbers_in(text, [game])):
        return
    plain = _MAY_COUNT_PLAYERS.sub("", spell(text))
    if words := unread_words(text if plain == spell(text) else plain, game):
        first = " ".join(words.split()[:4])
        yield Mention(cell, UNREAD, first if speaks_of_play(words, game) else None)


def compares(phrases: Phrases) -> bool:
    """Tells whether a text sets another case beside the table's, by a word such as "than"."""
    return not _COMPARING.isdisjoint(phrases.rest)
