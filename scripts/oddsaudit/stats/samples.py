"""Tests two samples against each other, for quantities that have no exact value or law."""

import math
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtrc, gammaln

from oddsaudit.stats.comparison import Comparison
from oddsaudit.stats.distributions import Floats, dkw_width, pool
from oddsaudit.stats.means import compare_mean
from oddsaudit.stats.precision import CDF_MARGIN
from oddsaudit.stats.proportions import clopper_pearson, compare_proportion

# Fewer than in a report's chi-square test: a log's family is small, so its levels are mild.
LEAST_IN_A_BIN = 25
_LEAST_FOR_LIKELIHOOD, _MOST_BINS = 5, 40
_REACH_IN_SD = 40  # a hypergeometric chance further out is no float


class Sample(NamedTuple):
    """Holds a sample as its distinct values in rising order, and the games that had each."""

    values: Floats
    games: Floats

    @classmethod
    def of(cls, values: ArrayLike, games: ArrayLike | None = None) -> Self:
        """Makes a sample from values in any order. `games` counts each value, if not once."""
        if games is None:
            distinct, counts = np.unique(np.asarray(values, float), return_counts=True)
            return cls(distinct, counts.astype(float))
        distinct, places = np.unique(np.asarray(values, float), return_inverse=True)
        totals = np.bincount(places, np.asarray(games, float), len(distinct)).astype(float)
        return cls(distinct[totals > 0], totals[totals > 0])

    @property
    def size(self) -> int:
        return int(self.games.sum())

    def up_to(self, limits: ArrayLike) -> Floats:
        """Counts for each limit the games whose value is at most that limit."""
        running = np.concatenate([[0.0], self.games.cumsum()])
        return np.asarray(running[np.searchsorted(self.values, limits, "right")])

    def between(self, edges: Floats) -> Floats:
        """Counts the games in each bin, from below the first edge to above the last."""
        return np.diff(self.up_to(edges), prepend=0, append=self.size)

    def games_at(self, value: float) -> int:
        return int(self.games[self.values == value].sum())

    def mean(self) -> float:
        return float(self.values @ self.games / self.size)

    def sd(self) -> float:
        return math.sqrt((self.values - self.mean()) ** 2 @ self.games / self.size)


def hypergeometric_p(hits: int, draws: int, marked: int, population: int) -> float:
    """Returns the two-sided p-value of `hits` marked items in `draws` without replacement."""
    share = marked / population
    reach = int(_REACH_IN_SD * (math.sqrt(draws * share * (1 - share)) + 10))
    low = max(0, draws + marked - population, int(draws * share) - reach)
    counts = np.arange(low, min(draws, marked, int(draws * share) + reach) + 1)
    cells = counts, marked - counts, draws - counts, population - marked - draws + counts
    logs = -gammaln(np.array(cells) + 1).sum(axis=0)
    weights = np.exp(logs - logs.max())
    tail = min(weights[counts <= hits].sum(), weights[counts >= hits].sum())
    return min(1.0, 2 * float(tail / weights.sum()))


def independence_p(table: Floats) -> float:
    """Returns Pearson's p-value for independence in a table with no empty row or column."""
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    freedom = (table.shape[0] - 1) * (table.shape[1] - 1)
    return float(chdtrc(freedom, ((table - expected) ** 2 / expected).sum())) if freedom else 1.0


def compare_shares(hits: int, games: int, other_hits: int, others: int, alpha: float) -> Comparison:
    """Tests whether two samples have the same share of hits, by Fisher's exact test.

    The first sample's interval is widened by the other's.
    """
    share = other_hits / others
    alone = compare_proportion(hits, games, share, alpha / 2)
    low, high = clopper_pearson(other_hits, others, alpha / 2)
    return replace(
        alone,
        test="two_shares",
        se=math.sqrt(share * (1 - share) * (1 / games + 1 / others)),
        low=max(0.0, alone.low - (high - share)),
        high=min(1.0, alone.high + (share - low)),
        p=hypergeometric_p(hits, games, hits + other_hits, games + others),
        games_needed=2 * alone.games_needed,
    )


