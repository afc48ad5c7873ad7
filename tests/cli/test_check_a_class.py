"""A folder of mixed submissions, marked by one command."""

import gzip
import json
import random
import re
import runpy
from pathlib import Path

import pandas as pd
import pytest
from pypdf import PdfReader

import oddsaudit as package
from benchmarks.suite import FOLDER
from tests.cli.typing_in import oddsaudit

pytestmark = pytest.mark.xdist_group("check")
GAMES = runpy.run_path(str(FOLDER / "dreidel.py"))["games"]
COLOURS = ["Red", "Green", "Blue", "Gold"]
TRAP = "from pathlib import Path\nPath('was_run').touch()\n"
DICE = '''"""Rolls until a six"""
METRICS = {"rolls": "count"}
def start():
    return 0
def turn(rng, score):
    score("rolls")
    return None if rng.randint(1, 6) == 6 else 0
'''


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("class").mkdir()


def played(seed, mistake="none", games=4000):
    return pd.DataFrame(GAMES(mistake, games, seed))[["takes_pot", "spins"]]


def notebook(kind, output):
    cell = {"cell_type": "code", "source": TRAP, "outputs": [{"data": {kind: output}}]}
    return json.dumps({"nbformat": 4, "cells": [cell]})


def shares(games):
    counts = games["takes_pot"].value_counts(normalize=True).sort_index()
    return pd.DataFrame({"seat": counts.index, "takes_pot": counts.to_numpy().round(4)})


def sentences(games):
    rows = games.to_numpy()
    return "".join(f"{COLOURS[seat - 1]} wins after {spins} spins\n" for seat, spins in rows)


LOGS = {
    "plain.csv": lambda games: games.to_csv(),
    "zero.tsv": lambda games: (games - [1, 0]).to_csv(sep="\t", index=False),
    "sorted.csv": lambda games: games.sort_values("spins").to_csv(sep=";", index=False),
    "lines.jsonl": lambda games: games.to_json(orient="records", lines=True),
    "packed.csv.gz": lambda games: gzip.compress(games.to_csv(index=False).encode()),
    "sentences.txt": sentences,
    "printed.ipynb": lambda games: notebook("text/plain", sentences(games)),
    "shown.ipynb": lambda games: notebook("text/html", games.to_html()),
}
SUMMARIES = {
    "shares.csv": lambda games: shares(games).to_csv(index=False),
    "shares.html": lambda games: shares(games).to_html(index=False),
    "shares.ipynb": lambda games: notebook("text/html", shares(games).to_html(index=False)),
}
UNREADABLE = {
    "dreidel.py": (TRAP, "--run"),
    "empty.csv": ("", "no game"),
    "photo.png": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "a picture"),
    "headers.csv": ("a,b\n2,3\n1,7\n4,2\n", "--column"),
    "names.csv": ("winner\nAnn\nBo\nCy\nDi\n", "--seats"),
    "typo.csv": ("spins\n3\nfour\n5\n", "line 3"),
    "names_rules.csv": ("game,metric,printed\nclass/x/dreidel.py,spins,4.0\n", "unknown game"),
    "old.ipynb": ('{"nbformat": 3, "worksheets": [{"cell_type": "code"}]}', "save it again"),
}


def hand_in(name, content):
    Path("class", name).parent.mkdir(exist_ok=True)
    Path("class", name).write_bytes(content.encode() if isinstance(content, str) else content)


def roster(out):
    lines = out.split("\n\n")[0].splitlines()[2:]
    return {line.split()[0]: line for line in lines}


def test_thirty_mixed_submissions_are_marked_by_one_command():
    due = {}
    for seed, (name, write) in enumerate((LOGS | SUMMARIES).items()):
        hand_in(f"right/{name}", write(played(seed)))
        hand_in(f"wrong/{name}", write(played(seed, "second_seat_starts", 400)))
        due[f"right/{name}"] = "agrees" if name in LOGS else "inconclusive"
        due[f"wrong/{name}"] = "disagrees"
    for name, (content, _) in UNREADABLE.items():
        hand_in(f"x/{name}", content)
        due[f"x/{name}"] = "unreadable"
    status, out, err = oddsaudit(
        *("check", "dreidel", "players=4", "class", "--margin", "7%", "--trials", 4000),
        *("--seats", ",".join(COLOURS), "--pattern", "{winner} wins after {spins} spins"),
    )
    lines = roster(out)
    assert (len(due), status, Path("was_run").exists()) == (30, 2, False)
    assert {name: line.split()[1] for name, line in lines.items()} == due
    assert all(remedy in lines[f"x/{name}"][20:] for name, (_, remedy) in UNREADABLE.items())
    assert not re.search("^note: .*ignored --", err, re.MULTILINE)
    assert err.count("'takes_pot' were taken to count from 0") == 1
    assert "right/zero.tsv and 1 more: the seats" in err


def test_a_class_is_marked_by_a_rules_file_and_no_other_file_is_run():
    def rolls(sides):
        rng = random.Random(sides)
        lengths = (next(n for n in range(1, 999) if rng.random() < 1 / sides) for _ in range(4000))
        return "\n".join(map(str, ["rolls", *lengths]))

    Path("die.py").write_text(DICE)
    files = {"a.csv": rolls(6), "b.csv": rolls(4), "c.csv": "mean rolls\n6.0\n"}
    files |= {"d.csv": "mean rolls\n5.0\n", "e.csv": "game,mean rolls\nclass/die.py,6.0\n"}
    for name, content in (files | {"die.py": TRAP + DICE}).items():
        hand_in(name, content)
    status, out, _ = oddsaudit("check", "die.py", "class", "--margin", 0.07, "--pdf", "marks.pdf")
    verdicts = ["agrees", "disagrees", "agrees", "disagrees", "unreadable", "unreadable"]
    assert (status, [line.split()[1] for line in roster(out).values()]) == (2, verdicts)
    pages = [page.extract_text() for page in PdfReader("marks.pdf").pages][1:]
    for name, verdict, page in zip(roster(out), verdicts, pages, strict=True):
        assert (page.split()[0], verdict in page) == (name, True)
    with pytest.warns(UserWarning, match=r"e\.csv|die\.py"):
        found = package.check("die.py", "class", margin="7%").attrs
    assert [line["verdict"] for line in found["roster"]] == verdicts
    assert not Path("was_run").exists()


def test_the_pdf_may_not_replace_a_file_that_was_handed_in():
    hand_in("ann.pdf", "%PDF-")
    status, _, err = oddsaudit("check", "dreidel", "class", "--pdf", "class/ann.pdf")
    assert (status, "this is an input" in err) == (2, True)
