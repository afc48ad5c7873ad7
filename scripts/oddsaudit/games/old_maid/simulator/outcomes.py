"""The outcomes of games around a table, a column for each game, and their tally."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from oddsaudit.base.compiled import kernel
from oddsaudit.games.old_maid.parameters import Parameters
from oddsaudit.model.game import Key
from oddsaudit.simulation.tally import Tally, by_seat, from_counts

Outcomes = NDArray[np.uint32]

ROWS = 6
LOSER, FIRST_OUT, HOLDER, PAIRS_LEFT, PICKS, TURNS = range(ROWS)  # seats count from 0
_BATCH = 1 << 17  # games whose outcomes are held at once


def tally_games(params: Parameters, games: int, play: Callable[[Outcomes], None]) -> Tally:
    """Play so many games in batches, and tally them. `play` fills a column for each game."""
    tally = Tally(0)
    for played in range(0, games, _BATCH):
        outcomes = np.empty((ROWS, min(_BATCH, games - played)), np.uint32)
        play(outcomes)
        tally += _tally(params, outcomes)
    return tally


def _tally(params: Parameters, outcomes: Outcomes) -> Tally:
    games, players = outcomes.shape[1], params.players
    counts = np.zeros((ROWS, max(players, int(outcomes.max()) + 1)), np.int64)
    _count(outcomes, counts)
    hits = by_seat("loses", counts[LOSER, :players])
    hits |= by_seat("first_out", counts[FIRST_OUT, :players])
    hits[Key("dealer_wins")] = games - hits[Key("loses", players)]
    rows = {"turns": TURNS, "pairs_left": PAIRS_LEFT}
    if params.deck != "queen":
        hits[Key("maid_holder_wins")] = int(np.count_nonzero(outcomes[LOSER] != outcomes[HOLDER]))
        rows["maid_picks"] = PICKS
    histograms = {Key(metric): from_counts(counts[row]) for metric, row in rows.items()}
    return Tally(games, hits, histograms=histograms)


@kernel
def _count(outcomes: Outcomes, counts: NDArray[np.int64]) -> None:
    """Count the games with each value in each row. `np.bincount` takes several times as long."""
    for game in range(outcomes.shape[1]):
        for row in range(ROWS):
            counts[row, outcomes[row, game]] += 1
