"""Finds the columns over which each group header stands, where no rule shows them.

             Two players     Three players
    Seat       1      2      1      2      3

The groups follow each other without a gap, so what is sought is where each one ends. If the page
allows several answers, the columns on which they differ are in doubt.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise, product

from oddsaudit.reading.formats.documents.pdf.rows import Box

_NEAR = 0.6  # ems by which a header may miss the middle or an edge of the columns under it
_EXACT = 0.1  # ems by which it misses them if the columns are just as wide as their text

Extent = tuple[float, float]  # a column's left and right edges
Choices = list[set[range]]  # for each header, the ranges of columns that it may have


def is_centred(box: Box, left: float, right: float) -> bool:
    """Tells whether the box stands in the middle between `left` and `right`."""
    return abs((left + right) / 2 - box.middle) < _NEAR * box.em


def centred_over(box: Box, columns: Sequence[Extent], room: range) -> range:
    """Returns the widest range of columns within `room` over which the box is centred, if any."""
    for width in range(len(room), 0, -1):
        for start in range(room.start, room.stop - width + 1):
            if is_centred(box, columns[start][0], columns[start + width - 1][1]):
                return range(start, start + width)
    return range(0)


def divide_columns(
    headers: Sequence[Box],
    nearest: Sequence[range],
    room: range,
    columns: Sequence[Extent],
    names: Sequence[str],
) -> tuple[list[range], set[int]]:
    """Returns the columns that surely belong to each header, and the columns that are in doubt.

    `nearest` holds the columns at which each header stands, `room` those that all may share, and
    `names` each column's own header.
    """
    choices = _all_choices(headers, nearest, room, columns)
    if exact := _aligned(choices, headers, columns, _EXACT):
        choices = _opening_alike(exact, names) or exact
    else:  # nearness may be chance, and so may names that repeat, unless from the first column on
        near = _aligned(choices, headers, columns, _NEAR)
        whole = _kept(choices, lambda n, group: n > 0 or group.start == room.start)
        choices = _opening_alike(whole, names) or _opening_alike(near, names) or choices
    sure = [range(max(r.start for r in each), min(r.stop for r in each)) for each in choices]
    sure[-1] = range(sure[-1].start, max(group.stop for group in choices[-1]))
    doubted = set(range(min(r.start for r in choices[0]), sure[-1].stop)).difference(*sure)
    return [group or own for group, own in zip(sure, nearest, strict=True)], doubted


def _aligned(
    choices: Choices, headers: Sequence[Box], columns: Sequence[Extent], slack: float
) -> Choices:
    """Keeps the divisions in which all headers are centred, all flush left or all flush right.

    A header may be off by `slack` ems. One that is as wide as its columns passes for any of these.
    """

    def fits(side: int, n: int, group: range) -> bool:
        box = headers[n]
        left, right = box.left - columns[group[0]][0], columns[group[-1]][1] - box.right
        miss = (left, right, (left - right) / 2)[side]
        return min(abs(miss), max(left, right)) < slack * box.em

    return _united([_kept(choices, partial(fits, side)) for side in range(3)])


def _opening_alike(choices: Choices, names: Sequence[str]) -> Choices:
    """Keeps the divisions in which each group opens with the same name, as in 1 2 | 1 2 3."""

    def opens_with(name: str, _: int, group: range) -> bool:
        return names[group.start] == name

    return _united([_kept(choices, partial(opens_with, name)) for name in set(names) - {""}])


def _all_choices(
    headers: Sequence[Box], nearest: Sequence[range], room: range, columns: Sequence[Extent]
) -> Choices:
    """Returns for each header every range of columns that it could have, whatever its alignment.

    A header that stands between two columns may belong to either.
    """
    starts, stops = [], [room.start]
    for box, own in zip(headers, nearest, strict=True):
        starts.append(own.start + (columns[own[0]][1] <= box.left))
        stops.append(own.stop - (box.right <= columns[own[-1]][0]))
    starts.append(room.stop)
    cuts = [range(stop, start + 1) for stop, start in zip(stops, starts, strict=True)]
    choices = [{range(*ends) for ends in product(*pair)} for pair in pairwise(cuts)]
    return _kept(choices, lambda _, group: bool(group))


def _kept(choices: Choices, fits: Callable[[int, range], bool]) -> Choices:
    """Keeps the ranges that fit their header, and border on such a range of each neighbour."""
    kept = [{group for group in each if fits(n, group)} for n, each in enumerate(choices)]
    for n in range(1, len(kept)):
        stops = {group.stop for group in kept[n - 1]}
        kept[n] = {group for group in kept[n] if group.start in stops}
    for n in reversed(range(1, len(kept))):
        starts = {group.start for group in kept[n]}
        kept[n - 1] = {group for group in kept[n - 1] if group.stop in starts}
    return kept


def _united(alternatives: Sequence[Choices]) -> Choices:
    """Returns each header's ranges in all the alternatives, or an empty list if there are none."""
    united = [set[range]().union(*each) for each in zip(*alternatives, strict=True)]
    return united if all(united) else []
