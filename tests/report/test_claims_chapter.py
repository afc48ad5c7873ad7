"""The referee's sheet, and the answers about articles and formulas, from rows that are typed in."""

import pytest

from oddsaudit.claims.formulas.outcome import Counterexample, Outcome
from oddsaudit.claims.outcome import Audit
from oddsaudit.model.claim import Unchecked
from oddsaudit.report.chapters import claims
from oddsaudit.report.chapters.articles import articles_answer
from oddsaudit.report.chapters.claims import claims_chapter
from oddsaudit.report.chapters.formulas import formulas_chapter
from tests.report.making import audited, findings, row, statement, swept, table
from tests.report.seeing import Page, said

DUEL, MAID = "dreidel players=2", "old_maid pairs=2"


def number(verdict="confirmed", printed="1.14", **cells):
    usual = {"exact": 8 / 7, "should_print": "1.14", "fraction": "8/7", "reason": "why"}
    return audited(DUEL, "winnings", 1, **usual | cells, verdict=verdict, printed=printed)


def total(holds, source="mine"):
    return row(DUEL, "winnings", source=source, holds=holds, reason="they add up to 3")


def unread(printed, reason="no game", source="mine"):
    return Unchecked(source, "line 9", printed, reason)._asdict()


def chapter(*rows, sums=(), unchecked=(), diagnoses=None, remarks=(), **more):
    tables = table("audit", rows), table("sums", sums), table("unchecked", unchecked)
    return claims_chapter(Audit(*tables, diagnoses or {}, remarks, **more))


def answer(*rows, **more):
    [found] = chapter(*rows, **more).answers
    return said(found).removeprefix("Are the audited numbers right? "), found.tone


def test_only_confirmed_numbers_are_good_news():
    assert answer(number()) == ("Yes. 1 number: 1 confirmed.", "good")
    assert answer(number("within_noise")) == (
        "1 is within noise. 1 number: 1 within noise.",
        "neutral",
    )


def test_the_first_refuted_number_is_the_example():
    counts = "2 of 3 are refuted. 3 numbers: 1 confirmed, 2 refuted."
    rows = number(), number("refuted", "1.41"), number("refuted", "9")
    assert answer(*rows) == (
        f"{counts} For 2 players, 1.41 (winnings, seat 1) should read 1.14.",
        "bad",
    )
    assert answer(*rows, diagnoses={"mine": "Net."})[0] == f"{counts} Net."
    assert answer(number("refuted", should_print=None))[0].endswith("seat 1) is refuted.")


def test_among_several_sources_the_example_has_its_author():
    words, _ = answer(number(), number("refuted", source="nahin"))
    assert "1 refuted. Paul J. Nahin: For 2 players" in words


@pytest.mark.parametrize(("failed", "words"), [(1, "1 does"), (2, "2 do")])
def test_sums_that_fail_are_counted(failed, words):
    sums = [total(n >= failed) for n in range(3)]
    assert answer(number(), sums=sums)[0].endswith(
        f". Of 3 sums that the rules fix, {words} not hold."
    )


def test_a_row_holds_the_printed_and_the_exact_value():
    made = chapter(
        number("within_noise", "1.15", trials=5000, p=0.04),
        *(number(exact=exact) for exact in (0.001, -0.00099996, 0.0, None)),
        sums=[total(True)] * 2,
    )
    rows = Page(made).table("Dreidel: printed and exact values")
    assert (
        rows[0]
        == "2 players | Winnings, seat 1 | 1.15 | 1.14 | 1.142857 | 5,000 | 0.040 | ≈ within noise"
    )
    assert [row.split(" | ")[4] for row in rows[1:]] == ["0.001000", "−0.001000", "0.000000", "–"]
    assert "allowing for rounding (2 sums checked)" in Page(made).text
    assert made.title == "Audit of published numbers"


def test_a_tiny_value_keeps_four_digits():
    rows = Page(chapter(*(number(exact=x) for x in (0.00012345678, 0.5)))).table("Dreidel")
    assert [row.split(" | ")[4] for row in rows] == ["0.0001235", "0.500000"]


