"""Finds which case each row of a log belongs to, by the columns that hold parameters."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from oddsaudit.base.errors import InputError
from oddsaudit.base.fields import quote
from oddsaudit.model.game import Case
from oddsaudit.model.registry import make_case, split_assignments
from oddsaudit.reading.formats.cells import is_blank
from oddsaudit.reading.logs.batches import Batch, OpenLog
from oddsaudit.reading.logs.layout import LogLayout
from oddsaudit.reading.logs.meanings import Use
from oddsaudit.reading.logs.objects import MISSING
from oddsaudit.reading.logs.values import text_of
from oddsaudit.reading.options.columns import IGNORE

MOST_CASES = 500
_DECIMAL_COMMA = re.compile(r"\d+,\d{1,2}")


class CaseSplitter:
    """Splits one log's batches by case. `given` are the parameters that the user typed."""

    def __init__(self, records: OpenLog, layout: LogLayout, given: Mapping[str, object]):
        self._records, self._layout, self._given = records, layout, given
        self._cases: dict[tuple[tuple[str, str], ...], Case] = {}

    def split(self, batch: Batch) -> Iterator[tuple[Case, Batch]]:
        """Yields each case in a batch with its rows, in their order."""
        headers = [
            header
            for header in batch.cells.columns
            if self._layout.meaning_of(header).use in (Use.PARAMETER, Use.PARAMS)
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

    def _case_at(self, batch: Batch, row: int, headers: list[str]) -> Case:
        """Returns the case that one row's parameters name, or raises InputError with its place."""
        texts = ((header, text_of(batch.cells[header].iloc[row])) for header in headers)
        cells = tuple((h, text) for h, text in texts if not is_blank(text) and text != MISSING)
        if cells not in self._cases:
            where = f", {self._records.unit} {batch.places[row]}" if cells else ""
            try:
                self._cases[cells] = self._make_case(cells)
            except InputError as error:
                prefix = f"{self._records.name}{where}"
                remedies = (
                    f"if {quote(h)} is no rule, add {self._layout.headers.advice(h, IGNORE)}"
                    for h, _ in cells
                )
                causes = *error.problems, "; ".join(remedies) or "give the rules as KEY=VALUE"
                raise InputError(f"{prefix}: {'; '.join(causes)}") from None
        return self._cases[cells]

    def _make_case(self, cells: tuple[tuple[str, str], ...]) -> Case:
        """Makes a case from pairs of header and cell, and from the parameters that the user gave.

        Raises InputError where the two contradict each other.
        """
        if len(self._cases) >= MOST_CASES:
            raise InputError(f"over the limit of {MOST_CASES} cases")
        found: dict[str, object] = {}
        for header, text in cells:
            if parameter := self._layout.meaning_of(header).parameter:
                is_decimal = _DECIMAL_COMMA.fullmatch(text)
                found[parameter] = text.replace(",", ".") if is_decimal else text.casefold()
            else:
                found |= split_assignments(text.split())
        game = self._layout.meanings.game
        case = make_case(game, {**found, **self._given})
        for name in found.keys() & self._given.keys():
            if make_case(game, {**found, **self._given, name: found[name]}) != case:
                raise InputError(
                    f"the log has {name}={found[name]}, but {name}={self._given[name]} was given"
                )
        return case


def _is_constant(column: "pd.Series[Any]") -> bool:
    """Tells cheaply that a column has one value; it may miss that, but never claims it wrongly."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.cat.codes
    return column.dtype.kind in "iu" and not column.hasnans and column.min() == column.max()