def compare_means(sample: Sample, other: Sample, alpha: float, slack: float) -> Comparison | None:
    """Tests whether two samples have the same mean, by a z test with their joint spread.

    Rounding may have moved the first mean by `slack`. Returns None if all the values are equal.
    """
    both = together(sample, other)
    if len(both.values) == 1:
        return None
    kurtosis = float(((both.values - both.mean()) / both.sd()) ** 4 @ both.games / both.size)
    games = max(1, int(_effective_size(sample, other)))
    nearest = nearest_within(sample.mean(), slack, other.mean())
    alone = compare_mean(nearest, games, other.mean(), both.sd(), kurtosis, alpha)
    moved = moved_to(alone, sample.mean())
    needed, least = 2 * alone.games_needed, 2 * alone.least_games
    return replace(moved, test="two_means", games_needed=needed, least_games=least)


def nearest_within(estimate: float, slack: float, target: float) -> float:
    """Returns the value within `slack` of `estimate` that is nearest to `target`."""
    return min(max(target, estimate - slack), estimate + slack)


def moved_to(comparison: Comparison, estimate: float) -> Comparison:
    """Centres a comparison's interval on `estimate`, and keeps its p-value.

    This restores the real estimate after a test of `nearest_within(estimate, …)`.
    """
    reach = (comparison.high - comparison.low) / 2
    return replace(comparison, estimate=estimate, low=estimate - reach, high=estimate + reach)


def compare_samples(sample: Sample, other: Sample, alpha: float, slack: float) -> Comparison:
    """Tests whether two samples have the same distribution.

    Chi-square and the largest gap between the CDFs each get half the level. Rounding may have moved
    each value of `sample` by `slack`, and that counts as no difference.
    """
    size = _effective_size(sample, other)
    at = together(sample, other).values
    gap = max(
        float((one.up_to(at) / one.size - two.up_to(at + slack) / two.size).max())
        for one, two in ((sample, other), (other, sample))
    )
    gap = max(0.0, gap)
    edges = clear_edges(sample, other, slack)
    chi_square_p = independence_p(np.array([sample.between(edges), other.between(edges)]))
    # The bound of one sample, with room in its constant: 2 is too little for two small samples.
    gap_p = math.e * math.exp(-2 * size * gap**2)
    width = dkw_width(1, alpha * 2 / math.e) / math.sqrt(size)
    return Comparison(
        test="two_samples",
        estimate=gap,
        exact=0.0,
        se=None,
        low=max(0.0, gap - width),
        high=min(1.0, gap + width),
        p=min(1.0, 2 * chi_square_p, 2 * gap_p),
        margin=CDF_MARGIN,
        games_needed=math.ceil(2 * size * (2 * width / CDF_MARGIN) ** 2),
    )


def log_likelihood(sample: Sample, model: Sample) -> float:
    """Returns the log-likelihood of `sample` under the distribution that `model` shows.

    The bins depend on `sample` alone, so that several models can be compared.
    """
    starts = pool(sample.games, max(_LEAST_FOR_LIKELIHOOD, sample.size / _MOST_BINS))[1:]
    edges = np.array([sample.values[start - 1 : start + 1].mean() for start in starts])
    expected = model.between(edges) + 0.5
    return float(sample.between(edges) @ np.log(expected / expected.sum()))


def clear_edges(sample: Sample, other: Sample, slack: float) -> Floats:
    """Returns edges of well-filled bins, across which rounding would carry less than one game."""
    both = together(sample, other)
    edges = (both.values[:-1] + both.values[1:]) / 2
    near = other.up_to(edges + slack) - other.up_to(edges - slack)
    edges = edges[near * sample.size < other.size]
    expected = both.between(edges) * min(sample.size, other.size) / both.size
    return np.asarray(edges[np.array(pool(expected, LEAST_IN_A_BIN)[1:], int) - 1])


def together(*samples: Sample) -> Sample:
    """Merges samples into one."""
    return Sample.of(*map(np.concatenate, zip(*samples, strict=True)))


def _effective_size(sample: Sample, other: Sample) -> float:
    """Returns the size of one sample that is as noisy as the difference of these two."""
    return sample.size * other.size / (sample.size + other.size)
