"""Dreidel's chapters: their answers, cells and figures, from findings that are typed in."""

from fractions import Fraction

import pytest

from oddsaudit.games.dreidel.section import article, chapters, house
from oddsaudit.report import style
from tests.report.making import audited, exact, findings, row, statement, swept
from tests.report.seeing import NAN, Page, near, picture_of, plot_of, said

# From a separate solver.
WON = {2: [8 / 7, 6 / 7], 3: [6496 / 4773, 4576 / 4773, 3247 / 4773]}
NAHIN = {"source": "nahin", "file": "published:articles.csv"}
PRINTED = {2: ["1.143", "0.857"], 3: ["1.361", "0.960", "0.780"]}


@pytest.fixture(autouse=True)
def a_short_formula(monkeypatch):
    monkeypatch.setattr(article, "shipped_latex", {"closed_form": ["w"]}.__getitem__)


def pot(rules, *winnings):
    return swept(f"dreidel {rules}", winnings=[exact(won) for won in winnings])


def cell(players, seat):
    value, printed = WON[players][seat - 1], PRINTED[players][seat - 1]
    verdict = {"0.960": "within_noise", "0.780": "refuted"}.get(printed, "confirmed")
    found = {
        "exact": value,
        "should_print": f"{value:.3f}",
        "fraction": "a/b",
        "p": 2e-9,
        "p_holm": 1e-8,
    }
    return audited(
        f"dreidel players={players}",
        "winnings",
        seat,
        printed=printed,
        verdict=verdict,
        trials=10**6,
        **found,
        **NAHIN,
    )


def nahin(*cases, unfair="holds", tables=(2, 3)):
    sums = [
        row("dreidel players=2", holds=True, printed="2.000", expected="2", **NAHIN),
        row("dreidel players=3", holds=False, printed="3.101", expected="3", **NAHIN),
        row("dreidel players=2", holds=False, source="nahin", file="mine.csv"),
        row("dreidel players=2", holds=False, source="other", file=NAHIN["file"]),
    ]
    statements = [
        statement("dreidel", "nahin", "unfair", unfair),
        statement("dreidel", "oddsaudit", "ours"),
        statement("dreidel", "feinerman", "theirs"),
        statement("old_maid", "oddsaudit", "elsewhere"),
    ]
    audit = [cell(players, seat) for players in tables for seat in range(1, players + 1)]
    found = findings(
        *cases, config={"articles": True}, audit=audit, sums=sums, statements=statements
    )
    return next(chapters(found))


def test_dreidel_is_unfair_by_the_first_and_last_seats_winnings():
    words = (
        "Is dreidel fair? No. A fair game would pay each seat its ante back. With 2 players the "
        "first to spin takes home 1.143 antes on average and the last 0.857; with 3 players, 1.361 "
        "and 0.680."
    )
    assert said(nahin(unfair="fails").answers[0]) == words
    assert (
        said(nahin().answers[0])
        == f"{words} Each seat fares worse than the one before it, for 2 to 9."
    )
    assert "1.361 antes on average and the last 0.680;" in nahin(tables=[3]).answers[0].detail
    even = nahin(pot("players=2", 1, 1), pot("players=3", 1, 1, 1))
    assert (even.title, even.answers[0].short) == ("Is dreidel fair?", "Yes.")


def test_the_chapters_table_is_rebuilt_with_what_was_printed_otherwise():
    page = Page(nahin())
    assert page.heads("The chapter’s table of") == [
        "Players",
        "Player 1",
        "Player 2",
        "Player 3",
        "Row total",
    ]
    assert page.table("The chapter’s table of") == [
        "2 | 1.143 | 0.857 |  | 2",
        "3 | 1.361 | [0.960] 0.959 | [0.780] 0.680 | [3.101] 3",
    ]
    assert page.flagged[:2] == ["[0.780] 0.680", "[3.101] 3"]
    for words in (
        "simulates 10⁶ games for each of 2 to 3 players",
        "on its 5 numbers: 3 ✓ confirmed, 1 ≈ within noise, 1 ✗ refuted.",
        "With 3 players, seat 3 is printed as 0.780, but its exact mean is a/b = 0.6803.",
        "(p = 2.0×10⁻⁹, or 1.0×10⁻⁸ after Holm’s correction)",
        "pays out exactly 3 antes, yet the printed row adds up to 3.101.",
        "Exact mean winnings by seat",
    ):
        assert words in page.text
    assert page.text.count("is printed as") == 1
    assert [line.split(" | ")[0] for line in page.table("The chapter’s statements")] == [
        "It is unfair.",
        "It is ours.",
    ]


