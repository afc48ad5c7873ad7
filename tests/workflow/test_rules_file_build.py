"""A rules file in the real workflow."""

from tests.games.rules_file.making import EXAMPLES
from tests.project import copy_project

CONFIG = """
articles: false
sweeps: [{game: my games/six.py, trials: 1e5}]
"""


def project_with(tmp_path, old="", new=""):
    project = copy_project(tmp_path, CONFIG)
    (tmp_path / "my games").mkdir()
    rules = (EXAMPLES / "first_six.py").read_text().replace(old, new)
    (tmp_path / "my games" / "six.py").write_text(rules)
    return project


def test_a_bug_in_the_general_solver_gets_a_second_look_and_fails_the_build(tmp_path):
    project = project_with(tmp_path)
    project.edit(
        "games/rules_file/solver/moments.py", "Value(means[START],", "Value(means[START] / 2,"
    )
    assert project.oddsaudit("report").returncode == 1
    failed = project.summary()["disagreements"]
    assert {(test["game"], bool(test["second_trials"])) for test in failed} == {("six", True)}


def test_a_mistake_that_only_a_job_finds_is_bad_input_too(tmp_path):
    project = project_with(tmp_path, 'score("rolls")', 'score("rolls"), score("wins", seat=1)')
    result = project.oddsaudit("report")
    assert (result.returncode, "can reach 2 in one game" in result.stdout) == (2, True)
    assert "Traceback" not in result.stdout
