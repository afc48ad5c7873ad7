import numpy as np
import pytest
from scipy.special import ndtri

from oddsaudit.published import FOLDER
from oddsaudit.reading.spins.counts import CountedTop
from oddsaudit.reading.spins.reader import read_tops
from oddsaudit.report.chapters.tops import tops_chapter
from oddsaudit.tops.fairness import study_table, study_tops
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
    again = np.random.default_rng(1).multinomial(800, np.divide(counts, 800), size=1000)
    spread = np.std([list(map(float, exact_winnings(row, 4))) for row in again.tolist()], axis=0)
    errors = [(w.high - w.mean) / -ndtri(0.01 / 8) for w in measured_winnings(counts, 4, 0.01)]
    assert errors == pytest.approx(spread, rel=0.1)


def test_winnings_get_no_interval_from_a_handful_of_spins():
    assert {(w.low, w.high) for w in measured_winnings((3, 3, 4, 2), 4, 0.01)} == {(None, None)}


def test_the_rarest_gimel_that_can_be_played_still_gets_an_interval():
    assert measured_winnings((3330, 10, 3330, 3330), 4, 0.01)[0].low is not None


def test_a_top_that_never_showed_gimel_is_tested_but_not_played():
    table = study_table(study_tops([NO_GIMEL]))
    assert list(table["metric"]) == ["share"] * 4
    assert set(table["verdict"]) == {"unfair"}
    assert "never shows gimel" in table["note"][0]
    assert "a game would not end" in tops_chapter([NO_GIMEL], 0.01).body


def test_only_the_published_counts_are_credited_to_their_authors():
    assert tops_chapter(PUBLISHED, 0.01).sources == ["nemiroff"]
    assert tops_chapter([CountedTop("Santa", (1, 2, 3, 4))], 0.01).sources == []


def test_a_tops_name_is_no_markup():
    body = tops_chapter([CountedTop(r"<b>$\broken{$</b>", (1, 2, 3, 4))], 0.01).body
    assert "<b>" not in body
    assert r"&lt;b&gt;$\broken{$" in body
