"""Keeps what the tests need of a log: each column's values, and a little about their order."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from oddsaudit.model.game import Case, Key
from oddsaudit.reading.logs.values import DIGITS, Floats, OutcomeForm, Values, rounded
from oddsaudit.stats.samples import Sample
from oddsaudit.stats.sequences import Neighbours, Repeats, mixed

Places = NDArray[np.int64]

OPENING = 2000  # games that are kept one by one
_LARGEST_TAKEN_AS_WHOLE = 1000
_FEWEST_IN_ORDER = 10  # fewer games may be so by chance


class Outcomes:
    """The values in one column of one case, counted as the batches come in."""

    def __init__(self, header: str, form: OutcomeForm, ante: int = 0) -> None:
        self.header, self.form = header, form
        self.ante = ante  # that was added to amounts that are printed net of it
        self.sample = Sample.of([])
        self.first_places: Places = np.empty(0, np.int64)  # of each of the sample's values
        self.opening: Floats = np.empty(0)
        self.neighbours = Neighbours()
        self.is_labelled = False
        self.first_seat = 1  # as the log counts; the sample counts from 1, with 0 for nobody
        self.changes = 0  # runs of equal values
        self._last = np.nan

    def add(self, values: Values, places: Places) -> None:
        """Takes in a batch's values, and notes their order for the tests of independence."""
        distinct, codes = values.distinct, values.codes
        self.count(values, places)
        self.opening = np.append(self.opening, distinct[codes[: OPENING - len(self.opening)]])
        self.neighbours.add(distinct, codes)
        self.is_labelled |= values.is_labelled
        kept = self._kept(distinct)[codes]
        self.changes += int(np.count_nonzero(kept[1:] != kept[:-1])) + bool(kept[0] != self._last)
        self._last = kept[-1]

    def _kept(self, distinct: Floats) -> Floats:
        """Returns the values as they are counted: amounts rounded to `DIGITS`, others unchanged."""
        return rounded(distinct, DIGITS) if self.form is OutcomeForm.AMOUNT else distinct

    def count(self, values: Values, places: Places) -> None:
        """Adds a batch's values to the sample, with the place where each first comes."""
        distinct, codes = self._kept(values.distinct), values.codes
        first_rows = np.searchsorted(np.maximum.accumulate(codes), np.arange(len(distinct)))
        self._set(
            np.append(self.sample.values, distinct),
            np.append(self.sample.games, np.bincount(codes)),
            np.append(self.first_places, places[first_rows]),
        )

    def renumber(self, values: Floats) -> None:
        """Replaces the sample's distinct values by these, one for one."""
        self.opening = values[np.searchsorted(self.sample.values, self.opening)]
        self._set(values, self.sample.games, self.first_places)

    def _set(self, values: Floats, games: Floats, places: Places) -> None:
        """Stores values with their games; equal ones are merged, and keep their first place."""
        self.sample = Sample.of(values, games)
        self.first_places = np.full(len(self.sample.values), np.iinfo(np.int64).max)
        np.minimum.at(self.first_places, np.searchsorted(self.sample.values, values), places)

    @property
    def is_sorted(self) -> bool:
        """Tells whether the log was sorted by this column, so that equal values stand together.

        Where few values are equal, they must also rise or fall, as numbers or as texts.
        """
        if not 1 < self.changes == len(self.sample.values):
            return False
        if self.changes <= self.sample.size / 2:
            return True
        numbers = self.opening.tolist()
        texts = [f"{number - self.ante:.15g}" for number in numbers]  # as `sort` sees them
        return len(numbers) >= _FEWEST_IN_ORDER and any(
            sorted(each) in (each, each[::-1]) for each in (numbers, texts)
        )


@dataclass
class CaseLog:
    """The games of one case in a log, column by column."""

    case: Case
    columns: dict[Key, Outcomes] = field(default_factory=dict)
    totals: dict[str, Outcomes] = field(default_factory=dict)  # of a metric, over all seats
    repeats: Repeats = field(default_factory=Repeats)
    sorted_by_unread: str | None = None  # the header of a column that is none of `columns`
    _roundings: dict[str, float] = field(default_factory=dict)

    @property
    def games(self) -> int:
        return self.repeats.games

    @property
    def sorted_by(self) -> str | None:
        """Returns the header of a column by which these games were sorted, if there is one."""
        headers = (each.header for each in self.columns.values() if each.is_sorted)
        return next(headers, self.sorted_by_unread)

    def rounding(self, metric: str) -> float:
        """Returns how far printing may have moved an amount of this metric; 0 for counts."""
        columns = [each for key, each in self.columns.items() if key.metric == metric]
        if columns[0].form is not OutcomeForm.AMOUNT:
            return 0.0
        if metric not in self._roundings:
            printed = np.concatenate([_as_printed(each) for each in columns])
            largest = max(float(np.abs(each.sample.values).max()) for each in columns)
            self._roundings[metric] = max(rounding_of(printed), _last_place(largest, DIGITS))
        return self._roundings[metric]

    def add(self, columns: dict[Key, Values], places: Places) -> None:
        """Takes in a batch of games: each column, the totals over seats, and each game's hash."""
        hashes = np.zeros(len(places), np.uint64)
        for key, outcomes in self.columns.items():
            outcomes.add(columns[key], places)
            bits = (columns[key].distinct + 0.0).view(np.uint64)
            hashes = mixed(hashes, mixed(bits ^ bits >> np.uint64(32), bits)[columns[key].codes])
        self.repeats.add(hashes, places)
        for metric, outcomes in self.totals.items():
            seats = [columns[key] for key in self.case.keys_of(self.case.metrics[metric])]
            outcomes.count(Values.of(sum(each.distinct[each.codes] for each in seats)), places)


@dataclass(frozen=True)
class GameLog:
    """A whole log once it is read: its cases, and what was assumed or left unread."""

    name: str
    unit: str  # what a place counts: lines, rows or games
    cases: list[CaseLog]
    remarks: list[str]  # what was assumed or skipped
    unread: list[str]  # the headers of columns that no test has seen

    @property
    def games(self) -> int:
        return sum(each.games for each in self.cases)


def _as_printed(outcomes: Outcomes) -> Floats:
    """Returns a column's distinct amounts as the log printed them, before any ante was added."""
    values = outcomes.sample.values
    return np.round(values - outcomes.ante, 2 * DIGITS) if outcomes.ante else values


def _last_place(number: float, digits: int) -> float:
    """Returns the unit of the last of so many significant digits: 0.01 for 12.345 and 4."""
    return 10.0 ** (math.floor(math.log10(max(number, 1e-30))) + 1 - digits)


def rounding_of(values: Floats) -> float:
    """Returns the unit of the last digit that these values were printed to: 0.01 for 1.25, 3.5.

    They may have been printed to decimals or to significant digits. Small whole numbers are taken
    as unrounded, or halving in whole numbers would go unseen.
    """
    largest = float(np.abs(values).max())

    def fits(kept: Floats) -> bool:
        return np.allclose(kept, values, rtol=1e-12, atol=0)

    decimals = next((n for n in range(30) if fits(np.round(values, n))), 30)
    digits = next((n for n in range(2, DIGITS) if fits(rounded(values, n))), DIGITS)
    if decimals == 0 and largest < _LARGEST_TAKEN_AS_WHOLE:
        return _last_place(largest, DIGITS)
    return max(10.0**-decimals, _last_place(largest, digits))
