"""Each table of the report shows the right number in the right place.

The expected cells come from the reference values, the sources, and working by hand.
"""

import contextlib
from dataclasses import replace

import pytest

from oddsaudit.report.contents import render_report
from tests.report.building import findings_of
from tests.report.tables import table_of, tables_in

pytestmark = pytest.mark.xdist_group("read_back")

SWEEPS = [
    ("old_maid", {"cards": 5}, 10**5),
    ("old_maid", {"players": 3, "deck": "queen"}, 1000),
    ("dreidel", {"players": 3}, 10**5),
    ("dreidel", {"players": 4, "penalty": [1, 2], "stop_after": 4}, 1000),
    ("dreidel_ruin", {"players": 3, "coins": 4, "out": "at_zero"}, 1000),
]

# By the start of a table's caption: how some of its rows start, cell by cell.
ROWS = {
    "The chapter’s table of mean": ["3|1.361|[0.956] 0.959|0.680|||[2.997] 3"],
    "The chapter’s table, cell": ["|2|0.956|0.95873|✗ refuted|0.9", "2|1|1.143|1.14286|✓"],
    "The chapter’s statements": ["The game is not fair|2 to 100 players|✓ holds"],
    "Exact mean winnings under": ["3 players|1|1.3610|3|0.6803|0.6807"],
    "The exactly fair penalty": ["3 players, one pot|none", "4 players, 4 spins|2"],
    "Feinerman’s formula": ["With n players, spin s pays|2 to 10 players|✓ holds"],
    "Who wins, and how many": ["3 players|1|37.5%|3|29.7%|45.5|36|92|10.3"],
    "The article’s summary": ["5|2|60.0%|26.7%|7|3|60.0%|14.3%"],
    "The dealer wins": ["5|60.0%|60.000%|✓ confirmed|", "9|54.3%|54.286%|✓ confirmed|||"],
    "The player dealt the maid": ["5|26.7%|26.667%|✓ confirmed|2"],
    "The 10 equally likely": ["A♥ A♦ 2♥|2♦ Q♠|2♥|2♦ Q♠|3"],
    "The worked sums": ["|1|12 of 35|12 of 35|1|1|0|0|✓ confirmed"],
    "The other numbers": ["5|Maid holder wins|sample run|26.8%|0.2667|4/15|0.060|≈"],
    "The article’s sums": ["The terms of the worked sums for 3|8 numbers|✓ holds"],
    "The best and the worst": ["3 players|3|20.2%|2|43.5%|18.0|exact"],
    "The chance of going out": ["Seat 3|38.4353% 38.44% ✓|43.3697% 43.24% ≈|9.4086%|8.7864%"],
    "Old Maid: printed": [
        "4 players, a joker added, seat 3 first|Out first, seat 2|43.24%|43.37%|0.433697|1,000,000"
    ],
    "Dreidel to the last coin: printed and exact values. “": [
        "4 players, 10 coins|Spins|860|856|855.973"
    ],
    "Dreidel to the last coin: printed and exact values.$": ["4 players|Spins until|64|64|63.714"],
    "The sources": ["Ben Blatt|1|1 is within noise.", "Hillel Wayne|1|Yes."],
    "Spins by face": ["old wooden|302|109|255|134|130.330"],
    "Mean winnings in antes": ["A fair top|1.616|1.102|0.757|0.525", "Santa|1.419|1.086|0.839"],
    "The tests by quantity": ["Old Maid|Dealer wins|0|2|0"],
    "Old Maid.": ["2 pairs|10⁵|0.6000 |0.2667 |0.800 |2.000 |1.2000 "],
    "Old Maid: loses": ["3 players|1,000|0.363 |0.435 |0.202 "],
    "Old Maid: out first": ["3 players|1,000|0.148 |0.147 |0.704 "],
    "Dreidel.": ["3 players|10⁵|4.000 "],
    "Dreidel: winnings": ["3 players|10⁵|1.361 |0.959 |0.680 "],
    "Dreidel: takes the pot": ["3 players|10⁵|0.4324 |0.3243 |0.2432 "],
    "Dreidel to the last coin.": ["3 players|1,000|46 |10 "],
    "Dreidel to the last coin: wins": ["3 players|1,000|0.375 |0.327 |0.297 "],
}


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("build")):
        return findings_of(
            sweeps=[{"game": game, "params": params, "trials": n} for game, params, n in SWEEPS],
            tops=["published:spins.csv"],
            claims=["published:literature.csv"],
        )


@pytest.fixture(scope="module")
def page(findings):
    return render_report(findings).html


@pytest.mark.parametrize("caption", ROWS)
def test_a_table_has_its_cells_in_place(page, caption):
    table = table_of(page, caption)
    for wanted in ROWS[caption]:
        assert any(all(map(str.startswith, row, wanted.split("|"))) for row in table), table


def test_every_figure_is_also_a_pair_of_files(findings, page):
    drawings = render_report(findings).drawings
    only_files = [drawing.name for drawing in drawings if str(drawing) not in page]
    assert only_files == ["sweep_dreidel_winnings_by_penalty"]
    assert len({drawing.name for drawing in drawings}) == page.count("<figure>") + 1
    files = drawings[0].files()
    assert b"<svg" in files["figures/headline.svg"]
    assert files["figures/headline.png"].startswith(b"\x89PNG")


def test_no_table_goes_unread(page):
    assert [text for text in tables_in(page) if not f"{text}$".startswith(tuple(ROWS))] == []


def test_a_simulated_cell_is_its_own_seats(findings, page):
    tally = next(e.tally for e in findings.evidence if str(e.subject.case) == "dreidel players=3")
    shown = [row[5] for row in table_of(page, "The chapter’s table, cell")[3:6]]
    assert shown == [f"{tally.mean(('winnings', seat)):.5f}" for seat in (1, 2, 3)]


def test_a_test_that_disagrees_is_listed_with_its_numbers(findings):
    tests = findings.tables["tests"].copy()
    row = tests.index[(tests["metric"] == "takes_pot") & (tests["seat"] == 2)][0]
    tests.loc[row, ["estimate", "p", "p_holm", "verdict"]] = 0.5, 1e-9, 5e-8, "disagrees"
    page = render_report(replace(findings, tables={**findings.tables, "tests": tests})).html
    [_, listed] = table_of(page, "The tests that disagree")
    assert listed[0].endswith("takes the pot, seat 2")
    assert listed[1:5] == ["binomial", "0.50000", "0.32432", "5.0×10⁻⁸"]


def test_a_test_that_a_second_look_cleared_shows_both_looks(findings):
    tests = findings.tables["tests"].copy()
    row = tests.index[(tests["metric"] == "takes_pot") & (tests["seat"] == 2)][0]
    columns = ["estimate", "p_holm", "second_trials", "second_estimate", "second_p_holm", "verdict"]
    tests.loc[row, columns] = 0.331, 0.002, 400_000, 0.3244, 0.91, "agrees"
    page = render_report(replace(findings, tables={**findings.tables, "tests": tests})).html
    [_, listed] = table_of(page, "The tests that a second look cleared")
    assert listed[2:] == ["0.33100", "0.32432", "0.0020", "400,000", "0.32440", "0.91", "✓ agrees"]
    assert "A second look cleared 1 test that the first rejected." in page
