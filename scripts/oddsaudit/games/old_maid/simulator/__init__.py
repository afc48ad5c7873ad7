"""Compiled simulators of Old Maid."""

import numpy as np

from oddsaudit.games.old_maid.parameters import Parameters
from oddsaudit.games.old_maid.simulator import circle, duel, real_deck
from oddsaudit.simulation.tally import Tally


def simulate(params: Parameters, games: int, rng: np.random.Generator) -> Tally:
    if params.uses_only(duel.SUPPORTS) and params.cards <= duel.MOST_CARDS:
        return duel.simulate(params, games, rng)
    if params.uses_only(real_deck.SUPPORTS) and params.cards <= real_deck.MOST_CARDS:
        return real_deck.simulate(params, games, rng)
    return circle.simulate(params, games, rng)
