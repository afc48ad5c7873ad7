"""Whether a log could have told against a suspect that fits it.

Among many suspects, one will move a single number the right way by luck. So a suspect is held
against a vague rival, "some other bug", which knows how large each departure is but not its
direction. In units of its noise, a departure of d numbers has the square χ². The rival takes them
to be normal with the variance χ²/d, and so its deviance (−2 log-likelihood) is

    d + d ln(χ²/d).

The suspect's deviance is the χ² that is left when its games stand in place of the right ones.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from oddsaudit.stats import samples
from oddsaudit.stats.distributions import Floats
from oddsaudit.stats.samples import Sample

_DEPARTS = 1e-3  # the level at which a part of the log counts as departing


class Misfit(NamedTuple):
    """The χ² of one part of the log against the right games, and against a suspect's."""

    right: float
    suspect: float
    freedom: int


def support(misfit: Misfit) -> float:
    """Returns the log-likelihood that the suspect gains on the rival; 0 where nothing departs."""
    right, suspect, freedom = misfit
    if freedom < 1 or chdtrc(freedom, right) > _DEPARTS:
        return 0.0
    return (freedom + freedom * math.log(right / freedom) - suspect) / 2


def in_mean(logged: Sample, right: Sample, suspect: Sample, slack: float) -> Misfit:
    """Returns the misfit of a column's mean, against the right games and the suspect's."""
    return Misfit(_squared_z(logged, right, slack), _squared_z(logged, suspect, slack), 1)


def in_column(logged: Sample, right: Sample, suspect: Sample, slack: float) -> Iterator[Misfit]:
    """Yields the misfit of the mean, and then that of the shape beyond the mean.

    Nearly any bug moves a mean, and the whole distribution with it. That must count only once.
    """
    mean = in_mean(logged, right, suspect, slack)
    edges = samples.clear_edges(logged, right, slack)
    shape = in_bins(*(each.between(edges) for each in (logged, right, suspect)))
    yield mean
    yield Misfit(
        max(0, shape.right - mean.right), max(0, shape.suspect - mean.suspect), shape.freedom - 1
    )


def in_bins(logged: Floats, right: Floats, suspect: Floats) -> Misfit:
    """Returns the misfit of a histogram; each argument holds the games in each bin."""
    return Misfit(_pearson(logged, right), _pearson(logged, suspect), len(logged) - 1)


def _pearson(one: Floats, other: Floats) -> float:
    """Returns Pearson's χ² for two histograms having one distribution."""
    table = np.array([one, other])[:, one + other > 0]
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    return float(((table - expected) ** 2 / expected).sum())


def _squared_z(logged: Sample, other: Sample, slack: float) -> float:
    """Returns the squared z-score of the gap between two means, less the rounding `slack`."""
    gap = max(0, abs(logged.mean() - other.mean()) - slack)
    variance = samples.together(logged, other).sd() ** 2 * (1 / logged.size + 1 / other.size)
    return gap**2 / variance if variance else 0.0
