"""./run, with a stand-in for micromamba that records what it is asked."""

import platform
import re
import shutil
import subprocess
import tomllib

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.project import ROOT

MICROMAMBA = """#!/bin/sh
here=$(dirname "$0")
echo chatter
while [ "$1" != --prefix ]; do shift; done
echo "${4##*/}" >> "$here/calls"
mkdir -p "$2/bin" "$2/conda-meta"
[ -e "$here/offline" ] && exit 1
cp "$here/fake-python" "$2/bin/python"
"""
PYTHON = """#!/bin/sh
case "$*" in
    *version_info*) echo 3.13 ;;
    *pins) printf '# Every version in use on %s.\\n- python==3.13.9\\n' "$(uname -sm)" ;;
esac
"""
PINS = "# Every version in use on {}.\n- python==3.13.1\n- pip:\n  - numpy==2.2.0\n"
PLATFORM = f"{platform.system()} {platform.machine()}"


@pytest.fixture
def run(tmp_path):
    checkout = tmp_path / "my checkout"
    checkout.mkdir()
    for name in "run", "environment.yml", "pyproject.toml":
        shutil.copy(ROOT / name, checkout)
    (checkout / "environment.lock.yml").write_text(PINS.format(PLATFORM))
    for name, script in ("micromamba", MICROMAMBA), ("fake-python", PYTHON):
        (tmp_path / name).write_text(script)
        (tmp_path / name).chmod(0o755)
    return lambda *command, path=f"{tmp_path}:/usr/bin:/bin": subprocess.run(
        [checkout / "run", *command],
        cwd=tmp_path,
        env={"PATH": path, "HOME": str(tmp_path)},
        capture_output=True,
        text=True,
        check=False,
    )


def test_the_environment_is_made_once_and_again_when_its_recipe_changes(run, tmp_path):
    assert run("pwd").stdout == f"{tmp_path}\n"
    assert run("sh", "-c", "exit 7").returncode == 7
    assert (tmp_path / "calls").read_text() == "environment.lock.yml\n"
    with (tmp_path / "my checkout" / "environment.yml").open("a") as recipe:
        recipe.write("# changed\n")
    run("true")
    assert (tmp_path / "calls").read_text() == "environment.lock.yml\n" * 2
    assert len(list(tmp_path.glob("*/.run/env-*"))) == 1


def test_a_failed_setup_runs_nothing_and_is_tried_again(run, tmp_path):
    (tmp_path / "offline").touch()
    failed = run("pwd")
    assert (failed.returncode, failed.stdout) == (3, "")
    (tmp_path / "offline").unlink()
    assert run("pwd").returncode == 0


def test_the_old_environment_serves_until_a_new_one_works(run, tmp_path):
    run("true")
    checkout = tmp_path / "my checkout"
    old = (checkout / ".run" / "env").resolve()
    (checkout / "pyproject.toml").write_text("# changed")
    (tmp_path / "offline").touch()
    assert "going on in the old environment" in run("true").stderr
    assert run("--refresh-pins").returncode == 3
    assert (checkout / "environment.lock.yml").read_text() == PINS.format(PLATFORM)

    (tmp_path / "offline").unlink()
    (tmp_path / "fake-python").write_text('#!/bin/sh\ncase "$*" in *numba*) exit 1; esac')
    assert run("python").returncode == 0
    assert list(checkout.glob(".run/env-*")) == [old]


def test_a_schedulers_short_path_renews_the_environment_as_it_was_made(run, tmp_path):
    run("true")
    (tmp_path / "my checkout" / "pyproject.toml").write_text("# changed")
    assert run("true", path="/usr/bin:/bin").returncode == 0
    assert (tmp_path / "calls").read_text() == "environment.lock.yml\n" * 2


@pytest.mark.parametrize("loss", ["micromamba", "the pinned Python"])
def test_a_pinned_environment_is_not_traded_for_one_that_pins_less(run, tmp_path, loss):
    run("true")
    checkout = tmp_path / "my checkout"
    pinned = (checkout / ".run" / "env").resolve()
    (checkout / "pyproject.toml").write_text("# changed")
    if loss == "micromamba":
        (tmp_path / "micromamba").unlink()
    else:
        (tmp_path / "fake-python").write_text(PYTHON.replace("echo 3.13", "echo 3.11"))
    said = run("true").stderr
    assert "To accept that, delete" in said
    assert "going on in the old environment" in said
    assert list(checkout.glob(".run/env-*")) == [pinned]


def test_another_platform_pins_the_python_libraries_alone(run, tmp_path):
    (tmp_path / "my checkout" / "environment.lock.yml").write_text(PINS.format("Plan9 mips"))
    run("true")
    assert (tmp_path / "calls").read_text() == "environment.yml\n"
    assert (tmp_path / "my checkout/.run/env/constraints.txt").read_text() == "numpy==2.2.0\n"


def test_refreshing_pins_the_newest_versions_and_keeps_their_environment(run, tmp_path):
    assert run("--refresh-pins").returncode == 0
    assert "python==3.13.9" in (tmp_path / "my checkout" / "environment.lock.yml").read_text()
    run("true")
    assert (tmp_path / "calls").read_text() == "environment.yml\n"


def test_the_shipped_pins_are_names_and_versions_that_meet_every_requirement():
    pins = yaml.safe_load((ROOT / "environment.lock.yml").read_text())
    *packages, libraries = pins["dependencies"]
    assert all(re.fullmatch(r"[\w.-]+==[\w.!+]+", pin) for pin in [*packages, *libraries["pip"]])
    pinned = dict(pin.split("==") for pin in libraries["pip"])
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    for group in project["dependencies"], extras["dev"], extras["slurm"]:  # what ./run installs
        for wanted in map(Requirement, group):
            version = pinned.get(canonicalize_name(wanted.name))
            assert version and version in wanted.specifier, f"{wanted}: ./run --refresh-pins"
