import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from scipy.special import ndtri
from scipy.stats import binom, binomtest, chisquare

from oddsaudit.model.tables import records
from oddsaudit.published import FOLDER
from oddsaudit.reading.spins.counts import CountedTop
from oddsaudit.reading.spins.reader import read_tops
from oddsaudit.report.chapters.tops import tops_chapter
from oddsaudit.stats.multinomial import trials_to_detect
from oddsaudit.tops import winnings
from oddsaudit.tops.fairness import _shares, study_table, study_tops
from oddsaudit.tops.winnings import exact_winnings, measured_winnings

PUBLISHED = read_tops(FOLDER / "spins.csv")
EVEN = CountedTop("even", (250, 250, 250, 250))
NO_GIMEL = CountedTop("no gimel", (20, 0, 20, 20))


def test_the_three_published_tops_are_unfair():
    findings = study_tops(PUBLISHED).findings
    assert [round(f.evenness.chi_square, 3) for f in findings] == [130.33, 26.744, 222.875]
    assert all(finding.is_unfair for finding in findings)


def test_tops_are_tested_as_one_family():
    suspect = CountedTop("suspect", (298, 234, 234, 234))  # p is near 0.006
    [alone], [among, _] = study_tops([suspect]).findings, study_tops([suspect, EVEN]).findings
    assert (alone.verdict, among.verdict) == ("unfair", "no_bias_found")
    assert among.shares[0].low < alone.shares[0].low


@pytest.mark.parametrize(
    ("counts", "p"), [((4, 14, 22), 6 * binom.cdf(4, 40, 0.25)), ((10, 10, 20), 1)]
)
def test_two_faces_and_the_rest_are_three_binomial_tests(counts, p):
    [finding] = study_tops([CountedTop("", counts, ("nun", "hay", "other"))]).findings
    pearson = chisquare(counts, [10, 10, 20]).statistic
    assert (finding.evenness.chi_square, finding.evenness.p) == pytest.approx((pearson, p))


def test_rounded_shares_give_winnings_without_an_interval():
    top = CountedTop("", (50, 50, 50, 50), ranges=((49, 51),) * 4)
    [finding] = study_tops([top], players=2).findings
    assert [won.mean for won in finding.winnings] == pytest.approx([8 / 7, 6 / 7])
    assert (finding.winnings[0].low, finding.note) == (None, "")


def test_the_intervals_hold_together_as_often_as_promised():
    chances, trials, alpha = (0.1, 0.2, 0.3, 0.4), 12, 0.1
    covered = 0.0
    for first in itertools.product(range(trials + 1), repeat=3):
        counts = (*first, trials - sum(first))
        if counts[-1] >= 0:
            intervals = [(s.low, s.high) for s in _shares(CountedTop("", counts), alpha)]
            if all(low <= p <= high for p, (low, high) in zip(chances, intervals, strict=True)):
                terms = (p**k / math.factorial(k) for p, k in zip(chances, counts, strict=True))
                covered += math.factorial(trials) * math.prod(terms)
    assert 1 - alpha <= covered < 1 - alpha / 10


def test_even_counts_win_what_a_fair_top_wins():
    seats = study_table(study_tops([EVEN], players=2)).query("metric == 'winnings'")
    assert list(seats["estimate"]) == list(seats["fair"]) == [8 / 7, 6 / 7]


def test_each_face_plays_its_own_part():
    # Only nun and gimel: the first gimel takes the pot of 2, and seat 1 has it 4 times in 7.
    assert list(map(float, exact_winnings((3, 1, 0, 0), 2))) == [8 / 7, 6 / 7]
    # Only gimel and hay, equally often: seat 1 gets 3/4 of the pot now and 1/16 of the rest again.
    assert list(map(float, exact_winnings((0, 1, 1, 0), 2))) == [8 / 5, 2 / 5]


def test_the_error_of_winnings_matches_their_spread_over_new_counts():
    counts = PUBLISHED[0].counts
    again = np.random.default_rng(1).multinomial(800, np.divide(counts, 800), size=400)
    spread = np.std([list(map(float, exact_winnings(row, 4))) for row in again.tolist()], axis=0)
    errors = [(w.high - w.mean) / -ndtri(0.01 / 8) for w in measured_winnings(counts, 4, 0.01)]
    assert errors == pytest.approx(spread, rel=0.1)


