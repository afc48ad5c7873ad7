"""Finds which columns of a log hold outcomes, and which hold parameters."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from oddsaudit.base.errors import InputError
from oddsaudit.base.fields import quote
from oddsaudit.base.wording import listed
from oddsaudit.model.game import Key
from oddsaudit.model.top import Top
from oddsaudit.reading.claims.vocabulary import game_named
from oddsaudit.reading.formats.limits import COLUMNS
from oddsaudit.reading.logs.batches import Batch, LinesError, OpenLog
from oddsaudit.reading.logs.headers import LogHeaders
from oddsaudit.reading.logs.meanings import Meaning, Meanings, Use, needs_a_seat
from oddsaudit.reading.logs.remedies import column_for
from oddsaudit.reading.logs.values import BadValueError, Floats, OutcomeForm, read_values, text_of
from oddsaudit.reading.options.columns import IGNORE

OF_A_SUMMARY = "this belongs to a summary, and those are for `oddsaudit audit`"
# A log may record each face's count, the maid's holder or the pairs left under these names.
_ALSO_OUTCOMES = {*Top._fields, "holder", "pairs"}


class LogLayout:
    """What each column of one log holds.

    Each column is learnt at its first sight, since JSON records may bring new ones.
    """

    def __init__(self, records: OpenLog, meanings: Meanings):
        self.outcomes: dict[Key, str] = {}  # with their headers
        self.unread: list[str] = []
        self._remarks: list[str] = []
        self._records, self.meanings = records, meanings
        self._learnt: dict[str, Meaning] = {}
        self.headers = LogHeaders(meanings)
        self._counted_from_zero: set[str] = set()

    def learn(self, batch: Batch) -> Batch:
        """Learns a batch's new columns, and returns it with a column for each seat of a list."""
        COLUMNS.check(batch.cells.shape[1], self._records.name)
        batch = self.headers.tidied(batch)
        self._learn(batch.cells)
        return batch

    def _learn(self, cells: pd.DataFrame) -> None:
        """Gives each new column its meaning, and raises LinesError if none holds an outcome."""
        new = {h: self.headers.meaning(h) for h in cells.columns if h not in self._learnt}
        COLUMNS.check(len(self._learnt) + len(new), self._records.name)
        new |= self._told_by_their_cells(new, cells.head(1000))
        self._learnt |= new
        self._counted_from_zero |= {m.metric.name for m in new.values() if m.metric and m.seat == 0}
        for header, meaning in new.items():
            columns = cells.loc[:, cells.columns == header]
            drop = self.headers.advice(header, IGNORE)
            if columns.shape[1] > 1 and meaning.use not in (Use.IGNORED, Use.UNKNOWN):
                raise self._error(header, f"two columns have this name; drop one with {drop}")
            self._learn_column(header, meaning, columns.iloc[:, 0])
        unread = {h: cells[h].head(1000) for h in new if h in self.unread and cells[h].ndim == 1}
        example = column_for(unread, self.meanings, {key.metric for key in self.outcomes})
        if not self.outcomes:
            raise LinesError(
                f"{self._records.name}: no column is known to hold a game's result among "
                f"{listed(map(quote, cells.columns))}",
                f"say what each holds, from {listed(self.meanings.choices, 12, 'or')}: "
                f"{self._example(*example or (cells.columns[-1], 'MEANING'))}. "
                "That is for one game in each row; totals and means are for `oddsaudit audit`",
            )
        if unread:
            header, word = example or (next(iter(unread)), IGNORE)
            self._remarks.append(f"--column can say what is unread: {self._example(header, word)}")

    def _example(self, header: str, word: str) -> str:
        """Words advice such as "if column 'n' holds spins, add --column n=spins".

        The condition is stated, since cells that fit a meaning do not prove it.
        """
        condition = "does not matter" if word == IGNORE else f"holds {word}"
        return f"if column {quote(header)} {condition}, add {self.headers.advice(header, word)}"

    def _told_by_their_cells(
        self, meanings: Mapping[str, Meaning], cells: pd.DataFrame
    ) -> dict[str, Meaning]:
        """Returns the meanings that the cells overrule, by header.

        Columns headed by seats alone mark the winner if they hold one 1 in a row, and zeros.
        Columns called net are not read unless they add up to 0.
        """
        bare = {h: m for h, m in meanings.items() if m.is_assumed and m.seat is not None}
        net = [h for h, m in meanings.items() if m.is_net and not m.is_stated]
        told = {}
        marks = _numbers(cells[list(bare)])
        are_marks = marks.any() and np.isin(marks, (0, 1)).all() and marks.sum(axis=1).max() == 1
        if are_marks and (winner := self.meanings.winner) and winner.per_seat:
            told = {h: m._replace(metric=winner) for h, m in bare.items()}
        if net and not self._add_up_to_zero(cells[net]):
            told |= dict.fromkeys(net, Meaning(Use.UNKNOWN))
        return told

    def _add_up_to_zero(self, cells: pd.DataFrame) -> bool:
        """Tells whether the amounts in most rows add up to 0, but for rounding."""
        totals = sum(self._amounts(column) for _, column in cells.items())
        return bool(np.median(np.abs(totals)) < cells.shape[1] / 10)

    def _amounts(self, column: "pd.Series[Any]") -> Floats:
        """Returns a column's amounts. If a cell is none, only plain numbers count, and others 0."""
        separator, seats = self._records.separator, self.meanings.seats
        try:
            amounts = read_values(column, OutcomeForm.AMOUNT, separator, seats)
        except BadValueError:  # as under a seat that some cases lack
            return np.nan_to_num(_numbers(column.to_frame())[:, 0])
        return amounts.distinct[amounts.codes]

    def meaning_of(self, header: str) -> Meaning:
        return self._learnt[header]

    def _learn_column(self, header: str, meaning: Meaning, column: "pd.Series[Any]") -> None:
        """Notes one column as an outcome or as unread, or refuses the log because of it.

        It refuses a column of a summary, of another game, or of a rule that changes in every game.
        """
        if meaning.use is Use.OUTCOME:
            self._learn_outcome(header, meaning)
        elif meaning.use is Use.SUMMARY and not _is_counter(column):
            raise self._error(
                header,
                f"{OF_A_SUMMARY}. If each row is one whole game, "
                f"add {self.headers.advice(header, IGNORE)}",
            )
        elif meaning.use is Use.GAME:
            named = set(map(_game_named, column.head(100).unique()))
            if others := named - {None, self.meanings.game}:
                raise self._error(header, f"these are games of {others.pop()}")
        elif meaning.parameter in _ALSO_OUTCOMES and not meaning.is_stated and _is_restless(column):
            raise self._error(
                header,
                f"this changes from game to game, so it may not be the rule {meaning.parameter}; "
                f"say which with {self._remedies(header, meaning)}",
            )
        elif meaning.use is Use.UNKNOWN and not _is_counter(column):
            self.unread.append(header)
        elif not header.strip() and not _is_counter(column) and any(map(text_of, column.head(100))):
            self.unread.append("(no name)")

    def _remedies(self, header: str, meaning: Meaning) -> str:
        """Returns the --column options for a column that may be a rule or an outcome."""
        alike = [each for each in self.meanings.choices if each.startswith(meaning.parameter)]
        words = *alike, IGNORE, meaning.parameter
        return listed((self.headers.advice(header, word) for word in words), conjunction="or")

    def _learn_outcome(self, header: str, meaning: Meaning) -> None:
        """Notes the metric and seat that a column holds.

        Raises InputError if it needs a seat and names none, or if another column holds the same.
        """
        metric, seat = meaning.metric, meaning.seat
        assert metric
        if needs_a_seat(metric) and seat is None:
            raise self._error(
                header,
                f"whose {metric.name} are these? If they are the winner's, add "
                f"{self.headers.advice(header, IGNORE)}. Only a fixed seat's can be tested: "
                f"{metric.name}_1 is the meaning for seat 1's",
            )
        if seat is not None and metric.name in self._counted_from_zero:
            self._remarks.append(f"the seats in the headers of {metric.name} count from 0")
            seat += 1
        key = Key(metric.name, seat)
        rivals = (
            other
            for known, other in self.outcomes.items()
            if known == key or (known.metric == key.metric and None in (known.seat, seat))
        )
        if rival := next(rivals, None):
            raise self._error(
                header,
                f"{quote(rival)} holds {metric.name} too; drop one, as with "
                f"{self.headers.advice(header, IGNORE)}",
            )
        if meaning.is_assumed:
            what = "columns that are headed by a seat were" if seat else f"{quote(header)} was"
            self._remarks.append(f"{what} taken as {metric.name}")
        if meaning.is_net:
            self._remarks.append(f"the ante was added to the net {metric.name}")
        self.outcomes[key] = header

    def remarks_at_the_end(self) -> list[str]:
        """Returns what was assumed about the columns, and each --column that matched none."""
        return self._remarks + self.headers.stated.unused()

    def check_one_row_for_each_game(self, rows: Batch) -> None:
        """Refuses a log that has several rows for one game, such as one for each spin.

        The sign is a game's number that stays and then goes up: 1, 1, 1, 2, 2, 3.
        """
        for header in rows.cells.columns:
            if self._learnt[header].use is Use.GAME:
                steps = _steps(rows.cells[header])
                if (steps == 1).any() and (steps == 0).sum() > len(steps) / 4:
                    raise self._error(
                        header,
                        "a game has several rows, and a log has one for each. If this numbers "
                        f"something else, add {self.headers.advice(header, IGNORE)}",
                    )

    def _error(self, header: str, cause: str) -> InputError:
        """Returns an error that names the log and the column."""
        return InputError(f"{self._records.name}, column {quote(header)}: {cause}")


