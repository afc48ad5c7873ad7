"""What a number is allowed for its author's games or stated error, and for ours."""

import math
import re
from dataclasses import replace
from fractions import Fraction

import pytest
from scipy.stats import binom, norm, t

from oddsaudit.claims.noise import Miss, miss_of, ordinary_games
from oddsaudit.claims.table import audit_claims
from oddsaudit.model.claim import Origin, StatedError
from oddsaudit.stats.bounds import moment_bound
from oddsaudit.theory.facts import Chance
from tests.claims.making import audited, claim, printed, table_of


def test_a_number_headed_exact_gets_no_allowance():
    row = audited("old_maid pairs=4", "dealer_wins", "54.9%", trials=10**4, origin=Origin.EXACT)
    assert (row["code"], row["p"], row["trials"], row["origin"]) == ("misses", None, None, "exact")


def test_a_simulation_of_unknown_size_is_undecidable_unless_100_games_cannot_explain_it():
    def simulated(text):
        return audited("old_maid pairs=2", "dealer_wins", text, origin=Origin.SIMULATED)

    last = next(n for n in range(60, 100) if 2 * binom.sf(n, 100, 0.6) <= 0.01)
    verdicts = [simulated(f"{n}%")["verdict"] for n in (60, 61, last, last + 1)]
    assert verdicts == ["confirmed", "undecidable", "undecidable", "refuted"]
    row = simulated("61.0%")
    games = int(re.search(r"up to ([\d,]+) games", row["reason"])[1].replace(",", ""))
    assert games == pytest.approx((1.96 / 0.0095) ** 2 * 0.24, rel=0.03)
    assert row["p"] is None


def test_a_rare_event_may_come_from_a_simulation_of_far_more_than_100_games():
    def simulated(text, summary):  # more than 50 spins have a chance of 5.7e-7
        return audited(
            "dreidel players=2", "spins", text, level=50, summary=summary, origin=Origin.SIMULATED
        )

    for row in simulated("0.0000010", "above"), simulated("0.9999990", "at_most"):
        assert row["verdict"] == "undecidable"
        assert re.search(r"up to \d\d,000,000 games", row["reason"])
    assert simulated("0.0100", "above")["verdict"] == "refuted"


def test_a_stated_error_is_tested_in_the_sources_family():
    texts = {2: "0.598", 4: "0.545", 5: "0.585"}
    table = table_of(
        [claim(f"old_maid pairs={n}", "dealer_wins", text, se=0.005) for n, text in texts.items()]
    )
    assert list(table["verdict"]) == ["within_noise", "within_noise", "refuted"]
    assert table["p"][0] == pytest.approx(2 * norm.sf(0.0015 / 0.005))
    assert table["p_holm"][2] == pytest.approx(6 * norm.sf((0.5845 - 43 / 77) / 0.005))
    assert list(table["se"]) == [0.005] * 3


def test_an_error_as_large_as_that_of_few_games_gets_the_bound_for_those():
    # Spins have variance 12 and kurtosis 109/12, so an error of 0.5 stands for 48 games.
    row = audited("dreidel players=2", "spins", "6.000000", se=0.5)
    assert row["p"] == pytest.approx(moment_bound(4, 48, 109 / 12), rel=1e-4)
    row = audited("dreidel players=2", "spins", "4.800000", se=0.2)
    assert row["p"] == pytest.approx(moment_bound(4, 300, 109 / 12), rel=1e-4)


@pytest.mark.parametrize(("text", "summary"), [("0.000", "above"), ("1.000", "at_most")])
def test_an_error_that_rests_on_no_events_is_doubted_at_either_end(text, summary):
    row = audited("dreidel players=2", "spins", text, level=16, summary=summary, se=0.0005)
    assert row["code"] == "no_trials"


def test_a_median_is_tested_on_its_stated_error_alone():
    ps = [audited("dreidel players=2", "spins", "4", summary="median", se=se)["p"] for se in (1, 0)]
    assert ps == pytest.approx([2 * norm.sf(0.5), 0])


def test_a_number_fits_without_a_gap_or_with_a_p_above_the_level():
    misses = [Miss(0), Miss(1), Miss(1, 0.01), Miss(1, 0.011)]
    assert [each.fits(0.01) for each in misses] == [True, False, False, True]


def test_trials_come_before_a_stated_error():
    row = audited("old_maid pairs=2", "dealer_wins", "57%", trials=100, se=0.001)
    assert row["p"] == pytest.approx(2 * binom.cdf(57, 100, 0.6))


def test_the_reason_says_how_an_error_was_read():
    error = StatedError(Fraction(1, 100), "± taken as one standard error")
    table = table_of([replace(claim("old_maid pairs=2", "dealer_wins", "59%"), error=error)])
    assert "± taken as one standard error" in table["reason"][0]


