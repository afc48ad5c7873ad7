"""A game that is added changes the reading of no other game's tables."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.project import ROOT, Project
from tests.reading import test_layouts

TOY = ROOT / "tests" / "data" / "game_folder" / "first_six"
SAMPLES = sorted(path for path in (ROOT / "tests" / "data" / "inputs").rglob("*") if path.is_file())
SHOW_READINGS = """
import sys
from oddsaudit.base.errors import InputError
from oddsaudit.reading.claims.reader import read_claims

for path in sys.argv[1:]:
    try:
        print(path, read_claims(path))
    except InputError as error:
        print(path, [problem.partition(": ")[0] for problem in error.problems])
"""


def readings(folder, *paths):
    command = [sys.executable, "-c", SHOW_READINGS, *SAMPLES, *paths]
    return subprocess.check_output(command, env=Project(folder).environment, text=True).splitlines()


@pytest.mark.parametrize("parameter", ["", "turns: Annotated[int, whole(1, 9)] = 1"])
def test_the_samples_read_the_same_with_a_toy_game_installed(tmp_path, parameter):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    toy = tmp_path / "scripts" / "oddsaudit" / "games" / "first_six"
    declared = shutil.copytree(TOY, toy) / "parameters.py"
    declared.write_text(
        declared.read_text().replace("    players:", f"    {parameter}\n    players:")
    )
    (tmp_path / "turns.csv").write_text("cards,dealer wins,turns\n5,60%,2.0\n")
    (tmp_path / "toy.csv").write_text(f"players,{'turns' if parameter else 'note'},throws\n2,3,6\n")

    *others, own = readings(tmp_path, tmp_path / "turns.csv", tmp_path / "toy.csv")
    assert others == readings(ROOT, tmp_path / "turns.csv")
    assert "metric='turns'" in others[-1]
    assert f"first_six players=2{' turns=3' if parameter else ''}'" in own


# Each of its names is a word that the reader, or another game, uses in another sense.
RIVAL = """
from typing import ClassVar
from oddsaudit.model.game import GameParameters, Kind, Metric

class Parameters(GameParameters):
    TITLE: ClassVar[str] = "A rival"
    METRICS: ClassVar[tuple[Metric, ...]] = (
        Metric("total", Kind.MEAN, "Total"),
        Metric("cards", Kind.DISTRIBUTION, "Cards"),
        Metric("games", Kind.DISTRIBUTION, "Games"),
        Metric("rolls", Kind.DISTRIBUTION, "Rolls", aliases=("game length",)),
    )
    players: int = 2
    n: int = 1
    p: float = 0.5

    def nanoseconds(self):
        return 1
"""
SHOW_CLAIMS = """
import io, json, sys
from oddsaudit.base.errors import InputError
from oddsaudit.reading.claims.reader import read_claims
from tests.reading.tables import brief

for text, options in json.load(sys.stdin):
    try:
        reading = read_claims(io.StringIO(text), **options)
        print(json.dumps([brief(reading), [claim.doubt for claim in reading.claims]]))
    except InputError as error:
        print(json.dumps([[], error.problems]))
"""


@pytest.fixture(scope="module")
def with_rival(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rival")
    shutil.copytree(ROOT / "scripts", folder / "scripts")
    game = folder / "scripts" / "oddsaudit" / "games" / "a_rival"  # it comes first in any tie
    game.mkdir()
    (game / "__init__.py").touch()
    (game / "parameters.py").write_text(RIVAL)
    return folder


def claims_in(folder, *inputs):
    """For each text with its options, the claims in brief, and their doubts or the refusal."""
    output = subprocess.check_output(
        [sys.executable, "-c", SHOW_CLAIMS],
        input=json.dumps(inputs),
        env=Project(folder).environment,
        cwd=ROOT,
        text=True,
    )
    return list(map(json.loads, output.splitlines()))


def test_metrics_named_total_cards_and_games_change_no_other_games_reading(with_rival):
    tables = [case[0] for case in (*test_layouts.READ.values(), *test_layouts.NOT_CHECKED.values())]
    tables += [
        "Players,Player 1,Player 2,Total\n2,1.143,0.857,2",
        "Cards,Games,Dealer wins\n9,1000,54.1%",
        "Dealer wins\nCards,Value\n9,54.3%",
        "Cards: 9\nGames: 1000\nDealer wins: 54.1%",
        "Cards 5 9\nGames 100 100\nTurns 2.0 3.3",
    ]
    tables += [path.read_text(encoding="utf-8") for path in SAMPLES if path.suffix == ".md"]
    inputs = [(table, {}) for table in tables]
    pairs = zip(claims_in(ROOT, *inputs), claims_in(with_rival, *inputs), strict=True)
    read = [(alone, beside) for alone, beside in pairs if alone[0]]
    assert len(read) > 80
    assert [beside for alone, beside in read if beside != alone] == []


def test_a_games_own_names_come_before_the_readers(with_rival):
    tables = ["n,p,Total,Mean games,Cards\n500,0.25,7.5,3.5,2.5", "n = 500\np,0.25\nTotal,7.5"]
    wide, turned = claims_in(with_rival, *((table, {"game": "a_rival"}) for table in tables))
    numbers = ["total 7.5", "games 3.5", "cards 2.5"]
    assert wide == [[f"a_rival n=500 p=0.25 {number}" for number in numbers], [""] * 3]
    assert turned == [wide[0][:1], [""]]


def test_a_table_that_two_games_read_is_in_doubt_until_one_is_named(with_rival):
    table = "Players,Game length\n2,4.5"
    inputs = (table, {}), (table, {"game": "dreidel"}), (f"Dreidel\n{table}", {})
    (_, (doubt,)), *named = claims_in(with_rival, *inputs)
    assert "can be a_rival, dreidel or old_maid; name it, as in --game" in doubt
    assert named == [[["dreidel players=2 spins 4.5"], [""]]] * 2
