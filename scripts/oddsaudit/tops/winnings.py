"""Works out what each seat would win at dreidel if a top's measured shares were its chances."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from scipy.special import ndtri

from oddsaudit.model.game import Key
from oddsaudit.model.registry import make_case
from oddsaudit.reading.spins.faces import FACES
from oddsaudit.theory.solving import solve
from oddsaudit.theory.values import Wanted

# With fewer spins of some face, the normal law is no guide to the error.
FEWEST_FOR_INTERVAL = 10

_MEANS_ONLY = Wanted(frozenset({"winnings"}), spread=False, laws=False)


class Winnings(NamedTuple):
    """Holds one seat's mean winnings in antes, with an interval if the counts allow one."""

    mean: float
    low: float | None = None
    high: float | None = None


def exact_winnings(weights: Sequence[int], players: int) -> list[Fraction]:
    """Returns each seat's exact mean winnings, with a top whose faces have these weights.

    Raises InputError if the game would not end with this top.
    """
    case = make_case("dreidel", {"players": players, **dict(zip(FACES, weights, strict=True))})
    solution = solve(case, _MEANS_ONLY)
    return [Fraction(solution[Key("winnings", seat)].mean) for seat in range(1, players + 1)]


def measured_winnings(counts: Sequence[int], players: int, alpha: float) -> list[Winnings]:
    """Returns each seat's mean winnings with a top of these counts, and an interval around each.

    The intervals hold together at about the level `alpha`. There are none if some face was seen too
    seldom.
    """
    means = exact_winnings(counts, players)
    if min(counts) < FEWEST_FOR_INTERVAL:
        return [Winnings(float(mean)) for mean in means]
    z = -float(ndtri(alpha / players / 2))
    return [
        Winnings(float(mean), mean - z * error, mean + z * error)
        for mean, error in zip(means, _standard_errors(counts, means), strict=True)
    ]


def _standard_errors(counts: Sequence[int], means: Sequence[Fraction]) -> list[float]:
    """Returns the standard error of each seat's mean that the counts leave, by the delta method.

    Each spin adds the square of its pull on a mean to that mean's variance. The pull is found by
    one gimel more, or one fewer of another face. Neither makes gimel rarer, which could put the
    game past its limit.
    """
    variances = [0.0] * len(means)
    for face, count in zip(FACES, counts, strict=True):
        nudge = 1 if face == "gimel" else -1
        nudged = [other + nudge * (name == face) for name, other in zip(FACES, counts, strict=True)]
        for seat, mean in enumerate(exact_winnings(nudged, len(means))):
            variances[seat] += count * float(mean - means[seat]) ** 2
    return list(map(math.sqrt, variances))
