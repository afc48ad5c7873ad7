"""The sample files and the shipped claims read to what they print."""

import csv
import re
import subprocess
import sys
from pathlib import Path

import pytest

from oddsaudit import published
from oddsaudit.base.errors import InputError
from oddsaudit.claims.table import audit_claims
from oddsaudit.model.registry import game_names, parameters_of
from oddsaudit.model.tables import to_csv
from oddsaudit.reading.claims.labels import read_label
from oddsaudit.reading.claims.reader import read_claims
from oddsaudit.reading.claims.vocabulary import vocabulary
from tests.reading.tables import brief

INPUTS = Path(__file__).parents[1] / "data" / "inputs"
REFERENCE = Path(__file__).parents[2] / "docs" / "claims-files.md"


def meanings(claims):
    return [(c.case, c.key, c.level, c.printed.value, c.printed.unit) for c in claims]


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("side_by_side.csv", slice(0, 52)),
        ("semicolons_title_cp1252.csv", slice(0, 12)),
        ("dreidel_triangle.tsv", slice(-14, None)),
    ],
)
def test_a_wide_sample_says_what_the_long_form_says(name, rows):
    claims = read_claims(INPUTS / name).claims
    assert meanings(claims) == meanings(read_claims(published.ARTICLES).claims[rows])
    assert {claim.source for claim in claims} == {name}


def test_the_markdown_sample_keeps_its_wrong_cells():
    assert brief(read_claims(INPUTS / "two_wrong_cells.md")) == [
        f"old_maid pairs={pairs} {metric}_wins {value}"
        for pairs, *values in [
            (2, 0.6, "4/15"),
            (4, 0.543, 0.343),
            (5, 0.585, 0.232),
            (6, 0.476, 0.381),
        ]
        for metric, value in zip(["dealer", "maid_holder"], values, strict=True)
    ]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("even_deck.csv", "line 3, column 1: a deck has an odd number of cards"),
        ("cards_and_pairs_differ.csv", "line 2, column 1: 9 cards are 4 pairs"),
    ],
)
def test_a_bad_sample_is_refused_with_its_line(name, message):
    with pytest.raises(InputError) as caught:
        read_claims(INPUTS / name)
    (problem,) = caught.value.problems
    assert problem.startswith(f"{name}, {message}")


def test_a_file_without_any_number_is_refused():
    with pytest.raises(InputError, match="there is no number to check"):
        read_claims(INPUTS / "spin_log.txt")


@pytest.mark.parametrize("name", ["articles.csv", "literature.csv"])
def test_a_shipped_file_gives_one_claim_for_each_row(name):
    path = published.FOLDER / name
    rows = list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))
    reading = read_claims(path)
    assert reading.remarks == ()
    assert [
        (c.source, c.case.game, c.key.metric, c.printed.text, str(c.trials or ""), c.note)
        for c in reading.claims
    ] == [(r["source"], r["game"], r["metric"], r["printed"], r["trials"], r["note"]) for r in rows]


def test_the_audits_own_csv_reads_back(read):
    claims = read(
        "source;params;metric;seat;level;printed;trials;note\n"
        "=Ann;cards=9;dealer_wins;;;54,3 %;1000;+1 for 'this'\n"
        "@Bob;players=2;winnings;2;;-0.143*;;\n"
        "Cy;pairs=2;pairs_left;;1;2/5;;- or not\n"
    ).claims
    again = read(to_csv(audit_claims(claims).table)).claims
    assert meanings(again) == meanings(claims)
    assert [(c.source, c.printed, c.trials, c.note) for c in again] == [
        (c.source, c.printed, c.trials, c.note) for c in claims
    ]


def test_reading_text_imports_no_heavy_library():
    program = (
        "import sys; from oddsaudit.reading.claims.reader import read_claims;"
        "read_claims(sys.argv[1]);"
        "print({'pandas', 'scipy', 'numba', 'numpy', 'openpyxl'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", program, INPUTS / "side_by_side.csv"]
    assert subprocess.check_output(command, text=True).strip() == "set()"


def test_the_reference_pages_examples_are_right(read):
    examples = re.findall(r"```csv\n(.*?)```", REFERENCE.read_text(encoding="utf-8"), re.DOTALL)
    claims = [claim for example in examples for claim in read(example).claims]
    assert list(audit_claims(claims).table["verdict"]) == ["confirmed"] * 10


def test_every_name_on_the_reference_page_means_its_metric():
    page = REFERENCE.read_text(encoding="utf-8").split("## Names")[1].split("## Numbers")[0]
    rows = re.findall(r"^\| (?:`(\w+)` )?\| `(\w+)` \| (.*) \|$", page, re.MULTILINE)
    assert len(rows) >= 13
    game = None
    for named_game, metric, names in rows:
        game = named_game or game
        for name in [metric, *names.split(", ")]:
            assert vocabulary(game).metric(read_label(name, game).words).name == metric


@pytest.mark.parametrize("game", game_names())
def test_no_spelling_of_a_metric_means_anything_else(game):
    for metric in parameters_of(game).METRICS:
        for spelling in (metric.name, metric.title, *metric.aliases):
            assert vocabulary(game).metric(read_label(spelling, game).words) == metric
