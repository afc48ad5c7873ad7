"""Finds a table's columns from its rows, and the range of each merged cell."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise, product
from typing import NamedTuple

from oddsaudit.reading.formats.cells import Cell, tagged
from oddsaudit.reading.formats.documents.pdf.groups import centred_over, divide_columns, is_centred
from oddsaudit.reading.formats.documents.pdf.rows import Box, PageRow
from oddsaudit.reading.formats.spans import Span

_LARGEST_GROUP = 20  # columns under one header


class ColumnExtent(NamedTuple):
    """Holds how far the text of one column reaches to the left and to the right."""

    left: float
    right: float

    @property
    def middle(self) -> float:
        """Gives the point halfway between the column's left and right edges."""
        return (self.left + self.right) / 2


def spans_of(rows: Sequence[PageRow]) -> list[Span]:
    """Returns a table's cells, each with its row, its column, and its size if it is merged.

    A cell is tagged if the page does not show which header of a group its column has.
    """
    columns = _columns(rows)
    placed = [list(_placed(row, columns)) for row in rows]
    body = next((n for n, row in enumerate(rows) if len(row.boxes) == len(columns)), 1)
    named = _row_of_names(placed, len(columns))
    doubted: set[int] = set()
    for n in reversed(range(min(body + 1, len(rows) - 1))):
        if len(rows[n].boxes) < len(columns):
            placed[n], doubts = _widened(rows[n], placed[n], columns, rows[n + 1], n < named)
            doubted |= doubts
    taken = [{column for across in ranges for column in across} for ranges in placed]
    spans = []
    for n, (row, ranges) in enumerate(zip(rows, placed, strict=True)):
        for box, across in zip(row.boxes, ranges, strict=True):
            down = _rows_covered(box, across, n, rows, taken)
            for line in down:
                taken[line].update(across)
            area = "" if row.page == rows[0].page else f"page {row.page}"
            is_in_doubt = n > named and across.start in doubted
            text = tagged("which header stands over it", box.text) if is_in_doubt else box.text
            cell = Cell(text, down.start + 1, across.start + 1, area=area)
            spans.append(Span(cell, len(down), len(across)))
    return spans


def _row_of_names(placed: Sequence[Sequence[range]], count: int) -> int:
    """Returns the first row by which each column but the first has had a box to itself."""
    unnamed = set(range(1, count))
    for n, ranges in enumerate(placed):
        unnamed -= {across.start for across in ranges if len(across) == 1}
        if not unnamed:
            return n
    return 1


def _columns(rows: Sequence[PageRow]) -> list[ColumnExtent]:
    """Finds a table's columns from its fullest rows, and adds those that only other rows have."""
    fullest = sorted(rows, key=lambda row: -len(row.boxes))
    full = [row.boxes for row in fullest if len(row.boxes) == len(fullest[0].boxes)]
    columns = [_around(boxes) for boxes in zip(*full, strict=True)]
    if any(a.right > b.left for a, b in pairwise(columns)):
        columns = [_around([box]) for box in full[-1]]
    for row in fullest:
        for box in row.boxes if len(row.boxes) > 1 else ():
            under = _under(box, columns)
            if len(under) == 1 and 2 * len(row.boxes) > len(columns):
                columns[under[0]] = _around([box, columns[under[0]]])
            elif not under and not _lies_between(box, row, columns):
                columns = sorted([*columns, _around([box])])
    return columns


def _around(parts: Iterable[Box | ColumnExtent]) -> ColumnExtent:
    """Returns the narrowest extent that holds all these boxes and columns."""
    lefts, rights = zip(*((part.left, part.right) for part in parts), strict=True)
    return ColumnExtent(min(lefts), max(rights))


def _under(box: Box, columns: Sequence[ColumnExtent]) -> list[int]:
    """Returns the indexes of the columns that the box overlaps."""
    return [n for n, (left, right) in enumerate(columns) if left < box.right and box.left < right]


