"""A header whose names only single spaces part, so that the names must show where each ends."""

from functools import cache

from oddsaudit.reading.claims.options import Options
from oddsaudit.reading.formats.cells import Row, words_of_row

_LONGEST_NAME = 7  # words
_MOST_WORDS = 200


def split_at_names(row: Row, width: int, options: Options) -> Row | None:
    """Splits a line into `width` names, or as near to that as can be. None if a word is unknown."""
    words = tuple(words_of_row(row).split())
    if len(words) > _MOST_WORDS or not (ways := _splits(words, options)):
        return None
    names = ways[min((count for count in ways if count >= width), default=max(ways))]
    return tuple(row[0]._replace(text=name, column=n) for n, name in enumerate(names, 1))


def _splits(words: tuple[str, ...], options: Options) -> dict[int, tuple[str, ...]]:
    """Returns a split for each possible number of names. "Mean" goes with what follows it."""

    @cache
    def splits_from(start: int) -> dict[int, tuple[str, ...]]:
        if start == len(words):
            return {0: ()}
        ways: dict[int, tuple[str, ...]] = {}
        for end in range(start + 1, min(start + _LONGEST_NAME, len(words)) + 1):
            if _is_name(words[start:end], options):
                for count, names in splits_from(end).items():
                    ways.setdefault(count + 1, (" ".join(words[start:end]), *names))
        return ways

    return splits_from(0)


def _is_name(words: tuple[str, ...], options: Options) -> bool:
    if words[0][0] in "%(" or len({word.casefold() for word in words}) < len(words):
        return False
    return bool(options.understood(" ".join(words)) or options.meaning(" ".join(words)))
