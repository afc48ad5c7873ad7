"""Compiled simulators of dreidel to the last coin."""

from types import ModuleType

import numpy as np
from numba.extending import register_jitable

from oddsaudit.games.dreidel_ruin import rules
from oddsaudit.games.dreidel_ruin.parameters import Parameters
from oddsaudit.games.dreidel_ruin.simulator import lockstep, play
from oddsaudit.simulation.tally import Tally

# This lets the kernels call the plain rules, as if each were a `lean_step`.
for _rule in rules.gain, rules.ante_due, rules.spin, rules.drop_the_broke:
    register_jitable(error_model="numpy", forceinline=True, _nrt=False)(_rule)


def simulate(params: Parameters, games: int, rng: np.random.Generator) -> Tally:
    tally: Tally = kernel_for(params).simulate(params, games, rng)
    return tally


def kernel_for(params: Parameters) -> ModuleType:
    """Choose the kernel that plays this case faster."""
    return lockstep if params.is_small and params.uses_only(lockstep.SUPPORTS) else play
