"""A small version of benchmarks/honest.py."""

import pytest

from benchmarks.honest import (
    most_by_chance,
    refutations,
    refutations_of_right,
    refutations_over_runs,
)

SETTINGS = [
    ("dreidel players=2", 30, 200),
    ("dreidel players=20", 100, 60),
    ("dreidel players=50", 1000, 20),
    ("dreidel players=50", 10**6, 8),
    ("old_maid players=5 deck=joker", 100, 30),
]


@pytest.mark.parametrize(("case", "games", "tables"), SETTINGS)
def test_at_most_one_honest_table_in_a_hundred_is_refuted(case, games, tables):
    counts = refutations(case, games, tables)
    assert len(counts) >= 8
    allowed = most_by_chance(tables, len(SETTINGS) * len(counts))
    assert {kind: count for kind, count in counts.items() if count.refuted > allowed} == {}


def test_our_own_games_refute_no_more_right_tables_than_that():
    assert refutations_of_right(10).refuted <= most_by_chance(10, 1)


@pytest.mark.parametrize(("runs", "games"), [(3, 10), (3, 10**4), (5, 1000)])
def test_at_most_one_honest_table_over_a_few_runs_in_a_hundred_is_refuted(runs, games):
    count = refutations_over_runs("dreidel players=2", runs, games, 100)
    assert count.refuted <= most_by_chance(100, 3)
