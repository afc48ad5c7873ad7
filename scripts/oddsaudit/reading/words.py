"""Holds the words that mean the same in claims, logs and spins, and splits a text into words."""

import re
import unicodedata
from functools import lru_cache

from oddsaudit.reading.numbers import without_footnotes


def word_set(words: str) -> frozenset[str]:
    """Returns the set of the words in a text that has spaces between them."""
    return frozenset(words.split())


PRINTED = word_set("printed published claimed claim reported value values result results")
PERCENT = word_set("% percent percentage percentages pct")
CHANCE = word_set(
    "p pr prob probability probabilities chance chances likelihood rate proportion share"
)
COUNT = word_set("count counts frequency frequencies freq number games times")
MEAN = word_set("e mean means average averages avg expected expectation")
EXACT = word_set("exact theory theoretical analytic analytical formula")
SIMULATED = word_set(
    "simulated simulation simulations sim estimated estimate estimates observed empirical "
    "experimental monte carlo mc"
)
FORM = word_set("fraction decimal")
NET = word_set("net profit profits")  # an amount less the ante
# A header made of these alone numbers the rows.
NUMBERING = word_set(
    "game trial run sim simulation iteration iter i id index idx seed rep replicate repetition "
    "no nr num number unnamed row record"
)

# Each of these is matched against a whole label, in any letter case.
TOTAL = re.compile(
    r"((grand|class|sub) ?)?(totals?|sums?|all|overall|combined)( spins| tops)?\W*|[Σ∑]|סה.?כ",
    re.IGNORECASE,
)
AVERAGE = re.compile(r"(mean|average|avg)\W*", re.IGNORECASE)

_TOKEN = re.compile(r"\d+(?:[.,/+]\d+)*(?:e\d+)?|[^\W\d_]+|[%<>≤≥≠=±+:]|[,;()\[\]]")
_REWRITES = [
    (re.compile(pattern), text)
    for pattern, text in {
        r"['’]s\b": "",
        "per cent": "%",
        r"\bno(?:\.| (?=of\b|\d))|#": " number ",
        ">=": "≥",
        "<=": "≤",
        "!=": "≠",
        r"\+/?-": "±",
        r"(?<=\d) ?[-–—] ?(?=\d)": " to ",
        r" [-–—] |\.(?= [^\W\d_]{3})": " , ",
    }.items()
]


@lru_cache(maxsize=2**14)
def spell(text: str) -> str:
    """Rewrites a text as lower-case words, numbers and signs, one space apart.

    A comma stands for any break: "MeanSpins (3-5)" becomes "mean spins , 3 to 5 ,".
    """
    plain = unicodedata.normalize("NFKC", without_footnotes(text))
    plain = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", plain).casefold()
    for pattern, replacement in _REWRITES:
        plain = pattern.sub(replacement, plain)
    return " ".join("," if token in ";()[]" else token for token in _TOKEN.findall(plain))


def words_in(text: str) -> list[str]:
    """Returns a text's lower-case words: the same for "Seat's wins", "seat_wins" and "SeatWins"."""
    return [word for word in spell(text).split() if word not in ",:"]
