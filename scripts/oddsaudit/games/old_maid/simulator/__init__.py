"""Compiled simulators of Old Maid."""

from types import ModuleType

import numpy as np

from oddsaudit.games.old_maid.parameters import Parameters
from oddsaudit.games.old_maid.simulator import circle, duel, real_deck
from oddsaudit.simulation.tally import Tally


def simulate(params: Parameters, games: int, rng: np.random.Generator) -> Tally:
    tally: Tally = kernel_for(params).simulate(params, games, rng)
    return tally


def kernel_for(params: Parameters) -> ModuleType:
    for fast in duel, real_deck:
        if params.uses_only(fast.SUPPORTS) and params.cards <= fast.MOST_CARDS:
            return fast
    return circle
