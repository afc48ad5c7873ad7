"""The chapter of a game that has none of its own. Old Maid stands in for a rules file."""

from dataclasses import replace

import pytest

from oddsaudit.model.game import Key
from oddsaudit.model.registry import parameters_of
from oddsaudit.report.chapters.any_game import game_chapter
from oddsaudit.report.chapters.methods import methods_chapter
from oddsaudit.report.chapters.sweeps import sweep_figures
from oddsaudit.theory.table import RESTS_ON_A_CUT
from tests.report.making import exact, findings, row, simulated, swept
from tests.report.seeing import Page, said

MAID = "old_maid pairs=2"
QUESTION = "What do the rules of “Old Maid” give?"


@pytest.fixture
def from_a_file(monkeypatch):
    monkeypatch.setattr(parameters_of("old_maid"), "FILE", "maid.py")
    monkeypatch.setattr(parameters_of("old_maid"), "DESCRIPTION", "One.\n\nTwo\nlines.")


def chapter(*cases, **more):
    found = findings(*cases, **more)
    return game_chapter(found, "old_maid", sweep_figures(found, "old_maid", set()))


def test_the_answer_has_the_first_three_metrics_of_the_first_case():
    seats = [exact(chance) for chance in (0.3456, 0.25, 0.2, 0.15, 0.0544)]
    metrics = {"dealer_wins": exact(0.6), "turns": simulated(12.34), "loses": seats}
    cases = [swept(f"old_maid players=5 pairs={n}", first_out=seats, **metrics) for n in (2, 3, 4)]
    beyond = {cases[1].evidence.subject.case: "it is too large"}
    assert said(chapter(*cases, out_of_reach=beyond).answers[0]) == (
        f"{QUESTION} Exact values for 2 of 3 cases. With 5 players, 2 pairs: the chance of “dealer "
        "wins” is 0.600; the simulated mean of “turns” is 12.3; the chance of “loses” is 0.346, "
        "0.250, 0.200 and 2 more by seat."
    )


def test_a_file_that_feeds_both_sides_is_owned_up_to(from_a_file):
    case = swept(MAID, turns=exact(3))
    found = chapter(case)
    assert found.answers[0].detail.endswith(
        "is 3.00. Solver and simulator both read maid.py, so their agreement does not show that "
        "its rules are the intended ones."
    )
    assert Page(found).html.count("<p><bdi") == 2 and Page(found).text.startswith("One. Two lines.")
    assert "One file, maid.py, fed both sides." in Page(found).text
    methods = Page(methods_chapter(findings(swept("dreidel players=2"), case)))
    assert "except that both sides read maid.py. A probability" in methods.text


def test_the_chapter_counts_and_tables_only_its_own_game():
    other = swept("dreidel players=2", spins=exact(4, verdict="disagrees", test="chebyshev"))
    ours = (
        swept(MAID, 500, turns=exact(3), dealer_wins=exact(0.6)),
        swept("old_maid pairs=3", 20, turns=simulated(5)),
    )
    beyond = {each.evidence.subject.case: "it is too large" for each in (other, ours[1])}
    sweeps = [{"game": "old_maid", "params": {"pairs": [2, 3]}}]
    found = chapter(other, *ours, out_of_reach=beyond, config={"sweeps": sweeps})
    page = Page(found)
    assert page.text.startswith(
        "The simulator played 520 games in 2 cases. The tests against the exact values: 2 ✓ "
        "agrees, 1 ○ no exact value. Solid lines"
    )
    assert page.figures == [f"sweep_old_maid_{name}_by_pairs" for name in ("dealer_wins", "turns")]
    assert [line.split(" | ")[:2] for line in page.table("Old Maid.")] == [
        ["2 pairs", "500"],
        ["3 pairs", "20"],
    ]
    assert "Old Maid, 3 pairs: it is too large." in page.text
    assert (found.title, "Dreidel" in page.text, "Chebyshev" in page.text) == (
        "Old Maid",
        False,
        False,
    )


def test_dependent_games_a_cut_and_a_rough_band_are_each_named():
    cases = [swept(f"old_maid pairs={n}", turns=exact(3, test="chebyshev")) for n in (2, 3)]
    solution = cases[0].evidence.solution
    solution[Key("turns")] = replace(solution[Key("turns")], cut=1e-14)
    dependent = row(MAID, "turns", test="batch_spread", verdict="disagrees")
    sweeps = [{"game": "old_maid", "params": {"pairs": [2, 3]}}]
    text = Page(chapter(*cases, tests=[dependent], config={"sweeps": sweeps})).text
    assert "values: 2 ✓ agrees. A test of the games’ independence was rejected" in text
    assert f"theory”. {RESTS_ON_A_CUT[0].upper()}{RESTS_ON_A_CUT[1:]}." in text
    assert "its band is Chebyshev’s bound" in text
