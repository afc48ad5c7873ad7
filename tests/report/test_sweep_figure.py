"""What the general figure of a sweep plots and says, from values that are typed in."""

from fractions import Fraction

import numpy as np
import pytest

from oddsaudit.model.game import Kind, Metric
from oddsaudit.report import style
from oddsaudit.report.chapters.sweeps import sweep_figures, sweeps_chapter
from oddsaudit.report.known import Known
from oddsaudit.report.sweep_figure import Curves, SweepPlot, draw_sweep
from tests.report.making import exact, findings, simulated, swept
from tests.report.seeing import NAN, Page, Picture, near

WINS = Metric("wins", Kind.PROPORTION, "Wins", per_seat=True)
LENGTH = Metric("spins", Kind.DISTRIBUTION, "Spins until someone leaves")


def known(value):
    return Known(value, value + 0.01, value - 0.02, value + 0.03)


def guessed(value):
    return Known(value, value, value - 0.02, value + 0.03, is_exact=False)


def picture(*panels, metric=WINS):
    return Picture(draw_sweep(SweepPlot("game", metric, "hay", panels)))


def along(*values):
    return picture(Curves("", {str(value): [known(1)] for value in values}), metric=LENGTH).plots[0]


def test_each_seat_is_an_exact_line_with_estimates_in_their_band():
    found = picture(Curves("2 coins", {"3": [known(0.7), known(0.3)], "1/2": [known(0.6)]}))
    [plot] = found.plots
    assert plot.marks == near(
        [
            ([(0.5, 0.6), (3, 0.7)], "-", "None", style.BLUE, False),
            ([(0.5, 0.61), (3, 0.71)], "None", "o", style.BLUE, False),
            ([(3, 0.3)], "-", "None", style.RED, False),
            ([(3, 0.31)], "None", "s", style.RED, False),
        ]
    )
    first, second = [(0.5, 0.58, 0.63), (3, 0.68, 0.73)], [(3, 0.28, 0.33)]
    assert (plot.bands, plot.intervals) == near(([first, second], first + second))
    assert (
        plot.band_colours == [colour for _, colour in plot.segments[1:]] == [style.BLUE, style.RED]
    )
    assert plot.axes.collections[0].get_alpha() < 0.5  # or it would hide its own markers
    assert (plot.title, plot.labels) == ("2 coins", ("hay", "Wins (chance)"))
    assert (found.name, found.legend) == ("sweep_game_wins_by_hay", ["Seat 1", "Seat 2"])
    assert [key.get_color() for key in found.figure.legends[0].legend_handles] == plot.band_colours


def test_a_value_that_is_only_simulated_is_hollow_and_on_a_dotted_line():
    found = picture(Curves("", {"1": [known(5)], "2": [guessed(7)]}), metric=LENGTH)
    assert found.plots[0].marks == near(
        [
            ([(1, 5), (2, NAN)], "-", "None", style.BLUE, False),
            ([(1, 5), (2, 7)], ":", "None", style.BLUE, False),
            ([(1, 5.01)], "None", "o", style.BLUE, False),
            ([(2, 7)], "None", "o", style.BLUE, True),
        ]
    )
    assert found.plots[0].labels[1] == "Spins until someone\nleaves (mean)"
    assert (found.figure.legends, found.figure.get_suptitle()) == ([], "")


def test_words_have_seats_side_by_side_and_no_line_between_them():
    points = {"up": [known(0.6), known(0.4)], "a" * 15: [guessed(0.7), known(0.3)]}
    [plot] = picture(Curves("", points)).plots
    assert plot.points == near([[(-0.175, 0.61)], [(0.825, 0.7)], [(0.175, 0.41), (1.175, 0.31)]])
    assert plot.intervals[:2] == near([(-0.175, 0.58, 0.63), (0.825, 0.68, 0.73)])
    assert [each for each in plot.segments if each[0][0][0] != each[0][1][0]] == near(
        [
            (((-0.325, 0.6), (-0.025, 0.6)), style.BLUE),
            (((0.025, 0.4), (0.325, 0.4)), style.RED),
            (((1.025, 0.3), (1.325, 0.3)), style.RED),
        ]
    )
    assert (plot.curves, plot.ticks()) == ([], {0: "up", 1: "a" * 13 + "…"})
    assert plot.axes.get_xlim() == (-0.5, 1.5)


@pytest.mark.parametrize(("words", "angle"), [("abcdefgh", 0), ("abcdefghi", 90)])
def test_many_words_stand_upright(words, angle):
    axes = along(*words).axes
    assert [each.get_ticklabels()[0].get_rotation() for each in (axes.xaxis, axes.yaxis)] == [
        angle,
        0,
    ]


@pytest.mark.parametrize(
    ("values", "scale"),
    [
        ((1, 20, 100), "log"),
        ((0.5, 1, 50), "log"),
        ((1, 21, 100), "linear"),
        ((1, 2, 99), "linear"),
        ((0, 1, 100), "linear"),
    ],
)
def test_values_that_would_crowd_at_the_left_get_a_log_scale(values, scale):
    plot = along(*values)
    assert (plot.axes.get_xscale(), plot.ticks().get(10) == "10¹") == (scale, scale == "log")


