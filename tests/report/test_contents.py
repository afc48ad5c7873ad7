"""Which chapters, answers and panels a report has, and in which order."""

import re
from types import SimpleNamespace

import pytest

from oddsaudit.model.registry import parameters_of
from oddsaudit.report import contents, document, style
from oddsaudit.report.contents import render_report
from oddsaudit.report.document import Answer, Chapter, Panel, render_sheet
from tests.report.making import audited, exact, findings, row, statement, swept
from tests.report.seeing import Picture
from tests.report.tables import words

DUEL = "dreidel players=2"
CLOSING = ["Simulation against theory", "Methods and limits", "Sources and reproduction"]


@pytest.fixture(autouse=True)
def own_chapters(monkeypatch):
    """By game, to be filled. No figure or font is put on the page."""
    monkeypatch.setattr(style.Drawing, "__str__", lambda drawing: drawing.name)
    monkeypatch.setattr(document, "font_faces", lambda page: f"/* for {len(set(page))} signs */")
    own = {"dreidel": [], "old_maid": []}
    parts = {
        (game, "section"): SimpleNamespace(chapters=lambda found, game=game: found and own[game])
        for game in own
    }
    monkeypatch.setattr(contents, "has_part", lambda *part: part in parts)
    monkeypatch.setattr(contents, "load_part", lambda *part: parts[part])
    return own


def blank(title, **more):
    answers = [Answer(f"{title}?", "Yes.", "Since.")]
    context = {"outcomes": [], "figure": style.Drawing(title, None)}
    return Chapter(title, "report/chapters/formulas.html.j2", context, answers, **more)


def panel(title):
    return Panel(lambda axes: axes.set_title(title), f"Of {title}.")


def parts(html, pattern):
    return [words(each) for each in re.findall(pattern, html, re.DOTALL)]


def page_and_figures(*given):
    report = render_report(*given)
    return report.html, report.drawings


def titles(html):
    return parts(html, r'<h2 class="chapter".*?>(.*?)</h2>')


def test_an_empty_config_has_only_the_closing_chapters():
    html, drawings = page_and_figures(findings(config={"title": "Mine"}))
    assert (titles(html), drawings, parts(html, "<h1>(.*?)</h1>")) == (CLOSING, [], ["Mine"])
    assert parts(html, r'<p class="question">(.*?)\?') == ["Does simulation agree with theory"]


@pytest.mark.parametrize(
    ("file", "audit", "words"),
    [
        ("", [], "Exact values from the rules, held against an independent simulation"),
        ("mine.py", [], "Exact values from the rules, held against a simulation"),
        (
            "",
            [audited(DUEL, "spins")],
            "Published numbers, held against exact values from the rules and an independent "
            "simulation",
        ),
    ],
)
def test_the_subtitle_claims_no_more_than_the_build_did(monkeypatch, file, audit, words):
    monkeypatch.setattr(parameters_of("dreidel"), "FILE", file)
    found = findings(swept(DUEL, spins=exact(4, se=None)), audit=audit)
    assert parts(render_report(found).html, 'class="subtitle">(.*?)</p>') == [words]


def test_a_game_with_no_chapters_of_its_own_gets_one_with_its_sweeps_and_values():
    cases = [swept(f"dreidel_ruin players=2 coins={n}", spins=exact(n, se=None)) for n in (2, 3)]
    sweeps = [
        {"game": "dreidel_ruin", "params": {"players": 2, "coins": [2, 3]}},
        {"game": "dreidel", "params": {"players": [2, 3]}},
    ]
    duel = swept(DUEL, spins=exact(4, se=None))
    report = render_report(findings(*cases, duel, config={"sweeps": sweeps}))
    assert titles(report.html) == [
        "Dreidel: the sweeps",
        "Dreidel to the last coin",
        *CLOSING,
        "Values by case",
    ]
    for drawings in report.drawings, report.shown:
        assert [each.name for each in drawings] == [
            "sweep_dreidel_spins_by_players",
            "sweep_dreidel_ruin_spins_by_coins",
        ]
    assert report.html.count("2 players, 3 coins") == report.html.count(">2 players</bdi>") == 1


