"""The chapter on dreidel to the last coin, from findings that are typed in."""

import numpy as np
import pytest
from matplotlib.colors import to_rgb

from oddsaudit.games.dreidel_ruin import section
from oddsaudit.games.dreidel_ruin.section import figures, house_rules
from oddsaudit.report import style
from oddsaudit.theory.values import Law
from tests.report.making import exact, findings, simulated, swept
from tests.report.seeing import NAN, Page, near, picture_of, plot_of, said

USUAL = "players=2 coins=5"


def game(rules=USUAL, spins=30, wins=(0.6, 0.4), known=exact, law=None, **others):
    """A median of 20 spins and a tenth past 1,500, unless a law is given."""
    metrics = {name: known(x) for name, x in {"spins": spins, **others}.items() if x is not None}
    metrics |= {"wins": [known(chance) for chance in wins]} if wins else {}
    counts = {"spins": {3: 49, 20: 1, 99: 39, 1500: 1, 2000: 10}}
    return swept(f"dreidel_ruin {rules}", laws={"spins": law}, counts=counts, **metrics)


def table_of(players, coins, rules="", **more):
    return game(
        f"players={players} coins={coins} {rules}".strip(),
        **{"wins": [1 / players] * players} | more,
    )


def chapter(*cases, **more):
    [found] = section.chapters(findings(*cases, **more))
    return found


def answers(*cases):
    return [said(answer) for answer in chapter(*cases).answers]


def plotted(found, metric):
    return sorted(
        case.label for case, name in found.plotted if name == metric and case.game == "dreidel_ruin"
    )


def test_no_case_makes_no_chapter_and_one_case_makes_no_map():
    assert list(section.chapters(findings())) == []
    found = chapter(game())
    assert (found.title, found.panel) == ("Dreidel to the last coin", None)
    assert Page(found).figures == [each.name for each in found.drawings] == ["dreidel_ruin_seats"]
    assert chapter(game(wins=None)).drawings == []
    assert plotted(found, "spins") == plotted(found, "first_exit") == []


def test_exact_values_say_where_to_sit_and_how_long_it_takes():
    law = Law([0, 0.4, 0.2, 0.25, 0.1], 0.05)
    assert answers(game(spins=930, wins=(0.375, 0.625), law=law)) == [
        "Where should I sit in dreidel? In seat 2. With 2 players and 5 coins each, seat 2 wins "
        "62.5% of all games and seat 1 wins 37.5%.",
        "How long will dreidel take? About 930 spins. With 2 players and 5 coins each, that is the "
        "exact mean, or 124 minutes if a spin takes 8 seconds. Half of the games end within 2 "
        "spins; a tenth pass 4.",
    ]


def test_simulated_values_are_called_so():
    assert answers(game("stacks=3+5 half=down hay=2", wins=(0.51, 0.49), known=simulated)) == [
        "Where should I sit in dreidel? No seat is shown to be better. With stacks of 3+5 coins "
        "(hay rounds down, hay weighted 2), seat 1 wins 51.0% of simulated games and seat 2 wins "
        "49.0%.",
        "How long will dreidel take? About 30 spins. With stacks of 3+5 coins (hay rounds down, "
        "hay "
        "weighted 2), that is the simulated mean, or 4.0 minutes if a spin takes 8 seconds. Half "
        "of "
        "the games end within 20 spins; a tenth pass 1,500.",
    ]


def test_what_is_not_known_is_not_answered():
    assert answers(game(spins=None, wins=None, first_exit=3)) == []
    assert answers(game(wins=None, law=Law([0, 0.6], 0.4)))[0].endswith("takes 8 seconds.")


@pytest.mark.parametrize("others", [[(3, 10), (5, 10)], [(4, 8), (4, 12)]])
def test_the_answers_are_for_the_table_nearest_to_four_players_with_ten_coins(others):
    for coins in 9, 11:
        cases = [table_of(*stakes) for stakes in (*others, (4, coins))]
        assert f"With 4 players and {coins} coins each" in answers(*cases)[0]


def test_unequal_stacks_count_as_no_coins_each():
    assert "19 coins each" in answers(game("stacks=9+11"), table_of(2, 19))[0]


def test_each_case_has_a_row_in_which_a_star_marks_what_is_simulated(monkeypatch):
    monkeypatch.setattr(section, "_MOST_ROWS", 3)
    page = Page(
        chapter(
            game(f"{USUAL} half=up", law=Law([0, 0.6, 0.4]), first_exit=12.34),
            game("stacks=3+5 ante=2 hay=2", 1234.5, (0.49, 0.51), simulated),
            game("players=3 coins=5", None, None, first_exit=7),
            game("players=2 coins=6"),
        )
    )
    assert page.table("Who wins") == [
        "2 players, 5 coins | 1 | 60.0% | 2 | 40.0% | 30.0 | 1 | 2 | 12.3",
        "2 players, 3+5 coins, hay weighted 2, ante 2 | – | 51.0%* | – | 49.0%* | 1,234.5* | 20* | "
        "1,500* | –",
        "3 players, 5 coins | – | – | – | – | – | 20* | 1,500* | 7.0",
    ]
    assert "Not shown: 1 further case." in page.text


