"""A small version of benchmarks/honest.py."""

import pytest

from benchmarks.honest import most_by_chance, refutations, refutations_of_right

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
