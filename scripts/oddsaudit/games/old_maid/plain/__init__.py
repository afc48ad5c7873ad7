"""Old Maid in plain Python."""

import random

from oddsaudit.games.old_maid.parameters import Parameters
from oddsaudit.games.old_maid.plain import circle, duel
from oddsaudit.simulation.tally import Tally


def simulate(params: Parameters, games: int, rng: random.Random) -> Tally:
    play = duel.simulate if params.uses_only(duel.SUPPORTS) else circle.simulate
    return play(params, games, rng)