@pytest.mark.parametrize(("length", "is_shown"), [(20, True), (21, False)])
def test_a_finding_has_its_reason_and_a_fraction_if_that_is_short(length, is_shown):
    fraction = "1/".ljust(length, "7")
    wrong = number(
        "refuted", "1.41", fraction=fraction, reason="far; assumed: one pot", assumed="one pot"
    )
    exactly = f" (exactly {fraction})" * is_shown
    assert (
        f"✗ refuted 1.41 for winnings, seat 1; 2 players: far. It should read 1.14{exactly}. "
        "Assumed: one pot."
    ) in Page(chapter(wrong)).text


def test_each_source_has_its_own_rows_sums_diagnosis_and_unchecked_numbers():
    page = Page(
        chapter(
            number(),
            *[number("refuted", "7", source="other")] * 2,
            sums=[total(True), total(False, "other")],
            unchecked=[unread("55"), unread("66", "a date"), unread("77")],
            diagnoses={"other": "Net."},
        )
    )
    assert page.table("The sources") == [
        "mine | 4 | 1 is confirmed; 3 were not checked.",
        "other | 2 | 2 of 2 are refuted. Net.",
    ]
    mine, other = page.text.split(" other Diagnosis: Net. 2 numbers: 2 refuted. ")
    assert mine.endswith("no game. 55 (line 9) 77 (line 9) Not checked: a date. 66 (line 9)")
    assert "(1 sum checked)" in mine and "✗ fails" not in mine
    assert "✗ fails Winnings; 2 players: they add up to 3." in other and "Not checked" not in other


def test_sources_share_the_room_and_the_gravest_numbers_get_it_first(monkeypatch):
    for limit, most in {
        "MOST_ROWS": 7,
        "MOST_FINDINGS": 5,
        "MOST_NOISY": 1,
        "MOST_NOTES": 1,
    }.items():
        monkeypatch.setattr(claims, limit, most)
    verdicts = [
        "confirmed",
        "within_noise",
        "undecidable",
        "within_noise",
        "undecidable",
        "refuted",
    ]
    page = Page(
        chapter(
            audited("old_maid pairs=2", "turns", source="other"),
            *(number(verdict, f"#{n}") for n, verdict in enumerate(verdicts)),
            sums=[total(False)] * 3,
            unchecked=[unread("55")] * 5,
            remarks=["first", "second", "third"],
        )
    )
    assert [row.split(" | ")[2] for row in page.table("Dreidel")] == ["#2", "#4", "#5"]
    findings = page.text.partition("Dreidel: printed")[0]
    assert [word for word in findings.split() if word[0] == "#"] == ["#5", "#2", "#1"]
    for words in (
        "1 more number refuted or undecidable.",
        "2 more failed sums.",
        "Not all 6 numbers are listed",
        "Also not checked: 3 more numbers.",
        "How the files were read first 2 more remarks,",
    ):
        assert words in page.text


def test_numbers_of_one_verdict_get_the_room_in_their_own_order(monkeypatch):
    monkeypatch.setattr(claims, "MOST_ROWS", 50)
    rows = (number("confirmed" if n % 3 else "within_noise", str(n)) for n in range(120))
    shown = [int(row.split(" | ")[2]) for row in Page(chapter(*rows)).table("Dreidel")]
    assert shown == sorted({*range(15), *range(0, 120, 3)})


def test_a_number_within_noise_is_listed_once():
    assert Page(chapter(number("within_noise"))).text.count("for winnings, seat 1") == 1


@pytest.mark.parametrize(("most", "shown"), [(3, "abc"), (2, "ca")])
def test_of_too_many_sources_those_with_a_refuted_number_come_first(monkeypatch, most, shown):
    monkeypatch.setattr(claims, "MOST_SOURCES", most)
    page = Page(chapter(number(source="a"), number(source="b"), number("refuted", source="c")))
    assert "".join(row[0] for row in page.table("The sources")) == shown
    assert ("1 more source did not fit" in page.text) == ("more source" in page.text) == (most == 2)


