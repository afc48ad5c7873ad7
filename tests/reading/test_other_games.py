"""A game that is added changes the reading of no other game's tables."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.project import ROOT, Project

PAGE = (ROOT / "docs" / "add-a-game.md").read_text()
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
def test_the_samples_read_the_same_with_the_docs_toy_game_installed(tmp_path, parameter):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    toy = tmp_path / "scripts" / "oddsaudit" / "games" / "first_six"
    toy.mkdir()
    for name, code in re.findall(r"`first_six/(\S+)`:\n\n```python\n(.*?)```", PAGE, re.DOTALL):
        (toy / name).write_text(code.replace("    players:", f"    {parameter}\n    players:"))
    (tmp_path / "turns.csv").write_text("cards,dealer wins,turns\n5,60%,2.0\n")
    (tmp_path / "toy.csv").write_text(f"players,{'turns' if parameter else 'note'},throws\n2,3,6\n")

    *others, own = readings(tmp_path, tmp_path / "turns.csv", tmp_path / "toy.csv")
    assert others == readings(ROOT, tmp_path / "turns.csv")
    assert "metric='turns'" in others[-1]
    assert f"first_six players=2{' turns=3' if parameter else ''}'" in own
