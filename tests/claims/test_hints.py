import re

import pytest

from oddsaudit.claims import hints
from oddsaudit.model.game import Key
from oddsaudit.model.registry import parse_case
from oddsaudit.theory.solving import solve
from tests.claims.making import audited, claim, table_of


@pytest.mark.parametrize(
    ("case", "metric", "seat", "text", "hint"),
    [
        ("old_maid pairs=5", "dealer_wins", None, "58.5%", "two digits of 55.8% swapped"),
        ("old_maid pairs=4", "dealer_wins", None, "19/53", "two digits of 19/35 swapped"),
        ("old_maid pairs=6", "dealer_wins", None, "47.6%", "the other player's chance"),
        ("old_maid pairs=1", "dealer_wins", None, "66.6%", "truncated"),
        ("old_maid pairs=4", "dealer_wins", None, "55.8%", "neighbouring row, pairs=5"),
        ("old_maid pairs=4", "dealer_wins", None, "12/35", "the value of maid_holder_wins"),
        ("old_maid cards=9", "maid_holder_wins", None, "32.5%", "cards taken for pairs"),
        ("old_maid pairs=9", "maid_holder_wins", None, "34.3%", "pairs taken for cards"),
        ("dreidel players=4", "winnings", 1, "0.616", "net of the ante"),
        ("dreidel players=4", "winnings", 4, "-0.475", "net of the ante"),
        ("dreidel players=4", "winnings", 1, "0.525", "the value for seat 4"),
        ("dreidel players=4", "winnings", 1, "1.361", "neighbouring row, players=3"),
    ],
)
def test_a_slip_is_named_and_the_number_stays_refuted(case, metric, seat, text, hint):
    row = audited(case, metric, text, seat=seat)
    assert row["verdict"] == "refuted"
    assert hint in row["hint"]


def test_a_slip_is_found_through_the_authors_noise():
    row = audited("dreidel players=4", "winnings", "0.618", seat=1, trials=10**7)
    assert row["hint"] == "winnings net of the ante"


def test_a_bar_may_be_off_by_one_level():
    assert "spins = 1" in audited("dreidel players=2", "spins", "25.0%", level=2)["hint"]


def test_the_next_row_of_the_table_is_a_neighbour_however_far_its_case():
    table = table_of([claim(f"old_maid pairs={n}", "dealer_wins", "54.3%") for n in (4, 20)])
    assert table["hint"][0] == ""
    assert "neighbouring row, pairs=4" in table["hint"][1]


@pytest.mark.parametrize(("text", "trials"), [("48%", None), ("25%", None), ("47.6%", 5000)])
def test_a_vague_number_gets_no_hint_that_could_fit_by_luck(text, trials):
    row = audited("old_maid pairs=6 first=1", "dealer_wins", text, trials=trials)
    assert row["verdict"] == "refuted"
    assert re.fullmatch("(ordinary noise[^;]*)?", row["hint"])


def test_few_wrong_numbers_fit_a_slip_by_luck():
    wrong = [claim("old_maid pairs=6", "dealer_wins", f"{n / 10}%") for n in range(1000)]
    found = table_of(wrong)["hint"]
    assert 0 < sum(not re.fullmatch("(ordinary noise[^;]*)?", hint) for hint in found) < 20


def test_the_noise_hint_names_the_games_at_which_p_is_one_in_twenty():
    hint = audited("dreidel players=3", "winnings", "0.956", seat=2)["hint"]
    games = int(re.fullmatch(r"ordinary noise .* up to ([\d,]+) games", hint)[1].replace(",", ""))
    row = audited("dreidel players=3", "winnings", "0.956", seat=2, trials=games)
    assert row["p"] == pytest.approx(0.05, abs=0.005)


def ruin_length(rules):
    solution = solve(parse_case("dreidel_ruin", f"players=3 coins=3 {rules}"))
    return f"{float(solution[Key('spins')].mean):.2f}"


def test_the_rules_that_the_author_used_are_found():
    text = ruin_length("half=down out=at_zero")
    hint = audited("dreidel_ruin players=3 coins=3", "spins", text)["hint"]
    assert re.match(r"fits other rules: half=down out=at_zero \([\d.]+\)(;|$)", hint)


def test_rules_that_fit_a_vague_number_are_offered_with_a_warning():
    assert (
        "first=2 (48.60%), if only loosely"
        in audited("old_maid pairs=6", "dealer_wins", "49%")["hint"]
    )


def test_a_rule_that_was_stated_is_not_varied():
    text = ruin_length("half=down out=at_zero")
    assert "rules" not in audited("dreidel_ruin players=3 coins=3 half=up", "spins", text)["hint"]


def test_rules_that_there_was_no_budget_for_are_owned_up_to(monkeypatch):
    monkeypatch.setattr(hints, "HINT_WORK", 0)
    row = audited("dreidel_ruin players=3 coins=3 half=up", "spins", "1")
    assert row["hint"].startswith("other rules were too costly to try: ante_every=round, ")
