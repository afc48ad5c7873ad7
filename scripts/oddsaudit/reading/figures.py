"""Splits a figure, which is a number as a cell prints it, such as "0.54 ± 0.01", into its parts."""

import re
from functools import lru_cache
from typing import NamedTuple

from oddsaudit.reading.numbers import is_date, is_number, without_footnotes


class Figure(NamedTuple):
    """The parts of a cell such as "<55%", "31 of 50" or "0.58 [0.57, 0.59]", each still a text."""

    number: str  # empty if the cell holds only an interval
    bound: str = ""  # "<" or ">"; or "…" after digits that were cut off
    one_in: str = ""  # the 8 of "1 in 8"
    out_of: str = ""  # the 50 of "31 of 50"
    error: str = ""
    error_is: str = ""  # "±", "brackets", "digits" as in 0.585(5), or as written: "se", "sd"
    low: str = ""
    high: str = ""
    again: str = ""  # the same number in another form, as in "19/35 ≈ 0.543" or "31 (62%)"

    @property
    def has_uncertainty(self) -> bool:
        """Tells whether the cell holds a number together with its error or its interval."""
        return bool(self.number and (self.error or self.low))

    @property
    def parts(self) -> list[str]:
        """The texts of all the numbers in the cell, from the left."""
        texts = self.number, self.one_in, self.out_of, self.error, self.low, self.high, self.again
        return list(filter(None, texts))


_LONGEST = 200
_BOUNDS = {"<": "<=?|≤|less than|under|below", ">": ">=?|≥|more than|over|above"}
_PLUS_MINUS = r"(?:±|\+/?[-−])"
_INTERVAL = r"(?:\d\d ?% ?)?(?:ci:? ?)?(?P<low>.+?)(?:{})(?P<high>.+?)"
_RANGES = ("; ?|, | to | ?[–—] ?| - ", r"(?<=[\d%])-", ",")
_BRACKETED = r"(?:(?P<number>.+?) ?)?[(\[]{}[)\]]"
# The first form whose parts are all numbers counts.
_FORMS = [
    (re.compile(pattern, re.IGNORECASE), fixed)
    for pattern, fixed in [
        *((rf"(?:{words}) ?(?P<number>.+)", {"bound": sign}) for sign, words in _BOUNDS.items()),
        (r"(?P<number>.+?)(?:\.\.\.|…) ?(?P<percent>%)?", {"bound": "…"}),
        (r"(?:about |[~≈] ?)?(?P<number>\d+) in (?P<one_in>.+)", {}),
        (r"(?P<number>.+?) (?:out )?of (?P<out_of>.+)", {}),
        (rf"\((?P<number>.+?){_PLUS_MINUS}(?P<error>.+?)\) ?(?P<percent>%)", {"error_is": "±"}),
        (rf"(?P<number>.+?) ?\({_PLUS_MINUS}(?P<error>.+?)\)", {"error_is": "±"}),
        (rf"(?P<number>.*?){_PLUS_MINUS}(?P<error>.+)", {"error_is": "±"}),
        (r"(?P<number>.+?) ?\(s\.?e\.? ?[=:]?(?P<error>.+?)\)", {"error_is": "se"}),
        (r"(?P<number>.+?) ?\(s\.?d\.? ?[=:]?(?P<error>.+?)\)", {"error_is": "sd"}),
        (
            r"(?P<number>.*[.,]\d+|\d+(?=\()|0[.,]\d+ )\((?P<error>\d\d?)\) ?(?P<percent>%)?",
            {"error_is": "digits"},
        ),
        (r"(?P<number>[^%.]+|.+/.+) ?\((?P<again>.+%)\)", {}),
        (r"(?P<number>.+/.+?) ?\((?P<again>.+)\)", {}),
        (r"(?P<number>.+?) ?\((?P<again>.+/.+)\)", {}),
        (r"(?P<number>.+?) ?[≈=~] ?(?P<again>.+)", {}),
        (r"(?P<number>.*?) ?\((?P<error>[^-−].*?)\)", {"error_is": "brackets"}),
        *((_BRACKETED.format(_INTERVAL.format(mark)), {}) for mark in _RANGES),
        *((_INTERVAL.format(mark), {}) for mark in _RANGES[:2]),
    ]
]


@lru_cache(maxsize=2**14)
def split_figure(text: str) -> Figure | None:
    """Splits a text such as "0.54 ± 0.01" into its parts; None if it is in no known form."""
    if is_number(text):
        return Figure(text)
    if len(text) > _LONGEST or not re.search(r"\d", text) or is_date(text):
        return None
    plain = " ".join(without_footnotes(text).split())
    for pattern, fixed in _FORMS:
        if found := pattern.fullmatch(plain):
            parts = {name: part.strip() for name, part in found.groupdict().items() if part}
            percent = parts.pop("percent", "")
            if all(map(is_number, parts.values())):
                return _with_shared_percent(Figure(**{"number": ""} | parts | fixed), percent)
    return None


def _with_shared_percent(figure: Figure, sign: str) -> Figure:
    """Gives the number and the interval's ends the last sign of "54.7 ± 0.5%" or "53–55%"."""
    last = figure.high or (figure.error if figure.error_is == "±" else "")
    if not (sign or last.endswith("%")):
        return figure
    parts = {name: getattr(figure, name) for name in ("number", "low", "high")}
    signed = {name: f"{part}%" for name, part in parts.items() if part and "%" not in part}
    return figure._replace(**signed)


@lru_cache(maxsize=2**14)
def is_figure(text: str) -> bool:
    """Tells whether a text is meant as a number, as "54.3%" is and "2 players" is not.

    A bad number, such as a date or "1.2.3", counts too, so that it is refused and not skipped.
    """
    if text.replace(".", "", 1).isdigit():
        return True
    if not any(map(str.isnumeric, text[:12])):
        return False
    is_bad = re.fullmatch(r"[-+−]?[.,]?\d[\d\W]*", text) or is_date(text)
    return bool(is_bad or split_figure(text))
