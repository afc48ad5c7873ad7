"""The chapter on Old Maid around a table, from findings that are typed in."""

import pytest
from scipy import stats

from oddsaudit.games.old_maid.section import chapters, house, house_direction
from oddsaudit.report import style
from tests.report.making import audited, exact, findings, simulated, swept
from tests.report.seeing import Page, near, picture_of, plot_of, said

THREE, FOUR = (0.5, 0.2, 0.3), (0.1, 0.2, 0.3, 0.4)
LOSING = "Chance of losing ÷ fair share"


def game(rules, loses=THREE, known=exact, **others):
    metrics = {name: known(value) for name, value in others.items()}
    return swept(f"old_maid players={len(loses)} {rules}", loses=list(map(known, loses)), **metrics)


def chapter(*cases, **more):
    [found] = chapters(findings(*cases, **more))
    return found


def seat(*cases):
    return said(chapter(*cases).answers[0]).removeprefix("Where should I sit in Old Maid? ")


def plotted(found):
    assert {(case.game, metric) for case, metric in found.plotted} == {("old_maid", "loses")}
    return {case.label for case, _ in found.plotted}


def test_the_articles_own_game_gets_no_chapter_of_house_rules():
    unseated = swept("old_maid players=3 pairs=2", turns=exact(3))
    assert list(chapters(findings(game("pairs=2", (0.6, 0.4)), unseated))) == []


def test_the_best_seat_is_the_one_that_loses_least():
    assert seat(game("deck=queen")) == (
        "In seat 2, with 3 players and 51 cards. With 3 players (51 cards, one queen removed; seat "
        "1 draws first), seat 2 loses 20.0% of all games and seat 1 loses 50.0%."
    )
    assert seat(
        game("deck=joker first=2 draw_from=next", FOUR, simulated), game("pairs=2", known=simulated)
    ) == (
        "In seat 1, with 4 players and 53 cards. With 4 players (53 cards, a joker added; seat 2 "
        "draws first; drawing from the next seat), seat 1 loses 10.0% of simulated games and seat "
        "4 "
        "loses 40.0%. The best seat changes with the table and the rules."
    )


def test_seats_that_tie_are_not_ranked():
    assert seat(game("pairs=2 holder=1", (0.5, 0.5))) == (
        "No seat is shown to be better. With 2 players (5 cards, pairs and a maid; seat 1 draws "
        "first; no deal, and seat 1 holds the maid), that is."
    )


@pytest.mark.parametrize(
    ("other", "chosen", "words"),
    [
        (game("pairs=9", FOUR, simulated), game("pairs=2"), "3 players (5 cards"),
        (game("deck=queen"), game("pairs=2", FOUR), "4 players (5 cards"),
        (game("deck=queen", (*FOUR, 0)), game("pairs=2", FOUR), "4 players (5 cards"),
        (game("deck=joker"), game("deck=queen draw_from=next"), "(51 cards"),
        (game("pairs=9 holder=1", (1, 0)), game("pairs=2 draw_from=next", (1, 0)), "(5 cards"),
        (game("pairs=9 draw_from=next"), game("pairs=2 first=2"), "(5 cards"),
        (game("pairs=9 first=2"), game("pairs=2"), "(5 cards"),
        (game("pairs=2"), game("pairs=9"), "(19 cards"),
    ],
)
def test_the_answer_is_for_the_game_most_like_a_familys(other, chosen, words):
    assert words in seat(other, chosen)


def test_each_case_has_a_row(monkeypatch):
    monkeypatch.setattr(house, "_MOST_ROWS", 2)
    close = game("pairs=9 first=2", (0.33, 0.34, 0.335), simulated)
    found = chapter(game("pairs=2 first=2", turns=12.34), close, game("pairs=3 first=2"))
    page = Page(found)
    assert page.table("The best and the worst seat") == [
        "3 players, 2 pairs, seat 2 first | 2 | 20.0% | 1 | 50.0% | 12.3 | exact",
        "3 players, 9 pairs, seat 2 first | – | 33.0% | – | 34.0% | – | simulated",
    ]
    assert "Not shown: 1 further case." in page.text
    assert (found.title, found.panel, page.figures) == ("Old Maid around a table", None, [])


DECKS = [
    game("pairs=2", (0.6, 0.4)),
    game("deck=queen ranks=2", FOUR),
    game("deck=queen ranks=2"),
    game("deck=queen ranks=2 first=2"),
    game("pairs=3"),
    game("pairs=4"),
]


def test_each_deck_under_the_usual_rules_has_a_panel_of_seats():
    found = chapter(*DECKS)
    picture = picture_of(found, "old_maid_seats")
    queen, five, seven = picture.plots
    assert queen.curves == near(
        [[(1, 1.5), (2, 0.6), (3, 0.9)], [(1, 0.4), (2, 0.8), (3, 1.2), (4, 1.6)]]
    )
    assert (five.points, five.bands) == near(
        ([[(1, 1.202), (2, 0.802)]], [[(1, 1.182, 1.242), (2, 0.782, 0.842)]])
    )
    assert (queen.title, seven.title) == ("7 cards, one queen removed", "7 cards, pairs and a maid")
    assert (queen.labels, picture.share("y")) == (("Seat", LOSING), True)
    assert picture.legend == ["3 players", "4 players", "2 players"]
    assert "simultaneous 95% band. Not drawn: 9 cards, pairs and a maid." in Page(found).text
    assert plotted(found) == {DECKS[n].evidence.subject.case.label for n in (0, 1, 2, 4)}


