"""Settles what a number means, where only its exact value can tell."""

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
    """Returns the fact less the ante, if the claim is net of it."""
    if not claim.stake:
        return fact
    return Slip("", Question.about(claim), plus=-claim.stake).applied_to(fact) or fact


def with_runs_settled(claim: Claim, fact: Fact | None) -> Claim:
    """Takes "5 runs" for replications if 5 games could not give the error, else for games."""
    if not (claim.runs and claim.trials and claim.error):
        return claim
    of_games = math.sqrt((fact.variance or 0) / claim.trials) if fact else 0
    if _FAR_TOO_SMALL * claim.error.se >= of_games:
        return replace(claim, runs=None)
    assumed = f"runs of many games each, since {claim.runs:,} games could not give that error"
    return replace(claim, trials=None, assumed=(*claim.assumed, assumed))


def explaining_count(claim: Claim, fact: Fact, facts: Facts, level: float) -> UnreadCount | None:
    """Returns an unread count that, as the number of games, would explain the claim's gap."""
    if claim.origin is Origin.EXACT or not claim.unread_counts:
        return None
    if not fact.games:  # the exact value alone has no sampling error
        spread = facts.answer(Question.about(claim)._replace(spread=True))
        fact = fact if isinstance(spread, str) else net_of_stake(claim, spread)
    for count in claim.unread_counts[:_MOST_COUNTS_TRIED]:
        held = noise.hold(replace(claim, trials=count.games, runs=None), fact, level)
        if count.games != claim.trials and (held.p is None or held.fits(level)):
            return count
    return None
