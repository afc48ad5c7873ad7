"""Compiled simulators of dreidel."""

import numpy as np

from oddsaudit.games.dreidel.parameters import Parameters
from oddsaudit.games.dreidel.simulator import any_top, fair_top
from oddsaudit.simulation.tally import Tally


def simulate(params: Parameters, games: int, rng: np.random.Generator) -> Tally:
    if params.uses_only(fair_top.SUPPORTS) and params.top.is_fair:
        return fair_top.simulate(params, games, rng)
    return any_top.simulate(params, games, rng)
