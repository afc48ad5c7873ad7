"""Reads each column's label from the header cells that stand above it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from oddsaudit.base.fields import quote
from oddsaudit.reading.claims.labels import NOTHING, Label, is_understood
from oddsaudit.reading.claims.options import Options
from oddsaudit.reading.claims.vocabulary import vocabulary
from oddsaudit.reading.formats.cells import Cell, Row, cell_at, is_blank
from oddsaudit.reading.options.columns import column_advice


class Column(NamedTuple):
    """One column of a table, with its position from 1, its header and what that header says."""

    number: int
    head: Cell  # with the text of all its header cells
    label: Label
    captions: tuple[Cell, ...] = ()  # header cells that are no part of its name

    def __str__(self) -> str:
        return quote(self.head.text)

    def advice(self, meaning: str) -> str:
        """Returns the `--column` option that gives this column that meaning."""
        return column_advice(self.head.text, meaning, self.number)


def read_columns(head: Sequence[Row], width: int, first: Row, options: Options) -> list[Column]:
    """Returns a table's columns, each labelled by `--column` or else by its header cells.

    `first` is the table's first row of numbers, where a column without a header has its place.
    """
    columns = []
    stacks = list(header_stacks(head, width))
    names = [_joined(stack) for stack in stacks]
    for number, meaning in enumerate(options.columns.of_row(names), 1):
        stack, name = stacks[number - 1], names[number - 1]
        if stack and not meaning:
            columns.append(_read_column(number, stack, options))
        else:
            cell = stack[-1] if stack else cell_at([*head, first][0], number)
            label = options.stated(meaning, name) if meaning else NOTHING
            columns.append(Column(number, cell._replace(text=name), label))
    for index, (left, column) in enumerate(pairwise(list(columns)), 1):
        if column.head.spanned and column.label == left.label and not column.label.key:
            advice = f"say what each holds, as in {column_advice(str(index + 1), 'se')}"
            doubt = f"{column} spans several columns; {advice}"
            columns[index] = column._replace(label=column.label.with_doubt(doubt))
    return columns


def _read_column(number: int, stack: list[Cell], options: Options) -> Column:
    """Names a column by as many of its header cells, from the bottom up, as are understood.

    The cells above those become its captions.
    """
    for start in range(len(stack)):
        head = stack[-1]._replace(text=_joined(stack[start:]))
        label = options.label(head.text)
        if is_understood(label, options.game):
            above = tuple(stack[:start])
            return Column(number, head, _with_doubt_on_above(label, above, head, options), above)
    head = stack[-1]._replace(text=_joined(stack))
    return Column(number, head, options.label(head.text))


def _with_doubt_on_above(
    label: Label, above: Sequence[Cell], head: Cell, options: Options
) -> Label:
    """Adds a doubt to a short name under unknown words, which may be the name's first half."""
    words = vocabulary(options.game)
    metric = words.metric(label.words)
    is_whole = len(label.words) > 1 or (metric and words.stems(metric.name) == label.words)
    unread = [c for c in above if not is_understood(options.label(c.text), options.game)]
    if label.key or label.stated or is_whole or not unread:
        return label
    advice = column_advice(_joined([*above, head]), head.text)
    doubt = f"{quote(unread[-1].text)} is not understood; if it changes nothing, use {advice}"
    return label.with_doubt(doubt)


def _joined(cells: Sequence[Cell]) -> str:
    """Joins the texts of header cells into one name."""
    return " ".join(cell.text for cell in cells)


def header_stacks(head: Sequence[Row], width: int) -> Iterator[list[Cell]]:
    """Yields each column's header cells, from the top.

    A name spans the empty cells to its right.
    """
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
