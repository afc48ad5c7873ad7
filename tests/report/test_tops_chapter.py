"""The chapter on real tops: its answers, cells and figures, by SciPy and by hand."""

from dataclasses import replace

import pytest
from scipy import stats

from oddsaudit.model.claim import Unchecked
from oddsaudit.published import FOLDER
from oddsaudit.reading.spins.counts import CountedTop
from oddsaudit.reading.spins.reader import read_tops
from oddsaudit.report import style
from oddsaudit.report.chapters import tops
from oddsaudit.report.chapters.tops import tops_chapter
from oddsaudit.stats.multinomial import Evenness
from oddsaudit.tops.fairness import Finding, Share, Study
from oddsaudit.tops.winnings import Winnings
from tests.report.seeing import Page, near, picture_of, said

PUBLISHED = read_tops(FOLDER / "spins.csv")
WON = [Winnings(1.25, 1.1, 1.5), Winnings(0.75, 0.5, 0.9)]


@pytest.fixture(autouse=True)
def published_tops_read_once(monkeypatch):
    monkeypatch.setattr(tops, "read_tops", {FOLDER / "spins.csv": PUBLISHED}.__getitem__)


def top(name, *counts, won=WON, faces=("nun", "gimel", "hay", "shin")):
    """Each interval reaches 0.05 below its share, and 0.06 above."""
    fair, spins = [0.25] * 4 if len(counts) == 4 else [0.25, 0.75], sum(counts)
    statistic, p = stats.chisquare(counts, [spins * each for each in fair])
    shares = [
        Share(face, n, n / spins, n / spins - 0.05, n / spins + 0.06, each)
        for face, n, each in zip(faces, counts, fair, strict=True)
    ]
    test = Evenness("chi-square", statistic, p)
    return Finding(CountedTop(name, counts, faces), test, 2 * p, p < 0.01, shares, won, "")


EVEN, BENT = top("Even", 26, 24, 28, 22), top("Bent", 300, 100, 260, 340)
LUMPED = top("Lumped", 27, 73, won=[], faces=("gimel", "other"))


def chapter(*findings, unchecked=()):
    return tops_chapter(Study(list(findings), 0.01, 0.05, 1234, [8 / 7, 6 / 7], unchecked))


def answer(*findings, **more):
    [found] = chapter(*findings, **more).answers
    return said(found), found.tone


def test_a_top_is_never_called_fair():
    assert answer(EVEN) == (
        "Is the top fair? No bias was found. After 100 spins, a face’s chance may still be off by "
        "up to 9 points.",
        "neutral",
    )
    assert answer(LUMPED, EVEN, unchecked=[Unchecked("a", "b", "7", "why")])[0] == (
        "Are the 2 tops fair? No bias was found. After 200 spins, a counted face’s chance may "
        "still "
        "be off by up to 9 points. In the files, 1 number was not checked."
    )


def test_an_unfair_top_is_told_by_its_worst_face():
    evidence = "At worst, gimel came up 10.0% of the time instead of 25%."
    assert answer(BENT) == (f"Is the top fair? No. The evidence is 1,000 spins. {evidence}", "bad")
    few = top("Few", 0, 0, 0, 1)  # further off, but not shown to be unfair
    assert (
        answer(few, BENT)[0]
        == f"Are the 2 tops fair? 1 is not. The evidence is 1,001 spins. {evidence}"
    )
    assert answer(BENT, BENT, EVEN)[0].startswith("Are the 3 tops fair? 2 are not. ")


def test_the_lumped_faces_are_never_the_worst():
    lumped = top("Lumped", 50, 50, faces=("gimel", "other"))
    lumped.shares[1] = replace(lumped.shares[1], estimate=0.1)
    assert "At worst, gimel came up 50.0%" in answer(lumped)[0]


def test_the_tables_hold_the_counts_the_tests_and_the_winnings():
    made = chapter(EVEN, BENT, LUMPED, top("Endless", 1, 0, 1, 1, won=[]))
    page = Page(made)
    assert (made.title, made.sources, page.figures) == (
        "Real tops",
        [],
        ["tops_shares", "tops_winnings"],
    )
    assert page.heads("Spins by face")[1:5] == ["Nun נ", "Gimel ג", "Hay ה", "Shin ש"]
    assert page.table("Spins by face")[:3] == [
        "Even | 26 | 24 | 28 | 22 | 0.800 | 0.85 | 1.7 | ○ no bias found",
        "Bent | 300 | 100 | 260 | 340 | 132.800 | < 10⁻¹⁵ | < 10⁻¹⁵ | ✗ unfair",
        "Lumped (100 spins) | – | 27 | – | – | – | 0.64 | 1.3 | ○ no bias found",
    ]
    assert page.table("Mean winnings in antes.") == [
        "A fair top | 1.143 | 0.857",
        "Even | 1.250 | 0.750",
        "Bent | 1.250 | 0.750",
    ]
    for words in (
        "at the 1% level, after Holm’s correction over the 4 tops.",
        "takes about 1,234 spins of each top.",
        "hold together with 99% confidence",
        "dreidel with 2 players",
        "the four faces, which 1 top lacks.",
        "no winnings for “Endless”: gimel",
        "came up at least 10 times",
    ):
        assert words in page.text


