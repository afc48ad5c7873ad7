"""Finds the numbers in running text that may be results, so that they are listed as not checked."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from oddsaudit.reading.claims.phrases import REFERENCE, TRIAL_WORDS, any_of
from oddsaudit.reading.claims.vocabulary import vocabulary
from oddsaudit.reading.numbers import without_footnotes

_DIGITS = (
    r"(?:\d{1,3}(?:[\u00a0\u202f\u2009]\d{3})+|\d+|(?<![\w.])(?=\.\d))(?:[.,/⁄][\d\u0305\u0307]+)*"
)
_POWER = r"(?:e[-+]?\d+|(?: ?[×x·] ?10)?(?:(?:\^|\*\*)[-−]?\d+|⁻?[⁰¹²³⁴-⁹]+))?"
_SCALE = r"(?:\s?%| percent| per cent|[kKM]\b| thousand| million| billion)?"
_VALUE = rf"(?:{_DIGITS}{_POWER}|\d*[½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅐⅛⅜⅝⅞]){_SCALE}"
_NUMBER = re.compile(
    rf"(?<![^\W_])(?:(?<![^\s(=:,;])[-−])?{_VALUE}(?:\s?±\s?{_VALUE}| (?:in|out of) {_DIGITS})?"
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_YEAR = r"(?:1[89]|20)\d\d(?![.,]?\d|\s?%)"
# Numbers that only name something.
_LABELS = re.compile(
    "|".join(
        (
            r"https?://\S+|\bdoi:\S+",
            r"^[\s#]*\(?\d{1,2}(?:\.\d{1,2})*[.)](?=\s+\D)",  # of a list's item, or of a section
            r"\[\d+ rows x \d+ columns\]|\ba tibble: \d+ [×x] \d+",
            r"\b\d{4}-\d\d-\d\d\b|\b\d\d?[./]\d\d?[./]\d{4}\b|\b\d\d?:\d\d(?::\d\d)?\b",
            rf"\b\d\d? {_MONTH},? {_YEAR}|\b{_MONTH} (?:\d\d?,? )?{_YEAR}",
            rf"(?:\b(?:in|since|from|until|copyright) |[(©] ?|[^\W\d]\.?, ){_YEAR}(?! ?[a-z]+s\b)",
            r"\b\d+(?:st|nd|rd|th)\b",
            r"\b\d\d(?:\.\d+)?\s?%(?= (?:ci|confidence|interval|margin|quantile))",
            r"\b(?:players?|seats?|position|seed|footnote)[ =:]+\d+\b(?![.,/]\d|\s?%)",
        )
    ),
    re.IGNORECASE,
)


def numbers_in(text: str, games: Iterable[str]) -> list[str]:
    """Returns the numbers in a text that may be results, such as "54.3%".

    Labels, such as the 2 of "Table 2", and parameters, such as the 3 of "3 players", are left out.
    """
    if not any(map(str.isnumeric, text)):
        return []
    rest = without_labels(text)
    for game in games:
        rest = _parameters(game).sub(";", rest)
    return _NUMBER.findall(without_footnotes(rest))


@lru_cache(maxsize=1024)
def without_labels(text: str) -> str:
    """Replaces by ";" the numbers that only name something, as in "Table 2" or "in 2016"."""
    return _LABELS.sub(";", REFERENCE.sub(";", text))


@cache
def _parameters(game: str) -> re.Pattern[str]:
    """Compiles the expression that finds a game's parameters and counts of games in prose."""
    words = vocabulary(game)

    def either(phrases: Iterable[str]) -> str:
        """Returns an expression for any of the phrases, with spaces or underscores in them."""
        return any_of(phrases).replace(r"\ ", "[ _]")

    counted, amounts = either(words.counted_nouns), either(words.amount_nouns)
    longer = either(words.long_metric_phrases)
    whole = r"(?<![\d.,/])\d+"
    wholes = rf"{whole}(?:(?:, ?| ?[-–] ?| to | and | or )\d+){{0,20}}"
    many = rf"(?<![\d.,/])\d+(?:[., \u00a0\u202f]\d{{3}})*{_POWER}(?: ?k| million| billion)?"
    return re.compile(
        r"(?:(?=\d)|\b(?=\w))(?:"  # spares trying every form within each word
        rf"{wholes}(?: or more|\+)?[-\s](?:starting )?(?!{longer}){counted}\b"
        # A number of games that follows "wins" or "in" may be a result.
        rf"|(?<!wins )(?<!won )(?<!loses )(?<!lost )(?<!\d in ){many}\s(?:\w+ed |random )?"
        rf"(?:{TRIAL_WORDS})\b|\b(?:n|{TRIAL_WORDS}) ?[=:] ?{many}"
        rf"|\b(?:played|simulated|repeated) {many} times\b"
        rf"|\b{either(words.spellings)} ?[=:_] ?[-−]?\d+(?:[./+]\d+)*(?![\d.]*\s?%)"
        rf"|\b{amounts}(?: of| is)? \d+(?:[./]\d+)?(?![\d.]*\s?%))",
        re.IGNORECASE,
    )
