"""Compiled simulators of Old Maid."""

from types import ModuleType

import numpy as np

from oddsaudit.games.old_maid.parameters import MOST_CARDS_IN_DUEL, MOST_CARDS_IN_LANES, Parameters
from oddsaudit.games.old_maid.simulator import circle, duel, real_deck
from oddsaudit.simulation.tally import Tally


def simulate(params: Parameters, games: int, rng: np.random.Generator) -> Tally:
    tally: Tally = kernel_for(params).simulate(params, games, rng)
    return tally


def kernel_for(params: Parameters) -> ModuleType:
    """Choose the fastest kernel that can play this case."""
    if params.players == 2 and params.deck == "pairs":
        fits = params.cards <= MOST_CARDS_IN_DUEL and params.uses_only(duel.SUPPORTS)
        return duel if fits else circle
    fits = params.cards <= MOST_CARDS_IN_LANES and params.uses_only(real_deck.SUPPORTS)
    return real_deck if fits else circle
