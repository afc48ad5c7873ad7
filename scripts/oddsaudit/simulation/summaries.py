"""Medians, tails and standard deviations of simulated games, with intervals."""

import math
from bisect import bisect_left
from fractions import Fraction
from functools import cached_property
from itertools import accumulate

from oddsaudit.model.game import Case, Key
from oddsaudit.model.summary import Form, Summary
from oddsaudit.simulation.estimates import Estimate, estimate, sample_sd
from oddsaudit.simulation.tally import Tally
from oddsaudit.stats.precision import critical_z
from oddsaudit.stats.proportions import at_least, at_most, clopper_pearson


class Tallied:
    """The outcomes of one quantity in a tally's games, from which its summaries are estimated."""

    def __init__(self, tally: Tally, case: Case, key: Key) -> None:
        self.tally, self.case, self.key, self.games = tally, case, key, tally.games
        self._counts = tally.histograms.get(key, {})
        if key in tally.hits:
            self._counts = {0: tally.games - tally.hits[key], 1: tally.hits[key]}

    def estimate(self, summary: Summary, alpha: float, kurtosis: float | None = None) -> Estimate:
        """Estimates a summary, such as the median, with its interval at the level 1 − alpha.

        An end of the interval is None if these games do not bound it.

        The error of a standard deviation needs the `kurtosis`, where the tally has no counts.
        """
        if summary.level is not None:
            return self._chance(*summary.outcomes, alpha)
        if summary.share:
            return self._quantile(summary.share, alpha)
        if summary.form(self.case.metrics[self.key.metric]) is Form.SD:
            return self._deviation(kurtosis or self.moment(4), alpha)
        return estimate(self.tally, self.case, self.key, None, alpha)

    def at_most(self, outcome: int, alpha: float) -> tuple[float, float]:
        """An interval for the chance of this outcome or less."""
        return clopper_pearson(self._games_below(outcome + 1), self.games, alpha)

    def moment(self, order: int) -> float | None:
        """A standardised moment of even order; None for a constant, or without counts."""
        mean = self.tally.mean(self.key)
        second, moment = (
            math.fsum((x - mean) ** k * games for x, games in self._counts.items()) / self.games
            for k in (2, order)
        )
        return moment / second ** (order // 2) if second else None

    @cached_property
    def _outcomes(self) -> list[int]:
        return sorted(self._counts)

    @cached_property
    def _games_before(self) -> list[int]:
        return list(accumulate(map(self._counts.__getitem__, self._outcomes), initial=0))

    def _games_below(self, outcome: int | None) -> int:
        """Counts the games with a smaller outcome than this; with None, all games."""
        index = -1 if outcome is None else bisect_left(self._outcomes, outcome)
        return self._games_before[index]

    def _ranked(self, rank: int) -> int | None:
        """The outcome of the game of this rank, counted from 1. No count is below 0."""
        if rank > self.games:
            return None
        return self._outcomes[bisect_left(self._games_before, rank) - 1] if rank else 0

    def _chance(self, start: int, stop: int | None, alpha: float) -> Estimate:
        """Estimates the chance of an outcome from `start` up to but without `stop`."""
        hits = self._games_below(stop) - self._games_below(start)
        share = hits / self.games
        se = math.sqrt(share * (1 - share) / self.games)
        return Estimate(share, se, *clopper_pearson(hits, self.games, alpha))

    def _quantile(self, share: Fraction, alpha: float) -> Estimate:
        """Estimates a quantile, with an interval between two ranked games that suits any law."""
        games, chance, ranks = self.games, float(share), range(self.games + 1)
        low = bisect_left(ranks, True, key=lambda k: at_most(k, games, chance) > alpha / 2)
        high = bisect_left(ranks, True, key=lambda k: at_least(k, games, chance) <= alpha / 2)
        value = self._ranked(math.ceil(share * games)) or 0
        return Estimate(value, None, self._ranked(low), self._ranked(high))

    def _deviation(self, kurtosis: float | None, alpha: float) -> Estimate:
        """Estimates the standard deviation. The interval takes its logarithm to be normal."""
        sd, games = sample_sd(self.tally, self.key), self.games
        if not (sd and kurtosis):
            return Estimate(sd, None, None, None)
        relative_se = math.sqrt((kurtosis - (games - 3) / (games - 1)) / games) / 2
        factor = math.exp(min(critical_z(alpha) * relative_se, 100))
        return Estimate(sd, sd * relative_se, sd / factor, sd * factor)