@pytest.mark.parametrize(
    "values", [(30, 10, 20), ("1/2", 1, 2), range(1, 23, 3), (7,), (10, 13, 32)]
)
def test_a_few_values_with_room_between_them_are_the_ticks(values):
    assert along(*values).ticks() == {float(Fraction(value)): str(value) for value in values}


@pytest.mark.parametrize("values", [(10, 13, 33), (0, 2, 4, 6, 8, 1, 3, 5, 9)])
def test_other_values_get_even_ticks(values):
    assert len(set(np.diff(list(along(*values).ticks())))) == 1


def test_only_whole_values_get_whole_ticks(monkeypatch):
    monkeypatch.setattr("oddsaudit.report.sweep_figure._MOST_TICKS", 1)
    assert (list(along(1, 2).ticks()), len(along(1, 1.5).ticks()) > 1) == ([1, 2], True)


def test_panels_fill_even_rows_on_one_scale():
    found = picture(*(Curves("word " * 30, {"1": [known(n)]}) for n in range(5)))
    assert (found.grid, found.share("y")) == ((2, 3), True)
    assert [plot.points[0][0][1] for plot in found.plots] == near([0.01, 1.01, 2.01, 3.01, 4.01])
    assert [plot.axes.get_subplotspec().num1 for plot in found.plots] == list(range(5))
    labelled = [(bool(plot.labels[1]), bool(plot.axes.get_yticklabels())) for plot in found.plots]
    assert labelled == [(is_first, is_first) for is_first in (True, False, False, True, False)]
    assert found.plots[0].title.split("\n") == ["word " * 5 + "word"] * 3 + ["word " * 5 + "…"]


def test_what_does_not_fit_is_named_on_the_figure_itself(monkeypatch):
    monkeypatch.setattr("oddsaudit.report.sweep_figure.MOST_PANELS", 1)
    eight, nine = (Curves(f"{n} seats", {"1": [known(1)] * n}) for n in (8, 9))
    found = picture(nine, eight, eight, eight)
    assert found.figure.get_suptitle() == "Not drawn: the seats after seat 8; 8 seats; and 2 more"
    assert len(found.plots[0].points) == len(found.legend) == 8
    assert SweepPlot("game", WINS, "hay", [eight, nine]).left_out == ["9 seats"]


def sweep(game="dreidel", **params):
    return {"game": game, "params": params}


def pot(players, hay, known=exact):
    return swept(f"dreidel players={players} hay={hay}", spins=known(players + hay / 10))


def contents(plot):
    return {
        panel.setting: {x: each.value for x, [each] in panel.points.items()}
        for panel in plot.panels
    }


CASES = [pot(2, 1), pot(2, 2), pot(2, 3), pot(3, 1), pot(3, 2, simulated)]
SWEEPS = [
    sweep(players=2, hay=[1, 2, 3, 9]),
    sweep(players=3, hay=[1, 2]),
    sweep(players=[2, 3], hay=1),
    sweep(players=2),
    sweep("old_maid", pairs=[1, 2]),
]


def figures(*plotted):
    found = findings(*CASES, config={"sweeps": SWEEPS})
    drawn = {(CASES[n].evidence.subject.case, "spins") for n in plotted}
    return found, sweep_figures(found, "dreidel", drawn)


def test_each_tested_metric_has_a_figure_by_each_swept_parameter_with_a_panel_for_each_setting():
    found, made = figures()
    assert [each.name for each in made.files] == [
        f"sweep_dreidel_spins_by_{x}" for x in ("hay", "players")
    ]
    assert [contents(plot) for plot, _ in made.shown] == [
        {"2 players": {"1": 2.1, "2": 2.2, "3": 2.3}, "3 players": {"1": 3.1, "2": 3.2}},
        {"hay weighted 1": {"2": 2.1, "3": 3.1}},
    ]
    assert all(shown is file for (_, shown), file in zip(made.shown, made.files, strict=True))
    chapter = sweeps_chapter(found, "dreidel", made)
    assert chapter.title == "Dreidel: the sweeps"
    assert Page(chapter).text.endswith(
        "simultaneous 95% band that may be too thin to see. Spins: the mean, by hay. Hollow "
        "markers "
        "have no exact value. Spins: the mean, by players."
    )


def test_a_band_from_chebyshevs_bound_is_called_so():
    rough = pot(2, 2, lambda value: exact(value, test="chebyshev"))
    found = findings(pot(2, 1), rough, config={"sweeps": SWEEPS[:1]})
    chapter = sweeps_chapter(found, "dreidel", sweep_figures(found, "dreidel", set()))
    assert "its band is Chebyshev’s bound" in Page(chapter).text


def test_the_report_shows_only_the_sweeps_that_no_other_figure_has():
    _, made = figures(0, 1, 2, 3)
    [(plot, drawing)] = made.shown
    assert (contents(plot), drawing.name) == (
        {"3 players": {"1": 3.1, "2": 3.2}},
        made.files[0].name,
    )
    assert (len(Picture(drawing).plots), len(Picture(made.files[0]).plots)) == (1, 2)
    assert plot.parameter == "hay"
