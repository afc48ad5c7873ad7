import pytest

from oddsaudit.selfcheck.chapter import selfcheck_chapter
from oddsaudit.selfcheck.results import SelfcheckResults
from tests.report.tables import table_of
from tests.selfcheck.making import families, rung


@pytest.fixture(scope="module")
def chapter():
    rungs = [rung("slow", 10**4, 1), rung("slow", 10**5, 5), rung("missed", 10**8, 4)]
    return selfcheck_chapter(SelfcheckResults("full", rungs, families(misses=12)))


def test_a_survivor_with_no_excuse_is_the_chapters_first_word(chapter):
    assert [(each.short, each.tone) for each in chapter.answers] == [("Do not count on it.", "bad")]
    assert "The self-check failed:</b> the bug missed survived" in chapter.body
    assert chapter.body.count("It should have been caught every time.") == 1


def test_each_bug_is_listed_where_it_stopped(chapter):
    assert table_of(chapter.body, "How often each bug")[1:] == [
        ["Dreidel: 4 players"],
        ["Slow", "10⁵", "5 of 5", "25% to 75%", "Winnings, seat 2: z"],
        ["Missed", "10⁸", "4 of 5", "25% to 75%", "Winnings, seat 2: z"],
    ]


def test_each_check_is_listed_with_its_promise(chapter):
    row = table_of(chapter.body, "The self-check’s own")[2]
    assert row[:5] == [
        "Dreidel: intervals of the z test cover",
        "300",
        "4.0%",
        "2.1% to 6.9%",
        "5.00%",
    ]
