"""Keeps account of one grid while it is read, so that no number is lost in silence.

A reader enters only what it has used. The numbers that were not checked are all the others, so a
number that the reader overlooks is listed, and never vouched for.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import filterfalse
from operator import itemgetter
from typing import NamedTuple

from oddsaudit.base.fields import quote
from oddsaudit.model.claim import Unchecked
from oddsaudit.reading.formats.cells import Cell

_MOST_CAUSES = 100


class BadCellError(Exception):
    """Reports bad cells, each with its message. Only their own row or cell is given up."""

    def __init__(self, *faults: tuple[Cell, str]) -> None:
        super().__init__()
        self.faults = faults

    @property
    def cause(self) -> str:
        """The message of the first fault."""
        return self.faults[0][1]


class Excuse(NamedTuple):
    """Why a cell's numbers were not checked, with the remedy."""

    reason: str
    context: str = ""  # the cell's header, if its own text says too little
    source: str = ""  # if it is not the file


class Messages:
    """Collects messages about cells, and gives one line for each cause, with its first place."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._causes: dict[str, dict[tuple[int, int, str], str]] = {}

    def __bool__(self) -> bool:
        return bool(self._causes)

    def add(self, cell: Cell, words: str, place: str = "") -> None:
        """Notes a message about a cell, under `place` if that is given.

        Messages that differ only in quoting their own cell have one cause.
        """
        places = self._causes.setdefault(words.replace(quote(cell.text), ""), {})
        places.setdefault((cell.line, cell.column, place or cell.place), words)

    def lines(self) -> list[str]:
        """Returns one line for each cause, in the order of the file."""
        lines = []
        for places in sorted(self._causes.values(), key=min)[:_MOST_CAUSES]:
            first, others = min(places), len(places) - 1
            more = f" (and {others:,} more like it)" if others else ""
            lines.append(f"{self._name}, {first[-1]}{more}: {places[first]}")
        if (unlisted := len(self._causes) - _MOST_CAUSES) > 0:
            lines.append(f"{self._name}: and {unlisted:,} more causes")
        return lines


class Ledger:
    """Holds a grid's problems, its remarks, and the numbers that have been used."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.problems = Messages(name)
        self.remarks = Messages(name)
        self._whole: set[Cell] = set()
        self._parts: set[tuple[str, int, int, str]] = set()
        self._excuses: dict[tuple[str, int, int], Excuse] = {}

    def refuse(self, error: BadCellError) -> None:
        """Enters each bad cell of the error as a problem, for which the grid will be refused."""
        for cell, cause in error.faults:
            self.problems.add(cell, cause)

    def use(self, cells: Iterable[Cell]) -> None:
        """Enters cells that were read whole, as a value, a parameter, an error or a label."""
        self._whole.update(cells)

    def use_parts(self, cell: Cell, numbers: Iterable[str]) -> None:
        """Enters some of a cell's numbers as used, such as the "0.54" of "0.54 ± 0.01"."""
        self._parts.update((cell.area, cell.line, cell.column, number) for number in numbers)

    def has_used(self, cell: Cell, number: str) -> bool:
        """Tells whether `use_parts` has entered this number of this cell."""
        return (cell.area, cell.line, cell.column, number) in self._parts

    def unused(self, cells: Iterable[Cell]) -> Iterator[Cell]:
        """Yields the cells that were not used whole. A merged cell counts once."""
        unused = filterfalse(self._whole.__contains__, filter(itemgetter(0), cells))
        return (cell for cell in unused if not cell.spanned)

    def excuse(self, cell: Cell, excuse: Excuse) -> None:
        """Notes the reason to show if the cell ends up as not checked. The first reason counts."""
        self._excuses.setdefault((cell.area, cell.line, cell.column), excuse)

    def unchecked(
        self, cells: Iterable[Cell], numbers_in: Callable[[Cell], Iterable[str]], reason: str
    ) -> Iterator[tuple[Cell, Unchecked]]:
        """Yields each number in these cells that was not used.

        `reason` is for the cells that have no excuse.
        """
        for cell in self.unused(cells):
            spot = cell.area, cell.line, cell.column
            why, context, source = self._excuses.get(spot, Excuse(reason))
            for number in numbers_in(cell):
                if not self.has_used(cell, number):
                    where = source or self.name, cell.place
                    yield cell, Unchecked(*where, number, why, context or cell.text)
