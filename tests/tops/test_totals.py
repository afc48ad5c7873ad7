"""Totals, lumped faces, shares, running totals and margins, and what becomes of other numbers."""

import contextlib
import itertools
import random
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom, multinomial

from oddsaudit.base.errors import InputError
from oddsaudit.reading.spins.counts import CountedTop, nearest_counts
from oddsaudit.reading.spins.faces import FACES
from oddsaudit.reading.spins.reader import read_spins
from oddsaudit.report.chapters.tops import tops_chapter
from oddsaudit.tops import summary
from oddsaudit.tops.fairness import study_tops

SAMPLES = Path(__file__).parents[1] / "data" / "inputs" / "tops"
seeded = settings(derandomize=True, deadline=None, max_examples=30)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tops") / "top.txt"

    def read(text):
        path.write_text(text.replace(" / ", "\n") + "\n")
        return read_spins(path)

    return read


def by_face(top):
    return dict(zip(top.faces, top.counts, strict=True))


@pytest.mark.parametrize(
    ("name", "counts", "verdict"),
    [
        ("one_face_and_total", (12, 28), "no_bias_found"),
        ("one_face_and_other", (31, 9), "unfair"),
        ("cumulative", (25, 26, 24, 25), "no_bias_found"),
        ("n_and_N", (25, 26, 24, 25), "no_bias_found"),
        ("percentages", (400, 600, 440, 560), "unfair"),
    ],
)
def test_each_sample_gives_its_result(name, counts, verdict):
    spins = read_spins(SAMPLES / f"{name}.csv")
    [finding] = study_tops(spins.tops).findings
    assert (finding.top.counts, finding.verdict, spins.unchecked) == (counts, verdict, ())


@pytest.mark.parametrize(
    ("gimels", "tail", "words"),
    [(12, 0.28486, "12 or more gimels is 0.285"), (31, 4.9055e-12, "is 4.91×10⁻¹²")],
)
def test_one_face_against_the_rest_is_a_binomial_test(gimels, tail, words):
    top = CountedTop("", (gimels, 40 - gimels), ("gimel", "other"))
    [finding] = study_tops([top]).findings
    assert finding.evenness.test == "binomial"
    assert finding.evenness.p == pytest.approx(2 * tail, rel=1e-4)
    assert binom.sf(gimels - 1, 40, finding.shares[0].low) == pytest.approx(0.005)
    assert words in summary.evidence(finding)
    assert not finding.winnings


def test_two_faces_against_the_rest_accuse_a_fair_top_no_more_often_than_the_level():
    accused = 0
    for nun, hay in itertools.combinations_with_replacement(range(13), 2):
        if (rest := 12 - nun - hay) >= 0:
            top = CountedTop("", (nun, hay, rest), ("nun", "hay", "other"))
            is_unfair = study_tops([top], alpha=0.1, players=2).findings[0].is_unfair
            orders = 1 + (nun != hay)
            accused += is_unfair * orders * multinomial.pmf(top.counts, 12, [0.25, 0.25, 0.5])
    assert 0.02 < accused <= 0.1


@pytest.mark.parametrize(
    "text",
    [
        "gimel,12 / other,28",
        "gimel,12 / not gimel,28 / total,40",
        "Spins: 40 / Gimels: 12",
        "face,count / gimel,12 / n,40",
        "face,count,spins / gimel,12,40",
        "face,n,share / gimel,40,30%",
        "gimels,spins / 12,40",
        "G,n / 12,40",
        "top,trials,gimel,gimel % / top.txt,40,12,30",
        "gimel,the rest / 12,28",
        "gimel,30% / spins,40",
        "gimel,0.3 / spins,40",
        "We spun it 40 times / face,count / gimel,12",
    ],
)
def test_one_face_is_read_against_the_rest(read, text):
    spins = read(text)
    assert [by_face(top) for top in spins.tops] == [{"gimel": 12, "other": 28}]
    assert spins.unchecked == ()


@pytest.mark.parametrize(
    "text",
    [
        "nun,40 / gimel,60 / hay,44 / total,200",
        "nun,40 / gimel,60 / hay,44 / other,56",
        "face,count,running total / nun,40,40 / gimel,60,100 / hay,44,144 / shin,56,200",
        "nun,40,40 / gimel,60,100 / hay,44,144 / shin,56,200",
        "face,cumulative / nun,40 / gimel,100 / hay,144 / shin,200",
        "face,n,% / nun,40,20 / gimel,60,30 / hay,44,22 / shin,56,28 / All,200,100",
        "face,percent,n / nun,20,200 / gimel,30,200 / hay,22,200 / shin,28,200",
        "face,share / nun,0.2 / gimel,0.3 / hay,0.22 / shin,0.28 / total,1 / spins,200",
        "nun,20% / gimel,30% / hay,22% / shin,28% / total,100% / spins,200",
        "nun,gimel,hay,shin,total,spins / 20,30,22,28,100,200",
        "nun %,gimel %,hay %,shin %,n / 20.0,30.0,22.0,28.0,200",
        "200 spins of our top / nun,gimel,hay,shin / 20,30,22,28",
        "N,n,g,h,s / 200,40,60,44,56",
        ",nun,gimel,hay,shin,total / count,40,60,44,56,200 / %,20,30,22,28,100",
    ],
)
def test_all_four_counts_follow_from_totals_and_shares(read, text):
    spins = read(text)
    assert [(top.name, by_face(top)) for top in spins.tops] == [
        ("top.txt", dict(zip(FACES, (40, 60, 44, 56), strict=True)))
    ]
    assert spins.unchecked == ()


