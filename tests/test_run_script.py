"""./run, with a stand-in for micromamba that records what it is asked."""

import shutil
import subprocess

import pytest

from tests.project import ROOT

MICROMAMBA = """#!/bin/sh
echo made >> "$(dirname "$0")/calls"
echo chatter
[ -e "$(dirname "$0")/offline" ] && exit 1
while [ "$1" != --prefix ]; do shift; done
mkdir -p "$2/bin" && printf '#!/bin/sh\\n' > "$2/bin/python" && chmod +x "$2/bin/python"
"""


@pytest.fixture
def run(tmp_path):
    checkout = tmp_path / "my checkout"
    checkout.mkdir()
    for name in "run", "environment.yml", "pyproject.toml":
        shutil.copy(ROOT / name, checkout)
    (tmp_path / "micromamba").write_text(MICROMAMBA)
    (tmp_path / "micromamba").chmod(0o755)
    environment = {"PATH": f"{tmp_path}:/usr/bin:/bin"}
    return lambda *command: subprocess.run(
        [checkout / "run", *command],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
        check=False,
    )


def test_the_environment_is_made_once_and_again_when_its_recipe_changes(run, tmp_path):
    assert run("pwd").stdout == f"{tmp_path}\n"
    assert run("sh", "-c", "exit 7").returncode == 7
    assert (tmp_path / "calls").read_text() == "made\n"
    with (tmp_path / "my checkout" / "environment.yml").open("a") as recipe:
        recipe.write("# changed\n")
    run("true")
    assert (tmp_path / "calls").read_text() == "made\n" * 2


def test_a_failed_setup_runs_nothing_and_is_tried_again(run, tmp_path):
    (tmp_path / "offline").touch()
    failed = run("pwd")
    assert (failed.returncode, failed.stdout) == (3, "")
    (tmp_path / "offline").unlink()
    assert run("pwd").returncode == 0
