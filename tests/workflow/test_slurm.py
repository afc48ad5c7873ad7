"""The workflow on a real one-node Slurm. Opt in with ODDSAUDIT_TEST_SLURM=1, as root on Debian.

The packages are unpacked, never installed, so no script of theirs runs and no service starts.
The daemons live in namespaces whose only network is their own loopback.
"""

import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from tests.project import copy_project

pytestmark = [
    pytest.mark.skipif(not os.getenv("ODDSAUDIT_TEST_SLURM"), reason="set ODDSAUDIT_TEST_SLURM=1"),
    pytest.mark.xdist_group("slurm"),  # one worker, or each would run apt and a node of its own
]

PACKAGES = ("slurmctld", "slurmd", "slurm-client", "munge")
NAMESPACES = ("--net", "--uts", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc")
NO_ACCOUNTING = ("--slurm-status-command", "squeue", "--slurm-no-account")

CONFIG = """
articles: false
claims: [mine.csv]
sweeps:
  - game: dreidel
    params: {players: 3}
    trials: 5e9
  - game: old_maid
    params: {pairs: 13} # in run 1, chance makes this case need a second look
    trials: 1e5
  - {game: config/rules/first_six.py, trials: 1e5}
"""


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slurm")
    # Lists and archives of its own, so that the machine's stay as they are.
    apt = [
        "apt-get",
        "-qq",
        "-o",
        f"Dir::State::lists={folder}/lists",
        "-o",
        f"Dir::Cache={folder}",
    ]
    for name in "lists", "archives":
        (folder / name / "partial").mkdir(parents=True)
    subprocess.run([*apt, "update"], check=True)
    subprocess.run(
        [*apt, "install", "--download-only", "--no-install-recommends", *PACKAGES], check=True
    )
    for package in (folder / "archives").glob("*.deb"):
        subprocess.run(["dpkg-deb", "--extract", package, folder / "root"], check=True)
    return folder


@pytest.fixture
def project(tmp_path):
    (tmp_path / "mine.csv").write_text("cards,dealer wins\n5,60.0%\n")
    return copy_project(tmp_path, CONFIG)


def on_slurm(node, project, *command):
    """How many jobs of each rule Slurm completed."""
    script = Path(__file__).with_name("slurm_node.sh")
    command = [sys.executable, "-m", *command, "--profile", "profiles/slurm", *NO_ACCOUNTING]
    subprocess.run(
        ["unshare", *NAMESPACES, "bash", script, node, *command],
        cwd=project.folder,
        env=project.environment,
        timeout=1200,
        check=True,
    )
    jobs = [line.split() for line in (node / "jobs.txt").read_text().splitlines()]
    assert {state for state, _ in jobs} == {"COMPLETED"}
    return Counter(comment.removeprefix("rule_").split("_wildcards")[0] for _, comment in jobs)


def test_a_build_on_slurm_has_the_tables_of_a_local_one(node, project):
    jobs = on_slurm(node, project, "snakemake")
    assert jobs["simulate"] > 3  # three cases, so the large one was split
    assert jobs["render"] == 1

    shutil.copytree(project.folder / "config", project.folder / "local" / "config")
    local = project.snakemake("--directory", "local", "--config", "claims=../mine.csv")
    assert local.returncode == 0, local.stdout
    assert project.table_bytes() == project.table_bytes("local/reports")


def test_a_rerun_on_slurm_replays_locally_to_the_same_tables(node, project):
    jobs = on_slurm(node, project, "oddsaudit", "rerun", "--history", "history", "--start")
    assert jobs["simulate"] > 2
    assert jobs["look_again"] == 1

    local = project.oddsaudit("rerun", "--history", "history", "--replay", 1)
    assert local.returncode == 0, local.stdout
    assert project.table_bytes() == project.table_bytes("reports/replay-1")