def test_a_cell_that_was_simulated_has_its_estimate_and_interval():
    page = Page(nahin(pot("players=2", *WON[2])))
    assert page.table("The chapter’s table, cell by cell. Intervals are simultaneous at 95%.")[
        1:3
    ] == [
        " | 2 | 0.857 | 0.85714 | ✓ confirmed | 0.85814 | 0.84814 to 0.87814 | ✓ agrees",
        "3 | 1 | 1.361 | 1.36099 | ✓ confirmed |  |  | ",
    ]
    assert "Markers are simulated, inside a simultaneous 95% band" in page.text


def by_seat(values, plus=0):
    return [(seat, value + plus) for seat, value in enumerate(values, 1)]


def test_the_headline_has_the_exact_winnings_of_the_chapters_tables():
    chapter = nahin(pot("players=4", 4, 3, 2, 1))
    plot = plot_of(chapter.panel.draw)
    assert plot.marks == near(
        [
            (by_seat(WON[2]), "-", "o", style.BLUE, False),
            (by_seat(WON[3]), "-", "s", style.RED, False),
        ]
    )
    assert (plot.title, plot.labels) == ("Dreidel", ("Seat", "Mean winnings (antes)"))
    assert (plot.levels, plot.legend) == ([(1, "--")], ["2 players", "3 players", "Fair share"])
    assert (list(plot.ticks()), plot.axes.get_ylim()[0]) == ([1, 2, 3], 0)
    assert chapter.panel.caption == "Exact mean winnings in dreidel by seat, for 2 to 3 players."


def test_without_a_simulation_the_figure_has_only_exact_lines():
    [plot] = picture_of(nahin(), "dreidel_winnings").plots
    assert (plot.curves, plot.bands) == (near([by_seat(WON[2]), by_seat(WON[3])]), [])


def test_simulated_winnings_stand_in_their_band_and_their_misses_beside_them():
    found = picture_of(
        nahin(pot("players=2", 2.5, -0.5), pot("players=3 hay=2", 1, 1, 1)), "dreidel_winnings"
    )
    left, right = found.plots
    assert left.curves == near([by_seat([2.5, -0.5]), by_seat(WON[3])])
    assert left.points == near([by_seat([2.5, -0.5], 0.001), by_seat([NAN] * 3)])
    assert left.bands == near([[(1, 2.491, 2.521), (2, -0.509, -0.479)], []])
    assert left.axes.get_ylim()[0] < -0.509 and left.legend == [
        "2 players",
        "3 players",
        "Fair share",
    ]
    assert right.points[0] == near([(0.875, 0.001), (1.875, 0.001)])
    assert [x for x, _ in right.points[1]] == [1.125, 2.125, 3.125]
    assert right.intervals[:2] == near([(0.875, -0.009, 0.021), (1.875, -0.009, 0.021)])
    assert (right.labels, found.share("x")) == (("Seat", "Simulated − exact (antes)"), True)


def test_tables_past_the_eighth_are_named_as_not_drawn():
    cases = [pot(f"players={n}", *[1] * n) for n in range(10, 3, -1)]
    chapter = nahin(*cases, swept("dreidel players=2", spins=exact(4)))
    assert "Not drawn: 4 players." in Page(chapter).text
    drawn = [len(curve) for curve in picture_of(chapter, "dreidel_winnings").plots[0].curves]
    assert drawn == [2, 3, 5, 6, 7, 8, 9, 10]
    assert chapter.plotted == {(each.evidence.subject.case, "winnings") for each in cases[:-1]}


def other_rules(*cases, **tables):
    [chapter] = chapters(findings(*cases, **tables))
    return chapter


def answer(*rules):
    cases = (pot(each, *[1] * int(each.split()[0][8:])) for each in rules)
    return said(other_rules(*cases).answers[0]).removeprefix("Which rule makes dreidel fair? ")


def test_the_articles_own_game_gets_no_chapter_of_other_rules():
    assert (
        list(
            chapters(
                findings(pot("players=2", 1, 1), swept("dreidel players=2 hay=2", spins=exact(4)))
            )
        )
        == []
    )


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        (
            ["players=2 penalty=2"],
            "Let shin cost 21/8 (2 players, one pot). All seats win exactly the same if shin costs "
            "21/8 (2 players, one pot).",
        ),
        (
            ["players=3 penalty=2"],
            "None of those tried. No penalty is fair for 3 players, one pot.",
        ),
        (
            ["players=3 penalty=2", "players=4 ante=3 stop_after=8", "players=4", "players=2"],
            "Let shin cost half the first pot, and play whole rounds. All seats win exactly the "
            "same "
            "if shin costs 6 (4 players, ante 3, 8 spins) and 21/8 (2 players, one pot). No "
            "penalty "
            "is fair for 3 players, one pot, nor for 1 other set of rules.",
        ),
    ],
)
def test_the_answer_names_the_fair_penalties(rules, words):
    assert answer(*rules) == words


def test_of_many_fair_penalties_three_are_named():
    assert answer(*(f"players=2 ante={8 * n}" for n in range(1, 6))).endswith(
        "63 (2 players, ante 24, one pot) and 2 more."
    )


