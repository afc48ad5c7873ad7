"""Each sample file, from its bytes to its verdicts."""

from collections import Counter

import pytest

from oddsaudit.base.errors import InputError
from oddsaudit.claims.auditing import Told, audit_files
from tests.cli.typing_in import INPUTS

FIT = ("confirmed", "within_noise")


def audit(name, game=None, trials=None, **params):
    (path,) = INPUTS.glob(f"*/{name}")
    return audit_files([path], Told(game, trials, params))


def with_verdict(found, *verdicts):
    return list(found.table["printed"][found.table["verdict"].isin(verdicts)])


CONFIRMED = {
    "whole_floats.csv": 4,
    "starting_coins.csv": 2,
    "turns_for_spins.csv": 1,
    "median_in_title.csv": 2,
    "units_row.csv": 2,
    "caption_below.csv": 2,
    "footnote.csv": 3,
    "sheet_names.xlsx": 4,
    "merged_penalty.xlsx": 2,
    "error_column.csv": 2,
    "players_in_headers.csv": 4,
    "printed_frame.txt": 2,
    "numbered_columns.csv": 2,
    "nan.md": 9,
    "merged_index.xlsx": 9,
}


@pytest.mark.parametrize(("name", "count"), CONFIRMED.items())
def test_a_right_sample_is_confirmed_in_full(name, count):
    found = audit(name)
    assert (list(found.table["verdict"]), len(found.unchecked)) == (["confirmed"] * count, 0)


@pytest.mark.parametrize(
    ("name", "options", "fitting", "refuted", "unchecked"),
    [
        ("tails.csv", {}, 1, ["33%"], []),
        ("wrapped_header.csv", {}, 1, ["99.0%"], []),
        ("se_and_interval.csv", {}, 2, ["0.585"], []),
        ("nsim.csv", {}, 1, [], []),
        ("number_styles.csv", {}, 7, [], []),
        ("counts_beside_games.csv", {}, 2, [], []),
        ("seats_from_zero.csv", {}, 2, [], []),
        ("exact_and_simulated.csv", {}, 2, ["55.3%", "56.8%"], []),
        ("impossible.csv", {}, 0, ["-1.0", "2.5", "57.3%", "85.0%"], []),
        ("bare_zero_and_one.csv", {}, 0, ["1", "0"] * 3, []),
        ("honest_thirty_players.csv", {}, 30, [], []),
        ("unknown_column.csv", {}, 2, [], ["45%", "47.5%"]),
        ("false_sentence.txt", {}, 1, [], ["45.3%"]),
        ("article.html", {}, 3, ["41.3%"], ["54.3 %", "58.5 %"]),
        ("article.tex", {}, 3, ["44.2 ± 0.3"], []),
        ("seats_down.csv", {"game": "dreidel", "trials": 1e7}, 8, ["0.956"], []),
        ("summary_lines.txt", {}, 2, [], []),
    ],
)
def test_a_sample_has_just_its_wrong_numbers_refuted(name, options, fitting, refuted, unchecked):
    found = audit(name, **options)
    assert (len(with_verdict(found, *FIT)), with_verdict(found, "refuted")) == (fitting, refuted)
    assert len(found.table) == fitting + len(refuted)
    assert [" ".join(text.split()) for text in found.unchecked["printed"]] == unchecked


@pytest.mark.parametrize(
    ("name", "options", "count", "cause"),
    [
        ("cards_53.csv", {}, 1, "deck=joker"),
        ("first_exit_as_length.csv", {}, 1, "first_exit"),
        ("net_of_ante.csv", {"game": "dreidel", "trials": 1e5}, 4, "ante"),
    ],
)
def test_a_sample_of_another_game_is_refuted_with_its_cause(name, options, count, cause):
    found = audit(name, **options)
    assert Counter(found.table["verdict"]) == {"refuted": count}
    assert cause in found.diagnoses.get(name, found.table["hint"][0])


def test_simulated_numbers_without_their_games_are_undecidable():
    table = audit("simulated_without_trials.csv").table
    assert list(table["verdict"]) == ["undecidable"] * 2
    assert all("games" in reason for reason in table["reason"])


def test_a_refutation_says_what_was_assumed():
    refuted = audit("wrapped_header.csv").table.iloc[0]
    assert "two players, since none is given" in refuted["reason"]


def test_a_table_about_something_else_is_named():
    assert any("Archive" in remark for remark in audit("article.html").remarks)


@pytest.mark.parametrize(
    ("name", "remedy"),
    [
        ("uncalculated_formula.xlsx", "recalculate"),
        ("spins_only.csv", "oddsaudit check dreidel_ruin"),
        ("winner_and_spins.csv", "oddsaudit check dreidel_ruin"),
    ],
)
def test_a_sample_that_holds_no_claims_is_refused_with_the_remedy(name, remedy):
    with pytest.raises(InputError, match=remedy):
        audit(name)
