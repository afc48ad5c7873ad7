"""The points, lines and bands of the figures that hold simulation against theory, by SciPy."""

import numpy as np
import pytest
from scipy import stats

from oddsaudit.report import style
from oddsaudit.report.chapters import agreement_figures
from oddsaudit.report.chapters.agreement import agreement_chapter
from oddsaudit.report.chapters.agreement_figures import deviations, draw_scores, paths
from oddsaudit.report.chapters.distribution_figure import choose_distributions
from oddsaudit.theory.values import Law
from tests.report.making import exact, findings, row, simulated, swept
from tests.report.seeing import Page, near, picture_of, plot_of

DUEL, MAID = "dreidel players=2", "old_maid pairs=2"
COIN = Law([0.5, 0.5])


def z(alpha):
    return stats.norm.isf(alpha / 2)


def picture(name, *cases, **tables):
    chapter = agreement_chapter(findings(*cases, **tables))
    assert name in Page(chapter).figures
    return picture_of(chapter, name)


def stripes(alpha):
    return near([(-z(alpha), z(alpha), style.BAND), (-z(0.05), z(0.05), style.INNER_BAND)])


def steps(case, metric, estimates, seat=None):
    return [row(case, metric, seat, trials=n, estimate=x) for n, x in estimates.items()]


def test_scores_outside_the_band_are_red_triangles_that_stop_at_the_edge():
    plot = plot_of(lambda axes: draw_scores(axes, range(7), [0.5, 3, -3, 3.1, 99, -3.1, -99], 3))
    assert plot.marks == [
        ([(0, 0.5), (1, 3), (2, -3)], "None", "o", style.BLUE, False),
        ([(3, 3.1), (4, 4.5)], "None", "^", style.RED, False),
        ([(5, -3.1), (6, -4.5)], "None", "v", style.RED, False),
    ]
    assert plot.spans == near([(-3, 3, style.BAND), (-z(0.05), z(0.05), style.INNER_BAND)])
    assert (plot.levels, plot.axes.get_ylim()) == ([(0, "-")], (-5, 5))


def test_each_deviation_is_its_p_on_the_normal_scale_in_a_band_for_the_whole_family():
    found = picture(
        "deviations",
        swept(DUEL, takes_pot=[exact(0.6, 0.001, p=0.2), exact(0.4, -0.001, p=0.03)]),
        swept(MAID, turns=exact(3, -0.1, p=0.9), shapes={"turns": {}}),
    )
    dreidel, maid = found.plots
    assert (dreidel.points, maid.points) == near(([[(1, z(0.2)), (2, -z(0.03))]], [[(1, -z(0.9))]]))
    assert dreidel.spans == maid.spans == stripes(0.05 / 4)
    assert (dreidel.title, maid.title, found.share("y")) == ("Dreidel", "Old Maid", True)
    assert dreidel.labels == (
        "Test, in the order of the sweep",
        "Simulated − exact\n(standard errors)",
    )
    assert (dreidel.ticks(), found.figure.get_supxlabel()) == ({1: "1", 2: "2"}, "")


def test_many_games_fill_even_rows_under_wrapped_titles_and_one_label(monkeypatch):
    monkeypatch.setattr(agreement_figures, "deviations", lambda _: {n: [n / 2] for n in range(5)})
    monkeypatch.setattr(agreement_figures, "game_title", lambda _: "abcdefgh " * 12)
    found = picture("deviations", swept(DUEL, spins=exact(4)))
    assert (found.grid, found.figure.get_supxlabel()) == ((2, 3), "Test, in the order of the sweep")
    assert [plot.points for plot in found.plots] == [[[(1, n / 2)]] for n in range(5)]
    labels = [tuple(map(bool, plot.labels)) for plot in found.plots]
    assert labels == [(False, is_first) for is_first in (True, False, False, True, False)]
    line = "abcdefgh abcdefgh abcdefgh"  # a third of 80 characters
    assert {plot.title for plot in found.plots} == {f"{line}\n{line}\nabcdefgh abcdefgh …"}