@pytest.mark.parametrize(
    "text",
    [
        "top,nun,gimel,hay,shin,All / a,1,2,3,4,10 / b,5,5,5,5,20 / All,6,7,8,9,30",
        "top;nun;gimel;hay;shin / a;1;2;3;4 / b;5;5;5;5 / Gesamt;6;7;8;9",
        "face,a,b,both / nun,1,5,6 / gimel,2,5,7 / hay,3,5,8 / shin,4,5,9 / Total,10,20,30",
        "face,a,a %,b,b % / nun,1,10,5,25 / gimel,2,20,5,25 / hay,3,30,5,25 / shin,4,40,5,25",
        "face,a (%),b (%) / nun,10,25 / gimel,20,25 / hay,30,25 / shin,40,25 / spins,10,20",
        "top,face,count / a,nun,1 / a,gimel,2 / a,hay,3 / a,total,10 / b,nun,5 / b,gimel,5"
        " / b,hay,5 / b,shin,5 / All,hay,8",
    ],
)
def test_margins_and_shares_are_no_tops(read, text):
    spins = read(text)
    assert {top.name: top.counts for top in spins.tops} == {"a": (1, 2, 3, 4), "b": (5, 5, 5, 5)}
    assert spins.unchecked == ()


@pytest.mark.parametrize(
    ("text", "unchecked"),
    [
        ("face,count,% / nun,1,10 / gimel,2,25 / hay,3,30 / shin,4,40", {"25": "give 20%"}),
        ("face,n,cum / nun,1,1 / gimel,2,3 / hay,3,7 / shin,4,10", {"7": "give 6"}),
        ("top,nun,gimel,hay,shin / a,1,2,3,4 / total,1,2,3,5", {"5": "give 4"}),
        ("top,nun,gimel,hay,shin / a,1,2,3,4 / expected,2.5,,,", {"2.5": "not read"}),
        ("face,count,grams / nun,1,90 / gimel,2, / hay,3, / shin,4,", {"90": "not read"}),
        ("nun,gimel,hay,shin,other,total / 1,2,3,4,7,17", {"7": "none of the four faces"}),
        ("Room 12 / nun,gimel,hay,shin / 1,2,3,4", {"12": "not read"}),
        (
            "<p>It weighs 9 grams.<table><tr><th>nun<th>gimel<th>hay<th>shin"
            "<tr><td>1<td>2<td>3<td>4</table>",
            {"9": "not read"},
        ),
    ],
)
def test_a_number_that_is_not_used_or_does_not_fit_is_listed(read, text, unchecked):
    spins = read(text)
    assert [top.counts for top in spins.tops] == [(1, 2, 3, 4)]
    assert [number.printed for number in spins.unchecked] == list(unchecked)
    assert all(unchecked[number.printed] in number.reason for number in spins.unchecked)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("face,count / gimel,12", "the verdict depends on it"),
        ("nun,30 / hay,30 / shin,30", "the verdict depends on it"),
        ("gimel,50 / total,40", "add up to 50, not 40"),
        ("nun,gimel,hay,shin,total / 1,2,3,4,11", "add up to 10, not 11"),
        ("nun,gimel,hay,shin,total,spins / 1,2,3,4,10,12", "this total differs"),
        ("nun,20% / gimel,30% / hay,22% / shin,28% / total,100", "counts are needed"),
        ("nun,20% / gimel,30% / hay,22% / shin,38% / spins,200", "no 200 spins give"),
        ("nun,gimel,hay,shin,spins / 20,30,22,28,10", "no 10 spins give"),
        ("face,cumulative / nun,5 / gimel,4 / hay,9 / shin,12", "cannot fall"),
        ("top,face,count / a,gimel,3 / a,other,9 / b,total,9", "no face of 'b' has a count"),
        ("300 spins / face,a %,b % / gimel,20,30 / other,80,70", "counts are needed"),
    ],
)
def test_numbers_that_leave_the_counts_open_are_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@seeded
@given(st.integers(2, 7), st.integers(0, 2), st.integers(0, 2**32))
def test_rounding_to_percentages_never_counts_against_a_top(read, power, decimals, seed):
    spins = 3 * 10**power
    counts = np.random.default_rng(seed).multinomial(spins, [0.2451, 0.2549, 0.25, 0.25]).tolist()
    shares = ",".join(f"{100 * count / spins:.{decimals}f}%" for count in counts)
    [top] = read(f"nun,gimel,hay,shin,spins / {shares},{spins}").tops
    [rounded], [true] = (
        study_tops([t], players=2).findings for t in (top, CountedTop("", tuple(counts)))
    )
    assert top.spins == spins
    assert rounded.evenness.p >= true.evenness.p
    for wide, narrow in zip(rounded.shares, true.shares, strict=True):
        assert wide.low <= narrow.low < narrow.high <= wide.high


