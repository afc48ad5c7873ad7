"""Finds the counts in a text, any of which may be the number of games that were played."""

import re
from collections.abc import Iterator, Sequence

from oddsaudit.reading.claims.phrases import MANY, in_digits, whole_count
from oddsaudit.reading.claims.sentences import without_labels
from oddsaudit.reading.words import word_set

_FEWEST = 1000
OF_NOISE = word_set("error err n deals hands trials samples simulations millions")

_COUNT = re.compile(rf"(?<!\S){MANY}(?!\S)(?! %)")
# A smaller count must say what it counts, and be no result, as "won 54 times out of 100" is.
_SMALL = re.compile(
    rf"(?i)(?<![\d.,])(?<!wins )(?<!won )\b([2-9]\d|[1-9]\d\d) "
    rf"(?:times|{'|'.join(sorted(OF_NOISE))})\b"
    r"(?! (?:in \d+|out|as|more)\b)"
)
_MAY_HOLD_ONE = re.compile(
    r"(?i)\d(?:\d{3}|[\W_]\d{3}|e| ?[km]\b|\^|\*\*|[⁰¹²³⁴-⁹])|thousand|illion"
)
_YEAR = re.compile(r"(?!2000)(?:19|20)\d\d(?! times| games)(?!\S)")
_DECIMAL = re.compile(r"0[.,]|\d+\.\d{3} ?$")  # but 1.000.000 and "10.000 games" are counts


def counts_in(text: str, game: str) -> Iterator[int]:
    """Yields each count of 1,000 or more, such as "100,000", "40k" or "a million", but no year.

    From 20 on, it also yields one such as "500 times".
    """
    yield from map(int, _SMALL.findall(text))
    if not _MAY_HOLD_ONE.search(text):
        return
    spelled = in_digits(without_labels(text), game)
    for found in _COUNT.finditer(spelled):
        if count := _large_count(found):
            yield count


def without_counts(words: Sequence[str]) -> tuple[str, ...]:
    """Returns the words without any count of 1,000 or more and its noun, as in "5000 deals"."""
    pattern = rf"{_COUNT.pattern}(?: \w+s\b)?"
    return tuple(
        re.sub(pattern, lambda m: "" if _large_count(m) else m[0], " ".join(words)).split()
    )


def _large_count(found: re.Match[str]) -> int:
    """Returns the value of a matched count; 0 if it is a year, a decimal, or under 1,000."""
    is_other = any(form.match(found.string, found.start()) for form in (_YEAR, _DECIMAL))
    count = 0 if is_other else whole_count(found[1], found[2])
    return count if count >= _FEWEST else 0
