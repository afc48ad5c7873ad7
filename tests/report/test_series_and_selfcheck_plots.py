"""What the figures of a series of reruns and of the self-check plot, worked out by hand."""

import math

import pytest
from scipy.optimize import brentq

from oddsaudit.history.chapter_figures import draw_deviations, draw_pools
from oddsaudit.history.pooling import Pool
from oddsaudit.history.records import Run
from oddsaudit.report import style
from oddsaudit.selfcheck.chapter import selfcheck_chapter
from oddsaudit.selfcheck.results import SelfcheckResults
from tests.report.seeing import Picture, near, picture_of
from tests.selfcheck.making import families


def test_each_run_is_a_marker_of_its_outcome_under_its_own_threshold():
    outcomes = [
        {"status": "agrees", "deviation": 1.5, "threshold": 3},
        {"status": "failed"},
        {"status": "disagrees", "deviation": 30, "threshold": 4},
        {
            "status": "disagrees",
            "deviation": 2,
            "threshold": 4.5,
            "disagreeing": 0,
            "pooled_alarms": ["it"],
        },
        {"status": "agrees", "deviation": 2.5, "threshold": 5},
    ]
    found = Picture(
        draw_deviations([Run(run=n, alpha=0.01, **x) for n, x in enumerate(outcomes, 1)])
    )
    [plot] = found.plots
    assert dict(zip(found.legend[1:], plot.points, strict=True)) == {
        "No alarm": [(1, 1.5), (5, 2.5)],
        "Did not finish": [(2, 0)],
        "A test disagrees": [(3, 6.5)],  # at the edge
        "Pooled evidence disagrees": [(4, 2)],
    }
    steps = [
        (each.values.tolist(), each.edges.tolist())
        for each in (x.get_data() for x in plot.axes.patches)
    ]
    assert steps == [([3, 4, 4.5, 5], [0.5, 2.5, 3.5, 4.5, 5.5])] * 2


def boundary(scores, alpha):
    """The sum at which the mixture martingale of stats/sequential.py reaches 1/alpha."""

    def excess(total):
        return math.sqrt(10 / (scores + 10)) * math.exp(total**2 / (2 * (scores + 10))) - 1 / alpha

    return brentq(excess, 0, 50)


@pytest.mark.parametrize(
    ("last", "label", "colour"), [(2, "Nearest", style.BLUE), (12, "Furthest out", style.RED)]
)
def test_sums_of_scores_run_between_their_boundaries(last, label, colour):
    scores = [1, last], [0.5, -2], [-1, 1.5]
    found = Picture(
        draw_pools([Pool(None, None, scores=x, scored_runs=[2, 5], alpha=0.01) for x in scores])
    )
    [plot], first, second = found.plots, boundary(1, 0.01), boundary(2, 0.01)
    assert plot.bands == near(
        [[(2, -first, first), (5, -second, second)], [(2, -1, 0.5), (5, -1.5, 0.5)]]
    )
    assert plot.curves == near(
        [
            [(2, first), (5, second)],
            [(2, -first), (5, -second)],
            [(2, 0.5), (5, -1.5)],
            [(2, -1), (5, 0.5)],
            [(2, 1), (5, 1 + last)],
        ]
    )
    assert (found.legend[-1], plot.marks[-1].colour) == (label, colour)


def test_p_values_are_drawn_as_their_distribution_less_the_uniform_one_in_the_dkw_band():
    results = SelfcheckResults("full", [], families(p_values=[0.9, 0.2]))
    [plot] = picture_of(selfcheck_chapter(results), "selfcheck_uniformity").plots
    assert plot.curves == near([[(0, 0), (0.2, -0.2), (0.2, 0.3), (0.9, -0.4), (0.9, 0.1), (1, 0)]])
    width = math.sqrt(math.log(2 / (0.01 / 6)) / (2 * 2))  # six checks share the level
    assert (plot.spans, plot.title) == (near([(-width, width, style.BAND)]), "Dreidel\nz")
