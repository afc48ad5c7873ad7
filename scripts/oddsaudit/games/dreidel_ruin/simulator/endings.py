"""How a block of games ended, as both kernels write it down, and its tally."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsaudit.games.dreidel_ruin.parameters import Parameters
from oddsaudit.model.game import Key
from oddsaudit.simulation.tally import Tally, by_seat, from_outcomes

Integers = NDArray[np.int64]


class Endings(NamedTuple):
    """The games that each seat won, and two lengths of every game, each list in any order."""

    wins: Integers
    spins: Integers
    first_exits: Integers


def blank_endings(players: int, games: int) -> Endings:
    return Endings(np.zeros(players, np.int64), *np.zeros((2, games), np.int64))


def to_tally(params: Parameters, endings: Endings) -> Tally:
    wins, spins, first_exits = endings
    hits = by_seat("wins", wins)
    if params.may_have_no_winner:
        hits[Key("no_winner")] = len(spins) - int(wins.sum())
    lengths = {Key("spins"): from_outcomes(spins), Key("first_exit"): from_outcomes(first_exits)}
    return Tally(len(spins), hits=hits, histograms=lengths)
