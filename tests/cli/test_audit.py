import csv
import io
import json
import subprocess
import sys

import pytest
from pypdf import PdfReader

from oddsaudit.claims.table import COLUMNS
from tests.cli.typing_in import INPUTS, oddsaudit

TABLE = "pairs,dealer wins\n4,54.3%\n"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("words", "status", "last_line"),
    [
        (["side_by_side.csv"], 0, "52 numbers: 52 confirmed"),
        (["semicolons_title_cp1252.csv"], 0, "12 numbers: 12 confirmed"),
        (["two_wrong_cells.md"], 1, "8 numbers: 6 confirmed, 2 refuted"),
        (["dreidel_triangle.tsv", "--trials", "1e7"], 1, "8 confirmed, 5 within noise, 1 refuted"),
        (["even_deck.csv"], 2, "line 3, column 1: a deck has an odd number of cards"),
        (["cards_and_pairs_differ.csv"], 2, "line 2, column 1: 9 cards are 4 pairs"),
    ],
)
def test_each_sample_gets_its_result(words, status, last_line):
    outcome = oddsaudit("audit", INPUTS / words[0], *words[1:])
    assert outcome.status == status
    assert last_line in outcome.err.splitlines()[-1]


def test_with_no_file_the_articles_are_audited_within_100_columns():
    status, out, err = oddsaudit("audit")
    assert status == 1
    assert "0.956 is refuted" in out
    assert max(map(len, out.splitlines())) <= 100
    assert "the seats add up to 2.997, not 3" in err


def test_csv_and_json_hold_the_same_table_and_nothing_else():
    file = INPUTS / "two_wrong_cells.md"
    rows = json.loads(oddsaudit("audit", file, "--format", "json").out)
    lines = list(csv.DictReader(io.StringIO(oddsaudit("audit", file, "--format", "csv").out)))
    assert tuple(rows[0]) == tuple(lines[0]) == COLUMNS
    assert [row["hint"] for row in rows] == [line["hint"] for line in lines]
    assert "swapped" in rows[4]["hint"]
    assert "the other player's chance" in rows[6]["hint"]


def test_a_dash_is_standard_input():
    outcome = oddsaudit("audit", "-", stdin=TABLE)
    assert (outcome.status, outcome.err) == (0, "1 number: 1 confirmed\n")


def test_files_of_one_name_stay_two_sources(tmp_path):
    for folder in ("a", "b"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "t.csv").write_text(TABLE)
    rows = json.loads(oddsaudit("audit", "a/t.csv", "b/t.csv", "a/t.csv", "--format", "json").out)
    assert [row["source"] for row in rows] == ["a/t.csv", "b/t.csv"]


@pytest.mark.parametrize("number", ["1e29", "-1e29", "1e-99", "1/" + "9" * 3000], ids=len)
@pytest.mark.parametrize("trials", [[], ["--trials", "1e13"]])
def test_an_outlandish_number_is_refuted(number, trials):
    table = f"players,player 1,player 2\n2,{number},6/7\n"
    status, _, err = oddsaudit("audit", "-", "--game", "dreidel", *trials, stdin=table)
    assert status == 1
    assert "1 confirmed, 1 refuted" in err


def test_an_undecidable_number_is_no_finding(monkeypatch):
    monkeypatch.setattr("oddsaudit.claims.simulated.WORK_PER_CASE", 1e8)
    outcome = oddsaudit("audit", "-", stdin="players,deck,seat,loses\n5,joker,4,11.412%\n")
    assert outcome.status == 0
    assert "simulated games" in " ".join(outcome.out.split())


def test_the_problems_of_all_files_come_together():
    status, out, err = oddsaudit("audit", INPUTS / "even_deck.csv", "missing.csv", "-", stdin=TABLE)
    assert (status, out) == (2, "")
    assert "even_deck.csv, line 3" in err
    assert "missing.csv" in err


def test_bad_options_come_together():
    status, _, err = oddsaudit("audit", "--game", "dreidle", "--trials", "0.5")
    assert status == 2
    assert "did you mean 'dreidel'" in err
    assert "trials must be a whole number" in err


@pytest.mark.parametrize(
    ("out", "cause"),
    [
        ("table.pdf", "is an input"),
        ("link.pdf", "is an input"),
        (".", "is a folder"),
        ("", "is a folder"),
        ("other.csv", "must end in .pdf"),
        ("nowhere/sheet.pdf", "no folder nowhere"),
        ("x" * 300 + ".pdf", "too long"),
    ],
)
def test_a_bad_place_for_the_pdf_is_refused_and_nothing_is_written(tmp_path, out, cause):
    (tmp_path / "table.pdf").write_text(TABLE)
    (tmp_path / "link.pdf").symlink_to("table.pdf")
    status, _, err = oddsaudit("audit", "table.pdf", "--pdf", out)
    assert status == 2
    assert cause in err
    assert {path.read_text() for path in tmp_path.iterdir()} == {TABLE}


def test_a_users_text_stays_text_on_the_terminal_and_in_a_spreadsheet():
    table = "source,game,params,metric,printed\n=1+1\x1b[2J,old_maid,pairs=4,dealer_wins,54.3%\n"
    assert oddsaudit("audit", "-", stdin=table).out.startswith(r"=1+1\x1b[2J")
    assert ",'=1+1" in oddsaudit("audit", "-", "--format", "csv", stdin=table).out


def test_the_sheet_says_what_a_refuted_number_should_read():
    oddsaudit("audit", "-", "--pdf", "sheet.pdf", stdin="pairs,dealer wins\n5,58.5%\n")
    assert "should read 55.8%" in " ".join(PdfReader("sheet.pdf").pages[0].extract_text().split())


def test_a_plain_audit_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "oddsaudit", "audit"]
    run = subprocess.run([*command, INPUTS / "side_by_side.csv"], capture_output=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.decode().splitlines()}
    assert "pandas" in imported
    assert not imported & {"numba", "scipy.stats", "matplotlib", "weasyprint", "openpyxl"}
