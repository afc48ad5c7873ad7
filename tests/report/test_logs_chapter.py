"""The chapter on other people's simulators, from results that are typed in."""

import pytest
from scipy import stats

from oddsaudit.checking.result import Bars, CheckResult, Diagnosis
from oddsaudit.report import style
from oddsaudit.report.chapters.logs import logs_chapter
from tests.report.making import row
from tests.report.seeing import Page, near, picture_of, said

DUEL = "dreidel players=2"
SEATS = Bars(
    "2 players", "Takes the pot", [1, 2], ["1st", "2nd"], [0.29, 0.71], [0.6, 0.4], 100, True
)
CAP = Diagnosis("cap", "Games are cut", "A loop.")


def result(verdict="agrees", case=DUEL, metric="spins", seat=None, **cells):
    usual = {"test": "z", "estimate": 4.25, "exact": 4, "p": 0.1, "p_holm": 0.3, "trials": 100}
    usual |= {"low": 3.9, "high": 4.6, "margin": 0.1, "score": 1, "second_low": None}
    return row(case, metric, seat, verdict=verdict, trials_needed=None) | usual | cells


def log(name="a.csv", verdict="agrees", **more):
    return CheckResult(name, **{"games": 1000, "tests": [result(verdict)]} | more)


UNREAD = CheckResult("bad.csv", problems=["it is empty"])


@pytest.mark.parametrize(
    ("checked", "words", "tone"),
    [
        (log(), "Yes. Nothing disagrees in 1 test, and 1,000 games are enough to agree.", "good"),
        (
            log(gaps=["not read: Pot"]),
            "No fault was found. Nothing disagrees in 1 test, and 1,000 games are enough to agree. "
            "Not read: Pot.",
            "neutral",
        ),
        (
            log(verdict="disagrees", diagnoses=[CAP]),
            "No. 1 of 1 test on 1,000 games disagrees. Games are cut.",
            "bad",
        ),
    ],
)
def test_one_simulator_is_right_only_if_it_agrees_with_nothing_left_out(checked, words, tone):
    chapter = logs_chapter([checked])
    [answer] = chapter.answers
    assert (said(answer), answer.tone) == (f"Does the simulator play by the rules? {words}", tone)
    assert chapter.title == "Your simulator"


@pytest.mark.parametrize(
    ("logs", "words"),
    [
        (
            [UNREAD] * 2,
            "Do the 0 simulators play by the rules? Not tested. The logs hold 0 games. 2 other "
            "files could not be read.",
        ),
        ([log(), log()], "Do the 2 simulators play by the rules? Yes. The logs hold 2,000 games."),
        (
            [log(), log(verdict="inconclusive")],
            "Do the 2 simulators play by the rules? No fault was found. The logs hold 2,000 games.",
        ),
        (
            [log("a", "disagrees"), log("b"), log("c", "disagrees")],
            "Do the 3 simulators play by the rules? 2 do not. The logs hold 3,000 games. These "
            "disagree: a and c.",
        ),
        (
            [log("a", "disagrees"), UNREAD],
            "Does the 1 simulator play by the rules? 1 does not. The logs hold 1,000 games. These "
            "disagree: a. 1 other file could not be read.",
        ),
    ],
)
def test_several_simulators_are_counted(logs, words):
    chapter = logs_chapter(logs)
    assert (said(chapter.answers[0]), chapter.title) == (words, "Simulators")


def test_the_roster_has_every_file_and_each_log_has_a_page():
    wrong = log("b.csv", "disagrees", bars=[SEATS], evidence=["line 3: no seat"])
    page = Page(logs_chapter([UNREAD, log(), wrong]))
    assert page.table("The logs, each with its verdict") == [
        "bad.csv | ○ unreadable | – | – | it is empty",
        "a.csv | ✓ agrees | 1,000 | 3% | ",
        "b.csv | ✗ disagrees | 1,000 | – | line 3: no seat. No known mistake and no other rules "
        "fit",
    ]
    assert page.figures == ["log_2"]
    assert "within a margin of 0.5% of the right one" in page.text
    assert "bad.csv ○ unreadable This file was not marked" in page.text
    assert (
        "b.csv ✗ disagrees Dreidel, 2 players. 1 of 1 test on 1,000 games disagrees. Line 3: no "
        "seat. Diagnosis: No known mistake and no other rules fit. Observed shares of games, with "
        "99% intervals"
    ) in page.text


def test_the_roster_names_the_margin_that_the_logs_share():
    logs = [log(margin=0.02), log(margin=0.02), UNREAD]
    assert "within a margin of 2% of" in Page(logs_chapter(logs)).text
    assert "within its margin of" in Page(logs_chapter([*logs, log()])).text


