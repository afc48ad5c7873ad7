"""Tables from programs that play by other rules."""

from pathlib import Path

import pytest

import oddsaudit
from oddsaudit.claims.auditing import Told, audit_files, read_files

RULES = Path(__file__).parents[1] / "data" / "rules"
FIT = {"confirmed", "within_noise"}


@pytest.mark.parametrize("path", sorted(RULES.iterdir()), ids=lambda path: path.name)
def test_no_number_of_a_sample_is_left_unread(path):
    assert read_files([path], Told()).unchecked == ()


def test_a_shin_of_three_is_confirmed():
    assert list(oddsaudit.audit(RULES / "shin_costs_three.csv")["verdict"]) == ["confirmed"] * 2


def test_drawing_from_the_next_seat_is_diagnosed_and_then_fits():
    found = audit_files([RULES / "draw_from_next.csv"])
    assert list(found.table["verdict"]) == ["refuted"] * 8
    assert list(found.diagnoses.values()) == [
        "All 8 refuted numbers fit other rules: draw_from=next."
    ]
    assert set(oddsaudit.audit(RULES / "draw_from_next.csv", draw_from="next")["verdict"]) <= FIT


def test_an_ante_at_every_spin_explains_the_short_games_only():
    table = oddsaudit.audit(RULES / "ante_every_spin.csv", ante_every="spin")
    assert list(table["verdict"]) == ["within_noise"] * 3 + ["refuted"] * 2
    assert list(table["exact"][3:].round(2)) == [23.97, 89.74]


def test_short_decks_end_at_the_deal_less_often_than_printed():
    table = oddsaudit.audit(RULES / "short_deck.csv")
    assert list(table["verdict"]) == ["refuted"] * 5
    exact = [19 / 63, 21 / 143, 51 / 715, 1023 / 29393, 0.012657e-2]
    assert list(table["exact"]) == pytest.approx(exact, rel=1e-4)