@pytest.mark.parametrize(
    ("metric", "seat", "text", "se", "verdict"),
    [
        ("winnings", 20, "0.0000", 0.00005, "undecidable"),  # nobody saw this seat play
        ("winnings", 20, "-0.0010", 0.001, "undecidable"),
        ("takes_pot", 12, "0.000", 0.0005, "undecidable"),
        ("winnings", 20, "0.1000", 0.001, "refuted"),
        ("winnings", 1, "0.000", 0.0005, "undecidable"),
        ("winnings", 1, "11.200", 0.02, "refuted"),
    ],
)
def test_an_error_that_rests_on_few_events_is_not_taken_at_its_word(
    metric, seat, text, se, verdict
):
    assert audited("dreidel players=30", metric, text, seat, se=se)["verdict"] == verdict


@pytest.mark.parametrize("others", [0, 9])
def test_within_noise_says_how_large_an_error_would_have_passed(others):
    def judged(text):
        beside = [claim("old_maid pairs=2", "dealer_wins", "60%", trials=10**4)] * others
        return audit_claims([claim("old_maid pairs=4", "dealer_wins", text, trials=10**4), *beside])

    first = judged("54.90%").judgements[0]
    expected = norm.isf(0.005 / (1 + others)) * math.sqrt(19 * 16 / 35**2 / 10**4)
    assert first.unnoticed == pytest.approx(expected, rel=0.02)
    assert f"up to {100 * first.unnoticed:.1f} points would have gone unnoticed" in first.reason
    for factor, verdict in (0.98, "within_noise"), (1.02, "refuted"):
        text = f"{100 * (19 / 35 - factor * first.unnoticed):.2f}%"
        assert judged(text).judgements[0].verdict == verdict


def test_the_risk_of_our_own_games_is_added_to_every_p_value():
    ours = Chance.between(None, Fraction("0.49"), Fraction("0.51"))
    ours = replace(ours, games=4096, risk=0.001)

    def p(text, **stated):
        return miss_of(claim("old_maid pairs=2", "dealer_wins", text, **stated), ours, 0.01).p

    assert p("60/100") == 0.001
    assert p("60/100", trials=100) == pytest.approx(2 * binom.sf(59, 100, 0.51) + 0.001)
    assert p("52/100", trials=100) == pytest.approx(2 * binom.sf(51, 100, 0.51) + 0.001)


def test_a_number_past_the_solvers_limit_takes_its_share_of_the_level():
    estimate = claim("old_maid pairs=2", "dealer_wins", "61.0%", trials=1000)

    def unnoticed(*others):
        return audit_claims([estimate, *others]).judgements[0].unnoticed

    unsolved = claim("old_maid players=5 deck=joker", "loses", "20%", seat=4)
    exact = claim("old_maid pairs=4", "dealer_wins", "54.3%")
    assert unnoticed(unsolved) == unnoticed(estimate) > unnoticed(exact) == unnoticed()


def test_an_impossible_number_without_noise_joins_no_family():
    assert audited("old_maid pairs=2", "dealer_wins", "104%")["p"] is None


def test_ordinary_noise_is_measured_from_the_nearer_edge_on_both_sides():
    half = Chance.between(*[Fraction(1, 2)] * 3)
    games = (1.96 * 0.5 / 0.005) ** 2  # 49% and 51% each miss by half a point
    for text in "49%", "51%":
        assert ordinary_games(printed(text), half) == pytest.approx(games, rel=0.03)


def test_an_error_over_a_few_runs_is_held_against_students_t():
    def over(runs, text):
        return audited("old_maid pairs=4", "dealer_wins", text, se=0.00002, runs=runs)

    gap = 0.5429565 - 19 / 35
    for runs in 3, 5, 10:
        widened = 0.00002 * math.sqrt(runs / (runs - 1))  # NumPy divides by the runs
        assert over(runs, "0.542957")["p"] == pytest.approx(2 * t.sf(gap / widened, runs - 1))
    verdicts = [over(runs, "0.542957")["verdict"] for runs in (3, 5, 10, None)]
    assert verdicts == ["within_noise", "within_noise", "refuted", "refuted"]
    assert over(3, "0.544000")["verdict"] == "refuted"


def test_runs_that_tie_tell_no_error():
    row = audited("old_maid pairs=4", "dealer_wins", "0.300", se=0.0005, runs=3)
    assert row["verdict"] == "undecidable"


@pytest.mark.parametrize(("tolerance", "verdict"), [("1e-5", "confirmed"), ("1e-6", "refuted")])
def test_a_tolerance_is_a_share_of_the_printed_value(tolerance, verdict):
    text = f"{19 / 35 * (1 + 5e-6):.12f}"
    row = audited("old_maid pairs=4", "dealer_wins", text, tolerance=Fraction(tolerance))
    assert row["verdict"] == verdict
