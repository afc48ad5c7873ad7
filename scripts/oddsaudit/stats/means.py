"""Tests a mean: by the z test, or by Chebyshev's bound where the normal law cannot be trusted."""

import math

from oddsaudit.stats.comparison import Comparison
from oddsaudit.stats.precision import (
    MEAN_MARGIN_IN_SD,
    PROPORTION_MARGIN,
    critical_z,
    detectable_error,
    games_for_margin,
    games_for_rare_event,
)

# Assumed where the solver gives no kurtosis; the exponential law has 9.
_UNKNOWN_KURTOSIS = 30.0
_MORE_GAMES_THAN_POSSIBLE = 10**18
_ROUNDING = 1e-9


def games_for_normal_law(kurtosis: float | None, alpha: float) -> int:
    """Returns the games that keep a z test's true false-alarm rate within about 6% of `alpha`.

    By Cramér's expansion the two tails beyond z are too heavy by cosh(skew·z³/(6√n)), which is
    1.06 at 0.35. The kurtosis bounds skew², and also catches rare events that are symmetric.
    """
    games = (kurtosis or _UNKNOWN_KURTOSIS) * (critical_z(alpha) ** 3 / (6 * 0.35)) ** 2
    return math.ceil(min(games, _MORE_GAMES_THAN_POSSIBLE))


def compare_mean(
    estimate: float,
    trials: int,
    exact: float,
    sd: float,
    kurtosis: float | None,
    alpha: float,
    margin: float | None = None,
) -> Comparison:
    """Tests a simulated mean against the exact one, given the sd and kurtosis of one game.

    `alpha` is the level of this one test and its interval.
    """
    if sd == 0:
        return _compare_constant(estimate, trials, exact, alpha)
    margin = margin or MEAN_MARGIN_IN_SD * sd
    se = sd / math.sqrt(trials)
    z = abs(estimate - exact) / se
    for_normal_law = games_for_normal_law(kurtosis, alpha)
    is_normal = trials >= for_normal_law
    # Chebyshev's bound holds for any law: it can still catch a gross error, but shows no agreement.
    p = math.erfc(z / math.sqrt(2)) if is_normal else (1 / max(z, 1.0)) ** 2
    half_width = se * (critical_z(alpha) if is_normal else 1 / math.sqrt(alpha))
    return Comparison(
        test="z" if is_normal else "chebyshev",
        estimate=estimate,
        exact=exact,
        se=se,
        low=estimate - half_width,
        high=estimate + half_width,
        p=p,
        margin=margin,
        games_needed=max(games_for_margin(sd, margin, alpha), for_normal_law),
        can_agree=is_normal,
        least_games=for_normal_law,
        score=(estimate - exact) / se if is_normal else None,
        detectable=detectable_error(se, alpha) if is_normal else None,
    )


def _compare_constant(estimate: float, trials: int, exact: float, alpha: float) -> Comparison:
    """Tests a quantity that is the same in every game: any gap beyond float rounding fails."""
    margin = _ROUNDING * abs(exact)
    fits = abs(estimate - exact) <= margin
    needed = games_for_rare_event(PROPORTION_MARGIN, alpha)
    return Comparison(
        test="constant",
        estimate=estimate,
        exact=exact,
        se=0.0,
        low=estimate,
        high=estimate,
        p=float(fits),
        margin=margin,
        games_needed=needed,
        can_agree=trials >= needed,
        is_decisive=not fits,
    )
