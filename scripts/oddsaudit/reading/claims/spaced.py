"""A header whose names only single spaces part, so that the names must show where each ends."""

from functools import cache

from oddsaudit.model.registry import game_names
from oddsaudit.reading.claims.labels import is_understood, read_label
from oddsaudit.reading.formats.cells import Row, words_of_row

_LONGEST_NAME = 7  # words
_MOST_WORDS = 200


def split_at_names(row: Row, width: int) -> Row | None:
    """Into `width` names of one game, or as near to that as can be. None if a word is unknown."""
    words = tuple(words_of_row(row).split())
    if len(words) > _MOST_WORDS:
        return None
    ways = {len(names): names for game in game_names() for names in _splits(words, game)}
    if not ways:
        return None
    names = ways[min((count for count in ways if count >= width), default=max(ways))]
    return tuple(row[0]._replace(text=name, column=n) for n, name in enumerate(names, 1))


def _splits(words: tuple[str, ...], game: str) -> list[tuple[str, ...]]:
    """One for each possible number of names. A qualifier such as "mean" goes with what follows."""

    @cache
    def after(start: int) -> dict[int, tuple[str, ...]]:
        if start == len(words):
            return {0: ()}
        ways: dict[int, tuple[str, ...]] = {}
        for end in range(start + 1, min(start + _LONGEST_NAME, len(words)) + 1):
            if _is_name(words[start:end], game):
                for count, names in after(end).items():
                    ways.setdefault(count + 1, (" ".join(words[start:end]), *names))
        return ways

    return list(after(0).values())


def _is_name(words: tuple[str, ...], game: str) -> bool:
    if words[0][0] in "%(" or len({word.casefold() for word in words}) < len(words):
        return False
    return is_understood(read_label(" ".join(words), game), game)