def test_a_published_top_gets_its_source():
    assert chapter(EVEN, replace(BENT, top=PUBLISHED[0])).sources == ["nemiroff"]


def test_without_a_playable_top_no_winnings_are_drawn():
    assert Page(chapter(LUMPED)).figures == ["tops_shares"]


@pytest.mark.parametrize(
    ("count", "names"), [(9, range(9)), (10, range(9, -1, -1)), (101, range(100, 0, -1))]
)
def test_more_tops_than_are_drawn_are_listed_by_their_p(count, names):
    page = Page(chapter(*(top(str(n), 99 + n, 99, 99, 99) for n in range(count))))
    assert [int(row.split()[0]) for row in page.table("Spins by face")] == list(names)
    assert ("The first 9 tops of the table are drawn" in page.text) == (count > 9)


def test_each_share_stands_in_its_interval_and_is_a_red_diamond_if_that_misses_the_fair_one():
    found = picture_of(chapter(BENT, LUMPED), "tops_shares")
    bent, lumped = found.plots
    looks = [("o", style.BLUE), ("D", style.RED), ("o", style.BLUE), ("D", style.RED)]
    assert bent.marks == near(
        [([(x, y)], "None", *looks[x], False) for x, y in enumerate([0.3, 0.1, 0.26, 0.34])]
    )
    assert lumped.segments == near(
        [
            (((-0.5, 0.25), (0.5, 0.25)), style.GREY),
            (((0, 0.22), (0, 0.33)), style.BLUE),
            (((0.5, 0.75), (1.5, 0.75)), style.GREY),
            (((1, 0.68), (1, 0.79)), style.BLUE),
        ]
    )
    assert lumped.axes.collections[0].get_linestyle()[0][1]  # the fair share is dashed
    assert (lumped.ticks(), lumped.axes.get_xlim()) == ({0: "gimel", 1: "other"}, (-0.5, 1.5))
    assert list(bent.ticks("y").values()) == ["0%", "20%", "40%", "60%", "80%"]
    assert (bent.title, bent.labels, lumped.labels) == ("Bent", ("", "Share of spins"), ("", ""))
    assert found.share("y")


def test_an_interval_that_just_touches_the_fair_share_holds_it():
    shares = [Share("gimel", 1, 0.2, 0.1, 0.25, 0.25), Share("other", 4, 0.8, 0.75, 0.9, 0.75)]
    [plot] = picture_of(chapter(replace(LUMPED, shares=shares)), "tops_shares").plots
    assert [mark.marker for mark in plot.marks] == ["o", "o"]


def test_winnings_are_drawn_against_a_fair_tops():
    bare = replace(BENT, winnings=[Winnings(1.5), Winnings(0.5)])
    even, bent = picture_of(chapter(EVEN, LUMPED, bare), "tops_winnings").plots
    assert even.marks == near(
        [
            ([(1, 8 / 7), (2, 6 / 7)], "--", "s", style.GREY, True),
            ([(1, 1.25), (2, 0.75)], "None", "o", style.BLUE, False),
        ]
    )
    assert (even.intervals, bent.intervals) == ([(1, 1.1, 1.5), (2, 0.5, 0.9)], [])
    assert (even.levels, list(even.ticks())) == ([(1, "-")], [1, 2])
    assert (even.legend, even.labels) == (
        ["fair top", "this top"],
        ("Seat", "Mean winnings (antes)"),
    )
    assert (bent.title, bent.points[1]) == ("Bent", [(1, 1.5), (2, 0.5)])


def test_panels_fill_rows_of_three_under_titles_that_the_font_can_show():
    names = ["x" * 24, "y" * 25, "é\t🎲", "4"]
    found = picture_of(
        chapter(*(replace(LUMPED, top=replace(LUMPED.top, name=n)) for n in names)), "tops_shares"
    )
    assert [plot.title for plot in found.plots] == ["x" * 24, "y" * 23 + "…", "é??", "4"]
    assert found.grid == (2, 3)