def test_winnings_get_no_interval_from_a_handful_of_spins():
    means = exact_winnings((30, 30, 40, 9), 4)
    assert measured_winnings((30, 30, 40, 9), 4, 0.01) == [(float(m), None, None) for m in means]


def test_the_rarest_gimel_that_can_be_played_still_gets_an_interval():
    assert measured_winnings((3330, 10, 3330, 3330), 4, 0.01)[0].low is not None


def test_a_top_that_never_showed_gimel_is_tested_but_not_played():
    table = study_table(study_tops([NO_GIMEL]))
    assert list(table["metric"]) == ["share"] * 4
    assert set(table["verdict"]) == {"unfair"}
    assert "never shows gimel" in table["note"][0]
    assert "a game would not end" in tops_chapter(study_tops([NO_GIMEL])).body


def test_only_the_published_counts_are_credited_to_their_authors():
    assert tops_chapter(study_tops(PUBLISHED)).sources == ["nemiroff"]
    assert tops_chapter(study_tops([CountedTop("Santa", (1, 2, 3, 4))])).sources == []


def test_a_tops_name_is_no_markup():
    body = tops_chapter(study_tops([CountedTop(r"<b>$\broken{$</b>", (1, 2, 3, 4))])).body
    assert "<b>" not in body
    assert r"&lt;b&gt;$\broken{$" in body


def test_the_table_has_each_tops_shares_winnings_and_test():
    counts = 290, 230, 250, 230
    study = study_tops([CountedTop("mine", counts), EVEN], alpha=0.2, players=2, bias=0.1)
    *faces, first, second = records(study_table(study))[:6]
    pearson = chisquare(counts)
    common = {"top": "mine", "spins": 1000, "test": "chi-square", "chi_square": pearson.statistic}
    common |= {"p": pearson.pvalue, "p_holm": 2 * pearson.pvalue, "verdict": "unfair", "note": ""}
    common |= {"spins_needed": trials_to_detect(0.1, 4, 0.1, 0.8), "assumed": ""}
    for row, face, count in zip(faces, ("nun", "gimel", "hay", "shin"), counts, strict=True):
        low, high = binomtest(count, 1000).proportion_ci(1 - 0.2 / 8)
        cells = {"metric": "share", "face": face, "seat": None, "count": count, "fair": 0.25}
        assert row == pytest.approx(
            common | cells | {"estimate": count / 1000, "low": low, "high": high}
        )
    won, cells = (
        measured_winnings(counts, 2, 0.1)[1],
        {"metric": "winnings", "face": None, "count": None},
    )
    cells |= {"seat": 2, "estimate": won.mean, "low": won.low, "high": won.high, "fair": 6 / 7}
    assert second == pytest.approx(common | cells)
    assert first["estimate"] == pytest.approx(2 - won.mean)
    assert (study.alpha, study.bias, study_table(study)["count"].dtype) == (0.2, 0.1, "Int64")


def test_by_default_four_play_and_the_study_says_how_far_it_has_come():
    steps = []
    study = study_tops([EVEN], progress=lambda tops, doing: steps.append(doing) or tops)
    assert (len(study.fair_winnings), steps) == (4, ["Testing", "Solving"])


@pytest.mark.parametrize("counts", [(300, 230, 240, 230), (270, 190, 270, 270)])
def test_the_largest_bias_is_the_furthest_end_of_any_interval(counts):
    [finding] = study_tops([CountedTop("mine", counts)]).findings
    ends = [end for n in counts for end in binomtest(n, 1000).proportion_ci(1 - 0.01 / 4)]
    assert finding.largest_bias == pytest.approx(max(abs(end - 0.25) for end in ends))


def test_the_interval_of_winnings_is_the_delta_method_on_a_top_worked_by_hand(monkeypatch):
    """With a stand-in game that pays seat 1 the share of gimels, the error is binomial."""

    def shares(weights, players):
        return [Fraction(weights[1], sum(weights))] * players

    monkeypatch.setattr(winnings, "exact_winnings", shares)
    won, _ = measured_winnings((20_000, 40_000, 30_000, 10_000), 2, 0.1)
    reach = -ndtri(0.025) * math.sqrt(0.4 * 0.6 / 10**5)
    assert (won.mean, won.mean - won.low, won.high - won.mean) == pytest.approx(
        (0.4, reach, reach), rel=1e-4
    )
