"""An alarm belongs to the pool of one test, and closing it empties that pool alone."""

import pytest
from pytest import approx

from oddsaudit.history.pooling import gather_pools
from oddsaudit.history.records import PooledAlarm
from oddsaudit.stats.sequential import boundary
from tests.history.making import ABOUT, finished, row

ROWS = [row(seat=1), row(seat=2), row("chi_square", seat=1)]
ALARM = PooledAlarm(**ABOUT, seat=1, of_shape=False, words="", kernel="same 1", since=1)


def pools(standing, closed=()):
    """After three runs with a score of 0.5 in each test. Alarms are closed before the second."""
    series = [finished(number, *(each | {"score": 0.5} for each in ROWS)) for number in (1, 2, 3)]
    run, results = series[1]
    series[1] = run.model_copy(update={"closed_alarms": closed}), results
    return gather_pools(ROWS, results, series, standing)


@pytest.mark.parametrize(
    ("other", "disagree"),
    [
        ({}, [True, False, False]),
        ({"seat": 2}, [False, True, False]),
        ({"of_shape": True}, [False, False, True]),
        ({"case": "dreidel players=3"}, [False] * 3),
    ],
)
def test_a_pool_inside_its_boundary_disagrees_while_its_own_alarm_stands(other, disagree):
    found = pools([ALARM.model_copy(update=other)])
    assert [pool.disagrees for pool in found] == disagree
    assert found[0].name == (ABOUT["case"], "spins", 1, False)
    assert found[0].boundaries == approx(boundary([1, 2, 3], found[0].alpha))


@pytest.mark.parametrize("is_raised_again", [False, True])
def test_closing_an_alarm_starts_its_pool_again_on_that_runs_share(is_raised_again):
    closed, other, _ = pools([ALARM] * is_raised_again, closed=(ALARM,))
    assert (list(closed.scored_runs), list(other.scored_runs)) == ([2, 3], [1, 2, 3])
    assert closed.alpha == approx(other.alpha * (1 * 2) / (2 * 3))
    assert (closed.name.seat, closed.test, closed.disagrees) == (1, ROWS[0], is_raised_again)
