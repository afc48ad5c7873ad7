"""Tests a share of games by the exact binomial test, with the Clopper–Pearson interval."""

import math

from scipy.optimize import brentq
from scipy.special import betainc, betaincc

from oddsaudit.stats.comparison import Comparison
from oddsaudit.stats.means import games_for_normal_law
from oddsaudit.stats.precision import (
    PROPORTION_MARGIN,
    detectable_error,
    games_for_margin,
    games_for_rare_event,
)


def at_least(hits: int, trials: int, chance: float) -> float:
    """Returns P(X ≥ hits) for a binomial X."""
    if not 0 < hits <= trials:
        return float(hits <= 0)
    return float(betainc(hits, trials - hits + 1, chance))


def at_most(hits: int, trials: int, chance: float) -> float:
    """Returns P(X ≤ hits) for a binomial X."""
    if not 0 <= hits < trials:
        return float(hits >= trials)
    return float(betaincc(hits + 1, trials - hits, chance))


def binomial_p(hits: int, trials: int, chance: float) -> float:
    """Returns the two-sided binomial p-value, which is twice the smaller tail.

    One counterexample to a chance of 0 or 1 gives 0.
    """
    return min(1.0, 2 * at_least(hits, trials, chance), 2 * at_most(hits, trials, chance))


def clopper_pearson(hits: int, trials: int, alpha: float) -> tuple[float, float]:
    """Returns the interval of chances that the binomial test does not reject at level `alpha`.

    Found as roots of the tails, since the beta quantiles are wrong for some counts in 10⁸ trials.
    """
    if 2 * hits > trials:
        low, high = clopper_pearson(trials - hits, trials, alpha)
        return 1 - high, 1 - low
    share, tail = hits / trials, alpha / 2
    # Bernstein's inequality puts both roots within this reach.
    rarity = -math.log(tail)
    reach = (2 * math.sqrt(hits * rarity) + 4 * rarity) / trials
    start, end = max(0, share - reach), min(1, share + reach)
    low = (
        brentq(lambda p: at_least(hits, trials, p) - tail, start, share, xtol=1e-300, maxiter=2000)
        if hits
        else 0.0
    )
    high = brentq(lambda p: at_most(hits, trials, p) - tail, share, end, xtol=1e-300, maxiter=2000)
    return float(low), float(high)


def detectable_chance(trials: int, alpha: float) -> float | None:
    """Returns the error in any chance that the test notices with POWER; None if 0.5 or more.

    A fair coin varies most. One game more allows for the steps of the binomial law.
    """
    error = detectable_error(0.5 / math.sqrt(trials), alpha) + 1 / trials
    return error if error < 0.5 else None


def compare_proportion(
    hits: int, trials: int, exact: float, alpha: float, margin: float | None = None
) -> Comparison:
    """Tests `hits` out of `trials` against an exact chance, by the binomial test.

    `alpha` is the level of this one test and its interval.
    """
    margin = margin or PROPORTION_MARGIN
    variance = exact * (1 - exact)
    sd, se = math.sqrt(variance), math.sqrt(variance) / math.sqrt(trials)
    is_normal = variance > 0 and trials >= games_for_normal_law(1 / variance - 3, alpha)
    low, high = clopper_pearson(hits, trials, alpha)
    return Comparison(
        test="binomial",
        estimate=hits / trials,
        exact=exact,
        se=se,
        low=low,
        high=high,
        p=binomial_p(hits, trials, exact),
        margin=margin,
        games_needed=max(games_for_margin(sd, margin, alpha), games_for_rare_event(margin, alpha)),
        score=(hits / trials - exact) / se if is_normal else None,
        detectable=detectable_chance(trials, alpha),
        is_decisive=variance == 0 and hits != exact * trials,
    )
