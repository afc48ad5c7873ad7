"""Which files are marked, and as what. The logs' tests are left to a stand-in."""

import json
import os
from pathlib import Path
from unittest.mock import Mock

import openpyxl
import pytest

from oddsaudit.base.errors import InputError
from oddsaudit.checking import marking, summaries
from oddsaudit.checking.result import CheckResult, in_all
from oddsaudit.checking.submissions import submissions_in
from oddsaudit.checking.summaries import check_summary
from oddsaudit.reading.logs.reader import make_log_options

LOG = "spins\n3\n1\n"
# Of two players the first takes the pot in 4 of 7 games, and a game has 4 spins on average.
SHARES = "seat,takes_pot\n1,{}\n2,{}\n"


@pytest.fixture(autouse=True)
def _in_a_folder_with_no_judge(tmp_path, monkeypatch):
    def judge(log, margin):
        return CheckResult(log.name, log.games, remarks=log.remarks, margin=margin)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(marking, "judge_log", judge)


def save(files):
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True, parents=True)
        Path(name).write_text(text)


def mark(files, trials=None, columns=None, **options):
    save(files)
    reading = make_log_options("dreidel", {"players": 2}, columns or {}, **options)
    return marking.mark(submissions_in(list(files)), reading, trials)


def names(*arguments):
    return [each.name for each in submissions_in(arguments)]


def notebook(*outputs):
    cells = [
        {"cell_type": "code", "source": "", "outputs": [{"data": {"text/html": html}}]}
        for html in outputs
    ]
    return json.dumps({"nbformat": 4, "cells": cells})


def table(*rows):
    cells = ("".join(f"<td>{cell}</td>" for cell in row) for row in rows)
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"


def test_a_file_in_a_folder_is_named_by_its_path_from_there():
    save(dict.fromkeys(["hw/Bo/out.csv", "hw/ann/run/log.csv", "hw/cy.csv", "x/cy.csv"], LOG))
    assert names("hw") == ["ann/run/log.csv", "Bo/out.csv", "cy.csv"]
    assert names("hw/ann", "hw/Bo/") == ["ann/run/log.csv", "Bo/out.csv"]
    assert names("-", "hw/cy.csv", "x/cy.csv") == ["standard input", "hw/cy.csv", "x/cy.csv"]
    assert names("x", "x/cy.csv", "x") == ["cy.csv"]


def test_what_tools_leave_behind_is_no_submission():
    litter = ".DS_Store", ".git/config", "__MACOSX/a.csv", "__pycache__/a.pyc", "~$a.xlsx"
    save({f"hw/{name}": LOG for name in (*litter, "a.csv")})
    assert names("hw") == ["a.csv"]


def test_programs_links_pipes_and_empty_folders_are_listed_and_not_opened():
    save({"hw/a.PY": LOG, "private.csv": LOG})
    Path("hw/b.csv").symlink_to("../private.csv")
    Path("hw/c").symlink_to("..")
    os.mkfifo("hw/d")
    Path("hw/e").mkdir()
    found = marking.mark(submissions_in(["hw"]), make_log_options("dreidel", {}, {}))
    link = "a link or a pipe in a folder is not opened; to check it, name it itself"
    assert [each.problems for each in found] == [
        ["a.PY: this is a program, and was not run; hand in what it prints, or run it with --run"],
        *([f"{name}: {link}"] for name in ("b.csv", "c", "d")),
        ["e: there is no file in this folder"],
    ]


def test_a_file_that_cannot_be_read_does_not_stop_the_others():
    empty, games = mark({"empty.csv": "spins\n", "games.csv": LOG}, margin="2%")
    assert (empty.source, empty.problems) == ("empty.csv", ["empty.csv: there is no game in it"])
    assert (games.source, games.games, games.margin) == ("games.csv", 2, 0.02)
    assert in_all([empty, games])["verdict"] == "unreadable"


def test_a_pattern_reads_the_files_that_it_matches_and_leaves_the_others_alone():
    files = {"a.txt": "Took 3 spins\n" * 4, "b.csv": LOG, "c.csv": "spins\n3\nx\n4\n"}
    matched, other, broken = mark(files, patterns="Took {spins}")
    assert (matched.games, matched.remarks, other.games) == (4, [], 2)
    assert other.remarks == []
    assert "line 3" in broken.problems[0]
    assert "no line matches" in broken.problems[1]


def test_an_option_is_called_ignored_only_if_no_file_used_it():
    files = {"a.csv": "length\n3\n1\n", "b.csv": LOG, "c.csv": ""}
    found = mark(files, columns={"length": "spins", "lenght": "spins"}, patterns="Took {spins}")
    remarks = [
        "ignored --pattern, since no line matches 'Took {spins}'",
        "ignored --column 'lenght', since no header reads so",
    ]
    assert [each.remarks for each in found] == [remarks, remarks, []]