def test_games_come_first_then_the_users_inputs_then_the_checks(own_chapters, monkeypatch):
    own_chapters["old_maid"].append(blank("Maid", sources=["wayne"]))
    own_chapters["dreidel"].append(blank("Dreidel"))
    for name in "formulas", "tops", "logs":
        monkeypatch.setattr(contents, f"{name}_chapter", lambda given: blank(*given))
    shipped = audited(DUEL, "spins", file="published:articles.csv", source="nahin")
    found = findings(
        swept(DUEL, spins=exact(4, se=None)),
        config={"articles": True},
        audit=[shipped, audited(DUEL, "spins")],
        statements=[statement("dreidel", "feinerman", "it")],
        formulas=["Formulas"],
        tops=["Tops"],
        logs=["Logs"],
    )
    html, drawings = page_and_figures(found, [blank("Extra", sources=["blatt"])])
    inputs = ["Audit of published numbers", "Formulas", "Tops", "Logs"]
    assert titles(html) == [
        "Dreidel",
        "Maid",
        *inputs,
        CLOSING[0],
        "Extra",
        *CLOSING[1:],
        "Values by case",
    ]
    assert parts(html, r'<p class="question">(.*?)\?') == [
        "Dreidel",
        "Maid",
        "Do the articles’ tables hold",
        "Are the audited numbers right",
        *inputs[1:],
        "Does simulation agree with theory",
        "Extra",
    ]
    cited = parts(html.partition('class="sources"')[2], "<li>(.*?),")
    assert cited == ["Paul J. Nahin", "Ben Blatt", "Hillel Wayne", "Feinerman"]
    assert [each.name for each in drawings] == ["Dreidel", "Maid", *inputs[1:], "Extra"]
    assert "Yes. 1 number: 1 confirmed." in words(html)


@pytest.mark.parametrize(("articles", "numbers"), [(True, 1), (False, 2)])
def test_the_audits_chapter_leaves_out_what_the_articles_chapters_tell(articles, numbers):
    shipped = {"file": "published:articles.csv"}
    wrong = audited(DUEL, "spins", verdict="refuted")
    found = findings(
        config={"articles": articles},
        audit=[wrong, wrong, audited(DUEL, "spins", **shipped)],
        sums=[
            row(DUEL, source="mine", holds=True),
            row(DUEL, source="mine", holds=True, **shipped),
        ],
        unchecked=[{"source": "top", "file": "spins.csv"}],
        diagnoses={"mine": "Net."},
        remarks=["A remark."],
    )
    text = words(render_report(found).html)
    assert f"Diagnosis: Net. {numbers + 1} numbers:" in text and f"({numbers} sum" in text
    assert "A remark." in text and "not checked" not in text


@pytest.mark.parametrize(
    ("panels", "shown", "caption"),
    [("A", ["A"], "Of A."), ("ABC", ["(a) A", "(b) B"], "(a) Of A. (b) Of B.")],
)
def test_the_first_two_panels_make_the_headline(own_chapters, panels, shown, caption):
    own_chapters["dreidel"] += [blank(title, panel=panel(title)) for title in panels]
    html, drawings = page_and_figures(findings())
    assert [each.name for each in drawings] == ["headline", *panels]
    assert [plot.title for plot in Picture(drawings[0]).plots] == shown
    assert parts(html, r'src="headline".*?<figcaption>(.*?)</figcaption>') == [caption]


def test_a_sweep_follows_its_games_chapters_unless_one_of_them_draws_it(own_chapters):
    cases = [swept(f"dreidel players={n}", spins=exact(4, se=None)) for n in (2, 3)]
    found = findings(
        *cases, config={"sweeps": [{"game": "dreidel", "params": {"players": [2, 3]}}]}
    )
    own_chapters["dreidel"].append(blank("Own"))
    assert titles(render_report(found).html)[:3] == ["Own", "Dreidel: the sweeps", CLOSING[0]]
    own_chapters["dreidel"] = [
        blank("Own", plotted={(each.evidence.subject.case, "spins") for each in cases})
    ]
    html, drawings = page_and_figures(found)
    assert titles(html)[:2] == ["Own", CLOSING[0]]
    assert [each.name for each in drawings] == ["Own", "sweep_dreidel_spins_by_players"]


def test_a_sheet_is_one_chapter_under_its_answer_with_fonts_for_its_own_signs():
    html = render_sheet(blank("<style>"))
    assert parts(html, "<h1>(.*?)</h1>") == ["<style>"]
    assert "? Yes. Since. Each formula is worked out" in words(html)
    assert re.search(r"<style>\s*/\* for \d\d signs \*/", html)
