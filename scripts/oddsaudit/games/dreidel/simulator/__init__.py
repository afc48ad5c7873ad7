"""Compiled simulators of dreidel."""

from types import ModuleType

import numpy as np

from oddsaudit.games.dreidel.parameters import Parameters
from oddsaudit.games.dreidel.simulator import any_top, fair_top
from oddsaudit.simulation.tally import Tally


def simulate(params: Parameters, games: int, rng: np.random.Generator) -> Tally:
    tally: Tally = kernel_for(params).simulate(params, games, rng)
    return tally


def kernel_for(params: Parameters) -> ModuleType:
    """Choose the fastest kernel that can play this case."""
    return fair_top if params.uses_only(fair_top.SUPPORTS) and params.top.is_fair else any_top