def test_in_a_class_seats_from_is_only_for_logs_that_do_not_show_it():
    files = {"a.csv": "winner\n1\n2\n", "b.csv": "winner\n1\n1\n"}
    firsts = [each.remarks[-1][-1] for each in mark(files, seats_from=0)]
    [alone] = mark({"a.csv": "winner\n1\n1\n2\n"}, seats_from=0)
    assert (firsts, alone.remarks[-1][-1]) == (["1", "0"], "0")


def test_a_summary_agrees_if_every_number_is_confirmed():
    [found] = mark({"hw/a.csv": SHARES.format("57.1%", "42.9%")})
    assert (found.source, found.verdict, found.games, found.within) == ("a.csv", "agrees", 0, None)
    assert found.in_short == "A summary of 2 numbers: 2 confirmed"
    cells = [[test[name] for name in ("test", "seat", "estimate", "exact")] for test in found.tests]
    assert cells == [["audit", 1, 0.571, 4 / 7], ["audit", 2, 0.429, pytest.approx(3 / 7)]]


def test_a_summary_is_allowed_the_noise_of_the_games_that_the_user_states():
    files = {"a.csv": SHARES.format(0.58, 0.42), "b.csv": LOG}
    summary, log = mark(files, trials="1e3")
    assert (summary.verdict, summary.games) == ("inconclusive", 1000)
    assert summary.finding == "A summary of 2 numbers: 2 within noise."
    [alone] = mark({"b.csv": LOG}, trials="1e3")
    assert (log.remarks, alone.remarks) == (
        [],
        ["ignored --trials, since a log is read to its end"],
    )
    assert mark(files, trials=10**6)[0].verdict == "disagrees"
    with pytest.raises(InputError, match="trials must be a whole number"):
        mark(files, trials=0)


def test_a_refuted_number_is_shown_with_its_place_and_the_audits_diagnosis():
    [found] = mark({"a.csv": SHARES.format(0.429, 0.571)})
    assert (found.verdict, found.finding) == ("disagrees", "A summary of 2 numbers: 2 refuted.")
    assert found.evidence[0].startswith("line 2, column 2: 0.429 (players=2, takes_pot, seat 1): ")
    assert found.departure == "All 2 refuted numbers fit one slip: the other player's chance."
    assert found.in_short == f"{found.finding} {found.departure[:-1]}"


def test_a_summary_with_a_number_that_was_not_checked_does_not_agree():
    [found] = mark({"a.md": SHARES.format(0.571, 0.429) + "\nThe pot was 7.25 on average.\n"})
    assert found.verdict == "inconclusive"
    assert found.in_short.startswith(
        "A summary of 2 numbers: 2 confirmed; 1 number not checked, such as '7.25' in line 5"
    )


def test_a_summary_takes_the_options_of_the_logs():
    files = {"a.txt": "Ann got 0.571\nBo got 0.429\n", "b.csv": "seat,x\n1,0.571\n"}
    options = {"seats": "Ann,Bo", "patterns": "{seat} got {takes_pot}"}
    found = mark(files, columns={"x": "takes_pot"}, **options)
    assert [(each.verdict, len(each.numbers)) for each in found] == [("agrees", 2), ("agrees", 1)]


@pytest.mark.parametrize(
    ("text", "case"),
    [
        ("players,mean spins\n3,4.0\n", "dreidel players=3"),
        ("game,players,coins,mean spins\ndreidel_ruin,2,3,9.0\n", "dreidel_ruin players=2 coins=3"),
    ],
)
def test_a_summary_of_other_rules_is_not_marked(text, case):
    [found] = mark({"a.csv": text})
    assert found.problems == [
        f"a.csv: its numbers are about {case}, and not the rules that were given"
    ]


def test_the_means_of_several_runs_are_a_summary():
    files = {"a.csv": "mean spins\n3.98\n4.03\n", "b.csv": "trials,mean spins\n900,4.0\n900,4.1\n"}
    assert [len(each.numbers) for each in mark(files, trials=1000)] == [2, 2]


@pytest.mark.parametrize("trials", [None, 1000])
def test_a_short_log_with_a_bad_line_is_not_refuted_as_a_table_of_means(trials):
    [found] = mark({"a.csv": "winnings_1,winnings_2\n2,0\n0.5,1.5\nNA,NA\n3,-1\n"}, trials)
    assert (found.verdict, len(found.problems)) == ("unreadable", 1)
    assert "line 4" in found.problems[0]


def test_a_summary_that_cannot_be_read_is_told_why():
    [found] = mark({"a.csv": SHARES.replace("1,{}", "5,0.5").format(0.5)})
    assert found.problems[0].startswith("a.csv, line 2")
    assert "If each row is one whole game" in found.problems[-1]


