"""values.tex and values.yml."""

import os
import re
import shutil
import subprocess
from contextlib import chdir

import pytest
import yaml
from scipy.stats import beta

from oddsaudit.model.game import Key
from oddsaudit.model.registry import parse_identity
from oddsaudit.report.values import case_key, value_files
from tests.project import pdf_pages
from tests.report.building import findings_of

DOCUMENT = r"""\documentclass{article}\input{values.tex}\begin{document}
Chance \oddsaudit{KEY}, seed \oddsaudit{build.seed},
\def\b{build}\edef\x{\oddsaudit{\b.games}}games \x.
\end{document}"""
DEALER = "old_maid.pairs_2.dealer_wins"


def build(folder, *sweeps):
    with chdir(folder):
        findings = findings_of(articles=False, seed=2**100, sweeps=list(sweeps))
    return findings, value_files(findings, "exact_changed")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return build(
        tmp_path_factory.mktemp("values"),
        {"game": "old_maid", "params": {"cards": 5}, "metrics": ["dealer_wins"], "trials": 1000},
        {"game": "dreidel", "params": {"players": 2}, "metrics": ["winnings"], "trials": 1},
        {
            "game": "old_maid",
            "params": {"players": 6, "deck": "joker"},
            "metrics": ["turns"],
            "trials": 1,
        },
    )


def flattened(tree, path=""):
    if not isinstance(tree, dict):
        return {path[1:]: tree}
    return {k: v for name in tree for k, v in flattened(tree[name], f"{path}.{name}").items()}


def test_each_number_has_its_exact_value_estimate_and_an_interval_rounded_outwards(built):
    findings, files = built
    values = yaml.safe_load(files["values.yml"])
    build = {"verdict": "exact changed", "seed": str(2**100), "games": "1002", "run": "0"}
    assert values["build"] == build | {"alpha": "0.01"}
    wins, tail = findings.evidence[0].tally.hits[Key("dealer_wins")], 0.01 / 5 / 2
    low, high = beta.ppf(tail, wins, 1001 - wins), beta.isf(tail, wins + 1, 1000 - wins)
    assert values["old_maid"]["pairs_2"]["dealer_wins"] == {
        "exact": "0.6",
        "fraction": "3/5",
        "estimate": f"{wins / 1000:.3f}",
        "low": f"{low - 0.0005:.3f}",
        "high": f"{high + 0.0005:.3f}",
        "games": "1000",
        "test": "binomial",
        "verdict": "inconclusive",
    }
    second_seat = values["dreidel"]["players_2"]["winnings"]["seat_2"]
    assert (second_seat["exact"], second_seat["fraction"]) == ("0.857143", "6/7")
    unsolved = values["old_maid"]["deck_joker-players_6"]["turns"]
    assert (list(unsolved), unsolved["verdict"]) == (
        ["estimate", "games", "test", "verdict"],
        "no exact value",
    )


def test_both_files_hold_the_same_values(built):
    _, files = built
    in_tex = dict(re.findall(r"^\\value\{(.*)\}\{(.*)\}%$", files["values.tex"], re.MULTILINE))
    assert in_tex == flattened(yaml.safe_load(files["values.yml"]))


def test_a_key_stays_when_the_sweep_grows_by_values_or_by_parameters(built, tmp_path):
    grown = {"players": [2, 3], "pairs": [1, 2], "first": [1, 2]}
    sweep = {"game": "old_maid", "params": grown, "metrics": ["dealer_wins"], "trials": 1000}
    before, after = (
        flattened(yaml.safe_load(b[1]["values.yml"])) for b in (built, build(tmp_path, sweep))
    )
    for part in "exact", "estimate":
        assert after[f"{DEALER}.{part}"] == before[f"{DEALER}.{part}"]


@pytest.mark.parametrize(
    ("case", "key"),
    [
        ("dreidel players=4 hay=0.5 ante=1", "hay_0p5-players_4"),
        ("dreidel players=4 hay=1/3", "hay_1over3-players_4"),
        ("dreidel_ruin stacks=3+5 out=at_zero", "out_at_zero-players_2-stacks_3plus5"),
    ],
)
def test_a_key_is_a_name_in_quarto_pandoc_and_typst(case, key):
    assert case_key(parse_identity(case)) == key


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_prints_a_value_and_stops_at_a_wrong_key(built, tmp_path):
    def compiled(key):
        (tmp_path / "paper.tex").write_text(DOCUMENT.replace("KEY", key))
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
        environment = os.environ | {"max_print_line": "200"}
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    (tmp_path / "values.tex").write_text(built[1]["values.tex"])
    assert compiled(f"{DEALER}.fraction").returncode == 0
    assert f"Chance 3/5, seed {2**100}, games 1002." in pdf_pages(tmp_path / "paper.pdf")[0]
    failed = compiled(f"{DEALER}.exakt")
    assert failed.returncode == 1
    assert f"values.tex has no key {DEALER}.exakt" in failed.stdout
