"""Tests whether all outcomes are equally likely, and finds the trials needed to tell."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc, chdtri, chndtrinc, gammaln

# The exact test lists every way for the trials to fall: 1.4 million for 200 trials on four faces.
_MOST_WAYS = math.comb(200 + 3, 3)
# Ways whose log-chances differ by less than this are ties that rounding has split.
_TIE = 1e-10


class Evenness(NamedTuple):
    """Holds the result of a test that all outcomes are equally likely."""

    test: str  # "exact" or "chi-square"
    chi_square: float
    p: float


def evenness(counts: Sequence[int]) -> Evenness:
    """Tests counts for equally likely outcomes: exactly if that is quick, else by chi-square."""
    trials, outcomes = sum(counts), len(counts)
    statistic = (outcomes * sum(count**2 for count in counts) - trials**2) / trials
    if math.comb(trials + outcomes - 1, outcomes - 1) <= _MOST_WAYS:
        return Evenness("exact", statistic, exact_p(counts))
    return Evenness("chi-square", statistic, float(chdtrc(outcomes - 1, statistic)))


def exact_p(counts: Sequence[int]) -> float:
    """Returns the chance, with equally likely outcomes, of counts no more likely than these."""
    trials, outcomes = sum(counts), len(counts)
    log_factorials = gammaln(np.arange(trials + 1) + 1.0)
    ways = _log_weights(trials, outcomes, log_factorials)
    as_rare = ways[ways <= _TIE - log_factorials[list(counts)].sum()]
    if len(as_rare) == len(ways):
        return 1.0
    return float(np.exp(as_rare + log_factorials[trials] - trials * math.log(outcomes)).sum())


def trials_to_detect(bias: float, outcomes: int, alpha: float, power: float) -> int:
    """Returns the trials that Pearson's test needs to notice one chance being off by `bias`.

    The other outcomes are taken to share the difference equally.
    """
    freedom = outcomes - 1
    noncentrality = chndtrinc(chdtri(freedom, alpha), freedom, 1 - power)
    return math.ceil(noncentrality * freedom / (outcomes * bias) ** 2)


def _log_weights(
    trials: int, outcomes: int, log_factorials: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Returns −Σ log(count!) for every way to split the trials among the outcomes."""
    if outcomes == 1:
        return -log_factorials[trials : trials + 1]
    if outcomes == 2:
        return -log_factorials[: trials + 1] - log_factorials[trials::-1]
    half = outcomes // 2
    return np.concatenate(
        [
            np.add.outer(
                _log_weights(first, half, log_factorials),
                _log_weights(trials - first, outcomes - half, log_factorials),
            ).ravel()
            for first in range(trials + 1)
        ]
    )
