"""JSON, frames and open files."""

import io

import pandas as pd
import pytest

from oddsaudit.base.errors import InputError
from oddsaudit.reading.formats.grid import read_grids
from tests.reading.formats.grids import grids_in, lines, only_table, texts

FRAME = pd.DataFrame({"cards": [5, 9], "dealer": [0.6, 0.543], "holder": [None, 0.343]})
LINES = ["cards|dealer|holder", "5|0.6", "9|0.543|0.343"]


@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "lines", "table"])
def test_every_way_that_pandas_saves_json_gives_the_table(orient):
    options = {"lines": {"orient": "records", "lines": True}, "table": {"index": False}}
    assert only_table(FRAME.to_json(**{"orient": orient} | options.get(orient, {}))) == LINES


def test_json_keeps_the_digits_written_and_what_stands_beside_the_records():
    (grid,) = grids_in('{"players": 3, "runs": [{"params": {"ante": 2}, "wins": {"P1": 0.600}}]}')
    assert lines(grid) == ["ante|wins", "^ante|P1", "2|0.600"]
    assert texts(grid.captions) == ["players: 3", "runs"]


def test_json_may_be_pasted_with_a_fence_and_a_comment():
    (grid,) = grids_in('```json\n// 3 players\n[{"cards": 9}]\n```')
    assert (lines(grid), texts(grid.captions)) == (["cards", "9"], ["3 players"])


def test_broken_json_is_refused_with_its_place():
    with pytest.raises(InputError, match="line 2, column 7: not valid JSON"):
        grids_in('[{"a": 1},\n{"a": }]')


def test_a_frame_gives_its_index_only_if_that_says_something():
    for frame in FRAME, FRAME.set_index("cards"), FRAME.astype({"dealer": "float32"}):
        assert lines(*read_grids(frame)) == LINES


def test_a_frames_levels_are_rows_of_its_header():
    long = pd.DataFrame({"coins": [2, 2], "players": [2, 3], "spins": [7.5, 16.8]})
    assert lines(*read_grids(long.pivot(index="coins", columns="players"))) == [
        "coins|spins|^spins",
        "^coins|players=2|players=3",
        "2|7.5|16.8",
    ]


def test_an_open_file_is_read_in_either_mode_under_its_name(save):
    path = save("é,b\n1,2")
    for mode in "r", "rb":
        with path.open(mode) as stream:
            (grid,) = read_grids(stream)
        assert (grid.name, lines(grid)) == ("t.csv", ["é|b", "1|2"])
    with pytest.raises(InputError, match="closed file"):
        read_grids(stream)
    with pytest.raises(InputError, match='the mode "rb"'):
        read_grids(io.TextIOWrapper(io.BytesIO(b"PK\x03\x04\xff"), "utf-8"))
