"""Finds the large counts in a text, any of which may be the number of games that were played."""

import re
from collections.abc import Iterator, Sequence

from oddsaudit.reading.claims.phrases import MANY, in_digits, whole_count
from oddsaudit.reading.claims.sentences import without_labels

FEWEST = 1000

_COUNT = re.compile(rf"(?<!\S){MANY}(?!\S)(?! %)")
_MAY_HOLD_ONE = re.compile(
    r"(?i)\d(?:\d{3}|[\W_]\d{3}|e| ?[km]\b|\^|\*\*|[⁰¹²³⁴-⁹])|thousand|illion"
)
_YEAR = re.compile(r"(?!2000)(?:19|20)\d\d(?! times| games)(?!\S)")
_DECIMAL = re.compile(r"0[.,]|\d+\.\d{3} ?$")  # but 1.000.000 and "10.000 games" are counts


def counts_in(text: str, game: str) -> Iterator[int]:
    """Yields each count of 1,000 or more, such as "100,000", "40k" or "a million", but no year."""
    if not _MAY_HOLD_ONE.search(text):
        return
    spelled = in_digits(without_labels(text), game)
    for found in _COUNT.finditer(spelled):
        if count := _count(found):
            yield count


def without_counts(words: Sequence[str]) -> tuple[str, ...]:
    """Returns the words without each such count, and without the word for what it counts."""
    pattern = rf"{_COUNT.pattern}(?: \w+s\b)?"
    return tuple(re.sub(pattern, lambda m: "" if _count(m) else m[0], " ".join(words)).split())


def _count(found: re.Match[str]) -> int:
    is_other = any(form.match(found.string, found.start()) for form in (_YEAR, _DECIMAL))
    count = 0 if is_other else whole_count(found[1], found[2])
    return count if count >= FEWEST else 0