def test_a_game_with_few_tests_has_a_narrow_panel_and_a_title_to_fit(monkeypatch):
    scores = {"dreidel_ruin": [0], "old_maid": [0] * 441}  # widths of 1 + 4 and 21 + 4
    monkeypatch.setattr(agreement_figures, "deviations", lambda _: scores)
    found = picture("deviations", swept(DUEL, spins=exact(4)))
    assert list(found.plots[0].axes.get_gridspec().get_width_ratios()) == [5, 25]
    assert (found.plots[0].title, found.plots[0].labels[0]) == ("Dreidel to\nthe last coin", "")


def test_a_constant_is_a_deviation_only_if_it_is_missed():
    seats = [exact(0, 0, se=0.0, p=1.0), exact(0, 0.1, se=0.0, p=0.0), simulated(0.3)]
    [score] = deviations(findings(swept("dreidel players=3", takes_pot=seats)))["dreidel"]
    assert score > 30


def test_errors_in_standard_deviations_fall_with_bands_of_one_over_the_root_of_the_games():
    found = picture(
        "convergence",
        swept(DUEL, winnings=[exact(1.2, se=0.02), exact(0.8, se=0.01)]),  # the sd are 2 and 1
        swept(MAID, dealer_wins=exact(0.5, se=0.005)),
        convergence=[
            *steps(DUEL, "winnings", {100: 1.5, 400: 1.1, 10_000: 1.2}, seat=1),
            *steps(DUEL, "winnings", {25: 0.5, 2500: 0.82}, seat=2),
            *steps(MAID, "dealer_wins", {4: 0.75, 100: 0.49}),
        ],
    )
    dreidel, maid = found.plots
    floor = z(0.05 / 3) / 100 / 1000
    assert dreidel.curves == near(
        [[(100, 0.15), (400, 0.05), (10_000, floor)], [(25, 0.3), (2500, 0.02)]]
    )
    assert dreidel.bands == near(
        [[(25, floor, z(each) / 5), (10_000, floor, z(each) / 100)] for each in (0.05 / 3, 0.05)]
    )
    assert dreidel.band_colours == [style.BAND, style.INNER_BAND]
    assert not found.share("y")
    assert found.legend == ["Simultaneous band", "Pointwise 95%"]
    assert maid.curves == near([[(4, 0.5), (100, 0.02)]])
    assert (dreidel.title, maid.title) == ("Dreidel: winnings", "Old Maid: dealer wins")
    assert dreidel.labels == ("Games played", "Error (in standard\ndeviations of one game)")
    assert dreidel.ticks() == {100: "10²", 1000: "10³", 10_000: "10⁴"}
    assert (dreidel.axes.get_yscale(), dreidel.ticks("y")[0.1]) == ("log", "10⁻¹")
    assert (dreidel.axes.get_xlim(), dreidel.axes.get_ylim()[0]) == near(((25, 10_000), floor))


@pytest.mark.parametrize(
    ("test", "estimates"),
    [
        (exact(0.5, se=0.0), {1: 0, 2: 0}),
        (exact(0.5, test="chebyshev"), {1: 0, 2: 0}),
        (simulated(0.5), {1: 0, 2: 0}),
        (exact(0.5), {2: 0}),
    ],
)
def test_a_game_shows_its_first_metric_whose_errors_can_be_followed(test, estimates):
    case = swept(MAID, dealer_wins=test, turns=exact(3, se=0.01), loses=[exact(0.5)] * 2)
    others = [*steps(MAID, "turns", {1: 5, 2: 2}), *steps(MAID, "loses", {1: 0, 2: 0}, 1)]
    found = findings(case, convergence=steps(MAID, "dealer_wins", estimates) + others)
    assert paths(found) == {("old_maid", "turns"): [([1, 2], [2, 1])]}


def test_more_than_forty_paths_are_thinned_evenly():
    case, seats = "dreidel players=41", range(1, 42)
    rows = [step for seat in seats for step in steps(case, "winnings", {1: seat, 2: 0}, seat)]
    found = findings(swept(case, winnings=[exact(0, se=0.01)] * 41), convergence=rows)
    assert [errors[0] for _, errors in paths(found)["dreidel", "winnings"]] == list(seats[::2])


def counted(case, metric, law=COIN, counts=None, verdict="agrees"):
    given = {"laws": law, "counts": counts or {0: 1}, "shapes": {"verdict": verdict}}
    games = sum(given["counts"].values())
    return swept(
        case, games, **{name: {metric: x} for name, x in given.items()}, **{metric: exact(1)}
    )


