import math
from fractions import Fraction

import pytest
from scipy.stats import binom, norm

from oddsaudit.base.errors import InputError
from oddsaudit.claims import facts
from oddsaudit.claims import table as verdicts
from oddsaudit.claims.auditing import audit_files
from oddsaudit.model.game import Key
from oddsaudit.theory.values import Law, OutOfReachError, Value
from tests.claims.making import audited, claim, table_of


@pytest.fixture(scope="module")
def articles():
    return audit_files().table


def test_the_summary_table_is_confirmed(articles):
    assert list(articles[articles["note"] == "summary table"]["verdict"]) == ["confirmed"] * 52


def test_the_sample_run_is_within_noise_once_rounding_is_allowed_for(articles):
    row = articles[articles["printed"] == "26.8%"].squeeze()
    assert (row["verdict"], row["fraction"], row["should_print"]) == (
        "within_noise",
        "4/15",
        "26.7%",
    )
    assert row["p"] == pytest.approx(2 * binom.sf(267_499, 10**6, 4 / 15))
    assert round(row["p"], 3) == 0.060


def test_only_one_number_of_the_articles_is_refuted(articles):
    refuted = articles[articles["verdict"] == "refuted"]
    assert refuted[["printed", "should_print"]].to_numpy().tolist() == [["0.956", "0.959"]]


@pytest.mark.parametrize(
    ("text", "verdict"),
    [("18.7%", "confirmed"), ("18.8%", "confirmed"), ("18.6%", "refuted"), ("18.9%", "refuted")],
)
def test_a_value_on_the_edge_confirms_both_roundings(text, verdict):
    row = audited("dreidel players=2", "spins", text, level=2)  # 3/4 · 1/4 = 18.75%
    assert row["verdict"] == verdict
    assert row["should_print"] == (text if verdict == "confirmed" else "18.8%")


@pytest.mark.parametrize(
    ("text", "verdict"),
    [("19/35", "confirmed"), ("38/70", "confirmed"), ("542857142857/1000000000000", "refuted")],
)
def test_a_fraction_means_exactly_that(text, verdict):
    assert audited("old_maid pairs=4", "dealer_wins", text)["verdict"] == verdict


def test_a_fraction_with_trials_is_a_count():
    row = audited("old_maid pairs=2", "dealer_wins", "57/100", trials=100)
    assert row["verdict"] == "within_noise"
    assert row["p"] == pytest.approx(2 * binom.cdf(57, 100, 0.6))


def test_a_share_that_no_count_gives_is_pointed_out():
    assert "no count" in audited("old_maid pairs=2", "dealer_wins", "57.3%", trials=100)["reason"]
    assert "no count" not in audited("old_maid pairs=2", "dealer_wins", "57%", trials=100)["reason"]


def test_a_mean_is_tested_on_its_exact_variance():
    row = audited("dreidel players=2", "spins", "4.2", trials=1000)  # geometric: 4, variance 12
    assert row["p"] == pytest.approx(2 * norm.sf(0.15 / math.sqrt(12 / 1000)))


@pytest.mark.parametrize(
    ("case", "metric", "text"),
    [
        ("old_maid pairs=0", "dealer_wins", "99.9%"),
        ("old_maid pairs=1", "maid_holder_wins", "0.1%"),
        ("old_maid pairs=0", "turns", "0.1"),
        ("old_maid pairs=2", "dealer_wins", "100.1%"),
        ("old_maid pairs=2", "dealer_wins", "-0.1%"),
    ],
)
def test_no_noise_explains_the_impossible(case, metric, text):
    row = audited(case, metric, text, trials=2)
    assert (row["verdict"], row["p"]) == ("refuted", 0)


def test_holm_runs_over_each_sources_simulated_numbers():
    suspect = claim("old_maid pairs=2", "dealer_wins", "61.4%", trials=10**4)  # p is near 0.006
    simulated = claim("old_maid pairs=2", "dealer_wins", "60.0%", trials=10**4)
    calculated = claim("old_maid pairs=2", "dealer_wins", "60.0%")
    elsewhere = claim("old_maid pairs=2", "dealer_wins", "60.0%", trials=10**4, source="other")
    assert table_of([suspect, calculated, elsewhere])["verdict"][0] == "refuted"
    together = table_of([suspect, simulated])
    assert together["verdict"][0] == "within_noise"
    assert together["p_holm"][0] == 2 * together["p"][0]


