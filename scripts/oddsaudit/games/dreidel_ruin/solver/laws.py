"""The distribution of a chain's length, by carrying each state's chance forward spin by spin."""

import math

import numpy as np

from oddsaudit.base.compiled import kernel
from oddsaudit.games.dreidel_ruin.solver.chain import ENDED, Chain, Chances, Floats, States
from oddsaudit.games.dreidel_ruin.solver.limits import MOST_LAW_WORK
from oddsaudit.theory.values import NEGLIGIBLE_TAIL, Law

MOST_LEVELS = 500_000
LARGEST_TAIL = 1e-6
_DRAINED = 1e-15  # a layer that holds less than this share of the unfinished games is dropped
_SPINS_AT_ONCE = 16


def length_law(chain: Chain, mean: float) -> Law | None:
    """None if the limits on work and levels leave more than LARGEST_TAIL unlisted."""
    if not _looks_affordable(chain, mean):
        return None
    layers = chain.layers
    now, following = np.zeros((2, chain.bounds[-1]))
    now[chain.start] = 1
    chances, unfinished, dropped, work = [0.0], 1.0, 0.0, 0
    while unfinished + dropped > NEGLIGIBLE_TAIL:
        if work > MOST_LAW_WORK or len(chances) > MOST_LEVELS:
            break
        live = layers[-1].stop
        ends = _spin_on(chain.successors, chain.chances, now[:live], following[:live])
        chances += ends.tolist()
        work += _SPINS_AT_ONCE * live
        unfinished, in_last = float(now[:live].sum()), float(now[layers[-1].start : live].sum())
        if in_last < _DRAINED * unfinished:
            layers.pop()
            unfinished, dropped = unfinished - in_last, dropped + in_last
    tail = unfinished + dropped
    return Law(np.trim_zeros(chances, "b"), tail) if tail <= LARGEST_TAIL else None


def _looks_affordable(chain: Chain, mean: float) -> bool:
    """Assumes that the tail falls by e every 0.8 mean lengths, and faster in later layers."""
    decay = 0.8 * mean
    levels = -math.log(LARGEST_TAIL) * decay
    work = levels * len(chain.layers[0])
    for players, layer in enumerate(chain.layers[1:], start=3):
        work += -math.log(_DRAINED) * decay * (2 / players) ** 3 * len(layer)
    return levels <= MOST_LEVELS and work <= MOST_LAW_WORK


@kernel
def _spin_on(successors: States, chances: Chances, now: Floats, following: Floats) -> Floats:
    """Advance `now` by an even number of spins. Returns the chance of ending at each of them."""
    ends = np.zeros(_SPINS_AT_ONCE)
    for spin in range(_SPINS_AT_ONCE):
        for state in range(1, len(now)):
            chance, now[state] = now[state], 0
            for face in range(4):
                following[successors[state, face]] += chances[face] * chance
        ends[spin], following[ENDED] = following[ENDED], 0
        now, following = following, now
    return ends