def test_a_summary_shows_its_numbers_as_printed_and_the_refuted_ones_first():
    seats = range(1, 21)
    case, verdicts = "dreidel players=20", ["confirmed"] * 19 + ["refuted"]
    numbers = [
        row(case, "takes_pot", seat, printed="5%", exact=0.25, verdict=verdict)
        for seat, verdict in zip(seats, verdicts, strict=True)
    ]
    tests = [
        result("disagrees" if seat == 20 else "agrees", case, "takes_pot", seat, test="audit")
        for seat in seats
    ]
    chapter = logs_chapter([log(tests=tests, numbers=numbers, departure="One slip.")])
    rows = Page(chapter).table("18 of the 20 numbers")
    assert rows[-2:] == [
        "Takes the pot, seat 17 | 5% | 0.2500 | ✓ confirmed",
        "Takes the pot, seat 20 | 5% | 0.2500 | ✗ refuted",
    ]
    assert said(chapter.answers[0]).endswith(
        "? No. A summary of 20 numbers: 19 confirmed and 1 refuted. One slip."
    )


def test_each_test_has_a_row():
    tests = [
        result(),
        result(test="constant"),
        result(metric="takes_pot", seat=2, test="binomial"),
        result(metric="games", test="repeats"),
    ]
    assert Page(logs_chapter([log(tests=tests)])).table("The tests, with p after") == [
        f"{names} | 4.2500 | 4.0000 | 0.30 | ✓ agrees"
        for names in (
            "Spins | mean",
            "Spins | mean",
            "Takes the pot, seat 2 | chance",
            "Whole games | repeated runs",
        )
    ]


@pytest.mark.parametrize("cases", [2, 20])
def test_of_many_tests_those_with_the_least_p_keep_their_order(cases):
    tests = [result(case=f"dreidel players={n}", p=(n - 2) % 10 / 10) for n in range(2, 2 + cases)]
    page = Page(logs_chapter([log(tests=tests)]))
    assert f"Dreidel, {cases} cases." in page.text
    rows = page.table("The 18 of 20 tests with" if cases == 20 else "The tests")
    shown = [n for n in range(2, 2 + cases) if n not in (11, 21)]
    assert [row.split(" | ")[0] for row in rows] == [f"{n} players" for n in shown]


def picture(*bars):
    return picture_of(logs_chapter([log(bars=list(bars))]), "log_1")


def test_observed_shares_stand_in_exact_intervals_over_the_expected_bars():
    found = picture(SEATS)
    [plot] = found.plots
    assert plot.bars == near([(1, 60), (2, 40)])
    assert plot.marks == near([([(1, 29), (2, 71)], "None", "o", style.BLUE, False)])
    intervals = (stats.binomtest(hits, 100).proportion_ci(0.99) for hits in (29, 71))
    assert plot.intervals == near([(x, 100 * a, 100 * b) for x, (a, b) in enumerate(intervals, 1)])
    assert (plot.title, plot.labels) == ("", ("Takes the pot", "Share of games (%)"))
    assert (plot.ticks(), plot.axes.get_ylim()[0]) == ({1: "1st", 2: "2nd"}, 0)
    assert found.legend == ["Expected", "Observed"]


def test_whole_values_get_whole_ticks_and_our_simulators_shares_a_star():
    def bars(*places, labels=()):
        shares = [1 / len(places)] * len(places)
        return Bars("2 players", "Spins", places, labels, shares, shares, len(places), False)

    found = picture(
        bars(3),
        bars(0.25, 0.5),
        bars(*range(9), labels="abcdefghi"),
        bars(*range(10), labels="abcdefghij"),
    )
    one, amounts, nine, ten = found.plots
    assert (one.ticks(), one.labels[0], amounts.bars) == (
        {3: "3"},
        "Spins *",
        [(0.25, 50), (0.5, 50)],
    )
    assert len(amounts.ticks()) > 1 and all(place % 1 for place in amounts.ticks())
    assert "".join(nine.ticks().values()) == "abcdefghi"
    assert all(label.isdigit() for label in ten.ticks().values())
    assert found.grid == (2, 2)
    assert [bool(plot.labels[1]) for plot in found.plots] == [True, False, True, False]


def test_panels_of_several_cases_are_titled():
    long = SEATS._replace(case="3 players, " * 9)
    found = picture(SEATS, SEATS, SEATS, SEATS, long)
    assert (found.grid, found.plots[0].title) == ((2, 3), "2 players")
    assert (
        found.plots[4].title
        == "3 players, 3 players, 3 players, 3\nplayers, 3 players, 3 players, [...]"
    )
    assert [plot.axes.get_subplotspec().num1 for plot in found.plots] == list(range(5))
