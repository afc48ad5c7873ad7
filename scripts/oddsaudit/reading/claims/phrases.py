"""Finds the phrases that say what a number is: "3 players", "median", "over 100", "95% CI"."""

import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

from oddsaudit.reading.claims.vocabulary import Vocabulary, vocabulary
from oddsaudit.reading.numbers import SUPERSCRIPT_DIGITS
from oddsaudit.reading.words import spell

Fact = tuple[str, object]  # a field of `Label`, and its value

LAST_SEAT = -1
GAME_WORDS = (
    "trials|games|simulations|samples|sample size|nsims?|sims|iterations|"
    "games played|games simulated|simulated games"
)
RUN_WORDS = "runs|repetitions|replications|replicates|reps|simulation runs"  # of one game, or many
TRIAL_WORDS = f"{GAME_WORDS}|{RUN_WORDS}"
REFERENCE = re.compile(
    r"(?i:\b(?:table|tab|figure|fig|page|pp|section|chapter|appendix|eq|equation|vol|version)\b)"
    r"\.? ?\(?[A-Z]?\d+(?:[-–.]\d+)*[a-z]?\b\)?|\bp\.? \d+|\bp\.\d+"
)

_NUMBER = r"(?:minus )?\d+(?:[.,/+]\d+)*"
_WHOLE = r"\d{1,9}"
SPELLED = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen"),
    *("eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_MULTIPLES = {"k": 10**3, "m": 10**6, "thousand": 10**3, "million": 10**6, "billion": 10**9}
MANY = (
    rf"(\d{{1,3}}(?:[., ]\d{{3}})+|\d{{1,18}}(?:\.\d+)?(?:e\d\d?)?)(?: ({'|'.join(_MULTIPLES)}))?"
)
_SO_MANY = rf"(?:over |after )?{MANY}(?: (?:random|independent|monte carlo))?"
_TAILS = {
    "at_least": "≥|at least|no fewer than|no less than",
    "at_most": "≤|at most|within|no more than|up to",
    "above": ">|over|above|beyond|more than|longer than|greater than|exceeds?|exceeding",
    "below": "<|under|below|fewer than|less than|shorter than",
}
_SEAT = "(?:player|seat|position)(?: number)?"


class Phrases(NamedTuple):
    """A text taken apart: the facts and the parameters that it gives, and its other words."""

    facts: tuple[Fact, ...]
    settings: tuple[tuple[str, str], ...]  # parameters with their values
    rest: tuple[str, ...]  # the other words


def any_of(phrases: Iterable[str]) -> str:
    """Returns a regular expression that matches any of these phrases, the longest first."""
    return f"(?:{'|'.join(sorted(map(re.escape, phrases), key=len, reverse=True)) or '(?!)'})"


def _whole_words(pattern: str) -> re.Pattern[str]:
    """Compiles a regular expression so that it matches only whole words of a spelled text."""
    return re.compile(rf"(?<!\S)(?:{pattern})(?!\S)")


_Rule = tuple[re.Pattern[str], Callable[[re.Match[str]], list[Fact]]]


def _fact_rule(pattern: str, field: str, value: object) -> _Rule:
    """Makes the rule that a phrase gives one fixed fact, as "median" gives a summary."""
    return _whole_words(pattern), lambda _: [(field, value)]


def whole_count(digits: str, multiple: str | None) -> int:
    """Returns the count that "100,000", "1e5" or "40" with "k" stands for; 0 if it is not whole."""
    is_grouped = re.fullmatch(r"\d{1,3}([., ]\d{3})+", digits)
    count = Fraction(re.sub(r"\D", "", digits) if is_grouped else digits)
    count *= _MULTIPLES.get(multiple or "", 1)
    return int(count) if count.denominator == 1 else 0


def _count_rule(pattern: str, field: str, fewest: int) -> _Rule:
    """Makes the rule that a phrase such as "10,000 games" gives a count of `fewest` or more."""

    def read(found: re.Match[str]) -> list[Fact]:
        count = whole_count(found[1], found[2])
        return [(field, count)] if count >= fewest else []

    return _whole_words(pattern), read


def _tail_rule(pattern: str, summary: str) -> _Rule:
    """Makes the rule that a phrase such as "over 100" gives a tail and its level."""

    def read(found: re.Match[str]) -> list[Fact]:
        return [("summary", summary), ("level", int(found[1].replace(",", "")))]

    return _whole_words(pattern.format(level=r"(\d{1,9}|\d{1,3}(?:,\d{3}){1,2})")), read


# Each rule takes its phrase out of the text, in this order. The parameters come between the two.
_EARLY: list[_Rule] = [
    _count_rule(rf"(?:{GAME_WORDS})(?: per run)? [=:] {MANY}", "trials", 1),
    _count_rule(rf"(?:{RUN_WORDS}) [=:] {MANY}", "runs", 1),
    _count_rule(rf"n = {MANY}(?: (?:{TRIAL_WORDS}))?", "trials", 100),  # a smaller n may be players
    _count_rule(rf"{_SO_MANY} (?:{RUN_WORDS})", "runs", 2),
    _count_rule(rf"{_SO_MANY} (?:{GAME_WORDS})", "trials", 5),  # and not "Two games of chance"
    _count_rule(rf"(?:played|simulated|repeated) {MANY} times", "trials", 1),
    (
        _whole_words(
            r"([5-9]\d(?:\.\d{1,3})?) %(?= (?:, )?(?:ci|c i|confidence|interval|margin|low|up))"
        ),
        lambda found: [("confidence", Fraction(found[1]) / 100)],
    ),
    (
        _whole_words(r"(\d\d?(?:\.\d{1,6})?) (?:(?:st|nd|rd|th|%) )?(?:percentile|quantile)s?"),
        lambda found: [("summary", f"q{found[1]}")],
    ),
    (_whole_words(r"q (\d\d(?:\.\d{1,6})?|5)"), lambda found: [("summary", f"q{found[1]}")]),
    _fact_rule("(?:lower|first) quartile|q 1", "summary", "q25"),
    _fact_rule("(?:upper|third) quartile|q 3", "summary", "q75"),
    _fact_rule("iqr|inter ?quartile ranges?|quartiles", "quartiles", True),
    _fact_rule("medians?", "summary", "median"),
    _fact_rule("(?:standard|std|st) (?:, )?err(?:ors?)?|stderr|se|s e|sem|mcse", "error", "se"),
    _fact_rule(
        "(?:standard|std|st) (?:, )?dev(?:iations?)?|sd|s d|std|stdev|stddev|σ", "summary", "sd"
    ),
    _fact_rule("margins? of error|half width", "error", "interval"),
    _fact_rule("(?:confidence )?intervals?|cis?|c i|confidence", "error", "interval"),
    _fact_rule("low(?:er)?(?: (?:bound|limit))?", "end", "low"),
    _fact_rule("(?:high|upper)(?: (?:bound|limit))?", "end", "high"),
    _fact_rule("±|uncertainty", "error", "±"),
    _fact_rule(f"^last {_SEAT}$", "seat", LAST_SEAT),  # and not "last player standing"
]
_LATE: list[_Rule] = [
    *(_tail_rule(f"(?:{words}) {{level}}", summary) for summary, words in _TAILS.items()),
    _tail_rule(r"{level}(?: \+|(?= (?:\w+ )?or (?:more|longer)))", "at_least"),
    _tail_rule(r"{level}(?= (?:\w+ )?or (?:fewer|less))", "at_most"),
    (_whole_words("or (?:more|longer|fewer|less)"), lambda _: []),
    _fact_rule("cumulative|cdf", "summary", "at_most"),
    *(_fact_rule(f"summary {name.replace('_', ' ')}", "summary", name) for name in _TAILS),
    _fact_rule("tail", "summary", "above"),
    (_whole_words(rf"(?:=|exactly) ({_WHOLE})"), lambda found: [("level", int(found[1]))]),
]


@lru_cache(maxsize=2**14)
def find_phrases(text: str, game: str) -> Phrases:
    """Takes a header or a caption apart into facts, parameters and other words.

    "Median spins, 3 players" gives the fact ("summary", "median"), the setting ("players", "3") and
    the word "spins".
    """
    words = vocabulary(game)
    facts: list[Fact] = []
    settings: list[tuple[str, str]] = []

    def take(rules: list[_Rule], rest: str) -> str:
        """Notes the facts that these rules find, and returns the text without their phrases."""
        for pattern, read in rules:
            if found := list(pattern.finditer(rest)):
                facts.extend(fact for each in found for fact in read(each))
                rest = pattern.sub(",", rest)
        return rest

    def take_setting(found: re.Match[str]) -> str:
        """Notes a matched parameter or seat, and returns the comma that takes its place."""
        parts = {name.split("_")[0]: text for name, text in found.groupdict().items() if text}
        if "seat" in parts:
            facts.append(("seat", int(parts["seat"])))
            return ","
        name = words.spellings.get(parts["name"]) or words.spellings[f"{parts['name']}s"]
        value = words.choices.get(name, {}).get(parts["value"], parts["value"])
        settings.append((name, value.replace(",", ".").replace("minus ", "-")))
        return ","

    rest = in_digits(text, game)
    choices = (word for each in words.choices.values() for word in each)
    if re.search(r"[\d=]", rest) or any(f" {word} " in f" {rest} " for word in choices):
        patterns = _patterns(words)  # slow to compile, and most headers give no value
        rest = take(_EARLY, patterns.assignment.sub(take_setting, rest))
        rest = patterns.several.sub(lambda found: found[1] or "several", rest)
        rest = patterns.setting.sub(take_setting, rest)
        rest = take([*_LATE, (patterns.level, lambda found: [("level", int(found[1]))])], rest)
    else:
        rest = take(_EARLY + _LATE, rest)
    others = tuple(word for word in words.fuse(rest).split() if word not in ",:")
    return Phrases(tuple(dict.fromkeys(facts)), tuple(dict.fromkeys(settings)), others)


def in_digits(text: str, game: str) -> str:
    """Returns the text as `spell` does, with its numbers in digits and without a "Table 2"."""
    plain = re.sub(r"(?<=\d)[_'’](?=\d{3}\b|\d{3}_)", ",", REFERENCE.sub(",", text))
    plain = re.sub(r"(?<=[\s=:])[-−](?=\d)", " minus ", plain)  # `spell` keeps no signs
    return _with_number_words_as_digits(spell(_with_plain_powers(plain)), vocabulary(game))


def _with_plain_powers(text: str) -> str:
    """Rewrites 10⁶ as 1e6, before its exponent can be taken for a footnote."""
    power = (
        rf"(?:(\d(?:\.\d+)?) ?[×x·] ?|\b)10(?:(?:\^|\*\*)(\d\d?)|([{SUPERSCRIPT_DIGITS}]{{1,2}}))"
    )
    plain = str.maketrans(SUPERSCRIPT_DIGITS, "0123456789")
    return re.sub(power, lambda m: f"{m[1] or 1}e{(m[2] or m[3]).translate(plain)}", text)


def _with_number_words_as_digits(spelled: str, words: Vocabulary) -> str:
    """Rewrites "twenty five" as "25" and "first player" as "seat 1", but not in a game's names."""
    own = _own_words(words)
    spelled = re.sub(
        rf"\b({'|'.join(_TENS)})(?: ({'|'.join(SPELLED[1:10])}))?\b",
        lambda found: f"{_TENS.index(found[1]) + 2}{SPELLED.index(found[2] or 'zero')}",
        spelled,
    )
    spelled = re.sub(
        rf"\b(a|{'|'.join(SPELLED[1:10])}) hundred\b",
        lambda found: f"{1 if found[1] == 'a' else SPELLED.index(found[1])}00",
        spelled,
    )
    spelled = re.sub(r"\ba (?=thousand|million|billion)", "1 ", spelled)
    spelled = re.sub(rf"\b(\d+) (?:st|nd|rd|th) {_SEAT}\b", r"seat \1", spelled)
    spelled = re.sub(
        rf"\b({'|'.join(_ORDINALS)}) {_SEAT}\b",
        lambda found: f"seat {_ORDINALS.index(found[1]) + 1}",
        spelled,
    )
    tokens = spelled.split()
    return " ".join(str(SPELLED.index(t)) if t in SPELLED and t not in own else t for t in tokens)


@cache
def _own_words(words: Vocabulary) -> set[str]:
    """Returns every word in the game's titles, metrics' names and parameters' choices."""
    choices = (choice for choices in words.choices.values() for choice in choices)
    return {
        word for name in (*words.titles, *words.metric_phrases, *choices) for word in name.split()
    }


class _GamePatterns(NamedTuple):
    """The regular expressions that depend on a game's own names."""

    assignment: re.Pattern[str]  # "n = 500", where n is the game's own parameter
    several: re.Pattern[str]  # "2 to 5" or "more than 2" of something, which sets no parameter
    setting: re.Pattern[str]  # one parameter with its value, or a seat
    level: re.Pattern[str]  # the number in "4 spins"


@cache
def _patterns(words: Vocabulary) -> _GamePatterns:
    """Compiles the expressions that find a game's parameters, seats and levels in a text."""
    longer = any_of(words.long_metric_phrases)
    counted = rf"(?!{longer}(?!\S)){any_of(words.counted_nouns)}"
    name, everyday = any_of(words.spellings), any_of(words.everyday)
    choice = any_of(choice for choices in words.choices.values() for choice in choices)
    chosen = any_of(word for word, name in words.spellings.items() if name in words.choices)
    # In "players: 9 cards" the number goes with the word after it, but not in "players 2 cards 9".
    free = rf"(?! {counted}(?!\S)(?! (?:[=:] )?\d))"
    unit = rf"(?: {counted}(?! (?:[=:] )?\d))?"
    amounts = any_of(words.amount_nouns)
    forms = (
        rf"(?:{_SEAT}(?: =)?|p) (?P<seat>\d{{1,4}})",
        rf"(?P<name>{chosen}) = (?P<value>\w+)",
        rf"(?P<name>{amounts})s? (?:of |is |: )?(?P<value>{_NUMBER}){unit}",
        rf"(?P<name>{name}(?= :)|{everyday}) (?:: )?(?P<value>{_NUMBER}){free}",
        rf"(?P<value>{_WHOLE}) (?:starting |initial )?(?P<name>{counted})(?: per player)?",
        rf"(?P<name>{chosen}) (?:: |the )?(?P<value>{choice})",
        rf"(?P<value>{choice}) (?P<name>{chosen})",
    )
    # Each form numbers its groups, since one expression cannot have a name twice.
    numbered = (re.sub(r"\?P<(\w+)>", rf"?P<\1_{n}>", form) for n, form in enumerate(forms))
    bound = "|".join(_TAILS.values())
    return _GamePatterns(
        _whole_words(rf"(?P<name>{name}) = (?P<value>{_NUMBER}|{choice})"),
        _whole_words(
            rf"((?:{_SEAT}|{amounts}(?: of)?|=) {_NUMBER})"  # these stay
            rf"|{_WHOLE}(?:(?: , {_WHOLE})* (?:to|and|or) {_WHOLE})+"
            rf"|(?:{bound}) {_WHOLE}(?= {counted}(?!\S))"
            rf"|{_WHOLE} (?:\+|or more)(?= {counted}(?!\S))"
        ),
        _whole_words("|".join(numbered)),
        _whole_words(rf"({_WHOLE})(?= {any_of(words.metric_phrases)}(?!\S))"),
    )