def cells(plot):
    """Each number on a map, by the labels of its row and column."""
    coins, players = plot.ticks("x"), plot.ticks("y")
    return {
        (players[y], coins[x]): text.get_text()
        for text in plot.axes.texts
        for x, y in [text.get_position()]
    }


GRID = [
    table_of(2, 3, "half=down", spins=10, first_exit=0.0),
    table_of(2, 9, "half=down", spins=100, first_exit=0.4),
    table_of(3, 3, "half=down", spins=1000, known=simulated),
    table_of(4, 10, spins=7),
    game("stacks=3+5 half=down"),
]


def test_the_maps_have_the_mean_spins_by_players_and_coins_under_the_commonest_rules():
    found = chapter(*GRID)
    ends, exits = picture_of(found, "dreidel_ruin_length").plots
    assert cells(ends) == {("2", "3"): "10", ("2", "9"): "100", ("3", "3"): "1,000*"}
    assert cells(exits) == {("2", "3"): "0", ("2", "9"): "0.40"}
    assert (ends.title, exits.title) == ("Mean spins to the end", "Mean spins until someone leaves")
    assert (ends.labels, ends.ticks()) == (("Coins each", "Players"), {0.5: "3", 1.5: "9"})
    assert "by players and coins, with hay rounds down. Darker" in Page(found).text
    assert (
        plotted(found, "spins")
        == plotted(found, "first_exit")
        == [f"players={n} coins={coins} half=down" for n, coins in [(2, 3), (2, 9), (3, 3)]]
    )


def test_darker_is_longer_on_a_log_scale_and_every_number_stands_out_from_its_cell():
    ends, exits = picture_of(chapter(*GRID), "dreidel_ruin_length").plots
    [mesh], [other] = ends.axes.collections, exits.axes.collections
    assert mesh.get_array().filled(NAN).tolist() == near([[10, 100], [1000, NAN]])
    assert [mesh.norm(x) for x in (5, 50, 1000)] == near([0, np.log(10) / np.log(200), 1])
    assert (other.norm.vmin, other.norm.vmax) == (0.5, 1)
    lightness = [np.mean(mesh.to_rgba(x)[:3]) for x in (10, 100, 1000)]
    assert lightness == sorted(lightness, reverse=True)
    inks = [np.mean(to_rgb(text.get_color())) for text in (*ends.axes.texts, *exits.axes.texts)]
    assert [ink > 0.5 for ink in inks] == [False, False, True, False, False]
    assert {(each.get_ha(), each.get_va()) for each in ends.axes.texts} == {("center", "center")}


def test_without_the_articles_the_map_is_the_headline():
    cases = table_of(2, 3, spins=10), table_of(2, 9, spins=100)
    found = chapter(*cases)
    plot = plot_of(found.panel.draw)
    assert (plot.title, plot.texts) == ("Dreidel: mean spins to the end", ["10", "100"])
    assert (
        found.panel.caption
        == "Mean spins of dreidel played to the last coin. Starred: simulated only."
    )
    assert len(picture_of(found, "dreidel_ruin_length").plots) == 1
    assert len(plotted(found, "spins")) == len(plotted(found, "first_exit")) == 2
    assert chapter(*cases, config={"articles": True}).panel is None


def test_a_large_grid_is_thinned_evenly_and_says_so(monkeypatch):
    monkeypatch.setattr(figures, "_MOST_ROWS", 1)
    monkeypatch.setattr(figures, "_MOST_COLUMNS", 2)
    found = chapter(table_of(2, 3), table_of(2, 4), table_of(2, 5), table_of(3, 3))
    assert list(cells(plot_of(found.panel.draw))) == [("2", "3"), ("2", "5")]
    assert "Not drawn: 2 players, 4 coins; and 3 players, 3 coins." in Page(found).text


def test_seats_are_drawn_for_the_usual_coins_under_the_commonest_rules(monkeypatch):
    monkeypatch.setattr(section, "MOST_TABLES", 2)
    found = chapter(
        table_of(4, 9, spins=None),
        table_of(2, 9, "ante=2", wins=(0.6, 0.4)),
        table_of(2, 8, "ante=2"),
        table_of(3, 9, "ante=2", wins=(0.5, 0.3, 0.2)),
        table_of(5, 9, "ante=2"),
        table_of(6, 9, "ante=2", wins=None),
    )
    picture = picture_of(found, "dreidel_ruin_seats")
    [plot] = picture.plots
    assert plot.curves == near([[(1, 1.2), (2, 0.8)], [(1, 1.5), (2, 0.9), (3, 0.6)]])
    assert plot.bands[0] == near([(1, 1.182, 1.242), (2, 0.782, 0.842)])
    assert (plot.labels[1], picture.legend) == (
        "Chance of winning ÷ fair share",
        ["2 players", "3 players"],
    )
    text = Page(found).text
    assert "with 9 coins each and ante 2. Solid" in text
    assert "simultaneous 95% band. Not drawn: 5 players, 9 coins." in text
    assert plotted(found, "wins") == [f"players={n} coins=9 ante=2" for n in (2, 3)]


