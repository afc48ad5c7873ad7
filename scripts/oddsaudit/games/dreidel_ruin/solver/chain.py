"""An absorbing Markov chain with four moves from each state. No rule of the game lives here."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
States = NDArray[np.uint32]  # unsigned, which spares Numba the check for negative indices
Chances = tuple[float, float, float, float]

ENDED = 0  # the absorbing state


@dataclass(frozen=True)
class Chain:
    """States come in layers, and a move never leads to a later layer. Play starts in the last."""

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

    def last_layer(self) -> "Chain":
        """The chain that ends on leaving the layer where play starts."""
        dropped = self.bounds[-2] - 1
        successors = np.maximum(self.successors[dropped:], dropped) - np.uint32(dropped)
        return Chain(successors, self.chances, (1, len(successors)), self.start - dropped)

    def after_a_spin(self, states: States) -> States:
        return np.unique(self.successors[states][:, self.faces])

    def can_reach(self, state: int, goals: NDArray[np.bool_]) -> bool:
        seen = np.zeros_like(goals)
        fresh = np.array([state], np.uint32)
        while fresh.size and not goals[fresh].any():
            seen[fresh] = True
            following = self.after_a_spin(fresh)
            fresh = following[~seen[following]]
        return bool(fresh.size)

    def fixed_length(self) -> int | None:
        """The number of spins, if every game has the same."""
        spins, states = 0, np.array([self.start], np.uint32)
        while ENDED not in states:
            spins, states = spins + 1, self.after_a_spin(states)
        return spins if len(states) == 1 else None
