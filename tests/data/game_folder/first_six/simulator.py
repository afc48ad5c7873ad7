import numpy as np
from oddsaudit.games.first_six.parameters import Parameters

from oddsaudit.model.game import Key
from oddsaudit.simulation.tally import Tally, by_seat, from_outcomes


def simulate(params: Parameters, games: int, rng: np.random.Generator) -> Tally:
    rolls, playing = np.zeros(games, np.int64), np.arange(games)
    while len(playing):
        rolls[playing] += 1
        playing = playing[rng.integers(1, 7, len(playing)) != 6]
    winners = np.bincount((rolls - 1) % params.players, minlength=params.players)
    return Tally(
        games, by_seat("rolls_six", winners), histograms={Key("rolls"): from_outcomes(rolls)}
    )
