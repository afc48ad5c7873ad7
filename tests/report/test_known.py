"""The plots and comparisons of exact and simulated values that all chapters share."""

import pytest

from oddsaudit.report import style
from oddsaudit.report.known import Known, draw_known, draw_misses
from oddsaudit.report.seating import Seating, draw_seatings
from tests.report.seeing import NAN, near, plot_of

TESTED = [Known(0.5, 0.52, 0.49, 0.56), Known(0.3, 0.29, 0.28, 0.33)]


def estimated(value, reach=0.01):
    return Known(value, value, value - reach, value + reach, is_exact=False)


def test_a_test_gives_its_exact_value_or_else_its_estimate():
    test = {"exact": 0.0, "estimate": 0.2, "low": 0.1, "high": 0.4}
    assert Known.tested(test) == (0, 0.2, 0.1, 0.4, True)
    assert Known.tested(test | {"exact": None, "low": None}) == near((0.2, 0.2, NAN, 0.4, False))
    assert (Known.tested(test).is_simulated, Known(0.5).is_simulated) == (True, False)


def test_exact_values_are_a_line_and_estimates_are_markers_in_their_band():
    plot = plot_of(lambda axes: draw_known(axes, [2, 5], TESTED, 1, "mine", by=100))
    assert plot.marks == near(
        [
            ([(2, 50), (5, 30)], "-", "None", style.RED, False),
            ([(2, 52), (5, 29)], "None", "s", style.RED, False),
        ]
    )
    assert (plot.bands, plot.band_colours) == (near([[(2, 49, 56), (5, 28, 33)]]), [style.RED])
    assert plot.axes.collections[0].get_alpha() < 0.5  # or it would hide its own markers
    assert plot.axes.get_legend_handles_labels()[1] == ["mine"]


def test_a_line_with_a_value_that_is_not_exact_is_dotted_and_its_markers_are_hollow():
    plot = plot_of(lambda axes: draw_known(axes, [1, 2], [TESTED[0], estimated(0.2)], 0, ""))
    assert [(mark.line, mark.is_hollow) for mark in plot.marks] == [(":", False), ("None", True)]
    assert plot.curves == [[(1, 0.5), (2, 0.2)]]


@pytest.mark.parametrize("scale", [{}, {"by": 100}])
def test_a_miss_is_the_estimate_and_its_interval_less_the_exact_value(scale):
    plot, by = (
        plot_of(lambda axes: draw_misses(axes, [2, 5], TESTED, 2, **scale)),
        scale.get("by", 1),
    )
    assert plot.marks == near(
        [([(2, 0.02 * by), (5, -0.01 * by)], "None", "^", style.GREEN, False)]
    )
    assert plot.intervals == near([(2, -0.01 * by, 0.06 * by), (5, -0.02 * by, 0.03 * by)])
    assert plot.levels == [(0, "-")]


def test_seats_are_drawn_over_their_fair_share_in_a_look_for_each_size_of_table():
    three = Seating("", [estimated(0.2), estimated(0.3), estimated(0.5)])
    plot = plot_of(lambda axes: draw_seatings(axes, [Seating("", TESTED), three]))
    assert plot.curves == near([[(1, 1), (2, 0.6)], [(1, 0.6), (2, 0.9), (3, 1.5)]])
    assert plot.bands[0] == near([(1, 0.98, 1.12), (2, 0.56, 0.66)])
    assert [mark.colour for mark in plot.marks[::2]] == [style.BLUE, style.RED]
    assert plot.axes.get_legend_handles_labels()[1] == ["2 players", "3 players"]
    assert (plot.levels, plot.labels[0], list(plot.ticks())) == ([(1, "--")], "Seat", [1, 2, 3])


def test_exact_seats_differ_by_more_than_a_floats_error():
    seats = Seating("", [Known(0.4), Known(0.2), Known(0.2 + 1e-12), Known(0.2 + 1e-8)])
    assert (seats.lowest, seats.highest, seats.chance(1), seats.is_exact) == (2, 1, 0.4, True)
    assert (seats.seats_differ, seats.maybe_lowest) == (True, [2, 3])
    assert not Seating("", [Known(0.5), Known(0.5 + 1e-12)]).seats_differ


def test_the_last_seat_may_be_the_lowest():
    seats = Seating("", [Known(0.3), Known(0.5), Known(0.2)])
    assert (seats.highest, seats.lowest, seats.maybe_lowest) == (2, 3, [3])


def test_simulated_seats_differ_only_if_their_intervals_are_apart():
    chances = [estimated(0.5, 0.125), estimated(0.25, 0.125), Known(0.45, 0.45, 0.38, 0.5)]
    seats = Seating("", chances)
    assert (seats.is_exact, seats.seats_differ, seats.maybe_lowest) == (False, False, [1, 2])
