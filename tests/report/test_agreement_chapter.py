"""What the chapter on simulation against theory says, given tests that are typed in."""

import pytest

from oddsaudit.report.chapters.agreement import agreement_chapter
from tests.report.making import exact, findings, row, simulated, swept
from tests.report.seeing import Page, said

DUEL, MAID = "dreidel players=2", "old_maid pairs=2"
BASIS = "2 tests on 10,000 games, at a joint level of 5%"
WRONG = {"verdict": "disagrees", "second_trials": 40_000}


def duel(first=None, second=None):
    return swept(DUEL, takes_pot=[exact(4 / 7, **first or {}), exact(3 / 7, **second or {})])


def spread(case=DUEL, **cells):
    return row(case, test="batch_spread", estimate=1.0, verdict="not_rejected") | cells


def answer(*cases, **tables):
    [found] = agreement_chapter(findings(*cases, **tables)).answers
    return said(found).removeprefix("Does simulation agree with theory? "), found.tone


def page(*cases, **tables):
    return Page(agreement_chapter(findings(*cases, **tables)))


def test_yes_takes_every_test_to_agree():
    words = f"Yes. Nothing disagrees in {BASIS}, and every interval lies within its margin."
    assert answer(duel()) == (words, "good")


def test_too_few_games_are_too_early():
    assert answer(duel({"verdict": "inconclusive"})) == (
        f"Too early to say. Nothing disagrees in {BASIS}, but for 1 of them the games are too few "
        "to show agreement.",
        "neutral",
    )


def test_no_names_the_test_with_the_least_p():
    assert answer(duel(WRONG | {"p": 1e-9}, WRONG | {"p": 0.0})) == (
        f"No. Simulation disagrees in 2 of {BASIS}; most clearly for Dreidel, 2 players: takes the "
        "pot, seat 2. Until the cause is found, trust neither side.",
        "bad",
    )


def test_games_that_depend_on_each_other_spoil_every_interval():
    dependent = spread(**WRONG, p=1e-9)
    assert answer(duel(), swept(MAID, turns=simulated(3)), tests=[dependent]) == (
        "No. The simulated games depend on each other, so no interval can be trusted. The clearest "
        "test is that of Dreidel, 2 players: independence of games. There is no exact value for 1 "
        "estimate.",
        "bad",
    )
    assert (
        "not independent, as the table"
        in page(duel(), tests=[dependent], independence=[dependent]).text
    )


@pytest.mark.parametrize("verdict", ["agrees", "inconclusive", "disagrees"])
def test_every_answer_owns_up_to_what_was_untested_or_cleared(verdict):
    cases = duel({"verdict": verdict}, {"second_trials": 40_000}), swept(MAID, turns=simulated(3))
    words, _ = answer(*cases, independence=[spread(second_trials=40_000)])
    assert "2 tests on 20,000 games" in words
    assert words.endswith(
        ". There is no exact value for 1 estimate. A second look cleared 2 tests that the first "
        "rejected."
    )


def test_without_a_test_there_is_no_verdict():
    assert answer() == ("Not tested. Nothing was simulated.", "neutral")
    assert page().text == "The config has no sweeps, so nothing was simulated."
    unsolved = swept(MAID, turns=simulated(3))
    assert answer(unsolved) == ("Not tested. No simulated case has an exact value.", "neutral")
    assert page(unsolved).figures == []


def test_the_chapter_counts_games_cases_and_verdicts():
    unsettled = [exact(0.5, verdict="inconclusive", trials_needed=n) for n in (2_500_000, 70_000)]
    cases = duel(), swept(MAID, 500, turns=simulated(3), loses=unsettled)
    chapter = agreement_chapter(findings(*cases))
    assert chapter.title == "Simulation against theory"
    assert Page(chapter).text.startswith(
        "The simulators played 10,500 games in 2 cases. Their results went through 4 tests against "
        "the exact values, as one family at a joint level of 5%. The verdicts: 2 ✓ agrees, 2 ○ "
        "inconclusive. For 1 estimate no exact value is within reach, so there is an interval and "
        "no test. An inconclusive test has too few games for its interval to fit within its "
        "margin. "
        "About 2,500,000 games a case would settle them all."
    )


def test_both_looks_of_a_test_stand_side_by_side():
    looks = {"p_holm": 2e-5, "second_trials": 40_000, "second_estimate": 0.6}
    shown = page(duel(looks | WRONG | {"second_p_holm": 3e-9}, looks | {"second_p_holm": 0.4}))
    name = "Dreidel, 2 players: takes the pot, seat"
    assert shown.table("The tests that disagree, at both looks") == [
        f"{name} 1 | z | 0.57243 | 0.57143 | 2.0×10⁻⁵ | 40,000 | 0.60000 | 3.0×10⁻⁹ | ✗ disagrees"
    ]
    assert shown.table(
        "The tests that a second look cleared. Chance alone brings this about in up to 5%"
    ) == [f"{name} 2 | z | 0.42957 | 0.42857 | 2.0×10⁻⁵ | 40,000 | 0.60000 | 0.40 | ✓ agrees"]
    assert "only if that rejects it too, at 0.01%." in shown.text


def test_of_many_failures_the_clearest_are_listed():
    seats = [exact(0.1, **WRONG, p=1 / seat) for seat in range(1, 31)]
    shown = page(swept("dreidel players=30", takes_pot=seats))
    rows = shown.table("The tests that disagree: the 25 clearest of 30,")
    assert [int(row.split(" | ")[0].split()[-1]) for row in rows] == list(range(30, 5, -1))


def test_the_spread_of_batches_is_given_as_a_range():
    rows = [
        spread(estimate=1.234),
        spread(MAID, estimate=0.5),
        spread(test="batch_repeats", estimate=9),
    ]
    text = page(duel(), independence=rows).text
    assert "tested too, in 2 cases. Batches of games varied 0.50 to 1.23 times as much" in text
    assert "No sign of dependence stands" in text


def test_the_tests_are_grouped_by_quantity_with_their_least_favourable_case():
    chances = [
        exact(0.5, test="binomial", p=0.25, detectable=0.031),
        exact(0.5, test="binomial", p=0.0, detectable=0.012, verdict="disagrees"),
    ]
    shown = page(
        swept(
            DUEL, takes_pot=chances, spins=exact(4, detectable=0.7), shapes={"spins": {"p": 0.9}}
        ),
        swept("dreidel players=3", spins=exact(4, p=0.04, verdict="inconclusive")),
        swept(MAID, turns=exact(3, detectable=0.2)),
        swept("old_maid pairs=0", turns=exact(0, test="constant")),
        swept("old_maid pairs=3", pairs_left=exact(0, test="constant")),
    )
    caption = "The tests by quantity. Among 8 tests, chance alone gives a smallest p of about 0.1."
    assert shown.table(caption) == [
        "Dreidel | Takes the pot | 1 | 0 | 1 | < 10⁻¹⁵ | 0.031",
        " | Spins | 1 | 1 | 0 | 0.040 | –",
        " | Spins, distribution | 1 | 0 | 0 | 0.90 | –",
        "Old Maid | Turns | 2 | 0 | 0 | 0.50 | 0.20",
        " | Pairs left | 1 | 0 | 0 | 0.50 | –",
    ]
    assert "An error of 3.1 percentage points in any one tested probability" in shown.text
    assert "detected with a chance of about 99% or more" in shown.text
    assert "all points lie in the light band with a chance of 95% or more" in shown.text