@pytest.mark.parametrize(
    ("rules", "fair", "short"),
    [
        ("players=2 stop_after=3", Fraction(1), "1 (2 players, 3 spins)"),  # no whole rounds
        ("players=2 stop_after=4", Fraction(1, 999), "1/999 (2 players, 4 spins)"),
        ("players=2 ante=2", Fraction(2001, 1000), "about 2.0010 (2 players, ante 2, one pot)"),
    ],
)
def test_another_fair_penalty_is_given_as_a_short_fraction_or_a_decimal(
    monkeypatch, rules, fair, short
):
    monkeypatch.setattr(house, "fair_penalty", lambda _: fair)
    assert answer(rules).startswith(f"Let shin cost {short}. ")


def test_the_tables_have_the_fair_penalties_and_the_fairest_case_first():
    statements = [
        statement("dreidel", source, source) for source in ("nahin", "oddsaudit", "feinerman")
    ]
    chapter = other_rules(
        pot("players=3 penalty=2", 0.75, 1.75, 0.5),
        pot("players=2 penalty=21/8", 1, 1),
        pot("players=2", Fraction(8, 7), Fraction(6, 7)),
        statements=statements,
    )
    page = Page(chapter)
    assert page.table("The exactly fair penalty") == [
        "3 players, one pot | none",
        "2 players, one pot | 21/8",
    ]
    assert page.table("Exact mean winnings under each") == [
        "2 players, shin costs 2.625 | – | 1.0000 | – | 1.0000 | none",
        "2 players | 1 | 1.1429 | 2 | 0.8571 | 0.2857",
        "3 players, shin costs 2 | 2 | 1.7500 | 3 | 0.5000 | 1.2500",
    ]
    assert page.table("Feinerman’s formula") == ["It is feinerman. | 2 to 9 | ✓ holds"]
    assert chapter.title == "Dreidel with other stakes and tops"
    assert "simultaneous 95% band" in page.text and "Not " not in page.text


def test_what_does_not_fit_a_table_or_the_figure_is_counted_or_named(monkeypatch):
    for limit in "_MOST_PANELS", "_MOST_SERIES", "_MOST_ROWS", "_MOST_SEATS":
        monkeypatch.setattr(house, limit, 2)
    cases = [pot(f"players={n} penalty={cost}", *[1] * n) for n in (2, 3, 4) for cost in (0, 2)]
    chapter = other_rules(*cases, pot("players=5", *[1] * 5))
    text = Page(chapter).text
    assert "Not shown: 2 further sets of rules." in text and "Not shown: 5 further cases." in text
    assert "Not drawn: the seats after seat 2; and 4 players, one pot." in text
    assert "Not drawn" not in Page(other_rules(*cases[:2])).text
    assert chapter.plotted == {(each.evidence.subject.case, "winnings") for each in cases[:4]}
    assert [len(plot.curves) for plot in picture_of(chapter, "dreidel_penalties").plots] == [2, 2]


def test_each_seats_winnings_are_drawn_against_the_penalty():
    chapter = other_rules(
        pot("players=2 penalty=3", 0.9, 1.1),
        pot("players=2 penalty=0.5", 1.2, 0.8),
        *(pot(f"players=3 ante=2 penalty={cost} nun=2 gimel=3 hay=4", 3, 2, 1) for cost in (0, 1)),
    )
    found = picture_of(chapter, "dreidel_penalties")
    two, three = found.plots
    assert two.curves == near([[(0.5, 1.2), (3, 0.9)], [(0.5, 0.8), (3, 1.1)]])
    assert two.points[1] == near([(0.5, 0.801), (3, 1.101)])
    assert two.bands[0] == near([(0.5, 1.191, 1.221), (3, 0.891, 0.921)])
    assert (two.uprights, three.uprights) == ([(21 / 8, "--")], [])
    assert two.title == "2 players, one pot\nFair penalty: 21/8"
    assert [len(line) <= 45 for line in three.title.split("\n")] == [True] * 3
    assert two.labels == ("Penalty (coins)", "Mean winnings (coins)")
    assert found.legend == ["Seat 1", "Seat 2", "Seat 3"]


@pytest.mark.parametrize(
    ("low", "high", "is_marked"),
    [(0, 2, False), (3, 4, False), (0, Fraction(21, 8), True), (Fraction(21, 8), 3, True)],
)
def test_the_fair_penalty_is_marked_if_it_lies_among_those_swept(low, high, is_marked):
    chapter = other_rules(
        *(pot(f"players=2 penalty={cost}", 1, 1) for cost in (low, high, low + Fraction(1, 8)))
    )
    assert bool(picture_of(chapter, "dreidel_penalties").plots[0].uprights) == is_marked


def test_one_penalty_makes_no_figure():
    assert Page(other_rules(pot("players=2 penalty=2", 1, 1))).figures == []
