"""Finds the words of a title that are left when all that was read, or is harmless, is taken out.

What is left may state a house rule, if it speaks of play at all, or may just name the occasion.
"""

import re
from functools import cache, lru_cache

from oddsaudit.model.registry import parameters_of
from oddsaudit.model.summary import TAILS
from oddsaudit.reading.claims.counts import without_counts
from oddsaudit.reading.claims.labels import without_title
from oddsaudit.reading.claims.phrases import find_phrases
from oddsaudit.reading.claims.sentences import without_labels
from oddsaudit.reading.claims.vocabulary import Stems, stems_of, vocabulary
from oddsaudit.reading.words import CHANCE, PERCENT, spell, word_set

USUAL_RULES = re.compile(
    r"\b(?:standard|usual|default|classic|normal|traditional|ordinary) (?:rules?|game|version)\b"
)
_HARMLESS = stems_of(
    word_set(
        # What a text calls itself and its parts
        "table tab sheet tabelle feuil feuille hoja blad foglio data summary overview appendix "
        "introduction methods discussion conclusion abstract analysis study report paper article "
        "chapter section notes output figures row column cell entry entries title caption page "
        "draft final main continued supplementary comparison statistics stats distribution "
        "answers solution homework worksheet exercise problem question example project copy "
        "résumé "
        # How numbers were found and written
        "computed calculated calculation found obtained shown listed given gives shows printed "
        "decimals digits places significant rounded approximate approximately about true "
        "nearest tenth hundredth brackets parentheses program code model trials runs "
        "repetitions class classroom experiment sample "
        # What any table of a game is about
        "play plays player seat position order win outcome odds long often many much size deck "
        "hand several different various small large function versus vs against depend effect "
        "fair fairness luck "
        # Grammar
        "i we our ours my us it its this these those their there here they them who what which "
        "how why does do did be been can will at or under using used use all every some same "
        "throughout above below following follows also again get"
    )
)
_OF_PLAY = stems_of(
    word_set(
        # Moves and things
        "start begin began open first last end finish stop quit out eliminate eliminated go take "
        "put add pay give get keep hold lose win draw pick pass skip turn round bet stake bank "
        "left right next previous neighbour neighbor everyone everybody nobody someone opponent "
        # Amounts and units
        "half halve double twice triple extra more less fewer up down cent penny euro pound "
        "shekel profit gain point unit second minute hour thousand "
        # Conditions and departures
        "until when if unless after before without only except excluding including no not never "
        "still over within given instead house custom special alternative changed removed "
        "lopsided unfair uneven unequal crooked rigged cheat real strategy"
    )
)
_NAME = r"[A-Z][^\W\d_]+"
_CREDIT = re.compile(
    rf"(?<!\d )\b{_NAME}(?: (?:and|&) {_NAME}| et al\.?)?(?:['’]s)?,? \(?(?:1[89]|20)\d\d\b"
    rf"|\b(?:by|from|after|Mrs?\.?|Ms\.?|Dr\.?) (?:[A-Z]\. ?)*{_NAME}(?: {_NAME})?"
    r"(?=$|[,.;:)]| [a-z])"
    rf"|\b{_NAME}['’]s\b"
)
_NUMBERED = re.compile(
    r"(?i)\b(?:sheet|tabelle|feuille|feuil|hoja|blad|foglio|exercise|problem|question|example"
    r"|experiment|part|run|year|grade|homework|worksheet|assignment|lesson|week|lab) ?\d+\b"
    r"|\bcard games?\b|\b\w+ (?:draft|attempt|edition)\b"
    r"|\b\d{4}-\d\d-\d\d\b|\b\d\d?[./]\d\d?[./]\d{4}\b|\b\d\d?:\d\d(?::\d\d)?\b"
    r"|\btable [IVX]+\b|\btable [A-Z]\b|^[#\s]*\d\d?(?:\.\d\d?)+ "
    r"|\b\w+ (?:decimals?|digits|significant)\b|\b\w+ games of chance|\b(?:1[89]|20)\d\d$"
)
# Harmless words that are not so together.
_RATE = re.compile(r"\bper (?!game|cent)\w+|\beach (?:player|person|seat)\b")
_BOUND = re.compile(r"\bor (?:more|longer|fewer|less)\b|\b(?:above|below|under|by) th(?:is|at)\b")
_OF_A_TAIL = stems_of(word_set("ends over finishes takes"))


