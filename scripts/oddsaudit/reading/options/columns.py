"""Reads `--column HEADER=MEANING`, by which a column is read as if its header were MEANING.

So a meaning is any header that the command understands, `net` among them, or `ignore`.
"""

from collections.abc import Mapping, Sequence

from oddsaudit.base.errors import InputError
from oddsaudit.base.fields import quote
from oddsaudit.reading.options.advice import as_typed
from oddsaudit.reading.words import words_in

IGNORE = "ignore"
_LONGEST_IN_ADVICE = 60


class StatedColumns:
    """Finds the columns that the user has named, and remembers which names it has found."""

    def __init__(self, meanings: Mapping[str, str] | None = None) -> None:
        if not isinstance(meanings, Mapping | None):
            raise InputError(f"columns must map each header to its meaning, not {quote(meanings)}")
        # Python and YAML give a position as a number.
        self.meanings = {str(h).strip(): str(m).strip() for h, m in (meanings or {}).items()}
        self._exact = {_folded(name): name for name in self.meanings}
        self._loose = {_words_only(name): name for name in self.meanings}
        self._found: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self.meanings)

    def of_header(self, header: str) -> str | None:
        """Returns the meaning stated for this text, whatever its letter case and punctuation."""
        if not self.meanings:
            return None
        name = self._exact.get(_folded(header), self._loose.get(_words_only(header)))
        return self._use(name)

    def of_row(self, headers: Sequence[str]) -> list[str | None]:
        """Returns the stated meaning of each column of a table. A header may be empty.

        A name goes to the header that is spelled so, or else to one that has the same words.
        A number that is no header is a position, from 1.
        """
        names = [self._exact.get(_folded(header)) for header in headers]
        for spare in ([self._loose.get(_words_only(h)) for h in headers], self._positions(headers)):
            taken = set(names)
            for at, name in enumerate(spare):
                if names[at] is None and name not in taken:
                    names[at] = name
        return list(map(self._use, names))

    def unused(self) -> list[str]:
        """Returns a remark on each name in `--column` that no table had."""
        return [
            f"ignored --column {quote(name)}, since no header reads so"
            for name in self.meanings
            if name not in self._found
        ]

    def _positions(self, headers: Sequence[str]) -> list[str | None]:
        """Returns each column's position, such as "2", if the user has named it so, or None."""
        return [self._exact.get(str(position)) for position in range(1, len(headers) + 1)]

    def _use(self, name: str | None) -> str | None:
        """Returns the meaning that the user gave to a name, and notes the name as found."""
        if name is None:
            return None
        self._found.add(name)
        return self.meanings[name]


def column_advice(header: str, meaning: str = "MEANING", position: int | None = None) -> str:
    """Returns an example to paste, such as `--column 'Run=ignore'`.

    The example names the column by its `position` if the header is empty or hard to type.
    """
    header = " ".join(header.split())
    is_typable = header.isprintable() and 0 < len(header) <= _LONGEST_IN_ADVICE
    name = header if is_typable or position is None else position
    return as_typed("--column", f"{name}={meaning}")


def _folded(header: str) -> str:
    """Returns the header in lower case, with single spaces."""
    return " ".join(header.casefold().split())


def _words_only(header: str) -> str:
    """Returns the header's words without punctuation: "Mean_spins:" becomes "mean spins"."""
    return " ".join(words_in(header.casefold())) or header.strip()
