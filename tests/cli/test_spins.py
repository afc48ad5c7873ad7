import json

import pytest
from pypdf import PdfReader

from oddsaudit.published import FOLDER
from tests.cli.typing_in import INPUTS, oddsaudit

LOG = INPUTS / "spin_log.txt"


def rows(*words):
    return json.loads(oddsaudit("spins", *words, "--format", "json").out)


def test_unfair_tops_are_a_finding_and_get_a_sheet(tmp_path):
    status, out, err = oddsaudit("spins", FOLDER / "spins.csv", "--pdf", tmp_path / "tops.pdf")
    sheet = "".join(page.extract_text() for page in PdfReader(tmp_path / "tops.pdf").pages)
    assert (status, err) == (1, "3 tops: 3 found unfair\n")
    for statistic in ("130.330", "26.744", "222.875"):
        assert statistic in out
        assert statistic in sheet


def test_a_short_log_is_no_finding():
    assert oddsaudit("spins", LOG).status == 0
    faces = {row["face"]: row["count"] for row in rows(LOG) if row["metric"] == "share"}
    assert faces == {"nun": 3, "gimel": 3, "hay": 4, "shin": 2}


def test_the_winnings_of_all_seats_add_up_to_the_antes():
    seats = [row for row in rows(LOG, "--players", 6) if row["metric"] == "winnings"]
    assert [row["seat"] for row in seats] == [1, 2, 3, 4, 5, 6]
    assert sum(row["estimate"] for row in seats) == pytest.approx(6)


def test_half_the_bias_takes_four_times_the_spins():
    whole, half = (rows(LOG, "--bias", size)[0]["spins_needed"] for size in ("0.05", "2.5%"))
    assert half == pytest.approx(4 * whole, abs=4)


def test_a_top_without_gimel_is_explained():
    status, out, _ = oddsaudit("spins", "-", stdin="nun,gimel,hay,shin\n3,0,2,1\n")
    assert status == 0
    assert "never shows gimel" in " ".join(out.split())


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--bias", "5", "from 0.01% to 25%"),
        ("--bias", "nan", "from 0.01% to 25%"),
        ("--players", "1", "players must be a whole number from 2"),
        ("--pdf", LOG, "is an input"),
    ],
)
def test_a_bad_option_is_refused(option, value, cause):
    status, out, err = oddsaudit("spins", LOG, option, value)
    assert (status, out) == (2, "")
    assert cause in err


def test_numbers_that_were_not_checked_are_counted_and_fail_a_strict_run():
    table = "top,nun,gimel,hay,shin,grams\nclay,3,1,2,1,90\n"
    status, _, err = oddsaudit("spins", "-", stdin=table)
    assert "standard input, line 2, column 6: 90" in err
    assert (status, err.splitlines()[-1]) == (
        0,
        "1 top: none found unfair; 1 number was not checked",
    )
    assert oddsaudit("spins", "-", "--strict", stdin=table).status == 2


@pytest.mark.parametrize("form", ["table", "csv", "json", "markdown", "latex"])
def test_no_control_character_of_a_file_reaches_the_terminal(form):
    table = "top,nun,gimel,hay,shin,a\x9b2J\n\x1b[31mclay\u202e\x07,3,1,2,1,7\x1b[2J\n"
    status, out, err = oddsaudit("spins", "-", "--format", form, stdin=table)
    assert status == 0
    assert "clay" in out
    assert (out + err).replace("\n", "").isprintable()