def _lies_between(box: Box, row: PageRow, columns: Sequence[ColumnExtent]) -> bool:
    """Tells whether a box that overlaps no column has one next to it that its row leaves free."""
    after = sum(column.right <= box.left for column in columns)
    used = {n for other in row.boxes for n in _under(other, columns)}
    return any(0 <= n < len(columns) and n not in used for n in (after - 1, after))


def _placed(row: PageRow, columns: Sequence[ColumnExtent]) -> Iterator[range]:
    """Yields the range of columns that each box of a row stands in. Two boxes never share one."""
    free = 0
    for n, box in enumerate(row.boxes):
        allowed = range(free, max(free + 1, len(columns) - len(row.boxes) + n + 1))
        under = [
            m for m in _between_rules(box, row, columns) or _under(box, columns) if m in allowed
        ]
        if not under:
            near = (m for m in allowed if m < len(columns))
            under = [min(near, key=lambda m: abs(columns[m].middle - box.middle), default=free)]
        yield range(under[0], under[-1] + 1)
        free = under[-1] + 1


def _between_rules(box: Box, row: PageRow, columns: Sequence[ColumnExtent]) -> list[int]:
    """Returns the columns between the vertical rules around a box, if it is alone there."""
    y = box.first - 0.3 * box.em
    left, right = row.rules.down(-1e6, box.left + 1, y), row.rules.down(box.right - 1, 1e6, y)
    if not left or not right:
        return []
    start, end = left[-1].at, right[0].at
    is_alone = sum(start < other.middle < end for other in row.boxes) == 1
    inside = [n for n, column in enumerate(columns) if start < column.middle < end]
    # A mere frame around the table, or rules between groups of columns, merge no numbers.
    return (
        inside
        if is_alone and (len(inside) == 1 or not box.is_figure or is_centred(box, start, end))
        else []
    )


def _widened(
    row: PageRow, ranges: list[range], columns: Sequence[ColumnExtent], below: PageRow, is_top: bool
) -> tuple[list[range], set[int]]:
    """Returns the columns that each box of a row speaks for, and the columns that are in doubt.

    `ranges` holds the columns at which the boxes stand. `is_top` tells that the row lies above the
    columns' own names, so that its boxes may be the headers of groups.
    """
    if repeating := _repeating_groups(ranges, below, len(columns)):
        return [*ranges[: -len(repeating)], *repeating], set()
    names = [""] * len(columns)
    for box, across in zip(below.boxes, _placed(below, columns), strict=True):
        names[across.start : across.start + 1] = [box.text]
    widened, unruled = _widened_by_rules(row, ranges, columns, below)
    # A box with no name below it is one column's own header, and parts the groups beside it.
    heads = [n for n in unruled if is_top and any(names[ranges[n].start : ranges[n].stop])]
    doubted: set[int] = set()
    for _, run in groupby(heads, lambda n: n - heads.index(n)):
        neighbours = list(run)
        at = slice(neighbours[0], neighbours[-1] + 1)
        if _are_groups(ranges[at], names):
            room = _room(widened, at.start, at.stop, columns)
            widened[at], doubts = divide_columns(row.boxes[at], ranges[at], room, columns, names)
            doubted |= doubts
            unruled = [n for n in unruled if n not in neighbours]
    for n in unruled:
        room = _room(widened, n, n + 1, columns)
        widened[n] = centred_over(row.boxes[n], columns, room) or ranges[n]
    return widened, doubted


def _widened_by_rules(
    row: PageRow, ranges: list[range], columns: Sequence[ColumnExtent], below: PageRow
) -> tuple[list[range], list[int]]:
    """Returns each box's columns as far as rules show them, and the indexes of the other boxes.

    A box in the first column stays there, and is not among those others.
    """
    widened, unruled = list(ranges), []
    for n, (box, across) in enumerate(zip(row.boxes, ranges, strict=True)):
        if across.start and not _between_rules(box, row, columns):
            room = _room(widened, n, n + 1, columns)
            if underlined := _underlined(box, row, below, columns, room):
                widened[n] = underlined
            else:
                unruled.append(n)
    return widened, unruled


