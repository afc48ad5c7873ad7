import re

from tests.project import copy_project
from tests.workflow.stagehand import Stagehand, finish

CONFIG = """
articles: false
sweeps: [{game: dreidel, params: {players: 2}, trials: 100}]
logs: [{game: dreidel, params: {players: 2}, file: games.csv}]
"""


def test_a_rerun_asks_for_every_job_that_its_report_rests_on(tmp_path):
    stage = Stagehand(copy_project(tmp_path, CONFIG))
    (stage.project.folder / "games.csv").write_text("spins\n1\n4\n2\n")
    said = finish(stage.start("oddsaudit", "rerun", "--history", "h", "--start", "-n"), status=0)
    stage.close()
    assert set(re.findall(r"^(\w+) +\d+$", said, re.MULTILINE)) >= {
        *("solve", "simulate", "test", "judge_claims", "check_log")
    }
