"""What an audit tells of the numbers that it did not check, and the ways to take it away."""

import csv
import io
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest

import oddsaudit as library
from tests.cli.typing_in import oddsaudit

ARTICLE = "cards,dealer wins\n9,54.3%\n11,55.8%\n\nWith 13 cards the dealer wins 45.3% of games.\n"
ODD_SOURCE = r"[a]_ & b% | *c* #1 $x^2$ {\é} <~> 日本"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("article.txt").write_text(ARTICLE)


def test_a_number_not_checked_is_listed_and_counted_and_fails_only_a_strict_audit():
    status, out, err = oddsaudit("audit", "article.txt")
    assert status == 0
    assert "line 5" in out and "45.3%" in out
    assert err.splitlines()[-1].endswith("not checked")
    assert oddsaudit("audit", "article.txt", "--strict").status == 2
    assert oddsaudit("audit", "-", "--strict", stdin="cards,dealer wins\n9,54.3%\n").status == 0


@pytest.mark.parametrize("form", ["csv", "json", "markdown", "latex"])
def test_no_format_hides_what_was_not_checked(form):
    _, out, err = oddsaudit("audit", "article.txt", "--format", form)
    assert "45.3" in err and "45.3" not in out


def test_a_file_in_which_nothing_is_checked_does_not_pass():
    status, _, err = oddsaudit("audit", "-", stdin="The dealer wins 45.3% of games.\n")
    assert status == 2
    assert "45.3%" in err


def test_a_template_reads_back_and_its_completed_rows_are_judged():
    oddsaudit("audit", "article.txt", "--template", "t.csv")
    assert oddsaudit("audit", "t.csv").err.splitlines()[-1].startswith("3 numbers: 2 confirmed, 1")
    rows = pd.read_csv("t.csv", dtype=str)
    unread = rows["printed"] == "45.3%"
    assert rows.loc[unread, "note"].item() == "With 13 cards the dealer wins 45.3% of games."
    rows.loc[unread, ["params", "metric"]] = "cards=13", "dealer_wins"
    rows.to_csv("t.csv", index=False)
    status, out, _ = oddsaudit("audit", "t.csv")
    assert status == 1
    assert "45.3% is refuted" in out


def test_a_template_never_replaces_a_file():
    Path("t.csv").write_text("my work")
    status, _, err = oddsaudit("audit", "article.txt", "--template", "t.csv")
    assert (status, Path("t.csv").read_text()) == (2, "my work")
    assert "this file exists" in err


def test_a_word_with_an_equals_sign_is_a_parameter_unless_it_is_a_file():
    Path("players=3").write_text("cards,seat 3 loses\n5,6.7%\n")
    Path("t.csv").write_text("cards,seat 1 loses\n5,43.3%\n")
    assert "3" in oddsaudit("audit", "players=3").err
    Path("players=3").unlink()
    assert oddsaudit("audit", "t.csv").status == 1
    assert oddsaudit("audit", "t.csv", "players=3").status == 0


def test_python_gets_a_frame_audited_with_all_that_the_command_says():
    frame = pd.DataFrame({"n": [3], "Player 1": ["1.361"], "Player 2": ["0.956"]})
    frame = frame.assign(**{"Player 3": ["0.680"], "luck": ["7.5"]})
    found = library.audit(frame, game="dreidel", columns={"n": "players"}, penalty=1)
    assert list(found["verdict"]) == ["confirmed", "refuted", "confirmed"]
    assert [number["printed"] for number in found.attrs["unchecked"]] == ["7.5"]
    assert [total["printed"] for total in found.attrs["failed_sums"]] == ["2.997"]
    assert len(library.audit(io.StringIO(ARTICLE))) == 2


def test_several_sources_end_in_a_roster():
    Path("wrong.csv").write_text("cards,dealer wins\n9,45.3%\n11,55.8%\n")
    Path("right.csv").write_text("cards,dealer wins\n9,54.3%\n")
    lines = oddsaudit("audit", "wrong.csv", "right.csv").out.strip().splitlines()
    assert [" ".join(line.split())[:30] for line in lines[-2:]] == [
        "wrong.csv 2 1 of 2 is refuted.",
        "right.csv 1 Yes.",
    ]


def odd_table(form, source=ODD_SOURCE):
    text = io.StringIO()
    rows = [[name, "old_maid", "pairs=4", "dealer_wins", "54.3%"] for name in (source, "other")]
    csv.writer(text).writerows([["source", "game", "params", "metric", "printed"], *rows])
    return oddsaudit("audit", "-", "--format", form, stdin=text.getvalue()).out


@pytest.mark.parametrize("form", ["table", "csv", "json", "markdown", "latex"])
def test_no_format_passes_a_control_character_on(form):
    assert odd_table(form, "a\x1b[2J\x9bb\x07\u202e").replace("\n", "").isprintable()


def test_markdown_keeps_its_columns_and_a_users_text():
    from markdown_it import MarkdownIt

    page = MarkdownIt().enable("table").render(odd_table("markdown"))
    [table] = pd.read_html(io.StringIO(page))
    assert list(table["source"]) == [ODD_SOURCE, "other"]
    assert list(table["metric"]) == ["dealer_wins"] * 2


def test_latex_escapes_what_it_would_obey():
    row = odd_table("latex").splitlines()[4]
    assert row.startswith("{[a]")
    assert all(escaped in row for escaped in (r"\&", r"\%", r"\#", r"\$", r"dealer\_wins"))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_latex_compiles_with_no_package():
    document = rf"\documentclass{{article}}\begin{{document}}{odd_table('latex')}\end{{document}}"
    Path("t.tex").write_text(document)
    subprocess.run(["pdflatex", "-halt-on-error", "t.tex"], check=True, capture_output=True)
