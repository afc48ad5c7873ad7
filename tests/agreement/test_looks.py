"""Only what a second look rejects too is an alarm."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from oddsaudit.agreement.family import Evidence
from oddsaudit.agreement.looks import conclude, first_look
from oddsaudit.model.game import Key
from oddsaudit.model.tables import records
from oddsaudit.simulation.tally import Tally
from oddsaudit.stats.comparison import Comparison
from oddsaudit.stats.proportions import clopper_pearson
from oddsaudit.theory.values import Value
from tests.agreement.making import (
    DEALER,
    FIVE_CARDS,
    GAMES,
    LEFT,
    PAIRS_LEFT,
    batch,
    dealer_wins,
    drawn,
    pairs_left,
)

CLEAN, SUSPECT = dealer_wins(600_000, pairs=3), dealer_wins(602_000)  # 4.1 standard errors off


def tables(look, *batches):
    return {name: records(table) for name, table in look.tables({FIVE_CARDS: batches}).items()}


def games_again(*family, alpha=0.01):
    return [subject.trials for subject in first_look(family, alpha).to_replay]


def test_a_clean_family_is_not_played_again():
    look = first_look([CLEAN], 0.01)
    found = tables(look)
    assert (look.to_replay, found["independence"], len(found["convergence"])) == ([], [], 1)
    assert (found["tests"][0]["verdict"], found["tests"][0]["second_trials"]) == ("agrees", None)


@pytest.mark.parametrize(("hits", "verdict"), [(2_403_800, "agrees"), (2_403_820, "disagrees")])
def test_the_second_look_decides_at_one_in_ten_thousand_and_both_stay_on_record(hits, verdict):
    look = first_look([CLEAN, SUSPECT], 0.01)
    assert look.to_replay == [replace(SUSPECT.subject, trials=4 * GAMES)]
    untouched, row = tables(look, Tally(4 * GAMES, {DEALER: hits}))["tests"]
    p = 2 * stats.binom.sf(hits - 1, 4 * GAMES, 0.6)
    low, high = clopper_pearson(hits, 4 * GAMES, 1e-4)
    second = {"trials": 4 * GAMES, "estimate": hits / 4e6, "low": low, "high": high, "p": p}
    second = {f"second_{name}": value for name, value in (second | {"p_holm": p}).items()}
    assert row == pytest.approx(look.rows[1] | second | {"verdict": verdict})
    assert (row["estimate"], untouched) == (0.602, look.rows[0])


def test_a_cleared_test_agrees_only_if_the_second_interval_fits_its_margin():
    look = first_look([dealer_wins(680, 1000)], 0.01)
    [row] = look.concluded_by(lambda again: [Tally(again.trials, {DEALER: 2400})])
    assert (row["verdict"], row["second_estimate"]) == ("inconclusive", 0.6)
    assert row["trials_needed"] > 10**5


def test_only_the_rejected_tests_are_repeated_and_they_share_the_second_alpha():
    both = replace(SUSPECT.subject, metrics=("dealer_wins", "pairs_left"))
    tally = replace(batch([203_000, 394_000, 403_000]), hits={DEALER: 602_000})
    look = first_look([replace(SUSPECT, subject=both, tally=tally, batches=[tally])], 0.01)
    again = replace(batch([900_000, 1_600_000, 1_500_000]), hits={DEALER: 2_400_000})
    dealer, mean, shape = tables(look, again)["tests"]
    assert [row["verdict"] for row in (dealer, mean, shape)] == ["agrees", "agrees", "disagrees"]
    assert (mean["second_trials"], shape["second_estimate"]) == (None, pytest.approx(0.025))
    assert dealer["second_low"] == clopper_pearson(2_400_000, 4 * GAMES, 5e-5)[0]


def test_a_seat_is_looked_at_again_on_its_own_games():
    def losses(games, share):
        hits = round(share * games)
        return [Tally(games, {Key("loses", 1): hits, Key("loses", 2): games - hits})]

    subject = replace(SUSPECT.subject, metrics=("loses",))
    look = first_look([Evidence.of(subject, SUSPECT.solution, losses(GAMES, 0.61))], 0.01)
    rows = look.concluded_by(lambda again: losses(again.trials, 0.62))
    assert [(row["seat"], row["second_estimate"]) for row in rows] == [(1, 0.62), (2, 0.38)]


def test_the_second_look_pools_bins_as_the_first_does():
    look = first_look([pairs_left([900, 1100, 2000])], 1e-6, least_expected=4000)
    shape = tables(look, batch([3000, 6600, 6400]))["tests"][1]
    assert (shape["test"], shape["second_p"]) == ("cdf_bound", pytest.approx(4 * np.exp(-5)))


def test_holm_corrects_the_second_look_and_a_test_that_cannot_be_made_clears_nothing():
    again = [(40, Comparison("z", 0, 0, 1, -1, 1, p, 2, 30)) for p in (1e-4 / 4, 4e-5, 0.3)]
    rows = conclude([{"verdict": "disagrees"}] * 4, [*again, (40, None)])
    assert [row["verdict"] for row in rows] == ["disagrees", "agrees", "agrees", "inconclusive"]
    assert [row.get("second_p_holm") for row in rows] == pytest.approx([1e-4, 1.2e-4, 0.6, None])
    [row] = conclude([{}], [(40, Comparison("z", 0, 0, 1, -1, 1, 1, 0.5, 30))])
    assert row["trials_needed"] == 80


def test_an_impossible_outcome_disagrees_at_once():
    look = first_look([dealer_wins(GAMES - 1, pairs=0)], 0.01)
    assert (look.to_replay, tables(look)["tests"][0]["verdict"]) == ([], "disagrees")


def test_a_miss_so_gross_that_its_p_underflows_still_gets_its_second_look():
    assert games_again(dealer_wins(500_000)) == [4 * GAMES]


def test_a_narrow_rejection_gets_the_games_to_show_again():
    assert games_again(dealer_wins(601_300)) == [8 * GAMES]  # 2.65, and 3.75 at twice the games
    assert games_again(dealer_wins(600_400), alpha=0.5) == [64 * GAMES]
    assert games_again(dealer_wins(600_002), alpha=0.9999) == [1024 * GAMES]
    assert games_again(dealer_wins(6 * 10**12 + 41 * 10**5, 10**13)) == [4 * 10**13]


def test_a_bias_that_only_chebyshevs_bound_could_show_is_not_cleared_for_want_of_games():
    rare = replace(pairs_left([0, 0, 200]), solution={LEFT: Value(1.2, 0.56, 10**9)})
    look = first_look([rare], 0.01)
    [row] = look.concluded_by(lambda again: [batch([0, 0, again.trials])])
    assert (row["test"], row["second_trials"], row["verdict"]) == ("chebyshev", 25_600, "disagrees")


def test_a_case_is_played_again_once_with_the_games_of_its_neediest_test():
    both = replace(SUSPECT.subject, metrics=("dealer_wins", "pairs_left"))
    tally = replace(batch([220_000, 360_000, 420_000]), hits={DEALER: 601_400})
    assert games_again(replace(SUSPECT, subject=both, tally=tally, batches=[tally])) == [8 * GAMES]


def test_the_detectable_error_planted_in_a_chance_survives_both_looks():
    error, rng = (
        first_look([dealer_wins(600_000)], 0.01).rows[0]["detectable"],
        np.random.default_rng(1),
    )
    for _ in range(8):
        look = first_look([dealer_wins(drawn(None, GAMES, rng, 0.6 + error).hits[DEALER])], 0.01)
        [row] = look.concluded_by(lambda again: [drawn(None, again.trials, rng, 0.6 + error)])
        assert row["verdict"] == "disagrees"


@pytest.mark.parametrize(("copies", "verdict"), [(1, "not_rejected"), (9, "disagrees")])
def test_dependence_gets_a_second_look_and_joins_the_tests_only_as_an_alarm(copies, verdict):
    def counts(copies, seed):
        return copies * np.random.default_rng(seed).multinomial(10**4, PAIRS_LEFT, size=20)

    first = counts(9, 1)
    first[-1] += (first.sum() * PAIRS_LEFT).astype(int) - first.sum(axis=0)  # so no bias shows
    look = first_look([pairs_left(*first.tolist())], 0.01)
    assert [subject.trials for subject in look.to_replay] == [4 * first.sum()]
    found = tables(look, *map(batch, counts(copies, 2)))
    spread, repeats = found["independence"]
    assert (spread["test"], spread["verdict"], repeats["second_p"]) == (
        "batch_spread",
        verdict,
        None,
    )
    assert spread["second_estimate"] == pytest.approx(copies, rel=0.5)
    assert found["tests"][2:] == [spread] * (verdict == "disagrees")
