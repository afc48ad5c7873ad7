"""A pattern takes whole words and numbers from a line, or is refused with the cause."""

import io
import random
import shlex

import pytest

from oddsaudit.base.errors import InputError
from oddsaudit.reading.opening import open_grids
from oddsaudit.reading.options.patterns import Patterns, pattern_advice


def values(pattern, line):
    return [found.values for found in Patterns(pattern).find(line)]


@pytest.mark.parametrize(
    ("pattern", "line", "rows"),
    [
        ("Game {}: {who} wins after {n} spins", "Game 1: Red wins after 6 spins", [["Red", "6"]]),
        ("{who} wins after {n} spins", "> RED  WINS\tafter 1,024 spins!", [["RED", "1,024"]]),
        ("winner: {who}, n: {n},", "{ winner: 1, n: 2, money: [ 2, 0 ] }", [["1", "2"]]),
        ("{{ winner: {who},", "{ winner: 1, n: 2 }", [["1"]]),
        ("after {n}", "It ended after 12.", [["12"]]),
        ("after {n} spins.", "after 1 spin. Or after 11 spin.", [["1"]]),
        ("after {n},", "after 1,000 spins", []),
        ("{a},{b}", "1,7", [["1", "7"]]),
        ("{a}-{b}", "3-12", [["3", "12"]]),
        ("{wins}/{games}", "won 31/50", [["31", "50"]]),
        ("is {p}", "is 19/35", [["19/35"]]),
        ("is {p}", "is 1.5e-07 or 2e+3", [["1.5e-07"]]),
        ("{p} of", "in .5 of", [[".5"]]),
        ("{p} of", "in 57.1% of", [["57.1%"]]),
        ("{p}% of", "in 57.1% of", [["57.1%"]]),
        ("{p} percent of", "in 57.1 percent of", [["57.1 percent"]]),
        ("{p}% of", "in 57 of", []),
        ("${x} each", "lost -$0.24 each", [["-$0.24"]]),
        ("of {x}", "of $1.621", [["$1.621"]]),
        ("of {x}", "of 0.54 ± 0.01", [["0.54 ± 0.01"]]),
        ("of {x} ± {se}", "of 0.54 ± 0.01", [["0.54", "0.01"]]),
        ("{who} wins", "The non-dealer wins", [["non-dealer"]]),
        ("dealer wins {p}", "The non-dealer wins 0.4", []),
        ("P{seat}: {p}", "P1: 0.6, P2: 0.4", [["1", "0.6"], ["2", "0.4"]]),
        ("{seat}st seat", "the 1st seat", [["1"]]),
        ("{mean spins} (a+b)*", "4.2 (a+b)*", [["4.2"]]),
        ("spin: {face}", "spin: ג", [["ג"]]),
    ],
)
def test_a_field_takes_one_whole_word_or_number(pattern, line, rows):
    assert values(pattern, line) == values(pattern, "~ " * 200 + line) == rows


def test_a_line_that_a_format_string_wrote_is_read_back():
    rng = random.Random(1)
    for _ in range(100):
        gaps = rng.choices([" ", ", ", " wins ", ": ", " | ", "=", ";", " (", "\t"], k=3)
        pattern = "game " + "".join(f"{{f{n}}}{gap}" for n, gap in enumerate(gaps)) + "end"
        number = rng.uniform(-1, 1) * 10 ** rng.randint(-6, 6)
        kinds = [f"{number:,.2f}", f"{number:g}", f"{number:.1%}", "Mary-Ann", "P2", "7"]
        cells = rng.choices(kinds, k=3)
        line = pattern.format(**{f"f{n}": cell for n, cell in enumerate(cells)})
        assert values(pattern, f"12:00 {line}.") == [cells]


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("", "needs a named field"),
        ("Game {}: {}", "needs a named field"),
        ("{winner wins", "brace has no partner"),
        ("winner} wins", "brace has no partner"),
        ("{ winner: {who} }", "write {{"),
        ("{spins:d}", "only a column's name"),
        ("{0} wins", "only a column's name"),
        ("{a} and {A}", "comes twice"),
        ("{a}{b}", "nothing tells"),
        ("{a}\n{b}", "within one line"),
        ("{a}" + " {}" * 200, "limit of 300 characters"),
        (" ".join(f"{{f{n}}}" for n in range(21)), "limit of 20 named fields"),
        (["{a}"] * 21, "limit of 20 patterns"),
    ],
)
def test_a_sloppy_pattern_is_refused_with_the_cause(pattern, cause):
    with pytest.raises(InputError, match=cause):
        Patterns(pattern)


@pytest.mark.parametrize("pattern", ["{} " * 90 + "{a}!", "{}a{x}!", ",{x}!", "{a} {b} {c}!"])
@pytest.mark.parametrize("filler", ["a", "a ", " ", "1,", "a-"])
def test_a_pattern_that_would_backtrack_without_end_finds_nothing(pattern, filler):
    assert values(pattern, "! " + filler * 20_000) == []


def test_the_advised_pattern_takes_the_values_from_their_line():
    line = "Game 12: Ann's top {x} won 3 times, after 13 spins in all."
    advice = pattern_advice(line, [("3", "wins"), ("13", "spins")])
    option, pattern = shlex.split(advice)
    assert (option, values(pattern, line)) == ("--pattern", [["3", "13"]])
    assert values(pattern, line.replace("12", "99")) == [["3", "13"]]
    assert pattern_advice(line, [("7", "wins")]) is None


def texts_and_places(grid):
    return [(row[0].row_place, [cell.text for cell in row]) for row in grid.rows]


def test_matching_lines_become_a_table_where_they_stood():
    text = "Results\nSeat 1 got 0.6 in 50 games\n\nSeat 2 got 0.4\nDone\n"
    (grid,) = open_grids(io.StringIO(text), Patterns("Seat {seat} got {share}"))
    assert texts_and_places(grid) == [
        ("line 1", ["Results"]),
        ("line 2", ["seat", "share"]),
        ("line 2", ["1", "0.6"]),
        ("line 4", ["2", "0.4"]),
        ("line 5", ["Done"]),
    ]
    assert grid.prose[0].text == "Seat … got … in 50 games"


def test_a_documents_sentences_become_a_table_that_keeps_their_places():
    page = "<html><p>We saw 9 games.</p><p>Seat 1 got 0.6. Seat 2 got 0.4.</p></html>"
    table, prose = open_grids(io.StringIO(page), Patterns("Seat {seat} got {share}"))
    assert [[cell.text for cell in row] for row in table.rows[1:]] == [["1", "0.6"], ["2", "0.4"]]
    assert {cell.place for row in table.rows for cell in row} == {"paragraph 2"}
    assert prose.prose[0].text == "We saw 9 games."


def test_any_text_does_not_join_two_sentences_if_one_matches_alone():
    text = "With 2 players it is dull. With 3 players he wins 43%.\n"
    (grid,) = open_grids(io.StringIO(text), Patterns("With {players} players{}wins {p}"))
    assert [cell.text for cell in grid.rows[-1]] == ["3", "43%"]


def test_a_pattern_that_matches_nothing_is_remarked_on():
    (grid,) = open_grids(io.StringIO("a,b\n1,2\n"), Patterns("got {x}"))
    assert "no line matches 'got {x}'" in grid.remarks[0]
