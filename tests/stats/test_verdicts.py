"""What all the tests share: margins, Holm's correction and the normal scale."""

import math

import pytest
from scipy import stats

from oddsaudit.stats.comparison import Comparison
from oddsaudit.stats.multiplicity import holm
from oddsaudit.stats.precision import games_for_margin, games_for_rare_event, normal_score


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [(9, 11, "agrees"), (8.9, 10, "inconclusive"), (10, 11.1, "inconclusive")],
)
def test_agreement_takes_both_ends_of_the_interval_within_the_margin(low, high, verdict):
    comparison = Comparison("z", 10, 10, 0.3, low, high, p=1, margin=1, games_needed=1)
    assert (comparison.verdict(False), comparison.verdict(True)) == (verdict, "disagrees")


def test_holm_steps_down_without_sidaks_sharpening():
    assert holm([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])
    assert (holm([1, 0]), holm([])) == ([1, 0], [])


@pytest.mark.parametrize("p", [math.nan, -0.1, 1.5])
def test_holm_refuses_what_is_no_p_value(p):
    with pytest.raises(ValueError, match=r"^a p-value must be a number from 0 to 1$"):
        holm([0.01, p])


def test_a_p_value_on_the_normal_scale_keeps_the_sign_and_stays_finite():
    assert normal_score(2 * stats.norm.sf(3), -0.1) == pytest.approx(-3)
    assert 37 < normal_score(0, 5) < 38


def test_half_a_unit_of_the_articles_last_digit_takes_about_70_million_games():
    assert games_for_margin(0.5, 0.0005, 0.01 / 244) == pytest.approx(6.7e7, 0.01)


def test_a_margin_of_more_than_a_half_counts_as_a_half_for_an_event_never_seen():
    assert games_for_rare_event(2, 0.01) == 8  # the first power of a half below 0.005
