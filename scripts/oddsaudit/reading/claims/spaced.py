"""Splits a header whose names are parted only by single spaces, such as "Players Mean spins"."""

from functools import cache

from oddsaudit.reading.claims.options import Options
from oddsaudit.reading.formats.cells import Row, words_of_row

_LONGEST_NAME = 7  # words
_MOST_WORDS = 200


def split_at_names(row: Row, width: int, options: Options) -> Row | None:
    """Splits a line into `width` known names, or as near to that as can be.

    None if the line cannot be split into names that are all understood.
    """
    words = tuple(words_of_row(row).split())
    if len(words) > _MOST_WORDS or not (ways := _splits(words, options)):
        return None
    names = ways[min((count for count in ways if count >= width), default=max(ways))]
    return tuple(row[0]._replace(text=name, column=n) for n, name in enumerate(names, 1))


def _splits(words: tuple[str, ...], options: Options) -> dict[int, tuple[str, ...]]:
    """Returns one way to split the words into known names, for each possible number of names.

    Earlier names are kept short, so that "Mean" goes with what follows it.
    """

    @cache
    def splits_from(start: int) -> dict[int, tuple[str, ...]]:
        """Returns the same for the words from `start` on."""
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
    """Tells whether these words together are a header that the game or `--column` knows."""
    if words[0][0] in "%(" or len({word.casefold() for word in words}) < len(words):
        return False
    return bool(options.understood(" ".join(words)) or options.meaning(" ".join(words)))
