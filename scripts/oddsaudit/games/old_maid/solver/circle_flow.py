"""The expected visits to each position of a game.

The expected visits v to the positions satisfy v = start + v·P, where P holds the chances of the
draws. Cards never return to play, so the positions with the same number of cards form a *stage*
that is solved before the next. Within it, chance is passed on in Gauss–Seidel sweeps; as positions
are sorted by drawer, one sweep takes it once round the table.

Nothing is subtracted and every position that can be reached is visited, so a result is 0 exactly
when it is impossible.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsaudit.base.compiled import kernel, step

Chances = NDArray[np.float64]
Marks = NDArray[np.bool_]  # one for each draw

# Smaller chances are raised to this, so that what is possible cannot underflow to 0.
LEAST_CHANCE = 1e-250
_SETTLED = 1e-21  # chance that may stay behind at a position


class DrawChain(NamedTuple):
    """The positions of a game in order of play, and the draws that lead from each."""

    # Unsigned, so that indexing needs no check for a negative value.
    stages: NDArray[np.uint32]  # stage k is the positions from stages[k] up to stages[k + 1]
    first_draws: NDArray[np.uint32]  # likewise the draws of each position; none ends the game
    targets: NDArray[np.uint32]  # for each draw
    chances: Chances  # for each draw

    @property
    def ends(self) -> slice:
        """The positions with one card left."""
        return slice(self.stages[-2], None)

    def every_draw(self) -> Marks:
        return np.ones(len(self.targets), np.bool_)


def visits(chain: DrawChain, start: Chances) -> Chances:
    """The expected visits to each position."""
    return until(chain, start, ~chain.every_draw())[0]


def until(chain: DrawChain, start: Chances, marked: Marks) -> tuple[Chances, Chances]:
    """Plays up to the first marked draw. Returns the visits before it, and where it leads."""
    visited, halted = np.zeros_like(start), np.zeros_like(start)
    _flow(chain, marked, start.copy(), visited, halted)
    return visited, halted


def times_drawn(chain: DrawChain, visited: Chances) -> Chances:
    """How often each draw is made, given the visits to each position."""
    return np.repeat(visited, np.diff(chain.first_draws)) * chain.chances


def arrivals(chain: DrawChain, visited: Chances, marked: Marks) -> Chances:
    """How often each position is entered by a marked draw."""
    entered = np.zeros_like(visited)
    _arrive(chain, marked, visited, entered)
    return entered


def residual(chain: DrawChain, start: Chances, visited: Chances) -> float:
    """The sum of |start + v·P − v|, which bounds the error in the chance of any ending."""
    return float(np.abs(start + arrivals(chain, visited, chain.every_draw()) - visited).sum())


@kernel
def _arrive(chain: DrawChain, marked: Marks, visited: Chances, entered: Chances) -> None:
    for position in range(len(visited)):
        for draw in range(chain.first_draws[position], chain.first_draws[position + np.uint32(1)]):
            entered[chain.targets[draw]] += visited[position] * chain.chances[draw] * marked[draw]


@kernel
def _flow(
    chain: DrawChain, marked: Marks, waiting: Chances, visited: Chances, halted: Chances
) -> None:
    """Passes the `waiting` chance through all stages, filling in `visited` and `halted`."""
    for stage in range(len(chain.stages) - 1):
        while _sweep(chain, stage, marked, waiting, visited, halted):
            pass


@step
def _sweep(
    chain: DrawChain, stage: int, marked: Marks, waiting: Chances, visited: Chances, halted: Chances
) -> bool:
    """Passes on the chance that waits at each position of a stage. Returns whether any moved."""
    moved = False
    for position in range(chain.stages[stage], chain.stages[stage + 1]):
        chance = waiting[position]
        if chance > _SETTLED or (chance > 0 and visited[position] == 0):
            moved = True
            waiting[position] = 0
            visited[position] += chance
            for draw in range(
                chain.first_draws[position], chain.first_draws[position + np.uint32(1)]
            ):
                onward = max(chance * chain.chances[draw], LEAST_CHANCE)
                if marked[draw]:
                    halted[chain.targets[draw]] += onward
                else:
                    waiting[chain.targets[draw]] += onward
    return moved
