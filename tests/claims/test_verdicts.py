import math

import pytest
from scipy.stats import binom, norm

from oddsaudit.claims import table as verdicts
from oddsaudit.claims.auditing import audit_files
from oddsaudit.model.claim import Origin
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


@pytest.mark.parametrize(
    ("case", "metric", "text", "trials", "code"),
    [
        ("old_maid pairs=2", "dealer_wins", "57.3%", 100, "no_such_count"),
        ("old_maid pairs=2", "dealer_wins", "57%", 100, "noise"),
        ("old_maid pairs=2", "dealer_wins", "57.3%", 400, "noise"),  # 229 wins are 57.25%
        ("old_maid pairs=2", "dealer_wins", "57.2%", 400, "noise"),
        ("old_maid pairs=25", "dealer_wins", "85.0%", 10, "no_such_count"),
        ("old_maid pairs=4", "dealer_wins", "54.3%", 10, "fits"),
        ("dreidel players=2", "spins", "4.25", 10, "no_such_count"),
        ("dreidel players=2", "spins", "-1.0", 3, "out_of_range"),
        ("dreidel players=2", "spins", "0.5", 2, "out_of_range"),
        ("dreidel players=2", "spins", "1.0", 2, "noise"),
        ("old_maid pairs=2", "pairs_left", "2.5", 2, "out_of_range"),
        ("old_maid pairs=2", "pairs_left", "2.0", 2, "noise"),
    ],
)
def test_what_no_games_can_give_is_refuted_unless_the_exact_value_prints_so(
    case, metric, text, trials, code
):
    row = audited(case, metric, text, trials=trials)
    assert row["code"] == code
    assert (row["verdict"] == "refuted") == (row["p"] == 0) == (code not in ("noise", "fits"))


def test_winnings_are_no_count():
    assert audited("dreidel players=2", "winnings", "-0.125", seat=2, trials=2)["code"] == "noise"


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (repr(19 / 35), "confirmed"),
        ("0.5428571428571431", "confirmed"),
        (f"{19 / 35 * (1 + 0.9e-12):.17f}", "confirmed"),
        (f"{19 / 35 * (1 - 0.9e-12):.17f}", "confirmed"),
        (f"{19 / 35 * (1 + 1.1e-12):.17f}", "refuted"),
        (f"{19 / 35 * (1 - 1.1e-12):.17f}", "refuted"),
    ],
)
def test_a_whole_float_is_allowed_one_part_in_a_trillion(text, verdict):
    assert audited("old_maid pairs=4", "dealer_wins", text)["verdict"] == verdict


@pytest.mark.parametrize(
    ("pairs", "metric", "text", "should_print"),
    [
        (2, "dealer_wins", "1", "0.60"),
        (2, "maid_holder_wins", "0", "0.27"),
        (0, "dealer_wins", "1", "1"),
        (1, "maid_holder_wins", "0", "0"),
        (2, "maid_picks", "1", "1"),  # a mean of 0.8
    ],
)
def test_a_bare_0_or_1_as_a_chance_is_0_or_100_percent(pairs, metric, text, should_print):
    row = audited(f"old_maid pairs={pairs}", metric, text)
    assert row["should_print"] == should_print
    assert row["verdict"] == ("confirmed" if text == should_print else "refuted")


def test_a_refutation_states_what_was_assumed():
    assumed = ("two players, since none is given",)
    row = audited("old_maid pairs=4", "dealer_wins", "70%", assumed=assumed)
    assert row["assumed"].startswith(assumed[0])
    assert "first=1" in row["assumed"]
    assert row["assumed"] in row["reason"]
    assert "first" not in audited("old_maid pairs=4 first=1", "dealer_wins", "70%")["assumed"]
    right = audited("old_maid pairs=4", "dealer_wins", "54%", assumed=assumed)
    assert (right["assumed"], right["basis"]) == (assumed[0], "exact")


@pytest.mark.parametrize(("text", "verdict"), [("60.0%", "confirmed"), ("50.0%", "undecidable")])
def test_nothing_is_refuted_in_doubt_and_the_doubt_is_always_named(text, verdict):
    row = audited("old_maid pairs=2", "dealer_wins", text, doubt="a title", assumed=("a mean",))
    assert (row["verdict"], row["assumed"]) == (verdict, "a mean")
    assert row["reason"].endswith("a title")


@pytest.mark.parametrize(
    ("summary", "level", "text", "verdict"),
    [
        ("median", None, "3", "confirmed"),
        ("median", None, "2", "refuted"),
        ("q25", None, "1", "confirmed"),  # the chance of one spin is just a quarter
        ("q90", None, "9", "confirmed"),
        ("sd", None, "3.464", "confirmed"),
        ("sd", None, "3.465", "refuted"),
        ("above", 2, "9/16", "confirmed"),
        ("at_least", 2, "3/4", "confirmed"),
        ("below", 2, "1/4", "confirmed"),
        ("at_most", 2, "7/16", "confirmed"),
        ("at_most", 2, "25%", "refuted"),
        ("at_most", 500, "100%", "confirmed"),
        ("above", 500, "1%", "refuted"),
    ],
)
def test_every_summary_is_held_against_its_own_exact_value(summary, level, text, verdict):
    row = audited("dreidel players=2", "spins", text, level=level, summary=summary)
    assert (row["verdict"], row["summary"]) == (verdict, summary)


def test_a_row_holds_the_claim_the_truth_and_the_judgement():
    about = {"note": "a note", "place": "line 2", "assumed": ("a", "b"), "origin": Origin.SIMULATED}
    row = audited("dreidel players=2", "spins", "50%", None, 2, 100, summary="above", **about)
    p = 2 * binom.cdf(50, 100, 9 / 16)
    assert row.pop("reason").startswith("the exact value is 56.25%; noise in 100 games")
    assert row.pop("unnoticed") > 0.1
    assert row == {
        "game": "dreidel",
        "params": "players=2",
        "metric": "spins",
        "seat": None,
        "level": 2,
        "source": "author",
        "printed": "50%",
        "trials": 100,
        "exact": 9 / 16,
        "fraction": "9/16",
        "should_print": "56%",
        "p": pytest.approx(p),
        "p_holm": pytest.approx(p),
        "verdict": "within_noise",
        "hint": "",
        "low": None,
        "high": None,
        "place": "line 2",
        "note": "a note",
        "summary": "above",
        "se": None,
        "basis": "exact",
        "assumed": "a; b",
        "origin": "simulated",
        "code": "noise",
    }


@pytest.mark.parametrize(("text", "should_print"), [("0%", "0%"), ("7%", "0%"), ("1/9", None)])
def test_a_bounded_value_is_printed_only_if_all_of_it_prints_alike(text, should_print):
    row = audited("dreidel players=2", "spins", text, level=500)
    assert (row["should_print"], row["exact"], row["low"]) == (should_print, None, None)


def test_a_median_of_money_is_undecidable():
    row = audited("dreidel players=2", "winnings", "1", seat=1, summary="median", assumed=("so",))
    assert (row["verdict"], row["basis"], row["assumed"]) == ("undecidable", None, "so")
    assert row["reason"].endswith("winnings is none")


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


def test_no_claims_give_an_empty_table():
    table = table_of([])
    assert table.empty
    assert tuple(table.columns) == verdicts.COLUMNS
