"""A column's label, from the header cells that stand above it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from oddsaudit.base.fields import quote
from oddsaudit.reading.claims.keys import GridSetup
from oddsaudit.reading.claims.labels import NOTHING, Label, is_understood
from oddsaudit.reading.claims.vocabulary import vocabulary
from oddsaudit.reading.formats.cells import Cell, Row, cell_at, is_blank
from oddsaudit.reading.options.columns import column_advice


class Column(NamedTuple):
    number: int
    head: Cell  # with the text of all its header cells
    label: Label
    captions: tuple[Cell, ...] = ()  # header cells that are no part of its name

    def __str__(self) -> str:
        return quote(self.head.text)

    def advice(self, meaning: str) -> str:
        """Returns the option that gives this column that meaning."""
        return column_advice(self.head.text, meaning, self.number)


class HeaderReader:
    def __init__(self, setup: GridSetup) -> None:
        self._game = setup.game
        self._options = setup.options

    def columns(self, head: Sequence[Row], width: int, first: Row) -> list[Column]:
        """`first` is the table's first row, where a column without a header has its place."""
        columns = []
        above = list(header_stacks(head, width))
        names = [" ".join(cell.text for cell in stack) for stack in above]
        for number, meaning in enumerate(self._options.columns.of_row(names), 1):
            stack, name = above[number - 1], names[number - 1]
            if stack and not meaning:
                columns.append(self._column(number, stack))
            else:
                cell = stack[-1] if stack else cell_at([*head, first][0], number)
                label = self._options.stated(meaning, name) if meaning else NOTHING
                columns.append(Column(number, cell._replace(text=name), label))
        for index, (left, column) in enumerate(pairwise(list(columns)), 1):
            if column.head.spanned and column.label == left.label and not column.label.key:
                advice = f"say what each holds, as in {column_advice(str(index + 1), 'se')}"
                doubt = f"{column} spans several columns; {advice}"
                columns[index] = column._replace(label=column.label.with_doubt(doubt))
        return columns

    def _column(self, number: int, stack: list[Cell]) -> Column:
        """The name is as much of the stack, from the bottom up, as is understood."""
        for start in range(len(stack)):
            head = stack[-1]._replace(text=" ".join(cell.text for cell in stack[start:]))
            label = self._options.label(head.text)
            if is_understood(label, self._game):
                above = tuple(stack[:start])
                return Column(number, head, self._doubted(label, above, head), above)
        head = stack[-1]._replace(text=" ".join(cell.text for cell in stack))
        return Column(number, head, self._options.label(head.text))

    def _doubted(self, label: Label, above: tuple[Cell, ...], head: Cell) -> Label:
        """Unknown words over a short name may be the first half of another name."""
        words = vocabulary(self._game)
        metric = words.metric(label.words)
        is_whole = len(label.words) > 1 or (metric and words.stems(metric.name) == label.words)
        unread = [c for c in above if not is_understood(self._options.label(c.text), self._game)]
        if label.key or label.stated or is_whole or not unread:
            return label
        advice = column_advice(f"{' '.join(cell.text for cell in above)} {head.text}", head.text)
        doubt = f"{quote(unread[-1].text)} is not understood; if it changes nothing, use {advice}"
        return label.with_doubt(doubt)


def header_stacks(head: Sequence[Row], width: int) -> Iterator[list[Cell]]:
    """Each column's header cells, from the top. A cell spans the empty ones to its right."""
    spans: list[Cell | None] = [None] * len(head)
    for number in range(1, width + 1):
        cells = [cell_at(row, number) for row in head]
        own = [index for index, cell in enumerate(cells) if not is_blank(cell.text)]
        for index in own:
            if not cells[index].spanned:
                spans[index:] = [None] * (len(head) - index)
            spans[index] = cells[index]
        stack = [cell for cell in spans[: own[-1] + 1] if cell] if own else []
        texts = ["", *(cell.text for cell in stack)]
        yield [cell for cell, above in zip(stack, texts, strict=False) if cell.text != above]
