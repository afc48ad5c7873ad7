"""A formula is held against the exact values, from Python, the terminal and a config."""

import io
import json
import re

import pandas as pd
import pypdf
import pytest

import oddsaudit
from oddsaudit.base.errors import InputError
from oddsaudit.claims.formulas.checking import check_formulas
from oddsaudit.claims.formulas.formula import make_formula
from oddsaudit.claims.formulas.outcome import statement_of
from oddsaudit.claims.formulas.shipped import shipped_formulas
from oddsaudit.config.settings import load_settings
from tests.cli import typing_in
from tests.report.building import findings_of, text_of

# The article's two formulas on one line each, as a reader would copy them out.
EVEN = (
    "sum({}/(2*k+1) * comb(pairs,pairs/2-k)*comb(pairs/2+k,2*k)*2^(2*k) for k in range(pairs//2+1))"
    "+ sum((k+1)/(2*k+3) * comb(pairs,pairs/2-k)*comb(pairs/2+k,2*k+1)*2^(2*k+1)"
    " for k in range(pairs//2))"
)
ODD = (
    "sum(k/(2*k+2) * comb(pairs,(pairs-1)/2-k+1)*comb((pairs-1)/2+k,2*k)*2^(2*k)"
    "+ {}/(2*k+2) * comb(pairs,(pairs-1)/2-k)*comb((pairs-1)/2+k+1,2*k+1)*2^(2*k+1)"
    " for k in range((pairs+1)//2))"
)
BOTH = f"({EVEN} if pairs % 2 == 0 else {ODD}) / comb(2*pairs+1, pairs+1)"
ARTICLE = {"dealer_wins": BOTH.format("(k+1)", "(k+2)"), "maid_holder_wins": BOTH.format("k", "k")}
TAKES_POT = "(3/4)^(seat-1) / (4*(1 - (3/4)^players))"


@pytest.mark.parametrize("metric", ARTICLE)
def test_the_articles_formulas_hold_for_0_to_300_pairs(metric):
    status, out, _ = typing_in.oddsaudit(
        "formula", "old_maid", metric, ARTICLE[metric], "pairs=0..300"
    )
    assert (status, out) == (
        0,
        "It holds for 0 to 300 pairs: all 301 values agree exactly, in fractions.\n",
    )


@pytest.mark.parametrize(
    ("metric", "term", "changed", "first"),
    [
        ("dealer_wins", "(k+1)/(2*k+3)", "(k+1)/(2*k+2)", 2),
        ("dealer_wins", "(k+1)/(2*k+3)", "(2*k+1)/(2*k+3)", 4),
        ("dealer_wins", "(k+2)/", "(k+1)/", 1),
        ("maid_holder_wins", "sum(k/(2*k+2)", "sum(k/(2*k+3)", 3),
        ("maid_holder_wins", "sum(k/(2*k+1)", "sum(min(k, 9)/(2*k+1)", 20),
        ("maid_holder_wins", "sum(k/(2*k+1)", "sum((k + (k == 7)/10^99)/(2*k+1)", 14),
    ],
)
def test_with_a_term_changed_they_fail_at_the_first_deck_that_has_it(metric, term, changed, first):
    table = oddsaudit.formula(
        "old_maid", metric, ARTICLE[metric].replace(term, changed), pairs=range(31)
    )
    assert table[table["verdict"] == "fails"]["params"].iloc[0] == f"pairs={first}"
    assert table.attrs["holds"] is False


def test_a_shipped_formula_with_a_slip_gives_a_failed_statement():
    text = shipped_formulas("closed_form")[0].text.replace("k = seat", "k = min(seat, 4)")
    checks = check_formulas([make_formula("dreidel", "winnings", text, {"players": "2..5"})])
    statement = statement_of(checks, "", "", "")
    assert (statement.verdict, statement.counterexamples) == ("fails", ["players=5 seat=5"])


