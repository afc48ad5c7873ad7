"""Evidence with chosen counts, and a stand-in simulator that draws counts from the exact law."""

from functools import cache

import numpy as np

from oddsaudit.agreement.checks import Subject
from oddsaudit.agreement.family import Evidence
from oddsaudit.model.game import Key
from oddsaudit.model.registry import parse_identity
from oddsaudit.simulation.tally import Tally
from oddsaudit.theory.solving import solve

GAMES = 10**6
DEALER, LEFT = Key("dealer_wins"), Key("pairs_left")
# Five cards: the dealer wins 3 games in 5, and 0, 1 or 2 pairs are left after the deal.
FIVE_CARDS, PAIRS_LEFT = parse_identity("old_maid pairs=2"), np.array([0.2, 0.4, 0.4])

solved = cache(solve)


def dealer_wins(hits, games=GAMES, pairs=2):
    """The exact chance is 0.6 with 2 or 3 pairs, and 1 with none."""
    case = parse_identity(f"old_maid pairs={pairs}")
    subject = Subject(case, games, ("dealer_wins",))
    return Evidence.of(subject, solved(case), [Tally(games, {DEALER: hits})])


def batch(counts):
    return Tally(
        int(sum(counts)), histograms={LEFT: {k: int(n) for k, n in enumerate(counts) if n}}
    )


def pairs_left(*batches):
    subject = Subject(FIVE_CARDS, sum(map(sum, batches)), ("pairs_left",))
    return Evidence.of(subject, solved(FIVE_CARDS), list(map(batch, batches)))


def drawn(_params, games, rng, dealer=0.6):
    tally = batch(rng.multinomial(games, PAIRS_LEFT))
    return Tally(games, {DEALER: int(rng.binomial(games, dealer))}, histograms=tally.histograms)
