from dataclasses import replace

from oddsaudit.claims.auditing import audit_files, audit_reading
from oddsaudit.model.claim import Reading, Unchecked
from oddsaudit.report.chapters import claims as chapter
from oddsaudit.report.chapters.claims import claims_chapter
from tests.claims.making import claim
from tests.report.tables import table_of

RIGHT = claim("old_maid pairs=4", "dealer_wins", "54.3%")
WRONG = claim("old_maid pairs=5", "dealer_wins", "58.5%")


def chapter_of(claims, unchecked=()):
    return claims_chapter(audit_reading(Reading(tuple(claims), unchecked=unchecked)))


def test_known_sources_are_credited_and_findings_spelled_out():
    made = claims_chapter(audit_files())
    assert (made.answers[0].short, made.answers[0].tone) == ("1 of 83 is refuted.", "bad")
    for words in ("Paul J. Nahin", "Lost Math Lessons", "<strong>0.959</strong>", "2.997"):
        assert words in made.body


def test_the_answer_is_yes_only_if_nothing_is_wrong_or_open():
    assert chapter_of([RIGHT]).answers[0].short == "Yes."
    open_question = claim("dreidel players=2", "spins", "0." + "0" * 19 + "1", level=500)
    assert chapter_of([RIGHT, open_question]).answers[0].short == "None of 2 is refuted."
    noisy = claim("old_maid pairs=4", "dealer_wins", "54.5%", trials=1000)
    assert chapter_of([RIGHT, noisy]).answers[0].short == "None of 2 is refuted."


def test_a_number_that_was_not_read_is_in_the_headline_and_on_the_page():
    unread = Unchecked("elsewhere", "line 9", "45.3%", "it stands in a sentence", "It is 45.3%.")
    made = chapter_of([RIGHT, RIGHT], (unread,))
    answer = made.answers[0]
    assert (answer.short, answer.tone) == ("None of 2 is refuted; 1 was not checked.", "neutral")
    assert answer.detail == "3 numbers: 2 confirmed, 1 not checked."
    assert "It is 45.3%." in made.body
    assert table_of(made.body, "The sources")[2] == ["elsewhere", "1", "None was checked."]


def test_users_text_is_no_markup():
    text = '<img src="x">{{ 1 + 1 }}'
    body = chapter_of([replace(WRONG, source=text, note=text, place=text)]).body
    assert "<img" not in body
    assert body.count("&lt;img src=&#34;x&#34;&gt;{{ 1 + 1 }}") == 3


def test_a_long_table_is_cut_but_keeps_what_is_refuted():
    body = chapter_of([RIGHT] * 3000 + [WRONG]).body
    assert body.count("<tr") == chapter.MOST_ROWS + 1
    assert body.count('class="flagged"') == 1
    assert "Not all 3,001 numbers" in body


def test_of_many_sources_those_with_a_refuted_number_are_shown():
    claims = [replace(RIGHT, source=f"source {n}") for n in range(50)]
    body = chapter_of([*claims, replace(WRONG, source="the last")]).body
    assert "the last" in body
    assert f"{51 - chapter.MOST_SOURCES} more sources" in body
