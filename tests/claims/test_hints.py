import re

import pytest

from oddsaudit.claims import search
from oddsaudit.claims.table import audit_claims
from oddsaudit.model.claim import Origin
from oddsaudit.model.game import Key
from oddsaudit.model.registry import parse_case, parse_identity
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
    assert row["hint"] == "winnings net of the ante (say so with metric=net)"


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


def test_two_departures_that_fit_only_loosely_are_not_offered():
    hint = audited("old_maid pairs=5", "dealer_wins", "0.585", se=0.0055)["hint"]
    assert hint == "two digits of 0.558 swapped"


def test_a_rule_that_was_stated_is_not_varied():
    text = ruin_length("half=down out=at_zero")
    assert "rules" not in audited("dreidel_ruin players=3 coins=3 half=up", "spins", text)["hint"]


def test_rules_that_there_was_no_budget_for_are_owned_up_to(monkeypatch):
    monkeypatch.setattr(search, "SEARCH_WORK", 0)
    monkeypatch.setattr(search, "COMBINING_WORK", 0)
    row = audited("dreidel_ruin players=2 coins=3 half=up", "spins", "1")
    assert re.match(r"other rules were too costly to try: out=at_zero, .* \d+ more$", row["hint"])


def test_single_departures_are_still_tried_when_there_is_no_work_left_for_more(monkeypatch):
    monkeypatch.setattr(search, "COMBINING_WORK", 0)
    case = "dreidel_ruin players=3 coins=3"
    assert "fits other rules: half=down" in audited(case, "spins", ruin_length("half=down"))["hint"]
    assert "too costly" in audited(case, "spins", ruin_length("half=down out=at_zero"))["hint"]


@pytest.mark.parametrize("stated", [{"trials": 10**7}, {"se": 0.0001}, {"origin": Origin.EXACT}])
def test_no_hint_contradicts_what_the_author_says_of_the_noise(stated):
    row = audited("dreidel players=3", "winnings", "0.956", seat=2, **stated)
    assert (row["verdict"], row["hint"]) == ("refuted", "")


def table(case, metric, texts, trials=None):
    return [claim(case, metric, text, seat, trials=trials) for seat, text in enumerate(texts, 1)]


def diagnosis(claims):
    return audit_claims(claims).diagnoses.get("author")


NET = table("dreidel players=4", "winnings", ["0.6031", "0.1095", "-0.2393", "-0.4733"], 10**5)


def test_one_slip_throughout_a_table_is_said_once():
    found = diagnosis([claim("dreidel players=4", "spins", "4.0"), *NET])
    assert found.words.startswith("All 4 refuted numbers fit one slip: winnings net of the ante")
    assert (found.code, found.rows, found.rules) == ("slip", (1, 2, 3, 4), ())


def test_a_slip_that_spoils_a_right_number_or_leaves_a_wrong_one_is_no_diagnosis():
    assert diagnosis([*NET, claim("dreidel players=2", "winnings", "1.143", 1)]) is None
    judged = audit_claims([*NET, claim("dreidel players=4", "spins", "5.00")])
    assert judged.diagnoses == {}
    assert judged.table["hint"][:4].str.contains("net of the ante").all()


def test_each_source_has_its_own_diagnosis():
    wrong = claim("dreidel players=4", "spins", "5.00", source="other")
    assert list(audit_claims([*NET, wrong]).diagnoses) == ["author"]


def column(metric, texts, **more):
    return [claim(f"old_maid pairs={n}", metric, text, **more) for n, text in texts.items()]


@pytest.mark.parametrize(
    ("claims", "cause"),
    [
        (table("dreidel players=3", "winnings", ["0.680", "0.959", "1.361"]), "the other end"),
        (column("dealer_wins", {1: "66.6%", 2: "60.0%", 4: "54.2%"}), "truncated"),
        (column("dealer_wins", {4: "55.8%", 5: "52.4%"}), "the value for pairs + 1"),
        (
            column("dealer_wins", {4: "34.3%"}) + column("maid_holder_wins", {4: "54.3%"}),
            "dealer_wins and maid_holder_wins are mixed up",
        ),
        (
            column("maid_holder_wins", {4: "65.7%", 5: "76.8%"})
            + column("dealer_wins", {2: "60%"}),
            "the other player's chance",
        ),
        (
            [
                claim("dreidel players=2", "spins", text, level=level, summary="above")
                for level, text in ((2, "75.0%"), (3, "56.3%"))
            ],
            "wrong side",
        ),
    ],
)
def test_a_pattern_is_found_although_each_number_slips_differently(claims, cause):
    assert cause in diagnosis(claims).words


def test_numbers_too_vague_alone_find_their_rules_together():
    case = "old_maid players=3 pairs=4"
    other = solve(parse_identity(f"{case} draw_from=next first=1"))
    texts = [f"{other[Key('first_out', seat)].mean:.2f}" for seat in (1, 2, 3)]
    claims = table(case, "first_out", texts)
    assert diagnosis(claims[:1]) is None
    found = diagnosis(claims)
    assert found.words == "All 3 refuted numbers fit other rules: draw_from=next."
    assert (found.code, found.rules) == ("other_rules", ("draw_from=next",))


def test_several_explanations_are_all_named():
    found = diagnosis(column("dealer_wins", {1: "33.33%"}))
    assert re.search(r"each of \d explanations: .* or ", found.words)


def test_rules_are_found_that_differ_in_three_ways():
    rules = "half=down out=at_zero penalty=3"
    cases = [f"dreidel_ruin players=2 coins={coins}" for coins in (4, 6)]
    means = [solve(parse_identity(f"{case} {rules}"))[Key("spins")].mean for case in cases]
    claims = [claim(case, "spins", f"{mean:.2f}") for case, mean in zip(cases, means, strict=True)]
    assert diagnosis(claims).rules == (rules,)


def test_53_cards_may_be_a_real_deck():
    judged = audit_claims([claim("old_maid players=3 cards=53", "turns", "18.05", trials=10**5)])
    assert "fits another deck: deck=joker (18.04" in judged.table["hint"][0]
    assert judged.diagnoses["author"].rules == ("deck=joker",)


def test_a_length_may_be_that_until_the_first_exit():
    case = "dreidel_ruin players=3 coins=6"
    text = f"{solve(parse_identity(case))[Key('first_exit')].mean:.1f}"
    found = diagnosis([claim(case, "spins", text, trials=10**5)])
    assert (found.code, "first_exit" in found.words) == ("other_metric", True)