@seeded
@given(
    st.lists(st.tuples(st.integers(0, 30), st.integers(0, 9)), min_size=4, max_size=4), st.data()
)
def test_the_fairest_counts_are_those_that_a_search_finds(spans, data):
    ranges = [(low, low + width) for low, width in spans]
    spins = data.draw(st.integers(*map(sum, zip(*ranges, strict=True))))
    every = itertools.product(*(range(low, high + 1) for low, high in ranges))
    least = min(np.dot(counts, counts) for counts in every if sum(counts) == spins)
    found = nearest_counts([Fraction(1, 4)] * 4, ranges, spins)
    assert (sum(found), np.dot(found, found)) == (spins, least)


@seeded
@given(
    st.booleans(),
    st.lists(st.sampled_from(["expected", "grams", "score", "chi2"]), unique=True),
    st.integers(0, 2**32),
)
def test_stray_columns_and_titles_change_no_count_and_are_all_listed(read, is_down, heads, seed):
    rng = np.random.default_rng(seed)
    counts = rng.integers(0, 500, 4).tolist()
    strays = rng.integers(5000, 9000, (4 if is_down else 1, len(heads))).tolist()
    rows = [["face", "count"], *zip(FACES, counts, strict=True)] if is_down else [FACES, counts]
    lines = [[*row, *more] for row, more in zip(rows, [heads, *strays], strict=True)]
    spins = read(" / ".join(["Room 12", *(",".join(map(str, line)) for line in lines)]))
    assert [top.counts for top in spins.tops] == [tuple(counts)]
    assert [int(number.printed) for number in spins.unchecked] == [12, *itertools.chain(*strays)]


@pytest.mark.parametrize(("total", "unchecked"), [(3, []), (4, ["4"])])
def test_the_total_under_a_log_is_checked(read, total, unchecked):
    spins = read(f"nun / gimel / nun / total,{total}")
    assert spins.tops[0].counts == (2, 1, 0, 0)
    assert [number.printed for number in spins.unchecked] == unchecked


def test_no_jumble_of_labels_and_numbers_gives_a_traceback_or_an_impossible_count(read):
    words = [*FACES, "n", "N", "p", "other", "total", "spins", "%", "share", "cumulative"]
    words += ["face", "count", "top", "a", "All", ""]
    numbers = ["0", "1", "2", "25", "100", "0.25", "30%", "100%", "-1", "1/4", "2000", ""]
    rng, tops = random.Random(1), []
    for _ in range(1500):
        width, labels = rng.randint(1, 5), rng.randint(0, 2)
        rows = [
            [rng.choice(numbers if line and place >= labels else words) for place in range(width)]
            for line in range(rng.randint(1, 5))
        ]
        with contextlib.suppress(InputError):
            tops += read(" / ".join(map(",".join, rows))).tops
    assert len(tops) > 50
    for top in tops:
        assert top.faces[0] in FACES
        assert all(0 <= n <= top.spins for n in itertools.chain(top.counts, *top.ranges))


def test_the_chapter_shows_lumped_faces_assumptions_and_unchecked_numbers(read):
    spins = read("Room 12 / gimel,31% / spins,2000")
    chapter = tops_chapter(study_tops(spins.tops, unchecked=spins.unchecked))
    assert "gimel came up 31.0%" in chapter.answers[0].detail
    assert "1 number was not checked" in chapter.answers[0].detail
    for words in ("binomial test", "percentages of 2,000 spins", "line 1, column 1", "1 top lacks"):
        assert words in chapter.body
    assert "would not end" not in chapter.body


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("face,n,share / nun,5,25% / gimel,5,25% / hay,5,25% / shin,5,25%", (5, 5, 5, 5)),
        ("nun,1,10% / gimel,2,20% / hay,3,30% / shin,4,40%", (1, 2, 3, 4)),
        ("face,pot / nun,4 / hay,2 / nun,3", (2, 0, 1, 0)),
        ("result,hebrew / nun,נ / hay,ה / nun,נ", (2, 0, 1, 0)),
        ("ג gimel / נ nun / ג gimel", (1, 2, 0, 0)),
    ],
)
def test_what_only_repeats_or_follows_a_spin_is_not_counted(read, text, counts):
    assert [top.counts for top in read(text).tops] == [counts]


def test_tally_marks_beside_the_counts_are_passed_over(tmp_path):
    (tmp_path / "t.csv").write_text(
        "Face,Tally,Frequency\nNun,||||,4\nGimel,|||,3\nHay,||,2\nShin,|,1"
    )
    assert [top.spins for top in read_spins(tmp_path / "t.csv").tops] == [10]


def test_a_title_that_gives_the_spins_is_not_called_ignored(tmp_path):
    (tmp_path / "t.csv").write_text("Results of 400 spins\nNun,Gimel,Hay,Shin\n26%,24%,27%,23%")
    spins = read_spins(tmp_path / "t.csv")
    assert spins.tops[0].spins == 400
    assert not any("ignored" in remark for remark in spins.remarks)