@pytest.mark.parametrize(
    ("text", "pattern"),
    [
        ("x + players % 2", "It holds for even players only."),
        ("x + (players > 2) * (1 - players % 2)", "It holds for odd players, and for players = 2."),
        ("x + (players > 5)", "It holds up to players = 5 only."),
        ("x + (players < 5)", "It holds from players = 5 on."),
        ("x + (seat > 1)", "It holds for seat = 1 only."),
        ("x + (players == 7)", "It fails for players = 7 only."),
        ("x + (seat == players)", "It holds for every seat but the last."),
        ("1 - x", "It gives one minus the exact value."),
        ("x - 1/4", "It is always too low by 1/4."),
        ("100 * x", "It gives 100 times the exact value."),
        (
            "x * (1 - 0.75^players) / (1 - 0.75^(players + 1))",
            "It gives the exact value for players + 1.",
        ),
        ("x + (seat * players % 5 == 1)", ""),
    ],
)
def test_a_pattern_is_named_only_if_it_fits_every_case(text, pattern):
    table = oddsaudit.formula("dreidel", "takes_pot", f"x = {TAKES_POT}; {text}", players="2..12")
    assert re.fullmatch(
        r"For 2 to 12 .*, seat \d+\. ?" + re.escape(pattern), table.attrs["finding"]
    )


def test_a_solvers_floats_are_met_within_their_precision():
    def finding(text):
        return oddsaudit.formula("dreidel_ruin", "wins", text, players=2, coins=1, seat=1).attrs

    assert "to about 9 digits" in finding("37/68")["finding"]
    assert not finding("37/68 + 1e-8")["holds"]


def test_a_formula_without_a_value_fails_there():
    table = oddsaudit.formula("dreidel", "spins", "4*(players - 3)/(players - 3)", players=[2, 3])
    assert list(table["verdict"]) == ["holds", "undefined"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("old_maid dealer 1 pairs=1", "did you mean 'dealer_wins'"),
        ("old_maid dealer_wins seat pairs=1", "unknown variable 'seat'"),
        ("old_maid dealer_wins pairs deck=joker", "unknown variable 'pairs'"),
        ("old_maid dealer_wins 1 pairs=1 seat=1", "leave seat out"),
        ("old_maid dealer_wins 1", "pairs (or cards) is missing"),
        ("old_maid maid_picks 1 deck=queen", "not defined for"),
        ("old_maid loses 1 deck=joker players=8", "has no exact value"),
        ("dreidel winnings 1 players=2 seat=3", "no case has such a seat"),
        ("dreidel spins 9**9**9 players=2", "more than 100,000 digits"),
    ],
)
def test_bad_input_is_refused_with_its_cause(words, cause):
    status, out, err = typing_in.oddsaudit("formula", *words.split())
    assert (status, out) == (2, "")
    assert cause in err


def test_the_table_has_every_point_and_the_sheet_the_first_failures(tmp_path):
    words = "old_maid", "dealer_wins", "-1/2 + 1 + 6/((cards+1)*(cards+5))", "cards=1..9:2"
    status, out, _ = typing_in.oddsaudit(
        "formula", *words, "--format", "csv", "--pdf", tmp_path / "s.pdf"
    )
    table = pd.read_csv(io.StringIO(out))
    assert (status, list(table["verdict"])) == (1, ["holds", "fails"] * 2 + ["holds"])
    assert list(table.loc[1, ["fraction", "formula_fraction"]]) == ["2/3", "11/16"]
    text = pypdf.PdfReader(tmp_path / "s.pdf").pages[0].extract_text()
    assert "3 cards 11/16 (0.6875) 2/3 (0.666667) 0.0208" in text


def test_a_configs_formulas_reach_the_report_and_its_statements(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    entry = {"game": "dreidel", "metric": "spins", "params": {"players": {"from": 2, "to": 9}}}
    formulas = [entry | {"formula": "4"}, entry | {"formula": "players", "title": "<b>Ann’s</b>"}]
    findings = findings_of(formulas=formulas, articles=False)
    assert [row["verdict"] for row in findings.statements(source="config")] == ["holds", "fails"]
    text = text_of(findings)
    assert "No: 1 of 2 failed. <b>Ann’s</b>. For 2 to 9 players, it fails at 7 of 8 values." in text
    assert "2 players 2 4 −2" in text


def test_a_configs_bad_formulas_are_refused_before_any_work(tmp_path):
    entry = {"game": "dreidel", "metric": "spins", "params": {"players": 2}}
    config = tmp_path / "config.yaml"
    config.write_text(json.dumps({"formulas": [entry | {"formula": "9^9^9"}, entry, "4"]}))
    with pytest.raises(InputError) as caught:
        load_settings([config], {})
    assert [problem[:25] for problem in caught.value.problems] == [
        "formula 1: the formula is",
        "formula 2: formula is mis",
        "formula 3: must have the ",
    ]


def test_the_plain_audit_checks_the_articles_formulas():
    _, _, err = typing_in.oddsaudit("audit")
    assert "formula: lost_math_lessons, old_maid sums: holds for 0 to 300 pairs" in err
    assert err.count("formula: ") == 3