def _game_named(cell: object) -> str | None:
    """Returns the game that a cell names; None if it names none."""
    try:
        return game_named(str(cell))
    except ValueError:
        return None


def _is_counter(column: "pd.Series[Any]") -> bool:
    """Tells whether a column goes up by one, though it may start again: 1, 2, 3, 1, 2, 3."""
    steps = _steps(column)
    return bool(len(steps) > 1 and (steps == 1).mean() > 0.8)


def _numbers(cells: pd.DataFrame) -> Floats:
    """Returns the cells as floats, with NaN for each that is no number."""
    texts = cells.astype(str).replace({"True": "1", "False": "0"})  # a seed may exceed any float
    return np.asarray(texts.apply(pd.to_numeric, errors="coerce"), float)


def _steps(column: "pd.Series[Any]") -> Floats:
    """Returns the differences between neighbouring cells, over a column's first thousand."""
    with np.errstate(invalid="ignore"):  # from one infinity to the next
        return np.diff(_numbers(column.head(1000).to_frame())[:, 0])


def _is_restless(column: "pd.Series[Any]") -> bool:
    """Tells whether a column changes often, and not in the cycle of a loop over cases."""
    codes = pd.factorize(column.head(1000))[0]
    period = int(codes.max()) + 1
    is_cycle = len(codes) >= 2 * period and (codes[period:] == codes[:-period]).all()
    return not is_cycle and bool(np.count_nonzero(np.diff(codes)) > len(codes) / 10)