def test_a_distribution_has_expected_bars_observed_points_and_each_bars_binomial_test():
    law = Law([0.5, 0.3, 0.1995, 0.0004], 0.0001)  # 99.9% is reached at 2
    found = picture("distributions", counted(DUEL, "spins", law, {0: 80, 1: 70, 2: 49, 9: 1}))
    above, below = found.plots
    assert above.bars == near([(0, 50), (1, 30), (2, 19.95), (3, 0.05)])
    assert (above.points, above.curves) == (near([[(0, 40), (1, 35), (2, 24.5), (3, 0.5)]]), [])
    tails = stats.binom.sf([69, 48, 0], 200, [0.3, 0.1995, 0.0005])
    scores = [stats.norm.ppf(stats.binom.cdf(80, 200, 0.5)), *stats.norm.isf(tails)]
    assert below.points == near([list(enumerate(scores))[1:], [(0, scores[0])]])
    assert below.spans == stripes(0.05 / 2 / 4)
    assert (above.title, above.labels) == ("Dreidel\n2 players", ("", "Share of games (%)"))
    assert below.labels == ("Spins", "Observed − expected\n(standard errors)")
    assert (found.legend, found.share("x")) == (["Observed", "Expected"], True)
    assert list(below.ticks()) == [0, 1, 2, 3]


def test_a_long_distribution_shares_thirty_bars_at_most():
    law = Law(np.full(61, 1 / 61))
    found = picture("distributions", counted(DUEL, "spins", law, {0: 1, 2: 1, 3: 1, 60: 1}))
    above, below = found.plots
    assert above.bars == near([(x, 300 / 61) for x in range(1, 60, 3)] + [(61, 100 / 61)])
    assert [point for point in above.points[0] if point[1]] == [(1, 50), (4, 25), (61, 25)]
    assert [x for x, _ in below.points[0]] == list(range(1, 62, 3))


def test_panels_of_distributions_have_room_for_their_titles():
    long = "dreidel_ruin players=3 coins=3 half=down out=at_zero penalty=2 refill_at=1"
    cases = counted(DUEL, "spins"), counted(long, "first_exit"), counted(MAID, "turns")
    found = picture("distributions", *cases, counted("old_maid pairs=3", "pairs_left"))
    assert found.plots[1].title.split("\n") == [
        "Dreidel to the last coin",
        "3 players, 3 coins, hay",
        "rounds down, out with …",
    ]
    names = ["Spins", "Spins until someone\nleaves", "Turns", "Pairs left"]
    assert [plot.labels[0] for plot in found.plots[4:]] == names
    assert [plot.labels[1] != "" for plot in found.plots] == [True, False, False, False] * 2


def chosen(*cases):
    return [
        (each.subject.case.label, key.metric)
        for each, key, _ in choose_distributions(findings(*cases))
    ]


def test_the_last_case_of_a_metric_is_drawn_unless_another_disagrees():
    cases = [counted(f"dreidel players={n}", "spins") for n in (2, 3, 4)]
    no_law, no_test = counted("dreidel players=5", "spins", None), cases[0]._replace(tests=[])
    assert chosen(*cases, no_law) == [("players=4", "spins")]
    wrong = [counted(f"dreidel players={n}", "spins", verdict="disagrees") for n in (6, 7)]
    assert chosen(*wrong, *cases) == [("players=7", "spins")]
    assert chosen(no_test) == []


@pytest.mark.parametrize(("verdict", "second"), [("agrees", "turns"), ("disagrees", "pairs_left")])
def test_games_take_turns_at_four_panels_after_those_that_disagree(verdict, second):
    ruin = "dreidel_ruin players=2 coins="
    found = chosen(
        counted("old_maid pairs=1", "maid_picks"),
        counted("old_maid pairs=2", "turns"),
        counted("old_maid pairs=3", "pairs_left", verdict=verdict),
        counted(f"{ruin}2", "first_exit"),
        counted(f"{ruin}3", "spins"),
        counted(DUEL, "spins"),
    )
    assert [metric for _, metric in found] == ["maid_picks", second, "first_exit", "spins"]
    assert found[-1][0] == "players=2"
