"""What reading a file has to tell its user: problems, numbers not checked, and remarks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from oddsaudit.base.fields import quote
from oddsaudit.model.claim import Unchecked
from oddsaudit.reading.formats.cells import Cell, Row, words_of_row

_MOST_PROBLEMS = 1000
_MOST_REMARKS = 20  # of each kind

_Messages = dict[str, tuple[int, int]]  # each with its line and column, to sort by


class BadCellError(Exception):
    """Ends the reading of one row or cell, so that the others can still be read."""

    def __init__(self, *faults: tuple[Cell, str]) -> None:
        super().__init__()
        self.faults = faults


class Log:
    """For one grid. Messages come out in the order of the file, each once."""

    def __init__(self, name: str) -> None:
        self.problem_count = 0
        self.name = name
        self._problems: _Messages = {}
        self._remarks: defaultdict[str, _Messages] = defaultdict(dict)
        self._unchecked: dict[Cell, list[Unchecked]] = {}

    def problem(self, cell: Cell, cause: str) -> None:
        self.problem_count += 1
        self._problems[f"{self.name}, {cell.place}: {cause}"] = cell.line, cell.column

    def caught(self, error: BadCellError) -> None:
        for cell, cause in error.faults:
            self.problem(cell, cause)

    def remark(self, cell: Cell, kind: str, detail: str) -> None:
        self._remarks[kind][f"{self.name}, {cell.place}: {kind} {detail}"] = cell.line, cell.column

    def skipped(self, row: Row, why: str) -> None:
        message = f"{self.name}, {row[0].row_place}: skipped {quote(words_of_row(row))}, {why}"
        self._remarks["skipped"][message] = row[0].line, row[0].column

    def not_checked(
        self, cell: Cell, numbers: Iterable[str], reason: str, context: str, source: str = ""
    ) -> None:
        """All such numbers of one cell. A merged cell's count once."""
        source = source or self.name
        if not cell.spanned and (
            listed := [Unchecked(source, cell.place, n, reason, context) for n in numbers]
        ):
            self._unchecked.setdefault(cell, listed)

    def unchecked(self) -> list[Unchecked]:
        in_order = sorted(self._unchecked, key=lambda cell: (cell.line, cell.column))
        return [number for cell in in_order for number in self._unchecked[cell]]

    def problems(self) -> list[str]:
        return list(self._first(self._problems, _MOST_PROBLEMS, "problems"))

    def remarks(self) -> list[str]:
        return [
            message
            for kind, messages in self._remarks.items()
            for message in self._first(messages, _MOST_REMARKS, f"{kind} in the same way")
        ]

    def _first(self, messages: _Messages, most: int, what: str) -> Iterator[str]:
        yield from sorted(messages, key=messages.__getitem__)[:most]
        if len(messages) > most:
            yield f"{self.name}: and {len(messages) - most:,} more {what}"
