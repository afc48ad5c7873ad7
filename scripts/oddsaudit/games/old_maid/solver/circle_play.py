"""Every position that play can reach from the deals, and every draw between two of them.

A draw moves one rank out of the source's hand and into or out of the drawer's, so it flips those
two seats in the rank's holders. Its chance is the share of the source's hand with those holders.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from oddsaudit.games.old_maid.solver.circle_flow import Chances, DrawChain
from oddsaudit.games.old_maid.solver.circle_positions import Circle, Counts, Flags, Integers

NOBODY = -1
_BATCH = 1 << 15  # positions whose draws are worked out at once


@dataclass(frozen=True)
class Play:
    """The chain of a circle's positions, with what each position and draw means for the metrics."""

    chain: DrawChain
    starts: Integers  # for each deal, its position
    drawers: Integers  # for each position; when the game is over, the loser
    picks_maid: Flags  # for each draw
    first_out: Integers  # for each draw, the seat whose hand it empties before any other's


class _Positions(NamedTuple):
    """Many positions, one in each row."""

    counts: Counts
    drawers: Integers


class _Draws(NamedTuple):
    """Many draws, each from one position to another."""

    origins: Integers
    targets: Integers
    chances: Chances
    picks_maid: Flags
    first_out: Integers


class _Register:
    """Gives positions the indices 0, 1, 2, ... as they are met, and queues them for a visit."""

    def __init__(self, circle: Circle) -> None:
        self._circle = circle
        # Sorted by key. The last entry is above every key, so that a search always lands on one.
        self._keys = np.array([np.iinfo(np.int64).max])
        self._indices = np.array([-1], np.int32)
        self._queue: list[_Positions] = []

    def enter(self, positions: _Positions) -> Integers:
        """Returns each position's index, and queues those that were not met before."""
        keys = self._circle.number(positions.counts) * self._circle.players + positions.drawers
        keys, examples, which = np.unique(keys, return_index=True, return_inverse=True)
        places: Integers = np.asarray(np.searchsorted(self._keys, keys))
        indices, new = self._indices[places], np.flatnonzero(self._keys[places] != keys)
        indices[new] = len(self._keys) - 1 + np.arange(len(new))
        self._keys = np.insert(self._keys, places[new], keys[new])
        self._indices = np.insert(self._indices, places[new], indices[new])
        for start in range(0, len(new), _BATCH):
            rows = examples[new[start : start + _BATCH]]
            self._queue.append(_Positions(positions.counts[rows], positions.drawers[rows]))
        return indices[which]

    def __iter__(self) -> Iterator[_Positions]:
        """Yields all positions in the order of their indices, also those entered meanwhile."""
        while self._queue:
            yield self._queue.pop(0)


def explore(circle: Circle, dealt: Counts, first: int, to_source: int) -> Play:
    """Finds every position and draw that play can reach from these deals.

    `first` is the seat, from 0, that draws first if it has cards.

    Players draw from the nearest later seat if `to_source` is 1, and the nearest earlier one if −1.
    """
    register = _Register(circle)
    in_play = circle.seats(circle.hand_sizes(dealt) > 0)
    starts = register.enter(_Positions(dealt, _nearest(circle, 1)[in_play, first - 1]))
    cards, drawers, draws, visited = [], [], [], 0
    for positions in register:
        sizes = circle.hand_sizes(positions.counts)
        found = _draw(circle, positions, sizes, to_source, register)
        draws.append(found._replace(origins=(found.origins + visited).astype(np.int32)))
        cards.append(sizes.sum(axis=1))
        drawers.append(positions.drawers)
        visited += len(sizes)
    all_draws = _Draws(*map(np.concatenate, zip(*draws, strict=True)))
    return _in_order_of_play(starts, np.concatenate(cards), np.concatenate(drawers), all_draws)


def _draw(
    circle: Circle, positions: _Positions, sizes: Integers, to_source: int, register: _Register
) -> _Draws:
    """Lists the draws from each position: one for each set of holders among the source's cards."""
    in_play = circle.seats(sizes > 0)
    sources = _nearest(circle, to_source)[in_play, positions.drawers]
    on_offer = positions.counts * circle.holds.T[sources]
    on_offer[sources == positions.drawers] = 0  # alone with the last card
    origins, columns = np.nonzero(on_offer)
    source, drawer, in_play = sources[origins], positions.drawers[origins], in_play[origins]

    counts, rows = positions.counts[origins], np.arange(len(origins))
    counts[rows, columns] -= 1
    counts[rows, circle.column_of[circle.holders[columns] ^ (1 << source | 1 << drawer)]] += 1

    source_out = sizes[origins, source] == 1
    drawer_out = (sizes[origins, drawer] == 1) & (circle.holds[columns, drawer] == 1)
    still_in = in_play ^ (source_out << source | drawer_out << drawer)
    out = np.select([source_out, drawer_out], [source, drawer], NOBODY)
    return _Draws(
        origins=origins,
        targets=register.enter(_Positions(counts, _nearest(circle, 1)[still_in, drawer])),
        chances=on_offer[origins, columns] / sizes[origins, source],
        picks_maid=columns >= circle.first_odd,
        first_out=np.where(in_play == (1 << circle.players) - 1, out, NOBODY).astype(np.int8),
    )


def _nearest(circle: Circle, direction: int) -> Integers:
    """Tabulates the nearest seat in play after (1) or before (−1) each seat.

    The table is indexed by [seats in play as bits, seat]. A seat that is alone is its own nearest.
    """
    in_play, seats = np.indices((1 << circle.players, circle.players))
    nearest = seats
    for distance in range(circle.players - 1, 0, -1):
        other = (seats + direction * distance) % circle.players
        nearest = np.where(in_play >> other & 1, other, nearest)
    return nearest


def _in_order_of_play(starts: Integers, cards: Integers, drawers: Integers, draws: _Draws) -> Play:
    """Renumber the positions, most cards first and then by drawer, as `DrawChain` asks."""
    order = np.lexsort((drawers, -cards))
    renumbered = np.argsort(order).astype(np.uint32)
    origins = renumbered[draws.origins]
    by_origin = np.argsort(origins, kind="stable")
    chain = DrawChain(
        stages=np.flatnonzero(np.diff(cards[order], prepend=0, append=0)).astype(np.uint32),
        first_draws=np.append(0, np.bincount(origins, minlength=len(order)).cumsum()).astype(
            np.uint32
        ),
        targets=renumbered[draws.targets[by_origin]],
        chances=draws.chances[by_origin],
    )
    marks = draws.picks_maid[by_origin], draws.first_out[by_origin]
    return Play(chain, renumbered[starts].astype(np.intp), drawers[order], *marks)
