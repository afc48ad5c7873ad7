"""What a simulation says by itself, where there is no exact value to lean on."""

import math
from typing import NamedTuple

from scipy.special import stdtrit

from oddsaudit.model.game import Case, Key, Kind
from oddsaudit.simulation.tally import Tally
from oddsaudit.stats.proportions import clopper_pearson


class Estimate(NamedTuple):
    """A simulated value with its standard error and interval, each None where it is unknown."""

    value: float
    se: float | None
    low: float | None
    high: float | None


def estimate(tally: Tally, case: Case, key: Key, level: int | None, alpha: float) -> Estimate:
    """Estimates a probability, a mean or (with `level`) one outcome's chance, with its interval."""
    games = tally.games
    if level is not None or case.metrics[key.metric].kind is Kind.PROPORTION:
        hits = tally.hits[key] if level is None else tally.histograms[key].get(level, 0)
        share = hits / games
        se = math.sqrt(share * (1 - share) / games)
        return Estimate(share, se, *clopper_pearson(hits, games, alpha))
    mean = tally.mean(key)
    if games == 1:
        return Estimate(mean, None, None, None)
    se = sample_sd(tally, key) / math.sqrt(games)
    half_width = -float(stdtrit(games - 1, alpha / 2)) * se
    return Estimate(mean, se, mean - half_width, mean + half_width)


def sample_sd(tally: Tally, key: Key) -> float:
    """The standard deviation of one quantity over the games of a tally."""
    total, squares = tally.sums_of(key)
    return math.sqrt(max(0.0, float(squares - total**2 / tally.games)) / max(1, tally.games - 1))
