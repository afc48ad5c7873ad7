"""Settles what an author meant by a number, where only its true value can tell."""

import math
from dataclasses import replace

from oddsaudit.claims import noise
from oddsaudit.claims.facts import Facts, Question
from oddsaudit.claims.slip import Slip
from oddsaudit.model.claim import Claim, Origin, UnreadCount
from oddsaudit.theory.facts import Fact

_MOST_COUNTS_TRIED = 30
# An error this many times below that of so many games is no error of so many games.
_FAR_TOO_SMALL = 3


def net_of_stake(claim: Claim, fact: Fact) -> Fact:
    """Returns the true value less the ante, if the author gives winnings net of the ante."""
    if not claim.stake:
        return fact
    return Slip("", Question.about(claim), plus=-claim.stake).applied_to(fact) or fact


def with_spread(claim: Claim, fact: Fact, facts: Facts) -> Fact | None:
    """Returns the claim's true value with the variance of one game; None if out of reach."""
    if fact.games:  # our own simulation gave the variance too
        return fact
    answer = facts.answer(Question.about(claim)._replace(spread=True))
    return None if isinstance(answer, str) else net_of_stake(claim, answer)


def with_runs_settled(claim: Claim, fact: Fact | None) -> Claim:
    """Decides whether the author's "5 runs" are 5 games or 5 simulations of many games each.

    They are simulations if the stated error is far too small for 5 games.
    """
    if not (claim.runs and claim.trials and claim.error):
        return claim
    of_games = math.sqrt((fact.variance or 0) / claim.trials) if fact else 0
    if _FAR_TOO_SMALL * claim.error.se >= of_games:
        return replace(claim, runs=None)
    assumed = f"runs of many games each, since {claim.runs:,} games could not give that error"
    return replace(claim, trials=None, assumed=(*claim.assumed, assumed))


def explaining_count(claim: Claim, fact: Fact, facts: Facts, level: float) -> UnreadCount | None:
    """Returns a count in the file that, as the number of games, would make the miss mere noise."""
    if claim.origin is Origin.EXACT or not claim.unread_counts:
        return None
    fact = with_spread(claim, fact, facts) or fact
    for count in claim.unread_counts[:_MOST_COUNTS_TRIED]:
        miss = noise.miss_of(replace(claim, trials=count.games, runs=None), fact, level)
        if count.games != claim.trials and (miss.p is None or miss.fits(level)):
            return count
    return None