def _are_groups(ranges: Sequence[range], names: Sequence[str]) -> bool:
    """Tells whether several boxes head groups of columns, and are no first lines of single names.

    That shows in a column between two of them, or in a name that comes twice below.
    """
    given = list(filter(None, names))
    return any(a.stop < b.start or len(set(given)) < len(given) for a, b in pairwise(ranges))


def _room(ranges: Sequence[range], start: int, stop: int, columns: Sequence[ColumnExtent]) -> range:
    """Returns the columns between the neighbours of the boxes `start:stop`, but never the first."""
    last = ranges[stop].start if stop < len(ranges) else len(columns)
    return range(ranges[start - 1].stop if start else 1, last)


def _repeating_groups(ranges: Sequence[range], below: PageRow, count: int) -> list[range]:
    """Returns the columns of a row's last headers, if the names below repeat, as in a b a b."""
    names = [""] * (count - len(below.boxes)) + [box.text for box in below.boxes]
    for rounds, stop in product(range(len(ranges), 1, -1), range(count, ranges[-1].stop - 1, -1)):
        for size in range(min(stop // rounds, _LARGEST_GROUP), 1, -1):
            start = stop - rounds * size
            if names[start:stop] != names[stop - size : stop] * rounds or not names[start]:
                continue
            groups = [range(at, at + size) for at in range(start, stop, size)]
            fits = all(set(r) <= set(g) for r, g in zip(ranges[-rounds:], groups, strict=True))
            is_whole = names[start] not in names[:start] and names[start] not in names[stop:]
            if fits and is_whole and all(across.stop <= start for across in ranges[:-rounds]):
                return groups
    return []


def _underlined(
    box: Box, row: PageRow, below: PageRow, columns: Sequence[ColumnExtent], room: range
) -> range:
    r"""Returns the columns over which a short rule under a header runs, such as a \cmidrule.

    The range is empty unless there is such a rule, and it stays within the columns `room`.
    """
    for rule in row.rules.across(box.last, below.first, box.middle):
        inside = [n for n, column in enumerate(columns) if rule.start < column.middle < rule.end]
        if inside and inside[0] in room and inside[-1] in room:
            return range(inside[0], inside[-1] + 1)
    return range(0)


def _rows_covered(
    box: Box, across: range, n: int, rows: Sequence[PageRow], taken: list[set[int]]
) -> range:
    """Returns the rows that a box of row `n` covers, which are several if its cell is merged.

    Those are the rows that no rule parts from it, or else those in whose middle it stands. `across`
    is its columns, and `taken` holds the columns that are filled in each row.
    """
    top, bottom = n, n + 1
    while top > 0 and _is_open(box, across, rows[top - 1 : top + 1], taken[top - 1]):
        top -= 1
    while bottom < len(rows) and _is_open(
        box, across, rows[bottom - 1 : bottom + 1], taken[bottom]
    ):
        bottom += 1
    if bottom - top > 1:
        return range(top, bottom)
    centre, last = (box.first + box.last) / 2, n
    others = [other for other in rows[n].boxes if other is not box]
    if not others or centre < max(min(other.last for other in others), rows[n].last) + 0.3 * box.em:
        return range(n, n + 1)
    while last + 1 < len(rows) and taken[last + 1].isdisjoint(across):
        if (rows[n].first + rows[last + 1].last) / 2 > centre + 0.4 * box.em:
            break
        last += 1
    return range(n, last + 1)


def _is_open(box: Box, across: range, pair: Sequence[PageRow], taken: set[int]) -> bool:
    """Tells whether a box's cell covers two rows: a rule parts them, but not at this box."""
    above, below = pair
    if above.page != below.page or not taken.isdisjoint(across):
        return False
    top, bottom = above.last, below.first
    others = [other for other in below.boxes if not other.overlaps(box)]
    is_ruled = any(above.rules.across(top, bottom, other.middle) for other in others)
    return is_ruled and not above.rules.across(top, bottom, box.middle)
