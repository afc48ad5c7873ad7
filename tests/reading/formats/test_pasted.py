"""A notebook, and the text of a page that was copied from a browser, give the page's tables."""

import json

import pytest

from oddsaudit.base.errors import InputError
from tests.reading.formats.grids import grids_in, lines, only_table, texts


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\n\n", "\n\t\n", "\n|\n"])
@pytest.mark.parametrize(
    "rows",
    [
        ["Cards|Dealer wins", "5|60.0%", "9|54.3%", "11|55.8%"],
        ["Seat|Winnings|Chance", "First|1.143|4/7", "Second|0.857|3/7"],
        ["Cards|Wins|Cards|Turns", "5|0.6|7|2.0", "9|0.54|11|3.2"],
    ],
)
def test_a_table_with_one_cell_to_a_line_gets_its_rows_back(rows, end):
    cells = "".join(cell + end for row in rows for cell in row.split("|"))
    table, prose = grids_in(f"We played\nall day.\nOur odds\n{cells}That is all.\n")
    assert (lines(table), texts(table.captions)) == (rows, ["Our odds"])
    assert texts(prose.prose) == ["We played all day.", "That is all."]


@pytest.mark.parametrize(
    "cells", ["Odds wins 0.5 0.6 0.7 0.8", "Cards wins 5 0.6 9 11 0.55", "players 2 wins 0.5"]
)
def test_lines_whose_columns_are_in_doubt_make_no_table(cells):
    assert only_table("\n".join(cells.split()) + "\n") == cells.split()


def notebook(*cells):
    return json.dumps({"cells": cells, "nbformat": 4})


def test_a_notebook_gives_its_markdown_and_its_outputs_but_not_its_code():
    markdown = ["# Odds\n", "| a | b |\n", "|-|-|\n", r"| $5\%$ | ~~1~~ $\frac{3}{5}$ |"]
    frame = {"text/html": "<table><tr><th>c<th>d<tr><td>1<td>2</table>", "text/plain": "x 9"}
    outputs = [{"data": frame}, {"text": ["e f\n", "3 4\n"]}, {"name": "stderr", "text": "7 8"}]
    grids = grids_in(
        notebook(
            {"cell_type": "markdown", "source": markdown},
            {"cell_type": "code", "source": "print(5, 6)", "outputs": outputs},
        )
    )
    assert list(map(lines, grids)) == [["a|b", "5%|3/5"], ["c|d", "1|2"], ["e|f", "3|4"]]
    assert texts(grids[0].headings) == ["Odds"]


def test_a_damaged_notebook_is_refused():
    with pytest.raises(InputError, match="notebook is damaged"):
        grids_in(notebook({"cell_type": "markdown", "source": 5}))
