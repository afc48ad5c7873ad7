"""Reads `--seats NAME,NAME…`, which says what a file calls the seats, in the order of play."""

import re
from collections.abc import Iterable

from oddsaudit.base.errors import InputError
from oddsaudit.base.fields import quote
from oddsaudit.reading.options.advice import as_typed

_MOST_SEATS = 1000
_TITLE = r"(?:(?i:player|seat)[ _]*)?"


class SeatNames:
    """Turns the names of seats into their numbers, from 1."""

    def __init__(self, given: str | Iterable[object] | None = None) -> None:
        """Takes the names as a list, or as one text with commas between them."""
        if not isinstance(given, Iterable | None):
            raise InputError(f"--seats takes names, such as Red,Green, not {quote(given)}")
        parts = given.split(",") if isinstance(given, str) else given or ()
        self.names = tuple(" ".join(str(part).split()) for part in parts)
        self._seats = {name.casefold(): seat for seat, name in enumerate(self.names, 1)}
        if "" in self._seats or len(self._seats) < len(self.names) or len(self.names) > _MOST_SEATS:
            raise InputError(
                f"--seats takes up to {_MOST_SEATS:,} different names with commas between them, "
                f"such as Red,Green, not {quote(','.join(self.names))}"
            )
        # Within a text, the letter A names a seat and the word "a" does not; nor does a number.
        words = sorted((name for name in self.names if not name.isdigit()), key=len, reverse=True)
        choices = "|".join(re.escape(w) if len(w) == 1 else f"(?i:{re.escape(w)})" for w in words)
        self._in_text = re.compile(rf"(?<![^\W_]){_TITLE}({choices or '(?!)'})(?![^\W_])")

    def __bool__(self) -> bool:
        return bool(self.names)

    def seat(self, text: str) -> int | None:
        """Returns the seat that the whole text names, as "red" and "Player Red" do."""
        name = " ".join(text.casefold().split())
        return self._seats.get(name) or self._seats.get(re.sub(f"^{_TITLE}", "", name))

    def numbered(self, text: str) -> str:
        """Returns a header with each name as its seat: "Red wins" becomes "seat 1 wins"."""
        if not text.isdigit() and (seat := self.seat(text)):
            return f"seat {seat}"

        def as_seat(found: re.Match[str]) -> str:
            return f"seat {seat}" if (seat := self.seat(found[1])) else found[0]

        return self._in_text.sub(as_seat, text)


def seats_advice(names: Iterable[str]) -> str:
    """Returns an example such as `--seats 'Ann,Bob'`, with these names in this order."""
    return as_typed("--seats", ",".join(dict.fromkeys(names)))
