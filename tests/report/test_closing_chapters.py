"""The methods, the sources, the values by case and summary.json, from typed-in findings."""

import pytest

from oddsaudit.model.game import Key
from oddsaudit.report.chapters import estimates, methods
from oddsaudit.report.chapters.estimates import estimates_chapter
from oddsaudit.report.chapters.methods import methods_chapter, reproduction_chapter
from oddsaudit.report.summary import overall_verdict, summarise
from tests.report.making import audited, exact, findings, row, simulated, statement, swept
from tests.report.seeing import Page

DUEL, MAID = "dreidel players=2", "old_maid pairs=2"


def values_by_case(found):
    return estimates_chapter(found, found.games)


def test_the_methods_state_this_builds_levels_margins_and_residual():
    cases = [
        swept(f"dreidel players={n}", margin=margin)
        for n, margin in {2: 0.02, 3: None, 4: 0.01}.items()
    ]
    residuals = [{"residual": each} for each in (None, 3e-13, 1e-15)]
    chapter = methods_chapter(findings(*cases, config={"run": 4, "alpha": 0.04}, exact=residuals))
    assert chapter.title == "Methods and limits"
    for words in (
        "to a residual of 3×10⁻¹³ or less",
        "with Holm’s correction at 4% over that source’s",
        "pooled to 1000 expected games",
        "rejects any to 0.2%, which is run 4’s share of the 4% of a whole series",  # 4% / (4 × 5)
        "rejects it too, at 0.01%. So chance alone raises an alarm in about one build in 5,000,000",
        "0.005 for a probability, 0.01 standard deviations for a mean, and 0.005 for a "
        "distribution",
        "use 0.01 or 0.02 instead. Otherwise",
    ):
        assert words in Page(chapter).text
    assert "Every probability and mean here is a fraction" in Page(methods_chapter(findings())).text


def test_the_last_words_say_how_to_build_it_again(monkeypatch):
    found = findings(config={"seed": 77}, versions={"numpy": "2.1"})
    chapter = reproduction_chapter(found, ["wayne"])
    html, text = Page(chapter).html, Page(chapter).text
    assert (chapter.title, text[:12]) == ("Sources and reproduction", "Hillel Wayne")
    assert "used the seed 77." in text and "\nseed: 77\n" in html
    assert text.endswith("Versions: numpy 2.1.")
    lines = html.partition("<pre>")[2].partition("</pre>")[0].split("\n")
    for most, is_cut in (len(lines), False), (len(lines) - 1, True):
        monkeypatch.setattr(methods, "_MOST_CONFIG_LINES", most)
        page = Page(reproduction_chapter(found, []))
        assert (lines[-1] not in page.html, "cut short" in page.text) == (is_cut, is_cut)


def test_each_game_has_a_table_for_the_whole_game_and_one_for_each_metric_of_seats():
    wrong = exact(6 / 7, verdict="disagrees")
    chapter = values_by_case(
        findings(
            swept(DUEL, winnings=[exact(8 / 7), wrong], spins=exact(4)),
            swept("dreidel players=3", 2500, takes_pot=[simulated(x) for x in (0.5, 0.3, 0.2)]),
            swept("dreidel players=4", winnings=[exact(1)] * 4),
            swept(MAID, loses=[exact(0.6), exact(0.4)]),
        )
    )
    page = Page(chapter)
    assert (chapter.title, page.heads("Dreidel.$")) == (
        "Values by case",
        ["Case", "Games", "Spins"],
    )
    assert page.table("Dreidel.$") == ["2 players | 10⁴ | 4.000 4.001 ± 0.020"]
    assert page.heads("Dreidel: winnings.$")[2:] == ["Seat 1", "Seat 2", "Seat 3", "Seat 4"]
    assert page.table("Dreidel: winnings.$")[0].startswith("2 players | 10⁴ | 1.143 1.144 ± 0.02")
    assert page.table("Dreidel: takes the pot.$")[0].startswith(
        "3 players | 2,500 | – 0.500 ± 0.02"
    )
    assert [cell[:11] for cell in page.flagged] == ["0.857 0.858"]
    assert page.html.count("<table") == 4 and "simultaneous 95% interval" in page.text


@pytest.mark.parametrize(
    ("test", "cell"),
    [
        (exact(0.5, 0, low=0.25, high=0.625), "0.50 0.50 ± 0.25"),
        (exact(0.5, 0, low=0.499, high=0.50121), "0.5000 0.5000 ± 0.0013"),  # rounded up
        (exact(0.5, 0, low=0.5, high=0.500001), "0.50000 0.50000 ± 0.00001"),
        (exact(0.5, 0, low=None), "0.5000 0.5000 ± –"),
        (exact(0.5, 0, high=None), "0.5000 0.5000 ± –"),
        (exact(0, 0, low=0, high=0.25), "0.00 0.00 ± 0.25"),
        (exact(1e-4, -1e-4, low=0, high=0.25), "0.00 0.00 ± 0.25"),
        (exact(-9.87e-5, 9.87e-5, low=0, high=0.25), "−9.9×10⁻⁵ 0.00 ± 0.25"),
    ],
)
def test_a_value_has_the_digits_that_the_longer_arm_of_its_interval_allows(test, cell):
    page = Page(values_by_case(findings(swept(DUEL, spins=test))))
    assert page.table("Dreidel") == [f"2 players | 10⁴ | {cell}"]


