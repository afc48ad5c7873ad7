"""The report's words stay true whatever was swept."""

import re

import pytest

from oddsaudit.base.errors import RunError
from oddsaudit.report.document import Chapter, render_sheet
from oddsaudit.report.fonts import data_uri
from oddsaudit.report.pdf import to_pdf
from tests.project import pdf_pages
from tests.report.building import findings_of, text_of

pytestmark = pytest.mark.xdist_group("report")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("builds")


@pytest.fixture(autouse=True)
def share_the_audit(folder, monkeypatch):
    monkeypatch.chdir(folder)


def report(*sweeps, **config):
    sweeps = [{"game": game, "params": params, "trials": n} for game, params, n in sweeps]
    text = text_of(findings_of(sweeps=sweeps, **config))
    assert not re.search(r"\b(nan|inf|None(?! of| is))\b", text)
    return text


def test_one_game_of_one_case_is_not_called_agreement():
    text = report(("old_maid", {"cards": 5}, 1))
    assert "Does simulation agree with theory? Too early to say." in text
    assert "played 1 game in 1 case." in text
    assert "percentage points in any one" not in text
    assert "not simulated" not in text
    assert text.count("the sweeps also simulate 1 of the articles’ 30 cases") == 1


def test_without_sweeps_the_articles_are_still_audited():
    text = report()
    assert "Not tested. Nothing was simulated." in text
    assert "Do the articles’ tables hold? 1 of 83 is refuted." in text
    assert "Markers are simulated" not in text
    assert "Printed is Simulated" not in text
    assert text.count("the sweeps hold none of the articles’ cases") == 1


def test_late_seats_are_inconclusive_and_the_articles_can_be_left_out():
    text = report(("dreidel", {"players": 100}, 10**6), articles=False, title="<i>Mine</i> & $x$")
    assert "Too early to say." in text
    assert "too rare for any simulation" in text
    assert "Nahin" not in text
    assert "<i>Mine</i> & $x$" in text


def test_a_case_past_the_solvers_limit_is_marked():
    text = report(("old_maid", {"players": 6, "deck": "joker"}, 1), articles=False)
    assert "Not tested. No simulated case has an exact value." in text
    assert "No seat is shown to be better." in text
    assert "past the solver’s limit" in text


def test_the_house_rules_get_their_answers_from_the_sweeps():
    text = report(
        ("old_maid", {"players": 3, "deck": "queen"}, 1000),
        ("dreidel", {"players": 4, "penalty": [1, 2], "stop_after": 4}, 1000),
        ("dreidel_ruin", {"players": [2, 3], "coins": 4, "out": "at_zero"}, 1000),
        ("dreidel_ruin", {"stacks": "3+5+4", "ante_every": ["never", "spin"]}, 1000),
        articles=False,
        tops=["published:spins.csv"],
    )
    assert "seat 3 loses 20.2% of all games and seat 2 loses 43.5%" in text
    assert "Let shin cost half the first pot, and play whole rounds." in text
    assert "seat 1 wins 37.5% of all games and seat 3 wins 29.7%" in text
    assert "How long will dreidel take? About 46 spins." in text


@pytest.mark.parametrize(
    ("rules", "answer"),
    [
        ({"players": 3, "deck": "queen"}, "from seat 3 to seat 2. Seat 2 then loses 22.8%"),
        ({"players": 3, "pairs": 0}, "No move of the best seat is shown."),  # two seats tie
        ({"players": 6, "deck": "queen"}, "No move of the best seat is shown."),
    ],
)
def test_the_direction_of_drawing_moves_the_best_seat_only_beyond_doubt(rules, answer):
    text = report(("old_maid", {**rules, "draw_from": ["previous", "next"]}, 10), articles=False)
    assert answer in text
    assert ("the best seat moves from" in text) == ("from seat" in answer)


def test_no_rule_is_called_fair_unless_it_is():
    text = report(("dreidel", {"players": 4, "penalty": [1, 2]}, 10), articles=False)
    assert "Which rule makes dreidel fair? None of those tried." in text


@pytest.mark.parametrize("source", [f"file://{__file__}", data_uri("image/svg+xml", b"<svg")])
def test_an_outside_file_or_a_broken_image_fails_the_pdf(source):
    with pytest.raises(RunError, match="could not be drawn"):
        to_pdf(f'<img src="{source}">')
    assert to_pdf("<p>שין</p>").startswith(b"%PDF")


@pytest.mark.parametrize("title", ["Dice 🎲 and tops", "陀螺 and tops"])
def test_a_character_that_no_font_has_leaves_the_text_extractable(title, tmp_path):
    page = render_sheet(Chapter(title, "report/templates/macros.html.j2"))
    (tmp_path / "page.pdf").write_bytes(to_pdf(page))
    assert pdf_pages(tmp_path / "page.pdf")[0].startswith(f"{title} Made with")
