"""Tests whether each case's games are independent, as all the other tests assume."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from oddsaudit.agreement.family import Evidence, judge_comparisons
from oddsaudit.model.game import Key
from oddsaudit.model.tables import key_cells
from oddsaudit.simulation.tally import Histogram, Tally
from oddsaudit.stats.batches import compare_batches
from oddsaudit.stats.comparison import Comparison
from oddsaudit.stats.distributions import Floats, pool

# These tests are a family of their own, so they widen no other test's interval. Dependence is
# gross where it occurs, so a small alpha will do.
SHARE_OF_ALPHA = 0.01
_MOST_CLASSES = 64


def judge_independence(family: Sequence[Evidence], alpha: float) -> pd.DataFrame:
    """Tests each case's batches for independence, and returns the table of those tests.

    A case has two rows if it has a distribution and games enough. `alpha` is the whole build's.
    """
    alpha *= SHARE_OF_ALPHA
    tests = [
        (key_cells(evidence.subject.case, key) | {"trials": evidence.tally.games}, comparison)
        for evidence in family
        for key, comparison in batch_comparisons(evidence.batches)
    ]
    return judge_comparisons(tests, alpha)


def batch_comparisons(batches: Sequence[Tally]) -> list[tuple[Key, Comparison]]:
    """Runs both tests of independence on these batches, or none if they hold no distribution.

    They use the distribution whose outcomes vary most, since that tells games apart best.
    """
    if not (batches and batches[0].histograms):
        return []
    tables = {key: _counts([b.histograms[key] for b in batches]) for key in batches[0].histograms}
    key = min(tables, key=lambda key: (tables[key].sum(axis=0) ** 2).sum())
    return [(key, comparison) for comparison in compare_batches(tables[key])]


def _counts(histograms: Sequence[Histogram]) -> Floats:
    """Tabulates the games: a row for each batch, and a column for each class of outcomes."""
    outcomes = np.array(sorted(set().union(*histograms)))
    counts = np.zeros((len(histograms), len(outcomes)))
    for row, histogram in zip(counts, histograms, strict=True):
        row[outcomes.searchsorted(list(histogram))] = list(histogram.values())
    if len(outcomes) <= _MOST_CLASSES:
        return counts
    return np.add.reduceat(counts, pool(counts.sum(axis=0), counts.sum() / _MOST_CLASSES), axis=1)
