"""The keys and digits of values.tex and values.yml, from findings that are typed in."""

import hashlib
from fractions import Fraction

import pytest

from oddsaudit.model.registry import parse_identity
from oddsaudit.report import values
from oddsaudit.report.values import case_key, value_files
from tests.report.making import exact, findings, simulated, swept


def test_both_files_hold_every_value_under_its_key():
    seats = [
        exact(Fraction(4, 7), estimate=0.57249, low=0.56189, high=0.58401),
        simulated(1e-9, low=None),
    ]
    found = findings(
        swept("dreidel players=2 hay=0.5", 500, takes_pot=seats),
        swept("old_maid pairs=2", 20, turns=exact(1234567.8, estimate=-0.4, low=-20.5, high=19.5)),
        config={"seed": 7, "run": 2},
    )
    files = value_files(found, "exact_changed")
    assert files["values.yml"].split("\n")[1:] == [
        "build:",
        "  verdict: exact changed",
        "  seed: '7'",
        "  run: '2'",
        "  games: '520'",
        "  alpha: '0.00833333'",  # 0.05 / (2 × 3)
        "dreidel:",
        "  hay_0p5-players_2:",
        "    takes_pot:",
        "      seat_1:",
        "        exact: '0.571429'",
        "        fraction: 4/7",
        "        estimate: '0.572'",
        "        low: '0.561'",
        "        high: '0.585'",
        "        games: '500'",
        "        test: z",
        "        verdict: agrees",
        "      seat_2:",
        "        estimate: '0.0000'",
        "        games: '500'",
        "        test: none",
        "        verdict: no exact value",
        "old_maid:",
        "  pairs_2:",
        "    turns:",
        "      exact: '1234570'",
        "      estimate: '0'",
        "      low: '-21'",
        "      high: '20'",
        "      games: '20'",
        "      test: z",
        "      verdict: agrees",
        "",
    ]
    assert files["values.yml"].startswith("# The numbers")
    assert (
        "%\n\\value{dreidel.hay_0p5-players_2.takes_pot.seat_1.low}{0.561}%\n"
        in files["values.tex"]
    )
    assert files["values.tex"].endswith("{old_maid.pairs_2.turns.verdict}{agrees}%\n\\endgroup%\n")


@pytest.mark.parametrize(
    ("low", "high", "digits"),
    [(0, 0.19, "0.500"), (0, 0.21, "0.50"), (0.4, 0.59, "0.500"), (0, None, "0.5000")],
)
def test_an_estimate_shows_two_digits_of_half_its_interval(low, high, digits):
    found = findings(swept("old_maid pairs=2", turns=simulated(0.5, low=low, high=high)))
    assert f"turns.estimate}}{{{digits}}}" in value_files(found, "agrees")["values.tex"]


def test_a_case_with_nothing_changed_has_a_key_too(monkeypatch):
    case = parse_identity("old_maid deck=queen")
    assert case_key(case) == "deck_queen"
    monkeypatch.setattr(type(case.params), "departures", lambda _: {})
    assert case_key(case) == "default"


def test_a_value_that_has_no_spelling_gets_a_hash():
    assert values._spelled("né e") == "ne" + hashlib.sha256(rb'"n\u00e9 e"').hexdigest()[:6]
