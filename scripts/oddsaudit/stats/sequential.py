"""Gives a boundary for a sum of standard normal scores that is watched after every term.

It is the normal mixture of Howard, Ramdas, McAuliffe and Sekhon (2021). With S the sum of k scores,

    M = √(r / (k + r)) · exp(S² / (2(k + r)))

is a martingale that starts at 1, so it ever reaches 1/alpha with a chance of at most alpha.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

_R = 10  # makes the boundary tightest after some hundreds of scores


def boundary(scores: ArrayLike, alpha: float) -> NDArray[np.float64]:
    """Returns the size of sum that raises an alarm, after each of these numbers of scores."""
    spread = np.asarray(scores, dtype=float) + _R
    return np.asarray(np.sqrt(spread * (np.log(spread / _R) - 2 * np.log(alpha))))


def reaches(scores: ArrayLike, alpha: float) -> NDArray[np.float64]:
    """Returns the running sum of the scores as a share of its boundary; 1 is an alarm."""
    sums = np.cumsum(scores, axis=-1)
    return np.abs(sums) / boundary(np.arange(1, sums.shape[-1] + 1), alpha)