@lru_cache(maxsize=1024)  # a heading is read for each table under it
def unread_words(text: str, game: str) -> str:
    """Returns the words of a title that were neither read nor are known to be harmless.

    There are none in "Table 2. Who wins at Old Maid? (Ann, 2016)", but "in cents" leaves "cents".
    """
    words = vocabulary(game)
    plain = _NUMBERED.sub(";", without_labels(_CREDIT.sub(";", text)))
    phrases = find_phrases(plain, game)
    phrases = phrases._replace(rest=without_counts(phrases.rest))  # they raise a doubt of their own
    facts, stems = dict(phrases.facts), stems_of(without_title(list(phrases.rest), game))
    rest = f" {USUAL_RULES.sub('', ' '.join(phrases.rest))} "
    for phrase in _known_phrases(game):
        rest = rest.replace(f" {phrase} ", " ")
    read = _HARMLESS | words.units | words.names_in(stems) | _stems_of_choices(phrases.rest, game)
    read |= _OF_A_TAIL if facts.get("summary") in TAILS else set()
    if phrases.settings and phrases.rest[-1:] in (("when",), ("where",)):
        read |= stems_of(phrases.rest[-1:])  # "when shin costs 3"
    left = [word for word in rest.split() if word[0].isalnum() and not stems_of([word]) <= read]
    if metrics := words.metrics_in(stems):
        is_per_seat = any(metric.per_seat for metric in metrics)
        left += (
            rate for rate in _RATE.findall(rest) if not (is_per_seat and _is_rate_by_seat(rate))
        )
    if "summary" not in facts:
        left += [] if "several" in phrases.rest else _BOUND.findall(spell(text))
        if "level" in facts and (CHANCE | PERCENT).isdisjoint(phrases.rest):
            left.append(str(facts["level"]))  # "after 10 spins"
    return " ".join(dict.fromkeys(left))


def speaks_of_play(unread: str, game: str) -> bool:
    """Tells whether unread words may change the game, as "dealer starts" or any number may.

    "At the school fair" does not.
    """
    words, stems = vocabulary(game), stems_of(unread.split())
    own = frozenset().union(words.units, *(words.stems_of_metric(m.name) for m in words.metrics))
    is_marked = re.search(rf"\d|{_RATE.pattern}|{_BOUND.pattern}", unread)
    return bool(is_marked or stems & (_OF_PLAY | words.play | own))


def _is_rate_by_seat(rate: str) -> bool:
    """Tells whether a phrase such as "per player" counts by seat, as "per hour" does not."""
    return rate.endswith(("player", "person", "seat"))


@cache
def _known_phrases(game: str) -> list[str]:
    """Returns the game's phrases that are never unread, such as its title and its parameters."""
    words = vocabulary(game)
    amounts = (
        form
        for word in words.countable
        for form in (f"{word} per player", f"starting {word}", f"initial {word}")
    )
    known = (*words.titles, *words.everyday, *words.rule_words, *amounts, "same rules")
    return sorted(known, key=len, reverse=True)


def _stems_of_choices(rest: tuple[str, ...], game: str) -> Stems:
    """Returns the words that go with a choice in a title: with "queen", "one queen removed"."""
    said, rules = parameters_of(game).WORDS, vocabulary(game).rule_words
    texts = filter(None, (said.get(f"{rules[word]}={word}") for word in rest if word in rules))
    return stems_of(w for text in texts for w in ("standard", *find_phrases(text, game).rest))
