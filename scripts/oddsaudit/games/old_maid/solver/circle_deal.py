"""How many deals lead to each first position, counted in whole numbers.

Ranks are dealt one at a time, each split in every possible way among the seats that still have
room. A seat holds the rank if it got an odd number of its cards. First come the ranks that stay in
play, in the order of their holders so that each mix is built once. The odd rank then has to go to
the seats with an odd amount of room, and ranks that are discarded whole fill the rest.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import combinations_with_replacement
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsaudit.games.old_maid.solver.circle_positions import Circle, Counts, Integers

Split = tuple[int, ...]  # a number of cards for each seat
Ways = NDArray[np.object_]  # Python's integers: four players can be dealt 53 cards in 10²⁹ ways


class _Deals(NamedTuple):
    """Unfinished deals, in rows."""

    counts: Counts
    room: NDArray[np.int16]  # the cards that each seat has yet to get
    latest: Integers  # the column of the rank dealt last
    ways: Ways


@lru_cache(maxsize=1)  # a sweep over who draws first has one deal
def count_deals(circle: Circle) -> tuple[Counts, Ways]:
    """What can be left after the first discards, and the number of deals that leave it."""
    cards = circle.ranks * circle.copies + circle.odd_copies
    room = [len(range(seat, cards, circle.players)) for seat in range(circle.players)]
    deals = _Deals(
        counts=np.zeros((1, len(circle.holders)), np.int16),
        room=np.array([room], np.int16),
        latest=np.array([0]),
        ways=np.array([1], object),
    )
    finished = [_finish(circle, deals)]
    for undealt in range(circle.ranks, 0, -1):
        deals = _keep_another_rank(circle, deals, undealt)
        finished.append(_finish(circle, deals))
    counts, ways = map(np.concatenate, zip(*finished, strict=True))
    return counts, ways


def _keep_another_rank(circle: Circle, deals: _Deals, undealt: int) -> _Deals:
    by_column = (_join(_deal_rank(circle, deals, column)) for column in range(1, circle.first_odd))
    longer = _join(_merge_alike(circle, part) for part in by_column)
    # Any undealt rank can be the new one, and the order of those with the same holders is moot.
    alike = longer.counts[np.arange(len(longer.counts)), longer.latest]
    return longer._replace(ways=longer.ways * undealt // alike.astype(object))


def _deal_rank(circle: Circle, deals: _Deals, column: int) -> Iterator[_Deals]:
    """Add one rank to the deals, in each way that gives it this column's holders."""
    in_order = np.flatnonzero(deals.latest <= column)
    for split in _splits(circle.copies, tuple(circle.holds[column].tolist())):
        room = deals.room[in_order] - np.array(split, np.int16)
        fits = (room >= 0).all(axis=1)
        rows = in_order[fits]
        counts = deals.counts[rows]
        counts[:, column] += 1
        ways = deals.ways[rows] * _multinomial(split)
        yield _Deals(counts, room[fits], np.full(len(rows), column), ways)


def _merge_alike(circle: Circle, deals: _Deals) -> _Deals:
    keys = _keys(np.column_stack([circle.number(deals.counts), deals.room]))
    rows, ways = _add_up(keys, deals.ways)
    return _Deals(deals.counts[rows], deals.room[rows], deals.latest[rows], ways)


def _finish(circle: Circle, deals: _Deals) -> tuple[Counts, Ways]:
    _, examples, which = np.unique(_keys(deals.room), return_index=True, return_inverse=True)
    endings = [_ways_to_finish(circle, tuple(room)) for room in deals.room[examples].tolist()]
    rows, ways = _add_up(circle.number(deals.counts), deals.ways * np.array(endings, object)[which])
    rows, ways = rows[ways > 0], ways[ways > 0]
    counts = deals.counts[rows]
    counts[np.arange(len(rows)), circle.column_of[circle.seats(deals.room[rows] % 2 == 1)]] = 1
    return counts, ways


def _ways_to_finish(circle: Circle, room: Split) -> int:
    odd_room = tuple(cards % 2 for cards in room)
    return _ways_to_fill(room, _splits(circle.odd_copies, odd_room), circle.copies)


def _ways_to_fill(room: Split, splits: Iterable[Split], copies: int) -> int:
    """The ways to fill this room with one rank, split as listed, and ranks discarded whole."""
    return sum(
        _multinomial(split)
        * _ways_to_discard(tuple(a - b for a, b in zip(room, split, strict=True)), copies)
        for split in splits
    )


@lru_cache(maxsize=1 << 14)
def _ways_to_discard(room: Split, copies: int) -> int:
    """The ways to fill this room with ranks of which every seat gets an even number."""
    if min(room) < 0:
        return 0
    if copies == 2 or not any(room):
        return _multinomial(tuple(cards // 2 for cards in room))
    return _ways_to_fill(room, _splits(copies, (0,) * len(room)), copies)


def _splits(copies: int, parities: Split) -> Iterator[Split]:
    """Every way to share out a rank's cards so that just the marked seats get an odd number."""
    seats = range(len(parities))
    if sum(parities) <= copies:
        for with_pair in combinations_with_replacement(seats, (copies - sum(parities)) // 2):
            yield tuple(parities[seat] + 2 * with_pair.count(seat) for seat in seats)


def _multinomial(split: Split) -> int:
    ways, placed = 1, 0
    for cards in split:
        placed += cards
        ways *= comb(placed, cards)
    return ways


def _join(parts: Iterable[_Deals]) -> _Deals:
    return _Deals(*map(np.concatenate, zip(*parts, strict=True)))


def _keys(rows: Integers) -> Integers:
    """One number for each row, equal where the rows are."""
    return np.asarray(np.ravel_multi_index(tuple(rows.T), rows.max(axis=0, initial=0) + 1))


def _add_up(keys: Integers, ways: Ways) -> tuple[Integers, Ways]:
    """For each different key: a row that has it, and the sum of the ways of all that do."""
    order = np.argsort(keys, kind="stable")
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    return order[starts], np.add.reduceat(ways[order], starts)
