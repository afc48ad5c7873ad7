"""Which columns of a batch hold outcomes, and which case each of its rows belongs to."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from oddsaudit.base.errors import InputError
from oddsaudit.base.fields import quote
from oddsaudit.base.wording import listed
from oddsaudit.model.game import Case, Key, Kind
from oddsaudit.model.registry import make_case, parameters_of, split_assignments
from oddsaudit.model.top import Top
from oddsaudit.reading.claims.vocabulary import game_named
from oddsaudit.reading.formats.cells import is_blank
from oddsaudit.reading.logs.batches import Batch, Records
from oddsaudit.reading.logs.meanings import Meaning, Meanings, Use
from oddsaudit.reading.logs.objects import MISSING
from oddsaudit.reading.logs.values import Floats, text_of

MOST_CASES = 500
# A log may record how often each face came up, or who was dealt the maid, under these names.
_ALSO_OUTCOMES = {*Top._fields, "holder"}
_DECIMAL_COMMA = re.compile(r"\d+,\d{1,2}")


class Layout:
    """Learns each column at its first sight, since JSON records may bring new ones."""

    def __init__(self, records: Records, meanings: Meanings, given: Mapping[str, object]):
        self.outcomes: dict[Key, str] = {}  # with their headers
        self.unread: list[str] = []
        self._remarks: list[str] = []
        self._records, self._meanings, self._given = records, meanings, given
        self._learnt: dict[str, Meaning] = {}
        self._cases: dict[tuple[tuple[str, str], ...], Case] = {}
        self._counted_from_zero: set[str] = set()

    def learn(self, cells: pd.DataFrame) -> None:
        new = {h: self._meanings.meaning(h) for h in cells.columns if h not in self._learnt}
        self._learnt |= new
        self._counted_from_zero |= {m.metric.name for m in new.values() if m.metric and m.seat == 0}
        for header, meaning in new.items():
            columns = cells.loc[:, cells.columns == header]
            if columns.shape[1] > 1 and meaning.use not in (Use.IGNORED, Use.UNKNOWN):
                raise self._error(header, "there are two columns of this name")
            self._learn_column(header, meaning, columns.iloc[:, 0])
        if not self.outcomes:
            metrics = [metric.name for metric in parameters_of(self._meanings.game).METRICS]
            raise InputError(
                f"{self._records.name}: no column is known to hold a game's result among "
                f"{listed(map(quote, cells.columns))}. Head one {listed(metrics, 12, 'or')}, "
                f"or name it, as in --column {quote(f'{cells.columns[-1]}={metrics[0]}')}"
            )

    def _learn_column(self, header: str, meaning: Meaning, column: "pd.Series[Any]") -> None:
        if meaning.use is Use.OUTCOME:
            self._learn_outcome(header, meaning)
        elif meaning.use is Use.SUMMARY and not _is_counter(column):
            raise self._error(
                header,
                "this belongs to a summary, and those are for `oddsaudit audit`. If each row is "
                f"one whole game, add --column {quote(f'{header}=ignore')}",
            )
        elif meaning.use is Use.GAME:
            named = set(map(_game_named, column.head(100).unique()))
            if others := named - {None, self._meanings.game}:
                raise self._error(header, f"these are games of {others.pop()}")
        elif meaning.parameter in _ALSO_OUTCOMES and not meaning.is_stated and _is_restless(column):
            raise self._error(
                header,
                f"this changes from game to game, so it may not be the rule {meaning.parameter}; "
                f"say which with --column {header}=ignore or {header}={meaning.parameter}",
            )
        elif meaning.use is Use.UNKNOWN and not _is_counter(column):
            self.unread.append(header)
        elif not header.strip() and not _is_counter(column) and any(map(text_of, column.head(100))):
            self.unread.append("(no name)")

    def _learn_outcome(self, header: str, meaning: Meaning) -> None:
        metric, seat = meaning.metric, meaning.seat
        assert metric
        if metric.per_seat and metric.kind is not Kind.PROPORTION and seat is None:
            raise self._error(
                header,
                f"it needs a seat; head the columns {metric.name}_1, {metric.name}_2 and so on, "
                f"or add --column {quote(f'{header}={metric.name}_1')}",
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
                f"{quote(rival)} holds {metric.name} too; drop one with --column HEADER=ignore",
            )
        if meaning.is_assumed:
            what = "columns that are headed by a seat were" if seat else f"{quote(header)} was"
            self._remarks.append(f"{what} taken as {metric.name}")
        self.outcomes[key] = header

    def remarks_at_the_end(self) -> list[str]:
        missing = self._meanings.stated_in_vain(self._learnt)
        return self._remarks + [f"--column names {quote(h)}, which is not there" for h in missing]

    def split(self, batch: Batch) -> Iterator[tuple[Case, Batch]]:
        """Each case's rows, in their order."""
        headers = [
            header
            for header in batch.cells.columns
            if self._learnt[header].use in (Use.PARAMETER, Use.PARAMS)
        ]
        groups = np.zeros(len(batch.places), np.intp)
        for header in headers:
            if not _is_constant(batch.cells[header]):
                codes, distinct = pd.factorize(batch.cells[header], use_na_sentinel=False)
                groups = pd.factorize(groups * len(distinct) + codes)[0]
        firsts = np.searchsorted(np.maximum.accumulate(groups), np.arange(groups.max() + 1))
        cases = [self._case_at(batch, row, headers) for row in firsts.tolist()]
        for case in dict.fromkeys(cases):
            is_its = np.array([each == case for each in cases])
            yield case, batch if is_its.all() else batch.rows(is_its[groups])

    def check_one_row_for_each_game(self, rows: Batch) -> None:
        """Of one case. A game's number that stays, and then goes up, marks spins or seats."""
        for header in rows.cells.columns:
            if self._learnt[header].use is Use.GAME:
                steps = _steps(rows.cells[header])
                if (steps == 1).any() and (steps == 0).sum() > len(steps) / 4:
                    raise self._error(
                        header,
                        "a game has several rows, and a log has one for each. If this numbers "
                        f"something else, add --column {quote(f'{header}=ignore')}",
                    )

    def _case_at(self, batch: Batch, row: int, headers: list[str]) -> Case:
        texts = ((header, text_of(batch.cells[header].iloc[row])) for header in headers)
        cells = tuple((h, text) for h, text in texts if not is_blank(text) and text != MISSING)
        if cells not in self._cases:
            where = f", {self._records.unit} {batch.places[row]}" if cells else ""
            try:
                self._cases[cells] = self._make_case(cells)
            except InputError as error:
                prefix = f"{self._records.name}{where}"
                raise InputError(*(f"{prefix}: {cause}" for cause in error.problems)) from None
        return self._cases[cells]

    def _make_case(self, cells: tuple[tuple[str, str], ...]) -> Case:
        if len(self._cases) >= MOST_CASES:
            raise InputError(
                f"over the limit of {MOST_CASES} cases; if one of "
                f"{listed(quote(header) for header, _ in cells)} is no parameter, ignore it with "
                "--column HEADER=ignore"
            )
        found: dict[str, object] = {}
        for header, text in cells:
            if parameter := self._learnt[header].parameter:
                is_decimal = _DECIMAL_COMMA.fullmatch(text)
                found[parameter] = text.replace(",", ".") if is_decimal else text.casefold()
            else:
                found |= split_assignments(text.split())
        game = self._meanings.game
        case = make_case(game, {**found, **self._given})
        for name in found.keys() & self._given.keys():
            if make_case(game, {**found, **self._given, name: found[name]}) != case:
                raise InputError(
                    f"the log has {name}={found[name]}, but {name}={self._given[name]} was given; "
                    "leave that out, or ignore the column with --column HEADER=ignore"
                )
        return case

    def _error(self, header: str, cause: str) -> InputError:
        return InputError(f"{self._records.name}, column {quote(header)}: {cause}")


def _game_named(cell: object) -> str | None:
    try:
        return game_named(str(cell))
    except ValueError:
        return None


def _is_counter(column: "pd.Series[Any]") -> bool:
    """It goes up by one, though it may start again."""
    steps = _steps(column)
    return bool(len(steps) > 1 and (steps == 1).mean() > 0.8)


def _steps(column: "pd.Series[Any]") -> Floats:
    numbers = pd.to_numeric(column.head(1000).astype(object), errors="coerce")
    return np.diff(numbers.to_numpy(float))


def _is_restless(column: "pd.Series[Any]") -> bool:
    codes = pd.factorize(column.head(1000))[0]
    return bool(np.count_nonzero(np.diff(codes)) > len(codes) / 10)


def _is_constant(column: "pd.Series[Any]") -> bool:
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.cat.codes
    return column.dtype.kind in "iu" and not column.hasnans and column.min() == column.max()