@pytest.mark.parametrize(
    ("case", "metric", "level", "text", "verdict"),
    [
        ("old_maid pairs=2", "pairs_left", 1, "2/5", "confirmed"),
        ("old_maid pairs=2", "pairs_left", 9, "0/1", "confirmed"),
        ("old_maid pairs=2", "pairs_left", 9, "1%", "refuted"),
        ("dreidel players=2", "spins", 500, "0.0%", "confirmed"),
        ("dreidel players=2", "spins", 500, "0.1%", "refuted"),
        ("dreidel players=2", "spins", 500, "0." + "0" * 19 + "1", "undecidable"),
    ],
)
def test_a_bar_is_judged_also_past_the_listed_law(case, metric, level, text, verdict):
    assert audited(case, metric, text, level=level)["verdict"] == verdict


def solver_gives(monkeypatch, value):
    monkeypatch.setattr(facts, "solve", lambda case, wanted: {Key("spins"): value})
    monkeypatch.setattr(verdicts, "find_hints", lambda *_: {})


@pytest.mark.parametrize(("residual", "verdict"), [(1e-6, "confirmed"), (1e-9, "refuted")])
def test_a_float_is_allowed_its_residual(monkeypatch, residual, verdict):
    solver_gives(monkeypatch, Value(4.0000001, residual=residual))
    row = audited("dreidel players=2", "spins", "4.00000000")
    assert (row["verdict"], row["fraction"]) == (verdict, None)


def test_an_estimate_is_not_refuted_without_its_variance(monkeypatch):
    solver_gives(monkeypatch, Value(4.0))
    assert audited("dreidel players=2", "spins", "4.2", trials=100)["verdict"] == "undecidable"


def test_a_mean_is_decided_where_only_its_law_is_out_of_reach(monkeypatch):
    def solve(case, wanted):
        if wanted.laws:
            raise OutOfReachError("too long a law")
        return {Key("spins"): Value(Fraction(4), law=Law([]))}

    monkeypatch.setattr(facts, "solve", solve)
    case = "dreidel players=2"
    table = table_of([claim(case, "spins", "25%", level=1), claim(case, "spins", "4")])
    assert list(table["verdict"]) == ["undecidable", "confirmed"]
    assert "too long a law" in table["reason"][0]
    assert table["low"][0] < 0.25 < table["high"][0] < table["low"][0] + 0.01
    assert table[["low", "high"]].loc[1].isna().all()


def test_a_case_out_of_reach_gets_an_interval_but_no_verdict_from_it(monkeypatch):
    monkeypatch.setattr("oddsaudit.claims.simulated.SECONDS_PER_CASE", 0.1)
    row = audited("old_maid players=8 pairs=100", "loses", "99%", seat=1)
    assert (row["verdict"], row["exact"], row["p"]) == ("undecidable", None, None)
    assert 0.05 < row["low"] < row["high"] < 0.25
    assert "simulated games" in row["reason"]
    assert audited("old_maid players=8 pairs=100", "loses", "99%", seat=1) == row


def test_each_case_is_solved_once_and_only_for_what_is_claimed(monkeypatch):
    asked, solve = [], facts.solve
    monkeypatch.setattr(facts, "solve", lambda *args: asked.append(args[1]) or solve(*args))
    table_of(
        [
            claim("old_maid pairs=2", "dealer_wins", "60%", trials=100),
            claim("old_maid cards=5 players=2", "maid_holder_wins", "27%"),
        ]
    )
    [wanted] = asked
    assert wanted.metrics == {"dealer_wins", "maid_holder_wins"}
    assert not wanted.spread and not wanted.laws


def test_cases_past_the_budget_for_solving_are_undecidable(monkeypatch):
    monkeypatch.setattr(verdicts, "SOLVING_WORK", 4.01e7)
    table = table_of([claim(f"dreidel players={n}", "spins", "4") for n in (200, 2)])
    assert list(table["verdict"]) == ["confirmed", "undecidable"]
    assert "another file" in table["reason"][1]


def test_too_many_cases_are_refused(monkeypatch):
    monkeypatch.setattr(verdicts, "MAX_CASES", 2)
    with pytest.raises(InputError, match="at most 2 different cases, not 3"):
        table_of([claim(f"dreidel players={n}", "spins", "4") for n in (2, 3, 4)])


def test_no_claims_give_an_empty_table():
    table = table_of([])
    assert table.empty
    assert tuple(table.columns) == verdicts.COLUMNS
