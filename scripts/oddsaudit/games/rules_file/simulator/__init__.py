"""Plays any rules file from random bits.

A turn is a pure function of its state and its draws, so `table` remembers what each run of draws
did, and `kernel` makes real draws and follows it. Only an unseen run goes back to Python, in
`playing`. Each game has a stream of its own (`draws`), so it comes out the same either way.
"""

from functools import lru_cache

import numpy as np

from oddsaudit.games.rules_file.declaring import RulesParameters
from oddsaudit.games.rules_file.referee import Rules
from oddsaudit.games.rules_file.simulator.playing import Player
from oddsaudit.games.rules_file.trial import nanoseconds_a_game
from oddsaudit.simulation.tally import Tally

VERSION = 1  # raise it whenever a seed gives other games


def simulate(params: RulesParameters, games: int, rng: np.random.Generator) -> Tally:
    return _player(params.rules()).play(games, rng)


@lru_cache(maxsize=1)  # a case's blocks come one after another
def _player(rules: Rules) -> Player:
    """Returns the case's player, kept between blocks with all that it has learnt."""
    nanoseconds_a_game(rules)  # its trial games check the file
    return Player(rules)
