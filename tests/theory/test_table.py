from fractions import Fraction

import pytest

from oddsaudit.model.registry import parse_identity
from oddsaudit.theory.solving import solve
from oddsaudit.theory.storage import read_solution, write_solution
from oddsaudit.theory.table import fraction_text, solved_table


@pytest.mark.parametrize("name", ["old_maid pairs=0", "old_maid pairs=40", "dreidel players=3"])
def test_a_stored_solution_comes_back_unchanged(name, tmp_path):
    solution = solve(parse_identity(name))
    write_solution(tmp_path / "case.json", solution)
    assert read_solution(tmp_path / "case.json") == (solution, None)


def test_a_distribution_lists_its_possible_values_with_the_tail_beyond_each():
    table = solved_table([parse_identity("dreidel players=2")])
    bars = table[table["level"].notna()].head(2)
    assert list(bars["level"]) == [1, 2]
    assert list(bars["fraction"]) == ["1/4", "3/16"]
    assert list(bars["tail"]) == pytest.approx([3 / 4, 9 / 16])


def test_a_fraction_of_any_length_can_be_written():
    assert fraction_text(Fraction(-1, 10**5000)) == "-1/1" + "0" * 5000
