"""How many deals lead to each first position, counted in whole numbers.

Ranks are dealt one at a time, each split in every possible way among the seats that still have
room. A seat holds the rank if it got an odd number of its cards. First come the ranks that stay in
play, in the order of their holders so that each mix is built once. The odd rank then has to go to
the seats with an odd amount of room, and ranks that are discarded whole fill the rest.

Unfinished deals are a sparse matrix, with a row for each mix of holders and a column for each
amount of room that the seats can have left. Dealing one more rank is then a matrix product. To keep
its entries within 64 bits, what all of a row's entries have in common is kept apart as a factor.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import combinations_with_replacement
from math import comb, gcd
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from oddsaudit.games.old_maid.solver.circle_positions import Circle, Counts, Integers

Split = tuple[int, ...]  # a number of cards for each seat
Ways = NDArray[np.object_]  # Python's integers: four players can be dealt 53 cards in 10²⁹ ways


class _Sharing(NamedTuple):
    """The splits that give a rank one set of holders. Each arises in factor × weight ways."""

    splits: Integers
    weights: Integers
    factor: int


class _Deals(NamedTuple):
    """Unfinished deals: a mix leaves a room in factors[mix] × weights[mix, room] ways."""

    counts: Counts  # for each mix
    latest: Integers  # for each mix, the holders' column of the rank dealt last; ascending
    factors: Ways
    rooms: Integers  # in each row, the cards that each seat has yet to get
    weights: sparse.csr_array


@lru_cache(maxsize=1)  # a sweep over who draws first has one deal
def count_deals(circle: Circle) -> tuple[Counts, Ways]:
    """Lists what can be left after the first discards, and how many deals leave each."""
    cards = circle.ranks * circle.copies + circle.odd_copies
    room = [len(range(seat, cards, circle.players)) for seat in range(circle.players)]
    deals = _Deals(
        counts=np.zeros((1, len(circle.holders)), np.int16),
        latest=np.array([0]),
        factors=np.array([1], object),
        rooms=np.array([room], np.int16),
        weights=sparse.csr_array(np.array([[1]])),
    )
    sharings = [_sharing(circle, column) for column in range(1, circle.first_odd)]
    finished = [_finish(circle, deals)]
    for undealt in range(circle.ranks, 0, -1):
        deals = _keep_another_rank(deals, sharings, undealt)
        finished.append(_finish(circle, deals))
    counts, ways = map(np.concatenate, zip(*finished, strict=True))
    return counts, ways


def _sharing(circle: Circle, column: int) -> _Sharing:
    """Lists the ways to split a rank's cards so that the holders of this column keep one each."""
    splits = list(_splits(circle.copies, tuple(circle.holds[column].tolist())))
    ways = [_multinomial(split) for split in splits]
    return _Sharing(np.array(splits, np.int16), np.array(ways) // gcd(*ways), gcd(*ways))


def _keep_another_rank(deals: _Deals, sharings: list[_Sharing], undealt: int) -> _Deals:
    """Extends the unfinished deals by one more rank that stays in play."""
    rooms, steps = _room_steps(deals.rooms, sharings)
    parts, all_weights = [], []
    for column, (sharing, step) in enumerate(zip(sharings, steps, strict=True), start=1):
        weights = deals.weights[: int(np.count_nonzero(deals.latest <= column))] @ step
        mixes = np.flatnonzero(np.diff(weights.indptr))
        counts = deals.counts[mixes]
        counts[:, column] += 1
        # Any undealt rank can be the new one, and the order of those with the same holders is moot.
        factors = deals.factors[mixes] * (sharing.factor * undealt) // counts[:, column].tolist()
        parts.append((counts, np.full(len(mixes), column), factors))
        all_weights.append(weights[mixes])
    counts, latest, factors = map(np.concatenate, zip(*parts, strict=True))
    return _Deals(counts, latest, factors, rooms, sparse.vstack(all_weights, format="csr"))


def _room_steps(
    rooms: Integers, sharings: list[_Sharing]
) -> tuple[Integers, list[sparse.csr_array]]:
    """The rooms that one more rank can leave, and for each sharing its weights from old to new."""
    left = rooms[:, None] - np.concatenate([sharing.splits for sharing in sharings])
    old, split = np.nonzero((left >= 0).all(axis=2))
    left = left[old, split]
    _, examples, new = np.unique(_keys(left), return_index=True, return_inverse=True)
    weights = np.concatenate([sharing.weights for sharing in sharings])[split]
    owners = np.repeat(range(len(sharings)), [len(sharing.splits) for sharing in sharings])[split]
    steps = [
        sparse.csr_array((weights[its], (old[its], new[its])), shape=(len(rooms), len(examples)))
        for its in (owners == owner for owner in range(len(sharings)))
    ]
    return left[examples], steps


def _finish(circle: Circle, deals: _Deals) -> tuple[Counts, Ways]:
    """Deal the odd rank and those discarded whole. All rooms of a mix have the same odd seats."""
    # The order of the seats does not matter, so sorting lets most rooms come from the cache.
    rooms = map(tuple, np.sort(deals.rooms).tolist())
    endings = np.array([_ways_to_finish(circle, room) for room in rooms], object)
    firsts, its_rooms = deals.weights.indptr[:-1], deals.weights.indices
    odd_seats = circle.seats(deals.rooms[its_rooms[firsts]] % 2 == 1)
    ways = deals.factors * np.add.reduceat(deals.weights.data * endings[its_rooms], firsts)
    mixes = np.flatnonzero(ways)
    mixes = mixes[np.argsort(circle.number(deals.counts[mixes]))]
    counts = deals.counts[mixes]
    counts[np.arange(len(mixes)), circle.column_of[odd_seats[mixes]]] = 1
    return counts, ways[mixes]


@lru_cache(maxsize=1 << 14)
def _ways_to_finish(circle: Circle, room: Split) -> int:
    """Counts the ways to fill this room with the odd rank and ranks discarded whole."""
    odd_room = tuple(cards % 2 for cards in room)
    return _ways_to_fill(room, _splits(circle.odd_copies, odd_room), circle.copies)


def _ways_to_fill(room: Split, splits: Iterable[Split], copies: int) -> int:
    """The ways to fill this room with one rank, split as listed, and ranks discarded whole."""
    return sum(
        _multinomial(split)
        * _ways_to_discard(tuple(sorted(a - b for a, b in zip(room, split, strict=True))), copies)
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


def _keys(rows: Integers) -> Integers:
    """One number for each row, equal where the rows are."""
    return np.asarray(np.ravel_multi_index(tuple(rows.T), rows.max(axis=0, initial=0) + 1))
