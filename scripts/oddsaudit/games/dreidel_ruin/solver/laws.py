"""The distribution of a chain's length, by carrying each state's chance forward spin by spin."""

import math
from typing import NamedTuple

import numpy as np

from oddsaudit.base.compiled import kernel
from oddsaudit.games.dreidel_ruin.solver.chain import ENDED, Chances, Floats, SpinChain, States
from oddsaudit.games.dreidel_ruin.solver.limits import MOST_LAW_WORK
from oddsaudit.theory.values import NEGLIGIBLE_TAIL, Law

MOST_LEVELS = 500_000
LARGEST_TAIL = 1e-6
_DRAINED = 1e-15  # a layer that holds less than this share of the unfinished games is dropped
_SPINS_AT_ONCE = 16


class Laws(NamedTuple):
    """None where the limits on work and levels leave more than LARGEST_TAIL unlisted."""

    length: Law | None = None
    first_exit: Law | None = None  # the spins until play leaves the layer where it starts


def length_laws(chain: SpinChain, mean: float) -> Laws:
    """Both in one pass, since nearly all the work of either lies in the layer where play starts."""
    if not _looks_affordable(chain, mean):
        return Laws()
    layers, opening = chain.layers, slice(*chain.bounds[-2:])
    leaving = chain.chance_of_moving_below(opening.start)[opening]
    now, following = np.zeros((2, chain.bounds[-1]))
    now[chain.start] = 1
    lengths, first_exits = [0.0], [0.0]
    unfinished, all_in, dropped, work = 1.0, 1.0, 0.0, 0
    while unfinished + dropped > NEGLIGIBLE_TAIL:
        if work > MOST_LAW_WORK or len(lengths) > MOST_LEVELS:
            break
        live, needs_exits = layers[-1].stop, all_in > NEGLIGIBLE_TAIL
        moves = chain.successors, chain.chances, leaving if needs_exits else leaving[:0]
        ends, exits = _spin_on(*moves, now[:live], following[:live])
        lengths += ends.tolist()
        work += _SPINS_AT_ONCE * live
        unfinished, in_last = float(now[:live].sum()), float(now[layers[-1].start : live].sum())
        if needs_exits:
            first_exits += exits.tolist()
            all_in = in_last
        if in_last < _DRAINED * unfinished:
            layers.pop()
            unfinished, dropped = unfinished - in_last, dropped + in_last
    return Laws(_law(lengths, unfinished + dropped), _law(first_exits, all_in))


def _law(chances: list[float], tail: float) -> Law | None:
    return Law(np.trim_zeros(chances, "b"), tail) if tail <= LARGEST_TAIL else None


def _looks_affordable(chain: SpinChain, mean: float) -> bool:
    """Assumes that the tail falls by e every 0.8 mean lengths, and faster in later layers."""
    decay = 0.8 * mean
    levels = -math.log(LARGEST_TAIL) * decay
    work = levels * len(chain.layers[0])
    for players, layer in enumerate(chain.layers[1:], start=3):
        work += -math.log(_DRAINED) * decay * (2 / players) ** 3 * len(layer)
    return levels <= MOST_LEVELS and work <= MOST_LAW_WORK


@kernel
def _spin_on(
    successors: States, chances: Chances, leaving: Floats, now: Floats, following: Floats
) -> tuple[Floats, Floats]:
    """Advance `now` by an even number of spins. Returns the chances of ending at each of them,
    and of leaving the last states, whose chances of that in one spin are `leaving`.
    """
    ends, exits = np.zeros(_SPINS_AT_ONCE), np.zeros(_SPINS_AT_ONCE)
    first_leaver = len(now) - len(leaving)
    for spin in range(_SPINS_AT_ONCE):
        left = 0.0
        for state in range(1, len(now)):
            chance, now[state] = now[state], 0
            if chance:
                for face in range(4):
                    following[successors[state, face]] += chances[face] * chance
                if state >= first_leaver:
                    left += chance * leaving[state - first_leaver]
        ends[spin], exits[spin], following[ENDED] = following[ENDED], left, 0
        now, following = following, now
    return ends, exits
