"""A small part of the experiment in benchmarks/right_logs.py, and the config's margin."""

import numpy as np
import pytest

from benchmarks import right_logs
from oddsaudit.config.logs import log_entries

pytestmark = pytest.mark.xdist_group("check")


@pytest.mark.parametrize("style", ["sorted", "net"])
def test_small_right_logs_are_not_blamed(style):
    assert right_logs.count_blamed(style, {50: 5}) == (0, 5)


def test_logs_off_by_the_margin_do_not_pass_where_right_ones_do():
    passed = [right_logs.count_passed("chance", margins_off, 4) for margins_off in (0, 1.001)]
    assert passed == [4, 0]


def test_the_planted_gap_between_the_distributions_is_as_large_as_it_is_meant_to_be():
    spins = right_logs.DEPARTURES["distribution"](0.05, 10**6, np.random.default_rng(1))["spins"]
    assert (spins == 1).mean() == pytest.approx(0.25 + 0.05, abs=0.002)
    assert spins.mean() == pytest.approx(4, abs=0.015)


@pytest.mark.parametrize("margin", ["2%", 0.02])
def test_an_entry_of_the_config_takes_a_margin(tmp_path, margin):
    (tmp_path / "a.csv").write_text("spins\n3\n")
    fields = {"file": "a.csv", "game": "dreidel", "params": {"players": 2}, "margin": margin}
    assert log_entries([fields])[0].reading(tmp_path / "a.csv").margin == 0.02