def rule(name, spins, wins=(0.6, 0.4), **more):
    return game(f"{USUAL} {name}", spins, wins, **more)


RULES = [
    rule("penalty=2", 45, (0.25, 0.75), known=simulated),
    game(),
    rule("ante=2", 12, (0.55, 0.45)),
    rule("half=down", 20, None),
    rule("ante=2 penalty=2", 1),
    game("players=2 coins=6"),
    game("players=2 coins=7", wins=None),
    *(game(f"players=2 coins=7 ante={ante}", 1) for ante in (2, 3, 4)),
    game("players=2 coins=6 ante=2", 1),
]


def shortest(*cases):
    return answers(*cases)[-1].removeprefix("Which house rule shortens dreidel most? ")


def test_single_house_rules_are_compared_at_the_table_that_has_the_most():
    assert shortest(*RULES) == (
        "Ante 2. Of 2 rules tried (2 players, 5 coins), it cuts the mean most, from 30 spins to "
        "12. "
        "The best seat’s lead over the worst goes from 20 points to 10."
    )
    assert (
        "The usual game (2 players, 5 coins) takes 30 spins on average, and the best seat’s chance "
        "of winning is 20 percentage points above the worst’s. The shortest variant, “ante 2”, "
        "takes 12 spins, with 10 points between those seats. The least fair is “shin costs 2”: "
        "seat "
        "2 then wins 75.0% of games, and seat 1 wins 25.0%."
    ) in Page(chapter(*RULES)).text


@pytest.mark.parametrize(
    ("nobody", "end"), [(0.7, " to 10, and 70% of games have no winner."), (0, " to 10.")]
)
def test_a_rule_that_can_leave_no_winner_says_how_often(nobody, end):
    words = shortest(
        game(), rule("ante_every=spin", 4, (0.2, 0.1), known=simulated, no_winner=nobody)
    )
    assert "it cuts the simulated mean most" in words and words.endswith(end)


@pytest.mark.parametrize(
    ("usual", "changed", "is_shown"),
    [
        (exact(30), exact(29.999), True),
        (exact(30), exact(30 - 1e-9), False),
        (exact(30), simulated(29.985), False),  # its interval reaches 30.005
        (exact(30), simulated(29.975), True),
        (simulated(30), exact(29.995), False),
        (simulated(30), exact(29.985), True),
    ],
)
def test_a_rule_shortens_the_game_only_beyond_doubt(usual, changed, is_shown):
    wins = [exact(0.5)] * 2
    cases = [
        swept(f"dreidel_ruin {rules}", counts={"spins": {1: 1}}, spins=spins, wins=wins)
        for rules, spins in {USUAL: usual, f"{USUAL} ante=2": changed}.items()
    ]
    none = "Of 1 rule tried (2 players, 5 coins), none is shown to shorten the game."
    words, is_exact = shortest(*cases), usual["test"] == changed["test"]
    assert (words != f"None of those tried. {none}") == is_shown
    assert ("cuts the mean" in words) == (is_shown and is_exact)


def test_each_rule_has_a_bar_for_its_length_and_one_for_its_unfairness():
    found = picture_of(chapter(*RULES), "dreidel_ruin_house_rules")
    lengths, gaps = found.plots
    assert lengths.ticks("y") == {0: "Shin costs 2", 1: "The usual rules", 2: "Ante 2"}
    assert (lengths.bars, gaps.bars) == near(
        ([(0, 45), (1, 30), (2, 12)], [(0, 50), (1, 20), (2, 10)])
    )
    assert (lengths.texts, gaps.texts) == (["45*", "30", "12"], ["50*", "20", "10"])
    assert lengths.labels[0] == "Mean spins to the end"
    assert (gaps.labels[0], found.share("y")) == ("Best seat’s lead over the worst (points)", True)
    assert lengths.axes.get_xlim() == near((0, 45 * 1.15))
    assert [bar.get_facecolor()[:3] == to_rgb(style.GREY) for bar in lengths.axes.patches] == [
        False,
        True,
        False,
    ]


def test_rules_that_do_not_fit_the_figure_are_named(monkeypatch):
    for module in section, house_rules:
        monkeypatch.setattr(module, "MOST_RULES", 1)
    found = chapter(
        *(
            rule(name, spins, (0.5, 0.5))
            for name, spins in {"ante=1": 30, "ante=2": 20, "ante=3": 12}.items()
        )
    )
    assert "Values are exact. Not drawn: ante 2." in Page(found).text
    lengths, gaps = picture_of(found, "dreidel_ruin_house_rules").plots
    assert (lengths.texts, gaps.axes.get_xlim()) == (["30", "12"], (0, 1))
    assert plotted(found, "spins") == [f"{USUAL} ante={ante}" for ante in (1, 3)]