def test_without_the_articles_the_first_deck_is_the_headline():
    panel = chapter(*DECKS).panel
    plot = plot_of(panel.draw)
    assert (plot.title, plot.labels[1]) == ("Old Maid: 7 cards, one queen removed", LOSING)
    assert (plot.curves[0], plot.legend) == (
        near([(1, 1.5), (2, 0.6), (3, 0.9)]),
        ["3 players", "4 players"],
    )
    assert (
        panel.caption
        == "Each seat’s chance of losing Old Maid, over its fair share. Dotted: simulated only."
    )
    assert house.house_chapter(findings(*DECKS, config={"articles": True})).panel is None


def both(previous, next, rules="pairs=2", known=exact):
    return game(rules, previous, known), game(f"{rules} draw_from=next", next, known)


def direction(*cases):
    question = "Does it matter which neighbour I draw from? "
    return said(chapter(*cases).answers[1]).removeprefix(question)


SETTING = "(5 cards, pairs and a maid; seat 1 draws first)"
TIED = 0.4, 0.3, 0.3


@pytest.mark.parametrize(("known", "games"), [(exact, "all"), (simulated, "simulated")])
def test_a_move_of_the_best_seat_is_told_for_the_table_nearest_to_four(known, games):
    cases = [
        *both(THREE, (0.1, 0.4, 0.5), known=known),
        *both((0.1, 0.1, 0.3, 0.5), (0.3, 0.3, 0.25, 0.15), known=known),
        *both((*FOUR, 0), (0, *FOUR), known=known),
    ]
    assert direction(*cases) == (
        f"Yes, it moves the best seat. With 4 players {SETTING}, drawing from the next seat "
        "instead "
        "of the previous one moves it from seat 1 or 2 to seat 4. Seat 4 then loses 15.0% of "
        f"{games} games instead of 50.0%."
    )


def test_the_best_seat_stays_only_if_it_is_the_one_best_both_ways():
    assert (
        direction(*both(FOUR, FOUR), *both(THREE, THREE))
        == f"The best seat stays the same. That is with 3 or 4 players {SETTING}."
    )
    cases = *both(FOUR, FOUR), *both(THREE, TIED)
    assert direction(*cases).startswith("No move of the best seat is shown. That")
    assert (
        "With 3 players no move of the best seat is established. With 4 players seat 1 stays the "
        f"best. Each seat’s chance of losing, over its fair share {SETTING}."
    ) in Page(chapter(*cases)).text


def test_two_players_or_one_direction_give_nothing_to_compare():
    assert len(chapter(*both((0.6, 0.4), (0.6, 0.4)), game("pairs=2 draw_from=next")).answers) == 1


def test_the_deck_with_the_most_tables_is_drawn_both_ways_and_the_others_are_named(monkeypatch):
    monkeypatch.setattr(house_direction, "_MOST_PANELS", 1)
    rules = "pairs=2 first=2"
    found = chapter(
        *both(THREE, THREE, "pairs=3 first=2"), *both(FOUR, FOUR, rules), *both(THREE, THREE, rules)
    )
    assert (
        "Not drawn: 3 players, 3 pairs, seat 2 first; and 4 players, 2 pairs, seat 2"
        in Page(found).text
    )
    assert plotted(found) == {
        "players=3 pairs=2 first=2",
        "players=3 pairs=2 draw_from=next first=2",
    }


def test_both_directions_are_drawn_with_a_ring_round_each_seat_that_may_be_best():
    picture = picture_of(chapter(*both(THREE, TIED), *both(FOUR, FOUR)), "old_maid_direction")
    three, four = picture.plots
    assert three.curves == near([[(1, 1.5), (2, 0.6), (3, 0.9)], [(1, 1.2), (2, 0.9), (3, 0.9)]])
    assert three.bands[1] == near([(1, 1.173, 1.263), (2, 0.873, 0.963), (3, 0.873, 0.963)])
    assert [
        (*mark.points, mark.marker, mark.colour) for mark in three.marks if mark.is_hollow
    ] == near([((2, 0.6), "o", style.BLUE), ((2, 0.9), "o", style.RED), ((3, 0.9), "o", style.RED)])
    assert three.axes.lines[-1].get_markersize() > 2 * three.axes.lines[2].get_markersize()
    assert (three.title, three.labels, three.levels) == ("3 players", ("Seat", LOSING), [(1, "--")])
    assert (list(four.ticks()), four.axes.get_xlim(), picture.share("y")) == (
        [1, 2, 3, 4],
        (0.6, 4.4),
        True,
    )
    assert picture.legend == ["drawing from the previous seat", "drawing from the next seat"]


def test_the_babanuki_table_is_tested_as_a_whole():
    printed = {1: (26, 25, 24, 25), 2: (25, 22, 25, 28)}
    source = {"source": "iwai", "file": "published:literature.csv", "exact": 0.25, "trials": 1000}
    audit = [
        audited(
            f"old_maid players=4 deck=joker first={first}",
            "first_out",
            seat,
            printed=f"{x}%",
            **source,
        )
        for first, shares in printed.items()
        for seat, x in enumerate(shares, 1)
    ]
    page = Page(chapter(game("pairs=2"), audit=audit))
    assert "No printed number is more than 3.0 percentage points from its exact value." in page.text
    assert f"χ² = 8.0 on 6 degrees of freedom (p = {stats.chi2.sf(8, 6):.2f})." in page.text
    assert page.table("The chance of going out first")[1] == " | ".join(
        ["Seat 2", *(f"25.0000% {x}% ✓ confirmed" for x in printed[2])]
    )
