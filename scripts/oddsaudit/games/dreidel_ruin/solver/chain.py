"""An absorbing Markov chain with four moves from each state. No rule of the game lives here."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
States = NDArray[np.uint32]  # unsigned, which spares Numba the check for negative indices
Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]
Chances = tuple[float, float, float, float]

ENDED = 0  # the absorbing state


@dataclass(frozen=True)
class SpinChain:
    """The states of a game, and where each face of the top leads from each.

    States come in layers, and a move never leads to a later layer. Play starts in the last.
    """

    successors: States  # [state, face]
    chances: Chances  # [face]
    bounds: tuple[int, ...]  # where each layer begins, and where the last one ends
    start: int

    @property
    def layers(self) -> list[range]:
        return [range(*ends) for ends in pairwise(self.bounds)]

    @property
    def faces(self) -> list[int]:
        """The faces that can come up."""
        return [face for face, chance in enumerate(self.chances) if chance]

    def last_layer(self) -> "SpinChain":
        """Makes the chain that ends on leaving the layer where play starts."""
        dropped = self.bounds[-2] - 1
        successors = np.maximum(self.successors[dropped:], dropped) - np.uint32(dropped)
        return SpinChain(successors, self.chances, (1, len(successors)), self.start - dropped)

    def chance_of_moving_below(self, bound: int) -> Floats:
        """For each state, the chance that the next one has a lower number than `bound`."""
        return np.asarray(((self.successors < bound) * self.chances).sum(axis=1), np.float64)

    def after_a_spin(self, states: Indices) -> Indices:
        """Lists the states that one spin can lead to from any of these."""
        reached = np.zeros(len(self.successors), np.bool_)
        reached[self.successors[states][:, self.faces]] = True
        return np.flatnonzero(reached)

    def can_reach(self, goals: Flags) -> bool:
        """Whether play can get from the start to any of the flagged states."""
        seen = np.zeros_like(goals)
        fresh = np.array([self.start])
        while fresh.size and not goals[fresh].any():
            seen[fresh] = True
            following = self.after_a_spin(fresh)
            fresh = following[~seen[following]]
        return bool(fresh.size)

    def has_fixed_length(self) -> bool:
        """Whether all games take the same number of spins."""
        states = np.array([self.start])
        while ENDED not in states:
            states = self.after_a_spin(states)
        return len(states) == 1
