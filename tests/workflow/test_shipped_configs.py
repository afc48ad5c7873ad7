"""`snakemake`, `report`, `rerun` and a replay all take every shipped config, and plan alike."""

from pathlib import Path

import pytest
import yaml

from oddsaudit.workflow import launch
from oddsaudit.workflow.arguments import read_arguments
from oddsaudit.workflow.start import plan_from
from tests.project import ROOT, copy_project

CONFIGS = sorted((ROOT / "config").glob("*.yaml"))
# Once shrunk, these two differ from config.yaml only in their numbers of players and games.
ALIKE = {"quick", "certify"}
BUILT = [
    pytest.param(each, marks=pytest.mark.slow if each.stem in ALIKE else ()) for each in CONFIGS
]
RERUN = "rerun", "--history", "history"

each_config = pytest.mark.parametrize("config", CONFIGS, ids=lambda path: path.stem)


def shrunk(path):
    """Its first sweep of dreidel, with two values of each parameter, in their own order."""
    config = yaml.safe_load(path.read_text())
    sweep = next(sweep for sweep in config["sweeps"] if sweep["game"] == "dreidel")
    sweep["params"] = {name: values[:2] for name, values in sweep["params"].items()}
    sweep["metrics"] = ["winnings"]
    small = {"sweeps": [sweep], "trials": 1000, "articles": False, "claims": [], "tops": []}
    return yaml.safe_dump(config | small | {"output": "reports"}, sort_keys=False)


@each_config
def test_the_commands_hand_snakemake_the_plan_of_the_whole_config(config, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    commands = []
    monkeypatch.setattr(launch, "run_logged", lambda command, log: commands.append(command))
    started = read_arguments(["--configfile", str(config), "--config", "trials=1000"])
    ours = launch.run_snakemake(started, started.settings(), tmp_path, "log").plan
    handed_on = plan_from([Path(commands[0][-2])])
    assert (
        list(ours.tasks)
        == list(handed_on.tasks)
        == list(plan_from([config], ["trials=1000"]).tasks)
    )


@pytest.mark.parametrize("config", BUILT, ids=lambda path: path.stem)
def test_every_way_to_build_takes_the_config(config, tmp_path):
    project = copy_project(tmp_path, shrunk(config))
    assert project.snakemake().returncode == 0
    cases = [row["params"] for row in project.table("tests")]

    reported = project.oddsaudit("report")
    assert reported.returncode == 0
    assert reported.stdout.endswith(f"the report is {tmp_path / 'reports' / 'report.pdf'}\n")
    assert "Nothing to be done" in (tmp_path / "results" / "logs" / "report.log").read_text()

    for words in ["--start"], ["--replay", 1]:
        ended = project.oddsaudit(*RERUN, *words)
        assert ended.returncode == 0, ended.stdout
    assert [row["params"] for row in project.table("tests")] == cases
    assert project.table_bytes("reports/replay-1") == project.table_bytes()
