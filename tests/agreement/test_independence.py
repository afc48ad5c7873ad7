from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from oddsaudit.agreement.independence import batch_comparisons, judge_independence
from oddsaudit.model.game import Key
from oddsaudit.model.tables import records
from oddsaudit.simulation.tally import Tally, from_counts
from tests.agreement.making import LEFT, dealer_wins, pairs_left

TURNS = Key("turns")


@pytest.mark.parametrize(("alpha", "verdict"), [(0.01, "not_rejected"), (0.05, "disagrees")])
def test_the_tests_are_a_family_of_their_own_with_a_hundredth_of_alpha(alpha, verdict):
    table = [[2000, 4000, 4000], [2255, 3900, 3845]]
    evidence = replace(pairs_left(*table), solution={})
    spread, repeats = records(judge_independence([dealer_wins(6), evidence], alpha))
    assert spread["p_holm"] == pytest.approx(4 * stats.chi2_contingency(table).pvalue)
    assert (spread["metric"], spread["trials"], spread["verdict"]) == (
        "pairs_left",
        20_000,
        verdict,
    )
    assert (repeats["test"], repeats["verdict"]) == ("batch_repeats", "not_rejected")


def test_games_that_are_not_in_batches_are_not_tested():
    assert batch_comparisons([]) == []


def test_the_distribution_that_varies_most_is_the_witness():
    batches = [
        Tally(3000, histograms={LEFT: {0: 2600, 1: 200, 2: 200}, TURNS: {7: n, 900: 3000 - n}})
        for n in (1400, 1600)
    ]
    (key, spread), _ = batch_comparisons(batches)
    pearson = stats.chi2_contingency([[1400, 1600], [1600, 1400]], correction=False).statistic
    assert (key, spread.estimate) == (TURNS, pytest.approx(pearson))


def test_thousands_of_outcomes_are_joined_into_64_classes_of_neighbours():
    tilt = np.repeat(np.tile([1, -1], 32), 50)
    counts = np.array([10 + tilt, 10 - tilt])
    (_, spread), _ = batch_comparisons(
        [Tally(32_000, {}, {}, {TURNS: from_counts(c)}) for c in counts]
    )
    pearson = stats.chi2_contingency(counts.reshape(2, 64, 50).sum(axis=2))
    assert spread.estimate == pytest.approx(pearson.statistic / 63)
