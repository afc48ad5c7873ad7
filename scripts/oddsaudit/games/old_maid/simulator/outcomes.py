"""The outcomes of games around a table, a column for each game, and their tally."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from oddsaudit.games.old_maid.parameters import Parameters
from oddsaudit.model.game import Key
from oddsaudit.simulation.tally import Tally, by_seat, from_outcomes

Outcomes = NDArray[np.uint32]

ROWS = 6
LOSER, FIRST_OUT, HOLDER, PICKS, TURNS, PAIRS_LEFT = range(ROWS)  # seats count from 0
_BATCH = 1 << 17  # games whose outcomes are held at once


def tally_games(params: Parameters, games: int, play: Callable[[Outcomes], None]) -> Tally:
    """`play` plays as many games as its argument has columns, and fills them."""
    tally = Tally(0)
    for played in range(0, games, _BATCH):
        outcomes = np.empty((ROWS, min(_BATCH, games - played)), np.uint32)
        play(outcomes)
        tally += _tally(params, outcomes)
    return tally


def _tally(params: Parameters, outcomes: Outcomes) -> Tally:
    loser, first_out, holder, picks, turns, pairs_left = outcomes
    hits = by_seat("loses", np.bincount(loser, minlength=params.players))
    hits |= by_seat("first_out", np.bincount(first_out, minlength=params.players))
    hits[Key("dealer_wins")] = int(np.count_nonzero(loser != params.players - 1))
    counts = {"turns": turns, "pairs_left": pairs_left}
    if params.deck != "queen":
        hits[Key("maid_holder_wins")] = int(np.count_nonzero(loser != holder))
        counts["maid_picks"] = picks
    histograms = {Key(name): from_outcomes(count) for name, count in counts.items()}
    return Tally(len(loser), hits, histograms=histograms)