def test_seats_and_cases_that_do_not_fit_are_owned_up_to(monkeypatch):
    monkeypatch.setattr(estimates, "_MOST_ROWS", 1)
    six, seven = (swept(f"dreidel players={n}", winnings=[exact(1)] * n) for n in (6, 7))
    beyond = {seven.evidence.subject.case: "it is too large"}
    page = Page(values_by_case(findings(six, seven, out_of_reach=beyond)))
    [shown] = page.table("Dreidel: winnings. The first 6 seats. Not shown: 1 further case.$")
    assert shown.count("±") == 6 and "Dreidel, 7 players: it is too large." in page.text
    assert Page(values_by_case(findings(six))).table("Dreidel: winnings.$")


@pytest.mark.parametrize(
    ("rules", "is_crowded"),
    [
        ("5 ante=1000", False),
        ("5 ante=123456", True),
        ("4 ante=123456", False),
        ("5 ante=1234", False),
    ],
)
def test_long_names_beside_five_columns_get_more_room(rules, is_crowded):
    case = swept(f"dreidel players={rules}", winnings=[exact(1)] * int(rules[0]))
    assert ("crowded" in Page(values_by_case(findings(case))).html) == is_crowded


def test_the_summary_counts_every_verdict_and_lists_the_bad_ones():
    found = findings(
        swept(DUEL, 100, winnings=[exact(1), exact(1, verdict="disagrees")]),
        swept(MAID, 20, turns=simulated(3), dealer_wins=exact(0.6)),
        config={"seed": 7, "run": 1},
        audit=[audited(DUEL, "spins"), audited(DUEL, "spins", printed="5", verdict="refuted")],
        unchecked=[{}] * 3,
        statements=[
            statement("dreidel", "nahin", "it", each)
            for each in ("fails", "holds_in_part", "fails")
        ],
        versions={"numpy": "2.1"},
    )
    summary = summarise(found)
    assert [test["seat"] for test in summary.pop("disagreements")] == [2]
    assert [number["printed"] for number in summary.pop("refuted")] == ["5"]
    assert summary.pop("config")["seed"] == 7
    assert summary == {
        "format": 1,
        "status": "disagrees",
        "seed": 7,
        "run": 1,
        "alpha": 0.025,
        "games": 120,
        "tests": {"agrees": 2, "inconclusive": 0, "disagrees": 1, "no_exact_value": 1},
        "claims": {"confirmed": 1, "within_noise": 0, "refuted": 1, "undecidable": 0},
        "unchecked": 3,
        "statements": {"holds": 0, "holds_in_part": 1, "fails": 2},
        "versions": {"numpy": "2.1"},
    }


def test_a_build_has_the_gravest_verdict_of_its_tests():
    assert overall_verdict({"agrees": 9, "inconclusive": 1, "disagrees": 0}) == "inconclusive"
    assert overall_verdict({"agrees": 1, "no_exact_value": 1}) == "agrees"
    assert overall_verdict({"no_exact_value": 1}) == "untested"


def test_only_the_games_asked_for_have_their_limits_listed():
    case = swept(MAID, turns=simulated(3))
    found = findings(case, out_of_reach={case.evidence.subject.case: "it is too large"})
    assert "too large" not in Page(estimates_chapter(found, ["dreidel"])).text


def test_an_articles_number_comes_with_the_test_of_its_own_seat():
    printed = audited(DUEL, "winnings", 2, source="nahin", file="published:articles.csv")
    found = findings(swept(DUEL, winnings=[exact(1.1), exact(0.9)]), audit=[printed])
    [number] = found.numbers_of("nahin")
    assert (number.audit["seat"], number.test["exact"]) == (2, 0.9)


def test_more_metrics_than_a_table_has_columns_go_on_in_another(monkeypatch):
    monkeypatch.setattr(estimates, "_MOST_COLUMNS", 2)
    case = swept(MAID, dealer_wins=exact(0.6), turns=exact(3), pairs_left=exact(1))
    tables = estimates.value_tables(findings(case), "old_maid")
    assert [each.heads for each in tables] == [["Dealer wins", "Turns"], ["Pairs left"]]


def test_a_number_is_found_by_its_case_and_never_taken_from_another_test():
    duel = swept(DUEL, spins=exact(4), shapes={"spins": {"p": 0.25}})
    shipped = {"source": "nahin", "file": "published:articles.csv"}
    found = findings(
        duel,
        tests=[row(DUEL, test="batch_spread")],
        audit=[
            audited(f"{DUEL} ante=1", "spins", **shipped),
            audited(DUEL, "spins", source="nahin"),
            audited(DUEL, "spins", file=shipped["file"]),
        ],
        statements=[
            statement(*each, "it")
            for each in [("dreidel", "nahin"), ("dreidel", "config"), ("old_maid", "nahin")]
        ],
    )
    case = duel.evidence.subject.case
    assert found.test_of(case, Key("spins"), of_shape=True)["p"] == 0.25
    assert ([each.value for each in found.known(case, "spins")], found.known(case, "turns")) == (
        [4],
        [],
    )
    assert [(each.case, each.test["exact"]) for each in found.numbers_of("nahin")] == [(case, 4)]
    assert [each["source"] for each in found.published_statements("dreidel")] == ["nahin"]
    assert (found.evidence_of("dreidel"), found.evidence_of("old_maid")) == ([duel.evidence], [])