@pytest.mark.parametrize("summary", [[["mean spins"], [4.5]], [["players", "length"], [2, 4.5]]])
def test_the_games_that_a_notebook_shows_do_not_hide_its_summary(summary):
    games = table(["spins"], [3], [1], [7])
    log, numbers = mark({"a.ipynb": notebook(games, table(*summary))}, columns={"length": "spins"})
    assert (log.games, numbers.source, numbers.verdict) == (3, "a.ipynb, summary", "disagrees")


def test_a_notebook_of_games_alone_has_one_line():
    [log] = mark({"a.ipynb": notebook(table(["spins"], [3], [1], [7]))})
    assert (log.source, log.games) == ("a.ipynb", 3)


def test_a_sheet_that_cannot_be_read_does_not_stop_the_others():
    book = openpyxl.Workbook()
    for sheet, cells in (book.active, [3, 1, 7]), (book.create_sheet("Bad"), [3, "x", 1, 2]):
        for cell in "spins", *cells:
            sheet.append([cell])
    book.save("a.xlsx")
    found = marking.mark(
        submissions_in(["a.xlsx"]), make_log_options("dreidel", {"players": 2}, {})
    )
    assert [(each.games, bool(each.problems)) for each in found] == [(3, False), (0, True)]


def test_each_result_has_its_files_name_from_the_folder():
    files = {
        "a.py": "",
        "b/empty.csv": "",
        "b/log.csv": LOG,
        "b/sums.csv": SHARES.format(0.429, 0.571),
    }
    files["c.csv"] = "players,mean spins\n3,4.0\n"
    save({f"hw/{name}": text for name, text in files.items()})
    found = marking.mark(submissions_in(["hw"]), make_log_options("dreidel", {"players": 2}, {}))
    assert [each.source for each in found] == list(files)
    assert found[3].departure.startswith("All 2 refuted numbers fit one slip")


def test_a_folder_that_cannot_be_listed_or_is_empty_gets_its_line(monkeypatch):
    def refuse(_):
        raise PermissionError(13, "Permission denied")

    Path("hw").mkdir()
    assert names("hw") == ["hw"]
    monkeypatch.setattr(os, "scandir", refuse)
    assert submissions_in(["hw"]) == [("hw", "hw", "cannot be read (Permission denied)")]


def test_a_summary_is_of_the_given_game_though_another_has_its_words():
    Path("coin.py").write_text(
        'METRICS = {"spins": "count"}\ndef start(score):\n    score("spins", 3)\n'
    )
    save({"a.csv": "mean spins\n3.00\n"})
    [found] = marking.mark(submissions_in(["a.csv"]), make_log_options("coin.py", {}, {}))
    assert found.verdict == "agrees"


def test_a_refutation_ends_with_its_hint_if_it_has_one():
    hinted, plain = mark({"a.csv": SHARES.format(0.429, 0.571), "b.csv": "mean spins\n73.19\n"})
    assert "; hint: " in hinted.evidence[0]
    assert plain.evidence[0].endswith(plain.numbers[0]["reason"])


def test_numbers_that_were_read_in_doubt_are_counted():
    [found] = mark(
        {"a.txt": "Dreidel, 1000 games\nPlayer 2: won 420 games (42%)\nAverage spins: 4.05\n"}
    )
    assert found.gaps[-1] == "1 number read in doubt"


def test_an_audited_number_has_no_interval_among_the_tests():
    [found] = mark({"a.csv": SHARES.format(0.58, 0.42)}, trials=1000)
    row = found.numbers[0] | {"low": 0.5, "high": 0.6}  # as for a truth that was simulated
    test = summaries._as_test(row, Mock(printed=Mock(value=0.58)))
    assert (test["low"], test["high"]) == (None, None)


def test_whole_numbers_without_a_count_of_their_own_are_not_taken_for_means():
    save({"a.csv": "mean spins\n3\n7\n"})
    with pytest.raises(InputError, match="these may be single games"):
        check_summary("a.csv", "a.csv", make_log_options("dreidel", {"players": 2}, {}), 1000)


def test_only_a_notebook_is_searched_for_a_summary_when_all_its_games_read(monkeypatch):
    monkeypatch.setattr(summaries, "check_summary", lambda _, name, *rest: CheckResult(name))
    found = mark({"a.ipynb": notebook(table(["spins"], [3], [1], [7])), "b.csv": LOG})
    assert [each.source for each in found] == ["a.ipynb", "a.ipynb, summary", "b.csv"]


def test_a_pipe_is_not_read_a_second_time():
    os.mkfifo("pipe")
    save({"-": LOG})
    assert not any(map(marking._can_be_read_again, submissions_in(["pipe", "-"])))
