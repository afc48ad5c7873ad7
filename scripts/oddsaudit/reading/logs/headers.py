"""Finds what each header of one log means: what --column says of it, or else its own words."""

import re

from oddsaudit.reading.logs.batches import Batch
from oddsaudit.reading.logs.meanings import Meaning, Meanings, Use, needs_a_seat
from oddsaudit.reading.logs.objects import spread_lists
from oddsaudit.reading.options.columns import StatedColumns, column_advice

_OF_A_SEAT = re.compile(r"(.+?)[ _](?:seat |player |p)?(\d{1,4})", re.IGNORECASE)


class LogHeaders:
    """The meanings of one log's headers, with the user's --column applied.

    Positions are those of the first batch, since JSON records may bring new keys later.
    """

    def __init__(self, meanings: Meanings) -> None:
        self.stated = StatedColumns(meanings.stated)
        self._meanings = meanings
        self._first: list[str] = []
        self._said: dict[str, str | None] = {}

    def tidied(self, batch: Batch) -> Batch:
        """Returns the batch with a column for each seat where a cell holds a list.

        Of two columns with one header, one that --column names is headed by its number instead.
        """
        headers = list(batch.cells.columns)
        if not self._first:
            self._first = headers
            for at, word in enumerate(self.stated.of_row(headers)):
                is_twin = word and headers.count(headers[at]) > 1
                self._said[str(at + 1) if is_twin else headers[at]] = word
        if len(set(headers)) < len(headers):
            headers = [str(n) if self._said.get(str(n)) else h for n, h in enumerate(headers, 1)]
            batch = Batch(batch.cells.set_axis(headers, axis=1), batch.places)
        lists = {}
        for header in batch.cells.columns.drop_duplicates(keep=False):
            meaning = self.meaning(header)
            if meaning.metric and needs_a_seat(meaning.metric) and meaning.seat is None:
                name = "net " * meaning.is_net + meaning.metric.name
                lists[header] = header if meaning.is_stated else name
        return spread_lists(batch, lists)

    def meaning(self, header: str) -> Meaning:
        """Returns what the column under this header holds.

        What --column says of `money` also holds for `money 1` and `money 2`, each for its seat.
        """
        if word := self._word(header):
            return self._meanings.stated_for(word, header)
        of_seat = _OF_A_SEAT.fullmatch(self._meanings.seats.numbered(header))
        if of_seat and (word := self._word(of_seat[1])):
            meaning = self._meanings.stated_for(word, f"seat {of_seat[2]}")
            if meaning.seat == int(of_seat[2]) or meaning.use is Use.IGNORED:
                return meaning
        return self._meanings.named(header)

    def advice(self, header: str, meaning: str) -> str:
        """Returns the --column that gives this meaning to the last column with this header."""
        positions = [at for at, each in enumerate(self._first, 1) if each == header]
        name = header if len(positions) < 2 else ""
        return column_advice(name, meaning, positions[-1] if positions else None)

    def _word(self, header: str) -> str | None:
        """Returns the meaning that --column gives this header, as typed; None if it gives none."""
        return self._said[header] if header in self._said else self.stated.of_header(header)