def test_the_articles_formulas_have_a_table():
    fails = statement("dreidel", "nahin", "fair", "fails", counterexamples="3", detail="Alas.")
    page = Page(chapter(number(), formulas=[fails]))
    assert page.table("Each is checked") == [
        "It is fair. Alas. Counterexamples: 3. | 2 to 9 | ✗ fails"
    ]


def articles(*rows, cases=(DUEL, MAID)):
    shipped = [each | {"file": "published:articles.csv"} for each in rows]
    found = articles_answer(findings(*map(swept, cases), audit=[*shipped, number("refuted")]))
    return said(found).removeprefix("Do the articles’ tables hold? "), found.tone


def test_the_articles_numbers_are_counted_by_game():
    maid, wrong = audited(MAID, "turns"), number("refuted", "9", source="nahin")
    assert articles(maid) == ("Yes. Old Maid: 1 of 1 numbers confirmed.", "good")
    assert articles(maid, number(), number("within_noise"), wrong) == (
        "1 of 4 is refuted. Old Maid: 1 of 1 numbers confirmed. Dreidel: 1 of 3 numbers confirmed, "
        "and 1 within the author’s own sampling error. Refuted: 9, which should read 1.14 "
        "(Dreidel, 2 players: winnings, seat 1; we saw it only second-hand).",
        "bad",
    )


def test_of_many_refuted_numbers_of_the_articles_two_are_named():
    error = "9, which should read 1.14 (Dreidel, 2 players: winnings, seat 1)"
    assert articles(*[number("refuted", "9")] * 4)[0].endswith(f": {error}, {error} and 2 more.")


@pytest.mark.parametrize(
    ("cases", "words"),
    [
        (["old_maid pairs=9"], "hold none of the articles’ cases"),
        ([DUEL, "old_maid pairs=9"], "also simulate 1 of the articles’ 3 cases"),
    ],
)
def test_the_articles_cases_that_were_not_swept_are_owned_up_to(cases, words):
    rows = number(), number(), audited(MAID, "turns"), audited("old_maid pairs=3", "turns")
    assert articles(*rows, cases=cases)[0].endswith(
        f"confirmed. The verdicts rest on exact values; the sweeps {words}."
    )


def formula(holds, title=""):
    wrong = Counterexample(case="3 pairs", formula="1/2", exact="3/5", error="−0.1")
    return Outcome(
        game="old_maid",
        metric="dealer_wins",
        text="1/2",
        latex=[],
        checked="",
        title=title,
        holds=holds,
        finding="It holds." if holds else "It fails.",
        remarks=["A remark."],
        counterexamples=[] if holds else [wrong],
    )


ONE, MANY = "Is the formula right?", "Are the formulas right?"


@pytest.mark.parametrize(
    ("outcomes", "words", "tone"),
    [
        (
            [formula(True)],
            f"{ONE} Yes, in every case checked. Old Maid: dealer wins. It holds.",
            "good",
        ),
        ([formula(False, "Mine")], f"{ONE} No. Mine. It fails. A remark.", "bad"),
        ([formula(True)] * 2, f"{MANY} Yes, in every case checked. All 2 of them hold.", "good"),
        (
            [formula(True), formula(False, "B")],
            f"{MANY} No: 1 of 2 failed. B. It fails. A remark.",
            "bad",
        ),
    ],
)
def test_formulas_are_right_only_if_all_hold(outcomes, words, tone):
    made = formulas_chapter(outcomes)
    assert (said(made.answers[0]), made.answers[0].tone) == (words, tone)
    assert made.title == ("A formula checked" if len(outcomes) == 1 else "Formulas checked")


def test_a_formula_that_fails_shows_its_counterexamples():
    page = Page(formulas_chapter([formula(False)]))
    assert page.table("The first counterexamples") == ["3 pairs | 1/2 | 3/5 | −0.1"]
